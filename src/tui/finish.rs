//! How a run ended, and the status line's word on that.

use std::time::Duration;

use super::tone::{Note, Tone};
use crate::program::{Ending, Outcome};

pub struct Finish {
    pub outcome: Outcome,
    /// Compiling and running.
    pub elapsed: Duration,
    pub last_replayed: Option<usize>,
}

impl Finish {
    /// The remembered line that it threw after reading.
    pub fn failed_on(&self) -> Option<usize> {
        self.last_replayed.filter(|_| self.outcome.ending == Ending::Threw)
    }

    pub fn verdict(&self) -> Note {
        let time = took(self.elapsed);
        let (tone, what) = match self.outcome.ending {
            Ending::Exited(0) => return Tone::Success.note(format!("finished in {time}")),
            Ending::Exited(status) => (Tone::Warning, format!("exited with status {status}")),
            Ending::Threw => (Tone::Error, "threw an exception".into()),
            Ending::CompileError => (Tone::Error, "did not compile".into()),
            Ending::Held => (Tone::Warning, "held before a side effect".into()),
            Ending::Refused => (Tone::Error, "refused by the policy".into()),
            Ending::Timeout => (Tone::Error, "timed out".into()),
            Ending::OutOfMemory => (Tone::Error, "out of memory".into()),
            Ending::Stopped(_) => (Tone::Warning, "stopped".into()),
            Ending::Crashed(_) => (Tone::Error, "crashed".into()),
        };
        tone.note(format!("{what} after {time}"))
    }
}

/// "12 ms", "1.5 s".
pub fn took(time: Duration) -> String {
    match time.as_millis() {
        0..1000 => format!("{} ms", time.as_micros().div_ceil(1000)),
        _ => format!("{:.1} s", time.as_secs_f64()),
    }
}
