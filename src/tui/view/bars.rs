//! The two bottom lines: the status or the find bar, and the keys that matter now.

use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use super::canvas::Canvas;
use super::text;
use crate::tui::action::Action;
use crate::tui::app::{App, FindBar};
use crate::tui::layout::Pane;
use crate::tui::target::Target;

pub fn status(canvas: &mut Canvas, mut row: Rect, app: &App) {
    canvas.clear(row, canvas.ui.bar);
    canvas.note(&mut row, &app.notice.clone().unwrap_or_else(|| app.status()));

    let document = app.document();
    let cursor = document.text.buffer.cursor();
    // Padded, so that the rest of the line holds still while the cursor moves.
    let place = format!("{:>8} ", format!("{}:{}", cursor.line, cursor.column));
    let place = canvas.write_right(&mut row, &place, Style::new());
    canvas.targets.add(place, Target::Action(Action::GoToLine));
    let java = app.runs.java_version.as_ref().map(|version| format!("Java {version}"));
    let facts =
        java.into_iter().chain([document.file.format(), document.text.buffer.indent().to_string()]);
    for fact in facts {
        canvas.write_right(&mut row, &format!("  {fact}"), canvas.ui.dim);
    }
}

pub fn find(canvas: &mut Canvas, row: Rect, app: &App) {
    let (ui, bar) = (canvas.ui, &app.find);
    canvas.clear(row, ui.bar);
    let [find_label, query, mut count, replace_label, replacement] = FindBar::parts(row);
    canvas.write(
        &mut count,
        &format!(" {}", app.match_count()),
        if bar.matches.total == 0 { ui.warning } else { ui.dim },
    );
    let fields = [
        (false, " Find: ", find_label, query, &bar.query),
        (true, " Replace: ", replace_label, replacement, &bar.replacement),
    ];
    let shown = if app.focus == Pane::Editor { 2 } else { 1 };
    for (is_replacement, name, mut label, area, field) in fields.into_iter().take(shown) {
        let has_cursor = is_replacement == bar.is_replacing;
        canvas.write(&mut label, name, canvas.title_style(has_cursor));
        canvas.clear(area, ui.text);
        canvas.targets.add(area, Target::FindField(is_replacement));
        text::plain(canvas, area, field, has_cursor);
    }
}

pub fn hints(canvas: &mut Canvas, mut row: Rect, app: &App) {
    let (key_style, label_style) = (canvas.ui.accent.add_modifier(Modifier::BOLD), canvas.ui.dim);
    if let Some(key) = app.keymap.first_key(Action::Help).filter(|_| app.popups.is_empty()) {
        let label = canvas.write_right(&mut row, " help ", label_style);
        let key = canvas.write_right(&mut row, &key, key_style);
        canvas.targets.add(label.union(key), Target::Action(Action::Help));
    }
    for (action, label) in app.hints() {
        let Some(key) = app.keymap.first_key(action) else { continue };
        let Some(hint) = canvas.hint(&mut row, &key, label) else { break };
        canvas.targets.add(hint, Target::Action(action));
    }
}
