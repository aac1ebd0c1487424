//! The editor pane: tabs, line numbers, coloured source, and what is said at the ends of lines.

use std::ops::Range;
use std::path::Path;

use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use super::canvas::Canvas;
use super::text;
use crate::text::Position;
use crate::text::cells::width;
use crate::tui::app::App;
use crate::tui::document::Document;
use crate::tui::layout::{Pane, split_columns, split_title};
use crate::tui::problems::Problem;
use crate::tui::target::Target;
use crate::tui::tone::Tone;
use crate::tui::values::{Annotation, summary};
use crate::tui::wrap::{NO_TABS, clip};

/// Less room than this at a line's end is not worth writing in.
const MIN_REMARK: u16 = 12;
/// With less room than this beside its variables, a failure leaves its words to the list.
const MIN_HEADLINE: usize = 12;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    if area.is_empty() {
        return;
    }
    let (title, body) = split_title(area);
    tabs(canvas, title, app);

    let (ui, theme, document) = (canvas.ui, canvas.theme, app.document());
    let (buffer, has_focus) = (&document.text.buffer, app.focus == Pane::Editor);
    let (gutter, source) = split_columns(body, document.gutter_width());
    canvas.targets.add(gutter, Target::Gutter);
    canvas.targets.add(source, Target::Source);

    let search = app.find.search().filter(|_| has_focus);
    let brackets = buffer.matching_brackets().filter(|_| has_focus && buffer.selection().is_none());
    let quiet_line = app.problems.quiet_line(document.path());
    let problems: Vec<_> =
        app.problems.list().filter_map(|p| Some((p.line_in(document.path())?, p))).collect();

    let step = app.stepper.as_ref().and_then(|stepper| {
        let step = stepper.frame(stepper.depth)?;
        let is_here = Path::new(stepper.trace.text(step.file)) == document.path();
        is_here.then_some((step.line, if stepper.depth == 0 { "▶" } else { "▷" }))
    });

    for (row, shown) in body.rows().zip(document.text.rows()) {
        let number = shown.line;
        let is_current = number == buffer.cursor().line;
        if is_current && buffer.selection().is_none() {
            canvas.buffer.set_style(row, ui.current_line);
        }
        let here: Vec<_> =
            problems.iter().filter(|(line, _)| *line == number).map(|(_, p)| *p).collect();
        let worst = here.iter().min_by_key(|problem| problem.tone != Tone::Error);
        let sign = worst
            .map(|problem| problem.tone)
            .or((quiet_line == Some(number)).then_some(Tone::Quiet));
        let annotation = app.annotation(number);
        let (sign, style) = match (step, sign) {
            (Some((line, arrow)), _) if line == number => {
                canvas.buffer.set_style(row, ui.selection);
                (arrow, ui.accent)
            }
            (_, Some(tone)) => (tone.sign(), tone.style(ui)),
            _ if annotation.is_some_and(|line| app.values.never_ran(line)) => ("○", ui.dim),
            _ => (" ", Style::new()),
        };
        let (mut gutter, row) = split_columns(row, gutter.width);
        if shown.is_first {
            let is_cut = shown.cells.start > 0 && !buffer.line(number).is_empty();
            let label = format!("{number}{}", if is_cut { "‹" } else { " " });
            canvas.write(&mut gutter, sign, style);
            canvas.write_right(
                &mut gutter,
                &label,
                if is_current { Style::new() } else { ui.gutter },
            );
        }

        let underlines: Vec<_> =
            here.iter().filter_map(|p| Some((underline(p)?, p.tone))).collect();
        let found = search.as_ref().map_or_default(|search| search.in_line(buffer.line(number)));
        let spans = if document.is_source { document.highlighter.spans(number) } else { &[] };
        let mut rest = text::row(canvas, row, &document.text, &shown, |glyph| {
            let span = spans.get(spans.partition_point(|span| span.bytes.end <= glyph.byte));
            let span = span.filter(|span| span.bytes.contains(&glyph.byte));
            let mut style = span.map_or(Style::new(), |span| theme.syntax(span.syntax));
            if brackets
                .is_some_and(|pair| pair.contains(&Position { line: number, column: glyph.column }))
            {
                style = style.patch(ui.bracket);
            }
            if let Some((_, tone)) =
                underlines.iter().find(|(columns, _)| columns.contains(&glyph.column))
            {
                style = style.patch(tone.style(ui)).add_modifier(Modifier::UNDERLINED);
            }
            if super::is_in_any(&found, glyph.byte) { style.patch(ui.found) } else { style }
        });
        if let Some(problem) = worst.filter(|_| rest.width >= MIN_REMARK) {
            remark(canvas, &mut rest, problem);
        }
        if let Some(annotation) = annotation.filter(|_| worst.is_none_or(|p| p.tone != Tone::Error))
        {
            values(canvas, rest, app, annotation);
        }
    }
    if has_focus {
        canvas.cursor = document.text.cell_at(source, buffer.cursor());
    }
}

/// A problem at its line's end. A run's comes with the variables that explain it.
fn remark(canvas: &mut Canvas, rest: &mut Rect, problem: &Problem) {
    let is_of_run = problem.site.as_ref().is_some_and(|site| site.span.is_none());
    let evidence = clip(if is_of_run { &problem.details } else { "" }, rest.width.into());
    let room = usize::from(rest.width).saturating_sub(width(&evidence, NO_TABS) + 6);
    let text = match room {
        _ if evidence.is_empty() => format!(" ◂ {}", problem.remark()),
        MIN_HEADLINE.. => format!(" ◂ {} · {evidence}", clip(&problem.headline, room)),
        _ => format!(" ◂ {evidence}"),
    };
    canvas.write_cut(rest, &text, problem.tone.aside(canvas.ui));
}

fn values(canvas: &mut Canvas, mut rest: Rect, app: &App, annotation: &Annotation) {
    let is_bare = annotation.is_punctuation() && annotation.values.series.is_empty();
    let Some(room) = rest.width.checked_sub(3).filter(|room| *room > 0 && !is_bare) else { return };
    let text = summary(&annotation.values, app.values.extent, room.into());
    if !text.is_empty() {
        let lead = if app.values.is_older() { "~" } else { "»" };
        let style = Tone::Quiet.aside(canvas.ui);
        let area = canvas.write_cut(&mut rest, &format!(" {lead} {text}"), style);
        canvas.targets.add(area, Target::Values);
    }
}

/// The columns to underline on the problem's own line: at least one.
fn underline(problem: &Problem) -> Option<Range<u32>> {
    let site = problem.site.as_ref()?;
    let (start, end) = site.span?;
    let from = if start.line == site.at.line { start.column } else { site.at.column };
    let to = if end.line == site.at.line { end.column } else { u32::MAX };
    Some(from..to.max(from.saturating_add(1)))
}

fn tabs(canvas: &mut Canvas, row: Rect, app: &App) {
    let has_focus = app.focus == Pane::Editor;
    canvas.targets.add(row, Target::Pane(Pane::Editor));
    let mut room = canvas.rule(row, has_focus);
    let label = |(index, document): (usize, &Document)| {
        let has_twin =
            app.documents.iter().any(|d| d.id != document.id && d.name() == document.name());
        let name = if has_twin { app.short_path(document.path()) } else { document.name() };
        let mark = if document.is_modified() { " ●" } else { "" };
        let is_marked = index == app.active && app.documents.len() > 1;
        if is_marked { format!("[{name}{mark}]") } else { format!(" {name}{mark} ") }
    };
    let labels: Vec<_> = app.documents.iter().enumerate().map(label).collect();
    let fits_from = |first: &usize| {
        let cells = labels[*first..=app.active].iter().map(|label| width(label, NO_TABS) + 1);
        cells.sum::<usize>() <= room.width.into()
    };
    let first = (0..app.active).find(fits_from).unwrap_or(app.active);
    for (index, label) in labels.iter().enumerate().skip(first) {
        let style = canvas.title_style(index == app.active && has_focus);
        let tab = canvas.write_cut(&mut room, label, style);
        canvas.targets.add(tab, Target::Tab(index));
        room = split_columns(room, 1).1;
    }
    if let Some(remark) = app.values_remark() {
        canvas.write_right(&mut room, &format!(" {remark} "), canvas.ui.dim);
    }
}
