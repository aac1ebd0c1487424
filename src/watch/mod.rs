//! Says which of a set of files may have changed on the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crossbeam_channel::Receiver;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// Watches folders rather than files, because many editors save by replacing the file.
pub struct FileWatcher {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    /// The files that each name in a watched folder stands for, through links.
    names: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

/// What happened in a watched folder.
pub struct Touch(notify::Event);

impl FileWatcher {
    pub fn new() -> notify::Result<(Self, Receiver<Touch>)> {
        let (sender, receiver) = crossbeam_channel::unbounded();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if let Some(event) = event.ok().filter(|e| !matches!(e.kind, EventKind::Access(_))) {
                let _ = sender.send(Touch(event));
            }
        })?;
        Ok((Self { watcher, folders: BTreeSet::new(), names: BTreeMap::new() }, receiver))
    }

    /// Replaces the set of files. Those in a folder that cannot be watched are not reported.
    pub fn watch<'a>(&mut self, files: impl Iterator<Item = &'a Path>) {
        self.names.clear();
        for file in files {
            let entry = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
            for name in [entry(), file.canonicalize().ok()].into_iter().flatten() {
                self.names.entry(name).or_default().insert(file.to_owned());
            }
        }
        let mut folders: BTreeSet<_> =
            self.names.keys().filter_map(|name| Some(name.parent()?.to_owned())).collect();
        for gone in self.folders.difference(&folders) {
            let _ = self.watcher.unwatch(gone);
        }
        folders.retain(|folder| self.watcher.watch(folder, RecursiveMode::NonRecursive).is_ok());
        self.folders = folders;
    }

    /// The watched files that `touch` may have changed.
    pub fn touched<'a>(&'a self, Touch(event): &'a Touch) -> impl Iterator<Item = &'a PathBuf> {
        let concerns = |name: &Path| {
            event.need_rescan() || event.paths.iter().any(|path| name.starts_with(path))
        };
        self.names.iter().filter(move |(name, _)| concerns(name)).flat_map(|(_, files)| files)
    }
}
