//! Keeps unsaved text under the state folder, so that it outlasts a jlive that dies.
//!
//! A jlive holds a lock on each draft of its own, which the system releases however it ends. So a
//! draft that can be locked is an abandoned one, and whoever locks it is its new owner.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::DiskFile;
use crate::sys::{files, folders};

/// Ends the name of every draft, so that those in another format are left alone.
const FORMAT: &str = ".v1.json";

/// The drafts of one running jlive. Dropping it leaves them for the next start.
pub struct Drafts {
    folder: PathBuf,
    /// By the key of their source: the draft's file, and the handle that locks it.
    own: HashMap<String, (PathBuf, File)>,
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub text: String,
    /// Whether the file is no longer the one that this text was edited from.
    pub file_changed: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    /// As an `OsString`, since a path need not be UTF-8.
    source: std::ffi::OsString,
    written: SystemTime,
    edited_from: String,
    text: String,
}

impl Drafts {
    pub fn open() -> io::Result<Self> {
        Self::open_in(folders::state().ok_or_else(files::no_home)?.join("drafts"))
    }

    pub(super) fn open_in(folder: PathBuf) -> io::Result<Self> {
        folders::create_private(&folder)?;
        Ok(Self { folder, own: HashMap::new() })
    }

    /// Keeps `text`, which was edited from `file`, in place of this jlive's last draft of it.
    pub fn write(&mut self, file: &DiskFile, text: &str) -> io::Result<()> {
        let (key, written) = (files::key(file.path()), SystemTime::now());
        let path = self.own.get(&key).map_or_else(|| self.new_path(&key), |own| own.0.clone());
        let (source, edited_from) = (file.path().into(), fingerprint(file));
        let stored = Stored { source, written, edited_from, text: text.into() };
        let lock = files::save_private(&path, &serde_json::to_vec(&stored)?)?;
        self.own.insert(key, (path, lock));
        Ok(())
    }

    /// Deletes this jlive's draft of the source at `path`, if it has one.
    pub fn remove(&mut self, path: &Path) -> io::Result<()> {
        match self.own.remove(&files::key(path)).map(|(draft, _lock)| fs::remove_file(draft)) {
            Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    /// Abandons this jlive's draft of the source at `path`, so that it is offered again.
    pub fn release(&mut self, path: &Path) {
        self.own.remove(&files::key(path));
    }

    /// Whether a jlive that still runs has a draft of the source at `path`.
    pub fn is_held(&self, path: &Path) -> bool {
        self.held(&files::key(path)).next().is_some()
    }

    /// Makes those drafts abandoned ones. Their jlives write them anew at their next edit.
    pub fn wrest(&self, path: &Path) -> io::Result<()> {
        let key = files::key(path);
        self.held(&key).collect::<Vec<_>>().iter().try_for_each(|held| {
            files::save_private(&self.new_path(&key), &fs::read(held)?)?;
            fs::remove_file(held)
        })
    }

    /// Takes over the newest abandoned draft of `file`. Any older ones wait for a later start.
    pub fn recover(&mut self, file: &DiskFile) -> Option<Draft> {
        let key = files::key(file.path());
        if self.own.contains_key(&key) {
            return None;
        }
        for (stored, path, lock) in self.claim_all(&key) {
            if *stored.text == *file.text() {
                // Its jlive died just after saving. Should this fail, it is passed over again.
                let _ = fs::remove_file(path);
                continue;
            }
            self.own.insert(key, (path, lock));
            let file_changed = stored.edited_from != fingerprint(file);
            return Some(Draft { text: stored.text, file_changed });
        }
        None
    }

    /// The sources that have abandoned drafts, newest first.
    pub fn abandoned(&self) -> Vec<PathBuf> {
        let mut sources = Vec::new();
        for source in self.claim_all("").into_iter().map(|claimed| claimed.0.source.into()) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        sources
    }

    /// Locks and reads the abandoned drafts whose names start with `prefix`, newest first.
    fn claim_all(&self, prefix: &str) -> Vec<(Stored, PathBuf, File)> {
        let claim = |path: PathBuf| {
            let lock = files::claim(&path)?;
            let stored: Stored = serde_json::from_reader(BufReader::new(&lock)).ok()?;
            Some((stored, path, lock))
        };
        let mut claimed: Vec<_> = self.paths(prefix).filter_map(claim).collect();
        claimed.sort_by_key(|(stored, ..)| Reverse(stored.written));
        claimed
    }

    fn held(&self, key: &str) -> impl Iterator<Item = PathBuf> {
        let own = self.own.get(key).map(|(path, _)| path);
        self.paths(key).filter(move |path| Some(path) != own && files::claim(path).is_none())
    }

    fn paths(&self, prefix: &str) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter_map(move |entry| {
            entry.file_name().to_str()?.strip_circumfix(prefix, FORMAT).map(|_| entry.path())
        })
    }

    fn new_path(&self, key: &str) -> PathBuf {
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.folder.join(format!("{key}-{}-{}{FORMAT}", std::process::id(), time.as_nanos()))
    }
}

fn fingerprint(file: &DiskFile) -> String {
    blake3::hash(file.text().as_bytes()).to_string()
}
