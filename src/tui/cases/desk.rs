//! The thread that reads and judges the IDE's cases, so that the keyboard waits for neither.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crossbeam_channel::{Receiver, Sender};

use crate::cases::{Case, CaseFiles, Checker, Finder, Judge, Judgement};
use crate::engine::{Settings, Tried};

pub struct Desk {
    tasks: Sender<Task>,
    /// Runs from before this round are not worth judging any more.
    round: Arc<AtomicU64>,
}

pub enum Task {
    /// Look for this program's cases.
    Find(PathBuf),
    Judge {
        id: u64,
        round: u64,
        index: usize,
        case: Case,
        tried: Box<Tried>,
        tolerance: Option<f64>,
    },
}

pub enum News {
    /// It does not come if they are as they were. The text says which were left out, and why.
    Found(PathBuf, Vec<(CaseFiles, Case)>, Option<String>),
    Judged {
        id: u64,
        round: u64,
        index: usize,
        judgement: Result<Box<Judgement>, String>,
    },
}

struct Clerk {
    settings: Settings,
    /// The program that has a checker, and that checker's file.
    checker: Option<(PathBuf, PathBuf)>,
    started_checker: Option<Result<Judge, String>>,
    last: (PathBuf, Vec<(CaseFiles, Case)>, Option<String>),
}

/// The most bytes of cases that are kept in memory.
const BUDGET: u64 = 64 << 20;

impl Desk {
    /// `checker` is a program, and the checker that judges its cases.
    pub fn start(
        settings: Settings,
        checker: Option<(PathBuf, PathBuf)>,
    ) -> std::io::Result<(Self, Receiver<News>)> {
        let ((tasks, queue), (sender, news)) =
            (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let round = Arc::new(AtomicU64::new(0));
        let newest = round.clone();
        let mut clerk =
            Clerk { settings, checker, started_checker: None, last: Default::default() };
        std::thread::Builder::new().name("cases".into()).spawn(move || {
            let serve = |task| match task {
                Task::Find(program) => clerk.find(program),
                Task::Judge { round, .. } if round < newest.load(Ordering::Relaxed) => None,
                Task::Judge { id, round, index, case, tried, tolerance } => {
                    let judgement = clerk.judge(&case, *tried, tolerance).map(Box::new);
                    Some(News::Judged { id, round, index, judgement })
                }
            };
            queue.iter().filter_map(serve).try_for_each(|news| sender.send(news).map_err(drop))
        })?;
        Ok((Self { tasks, round }, news))
    }

    pub fn send(&self, task: Task) {
        if let Task::Judge { round, .. } = task {
            self.round.store(round, Ordering::Relaxed);
        }
        // The thread ends early only by a panic, which ends the IDE too.
        let _ = self.tasks.send(task);
    }
}

impl Clerk {
    fn checker_of(&self, program: &Path) -> Option<PathBuf> {
        self.checker.clone().filter(|(checked, _)| checked == program).map(|(_, checker)| checker)
    }

    fn find(&mut self, program: PathBuf) -> Option<News> {
        let found = Finder::new(&program, self.checker_of(&program).as_deref()).around();
        let mut remark = found.why_disputed(&program).or(found.why_unanswered(&program).next());
        let (mut cases, mut room) = (Vec::new(), BUDGET);
        for files in found.cases {
            let size = |file: &PathBuf| file.metadata().map_or(0, |metadata| metadata.len());
            let Some(left) = room.checked_sub(size(&files.input) + size(&files.answer)) else {
                remark =
                    Some(format!("Case {} is too large to keep; jlive test runs it", files.name));
                continue;
            };
            match files.load(self.settings.workspace()) {
                Ok(case) => {
                    room = left;
                    cases.push((files, case));
                }
                Err(error) => remark = Some(format!("A case is left out: {error:#}")),
            }
        }
        // The save that has led here may have been the checker's.
        self.started_checker = None;
        let now = (program, cases, remark);
        (now != self.last).then(|| {
            self.last = now.clone();
            News::Found(now.0, now.1, now.2)
        })
    }

    fn judge(
        &mut self,
        case: &Case,
        tried: Tried,
        tolerance: Option<f64>,
    ) -> Result<Judgement, String> {
        let words = |error| format!("{error:#}");
        let Some(file) = self.checker_of(&self.last.0) else {
            return Judge::within(tolerance).judge(case, tried).map_err(words);
        };
        let start = || Checker::new(&file, &self.settings).map(|it| Judge::Checker(it.into()));
        let judge = self.started_checker.get_or_insert_with(|| start().map_err(words));
        judge.as_mut().map_err(|why| why.clone())?.judge(case, tried).map_err(words)
    }
}
