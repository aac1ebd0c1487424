//! What stepping adds to the screen: the timeline, and the variables and calls or a loop's table.

use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use super::canvas::Canvas;
use crate::text::cells::width;
use crate::tui::action::{Action, Stride};
use crate::tui::app::App;
use crate::tui::layout::{Divider, Pane, split_columns, split_rows, split_title};
use crate::tui::steps::{Binding, Stepper, Turns};
use crate::tui::target::Target;
use crate::tui::tone::{Tone, count, grouped};
use crate::tui::wrap::{NO_TABS, clip};

const MAX_NAME: usize = 16;
/// What a value keeps of its row, however much there is to say about it.
const MIN_VALUE: usize = 14;

pub fn timeline(canvas: &mut Canvas, mut row: Rect, app: &App, stepper: &Stepper) {
    let (ui, Some(at)) = (canvas.ui, stepper.at()) else { return };
    let key = |stride| app.keymap.first_key(Action::Stride(stride)).unwrap_or_default();
    let button = ui.accent.add_modifier(Modifier::BOLD);
    let total = grouped(stepper.count() as u64);
    let place = format!(" step {:>1$} of {total}", grouped(at as u64 + 1), total.len());
    canvas.write(&mut row, &place, Style::new());
    if stepper.is_cut {
        canvas.write(&mut row, " (recording stopped)", ui.warning);
    }
    let back = canvas.write(&mut row, &format!("  ◂ {} ", key(Stride::Back)), button);
    canvas.targets.add(back, Target::Action(Action::Stride(Stride::Back)));
    let forward = canvas.write_right(&mut row, &format!(" {} ▸ ", key(Stride::Forward)), button);
    canvas.targets.add(forward, Target::Action(Action::Stride(Stride::Forward)));

    canvas.targets.add(row, Target::Timeline);
    let cells = usize::from(row.width.saturating_sub(1));
    let (past, mut rest) = split_columns(row, (at * cells / (stepper.count() - 1).max(1)) as u16);
    canvas.repeat(past, "━", ui.accent);
    canvas.write(&mut rest, "●", ui.accent);
    canvas.repeat(rest, "┄", ui.dim);
}

pub fn pane(canvas: &mut Canvas, area: Rect, app: &App, stepper: &Stepper) {
    if area.is_empty() {
        return;
    }
    let has_focus = app.focus == Pane::Problems;
    let (title, body) = split_title(area);
    canvas.targets.add(area, Target::Pane(Pane::Problems));
    canvas.targets.add(title, Target::Divider(Divider::Problems));
    let room = canvas.rule(title, has_focus);
    if let Some((turns, _)) = &stepper.table {
        return table(canvas, (room, body), app, stepper, turns);
    }
    let left = area.width - (area.width * 3 / 10).min(40);
    let (room, calls_room) = split_columns(room, left);
    let (body, calls_body) = split_columns(body, left);
    let (border, calls_body) = split_columns(calls_body, 1);
    canvas.repeat(border, "│", canvas.ui.border);
    variables(canvas, (room, body), stepper, has_focus);
    calls(canvas, (calls_room, calls_body), stepper, has_focus);
}

fn variables(
    canvas: &mut Canvas,
    (mut title, body): (Rect, Rect),
    stepper: &Stepper,
    has_focus: bool,
) {
    let (ui, bindings, height) = (canvas.ui, &stepper.bindings, usize::from(body.height));
    let first = stepper.first_variable(height);
    canvas.write(&mut title, " Variables ", canvas.title_style(has_focus));
    canvas.more_marks(&mut title, (first > 0, first + height < bindings.len()));
    let Some(step) = stepper.frame(stepper.depth) else { return };
    let text = |id| stepper.trace.text(id);
    canvas.write_cut(&mut title, &format!("· {} ", text(step.method)), ui.dim);
    if bindings.is_empty() {
        canvas.write(&mut split_rows(body, 1).0, "   none yet", ui.dim);
    }

    let name_width = |binding: &Binding| width(text(binding.name), NO_TABS);
    let names = bindings.iter().map(name_width).max().unwrap_or(0).min(MAX_NAME);
    for (mut row, binding) in body.rows().zip(&bindings[first..]) {
        let (mark, style) = match binding.is_changed {
            true => (" * ", ui.success.add_modifier(Modifier::BOLD)),
            false => ("   ", Style::new()),
        };
        canvas.write(&mut row, mark, style);
        let (mut name, mut row) = split_columns(row, names as u16);
        canvas.write_cut(&mut name, text(binding.name), style);
        canvas.write(&mut row, " = ", ui.dim);
        let aliases = stepper.aliases(binding).map_or_default(|text| format!("  {text}"));
        let room = usize::from(row.width).saturating_sub(width(&aliases, NO_TABS)).max(MIN_VALUE);
        canvas.write_cut(&mut row, &clip(text(binding.value), room), style);
        canvas.write_cut(&mut row, &aliases, Tone::Accent.aside(ui));
        if let Some(was) = binding.was.filter(|_| row.width > 8) {
            canvas.write_cut(&mut row, &format!("  was {}", text(was)), ui.dim);
        }
    }
}

fn calls(canvas: &mut Canvas, (mut title, body): (Rect, Rect), stepper: &Stepper, has_focus: bool) {
    let (ui, height, frames) = (canvas.ui, usize::from(body.height), stepper.stack.len());
    let first = window(stepper.depth, frames, height);
    let name = format!(" Calls ({}) ", grouped(frames as u64));
    canvas.write(&mut title, &name, canvas.title_style(has_focus));
    canvas.more_marks(&mut title, (first > 0, first + height < frames));
    for (row, depth) in body.rows().zip(first..) {
        let Some(step) = stepper.frame(depth) else { break };
        let (mut room, is_shown) = (row, depth == stepper.depth);
        canvas.write(&mut room, if is_shown { "▸ " } else { "  " }, ui.accent);
        canvas.write_right(&mut room, &format!(" :{} ", step.line), ui.dim);
        canvas.write_cut(&mut room, stepper.trace.text(step.method), Style::new());
        canvas.targets.add(row, Target::Frame(depth));
        if is_shown && has_focus {
            canvas.buffer.set_style(row, ui.selection);
        }
    }
}

fn table(
    canvas: &mut Canvas,
    (mut title, body): (Rect, Rect),
    app: &App,
    stepper: &Stepper,
    turns: &Turns,
) {
    let (ui, trace) = (canvas.ui, &stepper.trace);
    let (head, body) = split_rows(body, 1);
    let current = stepper.at().and_then(|at| turns.turn_at(at));
    let first = window(current.unwrap_or(0), turns.count(), body.height.into());
    let shown = first..turns.count().min(first + usize::from(body.height));
    let name = format!(" Loop at line {} ", turns.line);
    canvas.write(&mut title, &name, canvas.title_style(app.focus == Pane::Problems));
    canvas.more_marks(&mut title, (first > 0, shown.end < turns.count()));
    let is_open = turns.turn_at(stepper.count() - 1).is_some();
    let more =
        if is_open && (stepper.is_cut || app.runs.is_under_way()) { " recorded" } else { "" };
    let tally = format!("· {}{more} · values after each ", count(turns.count(), "turn"));
    canvas.write_cut(&mut title, &tally, ui.dim);

    let cells = |turn: usize| -> Vec<String> {
        let values =
            turns.row(trace, turn).into_iter().map(|id| id.map_or("", |id| trace.text(id)));
        let values = values.map(|value| clip(value, body.width.into()).into_owned());
        let output = app.output.tape.as_ref().map(|tape| tape.excerpt(turns.printed(trace, turn)));
        [grouped(turn as u64 + 1)].into_iter().chain(values).chain(output).collect()
    };
    let rows: Vec<_> = shown.clone().map(cells).collect();
    let names = turns.columns.iter().map(|name| trace.text(*name));
    let has_output =
        !(turns.printed(trace, 0).start..turns.printed(trace, turns.count() - 1).end).is_empty();
    let names = ["turn"].into_iter().chain(names).chain(has_output.then_some("output"));
    let names: Vec<_> = names.map(String::from).collect();
    // The last turn counts too, so that the columns mostly hold still while the table scrolls.
    let last = cells(turns.count() - 1);
    let widest = |column: usize| {
        let all = rows.iter().chain([&names, &last]).filter_map(|row| row.get(column));
        all.map(|cell| width(cell, NO_TABS)).max().unwrap_or(0)
    };
    let room = usize::from(body.width).saturating_sub(3 * names.len());
    let widths = share_out((0..names.len()).map(widest).collect(), room);

    let draw = |canvas: &mut Canvas, mut row: Rect, mark: &str, cells: &[String], style: Style| {
        for (index, (cell, width)) in cells.iter().zip(&widths).enumerate() {
            let (before, before_style) =
                if index == 0 { (mark, ui.accent) } else { (" │ ", ui.border) };
            canvas.write(&mut row, before, before_style);
            let mut area;
            (area, row) = split_columns(row, *width as u16);
            canvas.write_cut(&mut area, cell, style);
        }
    };
    draw(canvas, head, "   ", &names, ui.accent.add_modifier(Modifier::BOLD));
    for ((row, turn), cells) in body.rows().zip(shown).zip(&rows) {
        let is_current = current == Some(turn);
        if is_current {
            canvas.buffer.set_style(row, ui.current_line);
        }
        draw(canvas, row, if is_current { " ▸ " } else { "   " }, cells, Style::new());
        canvas.targets.add(row, Target::Turn(turn));
    }
}

/// The first of `total` rows to show in `height`, so that `chosen` is near the middle.
fn window(chosen: usize, total: usize, height: usize) -> usize {
    chosen.saturating_sub(height / 2).min(total.saturating_sub(height))
}

/// Narrows the widest columns until all fit in `room`.
fn share_out(widths: Vec<usize>, room: usize) -> Vec<usize> {
    let fits = |most: &usize| widths.iter().map(|width| width.min(most)).sum::<usize>() <= room;
    let most = (4..=room).rev().find(fits).unwrap_or(4);
    widths.iter().map(|width| most.min(*width)).collect()
}
