//! The edits that a key can ask for, and those that erase or work on whole lines.

use std::ops::Range;

use super::history::Run;
use super::indent::margin;
use super::spot::{Selection, Spot};
use super::typing::Typing;
use super::{Buffer, Motion, plain};
use crate::text::Position;
use crate::text::tokens::is_word_char;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Type(char),
    Newline,
    /// Indents the selected lines, or with no selection types a tab or its spaces.
    Tab,
    Indent,
    Outdent,
    Backspace,
    Delete,
    DeleteWordLeft,
    DeleteWordRight,
    DeleteLine,
    DuplicateLine,
    MoveLineUp,
    MoveLineDown,
    ToggleComment,
    /// Re-indents the whole file.
    Reindent,
    Undo,
    Redo,
}

impl Buffer {
    pub fn edit(&mut self, edit: Edit) {
        let typed = |in_word| Some(Run { erases: false, in_word });
        match edit {
            Edit::Type('\0') => {}
            Edit::Newline | Edit::Type('\n' | '\r') => self.step(None, Self::newline),
            Edit::Tab | Edit::Type('\t') if self.selection.is_empty() => {
                self.step(typed(false), Self::tab);
            }
            Edit::Indent | Edit::Tab | Edit::Type('\t') => self.operate(Self::indent_rows),
            Edit::Type(c) => self.step(typed(is_word_char(c)), |buffer| buffer.type_char(c)),
            Edit::Outdent => self.operate(Self::outdent_rows),
            Edit::Backspace => self.erase(self.backspace_range()),
            Edit::Delete => self.erase(self.reach(Motion::Right)),
            Edit::DeleteWordLeft => self.replace_spots(self.reach(Motion::WordLeft), ""),
            Edit::DeleteWordRight => self.replace_spots(self.reach(Motion::WordRight), ""),
            Edit::DeleteLine => self.operate(Self::delete_rows),
            Edit::DuplicateLine => self.operate(Self::duplicate_rows),
            Edit::MoveLineUp => self.operate(|buffer| buffer.move_rows(-1)),
            Edit::MoveLineDown => self.operate(|buffer| buffer.move_rows(1)),
            Edit::ToggleComment => self.operate(Self::toggle_comment),
            Edit::Reindent => self.operate(Self::reindent),
            Edit::Undo | Edit::Redo => {
                self.typing = Typing::default();
                self.step(None, if edit == Edit::Undo { Self::undo } else { Self::redo });
            }
        }
    }

    /// Puts `text` in place of the selection just as it is, in one undo step.
    pub fn paste(&mut self, text: &str) {
        let mut range = self.selection.range();
        if self.typing.is_offering() && !margin(text).is_empty() {
            range.start.byte = 0;
        }
        self.replace_spots(range, text);
    }

    /// Takes out the selection, or with none the cursor's line.
    pub fn cut(&mut self) -> String {
        if let Some(text) = self.selected_text() {
            self.paste("");
            return text;
        }
        let line = format!("{}\n", self.lines.get(self.selection.cursor.row));
        self.edit(Edit::DeleteLine);
        line
    }

    fn replace_spots(&mut self, range: Range<Spot>, text: &str) {
        self.operate(|buffer| buffer.write(range, &plain(text)));
    }

    /// The selection, or with none the text that `motion` passes over.
    fn reach(&self, motion: Motion) -> Range<Spot> {
        let cursor =
            if self.selection.is_empty() { self.target(motion) } else { self.selection.cursor };
        Selection { cursor, ..self.selection }.range()
    }

    /// Backspace takes an empty pair whole, and spaces in the margin a level at a time.
    fn backspace_range(&self) -> Range<Spot> {
        let (range, cursor) = (self.reach(Motion::Left), self.selection.cursor);
        let before = self.lines.around(cursor).0;
        if !self.selection.is_empty() || before.is_empty() {
            range
        } else if self.typing.twin_of(range.start) == Some(cursor) {
            range.start..cursor.at(cursor.byte + 1)
        } else if before.bytes().all(|byte| byte == b' ') {
            cursor.at(self.level_before(cursor.byte))..cursor
        } else {
            range
        }
    }

    fn erase(&mut self, range: Range<Spot>) {
        let in_word = self.lines.around(range.start).1.starts_with(is_word_char);
        let run = self.selection.is_empty().then_some(Run { erases: true, in_word });
        self.typing.interrupt();
        self.step(run, |buffer| buffer.write(range, ""));
    }

    /// The rows that the selection touches. It does not touch one at whose start it ends.
    pub(super) fn rows(&self) -> Range<usize> {
        let Range { start, end } = self.selection.range();
        start.row..if end.byte == 0 && end.row > start.row { end.row } else { end.row + 1 }
    }

    /// The text of `rows` without the last line end.
    fn span(&self, rows: Range<usize>) -> Range<Spot> {
        Spot::start_of(rows.start)..self.lines.end_of(rows.end - 1)
    }

    /// The text of `rows` with the line end after them, or failing that the one before.
    fn whole(&self, rows: Range<usize>) -> Range<Spot> {
        match rows.start.checked_sub(1) {
            _ if rows.end < self.lines.count() => {
                Spot::start_of(rows.start)..Spot::start_of(rows.end)
            }
            Some(above) => self.lines.end_of(above)..self.lines.end(),
            None => self.span(rows),
        }
    }

    fn delete_rows(&mut self) {
        let at = Position { line: self.rows().start as u32 + 1, column: self.cursor().column };
        self.splice(self.whole(self.rows()), "");
        self.selection = Selection::at(self.lines.spot(at));
    }

    fn duplicate_rows(&mut self) {
        let (rows, selection) = (self.rows(), self.selection);
        let span = self.span(rows.clone());
        self.splice(span.end..span.end, &format!("\n{}", self.lines.slice(span)));
        self.select_rows_away(selection, rows.len() as isize);
    }

    /// Moves the neighbouring line to the other side of the selected ones.
    fn move_rows(&mut self, by: isize) {
        let (rows, selection) = (self.rows(), self.selection);
        let neighbour = if by < 0 { rows.start.checked_sub(1) } else { Some(rows.end) };
        let Some(neighbour) = neighbour.filter(|&row| row < self.lines.count()) else { return };
        let line = self.lines.get(neighbour).to_owned();
        self.splice(self.whole(neighbour..neighbour + 1), "");
        let (at, text) = match by {
            ..0 => (self.lines.end_of(rows.end - 2), format!("\n{line}")),
            _ => (Spot::start_of(rows.start), format!("{line}\n")),
        };
        self.splice(at..at, &text);
        self.select_rows_away(selection, by);
    }

    fn select_rows_away(&mut self, selection: Selection, rows: isize) {
        let away = |at: Spot| Spot { row: at.row.saturating_add_signed(rows), ..at };
        self.selection = selection.map(|at| away(at).min(self.lines.end()));
    }

    /// The rows that the selection touches, leaving out blank ones unless it touches only one.
    pub(super) fn filled_rows(&self) -> Vec<usize> {
        let rows = self.rows();
        rows.clone()
            .filter(|&row| rows.len() == 1 || !self.lines.get(row).trim().is_empty())
            .collect()
    }

    fn toggle_comment(&mut self) {
        let rows = self.filled_rows();
        let start = |row| Spot { row, byte: margin(self.lines.get(row)).len() };
        let starts: Vec<_> = rows.into_iter().map(start).collect();
        let commented = starts.iter().all(|&at| self.lines.around(at).1.starts_with("//"));
        let leftmost = starts.iter().map(|at| at.byte).min().unwrap_or(0);
        for at in starts {
            if commented {
                let mark = if self.lines.around(at).1.starts_with("// ") { "// " } else { "//" };
                self.splice(at..at.after(mark), "");
            } else {
                self.splice_margin(at.at(leftmost)..at.at(leftmost), "// ");
            }
        }
    }

    /// Like [`Self::splice`], but a selection of whole lines stays one.
    pub(super) fn splice_margin(&mut self, range: Range<Spot>, text: &str) {
        let old = self.selection;
        self.splice(range, text);
        let keep = |old_end: Spot, new| if old_end.byte == 0 { old_end } else { new };
        if !old.is_empty() {
            self.selection.anchor = keep(old.anchor, self.selection.anchor);
            self.selection.cursor = keep(old.cursor, self.selection.cursor);
        }
    }
}
