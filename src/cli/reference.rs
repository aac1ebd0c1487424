//! `jlive completions` and `jlive manual`: what is generated from the arguments' definitions.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use clap::CommandFactory;
use clap_complete::Shell;

use super::arguments::Arguments;

const DESCRIPTION: &str = "\
With no command, jlive opens its IDE. Each key compiles the program and makes a live run, which \
shows each line's values and stops before its first side effect. Ctrl+R runs the program for real, \
F1 lists the keys, and Ctrl+Q quits.

It needs a JDK, 17 or later. `jlive doctor` shows which one it finds, and where its config file is.";

/// Every command and option.
pub fn definitions() -> clap::Command {
    Arguments::command()
}

pub fn completions(shell: Shell) -> anyhow::Result<u8> {
    let script = if shell == Shell::Zsh { zsh_script()? } else { script(shell, definitions())? };
    io::stdout().write_all(script.as_bytes())?;
    Ok(0)
}

fn script(shell: Shell, mut definitions: clap::Command) -> anyhow::Result<String> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definitions, "jlive", &mut script);
    Ok(String::from_utf8(script)?)
}

/// The generator would take the first word for the IDE's file, and look for a command after it. So
/// it is not told of the files, which are then offered beside the commands.
fn zsh_script() -> anyhow::Result<String> {
    const COMMANDS: &str = "_describe -t commands 'jlive commands' commands \"$@\"";
    let whole = definitions();
    let without_files = clap::Command::new("jlive")
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_subcommand(true)
        .args(whole.get_arguments().filter(|argument| !argument.is_positional()))
        .subcommands(whole.get_subcommands());
    Ok(script(Shell::Zsh, without_files)?.replace(COMMANDS, &format!("{COMMANDS}; _files")))
}

pub fn manual(folder: &Path) -> anyhow::Result<u8> {
    fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(definitions().long_about(DESCRIPTION), folder))
        .with_context(|| format!("cannot write the man pages in {}", folder.display()))?;
    Ok(0)
}
