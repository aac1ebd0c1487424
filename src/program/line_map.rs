//! Where the lines of a running program's source are now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Place;

/// Takes a line number that a run reports to the line that holds the same code now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineMap {
    files: BTreeMap<PathBuf, BTreeMap<u32, u32>>,
    /// The old lines whose code is now on several.
    split: BTreeSet<Place>,
}

impl LineMap {
    /// Notes that code from line `old` is on line `new`. The first answer for a line is kept.
    pub fn insert(&mut self, file: &Path, old: u32, new: u32) {
        if *self.files.entry(file.to_owned()).or_default().entry(old).or_insert(new) != new {
            self.split.insert(Place { file: file.to_owned(), line: old });
        }
    }

    pub fn split(&self) -> &BTreeSet<Place> {
        &self.split
    }

    /// The present number of `line`. `file` is a path, or a bare name as in a stack trace.
    pub fn get(&self, file: &Path, line: u32) -> u32 {
        let mut named = self.files.iter().filter(|(path, _)| path.ends_with(file));
        named.find_map(|(_, lines)| lines.get(&line).copied()).unwrap_or(line)
    }
}
