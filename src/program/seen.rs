//! What a compile looked at on the disk, to tell whether its result still holds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::sys::watching::Stamp;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Seen {
    folders: BTreeMap<PathBuf, Arc<[String]>>,
    /// `None` for one that is missing.
    files: BTreeMap<PathBuf, Option<Stamp>>,
}

impl Seen {
    /// The names in `folder` that can matter to a compile.
    pub fn list(&mut self, folder: &Path) -> &[String] {
        self.folders.entry(folder.to_owned()).or_insert_with(|| listing(folder))
    }

    pub fn stamp(&mut self, path: &Path) -> Option<Stamp> {
        *self.files.entry(path.to_owned()).or_insert_with(|| stamp(path))
    }

    pub fn extend(&mut self, other: &Self) {
        self.folders.extend(other.folders.clone());
        self.files.extend(other.files.clone());
    }

    /// Those that were searched for sources, classes and jars. Not all of them exist.
    pub fn folders(&self) -> Vec<PathBuf> {
        self.folders.keys().cloned().collect()
    }

    pub fn class_files(&self) -> Vec<(&PathBuf, &Option<Stamp>)> {
        self.files.iter().filter(|(path, _)| path.extension() == Some("class".as_ref())).collect()
    }

    pub fn is_unchanged(&self) -> bool {
        self.folders.iter().all(|(folder, names)| listing(folder) == *names)
            && self.files.iter().all(|(path, known)| stamp(path) == *known)
    }

    pub fn is_older_than(&self, time: SystemTime) -> bool {
        self.files.values().flatten().all(|stamp| stamp.is_older_than(time))
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    // A folder's time changes with every file in it, and its listing is noted apart.
    let stamp = Stamp::of(&metadata);
    Some(if metadata.is_dir() { stamp.identity() } else { stamp })
}

fn listing(folder: &Path) -> Arc<[String]> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| [".java", ".class", ".jar"].iter().any(|end| name.ends_with(end)));
    names.sort_unstable();
    names.into()
}
