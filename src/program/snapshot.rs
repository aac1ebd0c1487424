//! The text of a program at one moment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What to compile. Sources that are not among `buffers` are read from the disk when referenced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The file that the user is looking at. It is one of `buffers`.
    pub focus: PathBuf,
    /// Texts that win over the disk.
    pub buffers: Vec<Source>,
    /// The class whose `main` to run, where the user has chosen one.
    pub main: Option<String>,
    /// When `focus` has no `main`, compile the program that uses it instead.
    pub find_user: bool,
    /// The buffer that jlive itself has written, which a policy's class lists skip.
    pub generated: Option<PathBuf>,
}

/// One source. A name that ends in `.jsh` makes it a snippet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// Absolute. The file need not exist.
    pub path: PathBuf,
    /// Decoded, with `\n` line ends and no byte order mark.
    pub text: Arc<str>,
}

impl Source {
    pub fn is_snippet(file: &Path) -> bool {
        file.extension().is_some_and(|extension| extension == "jsh")
    }

    /// Whether `file` is named as a source of either kind is.
    pub fn is_java(file: &Path) -> bool {
        file.extension().is_some_and(|extension| extension == "java") || Self::is_snippet(file)
    }
}

impl Snapshot {
    /// The program that starts in `source`.
    pub fn of(source: Source) -> Self {
        let focus = source.path.clone();
        Self { focus, buffers: vec![source], main: None, find_user: false, generated: None }
    }

    /// The text of the buffer for this file.
    pub fn text_of(&self, path: &Path) -> Option<&Arc<str>> {
        self.buffers.iter().find(|buffer| buffer.path == path).map(|buffer| &buffer.text)
    }

    /// Makes `text` the buffer for this file.
    pub fn put(&mut self, path: &Path, text: Arc<str>) {
        match self.buffers.iter_mut().find(|buffer| buffer.path == path) {
            Some(buffer) => buffer.text = text,
            None => self.buffers.push(Source { path: path.to_owned(), text }),
        }
    }
}
