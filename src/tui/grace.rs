//! The moment for which something out of date looks as it did, so that typing causes no flicker.

use std::time::{Duration, Instant};

/// Most runs are over sooner.
const GRACE: Duration = Duration::from_millis(150);

/// A state that is kept from view at first.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Grace {
    #[default]
    Off,
    Until(Instant),
    Over,
}

impl Grace {
    pub fn starting(now: Instant) -> Self {
        Self::Until(now + GRACE)
    }

    /// One that has begun is not prolonged.
    pub fn begin(&mut self, now: Instant) {
        if *self == Self::Off {
            *self = Self::starting(now);
        }
    }

    pub fn deadline(self) -> Option<Instant> {
        if let Self::Until(end) = self { Some(end) } else { None }
    }

    pub fn tick(&mut self, now: Instant) {
        if self.deadline().is_some_and(|end| end <= now) {
            *self = Self::Over;
        }
    }
}
