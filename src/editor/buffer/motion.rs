//! Moves the cursor and selects.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::Buffer;
use super::indent::margin;
use super::spot::{Selection, Spot};
use crate::text::tokens::is_word_char;
use crate::text::{Position, cells};

/// How much text is searched for a bracket's partner in the time of one frame.
const BRACKET_REACH: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Left,
    Right,
    Up,
    Down,
    WordLeft,
    WordRight,
    /// To the line's first character that is not blank; from there, to its very start.
    Home,
    End,
    /// By this many lines.
    PageUp(u32),
    PageDown(u32),
    Top,
    Bottom,
    MatchingBracket,
}

/// A word is a run of glyphs of one class.
#[derive(PartialEq, Eq)]
enum Class {
    Blank,
    Name,
    Symbol,
}

fn class(glyph: &str) -> Class {
    match glyph {
        _ if glyph.starts_with(char::is_whitespace) => Class::Blank,
        _ if glyph.starts_with(is_word_char) => Class::Name,
        _ => Class::Symbol,
    }
}

/// The bytes in the blanks that `glyphs` start with and in the word after them.
fn word_length<'a>(glyphs: impl Iterator<Item = &'a str>) -> usize {
    let mut word = Class::Blank;
    let belongs = |glyph: &&str| {
        if word == Class::Blank {
            word = class(glyph);
        }
        word == class(glyph)
    };
    glyphs.take_while(belongs).map(str::len).sum()
}

impl Buffer {
    pub fn go(&mut self, motion: Motion, select: bool) {
        let (from, selected) = (self.selection.cursor, self.selection.range());
        let collapses = !select && !selected.is_empty();
        let rows = match motion {
            Motion::Up => -1,
            Motion::Down => 1,
            Motion::PageUp(lines) => -(lines as isize),
            Motion::PageDown(lines) => lines as isize,
            _ => 0,
        };
        let goal = (rows != 0).then(|| {
            self.goal.unwrap_or_else(|| cells::width(self.lines.around(from).0, self.tab_width()))
        });
        let to = match motion {
            Motion::Left if collapses => selected.start,
            Motion::Right if collapses => selected.end,
            _ => goal.map_or_else(|| self.target(motion), |cell| self.rows_away(rows, cell)),
        };
        self.move_to(to, select);
        self.goal = goal;
    }

    pub fn go_to(&mut self, at: Position, select: bool) {
        self.move_to(self.lines.spot(at), select);
    }

    pub fn select(&mut self, range: Range<Position>) {
        self.select_spots(self.lines.spot(range.start)..self.lines.spot(range.end));
    }

    pub fn select_all(&mut self) {
        self.select_spots(Spot::default()..self.lines.end());
    }

    /// Selects the name, or the run of blanks or symbols, at `at`.
    pub fn select_word(&mut self, at: Position) {
        let at = self.lines.spot(at);
        let (before, after) = self.lines.around(at);
        let word = after.graphemes(true).next().or(before.graphemes(true).next_back()).map(class);
        let belongs = |glyph: &&str| Some(class(glyph)) == word;
        let left: usize = before.graphemes(true).rev().take_while(belongs).map(str::len).sum();
        let right: usize = after.graphemes(true).take_while(belongs).map(str::len).sum();
        self.select_spots(at.at(at.byte - left)..at.at(at.byte + right));
    }

    /// Selects a line and its line end.
    pub fn select_line(&mut self, line: u32) {
        let start = self.lines.spot(Position { line, column: 1 });
        self.select_spots(start..Spot::start_of(start.row + 1).min(self.lines.end()));
    }

    pub fn clear_selection(&mut self) {
        self.selection.anchor = self.selection.cursor;
    }

    /// The bracket at or before the cursor and its partner, if that is near enough to find at once.
    pub fn matching_brackets(&self) -> Option<[Position; 2]> {
        let cursor = self.selection.cursor;
        let find = || Some(self.brackets(BRACKET_REACH)?.map(|at| self.lines.position(at)));
        let known = self.derived.brackets.get().filter(|(at, _)| *at == cursor);
        let pair = known.map_or_else(find, |(_, pair)| pair);
        self.derived.brackets.set(Some((cursor, pair)));
        pair
    }

    fn brackets(&self, reach: usize) -> Option<[Spot; 2]> {
        let cursor = self.selection.cursor;
        let bytes = [Some(cursor.byte), cursor.byte.checked_sub(1)];
        bytes.into_iter().flatten().map(|byte| cursor.at(byte)).find_map(|bracket| {
            Some([bracket, self.structure.partner(&self.lines, bracket, reach)?])
        })
    }

    pub(super) fn select_spots(&mut self, range: Range<Spot>) {
        self.move_to(range.start, false);
        self.move_to(range.end, true);
    }

    fn move_to(&mut self, cursor: Spot, select: bool) {
        let anchor = if select { self.selection.anchor } else { cursor };
        self.selection = Selection { anchor, cursor };
        self.goal = None;
        self.history.end_run();
        self.typing.interrupt();
        self.typing.keep_twins_around(cursor);
    }

    /// Where a motion that needs no goal cell leads from the cursor.
    pub(super) fn target(&self, motion: Motion) -> Spot {
        let from = self.selection.cursor;
        let (before, after) = self.lines.around(from);
        let (mut leftward, mut rightward) = (before.graphemes(true).rev(), after.graphemes(true));
        match motion {
            Motion::Left | Motion::WordLeft if before.is_empty() => {
                from.row.checked_sub(1).map_or(from, |row| self.lines.end_of(row))
            }
            Motion::Right | Motion::WordRight if after.is_empty() => {
                Spot::start_of(from.row + 1).min(self.lines.end())
            }
            Motion::Left => from.at(from.byte - leftward.next().map_or(0, str::len)),
            Motion::Right => from.at(from.byte + rightward.next().map_or(0, str::len)),
            Motion::WordLeft => from.at(from.byte - word_length(leftward)),
            Motion::WordRight => from.at(from.byte + word_length(rightward)),
            Motion::Home => {
                let first = margin(self.lines.get(from.row)).len();
                from.at(if from.byte == first { 0 } else { first })
            }
            Motion::End => self.lines.end_of(from.row),
            Motion::Top => Spot::default(),
            Motion::Bottom => self.lines.end(),
            Motion::MatchingBracket => self.brackets(usize::MAX).map_or(from, |[_, other]| other),
            Motion::Up | Motion::Down | Motion::PageUp(_) | Motion::PageDown(_) => from,
        }
    }

    /// From the first or last row, going further leads to that end of the text.
    fn rows_away(&self, rows: isize, cell: usize) -> Spot {
        let from = self.selection.cursor.row;
        let row = from.saturating_add_signed(rows).min(self.lines.count() - 1);
        if row == from {
            return if rows < 0 { Spot::default() } else { self.lines.end() };
        }
        let column = cells::column_at(self.lines.get(row), cell, self.tab_width());
        self.lines.spot(Position { line: row as u32 + 1, column })
    }
}
