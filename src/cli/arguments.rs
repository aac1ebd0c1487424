//! The command line: each command, and the arguments that are its own.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueHint::{AnyPath, DirPath};
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;

use super::options::{Compiling, Judging, Running};

/// A terminal IDE for Java that runs your program on every keypress.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub ide: Ide,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile a program and run it once, as `java FILE` does
    Run(Run),
    /// Compile, print the diagnostics, and run nothing
    Check(Check),
    /// Run a program, and reload it whenever its files change
    Watch(Watch),
    /// Run a program on its sample cases, and give each a verdict
    Test(Test),
    /// Work through a course of exercises that check themselves as you type
    Learn(Learn),
    /// Show the JDK, the cache, what the guard enforces here, and the terminal
    Doctor(Doctor),
    /// Print the script with which a shell completes jlive's commands and options
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Write the man pages, one for jlive and one for each command
    Manual {
        /// The folder to write them in, such as ~/.local/share/man/man1
        #[arg(value_name = "DIR", value_hint = DirPath)]
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Ide {
    /// Files to open, or a folder to pick from; with none, the scratch program
    #[arg(value_name = "FILE[:LINE[:COL]]", value_hint = AnyPath)]
    pub files: Vec<OsString>,
    /// The colour theme
    #[arg(long, value_name = "NAME")]
    pub theme: Option<String>,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Run {
    /// Make a live run, as the IDE does: limited, and held before its first side effect
    #[arg(long)]
    pub live: bool,
    /// Run these statements, or print the value of this expression
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    pub eval: Option<String>,
    /// Print one JSON event a line
    #[arg(long)]
    pub json: bool,
    /// The source, or - to read it from standard input, and then the program's arguments
    #[arg(value_name = "FILE [ARGS]", trailing_var_arg = true, required_unless_present = "eval")]
    #[arg(value_hint = AnyPath)]
    pub words: Vec<OsString>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Check {
    /// The sources, each checked as a program of its own; - reads one from standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Print one JSON event a line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub compiling: Compiling,
}

#[derive(Args)]
pub struct Watch {
    /// Always restart, and never swap code into the running program
    #[arg(long)]
    pub restart: bool,
    /// Make live runs, as the IDE does: limited, and held before their first side effect
    #[arg(long)]
    pub live: bool,
    /// Restart when this file, or anything in this folder, changes too
    #[arg(short = 'w', long = "watch", value_name = "PATH")]
    pub also: Vec<PathBuf>,
    /// Look for changes ten times a second, instead of being told by the kernel
    #[arg(long)]
    pub poll: bool,
    /// Print with no panes [default off a terminal]
    #[arg(long)]
    pub plain: bool,
    /// Print one JSON event a line
    #[arg(long)]
    pub json: bool,
    /// The colour theme
    #[arg(long, value_name = "NAME")]
    pub theme: Option<String>,
    /// The source, and then the program's arguments
    #[arg(value_name = "FILE [ARGS]", trailing_var_arg = true, required = true, value_hint = AnyPath)]
    pub words: Vec<OsString>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Test {
    /// The source
    pub file: PathBuf,
    /// Inputs, or folders of them [default: those beside FILE and in tests/, samples/ or data/]
    pub cases: Vec<PathBuf>,
    /// Print one JSON event a line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Learn {
    /// A teacher's course folder [default: the built-in course]
    #[arg(value_name = "COURSE", value_hint = DirPath)]
    pub course: Option<PathBuf>,
    /// Print your progress
    #[arg(long, group = "printing")]
    pub report: bool,
    /// Check the course itself: each starter has to fail, and each solution to pass
    #[arg(long, group = "printing")]
    pub check: bool,
    /// Print one JSON event a line
    #[arg(long, requires = "printing")]
    pub json: bool,
    /// The colour theme
    #[arg(long, value_name = "NAME")]
    pub theme: Option<String>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub struct Doctor {
    /// Show each key as it arrives from the terminal
    #[arg(long)]
    pub keys: bool,
    /// The JDK to examine
    #[arg(long, value_name = "DIR", value_hint = DirPath)]
    pub jdk: Option<PathBuf>,
}

impl Arguments {
    /// Parses a whole command line, or exits with its usage.
    pub fn from_words(words: &[OsString]) -> Self {
        let mut arguments = Self::parse_from(words.iter().map(from_java_spelling));
        if let Some(
            Command::Run(Run { words: last, .. }) | Command::Watch(Watch { words: last, .. }),
        ) = &mut arguments.command
        {
            // A `-cp` after FILE is the program's, and must reach it as it was typed.
            *last = words[words.len() - last.len()..].to_vec();
        }
        arguments
    }
}

/// Takes the options that `java` spells with one dash, which clap cannot, to their long forms.
fn from_java_spelling(word: &OsString) -> OsString {
    let text = word.to_str().unwrap_or_default();
    match (text, text.split_at_checked(4)) {
        ("-cp" | "-classpath", _) => "--class-path".into(),
        ("-sourcepath", _) => "--source-path".into(),
        ("-ea" | "-enableassertions", _) => "--enable-assertions".into(),
        (_, Some(("-Xss", size))) => format!("--stack-size={size}").into(),
        (_, Some(("-Xmx", size))) => format!("--max-memory={size}").into(),
        _ => word.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::program::JvmOptions;

    #[test]
    fn javas_spellings_count_only_before_the_file() {
        let line = "jlive run -cp a.jar -ea -Xss2m -Dk=v A.java -cp -ea --live --help";
        let words: Vec<_> = line.split(' ').map(OsString::from).collect();
        let Some(Command::Run(run)) = Arguments::from_words(&words).command else {
            panic!("not run")
        };
        assert_eq!(run.words, ["A.java", "-cp", "-ea", "--live", "--help"]);
        let settings = run.running.settings(&Config::default()).unwrap();
        assert!(!run.live && settings.compile.class_path[0].ends_with("a.jar"));
        let expected = JvmOptions {
            properties: vec!["k=v".into()],
            assertions: true,
            stack_size: Some(2 << 20),
        };
        assert_eq!(settings.jvm, expected);
    }
}
