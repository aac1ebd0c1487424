//! Trials: guarded runs without probes, which get all of their input and show nothing as they go.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Compiled;
use crate::program::Outcome;

/// The trials that each new behaviour of a program is put through, one after another.
#[derive(Clone, Debug, Default)]
pub struct Trials {
    /// The caller's number for this set. It comes back in the events that belong to it.
    pub id: u64,
    pub trials: Vec<Trial>,
    /// They follow the live runs of the program that starts in this file. With `None`, they run
    /// on what [`super::Then::Trials`] has compiled.
    pub follows_live: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub input: Arc<[u8]>,
    pub arguments: Vec<String>,
    /// It is stopped when it has printed more bytes than this.
    pub most_output: usize,
}

#[derive(Clone, Debug)]
pub enum TrialEvent {
    /// A [`super::Then::Trials`] request has been compiled.
    Compiled(Compiled),
    /// The trials of `round` stand for `revision`. A round lasts until the behaviour changes.
    Round { id: u64, revision: u64, round: u64 },
    /// It always belongs to the last round that was announced.
    Tried { id: u64, round: u64, index: usize, tried: Tried },
}

/// What a trial did.
#[derive(Clone, Debug)]
pub struct Tried {
    /// [`crate::program::Ending::Stopped`] means that it printed too much.
    pub outcome: Outcome,
    pub output: Arc<[u8]>,
    /// The end of its standard error.
    pub errors: String,
    pub elapsed: Duration,
}
