//! Has an exercise's checks run whenever its code compiles, and notes when they pass.

use std::time::Instant;

use crate::engine::{Compiled, Invocation, Request, Then, TrialEvent, Trials};
use crate::learn::{Change, State, why_uncallable};
use crate::program::Entry;
use crate::tui::app::{App, Redraw};
use crate::tui::checks::Checks;
use crate::tui::disk::Destination;
use crate::tui::document::Document;
use crate::tui::layout::Pane;

impl App {
    /// The checks take the problems' place, unless there are errors or the user has gone there.
    pub fn shows_checks(&self) -> bool {
        self.learning.is_some() && self.problems.errors() == 0 && self.focus != Pane::Problems
    }

    pub(super) fn start_checks(&mut self) {
        let Some(learning) = &mut self.learning else { return };
        (learning.checks, learning.main) = (Checks::new(learning.exercise()), None);
        (learning.revision, learning.has_sent_trials) = (learning.revision + 1, false);
    }

    pub(in crate::tui::app) fn outdate_checks(&mut self, now: Instant) {
        let Some(learning) = &mut self.learning else { return };
        learning.checks.outdate(now);
        learning.revision += 1;
        if self.has_just_started() {
            self.record(Change::Reached(State::Started));
        }
    }

    fn has_just_started(&self) -> bool {
        self.learning.as_ref().zip(self.exercise_document()).is_some_and(|(learning, document)| {
            learning.progress.of(learning.exercise()).state == State::New
                && *document.text.buffer.text() != *learning.exercise().starter
        })
    }

    /// The checks cost a compile of their own, so they wait for the code's to succeed.
    pub(in crate::tui::app) fn check_exercise(&mut self, compiled: &Compiled) {
        let may_run = !self.runs.is_paused && !self.awaits_trust();
        if compiled.revision < self.runs.current_from || compiled.entry == Entry::Broken || !may_run
        {
            return;
        }
        let code = self.exercise_document().map(|it| (self.snapshot(it), it.text.buffer.text()));
        let Some(learning) = &mut self.learning else { return };
        let Some((snapshot, text)) = code else {
            return learning.checks.obstruct("The exercise's Main.java is not open.".into());
        };
        learning.checks.unused = learning.exercise().unused(&text).map(Into::into);
        if compiled.program == snapshot.focus {
            learning.main = compiled.main.clone();
        }
        match learning.exercise().harness(snapshot, learning.main.as_ref()) {
            Ok(snapshot) => {
                let (id, revision) = (learning.current as u64, learning.revision);
                let then = Then::Trials(Invocation::default());
                self.runs.engine.submit(Request { revision, snapshot, then });
                // Afterwards, or they would start on the last exercise's program.
                if !std::mem::replace(&mut learning.has_sent_trials, true) {
                    let trials = learning.checks.rows.iter().map(|row| row.case.trial()).collect();
                    self.runs.engine.set_trials(Trials { id, trials, follows_live: None });
                }
            }
            Err(why) => learning.checks.obstruct(why),
        }
    }

    pub(in crate::tui::app) fn on_check(&mut self, event: TrialEvent) -> Redraw {
        let Some(learning) = &mut self.learning else { return Redraw::No };
        let (checks, present) = (&mut learning.checks, learning.current as u64);
        match event {
            TrialEvent::Compiled(Compiled { revision, entry, diagnostics, .. })
                if revision == learning.revision && !matches!(entry, Entry::Main { .. }) =>
            {
                checks.obstruct(why_uncallable(&diagnostics))
            }
            TrialEvent::Round { id, revision, round } if id == present => {
                checks.begin_round(round, revision == learning.revision)
            }
            TrialEvent::Tried { id, index, tried, .. } if id == present => {
                checks.judge(index, tried)
            }
            _ => return Redraw::No,
        }
        if checks.pass() && !learning.is_done() {
            self.record(Change::Reached(State::Done));
            // A save would drop a draft that is on offer, and swap the code into a full run.
            let may_save = |it: &&Document| !it.has_offer && !self.runs.full.is_under_way();
            if let Some(id) = self.exercise_document().filter(may_save).map(|it| it.id) {
                self.save(id, Destination::Same);
            }
        }
        Redraw::Paced
    }
}
