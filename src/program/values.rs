//! What a live run's lines did.

use serde::{Deserialize, Serialize};

use super::{Diagnostic, LineMap, Place, Severity};
use crate::text::Position;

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
    /// For a parameter, the name of its method in the class file.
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

impl Values {
    /// Whether more is to be said of the line than that it ran once.
    pub fn speaks_of(&self, place: &Place) -> bool {
        let is_plain = |line: &LineValues| line.series.is_empty() && line.hits <= 1;
        self.lines.iter().any(|line| line.place == *place && !is_plain(line))
            || self.warnings.iter().any(|warning| warning.place == *place)
    }

    /// The same for a text in which the lines have moved. Lines that were joined become one.
    pub fn moved(&self, map: &LineMap) -> Self {
        let mut moved = self.clone();
        let places = moved.lines.iter_mut().map(|line| &mut line.place);
        for place in places.chain(moved.warnings.iter_mut().map(|warning| &mut warning.place)) {
            place.line = map.get(&place.file, place.line);
        }
        moved.lines.sort_by(|a, b| a.place.cmp(&b.place));
        moved.lines.dedup_by(|later, first| {
            let joined = later.place == first.place;
            if joined {
                first.hits = first.hits.max(later.hits);
                first.series.append(&mut later.series);
            }
            joined
        });
        moved
    }
}

impl Warning {
    pub fn diagnostic(&self) -> Diagnostic {
        let at = Position { line: self.place.line, column: 1 };
        let of_file = Diagnostic::of_file(&self.place.file, &self.code, &self.message);
        Diagnostic { at, start: at, end: at, severity: Severity::Warning, ..of_file }
    }
}

impl Series {
    pub fn latest(&self) -> &str {
        self.last.last().or(self.first.last()).map_or("", String::as_str)
    }
}
