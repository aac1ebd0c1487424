//! What floats beside the cursor: a call's parameters, and a menu.
//!
//! Both go below the cursor's line where there is room, as what has been written is above it.

use ratatui::layout::{Margin, Position as Cell, Rect};
use ratatui::style::{Modifier, Style};

use super::canvas::Canvas;
use super::popup;
use crate::program::Signature;
use crate::text::cells::{glyphs, width};
use crate::tui::action::{Action, Assistance};
use crate::tui::app::{App, Hint, Offer};
use crate::tui::layout::{split_columns, split_rows};
use crate::tui::menu::Row;
use crate::tui::target::Target;
use crate::tui::wrap::{NO_TABS, clip};

/// A menu's width is one of these, so that it seldom changes while a word is typed.
const MENU_WIDTHS: [u16; 3] = [28, 44, 60];
/// A row's detail gives way to its name and parameters, down to this many cells.
const MIN_DETAIL: usize = 12;

/// The rows that are free above and below the cursor's line.
struct Room {
    above: Rect,
    below: Rect,
}

impl Room {
    /// Takes up to `rows` rows next to the line, starting in column `x` if they fit from there.
    fn take(&mut self, x: u16, columns: u16, rows: u16) -> Rect {
        let taken;
        if rows <= self.below.height || self.below.height >= self.above.height {
            (taken, self.below) = split_rows(self.below, rows);
        } else {
            (self.above, taken) = split_rows(self.above, self.above.height.saturating_sub(rows));
        }
        let width = columns.min(taken.width);
        Rect { x: x.min(taken.width - width), width, ..taken }
    }
}

/// `cursor` is the editor's.
pub fn draw(canvas: &mut Canvas, cursor: Cell, app: &App) {
    let (above, rest) = split_rows(split_rows(app.areas.screen, app.areas.status.y).0, cursor.y);
    let mut room = Room { above, below: split_rows(rest, 1).1 };
    let (source, text) = (canvas.targets.area(Target::Source), &app.document().text);
    let x_of = |at| text.cell_at(source, at).map_or(source.x, |cell| cell.x);
    if let Some(hint) = app.hint() {
        draw_hint(canvas, &mut room, x_of(hint.open), &hint, app);
    }
    if let Some(offer) = app.offer() {
        draw_menu(canvas, &mut room, x_of(offer.at), &offer, app);
    }
}

/// `open` is the column of the call's bracket, which each overload's own goes below.
fn draw_hint(canvas: &mut Canvas, room: &mut Room, open: u16, hint: &Hint, app: &App) {
    let (ui, columns) = (canvas.ui, usize::from(app.areas.screen.width));
    let current = ui.accent.add_modifier(Modifier::UNDERLINED);
    let line = |signature: &&Signature| {
        let active = signature.parameter_for(hint.argument);
        let mut parts = vec![(format!(" ↳ {}(", signature.name), ui.dim)];
        for (index, parameter) in signature.parameters.iter().enumerate() {
            parts.extend((index > 0).then(|| (", ".into(), ui.dim)));
            parts.push((
                parameter.clone(),
                if Some(index) == active { current } else { Style::new() },
            ));
        }
        // Earlier parameters give way to the one that is being written.
        let through_active = active.map_or(0, |index| 2 * index + 2);
        if through_active > 2 && cells(&parts[..through_active]) >= columns {
            parts.splice(1..through_active - 2, [("…".into(), ui.dim)]);
        }
        let arrow = if signature.result.is_empty() { "" } else { "→ " };
        parts.push((format!(") {arrow}{} ", signature.result), ui.dim));
        parts
    };
    let mut lines: Vec<_> = hint.overloads.iter().map(line).collect();
    let key = app.keymap.first_key(Action::Assist(Assistance::Hints));
    if let ([only], Some(key), others @ 1..) = (&mut lines[..], key, hint.total - 1) {
        only.push((format!("· {others} more: {key} "), ui.dim));
    }
    let widest = lines.iter().map(|parts| cells(parts)).max().unwrap_or(0).min(columns);
    let lead = lines.first().map_or(0, |parts| cells(&parts[..1]) - 1);
    let area = room.take(open.saturating_sub(lead as u16), widest as u16, lines.len() as u16);
    popup::blank(canvas, area);
    for (mut row, parts) in area.rows().zip(lines) {
        parts.iter().for_each(|(text, style)| _ = canvas.write_cut(&mut row, text, *style));
    }
}

fn cells(parts: &[(String, Style)]) -> usize {
    parts.iter().map(|(text, _)| width(text, NO_TABS)).sum()
}

fn draw_menu(canvas: &mut Canvas, room: &mut Room, x: u16, offer: &Offer, app: &App) {
    let Offer { menu, advice, .. } = offer;
    let size = |texts: &[&str]| texts.iter().map(|text| width(text, NO_TABS)).sum::<usize>();
    let widest = |of: fn(&Row) -> [&str; 3]| menu.rows.iter().map(|row| size(&of(row))).max();
    let whole = widest(|row| [&row.name, &row.suffix, &row.detail]).unwrap_or(0) + 6;
    let names = widest(|row| [&row.name, "", ""]).unwrap_or(0) + 4;
    let [.., most] = MENU_WIDTHS;
    let columns = MENU_WIDTHS.into_iter().find(|columns| whole <= usize::from(*columns));
    let columns = columns.unwrap_or(most).max(names.try_into().unwrap_or(u16::MAX));
    let area = room.take(x.saturating_sub(2), columns, menu.rows.len() as u16 + 2);

    let is_active = menu.selected.is_some();
    let border = if is_active { canvas.ui.accent } else { canvas.ui.border };
    popup::frame(canvas, area, border.remove_modifier(Modifier::BOLD));
    canvas.targets.add(area, Target::Menu);
    let body = area.inner(Margin::new(1, 1));
    // Where the screen is too low for the whole page, the selection is kept in view.
    let on_page = menu.selected.map_or(0, |selected| selected - menu.first);
    let skipped = (on_page + 1).saturating_sub(body.height.into());
    for (area, (index, row)) in body.rows().zip((menu.first..).zip(&menu.rows).skip(skipped)) {
        draw_row(canvas, area, row, menu.selected == Some(index));
        canvas.targets.add(area, Target::MenuRow(index));
    }

    let mut footer = split_rows(area, area.height.saturating_sub(1)).1.inner(Margin::new(2, 0));
    if let Some((key, effect)) =
        advice.and_then(|(action, effect)| Some((app.keymap.first_key(action)?, effect)))
    {
        canvas.write(&mut footer, &format!(" {key} {effect} "), canvas.ui.dim);
    }
    if let Some(selected) = menu.selected.filter(|_| menu.total > menu.rows.len()) {
        canvas.write_right(
            &mut footer,
            &format!(" {}/{} ", selected + 1, menu.total),
            canvas.ui.dim,
        );
    }
}

fn draw_row(canvas: &mut Canvas, area: Rect, row: &Row, is_selected: bool) {
    let (mut rest, _) = split_columns(area, area.width.saturating_sub(1));
    let used = 1 + width(&row.name, NO_TABS) + width(&row.suffix, NO_TABS);
    let room = usize::from(rest.width).saturating_sub(used + 2).max(MIN_DETAIL);
    if !row.detail.is_empty() && width(&row.name, NO_TABS) + MIN_DETAIL < rest.width.into() {
        canvas.write_right(&mut rest, &format!(" {}", clip(&row.detail, room)), canvas.ui.dim);
    }
    canvas.write(&mut rest, if is_selected { "▸" } else { " " }, Style::new());
    let colour = row.syntax.map_or(Style::new(), |syntax| canvas.theme.syntax(syntax));
    let name = canvas.write_cut(&mut rest, &row.name, colour);
    for glyph in glyphs(&row.name, NO_TABS).filter(|g| row.matched.contains(&(g.column - 1))) {
        let (_, from) = split_columns(name, glyph.cell as u16);
        canvas.buffer.set_style(split_columns(from, glyph.width as u16).0, Style::new().bold());
    }
    canvas.write_cut(&mut rest, &row.suffix, canvas.ui.dim);
    if is_selected {
        canvas.buffer.set_style(area, canvas.ui.selection);
    }
}
