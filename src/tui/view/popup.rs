//! Pickers, dialogs and prompts.

use ratatui::buffer::CellWidth;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::widgets::{Block, BorderType, Widget};

use super::canvas::Canvas;
use super::text;
use crate::tui::layout::{split_columns, split_rows};
use crate::tui::popup::{Dialog, Picker, Popup};
use crate::tui::target::Target;

pub fn draw(canvas: &mut Canvas, screen: Rect, popup: &Popup) {
    let (area, body) = (popup.area(screen), popup.body(screen));
    let title = match popup {
        Popup::Picker(picker) => &picker.title,
        Popup::Dialog(dialog) => &dialog.title,
        Popup::Prompt(prompt) => prompt.purpose.wording().0,
    };
    let mut title_row = frame(canvas, area, canvas.ui.accent);
    canvas.targets.add(area, Target::Popup);
    canvas.write_cut(&mut title_row, &format!(" {title} "), canvas.title_style(true));
    canvas.cursor = None;
    match popup {
        Popup::Picker(picker) => draw_picker(canvas, body, picker),
        Popup::Dialog(dialog) => {
            canvas.more_marks(&mut title_row, dialog.has_more());
            draw_dialog(canvas, body, dialog);
        }
        Popup::Prompt(prompt) => {
            let (field, mut advice) = split_rows(body, body.height.saturating_sub(1).max(1));
            canvas.clear(field, canvas.ui.text);
            canvas.targets.add(field, Target::PopupText);
            text::plain(canvas, field, &prompt.text, true);
            canvas.write_cut(&mut advice, prompt.purpose.wording().1, canvas.ui.dim);
        }
    }
}

/// Covers what is under a window.
pub(super) fn blank(canvas: &mut Canvas, area: Rect) {
    for y in area.top()..area.bottom() {
        // A wide character just outside would cover its edge.
        let beside = area.x.checked_sub(1).and_then(|x| canvas.buffer.cell_mut((x, y)));
        if let Some(cell) = beside.filter(|cell| cell.cell_width() > 1) {
            cell.set_char(' ');
        }
    }
    canvas.clear(area, canvas.ui.popup);
}

/// Draws an empty window, and returns the room for a title on its border.
pub(super) fn frame(canvas: &mut Canvas, area: Rect, border: Style) -> Rect {
    blank(canvas, area);
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(border)
        .render(area, canvas.buffer);
    split_rows(area, 1).0.inner(Margin::new(2, 0))
}

fn draw_picker(canvas: &mut Canvas, body: Rect, picker: &Picker) {
    let (mut query, rest) = split_rows(body, 1);
    canvas.write(&mut query, "› ", canvas.ui.accent);
    canvas.targets.add(query, Target::PopupText);
    text::plain(canvas, query, &picker.query, true);
    let (rule, list) = split_rows(rest, 1);
    canvas.repeat(rule, "─", canvas.ui.border);
    if picker.items().next().is_none() {
        let why = if picker.is_loading() { "  Looking…" } else { "  Nothing matches" };
        canvas.write(&mut split_rows(list, 1).0, why, canvas.ui.dim);
    }
    for (row, (index, item, is_selected)) in list.rows().zip(picker.rows()) {
        let mut room = row;
        canvas.write(&mut room, if is_selected { "▸ " } else { "  " }, canvas.ui.accent);
        canvas.write_cut(&mut room, &item.label, Style::new());
        canvas.write_right(&mut room, &format!(" {} ", item.detail), canvas.ui.dim);
        canvas.targets.add(row, Target::Choice(index));
        if is_selected {
            canvas.buffer.set_style(row, canvas.ui.selection);
        }
    }
}

fn draw_dialog(canvas: &mut Canvas, body: Rect, dialog: &Dialog) {
    for (mut row, note) in body.rows().zip(dialog.rows()) {
        canvas.write(&mut row, &note.text, note.tone.style(canvas.ui));
    }
    let (_, mut buttons) = split_rows(body, body.height.saturating_sub(1));
    for (index, choice) in dialog.choices.iter().enumerate() {
        let is_selected = index == dialog.selected;
        let (open, close) = if is_selected { ("[", "]") } else { (" ", " ") };
        let letter = canvas.ui.accent.add_modifier(Modifier::BOLD);
        let start = canvas.write(&mut buttons, open, Style::new());
        canvas.write(&mut buttons, &choice.letter.to_string(), letter);
        let button = start.union(canvas.write(
            &mut buttons,
            &format!(" {}{close}", choice.label),
            Style::new(),
        ));
        canvas.targets.add(button, Target::Choice(index));
        if is_selected {
            canvas.buffer.set_style(button, canvas.ui.selection);
        }
        buttons = split_columns(buttons, 2).1;
    }
}
