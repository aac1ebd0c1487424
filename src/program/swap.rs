//! What came of changing a running program's code.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Swap {
    /// The new code is in, and none of the old is running any more.
    Done {
        /// The changed methods, as in `Worker.doit`.
        methods: Vec<String>,
        /// Whether any of the new code has run yet.
        called: bool,
    },
    /// No method that the program has was changed: at most comments and spacing were, or classes
    /// of the class path that it has not loaded yet, and that it will get in their new form.
    Unchanged,
    /// Only a restart can apply the change. The text says why, in a few words.
    Refused(String),
    /// No full run of that program is under way.
    NotRunning,
}
