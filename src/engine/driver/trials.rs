//! Runs trials in the gaps that typing leaves: after the live run, and never ahead of a compile.
//!
//! They share the live run's warm JVM. Only while that run rests, as it does when it waits for
//! input, do they get a runner of their own.

use std::cell::LazyCell;
use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::runs::Present;
use super::{Driver, RERUNS};
use crate::engine::compile_lane::Job;
use crate::engine::live_lane::{LiveLane, News};
use crate::engine::{
    Event, Request, RunId, RunKind, Then, Trial, TrialEvent, Trials, Tried, new_dice,
};
use crate::program::{Build, Ending, Outcome, Probes, Snapshot, Stream};
use crate::protocol::{Compilation, FromRunner, Run, TYPING_PAUSE, ToRunner};
use crate::sys;

#[derive(Default)]
pub struct Bench {
    set: Trials,
    /// The trial that each round starts with.
    first: usize,
    /// Those that took long the last time.
    slow: HashSet<usize>,
    subject: Option<Subject>,
    round: u64,
    /// How many trials of this round have been made again as their runners were killed.
    reruns: u32,
    pending: VecDeque<usize>,
    running: Option<Running>,
    /// A runner has ended, so that a spare is worth its boot even with nobody typing.
    has_lost_runner: bool,
    /// When typing will have paused, unless it has.
    pub pause: Option<Instant>,
    /// The compile for trials that waits for that pause, as the machine is crowded.
    pub held: Option<Request>,
    pub side: LiveLane,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Main,
    Side,
}

/// The program that is tried.
struct Subject {
    revision: u64,
    snapshot: Snapshot,
    build: Arc<Build>,
    /// `None` once more than its classes decides what it does.
    behaviour: Option<[u8; 32]>,
    folder: PathBuf,
    /// Those of the live run, if it follows one.
    dice: Option<u64>,
    /// No later text has failed to compile, or been kept from running.
    is_current: bool,
}

struct Running {
    id: RunId,
    lane: Lane,
    index: usize,
    trial: Trial,
    /// How much of its input it has been given.
    given: usize,
    output: Vec<u8>,
    errors: Vec<u8>,
    since: Instant,
}

/// A trial with more input, or that took longer the last time, waits for a pause.
const LARGE_INPUT: usize = 32 << 10;
const SLOW: Duration = Duration::from_millis(150);
const INPUT_CHUNK: usize = 256 << 10;
const KEPT_ERRORS: usize = 4 << 10;

impl Bench {
    pub fn try_first(&mut self, index: usize) {
        self.first = index;
        self.pending.make_contiguous().sort_by_key(|&other| (other != index, other));
    }

    fn is_on(&self, lane: Lane) -> bool {
        self.running.as_ref().is_some_and(|running| running.lane == lane)
    }

    fn is_light(&self, index: usize) -> bool {
        // The first is the one that the user watches, and the one that meets a cold JVM.
        let is_slow = index != self.first && self.slow.contains(&index);
        self.set.trials[index].input.len() <= LARGE_INPUT && !is_slow
    }
}

impl Driver {
    pub(super) fn set_trials(&mut self, set: Trials) {
        self.shelve_trial();
        let bench = &mut self.bench;
        bench.subject.take_if(|_| bench.set.follows_live != set.follows_live);
        if set.trials.is_empty() {
            bench.side = LiveLane::default();
        }
        (bench.set, bench.first, bench.slow) = (set, 0, HashSet::new());
        self.begin_round();
        self.announce_round();
    }

    pub(super) fn note_typing(&mut self) {
        let is_wanted = self.launcher.settings.interactive && !self.bench.set.trials.is_empty();
        self.bench.pause = is_wanted.then(|| Instant::now() + TYPING_PAUSE);
    }

    /// Makes what `request` has compiled to the subject, if the trials are meant for it.
    pub(super) fn offer_for_trials(&mut self, request: &Request, compilation: &Compilation) {
        let how = match (&request.then, &self.bench.set.follows_live) {
            (Then::Trials(invocation), None) => Some((invocation, None)),
            (Then::Live(how), Some(program)) if *program == compilation.program => {
                Some((&how.invocation, Some(how.dice)))
            }
            (Then::Trials(_), Some(_)) | (_, None) => return,
            _ => None,
        };
        let how = how.filter(|_| compilation.build.main.is_some());
        let how = how.map(|(invocation, dice)| (self.folder(invocation), dice));
        if let (Some((Err(error), _)), Then::Trials(_)) = (&how, &request.then) {
            self.outbox.send(Event::Failed(error.to_string()));
        }
        let Some((Ok(folder), dice)) = how else {
            self.bench.subject.iter_mut().for_each(|subject| subject.is_current = false);
            return self.shelve_trial();
        };
        let new = Subject {
            revision: request.revision,
            snapshot: Snapshot { focus: compilation.program.clone(), ..request.snapshot.clone() },
            build: compilation.build.clone(),
            behaviour: Some(compilation.behaviour),
            folder,
            dice,
            is_current: true,
        };
        let is_same = self.bench.subject.as_ref().is_some_and(|old| {
            (old.behaviour, &old.folder, old.dice) == (new.behaviour, &new.folder, new.dice)
        });
        self.bench.subject = Some(new);
        if !is_same {
            self.shelve_trial();
            self.begin_round();
        }
        self.announce_round();
    }

    fn begin_round(&mut self) {
        let bench = &mut self.bench;
        (bench.round, bench.pending) = (bench.round + 1, (0..bench.set.trials.len()).collect());
        bench.reruns = 0;
        bench.try_first(bench.first);
    }

    fn announce_round(&self) {
        let Bench { set, subject, round, .. } = &self.bench;
        if let Some(Subject { revision, is_current: true, .. }) = subject {
            let round = TrialEvent::Round { id: set.id, revision: *revision, round: *round };
            self.outbox.send(Event::Trial(round));
        }
    }

    /// Abandons the running trial, if there is one, to be made again later.
    pub(super) fn shelve_trial(&mut self) {
        if let Some(Running { lane, index, .. }) = self.bench.running.take() {
            self.lane(lane).0.cancel(false);
            self.bench.pending.push_front(index);
        }
    }

    /// Starts the next trial, if its turn has come.
    pub(super) fn advance_trials(&mut self) {
        let bench = &mut self.bench;
        bench.pause.take_if(|pause| *pause <= Instant::now());
        if let Some(request) = bench.held.take_if(|_| bench.pause.is_none()) {
            // So that the driver does not sleep before the compiler has its job.
            bench.pause = Some(Instant::now());
            self.compiler.push(Job::Compile(request, Vec::new()));
        }
        let Some(subject) = bench.subject.as_ref().filter(|subject| subject.is_current) else {
            return;
        };
        let (lane, is_warm) = match &self.present {
            _ if bench.running.is_some() || self.compiler.is_busy() => return,
            None | Some(Present { kind: RunKind::Full, .. }) => (Lane::Main, self.live.is_idle()),
            Some(_) if self.live.is_resting() => {
                (Lane::Side, bench.side.is_idle() || !bench.side.is_prepared())
            }
            Some(_) => return,
        };
        let has_room = LazyCell::new(|| is_warm && !sys::scheduling::is_crowded());
        let is_due = |&index: &usize| bench.pause.is_none() || *has_room && bench.is_light(index);
        let next = bench.pending.iter().position(is_due);
        let Some(index) = next.and_then(|next| bench.pending.remove(next)) else { return };
        let trial = bench.set.trials[index].clone();
        let run = Run {
            build: subject.build.clone(),
            arguments: trial.arguments.clone(),
            dice: subject.dice.unwrap_or_else(new_dice),
            probes: Probes::Off,
            piped: true,
        };
        let boot = self.launcher.live(subject.folder.clone());
        if lane == Lane::Main {
            bench.side = LiveLane::default();
        }
        self.runs += 1;
        bench.running = Some(Running {
            id: RunId(self.runs),
            lane,
            index,
            trial,
            given: 0,
            output: Vec::new(),
            errors: Vec::new(),
            since: Instant::now(),
        });
        let (runners, launcher) = self.lane(lane);
        let news = runners.start(launcher, boot, run);
        self.route(lane, news);
    }

    /// Takes a message from a live runner, or `None` for its end.
    pub(super) fn take_from_runner(&mut self, lane: Lane, message: Option<FromRunner>) {
        self.bench.has_lost_runner |= message.is_none();
        if let Some(running) = self.bench.running.as_mut().filter(|running| running.lane == lane) {
            match message {
                // Nobody could stop a trial that sleeps for ever, so its sleep counts.
                Some(FromRunner::Resting(_)) => return,
                Some(FromRunner::Begun) => {
                    running.since = Instant::now();
                    if self.launcher.settings.interactive || self.bench.has_lost_runner {
                        self.live.replenish(&self.launcher);
                    }
                }
                _ => {}
            }
        }
        let (runners, launcher) = self.lane(lane);
        let news = runners.take(launcher, message);
        self.route(lane, news);
    }

    pub(super) fn expire_runner(&mut self, lane: Lane) {
        let (runners, launcher) = self.lane(lane);
        let news = runners.expire(launcher);
        self.route(lane, news);
    }

    /// Answers the trial `run`, if it still waits for a class that it asked for by name.
    pub(super) fn found_for_trial(&mut self, run: RunId, found: Option<Compilation>) {
        let Some(running) = self.bench.running.as_ref().filter(|running| running.id == run) else {
            return;
        };
        let lane = running.lane;
        let (classes, diagnostics) =
            found.map_or_default(|found| (found.build.classes.clone(), found.diagnostics));
        if !classes.is_empty() || !diagnostics.is_empty() {
            self.bench.subject.iter_mut().for_each(|subject| subject.behaviour = None);
        }
        match Outcome::of_broken(&diagnostics) {
            outcome if outcome.ending == Ending::Refused => {
                self.lane(lane).0.cancel(false);
                self.finish_trial(outcome);
            }
            _ => self.lane(lane).0.send(ToRunner::Classes(classes)),
        }
    }

    fn lane(&mut self, lane: Lane) -> (&mut LiveLane, &super::Launcher) {
        (if lane == Lane::Main { &mut self.live } else { &mut self.bench.side }, &self.launcher)
    }

    fn route(&mut self, lane: Lane, news: Option<News>) {
        match news {
            _ if !self.bench.is_on(lane) => self.hear(news.filter(|_| lane == Lane::Main)),
            None => {}
            Some(News::Message(message)) => self.serve_trial(message),
            Some(News::Ended(Outcome { ending: Ending::Crashed(libc::SIGKILL), .. }))
                if self.bench.reruns < RERUNS =>
            {
                self.bench.reruns += 1;
                self.shelve_trial();
            }
            Some(News::Ended(outcome)) => self.finish_trial(outcome),
            Some(News::Failed(cause)) => {
                (self.bench.running, self.bench.subject) = (None, None);
                let message = format!("cannot start a JVM for the cases: {cause}");
                self.outbox.send(Event::not_started(message));
            }
        }
    }

    fn serve_trial(&mut self, message: FromRunner) {
        let Bench { running: Some(running), subject: Some(subject), .. } = &mut self.bench else {
            return;
        };
        let lane = running.lane;
        match message {
            FromRunner::Output(Stream::Stdout, bytes) => {
                running.output.extend(bytes);
                if running.output.len() > running.trial.most_output {
                    let message = format!(
                        "it was stopped after printing {} MB",
                        running.trial.most_output >> 20
                    );
                    self.lane(lane).0.cancel(false);
                    self.finish_trial(Outcome::new(Ending::Stopped(libc::SIGKILL), message));
                }
            }
            FromRunner::Output(_, bytes) => {
                running.errors.extend(bytes);
                running.errors.drain(..running.errors.len().saturating_sub(KEPT_ERRORS));
            }
            FromRunner::WantsInput(_) => {
                let chunk = running.trial.input[running.given..].chunks(INPUT_CHUNK).next();
                running.given += chunk.map_or(0, <[u8]>::len);
                let input = chunk.map_or(ToRunner::EndOfInput, |it| ToRunner::Input(it.to_vec()));
                self.lane(lane).0.send(input);
            }
            FromRunner::WantsClass(class) => {
                let snapshot = subject.snapshot.clone();
                self.compiler.push(Job::Find { run: running.id, snapshot, class });
            }
            _ => {}
        }
    }

    fn finish_trial(&mut self, outcome: Outcome) {
        let bench = &mut self.bench;
        let Some(Running { index, output, errors, since, .. }) = bench.running.take() else {
            return;
        };
        let (elapsed, errors) = (since.elapsed(), String::from_utf8_lossy_owned(errors));
        if elapsed > SLOW {
            bench.slow.insert(index);
        } else {
            bench.slow.remove(&index);
        }
        let tried = Tried { outcome, output: output.into(), errors, elapsed };
        let tried = TrialEvent::Tried { id: bench.set.id, round: bench.round, index, tried };
        self.outbox.send(Event::Trial(tried));
    }
}
