//! The problems pane.

use std::path::Path;

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::Canvas;
use crate::text::cells::width;
use crate::tui::document::file_name;
use crate::tui::layout::{Divider, Pane, split_columns, split_title};
use crate::tui::problems::{Problem, Problems, Site};
use crate::tui::target::Target;
use crate::tui::wrap::{Break, NO_TABS, wrap};

/// `file` is the one on screen, whose name goes without saying.
pub fn draw(canvas: &mut Canvas, area: Rect, problems: &Problems, file: &Path, has_focus: bool) {
    if area.is_empty() {
        return;
    }
    let (title, body) = split_title(area);
    canvas.targets.add(area, Target::Pane(Pane::Problems));
    canvas.targets.add(title, Target::Divider(Divider::Problems));
    let list: Vec<_> = problems.list().collect();
    let mut room = canvas.rule(title, has_focus);
    let name =
        if list.is_empty() { " Problems ".into() } else { format!(" Problems ({}) ", list.len()) };
    let name = canvas.write(&mut room, &name, canvas.title_style(has_focus));
    canvas.targets.add(name, Target::Pane(Pane::Problems));

    // The selected problem is shown in full, and the others get a row each.
    let (selected, height) = (problems.selected(), usize::from(body.height));
    let rows_of_selected =
        list.get(selected).map_or(0, |problem| Entry::new(problem, file).rows(body).len());
    let first = selected.saturating_sub(height.saturating_sub(rows_of_selected));
    let mut rows = body.rows();
    let mut drawn = first;
    for (index, problem) in list.iter().enumerate().skip(first).take(height) {
        let entry = Entry::new(problem, file);
        let parts = if index == selected {
            entry.rows(body)
        } else {
            Vec::from_iter(Some(0..entry.text.len()))
        };
        for (bytes, row) in parts.into_iter().zip(&mut rows) {
            canvas.targets.add(row, Target::Problem(index));
            entry.draw(canvas, row, bytes, has_focus && index == selected);
            drawn = index + 1;
        }
    }
    canvas.more_marks(&mut room, (first > 0, drawn < list.len()));
}

/// A problem as it is listed.
struct Entry<'a> {
    problem: &'a Problem,
    /// Its sign and its place.
    prefix: String,
    text: String,
}

impl<'a> Entry<'a> {
    fn new(problem: &'a Problem, shown_file: &Path) -> Self {
        let place = problem.site.as_ref().map_or(String::new(), |Site { file, at, span }| {
            let name =
                if file == shown_file { "line ".into() } else { format!("{}:", file_name(file)) };
            let column = span.map_or(String::new(), |_| format!(":{}", at.column));
            format!("{name}{}{column}  ", at.line)
        });
        let Problem { headline, details, tone, .. } = problem;
        let text =
            if details.is_empty() { headline.clone() } else { format!("{headline} · {details}") };
        Self { problem, prefix: format!(" {} {place}", tone.sign()), text }
    }

    fn indent(&self) -> u16 {
        width(&self.prefix, NO_TABS) as u16
    }

    fn rows(&self, body: Rect) -> Vec<std::ops::Range<usize>> {
        wrap(&self.text, body.width.saturating_sub(self.indent() + 1).into(), Break::Words)
    }

    fn draw(&self, canvas: &mut Canvas, row: Rect, bytes: std::ops::Range<usize>, is_chosen: bool) {
        let (mut prefix, mut rest) = split_columns(row, self.indent());
        if bytes.start == 0 {
            canvas.write(&mut prefix, &self.prefix, self.problem.tone.style(canvas.ui));
        }
        let details = self.problem.headline.len().clamp(bytes.start, bytes.end);
        canvas.write_cut(&mut rest, &self.text[bytes.start..details], Style::new());
        canvas.write_cut(&mut rest, &self.text[details..bytes.end], canvas.ui.dim);
        if is_chosen {
            canvas.buffer.set_style(row, canvas.ui.selection);
        }
    }
}
