//! What a line such as `/exit` asks for, and what is said of those that jlive cannot follow.

use std::ops::Range;
use std::path::Path;

use crate::program::{Diagnostic, Severity};
use crate::text::LineIndex;

pub enum Command {
    Exit,
    OpenPrinting,
    /// It only shows or sets up something of jshell's own.
    Idle,
    /// It is an error if the script would silently do something else without it.
    Unfollowed(Severity, String),
}

/// A command that jlive does not follow.
#[derive(Clone, Debug)]
pub struct Unfollowed {
    /// In bytes.
    pub line: Range<usize>,
    pub severity: Severity,
    pub message: String,
}

/// As in jshell, the start of a name stands for it.
const IDLE: &str = "/list /edit /save /vars /methods /types /imports /history /help /set /debug /?";

impl Command {
    pub fn of(name: &str, argument: &str) -> Self {
        let is = |whole: &str| whole.starts_with(name);
        let (severity, advice) = match argument.trim() {
            _ if is("/exit") && name != "/e" => return Self::Exit,
            "PRINTING" if is("/open") => return Self::OpenPrinting,
            "DEFAULT" if is("/open") => return Self::Idle,
            "JAVASE" if is("/open") => (Severity::Warning, "import what the script uses"),
            file if is("/open") && file.ends_with(".java") => {
                (Severity::Warning, "it finds classes beside the script, and on --source-path")
            }
            _ if is("/open") => (
                Severity::Error,
                "paste that text here, or make it a class in a .java file beside the script",
            ),
            _ if is("/env") => (Severity::Warning, "name libraries with --class-path"),
            _ if IDLE.split(' ').any(is) && !is("/drop") => return Self::Idle,
            _ => (Severity::Error, "a script is compiled as a whole, and runs once from the top"),
        };
        Self::Unfollowed(severity, format!("jlive does not follow {name}: {advice}"))
    }
}

impl Unfollowed {
    /// `index` is of the script, which is in `file`.
    pub fn diagnostic(&self, file: &Path, index: &LineIndex) -> Diagnostic {
        let [at, end] = [self.line.start, self.line.end].map(|byte| index.position(byte));
        let source_line = index.line(at.line).unwrap_or_default().to_owned();
        let whole = Diagnostic::of_file(file, "jlive.snippet.command", &self.message);
        Diagnostic { at, start: at, end, severity: self.severity, source_line, ..whole }
    }
}
