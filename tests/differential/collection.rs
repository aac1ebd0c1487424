//! Finds the programs of a collection and their inputs, and makes scratch copies of them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jlive::text::tokens::code_tokens;

use crate::outline::Outline;

/// One source file, with the folder that has to come along with it.
pub struct Program {
    /// Its path from the collection's parent.
    pub name: String,
    pub project: PathBuf,
    /// The source, from `project`.
    pub file: PathBuf,
    /// Where its packages start, from `project`.
    pub source_root: PathBuf,
    pub outline: Outline,
    /// Standard input for each run. There is at least one.
    pub inputs: Vec<Vec<u8>>,
}

/// Every program under `collection`, in the order of their names.
pub fn programs(collection: &Path) -> Result<Vec<Program>> {
    let mut sources = files(collection)?;
    sources.retain(|file| has_extension(file, "java") || has_extension(file, "jsh"));
    sources.iter().map(|file| Program::read(collection, &collection.join(file))).collect()
}

impl Program {
    fn read(collection: &Path, path: &Path) -> Result<Self> {
        let is_class = has_extension(path, "java");
        let outline = if is_class { Outline::of(&lossy_text(path)?) } else { Outline::default() };
        let folder = path.parent().context("a source has no folder")?;
        let package: PathBuf = outline.package.iter().collect();
        let root = without_ending(folder, &package, collection);
        let project = without_ending(root, Path::new("src/main/java"), collection);
        let name = path.strip_prefix(collection.parent().unwrap_or(collection))?;
        Ok(Self {
            name: name.display().to_string(),
            project: project.to_owned(),
            file: path.strip_prefix(project)?.to_owned(),
            source_root: root.strip_prefix(project)?.to_owned(),
            outline,
            inputs: inputs(collection, path)?,
        })
    }

    pub fn is_snippet(&self) -> bool {
        has_extension(&self.file, "jsh")
    }

    /// The class to run, where there are several and none stands out.
    pub fn chosen_main(&self) -> Option<String> {
        self.main_class().and_then(|(class, chosen)| chosen.then_some(class))
    }

    /// Whether its sources name a way to reach a file, the network, a process or a window.
    pub fn names_a_side_effect(&self) -> Result<bool> {
        const WAYS: &str = "File Files FileWriter FileOutputStream PrintWriter RandomAccessFile \
            net ProcessBuilder exec awt swing";
        for file in files(&self.project)?.iter().filter(|file| has_extension(file, "java")) {
            let text = lossy_text(&self.project.join(file))?;
            if code_tokens(&text).any(|token| WAYS.split(' ').any(|way| way == token.text)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The class that a user would give to `java`, and whether it was one choice of several.
    pub fn main_class(&self) -> Option<(String, bool)> {
        let Outline { package, public, mains, .. } = &self.outline;
        let stem = stem(&self.file);
        let obvious = mains.iter().find(|name| *name == public.as_ref().unwrap_or(&stem));
        let name = obvious.or(mains.first())?;
        let name = if name.is_empty() { &stem } else { name };
        let qualified = [&package[..], std::slice::from_ref(name)].concat().join(".");
        Some((qualified, obvious.is_none() && mains.len() > 1))
    }

    /// Makes `copy` hold the project and nothing else.
    pub fn copy_to(&self, copy: &Path) -> Result<()> {
        empty_folder(copy)?;
        for file in files(&self.project)? {
            write(&copy.join(&file), &fs::read(self.project.join(&file))?)?;
        }
        Ok(())
    }
}

/// `Name.in` or `Name.*.in` beside the source, else the samples of the contest problem that it
/// solves, else numbers.
fn inputs(collection: &Path, source: &Path) -> Result<Vec<Vec<u8>>> {
    let own = format!("{}.", stem(source));
    let above = source.ancestors().skip(1).take_while(|folder| folder.starts_with(collection));
    let beside = above.clone().take(1).map(|folder| (folder.to_owned(), &own[..]));
    let samples = above.map(|folder| (folder.join("data/sample"), ""));
    for (folder, prefix) in beside.chain(samples).filter(|(folder, _)| folder.is_dir()) {
        let mut names = files(&folder)?;
        names
            .retain(|name| has_extension(name, "in") && name.to_string_lossy().starts_with(prefix));
        if !names.is_empty() {
            return names.iter().map(|name| Ok(fs::read(folder.join(name))?)).collect();
        }
    }
    // A small number on each line suits `nextInt`, `nextDouble`, `next` and `nextLine` alike, and
    // 0 and -1 end most loops that read until told to stop.
    Ok(vec!["3\n2\n5\n1\n4\n7\n2\n9\n6\n8\n1\n12\n0\n3\n1\n-1\n".repeat(8).into_bytes()])
}

fn without_ending<'a>(folder: &'a Path, ending: &Path, collection: &Path) -> &'a Path {
    let above = folder.ancestors().nth(ending.components().count());
    above
        .filter(|above| folder.ends_with(ending) && above.starts_with(collection))
        .unwrap_or(folder)
}

/// The paths from `folder` to each file under it, sorted, but for hidden files and linked folders.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot list {folder:?}"))? {
        let entry = entry?;
        let (name, kind) = (PathBuf::from(entry.file_name()), entry.file_type()?);
        if name.to_string_lossy().starts_with('.') {
            continue;
        } else if kind.is_dir() {
            found.extend(files(&entry.path())?.iter().map(|inner| name.join(inner)));
        } else if entry.path().is_file() {
            found.push(name);
        }
    }
    found.sort();
    Ok(found)
}

/// A hash of the names and contents of everything under `folder`.
pub fn digest(folder: &Path) -> Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    for file in files(folder)? {
        hasher.update(file.as_os_str().as_encoded_bytes());
        hasher.update(blake3::hash(&fs::read(folder.join(file))?).as_bytes());
    }
    Ok(hasher.finalize())
}

/// The folder itself stays, since a warm JVM may have it as its working folder.
pub fn empty_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let remove = if entry.file_type()?.is_dir() { fs::remove_dir_all } else { fs::remove_file };
        remove(entry.path())?;
    }
    Ok(())
}

/// Writes a file, creating its folder.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file has no folder")?)?;
    Ok(fs::write(path, bytes)?)
}

pub fn lossy_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy_owned(fs::read(path)?))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
