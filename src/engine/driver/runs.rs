//! The present run, from its start to its outcome, whichever lane it is in.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Driver;
use super::requests::LastLive;
use crate::engine::compile_lane::Job;
use crate::engine::feed::{Feed, Portion};
use crate::engine::live_lane::News;
use crate::engine::{Event, Input, Request, RunId, RunKind, Streams, Then, refusal};
use crate::program::{Ending, LineMap, MainMethod, Outcome, Probes, Snapshot, Stream, Swap};
use crate::protocol::{AFTER_OPENING, Compilation, FromRunner, OUTPUT_CHUNK, Run, ToRunner};

pub struct Present {
    pub id: RunId,
    pub kind: RunKind,
    pub revision: u64,
    /// Its focus is the file that the program starts in.
    snapshot: Snapshot,
    folder: PathBuf,
    feed: Feed,
    main: Option<MainMethod>,
    /// The revisions whose swaps it has not answered yet.
    swaps: VecDeque<u64>,
    missing: HashSet<String>,
    /// The bytes of the steps that it has sent.
    recorded: usize,
    /// Moved on by the time that it has waited for the user.
    started: Instant,
    waiting_since: Option<Instant>,
}

/// A run that is about to start.
pub struct Next {
    pub request: Request,
    pub compilation: Compilation,
    pub folder: PathBuf,
}

/// Spares are booted this long after a run starts, which most runs do not last.
const SPARES_DELAY: Duration = Duration::from_millis(15);
/// The most missing files that are reported of one run.
const MISSING_FILES: usize = 5;
/// The most bytes of one run's steps that are passed on, which is more than an honest runner sends.
const RECORDING: usize = 128 << 20;
/// Handing over output that takes longer than this is the reader's doing, not the program's.
const HELD_UP: Duration = Duration::from_millis(50);

impl Driver {
    pub(super) fn start(&mut self, Next { request, compilation, folder }: Next) {
        let Request { revision, snapshot, then } = request;
        let Compilation { program, build, behaviour, .. } = compilation;
        self.shelve_trial();
        self.abandon(libc::SIGKILL);
        self.found.clear();
        if self.launcher.settings.interactive {
            let full = if let Then::Full(how) = &then {
                Some((folder.clone(), how.streams.clone()))
            } else {
                None
            };
            let full = full.or_else(|| self.spares_due.take()?.0);
            let delay = if self.runs == 0 { AFTER_OPENING } else { SPARES_DELAY };
            self.spares_due = Some((full, Instant::now() + delay));
        }
        self.runs += 1;
        let main = build.main.clone();
        let id = RunId(self.runs);
        let run = |arguments, dice, piped, probes| Run {
            build: build.clone(),
            arguments,
            dice,
            piped,
            probes,
        };
        let (kind, feed, news) = match then {
            Then::Nothing | Then::Swap | Then::Trials(_) => return,
            Then::Live(how) => {
                let run = run(
                    how.invocation.arguments.clone(),
                    how.dice,
                    !how.remember_input,
                    how.probes,
                );
                let news = self.live.start(&self.launcher, self.launcher.live(folder.clone()), run);
                let feed = Feed::new(how.remember_input, how.remember_input);
                self.last_live = Some(LastLive {
                    run: id,
                    how,
                    behaviour: Some(behaviour),
                    build,
                    showed_lines: false,
                    values: None,
                    lines: LineMap::default(),
                });
                (RunKind::Live, feed, news)
            }
            Then::Full(how) => {
                let boot = self.launcher.full(folder.clone(), how.streams == Streams::Pty);
                let news = self.full.start(
                    &self.launcher,
                    boot,
                    &how.streams,
                    run(how.invocation.arguments, 0, false, Probes::Off),
                );
                self.last_live = None;
                (RunKind::Full, Feed::new(how.replay, how.remember), news)
            }
        };
        self.scripts.entry(program.clone()).or_default().rewind(&snapshot.buffers);
        let snapshot = Snapshot { focus: program, ..snapshot };
        let (missing, started) = (HashSet::new(), Instant::now());
        self.present = Some(Present {
            id,
            kind,
            revision,
            snapshot,
            folder,
            feed,
            main,
            swaps: VecDeque::new(),
            missing,
            recorded: 0,
            started,
            waiting_since: None,
        });
        self.outbox.send(Event::Started { run: id, revision, kind });
        self.hear(news);
    }

    pub(super) fn stop(&mut self, signal: i32) {
        match self.present.as_ref().map(|present| present.kind) {
            Some(RunKind::Full) => self.full.stop(&self.launcher, signal),
            _ => self.abandon(signal),
        }
    }

    /// Ends the present run, which has asked for a class that breaches the policy.
    pub(super) fn refuse(&mut self, outcome: Outcome) {
        if self.present.as_ref().is_some_and(|present| present.kind == RunKind::Full) {
            return self.full.kill(outcome);
        }
        self.live.cancel(false);
        self.finish(outcome);
    }

    /// Ends the live run, if there is one.
    fn abandon(&mut self, signal: i32) {
        if let Some(present) = &self.present {
            self.live.cancel(present.feed.is_waiting());
            self.finish(Outcome::new(Ending::Stopped(signal), ""));
        }
    }

    pub(super) fn swap(&mut self, request: Request, compilation: Compilation) {
        let is_swappable = self.launcher.settings.interactive && self.next.is_none();
        let is_it = |present: &&mut Present| {
            present.kind == RunKind::Full && present.snapshot.focus == compilation.program
        };
        let result = match self.present.as_mut().filter(is_it).filter(|_| is_swappable) {
            Some(present) if present.main == compilation.build.main => {
                present.snapshot = Snapshot { focus: compilation.program, ..request.snapshot };
                present.swaps.push_back(request.revision);
                return self.full.send(ToRunner::Swap(compilation.build));
            }
            Some(_) => Swap::Refused("the program has another main".to_owned()),
            None => Swap::NotRunning,
        };
        self.outbox.send(Event::Swap { revision: request.revision, result });
    }

    pub(super) fn send(&self, message: ToRunner) {
        match self.present.as_ref().map(|present| present.kind) {
            Some(RunKind::Live) => self.live.send(message),
            Some(RunKind::Full) => self.full.send(message),
            None => {}
        }
    }

    pub(super) fn input(&mut self, input: Input) {
        let Some(present) = &mut self.present else { return };
        let script = self.scripts.entry(present.snapshot.focus.clone()).or_default();
        present.started +=
            present.waiting_since.take().map_or(Duration::ZERO, |since| since.elapsed());
        self.full.set_waiting(false);
        let portion = match present.kind {
            RunKind::Live => present.feed.give(script, input),
            RunKind::Full => Some(present.feed.type_in(script, input)),
        };
        portion.into_iter().for_each(|portion| self.serve(portion));
    }

    pub(super) fn hear(&mut self, news: Option<News>) {
        match news {
            None => {}
            Some(News::Message(message)) => self.relay(message),
            Some(News::Ended(outcome)) => {
                if outcome.ending == Ending::Crashed(libc::SIGKILL)
                    && self.present.as_ref().is_some_and(|present| present.kind == RunKind::Live)
                {
                    self.run_again();
                }
                self.finish(outcome);
            }
            Some(News::Failed(cause)) => {
                let message = format!("cannot start a JVM for the program: {cause}");
                self.outbox.send(Event::not_started(message.clone()));
                self.finish(Outcome::new(Ending::Crashed(libc::SIGABRT), message));
            }
        }
    }

    fn relay(&mut self, message: FromRunner) {
        let Some(present) = &mut self.present else { return };
        let run = present.id;
        match message {
            FromRunner::Output(stream, bytes)
                if stream != Stream::Stdin && bytes.len() <= OUTPUT_CHUNK =>
            {
                if let Some(last) = self.last_live.as_mut().filter(|last| !last.showed_lines) {
                    last.showed_lines = has_frame(&bytes);
                }
                present.feed.printed(&bytes);
                let began = Instant::now();
                self.outbox.send(Event::Output { run, stream, bytes });
                if began.elapsed() > HELD_UP && present.kind == RunKind::Live {
                    self.live.extend(began.elapsed());
                }
            }
            FromRunner::WantsInput(stack) => {
                let script = self.scripts.entry(present.snapshot.focus.clone()).or_default();
                let secret = present.feed.is_secret || self.full.hides_input();
                match present.feed.read(script, stack, present.kind == RunKind::Live) {
                    Some(portion) => self.serve(portion),
                    None => {
                        present.waiting_since = Some(Instant::now());
                        self.full.set_waiting(true);
                        self.outbox.send(Event::Waiting { run, secret });
                    }
                }
            }
            FromRunner::Wrote(name) => self
                .outbox
                .send(Event::Wrote { run, file: present.folder.join(name).components().collect() }),
            FromRunner::Swapped(result) => {
                if let Some(revision) = present.swaps.pop_front() {
                    self.outbox.send(Event::Swap { revision, result });
                }
            }
            FromRunner::Values(values) => {
                self.last_live.iter_mut().for_each(|last| last.values = Some(values.clone()));
                self.publish_values();
            }
            FromRunner::Steps(more) => {
                present.recorded += more.size();
                if present.recorded <= RECORDING {
                    self.outbox.send(Event::Steps { run, more });
                }
            }
            FromRunner::Secret(secret) => present.feed.is_secret = secret,
            FromRunner::Called => self.outbox.send(Event::Called { run }),
            FromRunner::WantsClass(class) => {
                self.compiler.push(Job::Find { run, snapshot: present.snapshot.clone(), class });
            }
            FromRunner::Missing(name)
                if present.missing.len() < MISSING_FILES
                    && present.missing.insert(name.clone()) =>
            {
                self.outbox.send(Event::MissingFile { run, name, folder: present.folder.clone() });
            }
            _ => {}
        }
    }

    fn serve(&self, portion: Portion) {
        let Some(present) = &self.present else { return };
        // A full run's terminal has an echo of its own.
        let echo = portion.bytes.iter().filter(|_| {
            portion.is_lines && present.kind == RunKind::Live && !present.feed.is_secret
        });
        for part in echo.flat_map(|bytes| bytes.chunks(OUTPUT_CHUNK)) {
            self.outbox.send(Event::Output {
                run: present.id,
                stream: Stream::Stdin,
                bytes: part.to_vec(),
            });
        }
        self.send(portion.bytes.map_or(ToRunner::EndOfInput, ToRunner::Input));
        if portion.recorded {
            self.publish_answers(present);
        }
    }

    fn publish_answers(&self, present: &Present) {
        let program = present.snapshot.focus.clone();
        if let Some(script) = self.scripts.get(&program) {
            self.outbox.send(Event::Answers { program, answers: script.answers() });
        }
    }

    fn finish(&mut self, mut outcome: Outcome) {
        let Some(mut present) = self.present.take() else { return };
        if present.feed.close(self.scripts.entry(present.snapshot.focus.clone()).or_default()) {
            self.publish_answers(&present);
        }
        match &mut self.last_live {
            // The next edit should try again, whatever it changes.
            _ if matches!(outcome.ending, Ending::Crashed(_)) => self.last_live = None,
            Some(last) => last.showed_lines |= outcome.place.is_some(),
            None => {}
        }
        refusal::explain_hold(&self.launcher.settings, &present.folder, &mut outcome);
        if matches!(outcome.ending, Ending::Crashed(_)) {
            outcome.message = crate::sys::limits::blame(outcome.message);
        } else if outcome.message.starts_with("java.lang.StackOverflowError") {
            outcome.message.push_str(" (if the recursion does end, -Xss256m gives it more stack)");
        } else if outcome.ending == Ending::OutOfMemory
            && present.kind == RunKind::Live
            && outcome.message.contains("heap space")
        {
            outcome
                .message
                .push_str(&format!(" (a live run has {} MB)", self.launcher.live_memory() >> 20));
        }
        let (elapsed, last_replayed) = (present.started.elapsed(), present.feed.last_replayed);
        self.outbox.send(Event::Finished { run: present.id, outcome, elapsed, last_replayed });
        for revision in present.swaps {
            self.outbox.send(Event::Swap { revision, result: Swap::NotRunning });
        }
        if let Some(next) = self.next.take() {
            self.start(next);
        }
    }
}

/// Whether `output` may hold a frame of a stack trace, which ends as in `:12)`.
fn has_frame(output: &[u8]) -> bool {
    output.split(|&byte| byte == b')').rev().skip(1).any(|before| {
        let digits = before.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        digits > 0 && before[..before.len() - digits].ends_with(b":")
    })
}
