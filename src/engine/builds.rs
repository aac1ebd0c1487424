//! Builds kept on the disk, so that a program that has not changed starts without a compiler.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::cache;
use super::launch::Launcher;
use crate::program::{Entry, Made, Snapshot};
use crate::protocol::Compilation;
use crate::sys;

/// A build that is yet to be written.
pub struct Unsaved {
    path: PathBuf,
    compilation: Compilation,
}

const MOST_BUILDS: usize = 200;
const MOST_BYTES: u64 = 32 << 20;
/// The coarsest that file systems keep times. A file this young could change and keep its stamp.
const TICK: Duration = Duration::from_secs(2);

/// The build of `snapshot`, unless anything that its compile looked at has changed.
pub fn recall(launcher: &Launcher, snapshot: &Snapshot) -> Option<Compilation> {
    cache::read(&path(launcher, snapshot)?).filter(|kept: &Compilation| kept.seen.is_unchanged())
}

impl Unsaved {
    /// `None` for a result that is not fit to keep.
    pub fn of(launcher: &Launcher, snapshot: &Snapshot, compilation: &Compilation) -> Option<Self> {
        let is_fit = compilation.made != Made::Spliced
            && compilation.entry != Entry::Broken
            && compilation.seen.is_older_than(SystemTime::now() - TICK);
        let path = is_fit.then(|| path(launcher, snapshot))??;
        Some(Self {
            path,
            compilation: Compilation {
                made: Made::Kept,
                reused: false,
                behaviour: compilation.own_behaviour,
                ..compilation.clone()
            },
        })
    }

    pub fn save(self) {
        cache::write(&self.path, &self.compilation);
        self.path.parent().inspect(|folder| cache::prune(folder, MOST_BUILDS, MOST_BYTES));
    }
}

fn path(launcher: &Launcher, snapshot: &Snapshot) -> Option<PathBuf> {
    let key = cache::key(&(launcher.compiler_identity(), snapshot))?;
    Some(sys::folders::cache()?.join("builds").join(key))
}
