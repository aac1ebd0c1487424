//! Keeps the sample cases' verdicts in step with the text.

mod choosing;
mod making;

use std::path::{Path, PathBuf};
use std::time::Instant;

pub use choosing::Chosen;

use super::{App, Redraw};
use crate::cases::{Case, CaseFiles};
use crate::engine::{Trial, TrialEvent, Trials};
use crate::tui::action::CaseAction;
use crate::tui::cases::{Board, Desk, News, Row, Task};
use crate::tui::grace::Grace;
use crate::tui::tone::Tone;

#[derive(Default)]
pub struct Cases {
    /// Without one, no cases are looked for and the engine's trials are left alone.
    pub desk: Option<Desk>,
    pub board: Option<Board>,
    /// The program whose cases were last looked for.
    sought: Option<PathBuf>,
    /// Why some of them are left out.
    remark: Option<String>,
    /// What the engine's trials were made from, unless they must be made again.
    given: Option<Terms>,
    /// Grows with each set of trials.
    id: u64,
    /// At its end, the verdicts that are still an older text's get dimmed.
    pub(super) grace: Grace,
    /// The input of the case that is chosen once it has been found.
    awaited: Option<PathBuf>,
    /// What the live run has printed to standard output, unless that is too much to edit.
    printed: Option<Vec<u8>>,
}

/// All but the code and the cases that a verdict depends on.
#[derive(PartialEq)]
struct Terms {
    arguments: Vec<String>,
    tolerance: Option<f64>,
}

impl App {
    pub(super) fn case_action(&mut self, action: CaseAction) {
        match action {
            CaseAction::List => self.list_cases(),
            CaseAction::Next => self.choose_beside(true),
            CaseAction::Previous => self.choose_beside(false),
            CaseAction::New => self.ask_for_case(),
            CaseAction::OpenInput => self.open_case_file(|files| &files.input),
            CaseAction::OpenAnswer => self.open_case_file(|files| &files.answer),
            CaseAction::Tolerance => self.ask_for_tolerance(),
        }
    }

    /// Tells the desk and the engine what has changed since the last request.
    pub(super) fn flush_cases(&mut self) {
        if self.cases.desk.is_none() {
            return;
        }
        let program = self.subject().filter(|it| !it.is_scratch).map(|it| it.program.as_path());
        if program != self.cases.sought.as_deref() {
            (self.cases.sought, self.cases.remark) = (program.map(Path::to_owned), None);
            self.drop_board();
            self.seek_cases();
        }
        let Some(board) = &self.cases.board else { return };
        let settings = self.programs.get(&board.program).map(|program| &program.settings);
        let terms = Terms {
            arguments: settings.map_or_default(|it| it.arguments.clone()),
            tolerance: settings.and_then(|it| it.tolerance),
        };
        if self.cases.given.as_ref() == Some(&terms) {
            return;
        }
        let trial = |row: &Row| Trial { arguments: terms.arguments.clone(), ..row.case.trial() };
        self.cases.id += 1;
        self.runs.engine.set_trials(Trials {
            id: self.cases.id,
            trials: board.rows.iter().map(trial).collect(),
            follows_live: Some(board.program.clone()),
        });
        self.runs.engine.try_first(board.chosen.unwrap_or(0));
        (self.cases.given, self.runs.is_wanted) = (Some(terms), true);
        self.cases.board.iter_mut().for_each(|board| board.revision = 0);
        self.outdate_verdicts(Instant::now());
    }

    /// Looks at the disk again. Nothing comes of it if the cases are as they were.
    pub(super) fn seek_cases(&self) {
        if let Some(desk) = &self.cases.desk {
            desk.send(Task::Find(self.cases.sought.clone().unwrap_or_default()));
        }
    }

    /// A document has been saved. If it is no source, it may be a case, or a file that runs read.
    pub(super) fn cases_may_have_changed(&mut self, document: usize) {
        self.seek_cases();
        self.cases.given.take_if(|_| !self.documents[document].is_source);
    }

    pub(super) fn outdate_verdicts(&mut self, now: Instant) {
        if self.cases.board.is_some() {
            self.cases.grace.begin(now);
        }
    }

    pub(super) fn tick_cases(&mut self, now: Instant) {
        self.cases.grace.tick(now);
        self.mark_older(self.cases.grace == Grace::Over);
    }

    pub(super) fn on_trial(&mut self, event: TrialEvent) -> Redraw {
        let Cases { desk: Some(desk), board: Some(board), given: Some(terms), id: newest, .. } =
            &mut self.cases
        else {
            return Redraw::No;
        };
        match event {
            TrialEvent::Round { id, revision, round } if id == *newest => {
                (board.revision, board.round) = (revision, round);
                return if self.mark_older(false) { Redraw::Paced } else { Redraw::No };
            }
            TrialEvent::Tried { id, round, index, tried } if id == *newest => {
                let (case, tolerance) = (board.rows[index].case.clone(), terms.tolerance);
                desk.send(Task::Judge { id, round, index, case, tried: tried.into(), tolerance });
            }
            _ => {}
        }
        Redraw::No
    }

    pub fn on_case_news(&mut self, news: News) -> Redraw {
        match news {
            News::Found(program, cases, remark) if Some(&program) == self.cases.sought.as_ref() => {
                remark.iter().for_each(|remark| self.say(Tone::Warning, remark));
                self.cases.remark = remark;
                self.take_cases(program, cases);
                Redraw::Now
            }
            News::Judged { id, round, index, judgement } if id == self.cases.id => {
                let Some(board) = &mut self.cases.board else { return Redraw::No };
                board.trouble = judgement.as_ref().err().cloned();
                board.rows[index].judged = judgement.ok().map(|judgement| (round, *judgement));
                self.mark_older(false);
                Redraw::Paced
            }
            _ => Redraw::No,
        }
    }

    fn take_cases(&mut self, program: PathBuf, cases: Vec<(CaseFiles, Case)>) {
        let old = self.drop_board();
        let mut judged = old.iter().flat_map(|old| &old.rows);
        let row = |(files, case): (CaseFiles, Case)| {
            // Both are in one order, so the search goes on where it left off.
            let same = judged.clone().position(|row| row.files.input == files.input);
            let judged = same.and_then(|skipped| judged.nth(skipped)?.judged.clone());
            Row { files, case, judged, is_older: false }
        };
        let rows: Vec<_> = cases.into_iter().map(row).collect();
        self.cases.board = (!rows.is_empty()).then_some(Board {
            program,
            rows,
            chosen: None,
            round: 0,
            revision: 0,
            trouble: None,
        });
        self.choose_again(old.is_none());
    }

    fn drop_board(&mut self) -> Option<Board> {
        let board = self.cases.board.take()?;
        self.runs.engine.set_trials(Trials::default());
        (self.cases.given, self.cases.id) = (None, self.cases.id + 1);
        self.cases.grace = Grace::Off;
        Some(board)
    }

    /// Brightens the verdicts that are current, and with `dims` dims the rest. Says whether
    /// anything has changed.
    fn mark_older(&mut self, dims: bool) -> bool {
        let Some(board) = &mut self.cases.board else { return false };
        let (mut is_changed, mut are_current) = (false, true);
        for index in 0..board.rows.len() {
            let is_current = board.is_current(&board.rows[index], self.runs.current_from);
            let row = &mut board.rows[index];
            let is_older = !is_current && (dims || row.is_older);
            is_changed |= std::mem::replace(&mut row.is_older, is_older) != is_older;
            are_current &= is_current;
        }
        if are_current || dims {
            self.cases.grace = Grace::Off;
        }
        is_changed
    }
}
