//! One run's standard input: remembered lines first, then what the user gives.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Input;
use super::answers::{Read, Script};
use crate::program::Place;

#[derive(Default)]
pub struct Feed {
    replays: bool,
    records: bool,
    /// What was given before the program asked for it.
    early: VecDeque<Input>,
    /// The read that is waiting.
    waiting: Option<Read>,
    /// The end of what the program has printed since its last read.
    printed: Vec<u8>,
    /// It is reading a password, which is not echoed.
    pub is_secret: bool,
    /// The index of the last line read, if it was replayed.
    pub last_replayed: Option<usize>,
}

/// What to give the program.
pub struct Portion {
    /// `None` is the end of input.
    pub bytes: Option<Vec<u8>>,
    pub is_lines: bool,
    /// The script has gained it.
    pub recorded: bool,
}

/// From this line on, the rest of a file is given at once rather than as each line is read.
const LINE_BY_LINE: usize = 200;

/// The most bytes of a prompt that are kept.
const PROMPT: usize = 200;

impl Feed {
    pub fn new(replays: bool, records: bool) -> Self {
        Self { replays, records, ..Self::default() }
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn printed(&mut self, bytes: &[u8]) {
        self.printed.extend(&bytes[bytes.len().saturating_sub(PROMPT)..]);
        self.printed.drain(..self.printed.len().saturating_sub(PROMPT));
    }

    /// The program reads, from `stack`. `None` means that it has to wait.
    pub fn read(
        &mut self,
        script: &mut Script,
        stack: Vec<Place>,
        is_live: bool,
    ) -> Option<Portion> {
        self.waiting = None;
        let printed = std::mem::take(&mut self.printed);
        let prompt = String::from_utf8_lossy(&printed)
            .trim_end()
            .lines()
            .last()
            .unwrap_or_default()
            .trim()
            .to_owned();
        let read = Read { stack, prompt: is_live.then_some(prompt) };
        if self.replays
            && let Some(replayed) = script.take(&read)
        {
            let Some(line) = replayed.line else { return Some(Portion::of(Input::End)) };
            let mut lines = vec![line];
            if replayed.index >= LINE_BY_LINE {
                lines.extend(script.take_stream(replayed.index + 1));
            }
            self.last_replayed = Some(replayed.index);
            return Some(Portion::of(Input::Line(lines.join("\n"))));
        }
        self.waiting = Some(read);
        let early = self.early.pop_front()?;
        self.give(script, early)
    }

    /// The user gives `input`. `None` means that the program has not asked for it yet.
    pub fn give(&mut self, script: &mut Script, input: Input) -> Option<Portion> {
        if self.waiting.is_none() {
            self.early.push_back(input);
            return None;
        }
        Some(self.type_in(script, input))
    }

    /// As [`Self::give`], for a run whose terminal keeps what is typed ahead.
    pub fn type_in(&mut self, script: &mut Script, input: Input) -> Portion {
        self.last_replayed = None;
        let read = self.waiting.take();
        Portion { recorded: self.record(script, &input, read), ..Portion::of(input) }
    }

    /// Remembers what was typed but never read. Returns whether there was any.
    pub fn close(&mut self, script: &mut Script) -> bool {
        let unread = std::mem::take(&mut self.early);
        unread.iter().filter(|input| self.record(script, input, None)).count() > 0
    }

    fn record(&self, script: &mut Script, input: &Input, read: Option<Read>) -> bool {
        match input {
            Input::Line(line) if self.records => {
                script.record(Some(Arc::from(line.as_str())), read)
            }
            Input::End if self.records => script.record(None, read),
            _ => return false,
        }
        true
    }
}

impl Portion {
    pub fn of(input: Input) -> Self {
        let (bytes, is_lines) = match input {
            Input::Line(line) => (Some((line + "\n").into_bytes()), true),
            Input::Bytes(bytes) => (Some(bytes), false),
            Input::End => (None, false),
        };
        Self { bytes, is_lines, recorded: false }
    }
}
