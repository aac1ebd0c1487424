//! Stepping through the run: starting and leaving it, and its keys.

use std::path::Path;
use std::time::Instant;

use super::runs::Full;
use super::{App, Redraw};
use crate::editor::Motion;
use crate::engine::RunId;
use crate::program::Recording;
use crate::text::Position;
use crate::tui::action::{Action, Stride};
use crate::tui::layout::{Layout, Pane, split_title};
use crate::tui::popup::{Dialog, Popup};
use crate::tui::steps::{Binding, Stepper};
use crate::tui::tone::{Note, Tone, count};

impl App {
    /// Runs the text again with every step recorded. `goal` is a line of the output to go to.
    pub(super) fn start_stepping(&mut self, goal: Option<usize>) {
        if self.subject().is_none() {
            return self.say(Tone::Warning, "Only a Java file can be stepped through");
        }
        if self.runs.is_engine_gone {
            return self.say(Tone::Error, "Cannot run: the output pane says why");
        }
        if !matches!(self.runs.full, Full::No | Full::Ended) {
            let stop = self.keymap.mention(Action::CopyOrStop);
            return self.say(Tone::Warning, format!("A full run has no steps; {stop} stops it"));
        }
        self.retire_live_run();
        self.trust_subject();
        self.problems.reveal();
        self.program_changed(Instant::now());
        let usual = std::mem::replace(&mut self.layout, Layout::for_stepping());
        self.stepper = Some(Stepper { goal, ..Stepper::new(self.runs.current_from, usual) });
        self.output.insert_tape();
        self.focus_on(Pane::Editor);
    }

    pub(super) fn stop_stepping(&mut self) {
        let Some(stepper) = self.stepper.take() else { return };
        (self.layout, self.output.tape) = (stepper.usual_layout, None);
        self.output.follow_end();
        // Recording may have slowed the run past its time limit.
        self.runs.is_wanted = true;
        if self.focus == Pane::Problems {
            self.focus_on(Pane::Editor);
        }
    }

    /// A live run has begun, which is the one to step through if it was asked for that.
    pub(super) fn step_through(&mut self, run: RunId, revision: u64) {
        if let Some(old) = self.stepper.take_if(|stepper| revision >= stepper.revision) {
            let fresh = Stepper::new(old.revision, old.usual_layout);
            self.stepper = Some(Stepper { run: Some(run), goal: old.goal, ..fresh });
            self.output.insert_tape();
        }
    }

    pub(super) fn is_stepping_through(&self, run: RunId) -> bool {
        self.stepper.as_ref().is_some_and(|stepper| stepper.run == Some(run))
    }

    pub(super) fn on_steps(&mut self, run: RunId, more: Recording) -> Redraw {
        let Some(stepper) = self.stepper.as_mut().filter(|stepper| stepper.run == Some(run)) else {
            return Redraw::No;
        };
        if stepper.extend(more) {
            self.go_to_step(0);
        }
        Redraw::Paced
    }

    /// The recorded run waits or has ended.
    pub(super) fn on_recorded(&mut self, run: RunId) {
        let stepper = self.stepper.as_mut().filter(|stepper| stepper.run == Some(run));
        if let Some(line) = stepper.and_then(|stepper| stepper.goal.take()) {
            self.output.wind(None);
            self.go_to_printer(line);
        }
    }

    pub(super) fn stride(&mut self, stride: Stride) {
        let (file, line) = (self.document().path(), self.buffer().cursor().line);
        let Some(stepper) = &self.stepper else { return self.start_stepping(None) };
        let Some(at) = stepper.at() else { return };
        let (trace, last) = (&stepper.trace, stepper.count() - 1);
        let frame = stepper.stack[stepper.depth];
        let to = match stride {
            Stride::Forward => at + 1,
            Stride::Back => at.saturating_sub(1),
            Stride::Over => trace.over(frame).unwrap_or(last),
            Stride::BackOver => trace.back_over(frame).unwrap_or(0),
            Stride::Out => trace.out(frame).unwrap_or(last),
            Stride::First => 0,
            Stride::Last => last,
            Stride::NextVisit if self.focus == Pane::Output => {
                return match self.output.selection() {
                    Some(marked) => self.go_to_printer(marked.start.entry),
                    None => self.say(Tone::Quiet, "Mark a line of the output first"),
                };
            }
            Stride::NextVisit | Stride::PreviousVisit => {
                let forward = stride == Stride::NextVisit;
                let Some(to) = trace.visit(at, &file.to_string_lossy(), line, forward) else {
                    return self.say(Tone::Quiet, format!("No recorded step is on line {line}"));
                };
                if (forward && to <= at) || (!forward && to >= at) {
                    let (again, end) =
                        if forward { ("later", "first") } else { ("earlier", "last") };
                    self.say(
                        Tone::Quiet,
                        format!("No {again} step is on line {line}; this is its {end}"),
                    );
                }
                to
            }
        };
        self.go_to_step(to);
    }

    pub(super) fn go_to_step(&mut self, step: usize) {
        self.stepper.iter_mut().for_each(|stepper| stepper.go(step));
        self.output.follow_end();
        if self.focus == Pane::Output {
            self.focus_on(Pane::Editor);
        }
        self.show_frame();
    }

    /// Shows the step's output. With the focus it is the whole run's, so any line can be chosen.
    pub(super) fn wind_output(&mut self) {
        if let Some(stepper) = &self.stepper {
            let printed = stepper.frame(0).map_or(0, |step| step.printed);
            self.output.wind((self.focus != Pane::Output).then_some(printed));
        }
    }

    /// Goes to the moment at which a line of the output was printed.
    pub(super) fn go_to_printer(&mut self, entry: usize) {
        let (Some(stepper), Some(offset)) = (&self.stepper, self.output.offset_of(entry)) else {
            return;
        };
        let is_beyond = stepper.trace.steps().last().is_none_or(|last| last.printed <= offset);
        match stepper.trace.printer_of(offset).filter(|_| !(is_beyond && stepper.is_cut)) {
            Some(step) => self.go_to_step(step),
            None => self.say(Tone::Warning, "No step was being recorded when that was printed"),
        }
    }

    pub(super) fn look_at_frame(&mut self, depth: usize) {
        self.stepper.iter_mut().for_each(|stepper| stepper.look_at(depth));
        self.show_frame();
    }

    pub(super) fn go_to_turn(&mut self, turn: usize) {
        let table = self.stepper.as_ref().and_then(|stepper| stepper.table.as_ref());
        if let Some(step) =
            table.and_then(|(turns, _)| turns.first_step(turn.min(turns.count() - 1)))
        {
            self.go_to_step(step);
        }
    }

    pub(super) fn next_table(&mut self) {
        match self.stepper.as_mut().map(Stepper::next_table) {
            None => self.start_stepping(None),
            Some(false) => self.say(Tone::Quiet, "No loop went round in this call or its callers"),
            Some(true) => {}
        }
    }

    /// Says whether the pane of variables took `action`.
    pub(super) fn steps_action(&mut self, action: Action) -> bool {
        let page = split_title(self.areas.problems).1.height.into();
        let (Some(stepper), Some(rows)) = (&self.stepper, action.rows(page)) else { return false };
        if stepper.table.is_none() && matches!(action, Action::Move(Motion::Up | Motion::Down)) {
            self.look_at_frame(stepper.depth.saturating_add_signed(rows));
        } else {
            self.scroll_steps(rows);
        }
        true
    }

    /// Moves through a loop's turns, or scrolls the variables.
    pub(super) fn scroll_steps(&mut self, rows: isize) {
        let page = split_title(self.areas.problems).1.height.into();
        let Some(stepper) = &mut self.stepper else { return };
        match &stepper.table {
            Some((turns, _)) => {
                let turn = stepper.at().and_then(|at| turns.turn_at(at));
                self.go_to_turn(turn.map_or(0, |turn| turn.saturating_add_signed(rows)));
            }
            None => stepper.scroll = Some(stepper.first_variable(page).saturating_add_signed(rows)),
        }
    }

    pub(super) fn open_variables(&mut self) {
        let Some(stepper) = &self.stepper else { return };
        let Some(step) = stepper.frame(stepper.depth) else { return };
        let text = |id| stepper.trace.text(id);
        let describe = |binding: &Binding| {
            let was = binding.was.map(|was| format!("was {}", text(was)));
            let remarks = was.into_iter().chain(stepper.aliases(binding));
            [Tone::Plain.note(format!("{} = {}", text(binding.name), text(binding.value)))]
                .into_iter()
                .chain(remarks.map(|remark| Tone::Quiet.note(format!("  {remark}"))))
        };
        let title = format!("Variables of {}", text(step.method));
        let dialog = Dialog::new(title, stepper.bindings.iter().flat_map(describe));
        self.popups.push(Popup::Dialog(dialog));
    }

    /// Puts the cursor on the line of the frame on show.
    fn show_frame(&mut self) {
        let Some(stepper) = &self.stepper else { return };
        let Some(step) = stepper.frame(stepper.depth) else { return };
        let (file, at) =
            (Path::new(stepper.trace.text(step.file)), Position { line: step.line, column: 1 });
        if file == self.document().path() {
            self.document_mut().text.jump(at);
        } else if self.runs.sources.iter().any(|source| source == file) {
            let focus = self.focus;
            self.go_to(file.to_owned(), at);
            self.focus_on(focus);
        }
    }

    /// The status line's word on the moment on show.
    pub(super) fn step_status(&self, stepper: &Stepper) -> Note {
        let is_over = self.runs.run.as_ref().is_some_and(|run| run.is_over);
        let Some(step) = stepper.frame(0) else {
            return match stepper.run.is_some() && is_over {
                true => {
                    Tone::Warning.note(format!("no step was recorded: {}", self.runs.verdict.text))
                }
                false => Tone::Accent.note("recording the run…"),
            };
        };
        let text = |id| stepper.trace.text(id);
        let mut moment = match step.variables.last().filter(|last| text(last.name) == "return") {
            Some(result) => format!("{} returns {}", stepper.method(step), text(result.value)),
            None => format!("before line {}", step.line),
        };
        if stepper.trace.steps().first().is_some_and(|first| first.thread != step.thread) {
            moment += &format!(" in thread {}", text(step.thread));
        }
        if stepper.at() != Some(stepper.count() - 1) {
            return Tone::Accent.note(moment);
        }
        let end = match &self.problems.of_run {
            _ if stepper.is_cut => Tone::Warning.note(format!(
                "recording stopped after {}; the run went on",
                count(stepper.count(), "step")
            )),
            _ if self.runs.is_waiting() => Tone::Accent.note(format!(
                "it waits for input; {} leaves the steps",
                self.keymap.mention(Action::Back)
            )),
            _ if !is_over => Tone::Accent.note("still recording…"),
            Some(problem) => problem.tone.note(&problem.headline),
            None => self.runs.verdict.tone.note("the run ends here"),
        };
        end.tone.note(format!("{moment} · {}", end.text))
    }
}
