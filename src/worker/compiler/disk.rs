//! The compiler's view of the disk. It notes what it looked at, to tell when a result still holds.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs::Encoding;

use super::manifest;
use crate::program::{Outline, Seen};
use crate::sys::watching;
use crate::text::tokens::{Kind, code_tokens, is_word_char};
use crate::text::{self, DecodeError};

pub struct Disk {
    encoding: &'static Encoding,
    seen: Seen,
    neighbours: HashMap<PathBuf, (Stamp, Rc<Neighbour>)>,
    manifests: HashMap<PathBuf, (Stamp, Vec<PathBuf>)>,
}

/// Changes when a file does. `None` for one that is missing.
pub type Stamp = Option<watching::Stamp>;

/// What is known of a source that may or may not be part of the program.
#[derive(Default)]
pub struct Neighbour {
    pub outline: Outline,
    /// Every name in its code.
    pub words: HashSet<String>,
    /// Every string that could be given to `Class.forName`.
    pub quoted_names: HashSet<String>,
}

impl Disk {
    pub fn new(encoding: &'static Encoding) -> Self {
        Self {
            encoding,
            seen: Seen::default(),
            neighbours: HashMap::new(),
            manifests: HashMap::new(),
        }
    }

    /// What was looked at since the last call.
    pub fn take_seen(&mut self) -> Seen {
        std::mem::take(&mut self.seen)
    }

    /// The files in `folder` with this extension, by name.
    pub fn files(&mut self, folder: &Path, extension: &str) -> Vec<PathBuf> {
        let paths = self.seen.list(folder).iter().map(|name| folder.join(name));
        paths.filter(|path| path.extension() == Some(extension.as_ref())).collect()
    }

    pub fn stamp(&mut self, path: &Path) -> Stamp {
        self.seen.stamp(path)
    }

    pub fn read(&mut self, path: &Path) -> Result<String, DecodeError> {
        self.stamp(path);
        if !path.is_file() {
            // Opening a pipe would wait for ever.
            return Err(std::io::Error::other("it is not a file").into());
        }
        text::decode_source(File::open(path)?, self.encoding)
    }

    /// `class_path`, and all that the manifests of its jars lead to.
    pub fn libraries(&mut self, class_path: &[PathBuf]) -> Vec<PathBuf> {
        let (mut all, mut visited, mut next) = (class_path.to_vec(), Vec::new(), 0);
        while let Some(entry) = all.get(next).cloned() {
            next += 1;
            // Jars may name each other, and by ever longer paths.
            let stamp = self.stamp(&entry);
            if visited.contains(&stamp) || !entry.is_file() {
                continue;
            }
            visited.push(stamp);
            let known = self.manifests.entry(entry.clone()).or_default();
            if known.0 != stamp {
                *known = (stamp, manifest::libraries(&entry));
            }
            all.extend(known.1.iter().cloned());
        }
        all
    }

    pub fn neighbour(&mut self, path: &Path) -> Rc<Neighbour> {
        let stamp = self.stamp(path);
        match self.neighbours.get(path) {
            Some((known, neighbour)) if *known == stamp => neighbour.clone(),
            _ => {
                let neighbour = Rc::new(Neighbour::of(&self.read(path).unwrap_or_default()));
                self.neighbours.insert(path.to_owned(), (stamp, neighbour.clone()));
                neighbour
            }
        }
    }
}

impl Neighbour {
    pub fn of(text: &str) -> Self {
        let mut neighbour = Self { outline: Outline::of(text), ..Self::default() };
        for token in code_tokens(text) {
            let inner = token.text.trim_matches('"');
            if token.kind == Kind::Word && !neighbour.words.contains(inner) {
                neighbour.words.insert(inner.to_owned());
            } else if token.kind == Kind::Quoted
                && inner.chars().all(|c| is_word_char(c) || c == '.')
            {
                neighbour.quoted_names.insert(inner.to_owned());
            }
        }
        neighbour
    }
}
