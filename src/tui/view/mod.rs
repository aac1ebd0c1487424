//! Draws the state as a frame, and changes nothing.

mod assist;
mod bars;
pub mod canvas;
mod cases;
mod editor;
mod learning;
pub mod output;
pub mod popup;
pub mod problems;
mod steps;
pub mod text;

use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use canvas::Canvas;

use super::app::App;
use super::layout::{Divider, Pane};
use super::target::{Target, Targets};

/// Returns where the cursor goes, and what the mouse would find.
pub fn draw(app: &App, buffer: &mut Buffer) -> (Option<Position>, Targets) {
    let (theme, areas) = (&app.theme, app.areas);
    let mut canvas = Canvas::new(buffer, theme, app.depth);

    editor::draw(&mut canvas, areas.editor, app);
    let in_editor = canvas.cursor;
    canvas.repeat(areas.column, "│", theme.ui.border);
    canvas.targets.add(areas.column, Target::Divider(Divider::Editor));
    let has_focus = app.focus == Pane::Output;
    let pane = output::View {
        pane: &app.output,
        remarks: &app.output_remarks(),
        sources: &app.runs.sources,
        search: app.find.search().filter(|_| has_focus),
        has_focus,
        is_below_editor: areas.column.is_empty() && !areas.editor.is_empty(),
    };
    pane.draw(&mut canvas, areas.output);
    if let Some(stepper) = &app.stepper {
        steps::pane(&mut canvas, areas.problems, app, stepper);
        steps::timeline(&mut canvas, areas.timeline, app, stepper);
    } else if let Some(course) = app.learning.as_ref().filter(|_| app.shows_checks()) {
        learning::checks(&mut canvas, areas.problems, app, course);
    } else {
        let rest = cases::draw(&mut canvas, app);
        let (file, has_focus) = (app.document().path(), app.focus == Pane::Problems);
        problems::draw(&mut canvas, rest, &app.problems, file, has_focus);
    }
    if let Some(course) = &app.learning {
        learning::lesson(&mut canvas, areas.lesson, app, course);
    }

    if let Some(cursor) = in_editor {
        assist::draw(&mut canvas, cursor, app);
    }
    if app.find.is_open {
        bars::find(&mut canvas, areas.status, app);
    } else {
        bars::status(&mut canvas, areas.status, app);
    }
    bars::hints(&mut canvas, areas.hints, app);
    if let Some(popup) = app.popups.last() {
        popup::draw(&mut canvas, areas.screen, popup);
    }
    (canvas.cursor, canvas.targets)
}

/// Whether `byte` is in one of `ranges`, which are in order.
fn is_in_any(ranges: &[std::ops::Range<usize>], byte: usize) -> bool {
    let next = ranges.get(ranges.partition_point(|range| range.end <= byte));
    next.is_some_and(|range| range.contains(&byte))
}
