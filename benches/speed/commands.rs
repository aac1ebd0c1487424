//! `jlive run` and `jlive check` from start to exit, against the JDK's own commands.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::program::{self, Program};
use crate::samples::Samples;
use crate::script::Script;
use crate::support::{Jdk, Sandbox};
use crate::table::Table;
use crate::terminal::Terminal;

const RUNS: usize = 7;

/// Gives the command that the program's file is added to.
type Tool = fn(&Sandbox) -> Command;
const JAVA: Tool = |sandbox| sandbox.tool("java");
const RUN: Tool = |sandbox| jlive(sandbox, "run");
const CHECK: [Tool; 2] = [|sandbox| jlive(sandbox, "check"), |sandbox| sandbox.tool("javac")];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Check,
    Run,
    RunUnchanged,
    RunOnTerminal,
}

pub fn table() -> Table {
    let title = "`jlive run` against `java Main.java`, and `jlive check` against `javac`";
    let row = |kind, program: fn() -> Program| move |jdk: &Jdk| compare(jdk, kind, program());
    Table::new("command", title, &["median", "worst", "the JDK's median", "speed-up"])
        .row("run, 6 lines", row(Kind::Run, program::six_lines))
        .row("run, 50 lines", row(Kind::Run, program::fifty_lines))
        .row("run, 1,000 lines", row(Kind::Run, || program::varied(1000)))
        .row("check, 6 lines", row(Kind::Check, program::six_lines))
        .row("check, 50 lines", row(Kind::Check, program::fifty_lines))
        .row("check, 1,000 lines", row(Kind::Check, || program::varied(1000)))
        .row("run unchanged, 6 lines", row(Kind::RunUnchanged, program::six_lines))
        .row("run unchanged, 50 lines", row(Kind::RunUnchanged, program::fifty_lines))
        .row("run unchanged, 1,000 lines", row(Kind::RunUnchanged, || program::varied(1000)))
        .row("a million lines into a pipe", row(Kind::Run, program::million_lines))
        .row("a million lines onto a terminal", row(Kind::RunOnTerminal, program::million_lines))
}

/// The times of `java Main.java` on the script's first sources.
pub fn java(jdk: &Jdk, script: &Script) -> Result<Samples> {
    let sandbox = Sandbox::new(jdk);
    (0..RUNS).map(|edits| time(&sandbox, JAVA, Kind::Run, script.after(edits))).collect()
}

fn jlive(sandbox: &Sandbox, subcommand: &str) -> Command {
    let mut command = sandbox.jlive();
    command.arg(subcommand);
    command
}

/// The two take turns, so that the machine's drift falls on both.
fn compare(jdk: &Jdk, kind: Kind, program: Program) -> Result<Vec<String>> {
    let (script, mut times) = (Script::inside_method(program), [Vec::new(), Vec::new()]);
    let tools = if kind == Kind::Check { CHECK } else { [RUN, JAVA] };
    for edits in 0..RUNS {
        for (tool, times) in tools.into_iter().zip(&mut times) {
            let sandbox = Sandbox::new(jdk);
            if kind == Kind::RunUnchanged {
                time(&sandbox, tool, kind, script.after(edits))?;
            }
            times.push(time(&sandbox, tool, kind, script.after(edits))?);
        }
    }
    let [own, theirs] = times.map(Samples::from_iter);
    Ok(vec![
        own.milliseconds(50),
        own.milliseconds(100),
        theirs.milliseconds(50),
        own.speed_up(&theirs),
    ])
}

/// The command must succeed, and unless it only checks, print the program's result.
fn time(
    sandbox: &Sandbox,
    tool: Tool,
    kind: Kind,
    (program, result): (Program, String),
) -> Result<Duration> {
    let mut command = tool(sandbox);
    command.arg(program.write(sandbox));
    let start = Instant::now();
    let (succeeded, printed) = if kind == Kind::RunOnTerminal {
        let mut terminal = Terminal::start(&command, 80, 24);
        (terminal.wait_for_exit().success(), terminal.received().to_vec())
    } else {
        command.output().map(|ended| (ended.status.success(), ended.stdout))?
    };
    let time = start.elapsed();
    let is_right = kind == Kind::Check || String::from_utf8_lossy(&printed).contains(&result);
    ensure!(succeeded && is_right, "{command:?} failed");
    Ok(time)
}
