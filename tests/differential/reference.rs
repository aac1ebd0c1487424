//! What `javac` and `java`, or `jshell`, make of a program. They are slow, so it is cached.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::behaviour::{Build, End, Run};
use crate::collection::{Program, digest, write};
use crate::{bounded, javac};

/// Part of each cache key. Raise it when the answers, or the way they are stored, would change.
const FORMAT: u32 = 1;

/// How long `java` gets before a program counts as endless.
pub const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Reference<'a> {
    pub jdk: &'a Path,
    pub program: &'a Program,
    /// The scratch copy, which is made anew for each run.
    pub copy: &'a Path,
    /// This program's folder in the cache.
    entry: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Expected {
    pub build: Build,
    /// One for each input, if the program compiles and has a `main`.
    pub runs: Vec<Run>,
    /// A run changed a file in its folder.
    pub writes: bool,
}

impl<'a> Reference<'a> {
    pub fn new(jdk: &'a Path, program: &'a Program, copy: &'a Path, cache: &Path) -> Result<Self> {
        let release = fs::read(jdk.join("release"))?;
        let project = digest(&program.project)?;
        let key = (FORMAT, release, project.as_bytes(), &program.file, &program.inputs);
        let entry = cache.join(&blake3::hash(&postcard::to_vec(&key)?).to_hex()[..32]);
        Ok(Self { jdk, program, copy, entry })
    }

    pub fn expected(&self) -> Result<Expected> {
        let file = self.entry.join("expected.json");
        let cached = fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok());
        if let Some(expected) = cached {
            return Ok(expected);
        }
        let build = if self.program.is_snippet() {
            Build::Compiled
        } else {
            javac::compile(self.jdk, self.program, self.copy, &self.classes())?
        };
        let runs = self.program.is_snippet() || self.program.main_class().is_some();
        let mut expected = Expected { build, runs: Vec::new(), writes: false };
        if expected.build == Build::Compiled && runs {
            for input in &self.program.inputs {
                expected.runs.push(self.run(input, &[], TIME_LIMIT)?);
                expected.writes |= digest(self.copy)? != digest(&self.program.project)?;
            }
        }
        write(&file, &serde_json::to_vec(&expected)?)?;
        Ok(expected)
    }

    /// Runs the program once more, with identity hashes that differ for each `attempt`.
    pub fn run_again(&self, input: &[u8], attempt: usize, limit: Duration) -> Result<Run> {
        let hashes = format!("-XX:hashCode={}", [5, 0, 3, 1, 2, 4][attempt % 6]);
        self.run(input, &["-XX:+UnlockExperimentalVMOptions", &hashes], limit)
    }

    fn run(&self, input: &[u8], options: &[&str], limit: Duration) -> Result<Run> {
        self.program.copy_to(self.copy)?;
        if self.program.is_snippet() {
            return self.run_in_jshell(input);
        }
        let mut java = Command::new(self.jdk.join("bin/java"));
        java.arg("-XX:-UsePerfData").args(options);
        java.arg("-cp").arg(javac::class_path(self.program, self.copy, &self.classes())?);
        java.args(self.program.main_class().map(|(class, _)| class));
        let mut run = bounded::run(&mut java, self.copy, input, limit)?;
        if run.stderr.starts_with("Error: Main method") {
            run.end = End::NoMain;
        }
        Ok(run)
    }

    fn run_in_jshell(&self, input: &[u8]) -> Result<Run> {
        // With no `/exit`, jshell would go on to read its input as snippets.
        let exit = self.entry.join("exit.jsh");
        write(&exit, b"/exit\n")?;
        let mut jshell = Command::new(self.jdk.join("bin/jshell"));
        jshell.args(javac::CHEAP_JVM).args(["-s", "--execution", "local"]);
        jshell.arg(format!("-J-Djava.util.prefs.userRoot={}", self.entry.display()));
        bounded::run(jshell.arg(&self.program.file).arg(exit), self.copy, input, bounded::PATIENCE)
    }

    fn classes(&self) -> PathBuf {
        self.entry.join("classes")
    }
}
