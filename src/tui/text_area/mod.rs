//! A buffer in a window: its scroll position, and the actions that any text takes.

mod rows;

use ratatui::layout::Size;

pub use rows::Row;

use super::action::Action;
use crate::config::Indentation;
use crate::editor::{Buffer, Edit, Motion};
use crate::text::Position;
use crate::text::cells::cell_of;

pub struct TextArea {
    pub buffer: Buffer,
    /// The first line and the first cell that are shown.
    pub top: u32,
    pub left: usize,
    /// A long line goes on in the next row, and nothing scrolls sideways.
    pub wraps: bool,
    kind: Kind,
    size: Size,
    /// The cursor and revision that were last scrolled to. The wheel leaves the cursor behind.
    revealed: Option<(Position, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Code,
    /// Typed text goes in as it is: no brackets close and nothing indents.
    Lines,
    Field,
}

impl TextArea {
    pub fn code(text: &str, indentation: Indentation) -> Self {
        let buffer = Buffer::new(text, indentation);
        Self {
            buffer,
            top: 1,
            left: 0,
            wraps: false,
            kind: Kind::Code,
            size: Size::ZERO,
            revealed: None,
        }
    }

    pub fn lines(text: &str) -> Self {
        let indentation = Indentation { auto_close: false, ..Indentation::default() };
        Self { kind: Kind::Lines, ..Self::code(text, indentation) }
    }

    /// One line, which starts out selected so that typing replaces it.
    pub fn field(text: &str) -> Self {
        let mut field = Self { kind: Kind::Field, ..Self::lines("") };
        field.paste(text);
        field.buffer.select_all();
        field
    }

    /// The text of a field.
    pub fn value(&self) -> &str {
        self.buffer.line(1)
    }

    pub fn paste(&mut self, text: &str) {
        match self.kind {
            Kind::Field => self.buffer.paste(&text.trim_end_matches('\n').replace('\n', " ")),
            _ => self.buffer.paste(text),
        }
    }

    /// Carries out a move or an edit, and says whether `action` was one that applies here.
    pub fn perform(&mut self, action: Action) -> bool {
        let page = u32::from(self.size.height.saturating_sub(1).max(1));
        if let Some((motion, select)) = action.motion() {
            let motion = match motion {
                Motion::PageUp(_) => Motion::PageUp(page),
                Motion::PageDown(_) => Motion::PageDown(page),
                other => other,
            };
            if matches!(motion, Motion::PageUp(_) | Motion::PageDown(_)) {
                self.scroll(action.rows(self.size.height.into()).unwrap_or(0));
            }
            match self.row_beside(motion) {
                Some(at) => self.buffer.go_to(at, select),
                None => self.buffer.go(motion, select),
            }
        } else if let Action::Edit(edit) = action {
            use Edit::{
                Backspace, Delete, DeleteLine, DeleteWordLeft, DeleteWordRight, Redo, Undo,
            };
            match (self.kind, edit) {
                (Kind::Lines | Kind::Field, Edit::Type(c)) => {
                    self.paste(c.encode_utf8(&mut [0; 4]))
                }
                (Kind::Lines, Edit::Newline) => self.paste("\n"),
                (Kind::Lines | Kind::Field, Edit::Tab) => self.paste("\t"),
                (Kind::Code | Kind::Lines, _)
                | (
                    _,
                    Backspace | Delete | DeleteWordLeft | DeleteWordRight | DeleteLine | Undo
                    | Redo,
                ) => {
                    self.buffer.edit(edit);
                }
                (Kind::Field, _) => return false,
            }
        } else if action == Action::SelectAll {
            self.buffer.select_all();
            return true;
        } else {
            return false;
        }
        self.revealed = None;
        true
    }

    /// Moves the cursor to somewhere that may be far away.
    pub fn jump(&mut self, to: Position) {
        self.buffer.go_to(to, false);
        self.revealed = None;
    }

    /// Keeps the text from scrolling away from under the mouse that has just placed the cursor.
    pub fn hold_still(&mut self) {
        self.revealed = Some((self.buffer.cursor(), self.buffer.revision()));
    }

    pub fn scroll(&mut self, rows: isize) {
        let last_top = self.top_for_end(self.buffer.line_count(), self.size.height.into());
        let top = (self.top as isize).saturating_add(rows).min(last_top.max(self.top) as isize);
        self.top = top.max(1) as u32;
    }

    /// Takes the size of the window, and scrolls to the cursor if that has moved.
    pub fn fit(&mut self, size: Size) {
        let resized = std::mem::replace(&mut self.size, size) != size;
        let cursor = self.buffer.cursor();
        let state = Some((cursor, self.buffer.revision()));
        if std::mem::replace(&mut self.revealed, state) == state && !resized {
            return;
        }
        let height = u32::from(size.height.max(1));
        let margin = (height / 4).min(2);
        let lowest_top = self.top_for_end(cursor.line, height - margin);
        let is_far = cursor.line + height / 2 < self.top || lowest_top > self.top + height / 2;
        let wanted = if is_far { cursor.line.saturating_sub(height / 2) } else { self.top };
        let last_top = self.top_for_end(self.buffer.line_count(), height);
        self.top =
            wanted.min(cursor.line.saturating_sub(margin)).max(lowest_top).min(last_top).max(1);

        let width = usize::from(size.width.max(1));
        let cell = cell_of(self.buffer.line(cursor.line), cursor.column, self.buffer.tab_width());
        // Sideways in steps, so that typing at the edge does not repaint the pane on every key.
        if cell + 1 < width || self.wraps {
            self.left = 0;
        } else if cell < self.left || cell + 2 > self.left + width {
            self.left = cell.saturating_sub(width * 2 / 3);
        }
    }
}
