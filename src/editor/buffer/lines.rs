//! The lines of a buffer, kept in `ratatui-textarea`.
//!
//! A `TextArea` measures all of its text again after every edit, so the lines are spread over
//! many small ones and a key costs the same in a file of any length.

use std::ops::Range;

use ratatui_textarea::{CursorMove, TextArea};

use super::spot::Spot;
use crate::text::Position;

/// The lines in a new page. A page is split when it has more than twice as many.
const PAGE: usize = 16;

/// There is always at least one line, and none holds a line end.
pub struct Lines {
    pages: Vec<Page>,
}

struct Page {
    first_row: usize,
    area: Box<TextArea<'static>>,
}

impl Page {
    fn new(first_row: usize, lines: Vec<String>) -> Self {
        Self { first_row, area: Box::new(TextArea::new(lines)) }
    }
}

fn paginate(first_row: usize, lines: Vec<String>) -> Vec<Page> {
    let rows = (first_row..first_row + lines.len()).step_by(PAGE);
    let mut lines = lines.into_iter();
    rows.map(|row| Page::new(row, lines.by_ref().take(PAGE).collect())).collect()
}

impl Lines {
    pub fn new(text: &str) -> Self {
        Self { pages: paginate(0, text.split('\n').map(String::from).collect()) }
    }

    pub fn count(&self) -> usize {
        self.pages.last().map_or(0, |page| page.first_row + page.area.lines().len())
    }

    /// Empty past the last row.
    pub fn get(&self, row: usize) -> &str {
        let page = &self.pages[self.page_of(row)];
        page.area.lines().get(row - page.first_row).map_or("", String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.pages.iter().flat_map(|page| page.area.lines()).map(String::as_str)
    }

    pub fn end_of(&self, row: usize) -> Spot {
        Spot { row, byte: self.get(row).len() }
    }

    pub fn end(&self) -> Spot {
        self.end_of(self.count() - 1)
    }

    /// The text of `at`'s line on each side of it.
    pub fn around(&self, at: Spot) -> (&str, &str) {
        self.get(at.row).split_at(at.byte)
    }

    pub fn slice(&self, range: Range<Spot>) -> String {
        let piece = |row| {
            let line = self.get(row);
            let end = if row == range.end.row { range.end.byte } else { line.len() };
            &line[if row == range.start.row { range.start.byte } else { 0 }..end]
        };
        (range.start.row..=range.end.row).map(piece).collect::<Vec<_>>().join("\n")
    }

    pub fn position(&self, at: Spot) -> Position {
        Position { line: at.row as u32 + 1, column: self.around(at).0.chars().count() as u32 + 1 }
    }

    /// The spot in the text that is nearest to `at`.
    pub fn spot(&self, at: Position) -> Spot {
        let row = (at.line as usize).clamp(1, self.count()) - 1;
        let character = self.get(row).char_indices().nth(at.column.saturating_sub(1) as usize);
        character.map_or(self.end_of(row), |(byte, _)| Spot { row, byte })
    }

    pub fn replace(&mut self, range: Range<Spot>, text: &str) {
        // A jump reaches no further than this column, so the rest of the way is written again.
        let column = self.around(range.start).0.chars().count();
        let column = u16::try_from(column).unwrap_or(u16::MAX);
        let from =
            self.spot(Position { line: range.start.row as u32 + 1, column: column as u32 + 1 });
        let text = self.slice(from..range.start) + text;
        let removed = self.slice(from..range.end).chars().count();
        let moves_rows = from.after(&text).row != range.end.row;

        let (first, last) = (self.page_of(from.row), self.page_of(range.end.row));
        let first_row = self.pages[first].first_row;
        let touched = self.pages[first..=last].iter_mut();
        let lines = touched.flat_map(|page| std::mem::take(&mut *page.area).into_lines());
        let mut page = Page::new(first_row, lines.collect());
        page.area.set_max_histories(0);
        // A jump goes by way of screen cells, and would land beside a character that has no
        // width. Under a mask each has one cell.
        page.area.set_mask_char('x');
        page.area.move_cursor(CursorMove::Jump((from.row - first_row) as u16, column));
        page.area.delete_str(removed);
        page.area.insert_str(text);

        let is_full = page.area.lines().len() > 2 * PAGE;
        let pages = if is_full { paginate(first_row, page.area.into_lines()) } else { vec![page] };
        self.pages.splice(first..=last, pages);
        if moves_rows {
            self.renumber(first);
        }
    }

    fn renumber(&mut self, changed: usize) {
        let mut row = self.pages[changed].first_row;
        for page in &mut self.pages[changed..] {
            page.first_row = row;
            row += page.area.lines().len();
        }
    }

    fn page_of(&self, row: usize) -> usize {
        self.pages.partition_point(|page| page.first_row <= row) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::seeded;
    use proptest::collection::vec;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(100))]
        #[test]
        fn pages_edit_like_one_string(
            edits in vec((0..999usize, 0..60usize, "[a\t你\u{301}\u{200b}\n\n\n]{0,150}"), 1..12),
        ) {
            let (mut lines, mut model) = (Lines::new(""), String::new());
            for (start, length, text) in edits {
                let bytes: Vec<_> = (0..=model.len()).filter(|&i| model.is_char_boundary(i)).collect();
                let start = start % bytes.len();
                let range = bytes[start]..bytes[(start + length).min(bytes.len() - 1)];
                let spot = |byte| Spot::default().after(&model[..byte]);
                lines.replace(spot(range.start)..spot(range.end), &text);
                model.replace_range(range, &text);
                prop_assert_eq!(&lines.slice(Spot::default()..lines.end()), &model);
            }
        }
    }

    #[test]
    fn edits_reach_past_65535_rows_and_columns() {
        let mut lines = Lines::new(&("\n".repeat(70_000) + &"é".repeat(70_000) + "ab"));
        let at = Spot { row: 70_000, byte: 140_000 };
        lines.replace(at..at.after("a"), "x\ny");
        assert_eq!(lines.get(70_000), "é".repeat(70_000) + "x");
        assert_eq!(lines.get(70_001), "yb");
    }
}
