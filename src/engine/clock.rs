//! A time limit that can be paused.

use std::time::{Duration, Instant};

pub struct Clock {
    left: Duration,
    added: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    pub fn start(limit: Duration) -> Self {
        Self { left: limit, added: Duration::ZERO, running_since: Some(Instant::now()) }
    }

    pub fn set_running(&mut self, running: bool) {
        let used = self.running_since.map_or(Duration::ZERO, |since| since.elapsed());
        self.left = self.left.saturating_sub(used);
        self.running_since = running.then(Instant::now);
    }

    /// Gives back time that was not the program's doing.
    pub fn extend(&mut self, by: Duration) {
        self.left = self.left.saturating_add(by);
        self.added = self.added.saturating_add(by);
    }

    /// All that has been given back.
    pub fn added(&self) -> Duration {
        self.added
    }

    /// When the limit will pass, unless it is paused.
    pub fn deadline(&self) -> Option<Instant> {
        self.running_since?.checked_add(self.left)
    }
}
