//! Copying, cutting and pasting, and the plain text for terminals that take no copy.

use super::{App, Effect};
use crate::text::Position;
use crate::tui::action::Action;
use crate::tui::layout::Pane;
use crate::tui::text_area::TextArea;
use crate::tui::tone::Tone;

#[derive(Default)]
pub struct Clipboard {
    text: String,
    /// It was cut with no selection, and is pasted as a line.
    is_line: bool,
}

impl App {
    pub(super) fn paste_clipboard(&mut self) {
        let text = self.clipboard.text.clone();
        if text.is_empty() {
            return self.say(
                Tone::Quiet,
                "Nothing is copied yet. To paste from elsewhere, use the terminal's own paste",
            );
        }
        let as_line = self.clipboard.is_line && self.pane_has_keyboard(Pane::Editor);
        let buffer = &mut self.document_mut().text.buffer;
        if as_line && buffer.selection().is_none() {
            buffer.go_to(Position { column: 1, ..buffer.cursor() }, false);
        }
        self.paste(&text);
    }

    pub(super) fn copy_or_stop(&mut self) {
        let in_text = self.focused_text().and_then(|area| area.buffer.selected_text());
        let selected = in_text.or_else(|| match self.focus {
            _ if !self.popups.is_empty() => None,
            Pane::Editor => self.buffer().selected_text(),
            Pane::Output => self.output.selected_text(),
            Pane::Problems => None,
        });
        match selected {
            Some(text) => {
                self.copy(text, false);
                self.output.clear_selection();
                self.say(Tone::Success, "Copied");
            }
            None if self.popups.is_empty() => self.stop(),
            None => self.popup_action(Action::Back),
        }
    }

    pub(super) fn cut(&mut self) {
        if let Some(TextArea { buffer, .. }) = self.focused_text() {
            let is_line = buffer.selection().is_none();
            let text = buffer.cut();
            self.copy(text, is_line);
        }
    }

    fn copy(&mut self, text: String, is_line: bool) {
        self.effects.push(Effect::Copy(text.clone()));
        self.clipboard = Clipboard { text, is_line };
    }

    pub(super) fn show_plain_text(&mut self) {
        let text = match self.focus {
            Pane::Output => self.output.text(),
            _ => self.buffer().text().to_string(),
        };
        let footer = "── Select the text with the mouse. Any key goes back to jlive. ──";
        self.effects
            .push(Effect::ShowPlainText(format!("\n{}\n{footer}\n", text.trim_end_matches('\n'))));
        self.shows_plain_text = true;
    }
}
