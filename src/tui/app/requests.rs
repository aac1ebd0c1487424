//! What the IDE asks of the engine, and what it knows of the run on show.

use std::collections::VecDeque;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::App;
use super::outcome::Finish;
use crate::engine::{
    Engine, FullRun, Input, Invocation, LiveRun, Request, RunId, RunKind, Streams, Then, new_dice,
};
use crate::program::{Entry, LineMap, Snapshot, Source};
use crate::text::Position;
use crate::tui::action::Action;
use crate::tui::disk::DocumentId;
use crate::tui::document::Document;
use crate::tui::layout::Pane;
use crate::tui::tone::{Note, Tone};

/// How many requests are remembered for the answers that may still come.
const REMEMBERED_REQUESTS: usize = 256;

pub struct Runs {
    pub(super) engine: Engine,
    /// Something has changed since the last request.
    pub(super) is_wanted: bool,
    pub(super) sent: VecDeque<Sent>,
    /// The first revision that holds the program as it is on screen.
    pub(super) current_from: u64,
    /// The source that is compiled: the last one that the user looked at.
    subject: Option<DocumentId>,
    /// No run has been shown since the user turned to it.
    pub(super) is_new_subject: bool,
    pub(super) run: Option<Run>,
    pub(super) full: Full,
    /// What the last compile found, and how long it took.
    pub(super) entry: Option<Entry>,
    pub sources: Vec<PathBuf>,
    pub(super) compile_time: Duration,
    /// The status line's word on the last run that waited or ended.
    pub(super) verdict: Note,
    pub java_version: Option<String>,
    pub(super) is_paused: bool,
    /// The engine has given up, as it does without a JDK.
    pub is_engine_gone: bool,
    kernel_guards: bool,
    dice: u64,
}

/// A request, with the revision that each buffer had in it.
#[derive(Clone)]
pub(super) struct Sent {
    pub revision: u64,
    pub subject: DocumentId,
    pub buffers: Vec<(DocumentId, u64)>,
    pub runs: bool,
}

pub(super) struct Run {
    pub id: RunId,
    pub kind: RunKind,
    pub program: PathBuf,
    /// The newest request that it stands for.
    pub request: Option<Sent>,
    pub moved: LineMap,
    pub is_waiting: bool,
    /// The user has asked it to stop.
    pub is_stopping: bool,
    pub is_over: bool,
    pub missing_files: Vec<(String, PathBuf)>,
    /// `None` while it goes on, and if it was superseded.
    pub finish: Option<Finish>,
}

/// A full run owns the output pane from the key that asks for it until the edit after its end.
#[derive(PartialEq, Eq)]
pub(super) enum Full {
    No,
    Asked { revision: u64, typed: Vec<Input> },
    Running,
    Ended,
}

impl Runs {
    pub(super) fn new(engine: Engine) -> Self {
        Self {
            engine,
            is_wanted: false,
            sent: VecDeque::new(),
            current_from: 0,
            subject: None,
            is_new_subject: true,
            run: None,
            full: Full::No,
            entry: None,
            sources: Vec::new(),
            compile_time: Duration::ZERO,
            verdict: Tone::Quiet.note("starting Java…"),
            java_version: None,
            is_paused: false,
            is_engine_gone: false,
            kernel_guards: Engine::kernel_guards(),
            dice: new_dice(),
        }
    }

    pub(super) fn last_revision(&self) -> u64 {
        self.sent.back().map_or(0, |sent| sent.revision)
    }

    pub(super) fn request(&self, revision: u64) -> Option<&Sent> {
        self.sent.iter().rfind(|sent| sent.revision == revision)
    }

    pub(super) fn shown_request(&self) -> Option<&Sent> {
        self.run.as_ref()?.request.as_ref()
    }

    pub(super) fn active(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| !run.is_over)
    }

    pub(super) fn takes_input(&self) -> bool {
        matches!(self.full, Full::Asked { .. }) || self.active().is_some()
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.active().is_some_and(|run| run.is_waiting)
    }

    pub(super) fn stop_waiting(&mut self) {
        if let Some(run) = &mut self.run {
            run.is_waiting = false;
        }
    }

    /// The remembered line that the run on show threw after reading.
    pub(super) fn failed_on(&self) -> Option<usize> {
        self.run.as_ref()?.finish.as_ref()?.failed_on()
    }
}

impl App {
    pub(super) fn subject(&self) -> Option<&Document> {
        self.documents.get(self.index_of(self.runs.subject?)?).filter(|document| document.is_source)
    }

    /// Whether the text may not run until the user edits it or asks.
    pub(super) fn awaits_trust(&self) -> bool {
        !self.runs.kernel_guards && self.subject().is_some_and(|document| !document.is_trusted)
    }

    /// The user has turned to this source.
    pub(super) fn look_at(&mut self, id: DocumentId) {
        if self.runs.subject.replace(id) == Some(id) {
            return;
        }
        (self.runs.is_wanted, self.runs.is_new_subject) = (true, true);
        // Following a full run's stack trace into another of its files must not end its showing.
        if !self
            .subject()
            .is_some_and(|subject| self.runs.sources.iter().any(|s| s == subject.path()))
        {
            self.program_changed(Instant::now());
        }
    }

    /// What would run is no longer what ran.
    pub(super) fn program_changed(&mut self, now: Instant) {
        if self.runs.full == Full::Ended {
            self.runs.full = Full::No;
        }
        self.source_changed(now);
    }

    /// The same, but not by the user's hand: a full run itself may have done it.
    pub(super) fn source_changed(&mut self, now: Instant) {
        (self.runs.is_wanted, self.runs.current_from) = (true, self.runs.last_revision() + 1);
        if self.runs.full == Full::No && self.runs.run.is_some() {
            self.output.outdate(now);
        }
    }

    pub(super) fn submit_if_wanted(&mut self) {
        if !self.runs.is_wanted {
            return;
        }
        let is_live = self.runs.full == Full::No && !self.runs.is_paused && !self.awaits_trust();
        let live =
            LiveRun { invocation: self.invocation(), dice: self.runs.dice, remember_input: true };
        self.submit(if is_live { Then::Live(live) } else { Then::Nothing });
    }

    pub(super) fn run_in_full(&mut self, replay: bool) {
        if self.subject().is_none() {
            return self.say(Tone::Warning, "Only a Java file can be run");
        }
        if self.runs.is_engine_gone {
            return self.say(Tone::Error, "Cannot run: the output pane says why");
        }
        self.trust_subject();
        self.problems.reveal();
        let replay = replay || self.program().is_some_and(|program| program.always_replays);
        self.submit(Then::Full(FullRun {
            invocation: self.invocation(),
            streams: Streams::Pty,
            replay,
            remember: false,
        }));
        self.runs.full = Full::Asked { revision: self.runs.last_revision(), typed: Vec::new() };
        self.output.clear_input();
        self.focus_on(Pane::Output);
    }

    /// Starts a new live run, even though the text is as it was.
    pub(super) fn run_live_again(&mut self) {
        if self.runs.full == Full::Running {
            self.stop();
        }
        self.retire_live_run();
        self.trust_subject();
        (self.runs.full, self.runs.is_paused) = (Full::No, false);
        self.output.clear_input();
        self.program_changed(Instant::now());
    }

    /// A file that the program may read has been saved.
    pub(super) fn data_changed(&mut self) {
        self.retire_live_run();
        self.source_changed(Instant::now());
    }

    /// Keeps the last live run from standing for the next request.
    fn retire_live_run(&self) {
        if let Some(path) = self.program_path() {
            let answers = self.answers().cloned().unwrap_or_default();
            self.runs.engine.set_answers(path.to_owned(), answers);
        }
    }

    pub(super) fn roll_dice(&mut self) {
        self.runs.dice = new_dice();
        self.program_changed(Instant::now());
        self.say(Tone::Success, "New dice: live runs get other random numbers");
    }

    pub(super) fn toggle_pause(&mut self) {
        self.runs.is_paused = !self.runs.is_paused;
        if !self.runs.is_paused {
            self.run_live_again();
        } else if self.runs.active().is_some_and(|run| run.kind == RunKind::Live) {
            self.stop();
        }
    }

    pub(super) fn stop(&mut self) {
        if !self.runs.takes_input() {
            let quit = self.keymap.mention(Action::Quit);
            return self.say(Tone::Quiet, format!("Nothing is running. {quit} quits jlive"));
        }
        if let Some(run) = &mut self.runs.run {
            run.is_stopping = true;
        }
        self.runs.engine.stop(crate::sys::terminal::INTERRUPT);
        self.call_off_full_run();
    }

    /// Where a place in the text of `request` is in the text on screen.
    pub(super) fn place_now(&self, file: &Path, at: Position, request: Option<&Sent>) -> Position {
        let followed = || {
            let document = self.documents.iter().find(|document| document.path() == file)?;
            let (_, since) = request?.buffers.iter().find(|(id, _)| *id == document.id)?;
            Some(document.text.buffer.follow(at, *since))
        };
        followed().unwrap_or(at)
    }

    fn trust_subject(&mut self) {
        if let Some(index) = self.runs.subject.and_then(|id| self.index_of(id)) {
            self.documents[index].is_trusted = true;
        }
    }

    fn invocation(&self) -> Invocation {
        self.program().map_or_else(Invocation::default, |program| Invocation {
            arguments: program.settings.arguments.clone(),
            folder: program.settings.working_folder.clone(),
        })
    }

    fn submit(&mut self, then: Then) {
        self.runs.is_wanted = false;
        let Some(subject) = self.subject() else { return };
        let sources = || self.documents.iter().filter(|document| document.is_source);
        let source =
            |d: &Document| Source { path: d.path().to_owned(), text: d.text.buffer.text() };
        let snapshot = Snapshot {
            focus: subject.path().to_owned(),
            buffers: sources().map(source).collect(),
            main: self.program().and_then(|program| program.settings.main.clone()),
            find_user: true,
        };
        let sent = Sent {
            revision: self.runs.last_revision() + 1,
            subject: subject.id,
            buffers: sources()
                .map(|document| (document.id, document.text.buffer.revision()))
                .collect(),
            runs: !matches!(then, Then::Nothing),
        };
        self.runs.engine.submit(Request { revision: sent.revision, snapshot, then });
        if self.runs.sent.len() == REMEMBERED_REQUESTS {
            self.runs.sent.pop_front();
        }
        self.runs.sent.push_back(sent);
    }
}
