//! The files that jlive and the program write, which would otherwise reload it for ever.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::sys::watching::{Stamp, own_streams};

/// Its clones share what they know.
#[derive(Clone)]
pub struct OwnFiles {
    streams: Vec<Stamp>,
    written: Arc<Mutex<Written>>,
}

#[derive(Default)]
struct Written {
    /// By the run that is under way.
    now: BTreeSet<PathBuf>,
    /// By runs that ended lately: as they left it, and when. Any other state is the user's doing.
    earlier: BTreeMap<PathBuf, (Option<Stamp>, Instant)>,
}

/// From this many on, the files that a run has deleted again are forgotten.
const MANY: usize = 1 << 16;
/// Far longer than a watcher takes to see a write.
const MEMORY: Duration = Duration::from_secs(30);

impl Default for OwnFiles {
    fn default() -> Self {
        Self { streams: own_streams(), written: Arc::default() }
    }
}

impl OwnFiles {
    /// The run that is under way changes `file`.
    pub fn add(&self, file: &Path) {
        let now = &mut self.written.lock().now;
        for name in spellings(file) {
            if now.insert(name.clone()) && now.len().is_multiple_of(MANY) {
                now.retain(|other| other.exists() || *other == name);
            }
        }
    }

    pub fn run_ended(&self) {
        let Written { now, earlier } = &mut *self.written.lock();
        earlier.retain(|_, (_, ended)| ended.elapsed() < MEMORY);
        for file in std::mem::take(now) {
            let left = (Stamp::at(&file), Instant::now());
            earlier.insert(file, left);
        }
    }

    /// Whether the present state of `file` is jlive's or the program's doing.
    pub fn holds(&self, file: &Path) -> bool {
        let (stamp, written) = (Stamp::at(file), self.written.lock());
        let is_written = |name: PathBuf| {
            written.now.contains(&name)
                || written.earlier.get(&name).is_some_and(|(left, _)| *left == stamp)
        };
        stamp.is_some_and(|stamp| self.streams.iter().any(|stream| stream.is_same_file(&stamp)))
            || spellings(file).any(is_written)
    }
}

/// `file` with the links among its folders resolved, and with its own too. It need not exist.
fn spellings(file: &Path) -> impl Iterator<Item = PathBuf> {
    let resolved =
        |above: &Path| Some(above.canonicalize().ok()?.join(file.strip_prefix(above).ok()?));
    file.ancestors().skip(1).find_map(resolved).into_iter().chain(file.canonicalize())
}
