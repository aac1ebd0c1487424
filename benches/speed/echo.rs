//! From a key's byte to its character on the screen.

use std::time::Duration;

use anyhow::Result;

use crate::ide::Ide;
use crate::program::{self, Program};
use crate::samples::Samples;
use crate::support::Jdk;
use crate::table::Table;

/// The literal is emptied after each round, so that the line stays in view.
const ROUNDS: usize = 10;
const KEYS_A_ROUND: usize = 30;
/// Slow enough for each edit's program to get going before the next key.
const PACE: Duration = Duration::from_millis(50);

pub fn table() -> Table {
    let columns = &["median", "p99", "worst", "median bytes a key"];
    Table::new("echo", "Key to echo, over 300 keys with live runs on", columns)
        .row("idle", |jdk| measure(jdk, &program::fifty_lines()))
        .row("spins", |jdk| measure(jdk, &program::spinning()))
        .row("floods", |jdk| measure(jdk, &program::flooding()))
        .row("10,000 lines", |jdk| measure(jdk, &program::long(10_000)))
}

fn measure(jdk: &Jdk, program: &Program) -> Result<Vec<String>> {
    let mut ide = Ide::running(jdk, program);
    let mut keys = Vec::new();
    for _ in 0..ROUNDS {
        keys.extend((0..KEYS_A_ROUND).map(|_| ide.type_letter(Program::literal, PACE)));
        ide.erase();
    }
    let times: Samples = keys.iter().map(|key| key.time).collect();
    let bytes: Samples<_> = keys.iter().map(|key| key.bytes).collect();
    let mut cells = [50, 99, 100].map(|percent| times.milliseconds(percent)).to_vec();
    cells.push(bytes.percentile(50).to_string());
    Ok(cells)
}
