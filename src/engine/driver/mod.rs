//! The engine's thread: it takes commands and workers' messages, and keeps every deadline.

mod fixes;
mod requests;
mod runs;
mod trials;

use std::collections::HashMap;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use crossbeam_channel::{Receiver, Sender, never, select_biased};

use self::requests::LastLive;
use self::runs::{Next, Present};
use self::trials::{Bench, Lane};
use super::answers::Script;
use super::archive::Training;
use super::assist_lane::AssistLane;
use super::bounds::Reach;
use super::compile_lane::CompileLane;
use super::full_lane::FullLane;
use super::launch::Launcher;
use super::live_lane::LiveLane;
use super::{Command, Event, Request, Settings, Streams, support};
use crate::jdk::Jdk;
use crate::protocol::FromJavac;
use crate::sys;

/// How often what a killed runner was doing is done again. It may be what gets its runners killed.
const RERUNS: u32 = 2;

struct Driver {
    compiler: CompileLane,
    assist: AssistLane,
    fixing: fixes::Fixing,
    live: LiveLane,
    full: FullLane,
    bench: Bench,
    present: Option<Present>,
    last_live: Option<LastLive>,
    /// The newest request if it is for a live run, and how many more times it may be made.
    rerun: Option<(Request, u32)>,
    /// Each program's remembered input, by the file that it starts in.
    scripts: HashMap<PathBuf, Script>,
    runs: u64,
    /// The run that starts when the present full run has stopped.
    next: Option<Next>,
    /// The classes that the last run asked for by name.
    found: Vec<String>,
    /// When to boot spares. A full runner is large, so one is kept, for this working folder and
    /// these streams, only once there has been a full run.
    spares_due: Option<(Option<(PathBuf, Streams)>, Instant)>,
    training: Option<Training>,
    outbox: Outbox,
    /// After the lanes, as dropping it waits for their workers.
    launcher: Launcher,
}

/// The way to the caller.
pub struct Outbox {
    pub events: Sender<Event>,
    /// It closes when the engine is dropped.
    pub dropped: Receiver<()>,
}

impl Outbox {
    /// Blocks while the caller is behind.
    fn send(&self, event: Event) {
        select_biased! {
            send(self.events, event) -> _ => {}
            recv(self.dropped) -> _ => {}
        }
    }
}

pub fn drive(settings: Settings, commands: &Receiver<Command>, outbox: Outbox) {
    match prepare(settings, &outbox) {
        Ok(launcher) => {
            let mut driver = Driver {
                compiler: CompileLane::default(),
                assist: AssistLane::default(),
                fixing: fixes::Fixing::default(),
                live: LiveLane::default(),
                full: FullLane::default(),
                bench: Bench::default(),
                present: None,
                last_live: None,
                rerun: None,
                scripts: HashMap::new(),
                runs: 0,
                next: None,
                found: Vec::new(),
                spares_due: None,
                training: Training::start(&launcher),
                outbox,
                launcher,
            };
            // If this fails, the first request tries again and reports it.
            if driver.launcher.settings.interactive {
                let _ = driver.compiler.boot(&driver.launcher);
            }
            while driver.turn(commands) {}
            driver.compiler.save();
            // A command may never last long enough, so it waits. Quitting the IDE must not.
            let waits = !driver.launcher.settings.interactive;
            driver
                .training
                .take_if(|it| waits || it.has_ended())
                .into_iter()
                .for_each(Training::finish);
        }
        Err(error) => outbox.send(Event::Failed(sys::limits::describe(&error))),
    }
}

fn prepare(settings: Settings, outbox: &Outbox) -> anyhow::Result<Launcher> {
    let jdk = Jdk::find(settings.jdk.as_deref())?;
    let reach = Reach::of(&settings, &jdk)?;
    let prepared = match support::cached(&jdk) {
        Some(prepared) => prepared,
        None => {
            outbox
                .send(Event::Progress(format!("preparing Java {} for its first use", jdk.version)));
            // On a thread of its own, so that quitting does not have to wait for it.
            let (sender, built) = crossbeam_channel::bounded(1);
            let for_thread = jdk.clone();
            thread::Builder::new().spawn(move || sender.send(support::build(&for_thread)))?;
            select_biased! {
                recv(built) -> prepared => prepared?.with_context(|| format!("cannot prepare {}", jdk.home.display()))?,
                recv(outbox.dropped) -> _ => anyhow::bail!("the engine was dropped"),
            }
        }
    };
    let java_version = jdk.version.clone();
    let launcher = Launcher::new(settings, jdk, prepared, reach)?;
    outbox.send(Event::Ready { java_version });
    Ok(launcher)
}

impl Driver {
    /// Deals with one thing. Returns false when the engine has been dropped.
    fn turn(&mut self, commands: &Receiver<Command>) -> bool {
        self.keep_deadlines();
        self.training.take_if(|it| it.has_ended()).into_iter().for_each(Training::finish);
        // Every waiting command is taken first, so that only the newest edit is compiled.
        if commands.is_empty()
            && let Some(done) = self.compiler.advance(&self.launcher)
        {
            self.compiled(done);
            return true;
        }
        if commands.is_empty()
            && let Some(refusal) = self.assist.advance(&mut self.compiler, &self.launcher)
        {
            self.helped(refusal);
            return true;
        }
        if commands.is_empty() {
            self.advance_trials();
        }
        let spares = self.spares_due.as_ref().map(|(_, due)| *due);
        let deadlines = [
            self.compiler.deadline(),
            self.assist.deadline(),
            self.live.deadline(),
            self.full.deadline(),
            self.bench.side.deadline(),
            self.bench.pause,
            spares,
        ];
        let timeout = deadlines
            .into_iter()
            .flatten()
            .min()
            .map_or(Duration::MAX, |next| next - Instant::now());
        let compiler = self.compiler.replies().cloned().unwrap_or_else(never);
        let live = self.live.replies().cloned().unwrap_or_else(never);
        let side = self.bench.side.replies().cloned().unwrap_or_else(never);
        let full = self.full.replies().cloned().unwrap_or_else(never);
        let output = self.full.output().cloned().unwrap_or_else(never);
        let news = select_biased! {
            recv(self.outbox.dropped) -> _ => return false,
            recv(commands) -> command => {
                command.into_iter().for_each(|command| self.obey(command));
                None
            }
            recv(compiler) -> reply => {
                self.take_from_javac(reply.ok());
                None
            }
            recv(live) -> message => {
                self.take_from_runner(Lane::Main, message.ok());
                None
            }
            recv(side) -> message => {
                self.take_from_runner(Lane::Side, message.ok());
                None
            }
            recv(full) -> message => self.full.take(message.ok()),
            recv(output) -> output => self.full.take_output(output.ok()),
            default(timeout) => None,
        };
        self.hear(news);
        true
    }

    /// Takes a reply from the compiler's worker, or `None` for its end.
    fn take_from_javac(&mut self, reply: Option<FromJavac>) {
        let (answer, done) = match reply {
            Some(FromJavac::Compiled(compilation)) => {
                (None, self.compiler.take(&mut self.launcher, Some(compilation)))
            }
            Some(FromJavac::Helped(help)) => (self.assist.take(help), None),
            Some(FromJavac::ClassIndex(bytes)) => {
                // Without it, the next start only has to find the classes again.
                let _ = self.launcher.class_index().map(|it| sys::files::save_private(&it, &bytes));
                return;
            }
            None => (self.assist.lose_worker(), self.compiler.take(&mut self.launcher, None)),
        };
        answer.into_iter().for_each(|answer| self.helped(answer));
        done.into_iter().for_each(|done| self.compiled(done));
    }

    /// This comes before each turn, as a flood of output would never let the wait time out.
    fn keep_deadlines(&mut self) {
        let is_due =
            |deadline: Option<Instant>| deadline.is_some_and(|deadline| deadline <= Instant::now());
        // A reply that waits unread was in time, however long the caller has held this thread up.
        let is_silent = self.compiler.replies().is_none_or(Receiver::is_empty);
        if is_due(self.compiler.deadline())
            && is_silent
            && let Some(done) = self.compiler.expire()
        {
            self.assist.lose_worker().into_iter().for_each(|answer| self.helped(answer));
            self.compiled(done);
        }
        if is_due(self.assist.deadline()) && is_silent {
            self.assist.expire(&mut self.compiler);
        }
        if is_due(self.live.deadline()) {
            self.expire_runner(Lane::Main);
        }
        if is_due(self.bench.side.deadline()) {
            self.expire_runner(Lane::Side);
        }
        if is_due(self.full.deadline()) {
            let news = self.full.expire(&self.launcher);
            self.hear(news);
        }
        if let Some((full, _)) = self.spares_due.take_if(|(_, due)| is_due(Some(*due))) {
            self.live.replenish(&self.launcher);
            full.into_iter().for_each(|(folder, streams)| self.prepare_full(folder, &streams));
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Submit(request) => self.submit(request),
            Command::Ask(id, question) => self.assist.push(id, question),
            Command::Input(input) => self.input(input),
            Command::SetAnswers(program, answers) => {
                self.scripts.entry(program).or_default().replace(answers);
                self.outdate_last_live();
            }
            Command::SetTrials(trials) => self.set_trials(trials),
            Command::TryFirst(index) => self.bench.try_first(index),
            Command::Resize { rows, columns } => self.full.resize((rows, columns)),
            Command::Stop(signal) => {
                self.compiler.cancel_runs();
                (self.next, self.rerun) = (None, None);
                self.stop(signal);
            }
        }
    }
}
