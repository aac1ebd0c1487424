//! The compiler's view of the disk. It notes what it looked at, to tell when a result still holds.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs::Encoding;

use super::outline::Outline;
use crate::sys::watching;
use crate::text::tokens::{Kind, code_tokens, is_word_char};
use crate::text::{self, DecodeError};

pub struct Disk {
    encoding: &'static Encoding,
    seen: Seen,
    neighbours: HashMap<PathBuf, (Stamp, Rc<Neighbour>)>,
}

/// All on the disk that one result depends on.
#[derive(Default)]
pub struct Seen {
    folders: BTreeMap<PathBuf, Rc<[String]>>,
    files: BTreeMap<PathBuf, Stamp>,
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
        Self { encoding, seen: Seen::default(), neighbours: HashMap::new() }
    }

    /// What was looked at since the last call.
    pub fn take_seen(&mut self) -> Seen {
        std::mem::take(&mut self.seen)
    }

    /// The files in `folder` with this extension, by name.
    pub fn files(&mut self, folder: &Path, extension: &str) -> Vec<PathBuf> {
        let names = self.seen.folders.entry(folder.to_owned()).or_insert_with(|| listing(folder));
        let named = names.iter().filter(|name| extension_of(name) == extension);
        named.map(|name| folder.join(name)).collect()
    }

    pub fn stamp(&mut self, path: &Path) -> Stamp {
        *self.seen.files.entry(path.to_owned()).or_insert_with(|| stamp(path))
    }

    pub fn read(&mut self, path: &Path) -> Result<String, DecodeError> {
        self.stamp(path);
        if !path.is_file() {
            // Opening a pipe would wait for ever.
            return Err(std::io::Error::other("it is not a file").into());
        }
        text::decode_source(File::open(path)?, self.encoding)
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

impl Seen {
    pub fn folders(&self) -> Vec<PathBuf> {
        self.folders.keys().cloned().collect()
    }

    pub fn is_unchanged(&self) -> bool {
        self.folders.iter().all(|(folder, names)| listing(folder) == *names)
            && self.files.iter().all(|(path, known)| stamp(path) == *known)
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

fn extension_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    // A folder's time changes with every file in it, and its listing is noted apart.
    let stamp = watching::Stamp::of(&metadata);
    Some(if metadata.is_dir() { stamp.identity() } else { stamp })
}

/// The names in `folder` that can matter to a compile.
fn listing(folder: &Path) -> Rc<[String]> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| matches!(extension_of(name), "java" | "class" | "jar"));
    names.sort_unstable();
    names.into()
}
