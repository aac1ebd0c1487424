//! Full runs, through the real binary.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::Value;

use crate::behaviour::{Build, End, ErrorPlace, Run};
use crate::bounded::{self, PATIENCE};
use crate::collection::Program;
use crate::support::JLIVE;
use crate::verdict::Subject;

pub struct Full<'a> {
    pub jdk: &'a Path,
}

impl Full<'_> {
    fn jlive(&self, command: &str) -> Command {
        let mut jlive = Command::new(JLIVE);
        jlive.args([command, "--jdk"]).arg(self.jdk);
        jlive
    }
}

impl Subject for Full<'_> {
    fn check(&mut self, program: &Program, copy: &Path) -> Result<Build> {
        let mut check = self.jlive("check");
        let run =
            bounded::run(check.args(["--json", "--"]).arg(&program.file), copy, b"", PATIENCE)?;
        let mut errors = Vec::new();
        for line in run.stdout.lines() {
            let event: Value = serde_json::from_str(line)?;
            if event["event"] == "diagnostic" && event["severity"] == "error" {
                errors.push((serde_json::from_value::<ErrorPlace>(event)?, line.to_owned()));
            }
        }
        match (&run.end, errors.is_empty()) {
            (End::Status(0), true) | (End::Status(1), false) => {
                Ok(Build::reported(errors, Path::new(Run::FOLDER)))
            }
            (End::Status(2), _) if (run.stdout + &run.stderr).contains("--encoding") => {
                Ok(Build::Undecodable)
            }
            (end, _) => bail!("check gave {} errors and {end:?}: {}", errors.len(), run.stderr),
        }
    }

    fn run(
        &mut self,
        program: &Program,
        copy: &Path,
        input: &[u8],
        limit: Duration,
    ) -> Result<Run> {
        let mut run = self.jlive("run");
        run.args(program.chosen_main().map(|class| format!("--main={class}")));
        bounded::run(run.arg(&program.file), copy, input, limit)
    }
}
