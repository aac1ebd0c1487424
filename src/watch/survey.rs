//! One look at the disk: the files that a subject stands for, and what is in them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use crate::sys::route::Route;
use crate::sys::watching::Stamp;

/// Something to watch, by its absolute path. It need not exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// A file, or all that is under a folder.
    All(PathBuf),
    /// The sources, classes and jars that are directly in a folder.
    Code(PathBuf),
}

#[derive(Clone, Default)]
pub struct Survey {
    pub files: BTreeMap<PathBuf, Contents>,
    /// Each folder entry that was followed on the way to the files. No link is left in these paths
    /// but as their last part, so they are spelt as the kernel's events are.
    steps: BTreeSet<PathBuf>,
    /// The folders that were listed, spelt likewise.
    listed: BTreeSet<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Contents {
    pub stamp: Stamp,
    /// `None` for a file that is too large to read on each change, or unreadable.
    hash: Option<blake3::Hash>,
    /// It was so new when read that another write could leave its stamp as it is.
    was_fresh: bool,
}

const LARGEST_HASHED: u64 = 64 << 20;
/// The coarsest clock of a file system, FAT's.
const CLOCK_TICK: Duration = Duration::from_secs(2);

impl Subject {
    pub fn path(&self) -> &Path {
        let (Self::All(path) | Self::Code(path)) = self;
        path
    }

    pub fn covers(&self, file: &Path) -> bool {
        match self {
            Self::All(path) => file.starts_with(path),
            Self::Code(folder) => file.parent() == Some(folder) && self.takes(file),
        }
    }

    /// Whether an entry of one of its folders belongs to it.
    fn takes(&self, entry: &Path) -> bool {
        let is_wanted = match self {
            Self::All(_) => true,
            Self::Code(_) => matches!(extension(entry), "java" | "class" | "jar"),
        };
        is_wanted && !is_clutter(&entry.file_name().unwrap_or_default().to_string_lossy())
    }
}

impl Survey {
    /// Reads only the files that may differ from how they were `earlier`.
    pub fn take(subject: &Subject, earlier: &Self) -> Self {
        let mut survey = Self::default();
        survey.trace(subject.path());
        let depth = if matches!(subject, Subject::All(_)) { usize::MAX } else { 1 };
        let walk = WalkDir::new(subject.path()).follow_links(true).max_depth(depth).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || subject.takes(entry.path())) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    // It may be a link whose target is yet to come.
                    let _ = error.path().map(|path| survey.trace(path));
                    continue;
                }
            };
            if entry.file_type().is_dir() && entry.depth() < depth {
                let real = survey.trace(entry.path());
                survey.listed.extend(real);
            } else if entry.path_is_symlink() {
                survey.trace(entry.path());
            }
            // Opening a pipe would wait for ever.
            if let Some(file) = entry.path().metadata().ok().filter(Metadata::is_file) {
                let contents = Contents::of(entry.path(), &file, earlier.files.get(entry.path()));
                survey.files.insert(entry.into_path(), contents);
            }
        }
        survey
    }

    /// The files that are new, gone, or hold other bytes than in `before`.
    pub fn changes<'a>(&'a self, before: &'a Self) -> impl Iterator<Item = &'a PathBuf> {
        let is_same = |path, now: &Contents| before.files.get(path).is_some_and(|old| now.is(old));
        let changed = self.files.iter().filter(move |(path, now)| !is_same(*path, now));
        let gone = before.files.keys().filter(|path| !self.files.contains_key(*path));
        changed.map(|(path, _)| path).chain(gone)
    }

    /// The folders whose events can concern it.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let parents = self.steps.iter().filter_map(|step| step.parent());
        parents.chain(self.listed.iter().map(PathBuf::as_path))
    }

    /// Whether an event about `entry` can make the next survey of `subject` differ from this one.
    pub fn depends_on(&self, subject: &Subject, entry: &Path) -> bool {
        let is_listed = entry.parent().is_some_and(|folder| self.listed.contains(folder));
        self.steps.contains(entry) || is_listed && subject.takes(entry)
    }

    /// Notes each step to `path`, up to the first that is missing, and returns where it leads.
    fn trace(&mut self, path: &Path) -> Option<PathBuf> {
        let Route { steps, end } = Route::to(path);
        for step in steps {
            let is_there = step.symlink_metadata().is_ok();
            self.steps.insert(step);
            is_there.then_some(())?;
        }
        end.ok()
    }
}

impl Contents {
    fn of(path: &Path, file: &Metadata, earlier: Option<&Self>) -> Self {
        let stamp = Stamp::of(file);
        if let Some(known) = earlier.filter(|known| known.stamp == stamp && !known.was_fresh) {
            return *known;
        }
        let age = file.modified().ok().and_then(|time| time.elapsed().ok());
        let hash =
            || Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize());
        let hash = if file.len() <= LARGEST_HASHED { hash() } else { None };
        Self { stamp, hash, was_fresh: age.is_some_and(|age| age < CLOCK_TICK) }
    }

    fn is(&self, other: &Self) -> bool {
        self.hash == other.hash && (self.hash.is_some() || self.stamp == other.stamp)
    }
}

pub fn extension(file: &Path) -> &str {
    file.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// Whether `name` is an editor's swap file, lock or backup, or a tool's own folder.
fn is_clutter(name: &str) -> bool {
    // 4913 is the file with which Vim tries whether it may write.
    const NAMES: [&str; 7] = [".git", ".hg", ".svn", ".jj", ".idea", ".DS_Store", "4913"];
    const STARTS: [&str; 3] = [".#", ".goutputstream-", ".nfs"];
    const ENDS: [&str; 7] =
        ["~", ".swp", ".kate-swp", ".crswap", ".tmp", "___jb_tmp___", "___jb_old___"];
    let is_vims = name.starts_with('.') && extension(Path::new(name)).starts_with("sw");
    NAMES.contains(&name)
        || STARTS.iter().any(|start| name.starts_with(start))
        || ENDS.iter().any(|end| name.ends_with(end))
        || is_vims
        || name.starts_with('#') && name.ends_with('#')
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_that_loop_or_lead_nowhere_are_no_obstacle() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().canonicalize().unwrap();
        fs::create_dir(folder.join("tree")).unwrap();
        fs::write(folder.join("tree/a.txt"), "a").unwrap();
        for (link, target) in [("up", "."), ("itself", "itself"), ("later", "../later.txt")] {
            symlink(target, folder.join("tree").join(link)).unwrap();
        }
        let subject = Subject::All(folder.join("tree"));
        let survey = Survey::take(&subject, &Survey::default());
        assert_eq!(Vec::from_iter(survey.files.keys()), [&folder.join("tree/a.txt")]);
        assert!(survey.depends_on(&subject, &folder.join("later.txt")));
        assert!(!survey.depends_on(&subject, &folder.join("other.txt")));
    }
}
