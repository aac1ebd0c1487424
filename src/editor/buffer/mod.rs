//! The text being edited, with its cursor and its history.

mod edit;
mod history;
mod indent;
mod insertion;
mod lines;
mod motion;
mod reload;
mod search;
mod spot;
mod stack;
mod structure;
mod surroundings;
#[cfg(test)]
mod tests;
mod typing;

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::Arc;

pub use edit::Edit;
pub use history::StepId;
pub use motion::Motion;
pub use search::{Find, Matches, Search};
pub use surroundings::{Call, Word};

use crate::config::{Indent, Indentation};
use crate::text::{Position, unix_lines};
use history::{History, Run};
use lines::Lines;
use spot::{Change, Selection, Spot};
use structure::Structure;
use typing::Typing;

/// A position that is given to a buffer may lie outside it: the nearest one inside is used.
pub struct Buffer {
    lines: Lines,
    selection: Selection,
    /// The cell that the cursor returns to as it moves up or down past shorter lines.
    goal: Option<usize>,
    settings: Indentation,
    history: Box<History>,
    /// Every change so far. Their number is the revision.
    changes: Vec<Change<Position>>,
    structure: Structure,
    typing: Typing,
    derived: Derived,
    saved: Arc<str>,
}

/// What takes a pass over the text, and so is worked out once for a revision and not for a frame.
#[derive(Default)]
struct Derived {
    text: OnceCell<Arc<str>>,
    indent: OnceCell<Option<Indent>>,
    /// A cursor, and the pair of brackets at it.
    brackets: Cell<Option<(Spot, Option<[Position; 2]>)>>,
}

impl Buffer {
    pub fn new(text: &str, settings: Indentation) -> Self {
        let text: Arc<str> = plain(text).into();
        Self {
            lines: Lines::new(&text),
            selection: Selection::default(),
            goal: None,
            settings,
            history: Box::default(),
            changes: Vec::new(),
            structure: Structure::default(),
            typing: Typing::default(),
            derived: Derived { text: text.clone().into(), ..Derived::default() },
            saved: text,
        }
    }

    /// The whole text, with `\n` line ends.
    pub fn text(&self) -> Arc<str> {
        let join = || {
            let mut text = String::with_capacity(self.saved.len() * 9 / 8);
            self.lines.iter().for_each(|line| text.extend([line, "\n"]));
            text[..text.len() - 1].into()
        };
        self.derived.text.get_or_init(join).clone()
    }

    /// Grows with every change to the text, undoing included.
    pub fn revision(&self) -> u64 {
        self.changes.len() as u64
    }

    /// Each frame asks, so this does not put the whole text together.
    pub fn is_modified(&self) -> bool {
        match self.derived.text.get() {
            Some(text) => *text != self.saved,
            None => !self.lines.iter().eq(self.saved.split('\n')),
        }
    }

    /// Notes the text that reached the disk. Typing may have gone on since it was taken.
    pub fn mark_saved(&mut self, text: Arc<str>) {
        self.saved = text;
        self.history.end_run();
    }

    pub fn line_count(&self) -> u32 {
        self.lines.count() as u32
    }

    /// The text of a line, counted from 1; empty if there is no such line.
    pub fn line(&self, line: u32) -> &str {
        line.checked_sub(1).map_or("", |row| self.lines.get(row as usize))
    }

    pub fn tab_width(&self) -> usize {
        self.settings.tab_width
    }

    pub fn cursor(&self) -> Position {
        self.lines.position(self.selection.cursor)
    }

    /// In the text's order, and never empty.
    pub fn selection(&self) -> Option<Range<Position>> {
        let Range { start, end } = self.selection.range();
        (start != end).then(|| self.lines.position(start)..self.lines.position(end))
    }

    pub fn selected_text(&self) -> Option<String> {
        (!self.selection.is_empty()).then(|| self.lines.slice(self.selection.range()))
    }

    /// Where the character that was at `at` in revision `since` is now.
    pub fn follow(&self, at: Position, since: u64) -> Position {
        self.changes_since(since).iter().fold(at, |at, change| change.follow(at))
    }

    pub(super) fn changes_since(&self, revision: u64) -> &[Change<Position>] {
        self.changes.get(revision as usize..).unwrap_or_default()
    }

    /// Runs an operation as one undo step, or as part of the `run` of keys under way.
    fn step(&mut self, run: Option<Run>, operation: impl FnOnce(&mut Self)) {
        let before = self.selection;
        operation(self);
        self.history.commit(run, before, self.selection);
        self.typing.keep_twins_around(self.selection.cursor);
        self.goal = None;
    }

    /// Runs an operation that is not typing as one undo step.
    fn operate(&mut self, operation: impl FnOnce(&mut Self)) {
        self.typing.interrupt();
        self.step(None, operation);
    }

    /// Replaces `range` as part of the step under way. The selection follows its text.
    fn splice(&mut self, range: Range<Spot>, text: &str) {
        let removed = self.lines.slice(range.clone());
        if removed != text {
            self.history.record(range.start, removed, text);
            self.apply(range, text);
        }
    }

    /// Like [`Self::splice`], but leaves the cursor after the new text.
    fn write(&mut self, range: Range<Spot>, text: &str) {
        let end = range.start.after(text);
        self.splice(range, text);
        self.selection = Selection::at(end);
    }

    /// The one place where the text changes.
    fn apply(&mut self, range: Range<Spot>, text: &str) {
        let change =
            Change { start: range.start, old_end: range.end, new_end: range.start.after(text) };
        let (start, old_end) = (self.lines.position(range.start), self.lines.position(range.end));
        self.lines.replace(range, text);
        self.changes.push(Change { start, old_end, new_end: self.lines.position(change.new_end) });
        self.selection = self.selection.map(|spot| change.follow(spot));
        self.typing.follow(&change);
        self.structure.forget_after(change.start.row);
        self.derived = Derived::default();
    }
}

/// Text from outside, as a buffer holds it. A NUL would make the saved file count as binary.
fn plain(text: &str) -> String {
    unix_lines(text).replace('\0', "")
}
