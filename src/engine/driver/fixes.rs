//! Keeps a failed compile back until its errors have their fixes, for a caller that wants them all.

use super::Driver;
use crate::engine::{Compiled, Event};
use crate::program::{Ask, Entry, Help, Question, Snapshot};
use crate::text::Position;

#[derive(Default)]
pub struct Fixing {
    waiting: Option<Compiled>,
    /// How many have waited. It is the id of the last one's question.
    count: u64,
}

impl Driver {
    /// Tells the caller of a compile of `snapshot`, at once unless fixes have to be found first.
    pub(super) fn announce(&mut self, compiled: Compiled, snapshot: &Snapshot) {
        // Compiles stay in order, so the last one waits no longer.
        self.release(None);
        if !self.launcher.settings.with_fixes || compiled.entry != Entry::Broken {
            return self.outbox.send(Event::Compiled(compiled));
        }
        self.fixing = Fixing { waiting: Some(compiled), count: self.fixing.count + 1 };
        let (snapshot, at) = (snapshot.clone(), Position { line: 1, column: 1 });
        self.assist.push(self.fixing.count, Question { snapshot, at, ask: Ask::AllFixes });
    }

    /// Takes what the lane of questions has to say.
    pub(super) fn helped(&mut self, answer: Event) {
        match answer {
            Event::Helped { id, help } if self.launcher.settings.with_fixes => {
                if id == self.fixing.count {
                    self.release(Some(help));
                }
            }
            answer => self.outbox.send(answer),
        }
    }

    fn release(&mut self, help: Option<Help>) {
        let Some(mut compiled) = self.fixing.waiting.take() else { return };
        let Some(Help::AllFixes(fixed)) = help else {
            return self.outbox.send(Event::Compiled(compiled));
        };
        // The disk may have changed between the two compiles.
        for (own, mut other) in compiled.diagnostics.iter_mut().zip(fixed) {
            let fixes = std::mem::take(&mut other.fixes);
            if *own == other {
                own.fixes = fixes;
            }
        }
        self.outbox.send(Event::Compiled(compiled));
    }
}
