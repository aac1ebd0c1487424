//! What the IDE makes of the engine's events.

use std::time::Instant;

use super::runs::{Aim, Full, Run, Sent};
use super::{App, Redraw};
use crate::engine::{Compiled, Event, RunId, RunKind};
use crate::program::{Diagnostic, Ending, Entry, LineMap, Stream, Swap};
use crate::tui::action::Action;
use crate::tui::disk::Job;
use crate::tui::finish::Finish;
use crate::tui::layout::Pane;
use crate::tui::problems::Problem;
use crate::tui::tone::{Note, Tone};

/// A program that probes for many files is not reported for each.
const MAX_MISSING_FILES: usize = 3;

impl App {
    pub fn on_engine_event(&mut self, event: Event, now: Instant) -> Redraw {
        self.keep_printed(&event);
        match event {
            Event::Progress(text) => self.runs.verdict = Tone::Quiet.note(text),
            Event::Ready { java_version } => self.runs.java_version = Some(java_version),
            Event::Swap { revision, result } => self.on_swap(revision, result),
            Event::Called { run } => {
                if let Some(Run { swap: Some(Swap::Done { called, .. }), .. }) = self.run_mut(run) {
                    *called = true;
                }
            }
            Event::Wrote { .. } => return Redraw::No,
            Event::Trial(event) if self.learning.is_some() => return self.on_check(event),
            Event::Trial(event) => return self.on_trial(event),
            Event::Helped { id, help } => return self.on_helped(id, help, now),
            Event::Values { run, values } => return self.on_values(run, values),
            Event::Steps { run, more } => return self.on_steps(run, more),
            Event::Failed(why) => self.on_failure(why),
            Event::Compiled(compiled) => {
                self.check_exercise(&compiled);
                return self.on_compiled(compiled).max(self.ask_for_fixes(now));
            }
            Event::Started { run, revision, kind } => {
                return self.on_started(run, revision, kind, now);
            }
            Event::Answers { program, answers } => {
                self.on_answers(program, answers);
                return Redraw::Paced;
            }
            Event::Moved { run, revision, lines } => self.on_moved(run, revision, lines),
            Event::Output { run, stream, bytes } => {
                if self.is_stepping_through(run)
                    && let Some(tape) = &mut self.output.tape
                {
                    tape.record(stream, &bytes);
                }
                let Some(run) = self.run_mut(run) else { return Redraw::No };
                run.is_waiting &= stream != Stream::Stdin;
                return if self.output.print(stream, &bytes) { Redraw::Paced } else { Redraw::No };
            }
            Event::Waiting { run: id, secret } => {
                let Some(run) = self.run_mut(id) else { return Redraw::No };
                run.is_waiting = true;
                self.output.is_secret = secret;
                self.output.settle();
                self.describe_run();
                self.show_values();
                self.on_recorded(id);
            }
            Event::MissingFile { run, name, folder } => {
                let Some(Run { missing_files, .. }) = self.run_mut(run) else { return Redraw::No };
                let file = (name, folder);
                if missing_files.len() < MAX_MISSING_FILES && !missing_files.contains(&file) {
                    missing_files.push(file);
                }
                return Redraw::No;
            }
            Event::Finished { run, outcome, elapsed, last_replayed } => {
                let elapsed = elapsed + self.runs.compile_time;
                // A case's input is not to blame, and is not the user's to answer again.
                let is_case = self.program().is_some_and(|program| program.case.is_some());
                let last_replayed = last_replayed.filter(|_| !is_case);
                return self.on_finished(run, Finish { outcome, elapsed, last_replayed });
            }
        }
        Redraw::Now
    }

    pub(super) fn run_mut(&mut self, id: RunId) -> Option<&mut Run> {
        self.runs.run.as_mut().filter(|run| run.id == id)
    }

    fn on_failure(&mut self, why: String) {
        if self.runs.full == Full::Running {
            return self.say(Tone::Error, why);
        }
        self.call_off_full_run();
        self.stop_stepping();
        self.runs.answered = self.runs.last_revision();
        self.runs.verdict = Tone::Error.note("cannot run");
        self.show_no_run(Tone::Error.note(why));
    }

    fn on_compiled(&mut self, compiled: Compiled) -> Redraw {
        let Compiled { revision, program, diagnostics, entry, sources, seen, elapsed, .. } =
            compiled;
        let request = self.runs.request(revision).cloned();
        let earlier = self.runs.sent.iter_mut().take_while(|sent| sent.revision < revision);
        earlier.for_each(|sent| sent.texts.clear());
        if request.as_ref().is_some_and(|request| matches!(request.aim, Aim::Swap { .. })) {
            if entry == Entry::Broken {
                self.say(Tone::Error, "Saved, but not swapped in: it does not compile");
            }
            return Redraw::Now;
        }
        let follow = |diagnostic: Diagnostic| {
            let file = diagnostic.file.clone();
            let mut problem = Problem::from(diagnostic);
            problem.relocate(&file, |at| self.place_now(&file, at, request.as_ref()));
            problem
        };
        let problems = Problem::folding(diagnostics, follow);
        let is_changed = self.problems.compiled(problems, revision >= self.runs.current_from);

        // A source with errors may not get as far as naming all that it uses.
        let is_partial =
            entry == Entry::Broken && sources.iter().all(|s| self.runs.sources.contains(s));
        if sources != self.runs.sources && !is_partial {
            self.disk.send(Job::Watch(sources.clone(), seen));
            self.runs.sources = sources;
        }
        let is_runnable = matches!(entry, Entry::Main { .. });
        let is_shown = self.runs.run.as_ref().is_some_and(|run| run.program == program);
        (self.runs.entry, self.runs.compile_time) = (Some(entry), elapsed);
        if let Some(index) = request.as_ref().and_then(|request| self.index_of(request.subject))
            && self.documents[index].program != program
        {
            // The request went out with another program's arguments.
            self.runs.is_wanted |= self.programs.contains_key(&program);
            if !self.programs.contains_key(&program) {
                self.disk.send(Job::LoadSettings(program.clone()));
            }
            self.documents[index].program = program;
        }

        if is_runnable && request.is_some_and(|request| request.aim == Aim::Run) {
            // The run's own events are a moment away, and bring the next frame.
            return if is_changed { Redraw::Now } else { Redraw::No };
        }
        self.runs.answered = self.runs.answered.max(revision);
        if matches!(self.runs.full, Full::Asked { revision: asked, .. } if asked == revision) {
            self.call_off_full_run();
            match self.runs.entry {
                Some(Entry::Ambiguous(_)) => self.pick_main(),
                _ => self.say(Tone::Error, format!("Not run: {}", self.why_not_run().text)),
            }
        }
        if self.stepper.as_ref().is_some_and(|stepper| revision >= stepper.revision) {
            self.stop_stepping();
            self.say(Tone::Error, format!("No steps: {}", self.why_not_run().text));
        }
        if self.runs.is_new_subject && !is_shown && self.runs.full == Full::No {
            self.show_no_run(Tone::Quiet.note(format!("Not run: {}.", self.why_not_run().text)));
        }
        Redraw::Now
    }

    /// Why the last compile led to no run, as a clause.
    pub(super) fn why_not_run(&self) -> Note {
        let key = |action| self.keymap.mention(action);
        match &self.runs.entry {
            Some(Entry::Missing(why)) => Tone::Warning.note(why),
            Some(Entry::Ambiguous(classes)) => Tone::Warning.note(format!(
                "{} each have a main; {} chooses",
                classes.join(", "),
                key(Action::ChooseMain)
            )),
            Some(Entry::Broken) => Tone::Error.note("the program does not compile"),
            _ if self.awaits_trust() => Tone::Warning.note(format!(
                "this kernel cannot guard a live run; edit the file or press {}",
                key(Action::Run)
            )),
            _ => {
                Tone::Warning.note(format!("live runs are paused; {} resumes", key(Action::Pause)))
            }
        }
    }

    pub(super) fn call_off_full_run(&mut self) {
        if matches!(self.runs.full, Full::Asked { .. }) {
            let is_under_way = self.runs.active().is_some_and(|run| run.kind == RunKind::Full);
            self.runs.full = if is_under_way { Full::Running } else { Full::No };
            self.output.clear_input();
            self.focus_on(Pane::Editor);
        }
    }

    fn show_no_run(&mut self, why: Note) {
        if self.runs.active().is_some() {
            self.stop();
        }
        (self.runs.run, self.problems.of_run) = (None, None);
        self.clear_values();
        self.output.announce(&[why]);
    }

    fn on_started(&mut self, id: RunId, revision: u64, kind: RunKind, now: Instant) -> Redraw {
        let request = self.runs.request(revision).cloned();
        let subject = request.as_ref().and_then(|request| self.index_of(request.subject));
        let program = subject.map_or_default(|index| self.documents[index].program.clone());
        self.output.start(kind, now);
        if self.runs.run.as_ref().is_none_or(|last| last.program != program) {
            self.output.change_program();
        }
        self.runs.run = Some(Run {
            id,
            kind,
            program,
            request: None,
            moved: LineMap::default(),
            is_waiting: false,
            is_stopping: false,
            is_over: false,
            missing_files: Vec::new(),
            swap: None,
            values: None,
            has_values: false,
            finish: None,
        });
        self.stand_for(request);
        if kind == RunKind::Live {
            self.step_through(id, revision);
            return Redraw::No;
        }
        self.clear_values();
        self.problems.of_run = None;
        self.output.confirm();
        match std::mem::replace(&mut self.runs.full, Full::Running) {
            Full::Asked { revision: asked, typed } if asked == revision => {
                typed.into_iter().for_each(|input| self.runs.engine.input(input))
            }
            next @ Full::Asked { .. } => self.runs.full = next,
            _ => {}
        }
        Redraw::Now
    }

    fn on_moved(&mut self, id: RunId, revision: u64, lines: LineMap) {
        let Some(run) = self.run_mut(id) else {
            // That run's output has been put away since.
            if self.runs.full == Full::No && !self.runs.is_paused {
                self.run_live_again();
            }
            return;
        };
        run.moved = lines.clone();
        let has_settled = run.is_waiting || run.finish.is_some();
        self.output.set_moved(lines);
        self.stand_for(self.runs.request(revision).cloned());
        if has_settled {
            self.describe_run();
        }
    }

    /// The run on show is that of `request`.
    pub(super) fn stand_for(&mut self, request: Option<Sent>) {
        let revision = request.as_ref().map(|request| request.revision);
        self.runs.answered = self.runs.answered.max(revision.unwrap_or(0));
        if revision >= Some(self.runs.current_from) {
            self.output.confirm();
            self.runs.is_new_subject = false;
        }
        if let Some(run) = &mut self.runs.run {
            run.request = request;
        }
    }

    fn on_finished(&mut self, id: RunId, finish: Finish) -> Redraw {
        let revision = self.runs.shown_request().map_or(0, |request| request.revision);
        let has_successor =
            self.runs.sent.iter().any(|sent| sent.aim == Aim::Run && sent.revision > revision);
        let Some(run) = self.run_mut(id) else { return Redraw::No };
        let kind = run.kind;
        run.is_over = true;
        let was_stopped = matches!(finish.outcome.ending, Ending::Stopped(_));
        if was_stopped && has_successor && !run.is_stopping {
            self.output.finish();
            return Redraw::No;
        }
        run.finish = Some(finish);
        match self.runs.full {
            Full::Running => self.runs.full = Full::Ended,
            // It was stopped to make way for a live run.
            Full::No if kind == RunKind::Full => self.runs.is_wanted = true,
            _ => {}
        }
        if !self.runs.takes_input() && !self.awaits_live_run() {
            self.output.clear_input();
        }
        self.output.settle();
        self.output.finish();
        self.describe_run();
        self.show_values();
        self.on_recorded(id);
        Redraw::Now
    }
}
