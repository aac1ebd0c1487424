//! When frames are drawn: at once, except for those of a program that keeps printing.

use std::time::Duration;

/// The time between paced frames.
pub const PACE: Duration = Duration::from_millis(25);

/// How soon an event should be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Redraw {
    No,
    /// At a bounded rate.
    Paced,
    Now,
}
