//! When to stop replacing the workers that die over one job.

use super::worker::killed_by;

#[derive(Clone, Copy, Default)]
pub struct Losses(u32);

/// A worker that is killed from outside says little about the next, so this many may be.
const KILLS: u32 = 12;
/// So many may fail by themselves, as the next most likely does the same.
const FAILURES: u32 = 3;

impl Losses {
    /// Counts a worker that has died of `cause`. Returns whether another is worth trying.
    pub fn bear(&mut self, cause: &str) -> bool {
        self.0 += if cause == killed_by(libc::SIGKILL) { 1 } else { KILLS / FAILURES };
        self.0 < KILLS
    }

    pub fn is_none(self) -> bool {
        self.0 == 0
    }
}
