//! Draws a text area: the source, or a field.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::Canvas;
use crate::text::Position;
use crate::text::cells::{Glyph, cell_of, glyphs};
use crate::tui::layout::split_columns;
use crate::tui::text_area::TextArea;

/// The rows of `area` that have a line of `text` on them, with its number.
pub fn lines(area: Rect, text: &TextArea) -> impl Iterator<Item = (Rect, u32)> {
    area.rows().zip(text.top..=text.buffer.line_count())
}

/// Draws one line, and returns what is left of `row` after it. `style` is also asked about a
/// space that stands for the line's end.
pub fn line(
    canvas: &mut Canvas,
    row: Rect,
    text: &TextArea,
    number: u32,
    mut style: impl FnMut(&Glyph) -> Style,
) -> Rect {
    let (selection, right) = (text.buffer.selection(), text.left + usize::from(row.width));
    let mut draw = |canvas: &mut Canvas, glyph: &Glyph| {
        let at = Position { line: number, column: glyph.column };
        let is_selected = selection.as_ref().is_some_and(|range| range.contains(&at));
        let style = style(glyph);
        let style = if is_selected { style.patch(canvas.ui.selection) } else { style };
        if let Some(offset) = glyph.cell.checked_sub(text.left) {
            canvas.glyph(row, offset, glyph, style);
        }
    };
    let content = text.buffer.line(number);
    let mut end = Glyph { text: " ", byte: content.len(), column: 1, cell: 0, width: 1 };
    for glyph in glyphs(content, text.buffer.tab_width()) {
        if glyph.cell >= right {
            let last_cell = split_columns(row, row.width.saturating_sub(1)).1;
            canvas.repeat(last_cell, "›", canvas.ui.dim);
            return Rect::ZERO;
        }
        draw(canvas, &glyph);
        end.column = glyph.column + glyph.text.chars().count() as u32;
        end.cell = glyph.cell + glyph.width;
    }
    draw(canvas, &end);
    split_columns(row, (end.cell + 1).saturating_sub(text.left) as u16).1
}

pub fn place_cursor(canvas: &mut Canvas, area: Rect, text: &TextArea) {
    let Position { line, column } = text.buffer.cursor();
    let cell = cell_of(text.buffer.line(line), column, text.buffer.tab_width());
    canvas.cursor = None;
    if let Some((row, _)) = lines(area, text).find(|(_, number)| *number == line)
        && let Some(offset) = cell.checked_sub(text.left)
    {
        canvas.place_cursor(row, offset);
    }
}

/// Draws text that has no colours.
pub fn plain(canvas: &mut Canvas, area: Rect, text: &TextArea, has_cursor: bool) {
    for (row, number) in lines(area, text) {
        line(canvas, row, text, number, |_| Style::new());
    }
    if has_cursor {
        place_cursor(canvas, area, text);
    }
}
