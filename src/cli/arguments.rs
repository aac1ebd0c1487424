//! The command line, and the engine's settings that follow from it.

use std::env;
use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::time::Duration;

use clap::{Args, Parser, Subcommand};
use encoding_rs::Encoding;

use crate::cases::parse_tolerance;
use crate::config::{Config, Policy, parse_size};
use crate::engine::Settings;
use crate::program::{CompileOptions, JvmOptions, Limits};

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
}

#[derive(Args)]
pub struct Ide {
    /// Files to open, or a folder to pick from; with none, the scratch program
    #[arg(value_name = "FILE[:LINE[:COL]]")]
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
    #[arg(value_name = "FILE [ARGS]", trailing_var_arg = true, required = true)]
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
#[command(next_help_heading = "Sample cases")]
pub struct Judging {
    /// Accept decimals that differ from the answer's by this much, or by this part, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    pub tolerance: Option<f64>,
    /// A Java source or an executable that gets INPUT OUTPUT ANSWER, and exits with 0 to accept
    #[arg(long, value_name = "FILE", conflicts_with = "tolerance")]
    pub checker: Option<PathBuf>,
}

#[derive(Args)]
pub struct Learn {
    /// A teacher's course folder [default: the built-in course]
    #[arg(value_name = "COURSE")]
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
    #[arg(long, value_name = "DIR")]
    pub jdk: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Compiling")]
pub struct Compiling {
    /// The JDK to use [default: the config's, JAVA_HOME, PATH, the usual install folders]
    #[arg(long, value_name = "DIR")]
    jdk: Option<PathBuf>,
    /// Jars, folders and DIR/* wildcards, joined by colons (also -cp) [default: CLASSPATH]
    #[arg(long, value_name = "PATH")]
    class_path: Vec<OsString>,
    /// More folders to find sources in, joined by colons
    #[arg(long, value_name = "PATH")]
    source_path: Vec<OsString>,
    /// Compile for this version of Java
    #[arg(long, value_name = "N")]
    release: Option<u32>,
    /// Allow the JDK's preview features
    #[arg(long)]
    enable_preview: bool,
    /// The encoding of the sources, such as GBK or latin1
    #[arg(long, value_name = "NAME", default_value = "UTF-8", value_parser = parse_encoding)]
    pub encoding: &'static Encoding,
    /// Hold programs to this file's class lists, limits and workspace
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// The class whose main to run
    #[arg(long, value_name = "CLASS")]
    pub main: Option<String>,
    /// The program's working folder [default: the present one]
    #[arg(long, value_name = "DIR")]
    pub cwd: Option<PathBuf>,
    /// A file to take the program's input from
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The time limit [default: 5 for a live run, none for a full one]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// The heap limit, such as 256M (also -Xmx256m) [default: 512M for a live run]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
    /// The size of each thread's stack, such as 256M (also -Xss256m)
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    stack_size: Option<u64>,
    /// Check assert statements (also -ea)
    #[arg(long)]
    enable_assertions: bool,
    /// Set a system property
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    properties: Vec<String>,
    #[command(flatten)]
    pub compiling: Compiling,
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

impl Compiling {
    pub fn settings(&self, config: &Config) -> anyhow::Result<Settings> {
        let inherited = env::var_os("CLASSPATH").filter(|_| self.class_path.is_empty());
        let compile = CompileOptions {
            class_path: entries(self.class_path.iter().chain(&inherited))?,
            source_path: entries(&self.source_path)?,
            release: self.release,
            enable_preview: self.enable_preview,
            encoding: self.encoding,
            print_value: false,
        };
        Ok(Settings {
            jdk: self.jdk.clone().or(config.jdk.clone()),
            compile,
            policy: self.policy.as_deref().map(Policy::load).transpose()?,
            ..Settings::default()
        })
    }
}

impl Running {
    pub fn settings(&self, config: &Config) -> anyhow::Result<Settings> {
        let (time, memory) = (self.timeout, self.max_memory);
        let settings = self.compiling.settings(config)?;
        self.cwd.iter().chain(&self.input).try_for_each(|path| settings.admit(path))?;
        Ok(Settings {
            jvm: JvmOptions {
                properties: self.properties.clone(),
                assertions: self.enable_assertions,
                stack_size: self.stack_size,
            },
            live_limits: Limits {
                time: time.or(config.limits.time),
                memory: memory.or(config.limits.memory),
            },
            full_limits: Limits { time, memory },
            ..settings
        })
    }
}

/// The entries of some search paths, made absolute, as a run may have another working folder.
fn entries<'a>(paths: impl IntoIterator<Item = &'a OsString>) -> anyhow::Result<Vec<PathBuf>> {
    let absolute = |entry: PathBuf| {
        // As for `java`, an empty entry is the present folder.
        let entry = path::absolute(path::Path::new(".").join(entry))?;
        anyhow::ensure!(
            entry.to_str().is_some(),
            "the name {} is not valid UTF-8",
            entry.display()
        );
        Ok(entry)
    };
    paths.into_iter().flat_map(env::split_paths).map(absolute).collect()
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    // People write Latin-1, where the standard's label is latin1.
    let unhyphenated = name.replace('-', "");
    let mut labels = [name, &unhyphenated].into_iter();
    let encoding = labels.find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    encoding.ok_or("that is no known encoding; try UTF-8, GBK or latin1")
}

fn parse_seconds(seconds: &str) -> Result<Duration, &'static str> {
    let duration =
        seconds.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds above 0")
}

#[cfg(test)]
mod tests {
    use super::*;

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
