//! What the compiler says about a source.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::text::{Position, TextEdit};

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
    /// One or two plain sentences, with the program's own names and types between backticks.
    pub explanation: Option<String>,
    /// Where in `file` the slip itself is, if that is not on the line of `at`.
    pub cause: Option<Position>,
    /// The `at` of an earlier error in `file` that this one most likely only follows from.
    pub follows: Option<Position>,
    /// Likeliest first. A compile leaves this empty, as each fix costs a trial compile.
    pub fixes: Vec<Fix>,
    /// The line that `at` is on, as it was compiled.
    pub source_line: String,
    /// It is empty outside the compiler's process.
    #[serde(skip)]
    pub finding: Finding,
}

/// What explanations and fixes are worked out from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Finding {
    /// It was found while parsing, so javac has looked at no names or types.
    pub is_syntax: bool,
    /// The whole of the user's text.
    pub text: Arc<str>,
    /// The caret, in bytes.
    pub at: usize,
    /// All of the text in question, in bytes.
    pub range: Range<usize>,
    /// javac's arguments and more, under the keys that `Facts.java` gives them.
    pub facts: BTreeMap<String, String>,
}

/// A change to a diagnostic's file that has been seen to remove it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fix {
    /// An order, such as "Import java.util.Scanner".
    pub title: String,
    /// In order, not overlapping, and all by places in the text as it was compiled.
    pub edits: Vec<TextEdit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

impl Diagnostic {
    /// The code of a use of a class that the policy does not allow.
    pub const REFUSED: &str = "jlive.policy.refused";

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
            cause: None,
            follows: None,
            fixes: Vec::new(),
            source_line: String::new(),
            finding: Finding::default(),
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
