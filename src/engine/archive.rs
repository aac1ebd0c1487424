//! The class-data archive: the JDK's classes that workers need, in the JVM's own form. It halves
//! the time to the first compile, and all workers share its memory.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crossbeam_channel::TryRecvError;
use serde::{Deserialize, Serialize};

use super::cache;
use super::launch::Launcher;
use super::worker::Worker;
use crate::program::Ending;

/// A worker that does what the others will, and writes the archive as it ends.
pub struct Training {
    worker: Worker<(), ()>,
    folder: PathBuf,
    _only_one: File,
}

const ARCHIVE: &str = "javac.jsa";
/// Holds a [`Seal`].
const SEAL: &str = "seal";
/// The archive while it is being written. Only the holder of the folder's lock does that.
const UNFINISHED: &str = "unfinished.jsa";
/// Some JDKs cannot make an archive, but the cause may also be a full disk or a low limit.
const NEXT_TRY: Duration = Duration::from_secs(24 * 60 * 60);

/// What came of the last training.
#[derive(PartialEq, Serialize, Deserialize)]
enum Seal {
    /// The length and time that the archive was made with, as a damaged one would crash the JVM.
    Made(u64, SystemTime),
    Failed(SystemTime),
}

fn seal(archive: &Path) -> io::Result<Seal> {
    fs::metadata(archive).and_then(|file| Ok(Seal::Made(file.len(), file.modified()?)))
}

fn has_failed_lately(folder: &Path) -> bool {
    let is_recent = |when: SystemTime| when.elapsed().is_ok_and(|since| since < NEXT_TRY);
    matches!(cache::read(&folder.join(SEAL)), Some(Seal::Failed(when)) if is_recent(when))
}

/// The archive in `folder`, if there is a sound one.
pub fn find(folder: &Path) -> Option<PathBuf> {
    let archive = folder.join(ARCHIVE);
    (cache::read::<Seal>(&folder.join(SEAL))? == seal(&archive).ok()?).then_some(archive)
}

impl Training {
    /// `None` if there is no need, no room, or another jlive is at it.
    pub fn start(launcher: &Launcher) -> Option<Self> {
        let is_wanted = |folder: &PathBuf| find(folder).is_none() && !has_failed_lately(folder);
        let folder = launcher.cache_folder().filter(is_wanted)?;
        let only_one = File::open(&folder).ok().filter(|folder| folder.try_lock().is_ok())?;
        // Where not even the seal can be written, each command would wait for a training in vain.
        let unfinished = folder.join(UNFINISHED);
        cache::write(&unfinished, &()).and_then(|()| fs::remove_file(&unfinished).ok())?;
        let worker = launcher.spawn_guarded(&launcher.trainer(&unfinished)).ok()?;
        Some(Self { worker, folder, _only_one: only_one })
    }

    pub fn has_ended(&self) -> bool {
        self.worker.replies.try_recv() == Err(TryRecvError::Disconnected)
    }

    /// Waits for the worker, and puts the archive where the next start will find it.
    pub fn finish(self) {
        self.worker.replies.iter().for_each(drop);
        let (ending, _) = self.worker.remains();
        let [unfinished, archive] = [UNFINISHED, ARCHIVE].map(|name| self.folder.join(name));
        let keep = || {
            // Or a power cut could leave the length and the time without the contents.
            File::open(&unfinished)?.sync_all()?;
            fs::rename(&unfinished, &archive).and_then(|()| seal(&archive))
        };
        let seal = match ending {
            // One that was killed says nothing about the JDK.
            Ending::Crashed(libc::SIGKILL | libc::SIGTERM) => return,
            Ending::Exited(0) => keep().ok(),
            _ => None,
        };
        let _ = fs::remove_file(&unfinished);
        cache::write(&self.folder.join(SEAL), &seal.unwrap_or(Seal::Failed(SystemTime::now())));
    }
}
