//! How a screen ends. A panic's message outlasts the alternate screen, whichever thread it is on.

use std::io;
use std::panic::{self, AssertUnwindSafe};

use crossbeam_channel::Receiver;

pub enum Exit {
    Quit,
    Signal(i32),
    Panic(String),
}

/// From now on, what a thread says as it panics goes to the receiver.
pub fn catch_panics() -> Receiver<String> {
    let (sender, receiver) = crossbeam_channel::unbounded();
    panic::set_hook(Box::new(move |panic| drop(sender.send(panic.to_string()))));
    receiver
}

/// Runs a screen's loop, and takes a panic in it for an exit.
pub fn exit_of(
    panics: &Receiver<String>,
    show: impl FnOnce() -> io::Result<Exit>,
) -> io::Result<Exit> {
    let exit = panic::catch_unwind(AssertUnwindSafe(show));
    exit.unwrap_or_else(|_| Ok(Exit::Panic(panics.try_recv().unwrap_or_default())))
}
