//! One run's output as the pane lists it: what it printed, then what jlive has to add.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::interpreter::Interpreter;
use super::line::{Line, Pen};
use super::links::links;
use crate::program::LineMap;
use crate::tui::tone::{Note, Tone, count};

/// Past this, change marks get coarser instead of later.
const DIFF_TIME: Duration = Duration::from_millis(1);

pub struct Page {
    pub interpreter: Interpreter,
    /// Where the lines that its stack traces name are now.
    pub moved: LineMap,
    /// One line each.
    pub notes: Vec<Note>,
    /// For each line of the transcript, whether the run before did not print it.
    changed: Vec<bool>,
}

/// One line of the pane, before wrapping.
pub struct Entry<'a> {
    pub line: Cow<'a, Line>,
    /// Set where the words are jlive's and not the program's.
    pub tone: Option<Tone>,
    pub is_changed: bool,
    pub is_older: bool,
    /// The byte at which the user is typing.
    pub caret: Option<usize>,
}

impl Page {
    pub fn new(rows: usize) -> Self {
        let interpreter = Interpreter::new(rows);
        Self { interpreter, moved: LineMap::default(), notes: Vec::new(), changed: Vec::new() }
    }

    /// How many entries hold the program's output. The empty line after a last line end counts
    /// only when it is to be typed on.
    pub fn printed(&self, typing: bool) -> usize {
        let transcript = self.interpreter.transcript();
        let (lines, last_length) = transcript.extent();
        lines + usize::from(transcript.gap().is_some()) - usize::from(last_length == 0 && !typing)
    }

    /// The entry that the program's cursor is on, and its byte there.
    pub fn cursor(&self) -> (usize, usize) {
        let transcript = self.interpreter.transcript();
        let (line, byte) = transcript.cursor();
        (line + usize::from(transcript.gap().is_some_and(|(at, _)| line >= at)), byte)
    }

    pub fn entry(&self, index: usize, typing: bool) -> Option<Entry<'_>> {
        if let Some(note) = index.checked_sub(self.printed(typing)) {
            return self.notes.get(note).map(Entry::of_note);
        }
        let transcript = self.interpreter.transcript();
        let index = match transcript.gap() {
            Some((at, missing)) if index == at => {
                let text = format!("… {} not kept …", count(missing, "line"));
                return Some(Entry::of_note(&Tone::Quiet.note(text)));
            }
            Some((at, _)) if index > at => index - 1,
            _ => index,
        };
        let line = self.renumbered(transcript.line(index)?);
        let is_changed = self.changed.get(index) == Some(&true);
        Some(Entry { line, tone: None, is_changed, is_older: false, caret: None })
    }

    fn renumbered<'a>(&self, original: &'a Line) -> Cow<'a, Line> {
        let mut line = Cow::Borrowed(original);
        for link in links(original.text()).collect::<Vec<_>>().into_iter().rev() {
            let now = self.moved.get(link.file, link.line);
            if now != link.line {
                let pen = original.pen(link.digits.start);
                line.to_mut().replace(link.digits, &now.to_string(), pen);
            }
        }
        line
    }

    /// A number for each line, by which the next run can tell what changed.
    pub fn fingerprints(&self) -> Vec<u64> {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        self.interpreter.transcript().lines().map(|line| hasher.hash_one(line.text())).collect()
    }

    pub fn mark_changes(&mut self, before: &[u64], now: &[u64]) {
        let deadline = Some(Instant::now() + DIFF_TIME);
        self.changed = vec![false; now.len()];
        for step in similar::capture_diff_slices_deadline(Algorithm::Myers, before, now, deadline) {
            self.changed[step.new_range()].fill(step.tag() != DiffTag::Equal);
        }
    }
}

impl Entry<'_> {
    fn of_note(note: &Note) -> Self {
        let mut line = Line::default();
        line.replace(0..0, &note.text, Pen::PLAIN);
        let line = Cow::Owned(line);
        Self { line, tone: Some(note.tone), is_changed: false, is_older: false, caret: None }
    }
}
