//! What the IDE asks of the engine.

use std::path::Path;
use std::time::Instant;

use super::App;
use super::runs::{Aim, Full, Sent};
use crate::engine::{FullRun, Invocation, LiveRun, Request, RunKind, Streams, Then, new_dice};
use crate::program::{Probes, Snapshot, Source};
use crate::text::Position;
use crate::tui::action::Action;
use crate::tui::disk::DocumentId;
use crate::tui::document::Document;
use crate::tui::layout::Pane;
use crate::tui::tone::Tone;

/// How many requests are remembered for the answers that may still come.
const REMEMBERED_REQUESTS: usize = 256;

impl App {
    pub(super) fn subject(&self) -> Option<&Document> {
        self.documents.get(self.index_of(self.runs.subject?)?).filter(|document| document.is_source)
    }

    /// Whether the text may not run until the user edits it or asks.
    pub(super) fn awaits_trust(&self) -> bool {
        !self.runs.kernel_guards && self.subject().is_some_and(|document| !document.is_trusted)
    }

    fn runs_live(&self) -> bool {
        self.runs.full == Full::No && !self.runs.is_paused && !self.awaits_trust()
    }

    /// Whether the text on screen is on its way to a live run.
    pub(super) fn awaits_live_run(&self) -> bool {
        let runs = &self.runs;
        let is_asked = runs.is_wanted || runs.last_revision() > runs.answered;
        is_asked && self.runs_live() && self.subject().is_some() && !runs.is_engine_gone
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
        self.stop_stepping();
        self.values.outdate(now);
        self.outdate_verdicts(now);
        self.outdate_checks(now);
        (self.runs.is_wanted, self.runs.current_from) = (true, self.runs.last_revision() + 1);
        if self.runs.full == Full::No && self.runs.run.is_some() {
            self.output.outdate(now);
        }
    }

    pub(super) fn submit_if_wanted(&mut self) {
        // A step into another file must not replace the run that it belongs to.
        if !self.runs.is_wanted
            || self.stepper.as_ref().is_some_and(|stepper| stepper.run.is_some())
        {
            return;
        }
        let is_live = self.stepper.is_some() || self.runs_live();
        let live = LiveRun {
            invocation: self.invocation(),
            dice: self.runs.dice,
            remember_input: true,
            probes: match self.stepper {
                Some(_) => Probes::Steps,
                None if self.values.is_hidden => Probes::Off,
                None => Probes::Values,
            },
        };
        self.submit(if is_live { Then::Live(live) } else { Then::Nothing });
    }

    pub(super) fn run_in_full(&mut self, replay: bool) {
        if self.subject().is_none() {
            return self.say(Tone::Warning, "Only a Java file can be run");
        }
        if self.runs.is_engine_gone {
            return self.say(Tone::Error, "Cannot run: the output pane says why");
        }
        self.stop_stepping();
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

    /// Something that the program may read has changed.
    pub(super) fn data_changed(&mut self) {
        self.retire_live_run();
        self.source_changed(Instant::now());
    }

    /// Keeps the last live run from standing for the next request.
    pub(super) fn retire_live_run(&self) {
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
            let document = self.document_of(file)?;
            let (_, since) = request?.buffers.iter().find(|(id, _)| *id == document.id)?;
            Some(document.text.buffer.follow(at, *since))
        };
        followed().unwrap_or(at)
    }

    pub(super) fn trust_subject(&mut self) {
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
        let snapshot = self.snapshot(subject);
        if matches!(then, Then::Full(_)) {
            self.runs.in_full = Some(snapshot.clone());
        }
        let aim = if matches!(then, Then::Nothing) { Aim::Compile } else { Aim::Run };
        self.send(snapshot, then, aim);
    }

    pub(super) fn snapshot(&self, focus: &Document) -> Snapshot {
        let source =
            |d: &Document| Source { path: d.path().to_owned(), text: d.text.buffer.text() };
        Snapshot {
            focus: focus.path().to_owned(),
            buffers: self.sources().map(source).collect(),
            main: self.program().and_then(|program| program.settings.main.clone()),
            find_user: true,
            generated: None,
        }
    }

    fn sources(&self) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(|document| document.is_source)
    }

    pub(super) fn send(&mut self, snapshot: Snapshot, then: Then, aim: Aim) {
        let Some(subject) = self.runs.subject else { return };
        let sent = Sent {
            revision: self.runs.last_revision() + 1,
            subject,
            buffers: self
                .sources()
                .map(|document| (document.id, document.text.buffer.revision()))
                .collect(),
            texts: snapshot.buffers.clone(),
            aim,
        };
        self.runs.engine.submit(Request { revision: sent.revision, snapshot, then });
        if self.runs.sent.len() == REMEMBERED_REQUESTS {
            self.runs.sent.pop_front();
        }
        self.runs.sent.push_back(sent);
    }
}
