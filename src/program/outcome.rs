//! How a run ends.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Diagnostic;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub ending: Ending,
    /// The user's line that it ended on, where there is one.
    pub place: Option<Place>,
    /// The cause, or empty. It may hold the program's text. After [`Ending::Held`] it is worded
    /// to follow "line 12", as in "would write out.txt"; after [`Ending::Threw`] it is the
    /// exception's class and message; otherwise it is a whole clause.
    pub message: String,
    /// What a live run with probes adds to a failure, each a short phrase: the variables that the
    /// line uses, as in `i = 5`, or the calls that repeat in a stack overflow.
    pub evidence: Vec<String>,
    /// One or two plain sentences on a common exception, with names between backticks. After
    /// [`Ending::Held`], why a full run may not do it either.
    pub explanation: Option<String>,
    /// The files that a held run would have written, renamed or deleted, as it named them.
    pub held_files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// It returned, or called `System.exit`, with this status.
    Exited(i32),
    /// `main` threw an exception that nothing caught.
    Threw,
    CompileError,
    /// The guard stopped it before a side effect.
    Held,
    /// It uses a class that the policy does not allow.
    Refused,
    Timeout,
    /// It ran out of heap, or started too many threads.
    OutOfMemory,
    /// The user or a newer run stopped it, with this signal.
    Stopped(i32),
    /// Its JVM died, by this signal.
    Crashed(i32),
}

/// A line of the user's code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: PathBuf,
    pub line: u32,
}

/// Which of a program's streams some text went through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stream {
    Stdout,
    Stderr,
    /// The echo of a line that a live run has just been given.
    Stdin,
}

/// What is said of a file that a program tried to read in its working folder.
pub fn missing_file(name: &str, folder: &Path) -> String {
    format!("{name} was not found in the working folder {}", folder.display())
}

impl Outcome {
    /// That of a program that cannot be started because of these diagnostics.
    pub fn of_broken(diagnostics: &[Diagnostic]) -> Self {
        let breach = diagnostics.iter().find(|found| found.code == Diagnostic::REFUSED);
        breach.map_or(Self::new(Ending::CompileError, ""), |breach| Self {
            place: Some(Place { file: breach.file.clone(), line: breach.at.line }),
            ..Self::new(Ending::Refused, &breach.message)
        })
    }

    pub fn new(ending: Ending, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            ending,
            place: None,
            message,
            evidence: Vec::new(),
            explanation: None,
            held_files: Vec::new(),
        }
    }

    /// What a held run would have done, and the `way` to have that done unless there is none.
    pub fn held_words(&self, way: &str) -> String {
        match self.explanation {
            Some(_) => format!("{}, which the policy forbids", self.message),
            None => format!("{}; {way} for real", self.message),
        }
    }
}

impl Ending {
    /// How a program ends that cannot be started because of these diagnostics.
    pub fn of_broken(diagnostics: &[Diagnostic]) -> Self {
        Outcome::of_broken(diagnostics).ending
    }

    /// The `outcome` of a `finished` event.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exited(_) => "exited",
            Self::Threw => "threw",
            Self::CompileError => "compile_error",
            Self::Held => "held",
            Self::Refused => "refused",
            Self::Timeout => "timeout",
            Self::OutOfMemory => "out_of_memory",
            Self::Stopped(_) => "stopped",
            Self::Crashed(_) => "crashed",
        }
    }

    /// The status that `jlive run` exits with.
    pub fn exit_status(self) -> u8 {
        match self {
            Self::Exited(status) => status as u8,
            Self::Threw | Self::CompileError | Self::OutOfMemory => 1,
            Self::Timeout => 124,
            Self::Held | Self::Refused => 125,
            Self::Stopped(signal) | Self::Crashed(signal) => (signal as u8).wrapping_add(128),
        }
    }
}
