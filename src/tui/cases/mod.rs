//! The sample cases of the program on show, and the verdict that each last got.

mod desk;

use std::path::PathBuf;

pub use desk::{Desk, News, Task};

use super::finish::took;
use super::tone::{Note, Tone};
use crate::cases::{Case, CaseFiles, Judgement, Verdict};

/// It has at least one case.
pub struct Board {
    pub program: PathBuf,
    pub rows: Vec<Row>,
    /// The case whose input the live run gets.
    pub chosen: Option<usize>,
    /// The round of trials that the engine last announced, and the revision that it stands for.
    pub round: u64,
    pub revision: u64,
    /// Why the cases cannot be judged.
    pub trouble: Option<String>,
}

pub struct Row {
    pub files: CaseFiles,
    pub case: Case,
    /// With the round that it came from.
    pub judged: Option<(u64, Judgement)>,
    /// Its verdict has been that of an older text for long enough to show it.
    pub is_older: bool,
}

impl Board {
    /// Whether the verdict of `row` belongs to the text of revision `from`, or to a later one.
    pub fn is_current(&self, row: &Row, from: u64) -> bool {
        self.revision >= from && row.judged.as_ref().is_some_and(|(round, _)| *round == self.round)
    }

    /// The chosen case if that fails, or else the first that does.
    pub fn failing(&self) -> Option<(usize, &Judgement)> {
        self.chosen.into_iter().chain(0..self.rows.len()).find_map(|index| {
            let judgement = self.rows[index].judgement()?;
            (judgement.verdict != Verdict::Accepted).then_some((index, judgement))
        })
    }

    pub fn score(&self) -> Note {
        let count = |tone| self.rows.iter().filter(|row| row.tone() == tone).count();
        let (accepted, all) = (count(Tone::Success), self.rows.len());
        let tone = match count(Tone::Error) {
            _ if self.rows.iter().any(|row| row.is_older) => Tone::Quiet,
            0 if accepted == all => Tone::Success,
            0 => Tone::Quiet,
            _ => Tone::Error,
        };
        tone.note(format!("{accepted} of {all} accepted"))
    }
}

impl Row {
    pub fn judgement(&self) -> Option<&Judgement> {
        self.judged.as_ref().map(|(_, judgement)| judgement)
    }

    pub fn tone(&self) -> Tone {
        match self.judgement().map(|judgement| judgement.verdict) {
            None => Tone::Quiet,
            Some(Verdict::Accepted) => Tone::Success,
            Some(_) => Tone::Error,
        }
    }

    /// "wrong answer in 3 ms".
    pub fn words(&self) -> String {
        let Some(Judgement { verdict, elapsed, .. }) = self.judgement() else {
            return "not judged yet".to_owned();
        };
        let older = if self.is_older { " (older)" } else { "" };
        format!("{} in {}{older}", verdict.words(), took(*elapsed))
    }
}
