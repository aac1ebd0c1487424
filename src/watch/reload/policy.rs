//! From changed files to a swap, a restart or nothing.
//!
//! A reload first compiles and runs nothing. That tells whether the change matters, and what there
//! is to watch. If that has grown, the compile is repeated once the watches are in place, so no
//! change falls between the two. The engine reuses a compile whose files are as they were.

use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::Reloader;
use crate::engine::{Answers, Compiled, FullRun, LiveRun, Request, Streams, Then, new_dice};
use crate::program::{Entry, Probes, Snapshot, Swap};
use crate::watch::scope::Role;
use crate::watch::session::{Kind, News};

/// What the engine's next answer is for.
pub enum Step {
    Idle,
    /// To judge these changes by.
    Checking(Snapshot, BTreeSet<PathBuf>),
    Swapping(Snapshot),
    /// For this reason.
    Starting(String),
}

/// Why a reload is due.
pub struct Cause {
    role: Role,
    words: String,
}

/// How many changed methods a swap names.
const NAMED: usize = 3;

impl Reloader {
    /// Begins a check, if one is wanted and nothing is in its way.
    pub(super) fn advance(&mut self) {
        let is_wanted = self.is_asked || self.changed.is_some() && !self.is_paused;
        let is_free = matches!(self.step, Step::Idle) && self.unconfirmed == 0;
        if !is_wanted || !is_free || self.quitting.is_some() {
            return;
        }
        let files = self.changed.take().unwrap_or_default();
        match self.snapshot() {
            Ok(snapshot) => {
                self.submit(snapshot.clone(), Then::Nothing);
                self.step = Step::Checking(snapshot, files);
            }
            Err(error) => {
                self.owe(self.cause_among(&files));
                self.fail(format!("{error:#}"));
            }
        }
    }

    pub(super) fn compiled(&mut self, compiled: Compiled) {
        if compiled.revision != self.revision || matches!(self.step, Step::Idle) {
            return self.found(compiled);
        }
        self.scope.follow(&compiled);
        let has_more_to_watch = self.widen();
        match mem::replace(&mut self.step, Step::Idle) {
            Step::Checking(snapshot, files) => {
                self.is_stale |= !compiled.reused;
                if has_more_to_watch {
                    self.changed.get_or_insert_default().extend(files);
                } else {
                    self.judge(snapshot, &files, compiled);
                }
            }
            step if compiled.reused => self.step = step,
            // The disk has changed again since the check, and the engine goes by what it has now.
            step => {
                if has_more_to_watch {
                    self.changed.get_or_insert_default().extend(compiled.sources.iter().cloned());
                }
                if self.show(compiled) {
                    self.step = step;
                }
            }
        }
    }

    pub(super) fn swapped(&mut self, result: Swap) {
        let Step::Swapping(snapshot) = &self.step else { return };
        let (snapshot, words) = (snapshot.clone(), self.cause_in_words());
        let is_library = self.cause.as_ref().is_some_and(|cause| cause.role == Role::Library);
        let result = match result {
            // Its classes that are not loaded yet get the new code.
            Swap::Unchanged if is_library => Swap::Done { methods: Vec::new(), called: false },
            other => other,
        };
        let news = match result {
            Swap::Refused(reason) => return self.start(snapshot, reason),
            Swap::NotRunning => return self.start(snapshot, words),
            Swap::Unchanged => News::Unchanged,
            Swap::Done { methods, called } => {
                let named = methods[..methods.len().min(NAMED)].join(", ");
                let reason = match methods.len() {
                    0 => words,
                    1..=NAMED => format!("{named} changed"),
                    all => format!("{named} and {} more changed", all - NAMED),
                };
                let caveat = if called { "" } else { ", not called yet" };
                News::Swapped { reason: reason + caveat, called }
            }
        };
        (self.step, self.cause) = (Step::Idle, None);
        self.tell(news);
    }

    /// The reload cannot be made. It stays owed, for the next change to try again.
    pub(super) fn fail(&mut self, why: String) {
        if let Step::Checking(_, files) = mem::replace(&mut self.step, Step::Idle) {
            self.owe(self.cause_among(&files));
        }
        (self.shown, self.is_asked) = (None, false);
        self.tell(News::Failed(why));
    }

    /// The change among `files` that calls for the most.
    pub(super) fn cause_among(&self, files: &BTreeSet<PathBuf>) -> Option<Cause> {
        let theirs = files.iter().filter(|file| !self.own.holds(file));
        let (role, file) = theirs.map(|file| (self.scope.role(file), file)).max()?;
        (role > Role::Neighbour).then(|| Cause::changed(role, file))
    }

    fn snapshot(&self) -> anyhow::Result<Snapshot> {
        if let Some(input) = self.plan.input() {
            let name = input.display();
            input.metadata().with_context(|| format!("cannot read the input {name}"))?;
        }
        Ok(Snapshot { main: self.plan.main.clone(), ..Snapshot::of((self.plan.read)()?) })
    }

    fn judge(&mut self, snapshot: Snapshot, files: &BTreeSet<PathBuf>, compiled: Compiled) {
        // A compile may have read a source before the watcher told of its change.
        let is_news = |cause: &Cause| self.is_stale || cause.role > Role::Source;
        let asked = || Cause { role: Role::Data, words: "asked for".to_owned() };
        let cause = self.is_asked.then(asked).or(self.cause_among(files).filter(is_news));
        let is_as_shown = self.shown.as_ref().is_some_and(|shown| {
            (&shown.sources, &shown.class_path, &shown.diagnostics)
                == (&compiled.sources, &compiled.class_path, &compiled.diagnostics)
        });
        if cause.is_none() && is_as_shown {
            return;
        }
        let file = files.first().unwrap_or(&self.plan.file);
        self.owe(cause.or(Some(Cause::changed(Role::Source, file))));
        (self.is_stale, self.is_asked) = (false, false);
        if !self.show(compiled) {
            return;
        }
        let may_swap = self.cause.as_ref().is_some_and(|cause| cause.role < Role::Data);
        if may_swap && self.is_running && self.plan.kind == Kind::Swap {
            self.submit(snapshot.clone(), Then::Swap);
            self.step = Step::Swapping(snapshot);
        } else {
            self.start(snapshot, self.cause_in_words());
        }
    }

    /// Says whether `compiled` can be run.
    fn show(&mut self, compiled: Compiled) -> bool {
        let can_run = matches!(compiled.entry, Entry::Main { .. });
        let obstacle = compiled.entry.why_no_main(&self.plan.name);
        self.shown = Some(compiled.clone());
        self.tell(News::Compiled { compiled, is_running: self.is_running });
        obstacle.into_iter().for_each(|why| self.tell(News::Failed(why)));
        can_run
    }

    /// Takes the compile of a class that the running program has asked for by name.
    fn found(&mut self, compiled: Compiled) {
        self.scope.add_found(&compiled);
        self.widen();
        if compiled.entry == Entry::Broken {
            self.tell(News::Compiled { compiled, is_running: self.is_running });
        }
    }

    fn start(&mut self, snapshot: Snapshot, reason: String) {
        let (invocation, streams) = (self.plan.invocation.clone(), self.plan.streams.clone());
        let (remember, replay) = (streams == Streams::Pty, self.replays);
        if !replay {
            self.engine.set_answers(snapshot.focus.clone(), Answers::default());
        }
        let then = if self.plan.kind == Kind::Live {
            // Live runs replay their input again from the next one on.
            self.replays = true;
            Then::Live(LiveRun {
                invocation,
                dice: new_dice(),
                remember_input: remember,
                probes: Probes::Values,
            })
        } else {
            Then::Full(FullRun { invocation, streams, replay, remember })
        };
        self.submit(snapshot, then);
        self.step = Step::Starting(reason);
    }

    fn submit(&mut self, snapshot: Snapshot, then: Then) {
        self.revision += 1;
        self.engine.submit(Request { revision: self.revision, snapshot, then });
    }

    /// What calls for a restart is not forgotten over a compile error.
    fn owe(&mut self, cause: Option<Cause>) {
        self.cause = self.cause.take().into_iter().chain(cause).max_by_key(|cause| cause.role);
    }

    fn cause_in_words(&self) -> String {
        self.cause.as_ref().map_or_default(|cause| cause.words.clone())
    }
}

impl Cause {
    fn changed(role: Role, file: &Path) -> Self {
        Self { role, words: format!("{} changed", file.file_name().unwrap_or_default().display()) }
    }
}
