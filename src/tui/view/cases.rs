//! The sample cases: a line of marks, and below it what is wrong with one of them.

use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use super::canvas::Canvas;
use crate::cases::{Difference, Judgement};
use crate::text::cells::width;
use crate::tui::action::{Action, CaseAction};
use crate::tui::app::App;
use crate::tui::cases::{Board, Row};
use crate::tui::layout::{Areas, Pane, split_rows};
use crate::tui::target::Target;
use crate::tui::tone::Tone;
use crate::tui::wrap::{NO_TABS, clip, words};

/// The room that is kept for the chosen case's name among bare signs.
const CHOSEN_CELLS: usize = 12;
/// The rows for a failure, and the fewest that they must leave to problems.
const FAILURE_ROWS: u16 = 4;
const PROBLEMS_ROWS: u16 = 6;

/// A failure takes the room that problems do not need. Returns what is left for those.
pub fn draw(canvas: &mut Canvas, app: &App) -> Rect {
    let Areas { cases, problems, .. } = app.areas;
    let Some(board) = app.cases.board.as_ref().filter(|_| !cases.is_empty()) else {
        return problems;
    };
    let rows = match problems.height {
        all if app.focus != Pane::Problems && app.problems.list().next().is_none() => all,
        all if all >= FAILURE_ROWS + PROBLEMS_ROWS => FAILURE_ROWS,
        _ => 0,
    };
    let (area, rest) = split_rows(cases.union(problems), 1 + rows);
    pane(canvas, area, board);
    rest
}

fn pane(canvas: &mut Canvas, area: Rect, board: &Board) {
    let (title, body) = split_rows(area, 1);
    let mut room = canvas.rule(title, false);
    let name = canvas.write(&mut room, " Cases ", canvas.title_style(false));
    let score = board.score();
    let score =
        canvas.write_right(&mut room, &format!(" {} ", score.text), score.tone.style(canvas.ui));
    for area in [name, score] {
        canvas.targets.add(area, Target::Action(Action::Case(CaseAction::List)));
    }
    if let Some((index, judgement)) = board.failing().filter(|_| body.is_empty()) {
        let row = &board.rows[index];
        let text = format!(" {}: {} ", row.case.name, in_brief(judgement));
        let text = clip(&text, usize::from(room.width) * 3 / 5);
        canvas.write_right(&mut room, &text, tone(row, Tone::Plain).style(canvas.ui));
    }
    marks(canvas, room, board);

    if let Some(trouble) = &board.trouble {
        let lines =
            trouble.lines().flat_map(|line| words(line, body.width.saturating_sub(2).into()));
        for (mut row, line) in body.rows().zip(lines) {
            canvas.write(&mut row, &format!(" {line}"), canvas.ui.error);
        }
    } else if let Some((index, judgement)) = board.failing() {
        canvas.targets.add(body, Target::Case(index));
        failure(canvas, body, &board.rows[index], judgement);
    } else if let Some(row) = board.chosen.map(|chosen| &board.rows[chosen]) {
        let text = format!(" {} case {}: {}", row.tone().sign(), row.case.name, row.words());
        canvas.write_cut(&mut split_rows(body, 1).0, &text, canvas.ui.dim);
    }
}

/// A sign for each case, with its name if there is room for all of those.
fn marks(canvas: &mut Canvas, mut room: Rect, board: &Board) {
    let named = |row: &Row| format!(" {} {} ", row.tone().sign(), row.case.name);
    let cells = usize::from(room.width);
    let has_names = board.rows.len() < cells
        && board.rows.iter().map(|row| width(&named(row), NO_TABS)).sum::<usize>() <= cells;
    // With more cases than cells, the chosen one stays in view.
    let last_start = board.rows.len().saturating_sub(cells.saturating_sub(CHOSEN_CELLS));
    let start = board.chosen.unwrap_or(0).saturating_sub(cells / 2).min(last_start);
    for (index, row) in board.rows.iter().enumerate().skip(if has_names { 0 } else { start }) {
        let is_chosen = board.chosen == Some(index);
        let text = if has_names || is_chosen { named(row) } else { row.tone().sign().to_owned() };
        let style = tone(row, row.tone()).style(canvas.ui);
        let style = if is_chosen { style.patch(canvas.ui.selection) } else { style };
        let mark = canvas.write(&mut room, &text, style);
        canvas.targets.add(mark, Target::Case(index));
        if room.is_empty() {
            break;
        }
    }
}

fn failure(canvas: &mut Canvas, body: Rect, row: &Row, judgement: &Judgement) {
    let (mut first, rest) = split_rows(body, 1);
    let first = &mut first;
    let ui = canvas.ui;
    let headline = format!(" ✗ case {}: {}", row.case.name, judgement.verdict.words());
    canvas.write_cut(first, &headline, tone(row, Tone::Error).style(ui));
    let older = if row.is_older { " · older" } else { "" };
    let Some(difference) = &judgement.difference else {
        canvas.write(first, older, ui.dim);
        let lines = judgement.message.lines();
        let lines = lines.flat_map(|line| words(line, rest.width.saturating_sub(4).into()));
        for (mut area, line) in rest.rows().zip(lines) {
            canvas.write(&mut area, &format!("   {line}"), tone(row, Tone::Plain).style(ui));
        }
        return;
    };
    canvas.write_cut(first, &format!(" · {}{older}", judgement.message), ui.dim);
    let Difference { line, expected, printed, expected_at, printed_at, before, .. } = difference;
    let before = &before[before.len().saturating_sub(rest.height.saturating_sub(2).into())..];
    let mut rows = rest.rows();
    for ((number, text), mut area) in (line - before.len()..).zip(before).zip(rows.by_ref()) {
        canvas.write_cut(
            &mut area,
            &format!("{number:>11} │ {}", Difference::visible(text)),
            ui.dim,
        );
    }
    let sides = [
        ("expected", expected, *expected_at, Tone::Success),
        ("printed", printed, *printed_at, Tone::Error),
    ];
    for ((label, text, at, side), mut area) in sides.into_iter().zip(rows) {
        canvas.write(&mut area, &format!("{label:>11} │ "), ui.dim);
        let Some(text) = text else {
            canvas.write(&mut area, "(the end)", Tone::Quiet.aside(ui));
            continue;
        };
        let [same, other] = [&text[..at], &text[at..]].map(Difference::visible);
        canvas.write(&mut area, &same, tone(row, Tone::Plain).style(ui));
        // Underlined, so that a space shows too.
        let marked = Style::new().add_modifier(Modifier::UNDERLINED);
        canvas.write_cut(&mut area, &other, tone(row, side).style(ui).patch(marked));
    }
}

fn in_brief(judgement: &Judgement) -> String {
    match &judgement.difference {
        Some(Difference { expected: Some(expected), .. }) => {
            format!("expected {}", Difference::visible(expected))
        }
        Some(difference) => difference.summary(),
        None => judgement.verdict.words(),
    }
}

fn tone(row: &Row, current: Tone) -> Tone {
    if row.is_older { Tone::Quiet } else { current }
}
