//! What the status line, the output's title and the bottom line say.

use super::App;
use super::runs::Full;
use crate::editor::Motion;
use crate::program::Entry;
use crate::tui::action::{Action, Assistance, CaseAction, ENTER, Stride, TAB};
use crate::tui::layout::Pane;
use crate::tui::popup::Popup;
use crate::tui::tone::{Note, Tone, count};

impl App {
    /// The state of the run. It changes only for what lasts long enough to be read.
    pub fn status(&self) -> Note {
        if let Some(stepper) = &self.stepper {
            return self.step_status(stepper);
        }
        let runs = &self.runs;
        let errors = self.problems.errors();
        let cannot_start = matches!(runs.entry, Some(Entry::Missing(_) | Entry::Ambiguous(_)));
        let is_held_back = runs.entry.is_some() && (runs.is_paused || self.awaits_trust());
        let of_run = || match runs.active() {
            Some(run) if run.is_waiting && self.focus != Pane::Output => {
                let key = self.keymap.mention(Action::NextPane);
                Tone::Accent.note(format!("waiting for input · {key} to answer"))
            }
            Some(run) if !run.is_waiting && (self.output.is_slow() || runs.full != Full::No) => {
                Tone::Accent.note("running…")
            }
            _ => runs.verdict.clone(),
        };
        match runs.full {
            Full::Asked { .. } => Tone::Accent.note("full run: starting…"),
            Full::Running | Full::Ended => {
                let Note { tone, text } = of_run();
                match self.swap_note() {
                    Some(swap) if runs.is_waiting() => {
                        swap.tone.note(format!("{} · {text}", swap.text))
                    }
                    Some(swap) => swap,
                    None => tone.note(format!("full run: {text}")),
                }
            }
            Full::No if self.subject().is_none() => Tone::Quiet.note("no Java file is open"),
            Full::No if errors > 0 => Tone::Error.note(count(errors, "error")),
            Full::No if is_held_back && runs.entry != Some(Entry::Broken) => self.why_not_run(),
            Full::No if cannot_start && !self.problems.is_typing() => self.why_not_run(),
            Full::No if self.output.is_outdated() && runs.run.is_some() => Tone::Quiet
                .note(if self.problems.is_typing() { "typing…" } else { "compiling…" }),
            Full::No => of_run(),
        }
    }

    /// What is worth knowing about the output on show.
    pub fn output_remarks(&self) -> Vec<String> {
        if let Some(tape) = &self.output.tape {
            let extent = if self.focus == Pane::Output { "of the whole run" } else { "so far" };
            let partial = tape.is_partial().then_some("its end only");
            return [extent].into_iter().chain(partial).map(String::from).collect();
        }
        let is_full = self.runs.full != Full::No;
        let is_edited =
            self.runs.shown_request().is_some_and(|sent| sent.revision < self.runs.current_from);
        let mut remarks = Vec::new();
        if let Some(run) =
            self.runs.run.as_ref().filter(|run| run.program != self.document().path())
        {
            remarks.push(crate::tui::document::file_name(&run.program));
        }
        let case = self.cases.board.as_ref().and_then(|board| board.rows.get(board.chosen?));
        remarks.extend(case.filter(|_| !is_full).map(|row| format!("case {}", row.case.name)));
        let flags = [
            (is_full, "full run"),
            (self.program().is_some_and(|program| program.settings.input.is_some()), "input kept"),
            (!is_full && self.runs.is_paused, "paused"),
            (self.output.is_dimmed() && self.runs.run.is_some() || is_full && is_edited, "older"),
        ];
        remarks.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_string()));
        let arguments = self.program().map(|program| &program.settings.arguments);
        if let Some(arguments) = arguments.filter(|arguments| !arguments.is_empty()) {
            remarks.push(format!("arguments: {}", shell_words::join(arguments)));
        }
        remarks
    }

    /// The actions that matter now, the most useful first.
    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        let is_running =
            self.runs.is_waiting() || self.output.is_slow() || self.runs.full == Full::Running;
        let has_answers = self.answers().is_some() && self.runs.full == Full::No;
        let has_cases = self.cases.board.is_some() && self.problems.errors() == 0;
        let has_site = self.problems.list().any(|problem| problem.site.is_some());
        let (has_errors, fix) = (self.problems.errors() > 0, Action::Assist(Assistance::Fix));
        let in_source = self.focus == Pane::Editor;
        let has_table = self.stepper.as_ref().is_some_and(|stepper| stepper.table.is_some());
        let down = Action::Move(Motion::Down);
        let all: &[(bool, Action, &str)] = match (self.popups.last(), self.focus) {
            (Some(Popup::Prompt(prompt)), _) => {
                &[(true, prompt.purpose.accept(), "accept"), (true, Action::Back, "cancel")]
            }
            (Some(Popup::Picker(_)), _) => {
                &[(true, ENTER, "choose"), (true, Action::Back, "close")]
            }
            (Some(Popup::Dialog(dialog)), _) => &[
                (!dialog.choices.is_empty(), ENTER, "choose"),
                (dialog.choices.len() > 1, TAB, "next choice"),
                (dialog.has_more() != (false, false), Action::Move(Motion::PageDown(0)), "more"),
                (true, Action::Back, "close"),
            ],
            _ if self.find.is_open => &[
                (true, ENTER, if self.find.is_replacing { "replace" } else { "next" }),
                (self.find.is_replacing, Action::ReplaceAll, "replace all"),
                (self.find.is_replacing, down, "skip"),
                (true, Action::Move(Motion::Up), "previous"),
                (in_source, TAB, if self.find.is_replacing { "find" } else { "replace" }),
                (true, Action::Back, "close"),
            ],
            (None, Pane::Editor) if self.stepper.is_some() => &[
                (true, Action::Back, "leave"),
                (true, Action::Stride(Stride::Over), "over"),
                (true, Action::Stride(Stride::Out), "out"),
                (true, Action::Stride(Stride::NextVisit), "to line"),
                (true, Action::LoopTable, if has_table { "next" } else { "loop" }),
                (true, Action::NextPane, "next pane"),
                (true, Action::Stride(Stride::First), "first"),
                (true, Action::Stride(Stride::Last), "last"),
                (true, Action::OpenValues, "variables in full"),
            ],
            (None, Pane::Output) if self.stepper.is_some() => &[
                (true, Action::Back, "editor"),
                (true, Action::Move(Motion::Up), "mark a line"),
                (true, Action::Stride(Stride::NextVisit), "to when it was printed"),
                (true, Action::NextPane, "next pane"),
            ],
            (None, Pane::Problems) if self.stepper.is_some() => &[
                (true, Action::Back, "editor"),
                (true, down, if has_table { "next turn" } else { "caller" }),
                (true, Action::LoopTable, if has_table { "next" } else { "loop" }),
                (true, Action::Zoom, "zoom"),
                (!has_table, Action::OpenValues, "in full"),
                (!has_table, Action::Move(Motion::PageDown(0)), "more"),
            ],
            (None, Pane::Editor) => &[
                (self.has_next_field(), TAB, "next field"),
                (self.runs.is_waiting(), Action::NextPane, "answer"),
                (self.runs.failed_on().is_some(), Action::AnswerAgain, "answer again"),
                (has_cases, Action::Case(CaseAction::Next), "next case"),
                (has_cases, Action::Case(CaseAction::List), "cases"),
                (has_answers && self.cases.board.is_none(), Action::StartOver, "start over"),
                (is_running && !self.runs.is_waiting(), Action::CopyOrStop, "stop"),
                (
                    has_site && (!has_answers || self.cases.board.is_some()),
                    Action::NextProblem,
                    "problem",
                ),
                (has_errors, fix, "fix"),
                (self.layout.is_zoomed, Action::Zoom, "all panes"),
                (true, Action::Run, "run"),
                (true, Action::Save, "save"),
                (true, Action::Quit, "quit"),
                (true, Action::Palette, "commands"),
                (true, Action::Step, "step"),
                (true, Action::Find, "find"),
                (true, Action::Open, "open"),
                (true, Action::Assist(Assistance::Complete), "complete"),
                (!self.runs.is_waiting(), Action::NextPane, "next pane"),
                (!self.values.is_hidden, Action::OpenValues, "line's values"),
                (
                    true,
                    Action::ToggleValues,
                    if self.values.is_hidden { "show values" } else { "hide values" },
                ),
            ],
            (None, Pane::Output) => &[
                (true, Action::Back, "editor"),
                (self.runs.takes_input(), Action::EndInput, "end input"),
                (self.runs.takes_input(), Action::CopyOrStop, "stop"),
                (has_answers, Action::AnswerAgain, "answer again"),
                (has_answers, Action::StartOver, "start over"),
                (true, Action::Run, "run"),
                (true, Action::Find, "find"),
                (true, Action::Zoom, "zoom"),
                (true, Action::NextPane, "next pane"),
            ],
            (None, Pane::Problems) => &[
                (has_site, ENTER, "go to it"),
                (has_errors, fix, "fix"),
                (has_site, Action::Assist(Assistance::Describe), "in full"),
                (true, Action::Back, "editor"),
                (true, Action::Zoom, "zoom"),
                (true, Action::NextPane, "next pane"),
            ],
        };
        let in_course = self.course_hints();
        (in_course.as_deref().unwrap_or(all).iter())
            .filter(|(holds, ..)| *holds)
            .map(|(_, action, label)| (*action, *label))
            .collect()
    }
}
