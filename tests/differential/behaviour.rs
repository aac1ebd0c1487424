//! What a program does, in the terms that are compared.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A run is cut short once it has printed this many bytes.
pub const OUTPUT_LIMIT: usize = 1 << 20;

/// What comes of compiling a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Build {
    Compiled,
    /// The errors, sorted.
    Errors(Vec<ErrorPlace>),
    /// A source is not valid UTF-8.
    Undecodable,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ErrorPlace {
    /// From the project's folder.
    pub file: PathBuf,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    pub code: String,
}

/// What comes of running it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub stdout: String,
    /// Never compared, but it helps to explain a mismatch.
    pub stderr: String,
    pub end: End,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Status(i32),
    /// It passed the limit on time or on output.
    CutShort,
    NoMain,
    /// The guard stopped it, for this reason.
    Held(String),
    /// jlive did something that no program accounts for.
    Fault(String),
}

impl Build {
    /// What jlive's errors come to, each with its message. Their files are under `project`.
    pub fn reported(errors: Vec<(ErrorPlace, String)>, project: &Path) -> Self {
        if errors.iter().any(|(_, message)| message.contains("--encoding")) {
            return Self::Undecodable;
        }
        let relative = |(place, _): (ErrorPlace, String)| {
            let file = place.file.strip_prefix(project).unwrap_or(&place.file).to_owned();
            ErrorPlace { file, ..place }
        };
        let mut places: Vec<_> = errors.into_iter().map(relative).collect();
        places.sort();
        if places.is_empty() { Self::Compiled } else { Self::Errors(places) }
    }

    /// One line for each error.
    pub fn describe(&self) -> String {
        let line = |ErrorPlace { file, line, column, code }: &ErrorPlace| {
            format!("{}:{line}:{column}: {code}\n", file.display())
        };
        match self {
            Self::Errors(places) => places.iter().map(line).collect(),
            other => format!("{other:?}\n"),
        }
    }
}

impl Run {
    /// Stands in the output for the scratch copy, whose name differs from one day to the next.
    pub const FOLDER: &str = "$PWD";

    pub fn new(stdout: &[u8], stderr: &[u8], end: End, folder: &Path) -> Self {
        let text = |bytes| {
            String::from_utf8_lossy(bytes).replace(&*folder.to_string_lossy(), Self::FOLDER)
        };
        let end = if stdout.len() >= OUTPUT_LIMIT { End::CutShort } else { end };
        Self { stdout: text(&stdout[..stdout.len().min(OUTPUT_LIMIT)]), stderr: text(stderr), end }
    }
}
