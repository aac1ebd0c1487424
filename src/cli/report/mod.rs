//! How a headless command shows what happens: as text for people, or as JSON for tools.

mod json;
mod plain;
mod verdicts;

use std::io;
use std::path::{Path, PathBuf};

pub use self::json::print as print_json;
use crate::cases::Judgement;
use crate::program::{Diagnostic, Ending, Outcome, Stream, Values};

pub trait Report {
    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> io::Result<()>;
    fn output(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()>;
    /// What a live run's lines did, once it is over.
    fn values(&mut self, values: &Values) -> io::Result<()>;
    fn finished(&mut self, outcome: &Outcome) -> io::Result<()>;
    fn reload(&mut self, reload: Reload) -> io::Result<()>;
    /// `widest` is the length of the longest of the cases' names.
    fn case(&mut self, name: &str, widest: usize, judgement: &Judgement) -> io::Result<()>;
    fn tested(&mut self, accepted: usize, cases: usize) -> io::Result<()>;
}

/// What becomes of a change to a watched program.
#[derive(Clone, Copy)]
pub enum Reload<'a> {
    /// Its diagnostics have been given. With errors, a program that `is_running` goes on as it was.
    Compiled {
        errors: usize,
        is_running: bool,
    },
    Restarted {
        reason: &'a str,
    },
    Swapped {
        reason: &'a str,
        called: bool,
    },
    /// The code of the last swap has run for the first time.
    Called,
    Unchanged,
    /// The run is over, and the next change starts another.
    Idle(Ending),
}

/// `given` pairs each source's absolute path with the name that the user gave it.
pub fn new(json: bool, given: Vec<(PathBuf, PathBuf)>) -> Box<dyn Report> {
    let names = Names { given, folder: std::env::current_dir().unwrap_or_default() };
    if json { Box::new(json::Json::new(names)) } else { Box::new(plain::Plain { names }) }
}

/// Names files as the user would.
struct Names {
    given: Vec<(PathBuf, PathBuf)>,
    folder: PathBuf,
}

impl Names {
    fn of(&self, file: &Path) -> String {
        let given = self.given.iter().find(|(path, name)| path == file && name != Path::new("-"));
        let name =
            given.map_or_else(|| file.strip_prefix(&self.folder).unwrap_or(file), |(_, name)| name);
        name.display().to_string()
    }
}
