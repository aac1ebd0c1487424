//! Fits one line of text to a pane: broken into rows, or cut.

use std::borrow::Cow;
use std::ops::Range;

use crate::text::cells::glyphs;

/// Only sources have tabs that matter; elsewhere one is a space.
pub const NO_TABS: usize = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Break {
    /// As a terminal does.
    Anywhere,
    /// After a space, where there is one.
    Words,
}

/// The bytes of each row. There is always at least one.
pub fn wrap(text: &str, width: usize, how: Break) -> Vec<Range<usize>> {
    let mut rows = Vec::new();
    let (mut start, mut start_cell) = (0, 0);
    let mut after_space = None;
    for glyph in glyphs(text, NO_TABS) {
        let is_space = how == Break::Words && glyph.text == " ";
        while !is_space && glyph.byte > start && glyph.cell + glyph.width > start_cell + width {
            let (byte, cell) = after_space.take().unwrap_or((glyph.byte, glyph.cell));
            rows.push(start..byte);
            (start, start_cell) = (byte, cell);
        }
        if is_space {
            after_space = Some((glyph.byte + 1, glyph.cell + 1));
        }
    }
    rows.push(start..text.len());
    rows
}

/// The rows of a paragraph.
pub fn words(text: &str, width: usize) -> impl Iterator<Item = &str> {
    wrap(text, width, Break::Words).into_iter().map(|row| &text[row])
}

/// `text` if it fits in `cells`, and otherwise its start with an ellipsis.
pub fn clip(text: &str, cells: usize) -> Cow<'_, str> {
    let mut ends = glyphs(text, NO_TABS).map(|glyph| (glyph.byte, glyph.cell + glyph.width));
    match ends.find(|(_, end)| *end >= cells) {
        Some((byte, end)) if end > cells || ends.next().is_some() => {
            format!("{}…", &text[..byte]).into()
        }
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_fit_and_lose_nothing() {
        assert_eq!(wrap("a你好b", 2, Break::Anywhere), [0..1, 1..4, 4..7, 7..8]);
        assert_eq!(wrap("你好", 0, Break::Anywhere), [0..3, 3..6]);
        let rows: Vec<_> = words("one two three unbreakable", 7).collect();
        assert_eq!(rows, ["one two ", "three ", "unbreak", "able"]);
    }
}
