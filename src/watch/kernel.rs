//! The kernel's watches on folders, and whether they can be relied on.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crossbeam_channel::Receiver;
use notify::event::{AccessKind, AccessMode, Flag, ModifyKind};
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};

use crate::sys::watching::{REPORTS_CLOSING, is_remote};

/// Watches folders rather than files, because many editors save by replacing the file.
pub struct Kernel {
    watcher: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    /// Files that have been written to and not closed since.
    pub open: BTreeSet<PathBuf>,
    /// Why some changes may bring no event.
    pub doubt: Option<String>,
}

impl Kernel {
    /// One that watches nothing.
    pub fn unused() -> (Self, Receiver<Event>) {
        let (watched, open) = Default::default();
        (Self { watcher: None, watched, open, doubt: None }, crossbeam_channel::never())
    }

    pub fn new() -> (Self, Receiver<Event>) {
        let (sender, events) = crossbeam_channel::unbounded();
        let pass_on = move |event: notify::Result<Event>| {
            let _ = sender.send(event.unwrap_or_else(|_| Event::default().set_flag(Flag::Rescan)));
        };
        // Reads are left out: each compile and completion opens folders by the hundred.
        let writes = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let watcher = RecommendedWatcher::new(pass_on, Config::default().with_event_kinds(writes));
        let (mut kernel, silence) = Self::unused();
        match watcher {
            Ok(watcher) => (Self { watcher: Some(watcher), ..kernel }, events),
            Err(_) => {
                kernel.doubt = Some(EXHAUSTED.to_owned());
                (kernel, silence)
            }
        }
    }

    /// Watches `folders` and no others. Says whether any of them was not watched before.
    pub fn watch(&mut self, folders: &BTreeSet<&Path>) -> bool {
        self.forget(|folder| !folders.contains(folder));
        let Some(watcher) = &mut self.watcher else { return false };
        let before = self.watched.len();
        for &folder in folders {
            if !self.watched.insert(folder.to_owned()) {
                continue;
            }
            let doubt = match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) if is_remote(folder) => {
                    format!("{} is on a network or shared mount", folder.display())
                }
                Ok(()) => continue,
                Err(error) => match error.kind {
                    ErrorKind::MaxFilesWatch => EXHAUSTED.to_owned(),
                    // The folder above will tell when it is back.
                    ErrorKind::PathNotFound => continue,
                    ErrorKind::Io(error) if is_out_of_reach(&error) => continue,
                    _ => format!("{} cannot be watched", folder.display()),
                },
            };
            self.doubt.get_or_insert(doubt);
        }
        self.watched.len() > before
    }

    /// Learns from an event that concerns a subject.
    pub fn note(&mut self, event: &Event) {
        if event.need_rescan() {
            self.open.clear();
            return self.forget(|_| true);
        }
        for path in &event.paths {
            match event.kind {
                EventKind::Modify(ModifyKind::Data(_)) if REPORTS_CLOSING => {
                    self.open.insert(path.clone());
                }
                CLOSED => drop(self.open.remove(path)),
                // A watch stays with its folder, and no longer with that name.
                EventKind::Create(_)
                | EventKind::Remove(_)
                | EventKind::Modify(ModifyKind::Name(_)) => {
                    self.open.retain(|file| !file.starts_with(path));
                    self.forget(|folder| folder.starts_with(path));
                }
                _ => {}
            }
        }
    }

    fn forget(&mut self, is_over: impl Fn(&Path) -> bool) {
        for folder in self.watched.extract_if(.., |folder| is_over(folder)) {
            // The watch may have gone with its folder.
            let _ = self.watcher.as_mut().map(|watcher| watcher.unwatch(&folder));
        }
    }
}

const CLOSED: EventKind = EventKind::Access(AccessKind::Close(AccessMode::Write));
const EXHAUSTED: &str = "the kernel has no watches left";

/// On shared machines, the folders above a home can be passed through but not read.
fn is_out_of_reach(error: &io::Error) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    matches!(error.kind(), NotFound | NotADirectory | PermissionDenied)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn reading_brings_no_event() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().canonicalize().unwrap();
        let (old, new) = (folder.join("old"), folder.join("new"));
        fs::write(&old, "").unwrap();
        let (mut kernel, events) = Kernel::new();
        kernel.watch(&[&*folder].into());
        fs::read(old).and_then(|_| fs::read_dir(&folder)).unwrap();
        fs::write(&new, "").unwrap();
        assert_eq!(events.recv().unwrap().paths, [new]);
    }
}
