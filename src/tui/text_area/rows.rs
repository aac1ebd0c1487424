//! Which cells of which line each row of a text area shows.

use std::ops::Range;

use ratatui::layout::{Position as Cell, Rect};

use super::{Kind, TextArea};
use crate::editor::Motion;
use crate::text::Position;
use crate::text::cells::{cell_of, column_at, glyphs};

/// The later rows of a line are set in by this much more than its first.
const HANG: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub line: u32,
    /// The line's last row has no end.
    pub cells: Range<usize>,
    /// The blank cells in front of them.
    pub hang: usize,
    pub is_first: bool,
}

impl Row {
    /// How far into the row a cell of the line is, if the row has it.
    pub fn offset(&self, cell: usize) -> Option<usize> {
        self.cells.contains(&cell).then(|| self.hang + cell - self.cells.start)
    }
}

impl TextArea {
    /// From the top of the window to the end of the text.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let cursor = self.buffer.cursor();
        // The cursor stays in view even in a line that is higher than the window.
        let above = match self.wraps && cursor.line == self.top {
            true => self
                .rows_of(cursor.line)
                .iter()
                .position(|row| self.offset_in(row, cursor).is_some()),
            false => None,
        };
        let hidden =
            above.map_or(0, |above| (above + 1).saturating_sub(self.size.height.max(1).into()));
        (self.top..=self.buffer.line_count()).flat_map(|line| self.rows_of(line)).skip(hidden)
    }

    /// The cell of `area` in which `at` is drawn, if it is on view.
    pub fn cell_at(&self, area: Rect, at: Position) -> Option<Cell> {
        let mut rows = area.rows().zip(self.rows());
        let (y, offset) = rows.find_map(|(area, row)| Some((area.y, self.offset_in(&row, at)?)))?;
        (offset < area.width.into()).then(|| Cell::new(area.x + offset as u16, y))
    }

    /// The position under `cell` when the text is drawn in `area`. The cell may lie outside it.
    pub fn position_at(&self, area: Rect, cell: Cell) -> Position {
        let row = match cell.y.checked_sub(area.y) {
            _ if self.kind == Kind::Field => self.rows_of(1).pop(),
            Some(down) => self.rows().nth(down.into()),
            None => self.rows_of(self.top.saturating_sub((area.y - cell.y).into()).max(1)).pop(),
        };
        let end = Position { line: self.buffer.line_count(), column: u32::MAX };
        row.map_or(end, |row| self.position_in(row, cell.x as isize - area.x as isize))
    }

    /// Where Up or Down leads, if that is from or into a line that has several rows.
    pub(super) fn row_beside(&self, motion: Motion) -> Option<Position> {
        let cursor = self.buffer.cursor();
        let (lines, step) = match motion {
            Motion::Up => ((cursor.line - 1).max(1)..=cursor.line, -1),
            Motion::Down => (cursor.line..=(cursor.line + 1).min(self.buffer.line_count()), 1),
            _ => return None,
        };
        let rows: Vec<_> = lines.flat_map(|line| self.rows_of(line)).collect();
        let (index, offset) =
            rows.iter().enumerate().find_map(|(i, row)| Some((i, self.offset_in(row, cursor)?)))?;
        let is_wrapped = rows.iter().any(|row| !row.is_first);
        let row = rows.into_iter().nth(index.checked_add_signed(step)?).filter(|_| is_wrapped)?;
        Some(self.position_in(row, offset as isize))
    }

    fn position_in(&self, Row { line, cells, hang, .. }: Row, offset: isize) -> Position {
        let cell = cells.start.saturating_add_signed(offset - hang as isize);
        let cell = if self.wraps { cell.clamp(cells.start, cells.end - 1) } else { cell };
        Position { line, column: column_at(self.buffer.line(line), cell, self.buffer.tab_width()) }
    }

    /// The first line from which all down to `last` fit in `height` rows, or else `last`.
    pub(super) fn top_for_end(&self, last: u32, height: u32) -> u32 {
        let mut room = height as usize;
        let fits = |line: &u32| {
            let rows = self.rows_of(*line).len();
            room.checked_sub(rows).inspect(|left| room = *left).is_some()
        };
        (1..=last).rev().take_while(fits).last().unwrap_or(last)
    }

    fn offset_in(&self, row: &Row, at: Position) -> Option<usize> {
        let line = (row.line == at.line).then(|| self.buffer.line(at.line))?;
        row.offset(cell_of(line, at.column, self.buffer.tab_width()))
    }

    /// A row ends after a space or an opening bracket where it can, and keeps a cell for the cursor.
    fn rows_of(&self, line: u32) -> Vec<Row> {
        let mut row = Row { line, cells: self.left..usize::MAX, hang: 0, is_first: true };
        let (mut rows, mut margin, mut gap) = (Vec::new(), None, None);
        let width = usize::from(self.size.width).saturating_sub(1);
        let text = if self.wraps { self.buffer.line(line) } else { "" };
        for glyph in glyphs(text, self.buffer.tab_width()) {
            let end = glyph.cell + glyph.width;
            while glyph.cell > row.cells.start && row.hang + end - row.cells.start > width {
                let start = gap.take().unwrap_or(glyph.cell);
                rows.push(Row { cells: row.cells.start..start, ..row });
                let hang = (margin.unwrap_or(0) + HANG).min(width / 2);
                row = Row { line, cells: start..usize::MAX, hang, is_first: false };
            }
            match glyph.text {
                " " | "\t" | "(" if margin.is_some() => gap = Some(end),
                " " | "\t" => {}
                _ => margin = margin.or(Some(glyph.cell)),
            }
        }
        rows.push(row);
        rows
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::editor::seeded;

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn the_cursor_is_always_on_view_and_a_click_there_finds_it(
            source in "[ab( \t你\n]{0,120}",
            (width, height) in (9..30u16, 1..9u16),
            places in prop::collection::vec((1..20u32, 1..60u32), 1..6),
            wraps: bool,
        ) {
            let mut text = TextArea { wraps, ..TextArea::code(&source, Default::default()) };
            let area = Rect::new(3, 2, width, height);
            for (line, column) in places {
                text.jump(Position { line, column });
                text.fit(area.as_size());
                let cell = text.cell_at(area, text.buffer.cursor());
                let found = cell.map(|cell| text.position_at(area, cell));
                prop_assert_eq!(found, Some(text.buffer.cursor()));
            }
        }
    }
}
