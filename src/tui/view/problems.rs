//! The problems pane.

use std::ops::Range;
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

/// An explanation starts below the first letter after the sign.
const EXPLANATION_INDENT: u16 = 3;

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
        let parts = if index == selected { entry.rows(body) } else { vec![entry.summary()] };
        for (part, row) in parts.into_iter().zip(&mut rows) {
            canvas.targets.add(row, Target::Problem(index));
            match part {
                Part::Message(bytes) => entry.draw_message(canvas, row, bytes),
                Part::Explanation(bytes) => entry.draw_explanation(canvas, row, bytes),
            }
            if has_focus && index == selected {
                canvas.buffer.set_style(row, canvas.ui.selection);
            }
            drawn = index + 1;
        }
    }
    canvas.more_marks(&mut room, (first > 0, drawn < list.len() || rows_of_selected > height));
}

/// A problem as it is listed.
struct Entry<'a> {
    problem: &'a Problem,
    /// Its sign and its place.
    prefix: String,
    message: String,
}

/// The bytes that one row shows.
enum Part {
    Message(Range<usize>),
    Explanation(Range<usize>),
}

impl<'a> Entry<'a> {
    fn new(problem: &'a Problem, shown_file: &Path) -> Self {
        let place = problem.site.as_ref().map_or(String::new(), |Site { file, at, span }| {
            let name =
                if file == shown_file { "line ".into() } else { format!("{}:", file_name(file)) };
            let column = span.map_or(String::new(), |_| format!(":{}", at.column));
            format!("{name}{}{column}  ", at.line)
        });
        let parts = [problem.headline.clone(), problem.folded_count(), problem.details.clone()];
        let message = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" · ");
        Self { problem, prefix: format!(" {} {place}", problem.tone.sign()), message }
    }

    fn indent(&self) -> u16 {
        width(&self.prefix, NO_TABS) as u16
    }

    fn summary(&self) -> Part {
        Part::Message(0..self.message.len())
    }

    /// Where there is no room for both, the message is cut to one row for its explanation's sake.
    fn rows(&self, body: Rect) -> Vec<Part> {
        let rows = |text, indent: u16| {
            wrap(text, body.width.saturating_sub(indent + 1).into(), Break::Words)
        };
        let explanation = self.problem.explanation.as_deref();
        let explanation = explanation.map_or_default(|text| rows(text, EXPLANATION_INDENT));
        let mut message: Vec<_> =
            rows(&self.message, self.indent()).into_iter().map(Part::Message).collect();
        if !explanation.is_empty() && message.len() + explanation.len() > body.height.into() {
            message = vec![self.summary()];
        }
        message.into_iter().chain(explanation.into_iter().map(Part::Explanation)).collect()
    }

    fn draw_message(&self, canvas: &mut Canvas, row: Rect, bytes: Range<usize>) {
        let (mut prefix, mut rest) = split_columns(row, self.indent());
        if bytes.start == 0 {
            canvas.write(&mut prefix, &self.prefix, self.problem.tone.style(canvas.ui));
        }
        let details = self.problem.headline.len().clamp(bytes.start, bytes.end);
        canvas.write_cut(&mut rest, &self.message[bytes.start..details], Style::new());
        canvas.write_cut(&mut rest, &self.message[details..bytes.end], canvas.ui.dim);
    }

    /// The program's own names, which stand between backticks, are in bold.
    fn draw_explanation(&self, canvas: &mut Canvas, row: Rect, bytes: Range<usize>) {
        let text = self.problem.explanation.as_deref().unwrap_or_default();
        let (_, mut rest) = split_columns(row, EXPLANATION_INDENT);
        let earlier = text[..bytes.start].matches('`').count();
        for (index, piece) in text[bytes].split('`').enumerate() {
            if index > 0 {
                canvas.write(&mut rest, "`", canvas.ui.dim);
            }
            let is_code = (earlier + index) % 2 == 1;
            canvas.write(
                &mut rest,
                piece,
                if is_code { Style::new().bold() } else { Style::new() },
            );
        }
    }
}
