//! What the last live run did on each line, kept with that line while the text is edited.

mod wording;

use std::collections::BTreeMap;
use std::iter;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub use wording::{in_full, summary};

use super::grace::Grace;
use crate::program::LineValues;
use crate::text::Position;

#[derive(Default)]
pub struct Annotations {
    pub is_hidden: bool,
    pub extent: Extent,
    files: BTreeMap<PathBuf, Vec<Annotation>>,
    outdated: Grace,
}

/// How much of its run a record covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    Whole,
    /// The run goes on.
    SoFar,
    /// The run went on without it.
    Cut,
}

pub struct Annotation {
    /// Where the line's first character is now.
    pub at: Position,
    /// The line as it ran, without the space around it.
    pub code: String,
    pub values: LineValues,
}

impl Annotation {
    /// A closing brace may have code behind it, but nobody thinks of it as running.
    pub fn is_punctuation(&self) -> bool {
        !self.code.contains(char::is_alphanumeric)
    }
}

impl Annotations {
    /// Takes a newer record. `is_current` says that it is of the text on screen.
    pub fn replace(&mut self, lines: Vec<Annotation>, extent: Extent, is_current: bool) {
        self.files.clear();
        let mut lines = lines.into_iter().peekable();
        while let Some(file) = lines.peek().map(|line| line.values.place.file.clone()) {
            let of_file = iter::from_fn(|| lines.next_if(|line| line.values.place.file == file));
            self.files.entry(file.clone()).or_default().extend(of_file);
        }
        self.extent = extent;
        if is_current {
            self.outdated = Grace::Off;
        }
    }

    pub fn clear(&mut self) {
        self.replace(Vec::new(), Extent::Whole, false);
    }

    /// The text of `file` has changed, and `follow` says where its places went.
    pub fn edited(&mut self, file: &Path, follow: impl Fn(Position) -> Position) {
        for line in self.files.get_mut(file).into_iter().flatten() {
            line.at = follow(line.at);
        }
    }

    /// What would run is no longer what ran.
    pub fn outdate(&mut self, now: Instant) {
        self.outdated.begin(now);
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.outdated.deadline()
    }

    pub fn tick(&mut self, now: Instant) {
        self.outdated.tick(now);
    }

    pub fn is_older(&self) -> bool {
        self.outdated == Grace::Over
    }

    pub fn has_any(&self, file: &Path) -> bool {
        self.files.contains_key(file)
    }

    /// What belongs to `line`, which now reads `text`. A line that has been edited keeps its
    /// values only for as long as a quick run takes to bring new ones.
    pub fn on_line(&self, file: &Path, line: u32, text: &str) -> Option<&Annotation> {
        // Edits keep the lines in order, but may bring several together.
        let all = self.files.get(file)?;
        let from = all.partition_point(|other| other.at.line < line);
        let mut here = all[from..].iter().take_while(|other| other.at.line == line);
        let first = here.clone().next().filter(|_| !self.is_older() && !text.trim().is_empty());
        here.find(|other| other.code == text.trim()).or(first)
    }

    pub fn never_ran(&self, line: &Annotation) -> bool {
        let is_known = self.extent == Extent::Whole && !self.is_older();
        is_known && line.values.hits == 0 && line.values.series.is_empty() && !line.is_punctuation()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::program::Place;

    fn record(extent: Extent) -> Annotations {
        let line = |line, code: &str, hits| Annotation {
            at: Position { line, column: 1 },
            code: code.into(),
            values: LineValues { place: Place { file: "A".into(), line }, hits, series: vec![] },
        };
        let mut all = Annotations::default();
        all.replace(vec![line(1, "a();", 7), line(2, "b();", 0), line(3, "}", 0)], extent, true);
        all
    }

    fn hits(all: &Annotations, line: u32, text: &str) -> Option<u64> {
        all.on_line(Path::new("A"), line, text).map(|line| line.values.hits)
    }

    #[test]
    fn an_edited_line_keeps_its_values_only_for_the_grace() {
        let (mut all, now) = (record(Extent::Whole), Instant::now());
        all.outdate(now);
        assert_eq!(hits(&all, 1, "a(1);"), Some(7));
        all.tick(now + Duration::from_secs(1));
        assert_eq!((hits(&all, 1, "a(1);"), hits(&all, 1, "  a();")), (None, Some(7)));
    }

    #[test]
    fn a_deleted_line_does_not_pass_its_values_on() {
        let mut all = record(Extent::Whole);
        all.edited(Path::new("A"), |at| Position { line: (at.line - 1).max(1), ..at });
        assert_eq!(hits(&all, 1, "b();"), Some(0));
    }

    #[test]
    fn only_a_whole_record_knows_what_never_ran() {
        let marked = |extent| {
            let all = record(extent);
            all.files[Path::new("A")].iter().map(|line| all.never_ran(line)).collect::<Vec<_>>()
        };
        assert_eq!(marked(Extent::Whole), [false, true, false]);
        assert_eq!([marked(Extent::SoFar), marked(Extent::Cut)], [[false; 3]; 2]);
    }
}
