//! The options that commands share, and the engine's settings that follow from them.

use std::env;
use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::ValueHint::{AnyPath, DirPath};
use encoding_rs::Encoding;

use crate::cases::parse_tolerance;
use crate::config::{Config, Policy, parse_size};
use crate::engine::{Invocation, Settings};
use crate::program::{CompileOptions, JvmOptions, Limits};

#[derive(Args)]
#[command(next_help_heading = "Compiling")]
pub struct Compiling {
    /// The JDK to use [default: the config's, JAVA_HOME, PATH, the usual install folders]
    #[arg(long, value_name = "DIR", value_hint = DirPath)]
    jdk: Option<PathBuf>,
    /// Jars, folders and DIR/* wildcards, joined by colons (also -cp) [default: CLASSPATH]
    #[arg(long, value_name = "PATH", value_hint = AnyPath)]
    class_path: Vec<OsString>,
    /// More folders to find sources in, joined by colons
    #[arg(long, value_name = "PATH", value_hint = AnyPath)]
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
    #[arg(long, value_name = "DIR", value_hint = DirPath)]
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

    /// `arguments` are the program's own.
    pub fn invocation(&self, arguments: &[OsString]) -> Invocation {
        Invocation {
            arguments: arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            folder: self.cwd.clone(),
        }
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
