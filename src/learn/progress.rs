//! How far a student has come in a course.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Course, Exercise};

/// It keeps the records of exercises that the course no longer has: they may come back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The exercise that was open last.
    current: Option<String>,
    exercises: BTreeMap<String, Record>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub state: State,
    /// How many hints have been shown.
    pub hints: usize,
    /// The code that resets have replaced, oldest first.
    pub set_aside: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    New,
    Started,
    /// Its checks have passed once. Only a reset takes that back.
    Done,
}

/// Something that has happened in one exercise.
#[derive(Clone, Debug)]
pub enum Change {
    Opened,
    Reached(State),
    Hints(usize),
    SetAside(String),
    Reset,
}

impl Progress {
    pub fn of(&self, exercise: &Exercise) -> &Record {
        static UNTOUCHED: Record = Record { state: State::New, hints: 0, set_aside: Vec::new() };
        self.exercises.get(&exercise.name).unwrap_or(&UNTOUCHED)
    }

    pub fn count_done(&self, course: &Course) -> usize {
        course.exercises.iter().filter(|exercise| self.of(exercise).state == State::Done).count()
    }

    /// The exercise to start in: the last one that was open, or else the first that is not done.
    pub fn resume(&self, course: &Course) -> usize {
        let position = |is_it: &dyn Fn(&Exercise) -> bool| course.exercises.iter().position(is_it);
        position(&|exercise| Some(&exercise.name) == self.current.as_ref())
            .or_else(|| position(&|exercise| self.of(exercise).state != State::Done))
            .unwrap_or(0)
    }

    pub fn apply(&mut self, exercise: &str, change: Change) {
        let record = self.exercises.entry(exercise.to_owned()).or_default();
        match change {
            Change::Opened => self.current = Some(exercise.to_owned()),
            Change::Reached(state) => record.state = record.state.max(state),
            Change::Hints(hints) => record.hints = record.hints.max(hints),
            Change::SetAside(code) => {
                record.set_aside.retain(|earlier| *earlier != code);
                record.set_aside.push(code);
            }
            Change::Reset => (record.state, record.hints) = (State::New, 0),
        }
    }
}

impl FromIterator<(String, Record)> for Progress {
    fn from_iter<T: IntoIterator<Item = (String, Record)>>(records: T) -> Self {
        Self { current: None, exercises: records.into_iter().collect() }
    }
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Started => "started",
            Self::Done => "done",
        }
    }
}
