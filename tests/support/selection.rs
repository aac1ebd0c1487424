//! The arguments of a test target that goes through a collection of programs.

use anyhow::{Result, ensure};

use super::{Jdk, jdks};

#[derive(clap::Args)]
pub struct Selection {
    /// Folders of programs, and words of which a program's path must hold one
    #[arg(value_name = "FOLDER|WORD")]
    wanted: Vec<String>,
    /// Only the JDK of this version
    #[arg(long, value_name = "VERSION")]
    jdk: Option<u32>,
    // `cargo test` gives every target the options that are meant for the usual harness.
    #[arg(long, short = 'q', hide = true, aliases = ["quiet", "no-capture", "show-output", "exact"])]
    nocapture: bool,
    #[arg(long, hide = true, alias = "color")]
    test_threads: Vec<String>,
}

impl Selection {
    pub fn folders(&self) -> Vec<&String> {
        self.wanted.iter().filter(|wanted| is_folder(wanted)).collect()
    }

    /// Whether the program of this name is wanted.
    pub fn takes(&self, name: &str) -> bool {
        let mut words = self.wanted.iter().filter(|wanted| !is_folder(wanted)).peekable();
        words.peek().is_none() || words.any(|word| name.contains(word))
    }

    pub fn jdks(&self) -> Result<Vec<Jdk>> {
        let mut jdks = jdks();
        jdks.retain(|jdk| self.jdk.is_none_or(|version| version == jdk.version));
        ensure!(!jdks.is_empty(), "this machine has no JDK of that version");
        Ok(jdks)
    }
}

fn is_folder(wanted: &str) -> bool {
    wanted.contains('/') || wanted.starts_with('.')
}
