//! What the compiler says about a source.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::text::Position;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}
