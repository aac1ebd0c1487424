//! A change that may remove an error, and has yet to be tried.

use std::ops::Range;

use crate::program::Fix;
use crate::text::{LineIndex, TextEdit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    pub title: String,
    /// Ranges of bytes and what replaces them. None overlap.
    pub edits: Vec<(Range<usize>, String)>,
}

impl Repair {
    /// One with no edits yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), edits: Vec::new() }
    }

    pub fn replace(title: impl Into<String>, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { title: title.into(), edits: vec![(range, text.into())] }
    }

    pub fn insert(title: impl Into<String>, at: usize, text: impl Into<String>) -> Self {
        Self::replace(title, at..at, text)
    }

    pub fn and_insert(mut self, at: usize, text: impl Into<String>) -> Self {
        self.edits.push((at..at, text.into()));
        self
    }

    /// Where its first edit is.
    pub fn place(&self) -> usize {
        self.edits.first().map_or(0, |(range, _)| range.start)
    }

    /// Where `byte` is after the edits. One that is replaced goes to the start of its replacement.
    pub fn moved(&self, byte: usize) -> usize {
        let replaced = self.edits.iter().find(|(range, _)| range.contains(&byte));
        let byte = replaced.map_or(byte, |(range, _)| range.start);
        let before = self.edits.iter().filter(|(range, _)| range.end <= byte);
        let (added, removed) =
            before.fold((0, 0), |sum, (range, text)| (sum.0 + text.len(), sum.1 + range.len()));
        byte + added - removed
    }

    /// Whether this byte of the edited text is in what it wrote.
    pub fn wrote(&self, byte: usize) -> bool {
        self.edits.iter().any(|(range, text)| {
            let end = self.moved(range.end);
            (end.saturating_sub(text.len())..end).contains(&byte)
        })
    }

    pub fn to_fix(&self, index: &LineIndex) -> Fix {
        let edit = |(range, text): &(Range<usize>, String)| TextEdit {
            start: index.position(range.start),
            end: index.position(range.end),
            text: text.clone(),
        };
        let mut edits: Vec<_> = self.edits.iter().map(edit).collect();
        edits.sort_by_key(|edit| (edit.start, edit.end));
        Fix { title: self.title.clone(), edits }
    }
}
