//! The processor time that a worker may spend on warming its JVM, and when it has to hold back.

use std::time::{Duration, Instant};

use crate::sys::scheduling::own_time;

#[derive(Default)]
pub struct WarmUp {
    left: Duration,
    /// How long the next round waits, as the last work found the machine overrun.
    backoff: Duration,
}

/// Work that lasts this many times its processor time has met a crowd, such as a class logging in.
/// A JVM's own threads on two processors stay well below that.
const CROWDED: u32 = 6;
/// The next round then waits this many times the excess, so that few seats warm up at once.
const BACKOFF: u32 = 10;
const LONGEST_BACKOFF: Duration = Duration::from_secs(10);

impl WarmUp {
    pub fn of(time: Duration) -> Self {
        Self { left: time, backoff: Duration::ZERO }
    }

    pub fn is_over(&self) -> bool {
        self.left.is_zero()
    }

    /// How long to wait before the next round, if there is one.
    pub fn pause(&self, at_least: Duration) -> Duration {
        if self.is_over() { at_least } else { self.backoff.max(at_least) }
    }

    /// Does work that is no part of warming up. Also returns the processor time that it took.
    pub fn observe<T>(&mut self, work: impl FnOnce() -> T) -> (T, Duration) {
        let (start, before) = (Instant::now(), own_time());
        let result = work();
        let used = own_time() - before;
        let excess = start.elapsed().saturating_sub(CROWDED * used);
        self.backoff = LONGEST_BACKOFF.min(BACKOFF * excess);
        (result, used)
    }

    /// Returns the processor time that the round took.
    pub fn round(&mut self, work: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<Duration> {
        let (result, used) = self.observe(work);
        self.left = self.left.saturating_sub(used);
        result.map(|()| used)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_time_is_spent_and_waiting_puts_the_next_round_off() {
        let mut warm_up = WarmUp::of(Duration::from_millis(50));
        let waiting = || {
            std::thread::sleep(Duration::from_millis(60));
            Ok(())
        };
        warm_up.round(waiting).unwrap();
        assert!(!warm_up.is_over());
        assert!(warm_up.pause(Duration::ZERO) > Duration::from_millis(300));

        let computing = || {
            let end = own_time() + Duration::from_millis(50);
            while own_time() < end {}
            Ok(())
        };
        warm_up.round(computing).unwrap();
        assert!(warm_up.is_over());
    }
}
