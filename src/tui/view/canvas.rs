//! Puts text into a frame's cells. All text passes here, and no control character gets through.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};

use crate::text::cells::{Glyph, glyphs, width};
use crate::tui::layout::split_columns;
use crate::tui::target::Targets;
use crate::tui::theme::{ColorDepth, Palette, Theme};
use crate::tui::tone::Note;
use crate::tui::wrap::{NO_TABS, clip};

/// A frame that is being drawn. Whatever falls outside it is left out.
pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: &'a Theme,
    pub ui: &'a Palette,
    pub depth: ColorDepth,
    pub cursor: Option<Position>,
    pub targets: Targets,
}

impl<'a> Canvas<'a> {
    /// Starts a blank frame in `buffer`, whatever that holds.
    pub fn new(buffer: &'a mut Buffer, theme: &'a Theme, depth: ColorDepth) -> Self {
        let (area, targets) = (buffer.area, Targets::default());
        let mut canvas = Self { buffer, theme, ui: &theme.ui, depth, cursor: None, targets };
        canvas.clear(area, theme.ui.text);
        canvas
    }

    /// Blanks `area` in a base style.
    pub fn clear(&mut self, area: Rect, style: Style) {
        let mut blank = ratatui::buffer::Cell::EMPTY;
        blank.set_style(style);
        let area = area.intersection(self.buffer.area);
        for y in area.top()..area.bottom() {
            let start = usize::from(y) * usize::from(self.buffer.area.width) + usize::from(area.x);
            self.buffer.content[start..start + usize::from(area.width)].fill(blank.clone());
        }
    }

    /// Fills `area` with one narrow character.
    pub fn repeat(&mut self, area: Rect, symbol: &str, style: Style) {
        for at in area.intersection(self.buffer.area).positions() {
            self.buffer[at].set_symbol(symbol).set_style(style);
        }
    }

    /// Draws `glyph` so many cells into `row`. A glyph that the row's end cuts is left blank.
    pub fn glyph(&mut self, row: Rect, offset: usize, glyph: &Glyph, style: Style) {
        let (_, rest) = split_columns(row, offset.try_into().unwrap_or(u16::MAX));
        let (cells, _) = split_columns(rest.intersection(self.buffer.area), glyph.width as u16);
        if cells.is_empty() {
            return;
        }
        if let [byte @ b' '..=b'~'] = glyph.text.as_bytes() {
            self.buffer[cells.as_position()].set_char(char::from(*byte)).set_style(style);
        } else {
            self.repeat(cells, " ", style);
            let under = self.buffer[cells.as_position()].style();
            self.buffer.set_stringn(cells.x, cells.y, glyph.shown(), cells.width.into(), style);
            // ratatui resets the cells behind a wide character, which would show once it is gone.
            self.buffer.set_style(cells, under);
        }
    }

    /// Writes at the start of `row`, which shrinks to what is left. Returns the cells taken.
    pub fn write(&mut self, row: &mut Rect, text: &str, style: Style) -> Rect {
        let mut end = 0;
        for glyph in glyphs(text, NO_TABS).take_while(|glyph| glyph.cell < row.width.into()) {
            self.glyph(*row, glyph.cell, &glyph, style);
            end = glyph.cell + glyph.width;
        }
        let taken;
        (taken, *row) = split_columns(*row, end as u16);
        taken
    }

    /// As [`Self::write`], but a text that does not fit ends in an ellipsis.
    pub fn write_cut(&mut self, row: &mut Rect, text: &str, style: Style) -> Rect {
        self.write(row, &clip(text, row.width.into()), style)
    }

    /// Writes at the end of `row` if the text fits. The row shrinks to what is left.
    pub fn write_right(&mut self, row: &mut Rect, text: &str, style: Style) -> Rect {
        let Some(left) = usize::from(row.width).checked_sub(width(text, NO_TABS)) else {
            return Rect::ZERO;
        };
        let mut end;
        (*row, end) = split_columns(*row, left as u16);
        self.write(&mut end, text, style)
    }

    /// Writes a note of the status line.
    pub fn note(&mut self, row: &mut Rect, Note { tone, text }: &Note) {
        self.write_cut(row, &format!(" {} {text} ", tone.sign()), tone.style(self.ui));
    }

    /// Writes a key and what it does, if all of that fits. Returns the cells taken.
    pub fn hint(&mut self, row: &mut Rect, key: &str, label: &str) -> Option<Rect> {
        let (key, label) = (format!(" {key}"), format!(" {label} "));
        (width(&key, NO_TABS) + label.len() < row.width.into()).then(|| {
            let key = self.write(row, &key, self.title_style(true));
            key.union(self.write(row, &label, self.ui.dim))
        })
    }

    /// Draws the line that heads a pane, heavy if it has the focus. Returns the room on it.
    pub fn rule(&mut self, row: Rect, has_focus: bool) -> Rect {
        let (symbol, style) =
            if has_focus { ("━", self.ui.accent) } else { ("─", self.ui.border) };
        // A title on it would take on the line's attributes.
        self.repeat(row, symbol, Style { fg: style.fg, ..Style::new() });
        split_columns(split_columns(row, row.width.saturating_sub(1)).0, 1).1
    }

    pub fn title_style(&self, has_focus: bool) -> Style {
        if has_focus { self.ui.accent.add_modifier(Modifier::BOLD) } else { self.ui.dim }
    }

    /// Says at the end of `row` that there is more above, or below.
    pub fn more_marks(&mut self, row: &mut Rect, has_more: (bool, bool)) {
        let marks = match has_more {
            (false, false) => return,
            (true, false) => " ↑ more ",
            (false, true) => " ↓ more ",
            (true, true) => " ↑↓ more ",
        };
        self.write_right(row, marks, self.ui.dim);
    }

    /// Puts the terminal's cursor so many cells into `row`, if that is inside it.
    pub fn place_cursor(&mut self, row: Rect, offset: usize) {
        let is_inside = !row.is_empty() && offset < row.width.into();
        self.cursor = is_inside.then(|| Position::new(row.x + offset as u16, row.y));
    }
}
