//! Finds the programs that may use a class that has no `main` of its own.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::sources::Sources;
use crate::program::{Outline, join_name};

/// The most folders under the source root that are searched.
const FOLDERS: usize = 200;

/// A source whose names lead, through any others, to the helper.
pub struct User {
    pub path: PathBuf,
    has_main: bool,
    /// It has the helper's name in a string, so it may use it with no reference that javac sees.
    pub by_reflection: bool,
}

/// The programs that are likely to use the file at `helper`, nearest first.
pub fn users(sources: &mut Sources, helper: &Path, outline: &Outline) -> Vec<User> {
    dependants(sources, helper, outline).into_iter().filter(|user| user.has_main).collect()
}

/// The same, with the sources that have no `main`.
pub fn dependants(sources: &mut Sources, helper: &Path, outline: &Outline) -> Vec<User> {
    let mut folders = sources.layout.folders(&outline.package);
    if !outline.package.is_empty() {
        folders.extend(tree(&sources.layout.root));
    }
    let mut seen = HashSet::from([helper.to_owned()]);
    let mut files: Vec<_> = folders.iter().flat_map(|folder| sources.files_in(folder)).collect();
    files.retain(|path| seen.insert(path.clone()));
    let mut others: Vec<_> =
        files.into_iter().map(|path| (sources.neighbour(&path), path)).collect();
    let full_names: Vec<_> = outline.types.iter().map(|t| join_name(&outline.package, t)).collect();
    // One that declares the same class uses its own.
    others.retain(|(other, _)| !full_names.iter().any(|name| other.outline.declares(name)));

    let (mut names, mut users) = (outline.types.clone(), Vec::new());
    while !names.is_empty() {
        let mut next = Vec::new();
        others.retain(|(other, path)| {
            let by_reflection = full_names.iter().any(|name| other.quoted_names.contains(name));
            let uses = by_reflection || names.iter().any(|name| other.words.contains(name));
            if uses {
                next.extend(other.outline.types.clone());
                let has_main = other.outline.has_main;
                users.push(User { path: path.clone(), has_main, by_reflection });
            }
            !uses
        });
        names = next;
    }
    users
}

/// `root` and the folders below it that could be packages, level by level.
pub fn tree(root: &Path) -> Vec<PathBuf> {
    let mut folders = vec![root.to_owned()];
    for next in 0..FOLDERS {
        let Some(folder) = folders.get(next) else { break };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let packages = entries.filter(|entry| {
            entry.file_type().is_ok_and(|kind| kind.is_dir())
                && entry.file_name().to_str().is_some_and(super::sources::is_identifier)
        });
        let mut packages: Vec<_> = packages.map(|entry| entry.path()).collect();
        packages.sort();
        folders.extend(packages);
    }
    folders.truncate(FOLDERS);
    folders
}
