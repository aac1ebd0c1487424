//! Draws the screen as a frame, and changes nothing.

use std::path::Path;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::screen::{Mode, Run, Screen};
use crate::tui::layout::{Pane, split_columns};
use crate::tui::theme::{ColorDepth, Theme};
use crate::tui::tone::Tone;
use crate::tui::view::canvas::Canvas;
use crate::tui::view::{output, popup, problems, text};
use crate::watch::Kind;

/// Returns where the cursor goes.
pub fn draw(
    screen: &Screen,
    theme: &Theme,
    depth: ColorDepth,
    buffer: &mut Buffer,
) -> Option<Position> {
    let (areas, mut canvas) = (screen.areas, Canvas::new(buffer, theme, depth));
    let pane = output::View {
        pane: &screen.output,
        remarks: &remarks(screen),
        sources: &[],
        search: screen.search(),
        has_focus: screen.focus == Pane::Output,
        is_below_editor: false,
    };
    pane.draw(&mut canvas, areas.output);
    let has_focus = screen.focus == Pane::Problems;
    problems::draw(&mut canvas, areas.problems, &screen.problems, Path::new(""), has_focus);
    canvas.clear(areas.status, theme.ui.bar);
    if screen.mode == Mode::Search {
        search_bar(&mut canvas, areas.status, screen);
    } else {
        status(&mut canvas, areas.status, screen);
    }
    hints(&mut canvas, areas.hints, screen);
    if let Some(help) = &screen.help {
        popup::draw(&mut canvas, areas.screen, help);
    }
    canvas.cursor
}

fn remarks(screen: &Screen) -> Vec<String> {
    let flags = [
        (screen.kind == Kind::Live, "live"),
        (screen.replays, "replaying input"),
        (screen.is_paused, "paused"),
        (screen.output.is_dimmed() && screen.run != Run::NotYet, "older"),
    ];
    let words = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_owned());
    [screen.name.display().to_string()].into_iter().chain(words).collect()
}

fn status(canvas: &mut Canvas, mut row: Rect, screen: &Screen) {
    let has_failed = screen.reload.as_ref().is_some_and(|reload| reload.tone == Tone::Error);
    let run = match &screen.run {
        Run::NotYet | Run::Over(_) if has_failed => None,
        Run::NotYet => Some(Tone::Quiet.note("starting…")),
        Run::Running => Some(Tone::Accent.note("running")),
        Run::Waiting => Some(Tone::Accent.note("waiting for input")),
        Run::Over(verdict) => Some(verdict.clone()),
    };
    let waiting = screen.has_changes_waiting.then(|| Tone::Warning.note("changes wait; p resumes"));
    let found = screen.search().map(|_| Tone::Plain.note(screen.matches.to_string()));
    let more = screen.notice.clone().or(waiting).or(screen.reload.clone());
    for note in run.into_iter().chain(found).chain(more) {
        canvas.note(&mut row, &note);
    }
}

fn search_bar(canvas: &mut Canvas, row: Rect, screen: &Screen) {
    let mut rest = row;
    canvas.write(&mut rest, " Find: ", canvas.title_style(true));
    let (field, mut rest) = split_columns(rest, row.width / 2);
    canvas.clear(field, canvas.ui.text);
    text::plain(canvas, field, &screen.query, true);
    if screen.search().is_some() {
        canvas.write(&mut rest, &format!(" {}", screen.matches), canvas.ui.dim);
    }
}

/// The keys that matter now.
fn hints(canvas: &mut Canvas, mut row: Rect, screen: &Screen) {
    let takes_input = screen.is_running() && !screen.has_input_file;
    let all: &[(bool, &str, &str)] = match screen.mode {
        _ if screen.help.is_some() => &[(true, "Esc", "close")],
        Mode::Input => &[
            (true, "Esc", "take the keyboard back"),
            (true, "Ctrl+D", "end input"),
            (true, "Ctrl+C", "quit"),
        ],
        Mode::Search => {
            &[(true, "Enter", "accept"), (true, "↑↓", "matches"), (true, "Esc", "cancel")]
        }
        Mode::Commands => &[
            (true, "q", "quit"),
            (true, "r", "restart"),
            (true, "p", if screen.is_paused { "resume" } else { "pause" }),
            (takes_input, "i", "input"),
            (screen.search().is_none(), "/", "search"),
            (screen.search().is_some(), "n", "next match"),
            (screen.problems.list().nth(1).is_some(), "Tab", "other pane"),
            (true, "?", "help"),
        ],
    };
    for (_, key, label) in all.iter().filter(|(holds, ..)| *holds) {
        canvas.hint(&mut row, key, label);
    }
}
