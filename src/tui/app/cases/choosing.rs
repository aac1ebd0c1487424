//! Choosing a case makes its input that of the live run, which then shows its output and values.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::cases::CaseFiles;
use crate::engine::Answers;
use crate::tui::action::{Action, CaseAction};
use crate::tui::app::App;
use crate::tui::app::runs::Full;
use crate::tui::cases::{Board, Row};
use crate::tui::disk::Job;
use crate::tui::popup::{Item, Picker, Popup, Reply};
use crate::tui::tone::Tone;

/// The case that stands in for a program's remembered input.
#[derive(Clone)]
pub struct Chosen {
    input: PathBuf,
    /// What was remembered before.
    own: Answers,
}

/// A case with more input than this is only ever chosen by the user.
const SMALL_INPUT: usize = 4 << 10;

impl App {
    /// `None` goes back to the user's own input.
    pub(in crate::tui::app) fn choose_case(&mut self, index: Option<usize>) {
        self.feed_case(index);
        self.run_live_again();
    }

    pub(super) fn choose_beside(&mut self, forward: bool) {
        let Some(Board { rows, chosen, .. }) = &self.cases.board else {
            return self.say_no_cases();
        };
        let index = match forward {
            true => chosen.map_or(0, |chosen| (chosen + 1) % rows.len()),
            false => chosen.and_then(|chosen| chosen.checked_sub(1)).unwrap_or(rows.len() - 1),
        };
        self.choose_case(Some(index));
    }

    /// The cases have been read. A program that is `new` to them and has no input gets the first.
    pub(super) fn choose_again(&mut self, is_new: bool) {
        let Some(program) = self.program() else { return };
        let was_chosen = program.case.as_ref().map(|chosen| chosen.input.clone());
        let wants_one = is_new && self.answers().is_none() && !program.always_replays;
        let wanted = self.cases.awaited.take().or(was_chosen.clone());
        let mut rows = self.cases.board.iter().flat_map(|board| &board.rows);
        let index = rows.position(|row| match &wanted {
            Some(input) => row.files.input == *input,
            None => wants_one && row.case.input.len() <= SMALL_INPUT,
        });
        if index.is_some() || was_chosen.is_some() {
            self.feed_case(index);
            if self.runs.full == Full::No {
                self.source_changed(Instant::now());
            }
        }
    }

    /// The user has changed the input, so it is their own now.
    pub(in crate::tui::app) fn leave_case(&mut self, program: &Path) {
        self.programs.get_mut(program).into_iter().for_each(|program| program.case = None);
        let board = self.cases.board.as_mut().filter(|board| board.program == program);
        board.into_iter().for_each(|board| board.chosen = None);
    }

    fn feed_case(&mut self, index: Option<usize>) {
        let Some(path) = self.program_path().map(ToOwned::to_owned) else { return };
        let program = self.programs.entry(path.clone()).or_default();
        let own = program.case.take().map_or_else(|| program.answers.clone(), |chosen| chosen.own);
        let row = self.cases.board.as_mut().and_then(|board| {
            board.chosen = index.filter(|index| *index < board.rows.len());
            board.rows.get(index?)
        });
        program.answers = match row {
            Some(Row { files, case, .. }) => {
                program.case = Some(Chosen { input: files.input.clone(), own });
                let lines = String::from_utf8_lossy(&case.input).lines().map(Into::into).collect();
                Answers { lines, ended: true }
            }
            None => own,
        };
        // Otherwise its lines would be taken for edits of the old ones, and keep their questions.
        self.runs.engine.set_answers(path.clone(), Answers::default());
        self.runs.engine.set_answers(path, program.answers.clone());
        self.runs.engine.try_first(index.unwrap_or(0));
    }

    pub(super) fn list_cases(&mut self) {
        self.seek_cases();
        // The list does not change while it is open, so it cannot wait to dim a verdict.
        self.mark_older(true);
        let Some(board) = &self.cases.board else { return self.say_no_cases() };
        let item = |(index, row): (_, &Row)| Item {
            label: format!("{} {}", row.tone().sign(), row.case.name),
            detail: row.words(),
            reply: Reply::Case(Some(index)),
        };
        let new = Action::Case(CaseAction::New);
        let others = [
            ("My own input", String::new(), Reply::Case(None)),
            ("New case from the present input", self.keymap.all_keys(new), Reply::Perform(new)),
        ];
        let others =
            others.map(|(label, detail, reply)| Item { label: label.into(), detail, reply });
        let items = board.rows.iter().enumerate().map(item).chain(others).collect();
        let mut picker = Picker::new("Cases", Some(items));
        picker.move_by(board.failing().map(|(index, _)| index).or(board.chosen).unwrap_or(0) as isize);
        self.popups.push(Popup::Picker(picker.into()));
    }

    pub(super) fn open_case_file(&mut self, which: fn(&CaseFiles) -> &PathBuf) {
        match &self.cases.board {
            Some(Board { rows, chosen: Some(chosen), .. }) => {
                self.await_disk(Job::Open(which(&rows[*chosen].files).clone(), None));
            }
            Some(_) => {
                let list = self.keymap.mention(Action::Case(CaseAction::List));
                self.say(Tone::Quiet, format!("No case is chosen; {list} lists them"));
            }
            None => self.say_no_cases(),
        }
    }

    fn say_no_cases(&mut self) {
        if let Some(remark) = self.cases.remark.clone() {
            return self.say(Tone::Warning, remark);
        }
        let new = self.keymap.mention(Action::Case(CaseAction::New));
        self.say(Tone::Quiet, format!("This program has no cases; {new} makes one"));
    }
}
