//! The sources that javac is shown during one compile: buffers first, then the disk.
//!
//! Like javac, it first assumes that `Name.java` declares `Name`, which costs no reading. Where
//! that proves wrong or too little, it corrects what it offers and asks for another attempt.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::disk::{Disk, Neighbour, Stamp};
use super::layout::{Layout, in_package};
use crate::program::{
    Build, Class, CompileOptions, Hints, Landmarks, Outline, Snippet, Source, join_name, outermost,
    split_name,
};
use crate::text::DecodeError;
use crate::text::tokens::{Kind, code_tokens, is_word_char};

pub struct Sources {
    pub disk: Disk,
    pub layout: Layout,
    pub class_path: Vec<PathBuf>,
    /// The class path, with what its jars add to it.
    libraries: Vec<PathBuf>,
    buffers: Vec<Source>,
    /// What javac has read in this attempt.
    pub read: BTreeMap<PathBuf, Rc<Unit>>,
    pub unreadable: Vec<(PathBuf, DecodeError)>,
    /// The packages that javac has asked about.
    packages: BTreeSet<String>,
    /// Classes that are not in the file of their name.
    elsewhere: BTreeMap<String, PathBuf>,
    /// Files that do not hold the class of their name, in the package that they were offered in.
    misnamed: BTreeSet<(String, PathBuf)>,
    /// The top-level classes of each package that has class files too.
    declared: BTreeMap<String, Rc<BTreeSet<String>>>,
    corrected: bool,
    /// A build whose classes stand in for all of its sources but one.
    built: Option<(Arc<Build>, PathBuf)>,
}

/// One source, and what javac is given for it.
pub struct Unit {
    pub text: Arc<str>,
    pub snippet: Option<Snippet>,
    pub outline: Outline,
}

impl Unit {
    pub fn new(path: &Path, text: Arc<str>, hints: &Hints) -> Self {
        let snippet = Source::is_snippet(path).then(|| Snippet::wrap(&text, hints));
        let mut unit = Self { text, snippet, outline: Outline::default() };
        unit.outline = Outline::of(&unit.java());
        unit
    }

    pub fn landmarks(&self) -> Landmarks {
        Landmarks::of(&self.java(), |line| {
            self.snippet.as_ref().map_or(line, |snippet| snippet.original_line(line))
        })
    }

    /// The compilation unit. Unless it is a snippet, its offsets are those of the text.
    pub fn java(&self) -> std::borrow::Cow<'_, str> {
        match (&self.snippet, self.text.strip_prefix("#!")) {
            (Some(snippet), _) => snippet.java().into(),
            (None, Some(after_shebang)) => format!("//{after_shebang}").into(),
            (None, None) => self.text.as_ref().into(),
        }
    }
}

impl Sources {
    pub fn new(
        mut disk: Disk,
        layout: Layout,
        buffers: &[Source],
        options: &CompileOptions,
    ) -> Self {
        let class_path = layout.class_path(options, &mut disk);
        Self {
            libraries: disk.libraries(&class_path),
            class_path,
            disk,
            layout,
            buffers: buffers.to_vec(),
            read: BTreeMap::new(),
            unreadable: Vec::new(),
            packages: BTreeSet::new(),
            elsewhere: BTreeMap::new(),
            misnamed: BTreeSet::new(),
            declared: BTreeMap::new(),
            corrected: false,
            built: None,
        }
    }

    /// The class path, in a form that changes when one of its jars does.
    pub fn stamped_class_path(&mut self) -> Vec<(PathBuf, Stamp)> {
        self.libraries.iter().map(|entry| (entry.clone(), self.disk.stamp(entry))).collect()
    }

    /// Whether the last attempt showed that javac was offered the wrong files.
    pub fn take_corrected(&mut self) -> bool {
        std::mem::take(&mut self.corrected)
    }

    /// Has javac read the classes of `build` in place of their sources, other than `edited`.
    pub fn use_built(&mut self, build: &Arc<Build>, edited: &Path) {
        self.built = Some((build.clone(), edited.to_owned()));
    }

    /// The classes that javac is given ready-made.
    pub fn built(&self) -> impl Iterator<Item = &Class> {
        self.built.iter().flat_map(|(build, edited)| {
            build.classes.iter().filter(move |class| class.source != *edited)
        })
    }

    /// The source of each class of `package`, by binary name.
    pub fn offer(&mut self, package: &str) -> BTreeMap<String, PathBuf> {
        self.packages.insert(package.to_owned());
        for entry in &self.libraries {
            // javac lists these itself, but the result depends on them.
            for class in self.disk.files(&in_package(entry, package), "class") {
                self.disk.stamp(&class);
            }
        }
        let mut offered = self.elsewhere.clone();
        offered.retain(|name, _| split_name(name).0 == package);
        for path in self.files(package) {
            let named = (join_name(package, stem(&path)), path);
            if is_identifier(stem(&named.1)) && !self.misnamed.contains(&named) {
                offered.entry(named.0).or_insert(named.1);
            }
        }
        offered
    }

    /// The unit at `path`, unless it is unreadable or lacks the class that it was offered for.
    pub fn open(&mut self, path: &Path, offered_for: &str) -> Option<Rc<Unit>> {
        let unit = self.read.get(path).cloned().or_else(|| {
            let text = match self.buffer(path) {
                Some(text) => Ok(text),
                None => self.disk.read(path).map(Into::into),
            };
            let text = text.map_err(|error| self.unreadable.push((path.to_owned(), error))).ok()?;
            Some(Rc::new(Unit::new(path, text, &Hints::default())))
        })?;
        if !offered_for.is_empty() && !unit.outline.declares(offered_for) {
            self.corrected |= self.misnamed.insert((offered_for.to_owned(), path.to_owned()));
            return None;
        }
        self.read.insert(path.to_owned(), unit.clone());
        Some(unit)
    }

    /// The source that holds the class of this binary name.
    pub fn declaring(&mut self, binary_name: &str) -> Option<PathBuf> {
        let outermost = outermost(binary_name);
        let (package, name) = split_name(outermost);
        let mut files = self.files(package);
        files.sort_by_key(|path| stem(path) != name);
        files.into_iter().find(|path| self.neighbour(path).outline.declares(outermost))
    }

    /// Whether a class file of this name is stale, or at best a copy of what a source declares.
    pub fn hides_class_file(&mut self, binary_name: &str) -> bool {
        let outermost = outermost(binary_name);
        let (package, name) = split_name(outermost);
        let declared = self.declared.get(package).cloned().unwrap_or_else(|| {
            let files = self.files(package);
            let outlines = files.iter().map(|path| self.neighbour(path));
            let in_package = outlines.filter(|neighbour| neighbour.outline.package == package);
            in_package
                .flat_map(|neighbour| neighbour.outline.types.clone())
                .collect::<BTreeSet<_>>()
                .into()
        });
        self.declared.insert(package.to_owned(), declared.clone());
        declared.contains(name)
    }

    /// Offers the neighbours that declare what `unresolved`, a name that javac did not find, may
    /// stand for: a class among its parts, or a package that it starts with.
    pub fn look_further(&mut self, unresolved: &str) {
        let words = code_tokens(unresolved).filter(|token| token.kind == Kind::Word);
        let words: Vec<_> = words.map(|token| token.text).collect();
        let mut files = self.files("");
        files.extend(self.packages.clone().iter().flat_map(|package| self.files(package)));
        for path in files {
            let neighbour = self.neighbour(&path);
            let Outline { package, types, compact: false, .. } = &neighbour.outline else {
                continue;
            };
            let whole_package = (1..=words.len()).any(|count| words[..count].join(".") == *package);
            for name in types.iter().filter(|name| whole_package || words.contains(&name.as_str()))
            {
                let name = join_name(package, name);
                if self.packages.contains(package) && !self.offer(package).contains_key(&name) {
                    self.elsewhere.insert(name, path.clone());
                    self.corrected = true;
                }
            }
        }
    }

    pub fn neighbour(&mut self, path: &Path) -> Rc<Neighbour> {
        match self.buffer(path) {
            Some(text) => Rc::new(Neighbour::of(&text)),
            None => self.disk.neighbour(path),
        }
    }

    /// The sources in `folder`, saved or not. Open ones come first.
    pub fn files_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        let open = self.buffers.iter().map(|buffer| buffer.path.clone());
        let mut files: Vec<_> = open
            .filter(|path| {
                path.parent() == Some(folder) && path.extension() == Some("java".as_ref())
            })
            .collect();
        let saved = self.disk.files(folder, "java");
        files.extend(saved.into_iter().filter(|path| self.buffer(path).is_none()));
        files
    }

    fn files(&mut self, package: &str) -> Vec<PathBuf> {
        self.layout.folders(package).iter().flat_map(|folder| self.files_in(folder)).collect()
    }

    fn buffer(&self, path: &Path) -> Option<Arc<str>> {
        self.buffers.iter().find(|buffer| buffer.path == path).map(|buffer| buffer.text.clone())
    }
}

pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_word_char)
}
