//! The windows that open over the panes and take the keyboard.

mod dialog;
mod picker;

use std::path::PathBuf;

use ratatui::layout::{Margin, Rect};

pub use dialog::Dialog;
pub use picker::{Item, Picker, typed_path};

use super::action::{Action, ENTER};
use super::disk::DocumentId;
use super::text_area::TextArea;
use super::theme::Theme;
use crate::editor::DiskFile;

pub enum Popup {
    Picker(Box<Picker>),
    Dialog(Dialog),
    Prompt(Prompt),
}

/// Asks for some text.
pub struct Prompt {
    pub purpose: Purpose,
    pub text: TextArea,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Line,
    NewFile,
    SaveAs,
    Arguments,
    Folder,
    Rename,
    Answers,
    CaseAnswer,
    Tolerance,
}

/// What closing a popup leads to.
#[derive(Clone)]
pub enum Reply {
    Nothing,
    Perform(Action),
    Text(Purpose, String),
    Open(PathBuf),
    ShowTheme(Box<Theme>),
    KeepTheme(Box<Theme>),
    Main(Option<String>),
    /// `None` is the user's own input.
    Case(Option<usize>),
    Exercise(usize),
    Reset,
    BringBack(String),
    SaveAnd(Leave),
    DiscardAnd(Leave),
    Restore(DocumentId, String),
    DropDraft(DocumentId, String),
    LeaveDraft(DocumentId),
    TakeTheirs(DocumentId, DiskFile),
    KeepMine(DocumentId, DiskFile),
    Overwrite(DocumentId, DiskFile),
}

/// Something that would lose unsaved text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leave {
    Quit,
    Close(DocumentId),
}

impl Purpose {
    /// A title, and a word of help.
    pub fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Line => ("Go to line", "LINE, or LINE:COLUMN"),
            Self::NewFile => ("New file", "Its name, such as Game.java"),
            Self::SaveAs => ("Save as", "The file's new name or path"),
            Self::Arguments => ("Program arguments", "Quote one that has spaces: a \"b c\""),
            Self::Folder => ("Working folder", "Empty: the folder that jlive was started in"),
            Self::Rename => ("Rename", "The new name, wherever the program uses this one"),
            Self::Answers => ("Remembered input", "One answer on each line"),
            Self::CaseAnswer => (
                "Answer of the new case",
                "What it should print: keep this, edit it, or paste over it",
            ),
            Self::Tolerance => ("Tolerance", "For the cases' decimals, such as 1e-6. Empty: none"),
        }
    }

    /// The action that accepts the text.
    pub fn accept(self) -> Action {
        if self.has_lines() { Action::Save } else { ENTER }
    }

    fn has_lines(self) -> bool {
        matches!(self, Self::Answers | Self::CaseAnswer)
    }
}

impl Popup {
    pub fn prompt(purpose: Purpose, text: &str) -> Self {
        let text = if purpose.has_lines() { TextArea::lines(text) } else { TextArea::field(text) };
        Self::Prompt(Prompt { purpose, text })
    }

    /// The text that typing goes to.
    pub fn text(&mut self) -> Option<&mut TextArea> {
        match self {
            Self::Picker(picker) => Some(&mut picker.query),
            Self::Prompt(prompt) => Some(&mut prompt.text),
            Self::Dialog(_) => None,
        }
    }

    /// A reply closes the popup.
    pub fn perform(&mut self, action: Action) -> Option<Reply> {
        match self {
            _ if action == Action::Back => Some(self.dismissal()),
            Self::Picker(picker) => picker.perform(action),
            Self::Dialog(dialog) => dialog.perform(action),
            Self::Prompt(Prompt { purpose, text }) if action == purpose.accept() => {
                Some(Reply::Text(*purpose, text.buffer.text().to_string()))
            }
            Self::Prompt(prompt) => {
                prompt.text.perform(action);
                None
            }
        }
    }

    /// The reply of the item or button at `index`.
    pub fn choose(&self, index: usize) -> Option<Reply> {
        match self {
            Self::Picker(picker) => picker.items().nth(index).map(|item| item.reply.clone()),
            Self::Dialog(dialog) => dialog.choices.get(index).map(|choice| choice.reply.clone()),
            Self::Prompt(_) => None,
        }
    }

    /// The reply when it is closed without a choice. That never loses anything.
    pub fn dismissal(&self) -> Reply {
        match self {
            Self::Picker(picker) => picker.dismissal.clone(),
            Self::Dialog(dialog) => dialog.dismissal.clone(),
            Self::Prompt(_) => Reply::Nothing,
        }
    }

    pub fn scroll(&mut self, rows: isize) {
        match self {
            Self::Picker(picker) => picker.move_by(rows),
            Self::Dialog(dialog) => dialog.scroll(rows),
            Self::Prompt(prompt) => prompt.text.scroll(rows),
        }
    }

    /// Where it goes on `screen`, with its border.
    pub fn area(&self, screen: Rect) -> Rect {
        let (width, rows) = match self {
            Self::Picker(picker) => (68, picker.rows_wanted()),
            Self::Dialog(dialog) => (dialog.columns_wanted() + 4, dialog.rows_wanted()),
            Self::Prompt(prompt) => (64, if prompt.purpose.has_lines() { 12 } else { 2 }),
        };

        // The bottom lines stay in view: they name the popup's keys.
        let room = if screen.height > 8 { screen.height - 2 } else { screen.height };
        // Slivers of the panes on either side would only be clutter.
        let width = if width + 12 > screen.width.into() { screen.width } else { width as u16 };
        let height = (rows + 2).min(room.into()) as u16;
        Rect::new((screen.width - width) / 2, (room - height) / 3, width, height)
    }

    /// The part of [`Self::area`] inside its border and margin.
    pub fn body(&self, screen: Rect) -> Rect {
        self.area(screen).inner(Margin::new(2, 1))
    }

    /// Brings it in step with its text and with the screen's size.
    pub fn fit(&mut self, screen: Rect) {
        let width = self.area(screen).width.saturating_sub(4);
        if let Self::Dialog(dialog) = self {
            // Its height depends on how its text wraps.
            dialog.wrap(width.into());
        }
        let mut size = self.body(screen).as_size();
        match self {
            Self::Picker(picker) => picker.fit(size),
            Self::Dialog(dialog) => dialog.fit(size.height.into()),
            Self::Prompt(prompt) => {
                size.height = size.height.saturating_sub(1);
                prompt.text.fit(size);
            }
        }
    }
}
