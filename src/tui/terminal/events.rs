//! What comes from the terminal: the user's gestures, and signals.

use std::collections::VecDeque;
use std::io::{self, PipeReader};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::decode::{Decoder, Gesture};
use crate::sys::terminal::{self, Notice};

#[derive(Debug)]
pub enum TerminalEvent {
    /// What the user did, and the bytes that said so.
    Gesture(Gesture, Vec<u8>),
    Notice(Notice),
}

/// Reads gestures on the caller's thread, so that no key waits for a second thread's turn.
#[derive(Default)]
pub struct Keyboard {
    decoder: Decoder,
    last_read: Option<Instant>,
    events: VecDeque<TerminalEvent>,
}

impl Keyboard {
    /// The next event that has arrived.
    pub fn take(&mut self) -> Option<TerminalEvent> {
        self.has_event().then(|| self.events.pop_front()).flatten()
    }

    pub fn has_event(&mut self) -> bool {
        self.wait(Some(Instant::now()), None);
        !self.events.is_empty()
    }

    /// Returns once there may be an event, `bell` can be read, or it is `until`.
    pub fn wait(&mut self, until: Option<Instant>, bell: Option<&PipeReader>) {
        let Self { decoder, last_read, events } = self;
        if !events.is_empty() {
            return;
        }
        let take = |gesture, bytes: &[u8]| {
            events.push_back(TerminalEvent::Gesture(gesture, bytes.to_vec()))
        };
        let gives_up = last_read.zip(decoder.patience()).map(|(since, patience)| since + patience);
        let timeout: Option<Duration> =
            until.into_iter().chain(gives_up).min().map(|end| end - Instant::now());
        let mut bytes = [0; 1 << 14];
        match terminal::read(&mut bytes, timeout, bell) {
            Ok(None) if gives_up.is_some_and(|end| end <= Instant::now()) => decoder.give_up(take),
            Ok(None) => {}
            Ok(Some(count @ 1..)) => {
                *last_read = Some(Instant::now());
                decoder.feed(&bytes[..count], take);
            }
            Ok(Some(0)) | Err(_) => {
                events.push_back(TerminalEvent::Notice(Notice::End(terminal::HANG_UP)))
            }
        }
    }
}

/// Catches signals from now on. Its thread ends with the process.
pub fn signals() -> io::Result<(Sender<TerminalEvent>, Receiver<TerminalEvent>)> {
    let (sender, receiver) = crossbeam_channel::unbounded();
    let (mut notices, own) = (terminal::notices()?, sender.clone());
    thread::Builder::new()
        .name("signals".into())
        .spawn(move || notices.all(|notice| own.send(TerminalEvent::Notice(notice)).is_ok()))?;
    Ok((sender, receiver))
}

/// Signals and gestures in one channel.
pub fn listen() -> io::Result<Receiver<TerminalEvent>> {
    let (sender, receiver) = signals()?;
    thread::Builder::new().name("keyboard".into()).spawn(move || {
        let mut keyboard = Keyboard::default();
        loop {
            keyboard.wait(None, None);
            for event in keyboard.events.drain(..) {
                let is_last = matches!(event, TerminalEvent::Notice(_));
                if sender.send(event).is_err() || is_last {
                    return;
                }
            }
        }
    })?;
    Ok(receiver)
}
