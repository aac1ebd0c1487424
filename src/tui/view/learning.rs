//! A course's two panes: the lesson and the checks.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::Canvas;
use crate::editor::Syntax;
use crate::text::cells::glyphs;
use crate::tui::action::{Action, Study};
use crate::tui::app::{App, Learning};
use crate::tui::layout::{Divider, Pane, split_columns, split_title};
use crate::tui::lesson::Mark;
use crate::tui::target::Target;
use crate::tui::tone::{Note, Tone, count};
use crate::tui::wrap::{NO_TABS, words};

/// The later rows of a check's line start under its first word.
const HANG: u16 = 2;

pub fn lesson(canvas: &mut Canvas, area: Rect, app: &App, learning: &Learning) {
    if area.is_empty() {
        return;
    }
    let (title, body) = split_title(area);
    let mut room = canvas.rule(title, false);
    let (number, total) = (learning.current + 1, learning.course.exercises.len());
    let heading = format!(" {number}/{total} {} ", learning.exercise().title);
    let heading = canvas.write_cut(&mut room, &heading, canvas.title_style(true));
    canvas.targets.add(heading, Target::Action(Action::Study(Study::List)));

    let (text, edge) = split_columns(body, body.width - 1);
    if area.right() < app.areas.screen.right() {
        canvas.repeat(edge, "│", canvas.ui.border);
    }
    for (row, (line, bytes)) in text.rows().zip(learning.lesson.rows()) {
        let hang = if bytes.start > 0 { line.hang } else { 0 };
        for glyph in glyphs(&line.text[bytes.clone()], NO_TABS) {
            let marks =
                line.marks.iter().filter(|(at, _)| at.contains(&(bytes.start + glyph.byte)));
            let style =
                marks.fold(Style::new(), |style, (_, mark)| style.patch(look(canvas, *mark)));
            canvas.glyph(row, 1 + hang + glyph.cell, &glyph, style);
        }
        if line.is_code {
            canvas.buffer.set_style(split_columns(row, 1).1, canvas.ui.current_line);
        }
    }
    let (above, below) = learning.lesson.has_more();
    let ends = [
        (above, "↑", Study::PageUp, text.rows().next()),
        (below, "↓", Study::PageDown, text.rows().next_back()),
    ];
    for (has_more, arrow, page, row) in ends {
        // It takes the place of a row that the next page shows.
        let Some(mut row) = row.filter(|_| has_more && text.height > 4) else { continue };
        canvas.clear(row, canvas.ui.text);
        canvas.targets.add(row, Target::Action(Action::Study(page)));
        let key = app.keymap.first_key(Action::Study(page)).unwrap_or_default();
        canvas.write_right(&mut row, &format!("{arrow} {key} "), canvas.ui.accent);
    }
}

fn look(canvas: &Canvas, mark: Mark) -> Style {
    match mark {
        Mark::Heading => canvas.title_style(true),
        Mark::Emphasis => Style::new().italic(),
        Mark::Strong => Style::new().bold(),
        Mark::Code => canvas.theme.syntax(Syntax::Type).bold(),
        Mark::Syntax(syntax) => canvas.theme.syntax(syntax),
    }
}

pub fn checks(canvas: &mut Canvas, area: Rect, app: &App, learning: &Learning) {
    if area.is_empty() {
        return;
    }
    let (title, body) = split_title(area);
    canvas.targets.add(body, Target::Action(Action::Study(Study::Checks)));
    canvas.targets.add(title, Target::Divider(Divider::Problems));
    let checks = &learning.checks;
    let shade = |tone: Tone| if checks.is_older() { Tone::Quiet } else { tone };
    let mut room = canvas.rule(title, false);
    canvas.write(&mut room, " Checks ", canvas.title_style(false));
    for tone in checks.marks() {
        canvas.write(&mut room, &format!("{} ", tone.sign()), shade(tone).style(canvas.ui));
    }
    if checks.is_older() && checks.marks().any(|tone| tone != Tone::Quiet) {
        canvas.write(&mut room, "· older ", canvas.ui.dim);
    }
    if let problems @ 1.. = app.problems.list().count() {
        let note = format!(" {} ", count(problems, "problem"));
        let note = canvas.write_right(&mut room, &note, canvas.ui.warning);
        canvas.targets.add(note, Target::Pane(Pane::Problems));
    }

    let is_passed = checks.look_passed() && checks.marks().all(|tone| tone == Tone::Success);
    let notes = if is_passed { praise(app, learning) } else { checks.summary() };
    let mut rows = split_columns(body, 1).1.rows();
    for Note { tone, text } in notes {
        let pieces = words(&text, body.width.saturating_sub(1 + HANG).into());
        for (index, (piece, row)) in pieces.zip(&mut rows).enumerate() {
            let (_, mut row) = split_columns(row, if index == 0 { 0 } else { HANG });
            canvas.write(&mut row, piece, shade(tone).style(canvas.ui));
        }
    }
}

fn praise(app: &App, Learning { course, progress, current, .. }: &Learning) -> Vec<Note> {
    let key = |what| app.keymap.mention(Action::Study(what));
    let (done, total) = (progress.count_done(course), course.exercises.len());
    let onward = match course.exercises.get(current + 1) {
        _ if done == total => "▸ You have finished the course.".to_owned(),
        Some(next) => format!("▸ {} goes on: {}", key(Study::Next), next.title),
        None => format!("▸ {} lists those that are left", key(Study::List)),
    };
    vec![
        Tone::Success.note(format!("✓ Every check passes. {done} of {total} done.")),
        Tone::Accent.note(onward),
        Tone::Quiet.note(format!("· {} shows a solution to compare", key(Study::Solution))),
    ]
}
