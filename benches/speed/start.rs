//! From starting the IDE to its first frame, and to the program's first output.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::ide::Ide;
use crate::program::{self, Program};
use crate::samples::Samples;
use crate::support::{Jdk, Sandbox};
use crate::table::Table;
use crate::terminal::{Terminal, key};

const STARTS: usize = 20;
const RUNS: usize = 5;

pub fn first_frame() -> Table {
    Table::new("frame", "Start to the source on the screen, over 20 starts", &["median", "p95"])
        .row("50 lines", |jdk| frames(jdk, &program::fifty_lines()))
        .row("10,000 lines", |jdk| frames(jdk, &program::long(10_000)))
}

pub fn first_output() -> Table {
    let title = "Start to the program's first output in the IDE, against `jshell` printing a line";
    Table::new("start", title, &["median", "`jshell`", "speed-up"])
        .row("a new file, 6 lines", |jdk| {
            against_jshell(jdk, &program::six_lines(), Before::Others)
        })
        .row("a new file, 50 lines", |jdk| {
            against_jshell(jdk, &program::fifty_lines(), Before::Others)
        })
        .row("a file run before, 6 lines", |jdk| {
            against_jshell(jdk, &program::six_lines(), Before::This)
        })
        .row("a file run before, 50 lines", |jdk| {
            against_jshell(jdk, &program::fifty_lines(), Before::This)
        })
        .row("the first start ever", |jdk| {
            against_jshell(jdk, &program::six_lines(), Before::Nothing)
        })
}

/// Which files jlive has run before.
#[derive(Clone, Copy, PartialEq)]
enum Before {
    Nothing,
    Others,
    This,
}

fn frames(jdk: &Jdk, program: &Program) -> Result<Vec<String>> {
    let times: Samples = (0..STARTS).map(|_| Ide::open(jdk, program).first_frame).collect();
    Ok(vec![times.milliseconds(50), times.milliseconds(95)])
}

fn until(command: &Command, text: &str) -> (Duration, Terminal) {
    let start = Instant::now();
    let mut terminal = Terminal::start(command, 160, 50);
    terminal.wait_for(text);
    (start.elapsed(), terminal)
}

fn against_jshell(jdk: &Jdk, program: &Program, before: Before) -> Result<Vec<String>> {
    let (mut own, mut jshell) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let sandbox = Sandbox::new(jdk);
        let mut command = sandbox.jlive();
        command.arg(program.write(&sandbox));
        if before == Before::Nothing {
            command.env_remove("XDG_CACHE_HOME");
        } else if before == Before::This {
            until(&command, &Program::result("")).1.send(key::ctrl('q')).wait_for_exit();
        }
        let (time, mut terminal) = until(&command, &Program::result(""));
        let said = String::from_utf8_lossy(terminal.received()).to_lowercase();
        ensure!(
            said.contains("preparing") == (before == Before::Nothing),
            "the wrong progress was shown"
        );
        terminal.send(key::ctrl('q')).wait_for_exit();
        own.push(time);

        let script = sandbox.write("first.jsh", "System.out.println(\"hash \" + 6 * 7)\n/exit\n");
        let (time, mut terminal) = until(sandbox.tool("jshell").arg(script), "hash 42");
        terminal.wait_for_exit();
        jshell.push(time);
    }
    let [own, jshell] = [own, jshell].map(Samples::from_iter);
    Ok(vec![own.milliseconds(50), jshell.milliseconds(50), own.speed_up(&jshell)])
}
