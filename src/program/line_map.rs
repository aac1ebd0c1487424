//! Where the lines of a running program's source are now.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Takes a line number that a run reports to the line that holds the same code now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineMap {
    files: BTreeMap<PathBuf, BTreeMap<u32, u32>>,
}

impl LineMap {
    /// Notes that code from line `old` is on line `new`. Returns false, and keeps the first
    /// answer, if other code from that line went elsewhere.
    pub fn insert(&mut self, file: &Path, old: u32, new: u32) -> bool {
        *self.files.entry(file.to_owned()).or_default().entry(old).or_insert(new) == new
    }

    /// The present number of `line`. `file` is a path, or a bare name as in a stack trace.
    pub fn get(&self, file: &Path, line: u32) -> u32 {
        let mut named = self.files.iter().filter(|(path, _)| path.ends_with(file));
        named.find_map(|(_, lines)| lines.get(&line).copied()).unwrap_or(line)
    }
}
