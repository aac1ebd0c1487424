//! What the compiler says about a source.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::text::Position;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub file: PathBuf,
    /// Where javac puts its caret.
    pub at: Position,
    /// The text to underline. It holds `at`, ends before `end`, and may be empty.
    pub start: Position,
    pub end: Position,
    pub severity: Severity,
    /// javac's key, such as `compiler.err.expected`; jlive's own start with `jlive.`.
    pub code: String,
    /// javac's words. Further lines hold details.
    pub message: String,
    /// jlive's words on the cause, where it has any.
    pub explanation: Option<String>,
    /// The line that `at` is on, as it was compiled.
    pub source_line: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

impl Diagnostic {
    /// An error about a file as a whole.
    pub fn of_file(file: &Path, code: &str, message: &str) -> Self {
        let at = Position { line: 1, column: 1 };
        Self {
            file: file.to_owned(),
            at,
            start: at,
            end: at,
            severity: Severity::Error,
            code: code.to_owned(),
            message: message.to_owned(),
            explanation: None,
            source_line: String::new(),
        }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}
