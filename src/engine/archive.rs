//! The class-data archive: the JDK's classes that workers need, in the JVM's own form. It halves
//! the time to the first compile, and all workers share its memory.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crossbeam_channel::TryRecvError;
use tempfile::TempDir;

use super::cache;
use super::launch::Launcher;
use super::worker::Worker;
use crate::program::Ending;

/// A worker that does what the others will, and writes the archive as it ends.
pub struct Training {
    worker: Worker<(), ()>,
    aside: TempDir,
    folder: PathBuf,
    _only_one: File,
}

const ARCHIVE: &str = "javac.jsa";
/// Holds the archive's [`Seal`].
const SEAL: &str = "archive-seal";

/// The length and time that an archive was made with, as a damaged one would crash the JVM. `None`
/// for a JDK that cannot make one.
type Seal = Option<(u64, SystemTime)>;

fn seal(archive: &Path) -> Seal {
    fs::metadata(archive).and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

fn is_sealed(folder: &Path) -> bool {
    cache::read(&folder.join(SEAL)) == Some(seal(&folder.join(ARCHIVE)))
}

/// The archive in `folder`, if there is a sound one.
pub fn find(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(ARCHIVE)).filter(|archive| archive.exists() && is_sealed(folder))
}

impl Training {
    /// `None` if there is no need, or another jlive is at it.
    pub fn start(launcher: &Launcher) -> Option<Self> {
        let folder = launcher.cache_folder().filter(|folder| !is_sealed(folder))?;
        let only_one = File::open(&folder).ok().filter(|folder| folder.try_lock().is_ok())?;
        let aside = tempfile::tempdir_in(&folder).ok()?;
        let worker = launcher.spawn_guarded(&launcher.trainer(&aside.path().join(ARCHIVE))).ok()?;
        Some(Self { worker, aside, folder, _only_one: only_one })
    }

    pub fn has_ended(&self) -> bool {
        self.worker.replies.try_recv() == Err(TryRecvError::Disconnected)
    }

    /// Waits for the worker, and puts the archive where the next start will find it.
    pub fn finish(self) {
        self.worker.replies.iter().for_each(drop);
        let (ending, archive) = (self.worker.remains().0, self.folder.join(ARCHIVE));
        // One that was killed says nothing about the JDK.
        if !matches!(ending, Ending::Crashed(libc::SIGKILL | libc::SIGTERM)) {
            if ending != Ending::Exited(0)
                || fs::rename(self.aside.path().join(ARCHIVE), &archive).is_err()
            {
                let _ = fs::remove_file(&archive);
            }
            cache::write(&self.folder.join(SEAL), &seal(&archive));
        }
    }
}
