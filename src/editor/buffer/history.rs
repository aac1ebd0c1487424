//! Undo and redo, by words and whole operations, with no limit.

use serde::{Deserialize, Serialize};

use super::Buffer;
use super::spot::{Selection, Spot};
use super::stack::Stack;

#[derive(Default)]
pub struct History {
    done: Stack<Step>,
    undone: Stack<Step>,
    /// What the operation under way has done so far.
    pending: Vec<Splice>,
    /// The run of keys that the last step can still take more of.
    run: Option<Run>,
    steps_made: u64,
}

/// Tells one of a buffer's undo steps from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepId(u64);

#[derive(Serialize, Deserialize)]
struct Step {
    id: StepId,
    splices: Vec<Splice>,
    before: Selection,
    after: Selection,
}

#[derive(Serialize, Deserialize)]
struct Splice {
    start: Spot,
    removed: String,
    inserted: String,
}

/// Keys of one kind in a row make one step, until the next word starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Run {
    pub erases: bool,
    pub in_word: bool,
}

impl History {
    pub fn record(&mut self, start: Spot, removed: String, inserted: &str) {
        self.pending.push(Splice { start, removed, inserted: inserted.into() });
    }

    /// Makes the next edit a step of its own.
    pub fn end_run(&mut self) {
        self.run = None;
    }

    /// Closes the operation under way.
    pub fn commit(&mut self, run: Option<Run>, before: Selection, after: Selection) {
        let goes_on = |(last, next): (Run, Run)| {
            last.erases == next.erases && (last.in_word || !next.in_word) && before.is_empty()
        };
        let splices = std::mem::take(&mut self.pending);
        match self.done.top().filter(|_| self.run.zip(run).is_some_and(goes_on)) {
            Some(step) => {
                step.splices.extend(splices);
                step.after = after;
            }
            None if splices.is_empty() => return self.end_run(),
            None => {
                self.steps_made += 1;
                self.done.push(Step { id: StepId(self.steps_made), splices, before, after });
                self.undone = Stack::default();
            }
        }
        self.run = run;
    }
}

impl Buffer {
    /// The steps that undoing would take, or with `redo` redoing, the next one first.
    pub fn steps(&self, redo: bool) -> impl Iterator<Item = StepId> {
        let steps = if redo { &self.history.undone } else { &self.history.done };
        steps.map(|step| step.id)
    }

    pub(super) fn undo(&mut self) {
        let Some(step) = self.history.done.pop() else { return };
        for Splice { start, removed, inserted } in step.splices.iter().rev() {
            self.apply(*start..start.after(inserted), removed);
        }
        self.selection = step.before;
        self.history.undone.push(step);
    }

    pub(super) fn redo(&mut self) {
        let Some(step) = self.history.undone.pop() else { return };
        for Splice { start, removed, inserted } in &step.splices {
            self.apply(*start..start.after(removed), inserted);
        }
        self.selection = step.after;
        self.history.done.push(step);
    }
}
