//! What all of jlive's processes hold after a long spell of editing.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::program::{self, Program};
use crate::script::Script;
use crate::support::processes::proportional_megabytes;
use crate::support::{Jdk, Sandbox};
use crate::table::Table;
use crate::terminal::Terminal;

const EDITS: usize = 1000;
/// Each takes `jshell` far longer, and more would only make it larger.
const SNIPPETS: usize = 50;

pub fn table() -> Table {
    let title =
        "Memory of all processes (PSS) after 1,000 edits, against `jshell` after 50 snippets";
    Table::new("memory", title, &["jlive", "`jshell`", "share"])
        .row("50 lines", |jdk| measure(jdk, program::fifty_lines()))
}

fn measure(jdk: &Jdk, program: Program) -> Result<Vec<String>> {
    let script = Script::inside_method(program);
    let mut editing = script.open(jdk);
    for _ in 0..EDITS {
        editing.edit(Duration::from_millis(2));
    }
    let own = settled(&mut editing.terminal);
    drop(editing);

    let sandbox = Sandbox::new(jdk);
    let mut terminal = Terminal::start(&sandbox.tool("jshell"), 160, 50);
    terminal.wait_for("jshell>");
    for n in 0..SNIPPETS {
        terminal
            .send(format!("System.out.println(\"<\" + {n} + \">\")\r"))
            .wait_for(&format!("<{n}>"));
    }
    let jshell = settled(&mut terminal);
    terminal.send("/exit\r").wait_for_exit();
    Ok(vec![format!("{own:.0} MB"), format!("{jshell:.0} MB"), format!("{:.2}", own / jshell)])
}

fn settled(terminal: &mut Terminal) -> f64 {
    terminal.read_until(Instant::now() + Duration::from_secs(8));
    proportional_megabytes(terminal.pid())
}
