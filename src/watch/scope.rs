//! What on the disk a program depends on, and what a change to each part calls for.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::survey::{Subject, extension};
use crate::bytecode;
use crate::engine::Compiled;
use crate::program::Entry;

pub struct Scope {
    /// The file as the user named it, which may be through links.
    file: PathBuf,
    /// The input, and the paths that the user asked to watch.
    data: Vec<PathBuf>,
    sources: BTreeSet<PathBuf>,
    /// Sources that runs have asked for by name.
    found: BTreeSet<PathBuf>,
    /// Those that the compiler searched.
    folders: BTreeSet<PathBuf>,
    /// Jars and class folders, but for the source root.
    libraries: BTreeSet<PathBuf>,
    root: PathBuf,
}

/// What a changed file is to the program, from the least to the most that it can call for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It matters only if the compiler now comes to another result.
    Neighbour,
    Source,
    /// A class file or a jar, which can be swapped too.
    Library,
    /// The program may have read it already, so only a restart will do.
    Data,
}

impl Scope {
    pub fn new(file: PathBuf, data: Vec<PathBuf>) -> Self {
        let (sources, found, folders, libraries, root) = Default::default();
        Self { file, data, sources, found, folders, libraries, root }
    }

    pub fn follow(&mut self, compiled: &Compiled) {
        // A source with errors may not get as far as naming all that it uses.
        if compiled.entry != Entry::Broken {
            (self.sources, self.folders, self.libraries) = Default::default();
        }
        self.sources.extend(compiled.sources.iter().cloned());
        self.folders.extend(compiled.seen.folders());
        if let Some((root, libraries)) = compiled.class_path.split_last() {
            // The root may be a home folder, so it is never watched as a whole, even for `-cp .`.
            self.libraries.extend(libraries.iter().filter(|entry| *entry != root).cloned());
            self.root = root.clone();
        }
    }

    /// Takes a compile that a run has caused.
    pub fn add_found(&mut self, compiled: &Compiled) {
        let more = compiled.sources.iter().filter(|source| !self.sources.contains(*source));
        self.found.extend(more.cloned());
    }

    pub fn subjects(&self) -> BTreeSet<Subject> {
        let mut subjects = BTreeSet::from_iter(self.folders.iter().cloned().map(Subject::Code));
        // The compiler's folders are real ones, and a link on the way may come to lead elsewhere.
        subjects.extend(self.file.parent().map(|folder| Subject::Code(folder.to_owned())));
        let is_listed = |file: &Path| {
            let folder = file.parent().map(|folder| Subject::Code(folder.to_owned()));
            folder.is_some_and(|folder| subjects.contains(&folder) && folder.covers(file))
        };
        let code = self.sources.iter().chain(&self.found).chain(&self.libraries);
        let apart = code.filter(|file| !is_listed(file)).chain(&self.data).chain([&self.file]);
        subjects.extend(Vec::from_iter(apart.cloned().map(Subject::All)));
        subjects
    }

    pub fn role(&self, file: &Path) -> Role {
        let is_under = |folder: &PathBuf| file.starts_with(folder);
        let is_library = self.libraries.iter().any(is_under);
        let is_source = |file: &Path| file == self.file || self.sources.contains(file);
        // `-w` may reach a source by another path than the compiler does.
        let real = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
        match extension(file) {
            _ if is_source(file) || real().is_some_and(|real| is_source(&real)) => Role::Source,
            "class" if self.has_source(file) => Role::Neighbour,
            "class" if is_library || is_under(&self.root) => Role::Library,
            _ if self.libraries.contains(file) => Role::Library,
            _ if self.found.contains(file) || self.data.iter().any(is_under) => Role::Data,
            "java" => Role::Neighbour,
            _ if is_library => Role::Data,
            _ => Role::Neighbour,
        }
    }

    /// Whether `class` is a mere copy of what a source declares, such as `javac` leaves behind.
    fn has_source(&self, class: &Path) -> bool {
        let bytes = fs::read(class).unwrap_or_default();
        let stem = class.file_stem().unwrap_or_default().to_string_lossy();
        let usual = format!("{}.java", stem.split('$').next().unwrap_or_default());
        let name = bytecode::source_file(&bytes).ok().flatten().unwrap_or(&usual);
        let beside = class.with_file_name(name);
        let mut packaged = self.libraries.iter().flat_map(|folder| beside.strip_prefix(folder));
        let was_searched = beside.parent().is_some_and(|folder| self.folders.contains(folder));
        was_searched && beside.starts_with(&self.root) && beside.exists()
            || packaged.any(|source| self.sources.contains(&self.root.join(source)))
    }
}
