//! The threads that wait for the terminal and for signals.

use std::{io, thread};

use crossbeam_channel::{Receiver, Sender};

use super::decode::{Decoder, Gesture};
use crate::sys::terminal::{self, Notice};

#[derive(Debug)]
pub enum TerminalEvent {
    /// What the user did, and the bytes that said so.
    Gesture(Gesture, Vec<u8>),
    Notice(Notice),
}

/// Starts listening. The threads end with the process.
pub fn listen() -> io::Result<Receiver<TerminalEvent>> {
    let (sender, receiver) = crossbeam_channel::unbounded();
    let (mut notices, notice_sender) = (terminal::notices()?, sender.clone());
    thread::Builder::new().name("signals".into()).spawn(move || {
        notices.all(|notice| notice_sender.send(TerminalEvent::Notice(notice)).is_ok())
    })?;
    thread::Builder::new().name("keyboard".into()).spawn(move || read_gestures(&sender))?;
    Ok(receiver)
}

fn read_gestures(sender: &Sender<TerminalEvent>) {
    // Nobody listens any more once the program is on its way out.
    let send = |event| drop(sender.send(event));
    let take = |gesture, bytes: &[u8]| send(TerminalEvent::Gesture(gesture, bytes.to_vec()));
    let mut decoder = Decoder::default();
    let mut bytes = [0; 1 << 14];
    loop {
        match terminal::read(&mut bytes, decoder.patience()) {
            Ok(None) => decoder.give_up(take),
            Ok(Some(count @ 1..)) => decoder.feed(&bytes[..count], take),
            Ok(Some(0)) | Err(_) => break,
        }
    }
    send(TerminalEvent::Notice(Notice::End(terminal::HANG_UP)));
}
