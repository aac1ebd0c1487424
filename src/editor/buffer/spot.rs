//! Places inside a buffer, and how an edit moves them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::Position;

/// A place between two characters. Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot {
    pub row: usize,
    pub byte: usize,
}

impl Spot {
    pub fn start_of(row: usize) -> Self {
        Self { row, byte: 0 }
    }

    /// The spot at `byte` in the same row.
    pub fn at(self, byte: usize) -> Self {
        Self { byte, ..self }
    }

    /// Where `text` ends if it starts here.
    pub fn after(self, text: &str) -> Self {
        match text.rsplit_once('\n') {
            Some((_, last)) => {
                Self { row: self.row + text.matches('\n').count(), byte: last.len() }
            }
            None => self.at(self.byte + text.len()),
        }
    }
}

/// The cursor, and the other end of the selection. They are equal when nothing is selected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub anchor: Spot,
    pub cursor: Spot,
}

impl Selection {
    pub fn at(cursor: Spot) -> Self {
        Self { anchor: cursor, cursor }
    }

    pub fn range(self) -> Range<Spot> {
        self.anchor.min(self.cursor)..self.anchor.max(self.cursor)
    }

    pub fn is_empty(self) -> bool {
        self.anchor == self.cursor
    }

    pub fn map(self, change: impl Fn(Spot) -> Spot) -> Self {
        Self { anchor: change(self.anchor), cursor: change(self.cursor) }
    }
}

/// The text from `start` to `old_end` gave way to text that ends at `new_end`.
#[derive(Clone, Copy, Debug)]
pub struct Change<P> {
    pub start: P,
    pub old_end: P,
    pub new_end: P,
}

/// A place that is so far down and so far across, in whichever units.
pub trait Place: Copy + Ord {
    fn split(self) -> (usize, usize);
    fn join(down: usize, across: usize) -> Self;
}

impl<P: Place> Change<P> {
    /// Where the character at `at` is after the change, or the change's start if it is gone.
    pub fn follow(&self, at: P) -> P {
        if at < self.old_end {
            return at.min(self.start);
        }
        let (at, old, new) = (at.split(), self.old_end.split(), self.new_end.split());
        P::join(at.0 - old.0 + new.0, if at.0 == old.0 { at.1 - old.1 + new.1 } else { at.1 })
    }
}

impl Place for Spot {
    fn split(self) -> (usize, usize) {
        (self.row, self.byte)
    }

    fn join(row: usize, byte: usize) -> Self {
        Self { row, byte }
    }
}

impl Place for Position {
    fn split(self) -> (usize, usize) {
        (self.line as usize, self.column as usize)
    }

    fn join(line: usize, column: usize) -> Self {
        let narrow = |count| u32::try_from(count).unwrap_or(u32::MAX);
        Self { line: narrow(line), column: narrow(column) }
    }
}
