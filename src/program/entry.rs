//! Whether a compiled program can be started.

use std::path::Path;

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

impl Entry {
    /// Why a command cannot start the program in the file `name`, although it compiles.
    pub fn why_no_main(&self, name: &Path) -> Option<String> {
        let name = name.display();
        match self {
            Self::Missing(why) => Some(format!("{name}: {why}")),
            Self::Ambiguous(classes) => Some(format!(
                "{name} has a main in {}; choose one with --main",
                classes.join(" and ")
            )),
            Self::Broken | Self::Main { .. } => None,
        }
    }
}
