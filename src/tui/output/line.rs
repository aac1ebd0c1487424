//! One line of a program's output, with the style of each character.

use std::ops::Range;

use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthChar;

use crate::program::Stream;

#[derive(Clone, Debug, Default)]
pub struct Line {
    text: String,
    /// One for each byte of `text`, up to the last that is not plain.
    pens: Vec<Pen>,
    /// The program's line was too long to keep in one piece, and goes on in the next.
    pub continues: bool,
}

/// How a character was printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pen {
    pub fg: Color,
    pub bg: Color,
    pub modifier: Modifier,
    pub stream: Stream,
}

impl Pen {
    pub const PLAIN: Self = Self {
        fg: Color::Reset,
        bg: Color::Reset,
        modifier: Modifier::empty(),
        stream: Stream::Stdout,
    };
}

/// The cells that a terminal's cursor moves for `c`.
pub fn advance(c: char) -> usize {
    c.width().unwrap_or(1)
}

impl Line {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn pen(&self, byte: usize) -> Pen {
        self.pens.get(byte).copied().unwrap_or(Pen::PLAIN)
    }

    /// A measure of the memory that the line takes.
    pub fn weight(&self) -> usize {
        100 + self.text.len() + 4 * self.pens.len()
    }

    pub fn push(&mut self, c: char, pen: Pen) {
        if pen != Pen::PLAIN {
            self.pens.resize(self.text.len(), Pen::PLAIN);
            self.pens.resize(self.text.len() + c.len_utf8(), pen);
        }
        self.text.push(c);
    }

    pub fn replace(&mut self, bytes: Range<usize>, text: &str, pen: Pen) {
        if pen != Pen::PLAIN || self.pens.len() > bytes.start {
            self.pens.resize(self.pens.len().max(bytes.end), Pen::PLAIN);
            self.pens.splice(bytes.clone(), std::iter::repeat_n(pen, text.len()));
        }
        self.text.replace_range(bytes, text);
    }

    /// Keeps the characters that start before `byte`.
    pub fn truncate(&mut self, byte: usize) {
        if let Some(end) = (byte..self.text.len()).find(|end| self.text.is_char_boundary(*end)) {
            self.text.truncate(end);
            self.pens.truncate(end);
        }
    }

    /// The end of the characters that cover `cells` cells from `byte` on, and how many cells they
    /// do cover: more if the last is wide, fewer if the line ends first.
    pub fn span(&self, byte: usize, cells: usize) -> (usize, usize) {
        let mut covered = 0;
        for (offset, c) in self.text[byte..].char_indices() {
            if covered >= cells && advance(c) > 0 {
                return (byte + offset, covered);
            }
            covered += advance(c);
        }
        (self.text.len(), covered)
    }
}
