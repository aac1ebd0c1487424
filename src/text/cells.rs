//! The one conversion between the characters of a line and the screen cells that show them.
//!
//! Cells count from 0 and columns, as in [`super::Position`], from 1.

use std::borrow::Cow;

use ratatui::buffer::CellWidth;
use unicode_segmentation::UnicodeSegmentation;

use super::printable;

/// What a reader takes for one character: a letter with its marks, an emoji, a tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph<'a> {
    pub text: &'a str,
    pub byte: usize,
    pub column: u32,
    pub cell: usize,
    /// At least 1, so that the cursor can stand on anything.
    pub width: usize,
}

impl Glyph<'_> {
    /// What to draw. It fills exactly `width` cells and holds no control character.
    pub fn shown(&self) -> Cow<'_, str> {
        if self.text == "\t" { " ".repeat(self.width).into() } else { visible(self.text) }
    }
}

/// The glyphs of `line`, from the left.
pub fn glyphs(line: &str, tab_width: usize) -> impl Iterator<Item = Glyph<'_>> {
    let tab_width = tab_width.max(1);
    let (mut byte, mut column, mut cell) = (0, 1, 0);
    std::iter::from_fn(move || {
        let rest = &line[byte..];
        let (text, characters, width) = match rest.as_bytes() {
            // Nearly all that a frame draws. Nothing in ASCII joins the letter before it.
            [b' '..=b'~'] | [b' '..=b'~', 0..0x80, ..] => (&rest[..1], 1, 1),
            [b'\t', ..] => (&rest[..1], 1, tab_width - cell % tab_width),
            _ => {
                let text = rest.graphemes(true).next()?;
                (text, text.chars().count() as u32, visible(text).cell_width().into())
            }
        };
        let glyph = Glyph { text, byte, column, cell, width };
        (byte, column, cell) = (byte + text.len(), column + characters, cell + width);
        Some(glyph)
    })
}

/// The first cell of the glyph that holds `column`; past the end, the line's width.
pub fn cell_of(line: &str, column: u32, tab_width: usize) -> usize {
    let before = |glyph: &Glyph| glyph.column + glyph.text.chars().count() as u32 <= column;
    glyphs(line, tab_width).take_while(before).map(|glyph| glyph.width).sum()
}

/// The column of the glyph that covers `cell`; past the end, the one after the last.
pub fn column_at(line: &str, cell: usize, tab_width: usize) -> u32 {
    let covering = glyphs(line, tab_width).find(|glyph| cell < glyph.cell + glyph.width);
    covering.map_or_else(|| line.chars().count() as u32 + 1, |glyph| glyph.column)
}

/// How many cells `line` fills.
pub fn width(line: &str, tab_width: usize) -> usize {
    glyphs(line, tab_width).map(|glyph| glyph.width).sum()
}

/// A glyph that would take no room gets a stand-in: a stray zero-width space is a compile error
/// that the user has to be able to see.
fn visible(glyph: &str) -> Cow<'_, str> {
    if matches!(glyph.as_bytes(), [b' '..=b'~']) {
        return glyph.into();
    }
    let shown = printable(glyph);
    let separates_lines = matches!(glyph, "\u{2028}" | "\u{2029}");
    if separates_lines || shown.cell_width() == 0 { "\u{fffd}".into() } else { shown.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = "a\t你e\u{301}👩‍💻\x1b\u{200b}z";

    #[test]
    fn every_glyph_is_visible_and_fills_its_cells() {
        let shown: Vec<_> = glyphs(LINE, 4).map(|g| (g.shown().into_owned(), g.width)).collect();
        let texts = ["a", "   ", "你", "e\u{301}", "👩‍💻", "␛", "\u{fffd}", "z"].map(String::from);
        assert_eq!(shown, texts.into_iter().zip([1, 3, 2, 1, 2, 1, 1, 1]).collect::<Vec<_>>());
        assert_eq!(width(LINE, 4), 12);
    }

    #[test]
    fn columns_and_cells_convert_both_ways() {
        let cells: Vec<_> = (1..=13).map(|column| cell_of(LINE, column, 4)).collect();
        assert_eq!(cells, [0, 1, 4, 6, 6, 7, 7, 7, 9, 10, 11, 12, 12]);
        let columns: Vec<_> = (0..=13).map(|cell| column_at(LINE, cell, 4)).collect();
        assert_eq!(columns, [1, 2, 2, 2, 3, 3, 4, 6, 6, 9, 10, 11, 12, 12]);
    }
}
