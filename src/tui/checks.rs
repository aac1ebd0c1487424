//! The verdicts of an exercise's checks, and how they are put to a beginner.

use std::path::Path;
use std::time::Instant;

use super::grace::Grace;
use super::tone::{Note, Tone};
use crate::cases::{Case, Judge, Judgement, Verdict};
use crate::engine::Tried;
use crate::learn::{Exercise, HARNESS_FILE};

/// How much of a check's output is kept for showing.
const MOST_OUTPUT: usize = 2000;

pub struct Checks {
    pub rows: Vec<Row>,
    /// Why they cannot run on the code.
    obstacle: Option<String>,
    /// What the code has yet to use.
    pub unused: Option<String>,
    /// The engine's round of trials that the rows are being filled from.
    round: Option<u64>,
    /// That round, or the obstacle, is about the text on screen.
    is_current: bool,
    /// Until it is over, older verdicts are not shown as such.
    grace: Grace,
}

pub struct Row {
    pub case: Case,
    is_of_result: bool,
    judgement: Option<Judgement>,
    /// The judgement is from the present round.
    is_fresh: bool,
}

impl Checks {
    pub fn new(exercise: &Exercise) -> Self {
        let rows = exercise.cases().into_iter().zip(&exercise.checks).map(|(case, check)| Row {
            case,
            is_of_result: check.is_of_result(),
            judgement: None,
            is_fresh: false,
        });
        let rows = rows.collect();
        Self {
            rows,
            obstacle: None,
            unused: None,
            round: None,
            is_current: false,
            grace: Grace::Over,
        }
    }

    /// The text has changed.
    pub fn outdate(&mut self, now: Instant) {
        if self.is_settled() {
            self.grace = Grace::starting(now);
        }
        self.is_current = false;
    }

    pub fn obstruct(&mut self, why: String) {
        (self.obstacle, self.is_current) = (Some(why), true);
    }

    pub fn begin_round(&mut self, round: u64, is_current: bool) {
        if self.round.replace(round) != Some(round) {
            self.rows.iter_mut().for_each(|row| row.is_fresh = false);
        }
        if is_current {
            (self.obstacle, self.is_current) = (None, true);
        }
    }

    pub fn judge(&mut self, index: usize, tried: Tried) {
        let Some(row) = self.rows.get_mut(index) else { return };
        row.judgement = Judge::Exact.judge(&row.case, tried).ok().map(|mut judgement| {
            judgement.output = judgement.output[..judgement.output.len().min(MOST_OUTPUT)].into();
            judgement
        });
        row.is_fresh = true;
    }

    fn is_settled(&self) -> bool {
        self.is_current && (self.obstacle.is_some() || self.rows.iter().all(|row| row.is_fresh))
    }

    /// Whether the text on screen solves the exercise.
    pub fn pass(&self) -> bool {
        self.is_settled() && self.look_passed()
    }

    /// The same for what is on show, which may be older.
    pub fn look_passed(&self) -> bool {
        self.obstacle.is_none()
            && self.unused.is_none()
            && self.rows.iter().all(|row| row.tone() == Tone::Success)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.grace.deadline().filter(|_| !self.is_settled())
    }

    pub fn tick(&mut self, now: Instant) {
        self.grace.tick(now);
    }

    /// What is on show is about an earlier text, and has been for long enough to say so.
    pub fn is_older(&self) -> bool {
        self.grace == Grace::Over && !self.is_current
    }

    /// A tone for each check. Those that are still running have none of their own.
    pub fn marks(&self) -> impl Iterator<Item = Tone> {
        self.rows.iter().map(|row| if self.is_known(row) { row.tone() } else { Tone::Quiet })
    }

    fn is_known(&self, row: &Row) -> bool {
        let is_overdue = self.is_current && self.grace == Grace::Over && !row.is_fresh;
        self.obstacle.is_none() && !is_overdue
    }

    /// The first thing that is wrong, in detail, and then a line for each other check.
    pub fn summary(&self) -> Vec<Note> {
        let mut rows: Vec<_> = self.rows.iter().zip(self.marks()).collect();
        let failed = rows.iter().position(|(_, tone)| *tone == Tone::Error);
        let mut notes = match (failed, &self.obstacle, &self.unused) {
            (Some(index), ..) => rows.remove(index).0.explain(),
            (_, Some(why), _) => vec![Tone::Warning.note(format!("! {why}"))],
            (.., Some(unused)) if rows.iter().all(|(_, tone)| *tone == Tone::Success) => {
                vec![Tone::Warning.note(format!("! The answers are right. Now use `{unused}`."))]
            }
            _ => Vec::new(),
        };
        notes.extend(rows.into_iter().map(|(row, tone)| row.heading(tone)));
        notes
    }

    /// Every check, with its input and all that it expected and got.
    pub fn in_full(&self) -> Vec<Note> {
        let mut notes = Vec::from_iter(self.obstacle.iter().map(|why| Tone::Warning.note(why)));
        for (row, tone) in self.rows.iter().zip(self.marks()) {
            notes.push(row.heading(tone));
            let judgement = row.judgement.as_ref().filter(|_| tone == Tone::Error);
            let texts = [("input", &row.case.input), ("expected", &row.case.answer)];
            for (label, text) in
                texts.into_iter().chain(judgement.map(|it| (row.verb(), &it.output)))
            {
                let labels = std::iter::once(label).chain(std::iter::repeat(""));
                let text = String::from_utf8_lossy(text);
                let text = if text.is_empty() && label != "input" { "(nothing)" } else { &text };
                notes.extend(labels.zip(text.lines()).map(|(label, line)| detail(label, line)));
            }
            let mishap = judgement.filter(|judgement| judgement.difference.is_none());
            notes.extend(mishap.map(|judgement| Tone::Plain.note(mishap_of(judgement))));
        }
        notes
    }
}

impl Row {
    fn tone(&self) -> Tone {
        match &self.judgement {
            Some(Judgement { verdict: Verdict::Accepted, .. }) => Tone::Success,
            Some(_) => Tone::Error,
            None => Tone::Quiet,
        }
    }

    fn heading(&self, tone: Tone) -> Note {
        tone.note(format!("{} {}", tone.sign(), self.case.name))
    }

    fn verb(&self) -> &'static str {
        if self.is_of_result { "got" } else { "printed" }
    }

    fn explain(&self) -> Vec<Note> {
        let mut notes = vec![self.heading(Tone::Error)];
        let Some(judgement) = &self.judgement else { return notes };
        let Some(difference) = &judgement.difference else {
            notes.push(Tone::Plain.note(mishap_of(judgement)));
            return notes;
        };
        if difference.line > 1 {
            notes[0].text += &format!(" · output line {}", difference.line);
        }
        let nothing = if difference.line > 1 { "(nothing more)" } else { "(nothing)" };
        for (label, line) in
            [("expected", &difference.expected), (self.verb(), &difference.printed)]
        {
            let line = line.as_deref().unwrap_or(nothing);
            notes.push(detail(label, if line.is_empty() { "(an empty line)" } else { line }));
        }
        notes
    }
}

fn detail(label: &str, text: &str) -> Note {
    Tone::Plain.note(format!("  {label:<9}{text}"))
}

/// How a run ended that gave no answer to compare.
fn mishap_of(Judgement { verdict, outcome, message, .. }: &Judgement) -> String {
    let is_students = |file: &Path| !file.ends_with(HARNESS_FILE);
    let place = outcome.place.as_ref().filter(|place| is_students(&place.file));
    let explanation = outcome.explanation.as_deref().filter(|_| place.is_some());
    let explanation = explanation.map_or(String::new(), |text| format!(". {text}"));
    let message = message.replace("java.lang.", "").replace("java.util.", "");
    let place = place.map_or(String::new(), |place| format!("line {}: ", place.line));
    match verdict {
        Verdict::Timeout => format!("  {place}it did not end. Is a loop endless?"),
        _ => format!("  {place}{message}{explanation}"),
    }
}
