//! Whether a compiled program can be started.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    /// It has errors.
    Broken,
    /// It compiled but has no `main` to run. The text says why, as a whole clause.
    Missing(String),
    /// Several classes have a `main` and none stands out: set [`super::Snapshot::main`].
    Ambiguous(Vec<String>),
    /// `class` is the one that runs, out of `choices`.
    Main { class: String, choices: Vec<String> },
}
