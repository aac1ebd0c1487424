//! `jlive run` and `jlive check` from start to exit, against the JDK's own commands.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::program::{self, Program};
use crate::samples::Samples;
use crate::support::{Jdk, Sandbox};
use crate::table::Table;

const RUNS: usize = 11;

pub fn table() -> Table {
    let title = "`jlive run` against `java Main.java`, and `jlive check` against `javac`";
    Table::new("command", title, &["median", "p95", "the JDK's median", "speed-up"])
        .row("run, 6 lines", |jdk| run(jdk, &program::six_lines()))
        .row("run, 50 lines", |jdk| run(jdk, &program::fifty_lines()))
        .row("check, 6 lines", |jdk| check(jdk, &program::six_lines()))
        .row("check, 50 lines", |jdk| check(jdk, &program::fifty_lines()))
}

/// The times of `java Main.java`.
pub fn java(jdk: &Jdk, program: &Program) -> Result<Samples> {
    time(jdk, program, |sandbox| sandbox.tool("java"), &Program::result(""))
}

fn run(jdk: &Jdk, program: &Program) -> Result<Vec<String>> {
    let own = time(jdk, program, |sandbox| jlive(sandbox, "run"), &Program::result(""))?;
    Ok(cells(&own, &java(jdk, program)?))
}

fn check(jdk: &Jdk, program: &Program) -> Result<Vec<String>> {
    let own = time(jdk, program, |sandbox| jlive(sandbox, "check"), "")?;
    Ok(cells(&own, &time(jdk, program, |sandbox| sandbox.tool("javac"), "")?))
}

fn jlive(sandbox: &Sandbox, subcommand: &str) -> Command {
    let mut command = sandbox.jlive();
    command.arg(subcommand);
    command
}

fn cells(own: &Samples, jdk: &Samples) -> Vec<String> {
    vec![own.milliseconds(50), own.milliseconds(95), jdk.milliseconds(50), own.speed_up(jdk)]
}

/// Gives `command` the program's file, in a new folder each time. It must succeed and print `output`.
fn time(
    jdk: &Jdk,
    program: &Program,
    command: fn(&Sandbox) -> Command,
    output: &str,
) -> Result<Samples> {
    let once = |_| {
        let sandbox = Sandbox::new(jdk);
        let mut command = command(&sandbox);
        command.arg(program.write(&sandbox));
        let start = Instant::now();
        let ended = command.output()?;
        let time = start.elapsed();
        let printed = String::from_utf8_lossy(&ended.stdout).contains(output);
        ensure!(ended.status.success() && printed, "{command:?} gave {ended:?}");
        Ok(time)
    };
    (0..RUNS).map(once).collect()
}
