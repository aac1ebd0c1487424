//! What a headless run takes from the caller: its input and its signals.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::thread;

use anyhow::{Context, ensure};
use crossbeam_channel::{Receiver, Sender};
use signal_hook::iterator::Signals;

use crate::engine::Input;

const INPUT_CHUNK: usize = 64 << 10;

pub fn open_input(name: &Path) -> anyhow::Result<File> {
    let failure = format!("cannot read the input {}", name.display());
    ensure!(!name.is_dir(), "{failure}: it is a folder");
    File::open(name).context(failure)
}

/// The signals that ask jlive to stop, which the program should get as it would from `java`.
pub fn signals() -> io::Result<Receiver<i32>> {
    let mut signals = Signals::new([libc::SIGINT, libc::SIGTERM, libc::SIGHUP])?;
    let (sender, receiver) = crossbeam_channel::unbounded();
    thread::Builder::new()
        .spawn(move || signals.forever().try_for_each(|signal| sender.send(signal)))?;
    Ok(receiver)
}

/// Reads a portion of `input` each time that it is asked to, so that a program that reads nothing
/// takes nothing from the caller.
pub fn reader(
    mut input: impl Read + Send + 'static,
) -> io::Result<(Sender<()>, Receiver<io::Result<Input>>)> {
    let (ask, asked) = crossbeam_channel::unbounded();
    let (sender, portions) = crossbeam_channel::unbounded();
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; INPUT_CHUNK];
        asked.iter().try_for_each(|()| {
            let read = input.read(&mut buffer);
            let portion = |count| {
                if count == 0 { Input::End } else { Input::Bytes(buffer[..count].to_vec()) }
            };
            sender.send(read.map(portion))
        })
    })?;
    Ok((ask, portions))
}
