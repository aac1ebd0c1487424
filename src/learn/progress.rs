//! How far a student has come, and where that and their code are kept.
//!
//! Progress lies in the state folder, which no confined program can write to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::{Course, Exercise};
use crate::sys::{files, folders};

const VERSION: u32 = 1;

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

/// The progress of this user in one course, on the disk.
#[derive(Clone, Debug)]
pub struct ProgressFile {
    path: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    progress: T,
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

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Started => "started",
            Self::Done => "done",
        }
    }
}

impl ProgressFile {
    pub fn of(course: &Course) -> io::Result<Self> {
        let state = folders::state().ok_or_else(files::no_home)?;
        Ok(Self { path: state.join("learn").join(format!("{}.json", course.id)) })
    }

    /// Where courses keep the student's code when no policy names a workspace. It is made.
    pub fn make_folder(&self) -> io::Result<PathBuf> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        folders::create_private(folder)?;
        folder.canonicalize()
    }

    pub fn load(&self) -> anyhow::Result<Progress> {
        let load = || {
            let bytes = match fs::read(&self.path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Ok(Progress::default());
                }
                read => read?,
            };
            let stored: Stored<serde_json::Value> = serde_json::from_slice(&bytes)?;
            ensure!(stored.version == VERSION, "another version of jlive saved it");
            Ok(serde_json::from_value(stored.progress)?)
        };
        load().with_context(|| format!("cannot read the progress in {}", self.path.display()))
    }

    /// Adds to what is on the disk, where another login may have added too. A file that cannot
    /// be read is left as it is.
    pub fn record(&self, exercise: &str, change: Change) -> anyhow::Result<()> {
        self.make_folder()?;
        let _turn = files::take_turn(&self.path);
        let mut progress = self.load()?;
        progress.apply(exercise, change);
        let bytes = serde_json::to_vec_pretty(&Stored { version: VERSION, progress })?;
        Ok(files::save_private(&self.path, &bytes).map(drop)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_logins_add_up_and_a_later_version_is_left_alone() {
        let state = tempfile::tempdir().unwrap();
        let one = ProgressFile { path: state.path().join("learn/java.json") };
        let other = one.clone();
        one.record("hello", Change::Reached(State::Done)).unwrap();
        other.record("hello", Change::Reached(State::Started)).unwrap();
        other.record("gone", Change::Opened).unwrap();
        let (progress, course) = (one.load().unwrap(), Course::built_in().unwrap());
        assert_eq!((progress.count_done(&course), progress.resume(&course)), (1, 1));

        let later = r#"{"version":2,"progress":[]}"#;
        fs::write(&one.path, later).unwrap();
        let error = one.record("hello", Change::Reset).unwrap_err();
        assert!(format!("{error:#}").contains("another version"));
        assert_eq!(fs::read_to_string(&one.path).unwrap(), later);
    }
}
