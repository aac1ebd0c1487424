//! The line of input that is being typed, and what the program gets of it.

use super::OutputPane;
use crate::engine::Input;
use crate::tui::text_area::TextArea;

impl OutputPane {
    pub fn clear_input(&mut self) {
        (self.input, self.is_secret) = (TextArea::field(""), false);
    }

    pub fn take_line(&mut self) -> Input {
        let line = Input::Line(self.input.value().to_owned());
        self.clear_input();
        line
    }

    /// The end of input, after the line if that has been begun.
    pub fn end_input(&mut self) -> Vec<Input> {
        let line = (!self.input.value().is_empty()).then(|| self.take_line());
        line.into_iter().chain([Input::End]).collect()
    }

    /// Returns the lines that `text` finishes. The rest of it stays to be typed on.
    pub fn paste_input(&mut self, text: &str) -> Vec<Input> {
        let mut lines = text.split('\n');
        self.input.paste(lines.next().unwrap_or_default());
        let Some(unfinished) = lines.next_back() else { return Vec::new() };
        let first = self.take_line();
        self.input.paste(unfinished);
        [first].into_iter().chain(lines.map(|line| Input::Line(line.to_owned()))).collect()
    }
}
