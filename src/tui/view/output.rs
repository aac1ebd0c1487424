//! The output pane.

use std::path::PathBuf;

use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};

use super::canvas::Canvas;
use super::is_in_any;
use crate::editor::Search;
use crate::program::Stream;
use crate::text::cells::{glyphs, width};
use crate::tui::layout::{Divider, Pane, split_columns, split_title};
use crate::tui::output::{Entry, GUTTER, OutputPane, Row, links};
use crate::tui::target::Target;
use crate::tui::wrap::NO_TABS;

pub struct View<'a> {
    pub pane: &'a OutputPane,
    /// Follow the title.
    pub remarks: &'a [String],
    /// The files that stack frames can lead to.
    pub sources: &'a [PathBuf],
    pub search: Option<Search>,
    pub has_focus: bool,
    /// Its title is then the line that resizes the editor.
    pub is_below_editor: bool,
}

impl View<'_> {
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        if area.is_empty() {
            return;
        }
        let (title, body) = split_title(area);
        canvas.targets.add(area, Target::Pane(Pane::Output));
        if self.is_below_editor {
            canvas.targets.add(title, Target::Divider(Divider::Editor));
        }
        let mut room = canvas.rule(title, self.has_focus);
        let name = canvas.write(&mut room, " Output ", canvas.title_style(self.has_focus));
        canvas.targets.add(name, Target::Pane(Pane::Output));
        canvas.more_marks(&mut room, self.pane.has_more());
        for remark in self.remarks {
            canvas.write_cut(&mut room, &format!("· {remark} "), canvas.ui.dim);
        }

        canvas.targets.add(split_columns(body, GUTTER).1, Target::Output);
        for (area, row) in body.rows().zip(self.pane.rows()) {
            self.row(canvas, area, &row);
        }
    }

    fn row(&self, canvas: &mut Canvas, area: Rect, row: &Row) {
        let (ui, entry, selection) = (canvas.ui, &row.entry, self.pane.selection());
        let (mut gutter, area) = split_columns(area, GUTTER);
        let is_marked =
            selection.as_ref().is_some_and(|s| s.is_empty() && s.start.entry == row.spot(0).entry);
        if is_marked {
            canvas.buffer.set_style(area, ui.selection);
        }
        if entry.is_changed && !entry.is_older {
            canvas.write(&mut gutter, "▎", ui.success);
        }

        let text = entry.line.text();
        let found = self.search.as_ref().map_or_default(|search| search.in_line(text));
        let frames = links(text).filter(|link| link.resolve(self.sources).is_some());
        let frames: Vec<_> = frames.map(|link| link.bytes).collect();
        for glyph in glyphs(row.text(), NO_TABS) {
            let byte = row.bytes.start + glyph.byte;
            let is_selected =
                is_marked || selection.as_ref().is_some_and(|s| s.contains(&row.spot(byte)));
            let layers = [
                (is_in_any(&frames, byte), Style::new().add_modifier(Modifier::UNDERLINED)),
                (is_in_any(&found, byte), ui.found),
                (is_selected, ui.selection),
            ];
            let layers = layers.into_iter().filter(|(applies, _)| *applies);
            let style =
                layers.fold(own_style(canvas, entry, byte), |style, (_, layer)| style.patch(layer));
            canvas.glyph(area, glyph.cell, &glyph, style);
        }
        if let Some(caret) = entry.caret.filter(|caret| self.has_focus && row.bytes.contains(caret))
        {
            canvas.place_cursor(area, width(&text[row.bytes.start..caret], NO_TABS));
        }
    }
}

/// The style that the program, or jlive for its own words, gave to a byte of an entry.
fn own_style(canvas: &Canvas, entry: &Entry, byte: usize) -> Style {
    let (ui, pen) = (canvas.ui, entry.line.pen(byte));
    let base = match (entry.tone, pen.stream) {
        _ if entry.is_older => return ui.dim,
        (Some(tone), _) => tone.aside(ui),
        (None, Stream::Stdout) => Style::new(),
        (None, Stream::Stderr) => ui.error.remove_modifier(Modifier::BOLD),
        (None, Stream::Stdin) => ui.accent.add_modifier(Modifier::BOLD),
    };
    let fit = |colour| Some(canvas.depth.fit(colour)).filter(|colour| *colour != Color::Reset);
    base.patch(
        Style { fg: fit(pen.fg), bg: fit(pen.bg), ..Style::new() }.add_modifier(pen.modifier),
    )
}
