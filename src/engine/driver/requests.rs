//! From a request, through its compile, to the decision what to run.

use std::path::PathBuf;
use std::time::Duration;

use super::runs::Next;
use super::{Driver, RERUNS};
use crate::bytecode;
use crate::engine::compile_lane::{Done, Job};
use crate::engine::{
    Compiled, Event, Invocation, LiveRun, Request, RunId, RunKind, Streams, Then, TrialEvent,
    refusal,
};
use crate::program::{Build, Ending, Entry, LineMap, Made, Outcome, Place, Values};
use crate::protocol::{Compilation, ToRunner};
use crate::sys;

/// The newest live run, which stands for every later text that behaves as its own did.
pub struct LastLive {
    pub run: RunId,
    pub how: LiveRun,
    /// `None` once more than its classes decides what it does.
    pub behaviour: Option<[u8; 32]>,
    pub build: std::sync::Arc<Build>,
    /// It has put a line number on the screen.
    pub showed_lines: bool,
    /// What it has recorded, and where its lines are now.
    pub values: Option<Values>,
    pub lines: LineMap,
}

impl LastLive {
    /// Whether anything on the screen may come from this line of the run's text.
    fn speaks_of(&self, line: &Place) -> bool {
        self.showed_lines || self.values.as_ref().is_some_and(|values| values.speaks_of(line))
    }
}

impl Driver {
    pub(super) fn submit(&mut self, request: Request) {
        // A runner boots while the first compile is under way. What fails is reported by the run.
        match &request.then {
            Then::Live(LiveRun { invocation, .. }) | Then::Trials(invocation)
                if !self.live.is_prepared() =>
            {
                if let Ok(folder) = self.folder(invocation) {
                    self.live.prepare(&self.launcher, self.launcher.live(folder));
                }
            }
            Then::Full(full) => {
                if let Ok(folder) = self.folder(&full.invocation) {
                    self.prepare_full(folder, &full.streams);
                }
            }
            _ => {}
        }
        self.note_typing();
        if !matches!(request.then, Then::Trials(_)) {
            let is_live = matches!(request.then, Then::Live(_));
            self.rerun = is_live.then(|| (request.clone(), RERUNS));
        }
        if matches!(request.then, Then::Trials(_)) {
            self.bench.held = None;
            if self.bench.pause.is_some() && sys::scheduling::is_crowded() {
                return self.bench.held = Some(request);
            }
        }
        let is_same_run = matches!(request.then, Then::Nothing | Then::Swap);
        self.compiler
            .push(Job::Compile(request, if is_same_run { self.found.clone() } else { Vec::new() }));
    }

    /// Makes the newest request again, as something outside has killed the runner of a live one.
    pub(super) fn run_again(&mut self) {
        if let Some((request, left @ 1..)) = &mut self.rerun
            && self.launcher.settings.interactive
        {
            *left -= 1;
            self.compiler.push(Job::Compile(request.clone(), Vec::new()));
        }
    }

    pub(super) fn folder(&self, invocation: &Invocation) -> anyhow::Result<PathBuf> {
        self.launcher.folder(invocation.folder.as_deref())
    }

    pub(super) fn compiled(&mut self, Done { job, result, elapsed }: Done) {
        let result =
            result.map(|made| refusal::enforce(&self.launcher.settings, job.snapshot(), made));
        match (job, result) {
            (Job::Confirm(..), Ok(Compilation { made: Made::Confirmed, .. }) | Err(_)) => {}
            (Job::Compile(request, _) | Job::Confirm(request, _), Ok(compilation)) => {
                let compiled = summary(request.revision, &compilation, elapsed);
                match request.then {
                    Then::Trials(_) => {
                        self.outbox.send(Event::Trial(TrialEvent::Compiled(compiled)))
                    }
                    _ => self.announce(compiled, &request.snapshot),
                }
                self.offer_for_trials(&request, &compilation);
                self.act_on(request, compilation);
                if !self.launcher.settings.interactive {
                    self.compiler.save();
                }
            }
            (Job::Compile(..), Err(cause)) => self.outbox.send(Event::not_started(cause)),
            (Job::Find { run, class, .. }, result) => self.found(run, class, result.ok(), elapsed),
        }
    }

    fn act_on(&mut self, request: Request, compilation: Compilation) {
        let in_full_run =
            self.present.as_ref().is_some_and(|present| present.kind == RunKind::Full);
        let invocation = match &request.then {
            Then::Swap if compilation.entry != Entry::Broken => {
                return self.swap(request, compilation);
            }
            _ if compilation.build.main.is_none() => return,
            Then::Nothing | Then::Swap | Then::Trials(_) => return,
            Then::Live(how)
                if in_full_run || self.keeps_last_run(request.revision, how, &compilation) =>
            {
                return;
            }
            Then::Live(how) => &how.invocation,
            Then::Full(how) => &how.invocation,
        };
        match self.folder(invocation) {
            Ok(folder) if in_full_run => {
                if self.next.replace(Next { request, compilation, folder }).is_none() {
                    self.stop(libc::SIGTERM);
                }
            }
            Ok(folder) => self.start(Next { request, compilation, folder }),
            Err(error) => self.outbox.send(Event::Failed(error.to_string())),
        }
    }

    /// Lets the last live run stand for `compilation` too, if it can.
    fn keeps_last_run(&mut self, revision: u64, how: &LiveRun, compilation: &Compilation) -> bool {
        let same = |last: &&mut LastLive| {
            last.behaviour == Some(compilation.behaviour) && last.how == *how
        };
        let Some(last) = self.last_live.as_mut().filter(same) else { return false };
        let is_over = self.present.is_none();
        match bytecode::line_map(&last.build, &compilation.build) {
            // When a line is split, only a new run can tell which part is meant.
            Ok(lines) if lines.split().iter().all(|line| is_over && !last.speaks_of(line)) => {
                last.lines = lines.clone();
                self.outbox.send(Event::Moved { run: last.run, revision, lines });
                self.publish_values();
                true
            }
            _ => false,
        }
    }

    /// Keeps the last live run from standing for any later text.
    pub(super) fn outdate_last_live(&mut self) {
        self.last_live.iter_mut().for_each(|last| last.behaviour = None);
    }

    pub(super) fn publish_values(&self) {
        if let Some(LastLive { run, values: Some(values), lines, .. }) = &self.last_live {
            self.outbox.send(Event::Values { run: *run, values: values.moved(lines) });
        }
    }

    /// Answers a run that asked for a class by name.
    fn found(
        &mut self,
        run: RunId,
        class: String,
        compilation: Option<Compilation>,
        elapsed: Duration,
    ) {
        let Some(present) = self.present.as_ref().filter(|present| present.id == run) else {
            return self.found_for_trial(run, compilation);
        };
        let classes = compilation.as_ref().map_or_default(|found| found.build.classes.clone());
        let broken =
            compilation.filter(|found| classes.is_empty() && !found.diagnostics.is_empty());
        if let Some(broken) = &broken {
            self.outbox.send(Event::Compiled(summary(present.revision, broken, elapsed)));
        }
        if broken.is_some() || !classes.is_empty() {
            // Its behaviour depends on more than the classes that it started with.
            self.outdate_last_live();
            self.found.push(class);
        }
        match broken.map(|broken| Outcome::of_broken(&broken.diagnostics)) {
            Some(outcome) if outcome.ending == Ending::Refused => self.refuse(outcome),
            _ => self.send(ToRunner::Classes(classes)),
        }
    }

    pub(super) fn prepare_full(&mut self, folder: PathBuf, streams: &Streams) {
        let boot = self.launcher.full(folder, *streams == Streams::Pty);
        let _ = self.full.prepare(&self.launcher, boot, streams);
    }
}

fn summary(revision: u64, compilation: &Compilation, elapsed: Duration) -> Compiled {
    let Compilation { program, diagnostics, entry, sources, seen, build, reused, made, .. } =
        compilation.clone();
    Compiled {
        revision,
        program,
        diagnostics,
        entry,
        main: build.main.clone(),
        sources,
        seen,
        class_path: build.class_path.clone(),
        behaviour: compilation.behaviour,
        reused,
        made,
        elapsed,
    }
}
