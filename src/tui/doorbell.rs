//! Lets a thread that waits on the terminal be woken by channels too.

use std::io::{self, PipeReader, Read, Write};
use std::thread;

use crossbeam_channel::Sender;

use crate::sys::terminal::is_readable;

pub struct Doorbell {
    waits: Sender<Box<dyn FnOnce() + Send>>,
    rings: PipeReader,
    is_armed: bool,
}

impl Doorbell {
    pub fn new() -> io::Result<Self> {
        let (rings, mut button) = io::pipe()?;
        let (waits, queue) = crossbeam_channel::unbounded::<Box<dyn FnOnce() + Send>>();
        thread::Builder::new().name("doorbell".into()).spawn(move || {
            queue.iter().try_for_each(|wait| {
                wait();
                button.write_all(b"!")
            })
        })?;
        Ok(Self { waits, rings, is_armed: false })
    }

    /// A pipe that is readable once `wait` has returned, or an earlier one that still blocks has.
    pub fn ring_after(&mut self, wait: impl FnOnce() + Send + 'static) -> &PipeReader {
        if self.is_armed && is_readable(&self.rings) {
            self.is_armed = self.rings.read(&mut [0]).is_err();
        }
        if !std::mem::replace(&mut self.is_armed, true) {
            let _ = self.waits.send(Box::new(wait));
        }
        &self.rings
    }
}
