//! The output pane's keys: typing a program's input, and going back on input that is remembered.

use std::path::PathBuf;

use super::App;
use super::runs::Full;
use crate::config::ProgramSettings;
use crate::editor::{Edit, Motion};
use crate::engine::{Answers, Input};
use crate::text::Position;
use crate::tui::action::{Action, ENTER};
use crate::tui::layout::Pane;
use crate::tui::output::links;
use crate::tui::popup::{Popup, Purpose};
use crate::tui::tone::Tone;

impl App {
    /// Whether the output pane shows a line to type on.
    pub(super) fn is_answering(&self) -> bool {
        let is_invited = self.runs.is_waiting() || self.focus == Pane::Output;
        self.takes_typing() && (is_invited || !self.output.input.value().is_empty())
    }

    /// Whether keys in the output pane go to the program.
    pub(super) fn takes_typing(&self) -> bool {
        (self.runs.takes_input() || self.awaits_live_run()) && self.stepper.is_none()
    }

    /// Says whether the output pane took `action`.
    pub(super) fn output_action(&mut self, action: Action) -> bool {
        let takes_input = self.takes_typing();
        let has_line = takes_input && !self.output.input.value().is_empty();
        let page = self.output.size().height.into();
        match (action, action.rows(page)) {
            (Action::Move(Motion::Up | Motion::Down), Some(rows)) => {
                self.output.move_mark(rows, false)
            }
            (Action::Select(_), Some(rows)) => self.output.move_mark(rows, true),
            (_, Some(rows)) => self.output.scroll(rows),
            (Action::Move(Motion::Home), _) if !has_line => self.output.scroll(isize::MIN),
            (Action::Move(Motion::End), _) if !has_line => self.output.follow_end(),
            (Action::SelectAll, _) if !has_line => self.output.select_all(),
            (Action::Edit(Edit::Undo | Edit::Redo), _) if !has_line => return false,
            (ENTER, _) if !has_line && self.follow_link() => {}
            (ENTER, _) => {
                let is_answer = has_line || self.runs.is_waiting() || self.runs.full != Full::No;
                match self.output.selection().filter(|_| !is_answer) {
                    Some(marked) => self.start_stepping(Some(marked.start.entry)),
                    None if takes_input => self.send_line(),
                    None => {}
                }
            }
            _ if takes_input && self.output.input.perform(action) => self.output.follow_end(),
            _ => return false,
        }
        true
    }

    /// Goes to the stack frame on the marked line, and says whether there is one.
    pub(super) fn follow_link(&mut self) -> bool {
        let line = self.output.selection().and_then(|range| self.output.line_at(range.start));
        let target = links(line.as_deref().unwrap_or_default())
            .find_map(|link| Some((link.resolve(&self.runs.sources)?.clone(), link.line)));
        let Some((file, line)) = target else { return false };
        let at = self.place_now(&file, Position { line, column: 1 }, self.runs.shown_request());
        self.go_to(file, at);
        true
    }

    pub(super) fn paste_input(&mut self, text: &str) {
        let lines = self.output.paste_input(text);
        self.give(lines);
    }

    pub(super) fn end_input(&mut self) {
        if !self.takes_typing() {
            return self.say(Tone::Quiet, "Nothing is reading input");
        }
        let last = self.output.end_input();
        self.give(last);
    }

    fn send_line(&mut self) {
        let line = self.output.take_line();
        self.give(vec![line]);
    }

    fn give(&mut self, inputs: Vec<Input>) {
        self.output.follow_end();
        if inputs.is_empty() {
            return;
        }
        if let Full::Asked { typed, .. } = &mut self.runs.full {
            // The present run is still the live one, which must not get it.
            typed.extend(inputs);
        } else if self.awaits_live_run() {
            self.remember(inputs);
        } else {
            inputs.into_iter().for_each(|input| self.runs.engine.input(input));
            self.runs.stop_waiting();
        }
    }

    /// Keeps input for a live run that has yet to start, and for all after it.
    fn remember(&mut self, inputs: Vec<Input>) {
        let Some(path) = self.program_path().map(ToOwned::to_owned) else { return };
        let mut answers = self.answers().cloned().unwrap_or_default();
        for input in inputs {
            match input {
                Input::Line(line) => answers.lines.push(line.into()),
                Input::End => answers.ended = true,
                Input::Bytes(_) => {}
            }
        }
        self.on_answers(path, answers);
        self.data_changed();
    }

    pub fn answers(&self) -> Option<&Answers> {
        let answers = &self.program()?.answers;
        (answers.ended || !answers.lines.is_empty()).then_some(answers)
    }

    /// Forgets the line that the run failed on and all after it, or else the last answer.
    pub(super) fn answer_again(&mut self) {
        let last = |answers: &Answers| answers.lines.len() - usize::from(!answers.ended);
        self.answer_from(self.runs.failed_on().or(self.answers().map(last)).unwrap_or(0));
    }

    pub(super) fn answer_from(&mut self, index: usize) {
        let Some(answers) = self.answers() else {
            return self.say(Tone::Quiet, "No input is remembered");
        };
        let lines = answers.lines.iter().take(index).cloned().collect();
        self.replace_answers(Answers { lines, ended: false });
        self.focus_on(Pane::Output);
    }

    pub(super) fn ask_for_answers(&mut self) {
        let lines = self.answers().map(|answers| answers.lines.join("\n"));
        self.popups.push(Popup::prompt(Purpose::Answers, &lines.unwrap_or_default()));
    }

    pub(super) fn rewrite_answers(&mut self, text: &str) {
        let ended = !text.is_empty() && self.answers().is_some_and(|answers| answers.ended);
        self.replace_answers(Answers { lines: text.lines().map(Into::into).collect(), ended });
    }

    fn replace_answers(&mut self, answers: Answers) {
        if let Some(path) = self.program_path().map(ToOwned::to_owned) {
            self.on_answers(path, answers);
            self.run_live_again();
        }
    }

    pub(super) fn on_answers(&mut self, path: PathBuf, answers: Answers) {
        self.leave_case(&path);
        let program = self.programs.entry(path.clone()).or_default();
        program.answers = answers.clone();
        if program.settings.input.is_some() {
            self.store_settings(path, |settings| keep(settings, Some(&answers)));
        }
    }

    pub(super) fn toggle_keeping(&mut self) {
        let Some((path, program)) = self.program_path().zip(self.program()) else { return };
        let kept = program.settings.input.is_none().then(|| program.answers.clone());
        self.store_settings(path.to_owned(), |settings| keep(settings, kept.as_ref()));
        let text = match kept {
            Some(_) => "This program's input is now kept on disk, for the next start",
            None => "This program's input is no longer kept on disk",
        };
        self.say(Tone::Success, text);
    }
}

fn keep(settings: &mut ProgramSettings, answers: Option<&Answers>) {
    settings.input = answers.map(|answers| answers.lines.iter().map(ToString::to_string).collect());
    settings.input_ended = answers.is_some_and(|answers| answers.ended);
}
