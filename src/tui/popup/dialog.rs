//! A text to read, with the choices that it leaves.

use super::Reply;
use crate::editor::{Edit, Motion};
use crate::text::cells::width;
use crate::tui::action::{Action, ENTER, TAB};
use crate::tui::tone::{Note, Tone};
use crate::tui::wrap::{NO_TABS, words};

pub struct Dialog {
    pub title: String,
    pub choices: Vec<Choice>,
    /// The choice that Enter takes.
    pub selected: usize,
    pub dismissal: Reply,
    lines: Vec<Note>,
    columns_wanted: usize,
    /// `lines`, wrapped at this width.
    rows: (usize, Vec<Note>),
    top: usize,
    height: usize,
}

pub struct Choice {
    pub letter: char,
    pub label: &'static str,
    pub reply: Reply,
}

impl Dialog {
    pub fn new(title: impl Into<String>, text: impl IntoIterator<Item = Note>) -> Self {
        let split = |note: Note| -> Vec<Note> {
            note.text.split('\n').map(|line| note.tone.note(line)).collect()
        };
        let lines: Vec<Note> = text.into_iter().flat_map(split).collect();
        let widest = lines.iter().map(|line| width(&line.text, NO_TABS)).max().unwrap_or(0);
        Self {
            title: title.into(),
            choices: Vec::new(),
            selected: 0,
            dismissal: Reply::Nothing,
            lines,
            columns_wanted: widest.clamp(56, 96),
            rows: (usize::MAX, Vec::new()),
            top: 0,
            height: 0,
        }
    }

    /// A question about the difference between two texts, which is shown below it.
    pub fn about_difference(title: String, question: &str, disk: &str, buffer: &str) -> Self {
        let difference = crate::editor::diff(disk, buffer);
        let lines = difference.lines().map(|line| {
            let tone = match line.chars().next() {
                Some('-') => Tone::Error,
                Some('+') => Tone::Success,
                _ => Tone::Quiet,
            };
            tone.note(line.replace('\t', "    "))
        });
        let legend = Tone::Quiet.note("\n- only on the disk    + only in your text");
        Self::new(title, [Tone::Plain.note(question), legend].into_iter().chain(lines))
    }

    pub fn choice(mut self, letter: char, label: &'static str, reply: Reply) -> Self {
        self.choices.push(Choice { letter, label, reply });
        self
    }

    pub fn perform(&mut self, action: Action) -> Option<Reply> {
        let count = self.choices.len().max(1);
        match action {
            ENTER => {
                let chosen = self.choices.get(self.selected);
                return Some(chosen.map_or(&self.dismissal, |choice| &choice.reply).clone());
            }
            Action::Edit(Edit::Type(c)) => {
                let chosen =
                    self.choices.iter().find(|choice| choice.letter.eq_ignore_ascii_case(&c));
                return chosen.map(|choice| choice.reply.clone());
            }
            TAB | Action::Move(Motion::Right) => self.selected = (self.selected + 1) % count,
            Action::Edit(Edit::Outdent) | Action::Move(Motion::Left) => {
                self.selected = (self.selected + count - 1) % count;
            }
            Action::Move(Motion::Home) => self.scroll(isize::MIN),
            Action::Move(Motion::End) => self.scroll(isize::MAX),
            _ => self.scroll(action.rows(self.height).unwrap_or(0)),
        }
        None
    }

    pub fn scroll(&mut self, rows: isize) {
        let last_top = self.rows.1.len().saturating_sub(self.height);
        self.top = self.top.saturating_add_signed(rows).min(last_top);
    }

    /// The rows of text on view.
    pub fn rows(&self) -> impl Iterator<Item = &Note> {
        self.rows.1.iter().skip(self.top).take(self.height)
    }

    /// Whether there are rows above, and below, those on view.
    pub fn has_more(&self) -> (bool, bool) {
        (self.top > 0, self.top + self.height < self.rows.1.len())
    }

    pub(super) fn columns_wanted(&self) -> usize {
        self.columns_wanted
    }

    pub(super) fn rows_wanted(&self) -> usize {
        self.rows.1.len() + self.button_rows()
    }

    pub(super) fn wrap(&mut self, width: usize) {
        if self.rows.0 != width {
            let rows = self
                .lines
                .iter()
                .flat_map(|line| words(&line.text, width).map(|row| line.tone.note(row)));
            self.rows = (width, rows.collect());
        }
    }

    pub(super) fn fit(&mut self, height: usize) {
        self.height = height.saturating_sub(self.button_rows());
        self.scroll(0);
    }

    fn button_rows(&self) -> usize {
        if self.choices.is_empty() { 0 } else { 2 }
    }
}
