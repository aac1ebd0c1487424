//! One live runner, seen from its lane: what it is doing, and whether it deserves more time.

use std::time::{Duration, Instant};

use super::clock::Clock;
use super::worker::Worker;
use crate::protocol::{FromRunner, Run, ToRunner};

pub struct Runner {
    pub worker: Worker<ToRunner, FromRunner>,
    pub state: State,
    /// It has been told to warm up, which only one that outlives a run is worth.
    pub is_warmed: bool,
    /// When it was last asked to run or to say where it is, and its processor time by then.
    last_asked: Option<(Instant, Duration)>,
}

pub enum State {
    Booting,
    Ready,
    /// The run is kept until the runner has begun it, as that may have been dead already.
    Running {
        clock: Clock,
        /// A policy's limit, which only waiting for input pauses.
        policy: Option<Clock>,
        since: Instant,
        not_begun: Option<Run>,
    },
    /// It has passed the time limit, and has until then to say where it is.
    Overdue {
        until: Instant,
        /// How much more time it may get for being held up.
        slack: Duration,
        /// The limit that it has passed.
        limit: Duration,
    },
    /// Its run is over or cancelled, and it has until then to be ready for the next.
    Cleaning {
        until: Instant,
        cancelled: bool,
    },
}

/// How long one that is overdue has to say where it is.
pub const LOCATING: Duration = Duration::from_millis(500);
/// The most that is added to that on a busy machine, or for a slow reader.
pub const HELD_UP: Duration = Duration::from_secs(3);
/// A run that is kept from the processors gets no more time once it has lasted this many limits.
const MOST_LIMITS: u32 = 5;
pub const CLEANING: Duration = Duration::from_secs(1);
/// A superseded run that waits for input or is younger than this gets this long to end by itself,
/// which keeps its warm JVM. Stopping a thread instead would leave the JVM unsound.
pub const GRACE: Duration = Duration::from_millis(20);

impl Runner {
    pub fn booting(worker: Worker<ToRunner, FromRunner>) -> Self {
        Self { worker, state: State::Booting, is_warmed: false, last_asked: None }
    }

    /// Has it load what programs need, while it has nothing else to do.
    pub fn rehearse_once(&self) {
        self.worker.send(ToRunner::Rehearse(Duration::from_nanos(1)));
    }

    pub fn mark_time(&mut self) {
        self.last_asked = self.worker.time_used().map(|used| (Instant::now(), used));
    }

    /// Whether it wants a processor, and has had less than this of one since it was last asked.
    fn has_had_less_than(&self, time: Duration) -> bool {
        let times = self.last_asked.zip(self.worker.time_used());
        times.is_some_and(|((_, before), used)| used.saturating_sub(before) < time)
            && self.worker.wants_processor()
    }

    /// Whether its run is slow only because the machine is busy. Booting another JVM in its place
    /// would then be slower still, and make the machine busier.
    pub fn is_kept_waiting(&self) -> bool {
        self.last_asked.is_some_and(|(since, _)| since.elapsed() < CLEANING)
            && self.has_had_less_than(2 * GRACE)
    }

    /// The time that its run is owed, if that has mostly waited for a processor up to its `limit`.
    pub fn time_owed(&self, limit: Duration) -> Option<Duration> {
        let (since, _) = self.last_asked?;
        let may_go_on = since.elapsed() < limit.saturating_mul(MOST_LIMITS);
        (may_go_on && self.has_had_less_than(limit / 2)).then_some(limit / 2)
    }

    /// Whether its answer may be waiting unread, or it has had no time to give one.
    pub fn is_held_up(&self) -> bool {
        !self.worker.replies.is_empty() || self.has_had_less_than(LOCATING / 2)
    }
}
