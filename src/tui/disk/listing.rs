//! The files that the picker offers.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use walkdir::{DirEntry, WalkDir};

const MAX_FILES: usize = 20_000;
/// A home folder or a network mount can take minutes to walk. Any file opens by its path.
const MAX_TIME: Duration = Duration::from_secs(2);
const BUILD_FOLDERS: [&str; 4] = ["target", "build", "out", "node_modules"];
const BINARY_ENDINGS: [&str; 8] = ["class", "jar", "zip", "png", "jpg", "gif", "pdf", "so"];

/// The files under `folder`, relative to it: Java first, and near ones before deep ones.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let start = Instant::now();
    let relative = |entry: &DirEntry| Some(entry.path().strip_prefix(folder).ok()?.to_owned());
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_built =
            entry.depth() == 1 && BUILD_FOLDERS.contains(&&*name) && entry.file_type().is_dir();
        entry.depth() == 0
            || !(name.starts_with('.') || is_built || ends_in(entry.path(), &BINARY_ENDINGS))
    };
    // Each folder's own files come before its subfolders', so that a cut list has the near ones.
    let walk = WalkDir::new(folder).sort_by_key(|entry| entry.file_type().is_dir());
    let entries =
        walk.into_iter().filter_entry(is_wanted).take_while(|_| start.elapsed() < MAX_TIME);
    let files = entries.flatten().filter(|entry| entry.path().is_file());
    let mut files: Vec<_> = files.filter_map(|entry| relative(&entry)).take(MAX_FILES).collect();
    files.sort_by_cached_key(|file| {
        (!ends_in(file, &["java", "jsh"]), file.components().count(), file.clone())
    });
    files
}

fn ends_in(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|end| endings.iter().any(|ending| end == *ending))
}
