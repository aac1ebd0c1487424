//! What a live run's lines did.

use serde::{Deserialize, Serialize};

use super::Place;

/// How much a live run records of itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Probes {
    #[default]
    Off,
    /// [`Values`], and the variables of a failure.
    Values,
    /// Those, and every variable at every step: see [`super::Recording`]. This is much slower.
    Steps,
}

/// How many lines a run executes before it stops recording.
pub const STEP_LIMIT: u64 = 100_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Values {
    /// Each line that has code or values, by file and line.
    pub lines: Vec<LineValues>,
    pub warnings: Vec<Warning>,
    /// Recording stopped before the run did. Then no count and no last value is final, and a line
    /// with no hits may have run.
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineValues {
    pub place: Place,
    /// How often it ran; on a method's first line, how often that was called.
    pub hits: u64,
    pub series: Vec<Series>,
}

/// The values that one name took on one line. Each is the text of how it was at that moment, cut
/// with `…` after at most 2,000 characters, and may hold any of the program's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// As in `sum`, `a[i]`, `p.x` or `return`. Empty for a snippet's bare expression.
    pub name: String,
    /// For a parameter, the name of its method as the source has it.
    pub parameter_of: Option<String>,
    pub count: u64,
    /// The first three values and then the last three of the rest, so all of them up to six.
    pub first: Vec<String>,
    pub last: Vec<String>,
}

/// Something that compiled, ran, and silently went wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub place: Place,
    /// Such as `jlive.run.overflow`.
    pub code: String,
    pub message: String,
}

impl Series {
    pub fn latest(&self) -> &str {
        self.last.last().or(self.first.last()).map_or("", String::as_str)
    }
}
