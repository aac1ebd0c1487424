//! The keys that the bottom line offers.

use super::App;
use super::runs::Full;
use crate::editor::Motion;
use crate::tui::action::{Action, Assistance, CaseAction, ENTER, Stride, Study, TAB};
use crate::tui::layout::Pane;
use crate::tui::popup::Popup;

impl App {
    /// The actions that matter now, the most useful first.
    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        let is_running =
            self.runs.is_waiting() || self.output.is_slow() || self.runs.full == Full::Running;
        let has_answers = self.answers().is_some() && self.runs.full == Full::No;
        let has_cases = self.cases.board.is_some() && self.problems.errors() == 0;
        let could_be_case = has_answers && self.takes_new_case();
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
                (could_be_case, Action::Case(CaseAction::New), "keep as a case"),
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

    /// The bottom line in a course's editor.
    fn course_hints(&self) -> Option<Vec<(bool, Action, &'static str)>> {
        let is_editing = self.pane_has_keyboard(Pane::Editor) && self.stepper.is_none();
        let learning = self.learning.as_ref().filter(|_| is_editing)?;
        let is_passed = learning.checks.look_passed();
        let has_errors = self.problems.errors() > 0;
        Some(vec![
            (self.has_next_field(), TAB, "next field"),
            (self.runs.is_waiting(), Action::NextPane, "answer"),
            (is_passed, Action::Study(Study::Next), "next"),
            (!is_passed, Action::Study(Study::Hint), "hint"),
            (has_errors, Action::Assist(Assistance::Fix), "fix"),
            (self.layout.is_zoomed, Action::Zoom, "all panes"),
            (!self.layout.has_lesson, Action::Study(Study::ToggleLesson), "lesson"),
            (true, Action::Study(Study::List), "exercises"),
            (true, Action::Quit, "quit"),
            (true, Action::Palette, "commands"),
            (!is_passed, Action::Study(Study::Next), "skip"),
            (is_passed, Action::Study(Study::Solution), "solution"),
            (true, Action::Study(Study::Checks), "checks in full"),
            (true, Action::Step, "step"),
            (true, Action::Run, "run"),
        ])
    }
}
