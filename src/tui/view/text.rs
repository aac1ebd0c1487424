//! Draws a text area: the source, or a field.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::Canvas;
use crate::text::Position;
use crate::text::cells::{Glyph, glyphs};
use crate::tui::layout::split_columns;
use crate::tui::text_area::{Row, TextArea};

/// Draws one row, and returns what is left of `area` after the end of its line. `style` is also
/// asked about a space that stands for that end.
pub fn row(
    canvas: &mut Canvas,
    area: Rect,
    text: &TextArea,
    row: &Row,
    mut style: impl FnMut(&Glyph) -> Style,
) -> Rect {
    let selection = text.buffer.selection();
    let mut draw = |canvas: &mut Canvas, glyph: &Glyph| {
        let Some(offset) = row.offset(glyph.cell) else { return };
        let at = Position { line: row.line, column: glyph.column };
        let is_selected = selection.as_ref().is_some_and(|range| range.contains(&at));
        let style = style(glyph);
        let style = if is_selected { style.patch(canvas.ui.selection) } else { style };
        canvas.glyph(area, offset, glyph, style);
    };
    let content = text.buffer.line(row.line);
    let mut end = Glyph { text: " ", byte: content.len(), column: 1, cell: 0, width: 1 };
    for glyph in glyphs(content, text.buffer.tab_width()) {
        if glyph.cell >= row.cells.end {
            return Rect::ZERO;
        }
        if row.offset(glyph.cell) >= Some(area.width.into()) {
            let last_cell = split_columns(area, area.width.saturating_sub(1)).1;
            canvas.repeat(last_cell, "›", canvas.ui.dim);
            return Rect::ZERO;
        }
        draw(canvas, &glyph);
        end.column = glyph.column + glyph.text.chars().count() as u32;
        end.cell = glyph.cell + glyph.width;
    }
    draw(canvas, &end);
    split_columns(area, row.offset(end.cell + 1).unwrap_or(0) as u16).1
}

/// Draws text that has no colours.
pub fn plain(canvas: &mut Canvas, area: Rect, text: &TextArea, has_cursor: bool) {
    for (area, shown) in area.rows().zip(text.rows()) {
        row(canvas, area, text, &shown, |_| Style::new());
    }
    if has_cursor {
        canvas.cursor = text.cell_at(area, text.buffer.cursor());
    }
}
