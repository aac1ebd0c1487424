//! From a key's byte to the program's new output on the screen.

use std::time::Duration;

use anyhow::Result;

use crate::commands;
use crate::ide::Ide;
use crate::program::{self, Program};
use crate::samples::Samples;
use crate::support::Jdk;
use crate::table::Table;

pub const EDITS: usize = 50;
/// A fast typist's: 120 words a minute.
pub const PACE: Duration = Duration::from_millis(100);

pub fn table() -> Table {
    let title = "Key to new output, over the first 50 edits after two idle seconds";
    let columns = &["median", "p95", "`java Main.java`", "speed-up", "median bytes a key"];
    Table::new("edit", title, columns)
        .row("6 lines", |jdk| measure(jdk, &program::six_lines()))
        .row("50 lines", |jdk| measure(jdk, &program::fifty_lines()))
}

fn measure(jdk: &Jdk, program: &Program) -> Result<Vec<String>> {
    let mut ide = Ide::running(jdk, program);
    let keys: Vec<_> = (0..EDITS).map(|_| ide.type_letter(Program::result, PACE)).collect();
    // `java` gets the machine to itself.
    drop(ide);
    let java = commands::java(jdk, program)?;
    let times: Samples = keys.iter().map(|key| key.time).collect();
    let bytes: Samples<_> = keys.iter().map(|key| key.bytes).collect();
    Ok(vec![
        times.milliseconds(50),
        times.milliseconds(95),
        java.milliseconds(50),
        times.speed_up(&java),
        bytes.percentile(50).to_string(),
    ])
}
