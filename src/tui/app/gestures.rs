//! Takes each key and paste to whatever has the focus, and carries out actions.

use std::time::Instant;

use super::App;
use crate::editor::{Edit, Find};
use crate::tui::action::{Action, ENTER, Scope, Study};
use crate::tui::disk::Job;
use crate::tui::layout::{Pane, split_title};
use crate::tui::popup::{Leave, Popup, Purpose};
use crate::tui::terminal::Gesture;
use crate::tui::text_area::TextArea;
use crate::tui::tone::Tone;

impl App {
    pub(super) fn take_gesture(&mut self, gesture: Gesture, now: Instant) {
        if gesture == Gesture::Unknown || std::mem::take(&mut self.shows_plain_text) {
            return;
        }
        self.last_gesture = now;
        self.drop_stale_help();
        let place = |app: &Self| (app.document().id, app.buffer().cursor().line, app.focus);
        let before = place(self);
        let mut action = None;
        match gesture {
            Gesture::Key(key) => {
                self.notice = None;
                let steps = self.stepper.is_some() && self.pane_has_keyboard(self.focus);
                let of_steps = self.keymap.bound(key, Scope::Stepping).filter(|_| steps);
                let of_course = self.keymap.bound(key, Scope::Course);
                action = of_steps
                    .or(of_course.filter(|action| self.course_takes(*action)))
                    .or_else(|| self.keymap.action(key, self.focus == Pane::Output));
                action.inspect(|action| self.dispatch(*action));
            }
            Gesture::Paste(text) => self.paste(&text),
            Gesture::Mouse(mouse) => self.on_mouse(mouse, now),
            Gesture::Unknown => {}
        }
        self.follow_query();
        self.follow_gesture(action);

        let edited = self.notice_edits(true, now);
        let is_typing = matches!(
            action,
            Some(Action::Edit(
                Edit::Type(_)
                    | Edit::Backspace
                    | Edit::Delete
                    | Edit::DeleteWordLeft
                    | Edit::DeleteWordRight
                    | Edit::Tab
            ))
        );
        if edited && is_typing {
            let document = &self.documents[self.active];
            self.problems.typed(document.path(), document.text.buffer.cursor().line, now);
        } else if edited || place(self) != before {
            self.problems.reveal();
        }
    }

    /// Offers `action` to each layer from the top down.
    pub(super) fn dispatch(&mut self, action: Action) {
        let is_clipboard = matches!(action, Action::CopyOrStop | Action::Cut | Action::Paste);
        if !self.popups.is_empty() && !is_clipboard {
            return self.popup_action(action);
        }
        let taken = match self.focus {
            _ if is_clipboard => false,
            _ if self.find.is_open => self.find_action(action),
            Pane::Editor => self.assist_action(action) || self.document_mut().text.perform(action),
            Pane::Output => self.output_action(action),
            Pane::Problems if self.stepper.is_some() => self.steps_action(action),
            Pane::Problems => self.problems_action(action),
        };
        if !taken {
            self.perform(action);
        }
    }

    pub(super) fn perform(&mut self, action: Action) {
        match action {
            Action::Edit(Edit::Type(_)) => self.refuse_typing(),
            Action::Edit(Edit::Undo | Edit::Redo) => {
                self.focus_on(Pane::Editor);
                self.dispatch(action);
            }
            Action::Move(_) | Action::Select(_) | Action::Edit(_) | Action::SelectAll => {}
            Action::CopyOrStop => self.copy_or_stop(),
            Action::Cut => self.cut(),
            Action::Paste => self.paste_clipboard(),
            Action::Find => self.open_find_bar(),
            Action::FindNext => self.find_again(Find::Next),
            Action::FindPrevious => self.find_again(Find::Previous),
            Action::ReplaceAll => self.replace_all(),
            Action::GoToLine => self.popups.push(Popup::prompt(Purpose::Line, "")),
            Action::Save => self.save_active(),
            Action::SaveAs => self.ask_for_new_name(),
            Action::SaveAll => self.save_all(),
            Action::Open => self.pick_file(self.listed_folder.clone()),
            Action::New => self.popups.push(Popup::prompt(Purpose::NewFile, "")),
            Action::Close => self.leave(Leave::Close(self.document().id)),
            Action::NextFile => self.activate((self.active + 1) % self.documents.len()),
            Action::PreviousFile => {
                self.activate(self.active.checked_sub(1).unwrap_or(self.documents.len() - 1));
            }
            Action::Quit => self.leave(Leave::Quit),
            Action::Run => self.run_in_full(false),
            Action::RunWithAnswers => self.run_in_full(true),
            Action::RunLive => self.run_live_again(),
            Action::Stop => self.stop(),
            Action::Pause => self.toggle_pause(),
            Action::NewDice => self.roll_dice(),
            Action::SetArguments => self.ask_for_arguments(),
            Action::SetFolder => self.ask_for_folder(),
            Action::ChooseMain => self.pick_main(),
            Action::EndInput => self.end_input(),
            Action::AnswerAgain => self.answer_again(),
            Action::StartOver => self.answer_from(0),
            Action::EditAnswers => self.ask_for_answers(),
            Action::KeepAnswers => self.toggle_keeping(),
            Action::Palette => self.open_palette(),
            Action::Help => self.open_help(),
            Action::ToggleValues => self.toggle_values(),
            Action::OpenValues => self.open_values(),
            Action::Step if self.stepper.is_none() => self.start_stepping(None),
            Action::Step => self.stop_stepping(),
            Action::Stride(stride) => self.stride(stride),
            Action::LoopTable => self.next_table(),
            Action::Back if self.focus == Pane::Editor && self.stepper.is_some() => {
                self.stop_stepping()
            }
            Action::Back if self.focus == Pane::Editor => {
                self.document_mut().text.buffer.clear_selection()
            }
            Action::Back => self.focus_on(Pane::Editor),
            Action::NextPane => self.focus_on(match self.focus {
                Pane::Editor => Pane::Output,
                Pane::Output => Pane::Problems,
                Pane::Problems => Pane::Editor,
            }),
            Action::NextProblem | Action::PreviousProblem => {
                self.problems.reveal();
                let document = &self.documents[self.active];
                let forward = action == Action::NextProblem;
                self.problems.select_beside(
                    document.path(),
                    document.text.buffer.cursor(),
                    forward,
                );
                self.go_to_problem();
            }
            Action::Assist(what) => self.assist(what),
            Action::Case(_) if self.learning.is_some() => self.study(Study::Checks),
            Action::Case(what) => self.case_action(what),
            Action::Study(what) => self.study(what),
            Action::Zoom => self.layout.is_zoomed = !self.layout.is_zoomed,
            Action::Grow => self.layout.grow(self.focus, 1),
            Action::Shrink => self.layout.grow(self.focus, -1),
            Action::ChooseTheme => self.await_disk(Job::ListThemes(self.depth)),
            Action::PlainText => self.show_plain_text(),
        }
    }

    pub(super) fn focus_on(&mut self, pane: Pane) {
        if pane != self.focus {
            self.output.clear_selection();
        }
        (self.focus, self.find.is_open) = (pane, false);
        self.wind_output();
    }

    fn problems_action(&mut self, action: Action) -> bool {
        let page = split_title(self.areas.problems).1.height.into();
        match action.rows(page) {
            Some(rows) => {
                self.problems.select(self.problems.selected().saturating_add_signed(rows))
            }
            None if action == ENTER => self.go_to_problem(),
            None => return false,
        }
        true
    }

    pub(super) fn go_to_problem(&mut self) {
        let Some(problem) = self.problems.list().nth(self.problems.selected()).cloned() else {
            return self.say(Tone::Success, "No problems");
        };
        if let Some(site) = problem.site {
            self.go_to(site.file, site.at);
        }
    }

    /// The text that typing goes to.
    pub(super) fn focused_text(&mut self) -> Option<&mut TextArea> {
        let takes_input = self.takes_typing();
        match (self.popups.last_mut(), self.focus) {
            (Some(popup), _) => popup.text(),
            _ if self.find.is_open => Some(self.find.field()),
            (_, Pane::Editor) => Some(&mut self.documents[self.active].text),
            (_, Pane::Output) => takes_input.then_some(&mut self.output.input),
            (_, Pane::Problems) => None,
        }
    }

    pub(super) fn pane_has_keyboard(&self, pane: Pane) -> bool {
        self.focus == pane && self.popups.is_empty() && !self.find.is_open
    }

    pub(super) fn paste(&mut self, text: &str) {
        self.notice = None;
        if self.pane_has_keyboard(Pane::Output) && self.takes_typing() {
            self.paste_input(text);
        } else if let Some(area) = self.focused_text() {
            area.paste(text);
        } else if self.popups.is_empty() {
            self.refuse_typing();
        }
    }

    fn refuse_typing(&mut self) {
        let back = self.keymap.mention(Action::Back);
        self.say(Tone::Accent, format!("Nothing is reading input. {back} goes back to the editor"));
    }
}
