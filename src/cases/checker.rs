//! A program of the user's that judges outputs, for problems with several right answers.
//!
//! It gets the names of three files, as a testlib checker does: the input, the output, the answer.

use std::env;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::{Case, Tester};
use crate::engine::{Settings, Trial};
use crate::program::{Ending, Entry, Limits, Severity, Snapshot, Source};
use crate::sys;
use crate::text::decode_source;

pub struct Checker {
    name: PathBuf,
    /// A checker in Java is a guarded run like any other. Anything else is executed.
    java: Option<Tester>,
    /// Where it can read the files that are made for it.
    scratch: PathBuf,
}

/// A checker has this long for each case, whatever the limit of the program that it checks.
const TIME: Duration = Duration::from_secs(30);
const MOST_OUTPUT: usize = 1 << 20;
const MESSAGE_CHARACTERS: usize = 300;

impl Checker {
    /// Compiles the checker in the file `name`, if it is Java.
    pub fn new(name: &Path, settings: &Settings) -> anyhow::Result<Self> {
        let start = || {
            let path = name.canonicalize()?;
            let is_java = Source::is_java(&path);
            settings.admit(&path)?;
            ensure!(
                is_java || settings.workspace().is_none(),
                "under a policy with a workspace, it must be a Java source"
            );
            is_java.then(|| compile(path, settings.clone())).transpose()
        };
        let java = start().with_context(|| format!("cannot use the checker {}", name.display()))?;
        let scratch = settings.workspace().map_or_else(env::temp_dir, |it| it.path().to_owned());
        Ok(Self { name: name.to_owned(), java, scratch })
    }

    /// Why `output` is wrong, or `None` if it is right.
    pub fn objection(&mut self, case: &Case, output: &[u8]) -> anyhow::Result<Option<String>> {
        self.ask(case, output).with_context(|| {
            format!("the checker {} failed on case {}", self.name.display(), case.name)
        })
    }

    fn ask(&mut self, case: &Case, output: &[u8]) -> anyhow::Result<Option<String>> {
        let folder = tempfile::tempdir_in(&self.scratch)?;
        let mut arguments = Vec::new();
        for (name, text) in [("input", &*case.input), ("output", output), ("answer", &case.answer)]
        {
            let file = folder.path().join(name);
            fs::write(&file, text)?;
            arguments.push(file.to_string_lossy().into_owned());
        }
        let (status, said) = match &mut self.java {
            Some(tester) => run(tester, arguments)?,
            None => execute(&self.name, &arguments)?,
        };
        let said = said.lines().map(str::trim).find(|line| !line.is_empty());
        let said = said.map(|line| line.chars().take(MESSAGE_CHARACTERS).collect::<String>());
        match (status, said) {
            (0, _) => Ok(None),
            (1 | 2, Some(said)) => Ok(Some(format!("the checker says: {said}"))),
            (1 | 2, None) => Ok(Some("the checker rejected it".to_owned())),
            (_, Some(said)) => bail!("it exited with status {status}: {said}"),
            (_, None) => bail!("it exited with status {status}"),
        }
    }
}

fn compile(path: PathBuf, mut settings: Settings) -> anyhow::Result<Tester> {
    let text = decode_source(sys::files::open(&path)?, settings.compile.encoding)?.into();
    settings.live_limits = Limits { time: Some(TIME), memory: None };
    let mut tester = Tester::start(settings);
    let compiled = tester.compile(Snapshot::of(Source { path, text }), None)?;
    match (compiled.entry, compiled.diagnostics.iter().find(|it| it.severity == Severity::Error)) {
        (_, Some(error)) => bail!("line {}: {}", error.at.line, error.message),
        (Entry::Main { .. }, _) => Ok(tester),
        _ => bail!("it needs exactly one main method"),
    }
}

/// A Java checker's exit status, and what it said.
fn run(tester: &mut Tester, arguments: Vec<String>) -> anyhow::Result<(i32, String)> {
    let tried = tester.run(Trial { input: [].into(), arguments, most_output: MOST_OUTPUT })?;
    match tried.outcome.ending {
        Ending::Exited(status) => {
            Ok((status, format!("{}\n{}", String::from_utf8_lossy(&tried.output), tried.errors)))
        }
        // As under `java`. It is how most checkers meet an output that is not even a number.
        Ending::Threw => Ok((1, tried.outcome.message)),
        Ending::Held => bail!("it {}", tried.outcome.message),
        _ => bail!(tried.outcome.message),
    }
}

fn execute(name: &Path, arguments: &[String]) -> anyhow::Result<(i32, String)> {
    let mut log: File = tempfile::tempfile()?;
    // An absolute name is never looked for on the PATH.
    let mut command = Command::new(path::absolute(name)?);
    command.args(arguments).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let status = sys::command::run_within(command, TIME)?
        .with_context(|| format!("it was still running after {} s", TIME.as_secs()))?;
    let mut said = Vec::new();
    log.rewind()?;
    log.take(MOST_OUTPUT as u64).read_to_end(&mut said)?;
    let code = status.code().with_context(|| format!("it ended by {status}"))?;
    Ok((code, String::from_utf8_lossy_owned(said)))
}
