//! `jlive completions` and `jlive manual`: what is generated from the arguments' definitions.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use clap::CommandFactory;
use clap_complete::Shell;

use super::arguments::Arguments;

/// Every command and option.
pub fn definitions() -> clap::Command {
    Arguments::command()
}

pub fn completions(shell: Shell) -> anyhow::Result<u8> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definitions(), "jlive", &mut script);
    io::stdout().write_all(&script)?;
    Ok(0)
}

pub fn manual(folder: &Path) -> anyhow::Result<u8> {
    fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(definitions(), folder))
        .with_context(|| format!("cannot write the man pages in {}", folder.display()))?;
    Ok(0)
}
