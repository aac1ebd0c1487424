//! The session's thread: it joins the watcher, the engine and the user's commands.

mod policy;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use crossbeam_channel::{Receiver, Sender, at, never, select_biased};

use self::policy::{Cause, Step};
use super::own_files::OwnFiles;
use super::scope::Scope;
use super::session::{Command, Kind, News, Plan};
use super::survey::Subject;
use super::watcher::{Sighting, Watcher};
use crate::engine::{Compiled, Engine, Event, Input, Settings};
use crate::program::{Ending, missing_file};

pub struct Reloader {
    plan: Plan,
    engine: Engine,
    watcher: Watcher,
    own: OwnFiles,
    scope: Scope,
    /// What the watcher was last given, and how many such sets it has yet to confirm.
    subjects: BTreeSet<Subject>,
    unconfirmed: usize,
    step: Step,
    /// That of the last request.
    revision: u64,
    /// The files that have changed since the present step began, if a check is wanted.
    changed: Option<BTreeSet<PathBuf>>,
    /// What calls for a reload that has not been made yet.
    cause: Option<Cause>,
    /// The user has asked for a restart since the present step began.
    is_asked: bool,
    /// The last compile that was shown, and whether javac has had other text since.
    shown: Option<Compiled>,
    is_stale: bool,
    is_paused: bool,
    replays: bool,
    has_run: bool,
    is_running: bool,
    /// When to stop waiting for the program's shutdown hooks.
    quitting: Option<Instant>,
    news: Sender<News>,
}

const LAST_WORDS: Duration = Duration::from_secs(1);

impl Reloader {
    /// Returns when asked to quit, or with what keeps every run from starting.
    pub fn run(plan: Plan, commands: &Receiver<Command>, news: Sender<News>) -> anyhow::Result<()> {
        let (engine, events) =
            Engine::start(Settings { interactive: true, ..plan.settings.clone() });
        let own = OwnFiles::default();
        let (watcher, sightings) = Watcher::start(plan.poll, own.clone())?;
        let data = plan.input().into_iter().chain(&plan.also).cloned().collect();
        let mut reloader = Self {
            scope: Scope::new(plan.file.clone(), data),
            replays: plan.kind == Kind::Live,
            plan,
            engine,
            watcher,
            own,
            subjects: BTreeSet::new(),
            unconfirmed: 0,
            step: Step::Idle,
            revision: 0,
            changed: Some(BTreeSet::new()),
            cause: None,
            is_asked: false,
            shown: None,
            is_stale: false,
            is_paused: false,
            has_run: false,
            is_running: false,
            quitting: None,
            news,
        };
        reloader.widen();
        let mut is_ready = false;
        while reloader.quitting.is_none() || reloader.is_running {
            reloader.advance();
            select_biased! {
                recv(reloader.quitting.map_or_else(never, at)) -> _ => break,
                recv(commands) -> command => reloader.obey(command?),
                recv(sightings) -> sighting => reloader.see(sighting.context("the watcher stopped")?),
                recv(events) -> event => match event.context("the engine stopped")? {
                    Event::Ready { .. } => is_ready = true,
                    Event::Failed(cause) if !is_ready => bail!(cause),
                    event => reloader.hear(event),
                },
            }
        }
        Ok(())
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Restart { replay } => (self.is_asked, self.replays) = (true, replay),
            Command::Pause(is_paused) => self.is_paused = is_paused,
            Command::Input(input) => self.engine.input(input),
            Command::Resize { rows, columns } => self.engine.resize(rows, columns),
            Command::Quit(signal) => {
                self.quitting.get_or_insert_with(|| Instant::now() + LAST_WORDS);
                self.step = Step::Idle;
                self.engine.stop(signal);
            }
        }
    }

    fn see(&mut self, sighting: Sighting) {
        match sighting {
            Sighting::Changed(files) => {
                if self.is_paused && self.cause_among(&files).is_some() {
                    self.tell(News::HeldBack);
                }
                self.changed.get_or_insert_default().extend(files);
            }
            Sighting::Watching => self.unconfirmed -= 1,
            Sighting::Polling(why) => self.tell(News::Remark(format!("polling, as {why}"))),
        }
    }

    fn hear(&mut self, event: Event) {
        match event {
            Event::Progress(words) => self.tell(News::Remark(words)),
            Event::Failed(why) => self.fail(why),
            Event::Compiled(compiled) => self.compiled(compiled),
            Event::Swap { result, .. } => self.swapped(result),
            Event::Called { .. } => self.tell(News::Called),
            Event::Started { .. } => self.started(),
            Event::Output { stream, bytes, .. } => self.tell(News::Output(stream, bytes)),
            Event::Waiting { secret, .. } => self.tell(News::Waiting { secret }),
            Event::MissingFile { name, folder, .. } => {
                self.tell(News::Missing(missing_file(&name, &folder)));
            }
            Event::Values { values, .. } if self.is_running => self.tell(News::Values(values)),
            Event::Wrote { file, .. } => self.own.add(&file),
            Event::Finished { outcome, elapsed, .. } => {
                self.is_running = false;
                self.own.run_ended();
                let is_superseded = matches!(self.step, Step::Starting(_))
                    && matches!(outcome.ending, Ending::Stopped(_));
                self.tell(News::Finished { outcome, elapsed, is_superseded });
            }
            Event::Ready { .. }
            | Event::Helped { .. }
            | Event::Moved { .. }
            | Event::Answers { .. }
            | Event::Values { .. }
            | Event::Trial(_)
            | Event::Steps { .. } => {}
        }
    }

    fn started(&mut self) {
        let reason = match std::mem::replace(&mut self.step, Step::Idle) {
            Step::Starting(reason) if self.has_run => Some(reason),
            _ => None,
        };
        (self.has_run, self.is_running, self.cause) = (true, true, None);
        self.tell(News::Started(reason));
        // A full run reads the file itself.
        if let Some(input) = self.plan.input().filter(|_| self.plan.kind == Kind::Live) {
            let bytes = std::fs::read(input).ok().filter(|bytes| !bytes.is_empty());
            bytes.into_iter().for_each(|bytes| self.engine.input(Input::Bytes(bytes)));
            self.engine.input(Input::End);
        }
    }

    /// Brings the watcher in step with the scope, and says whether it has more to watch.
    fn widen(&mut self) -> bool {
        let subjects = self.scope.subjects();
        let has_more = !subjects.is_subset(&self.subjects);
        if subjects != self.subjects {
            self.watcher.watch(subjects.clone());
            (self.subjects, self.unconfirmed) = (subjects, self.unconfirmed + 1);
        }
        has_more
    }

    /// Blocks while the caller is behind.
    fn tell(&self, news: News) {
        // The session takes all news until this thread has ended.
        let _ = self.news.send(news);
    }
}
