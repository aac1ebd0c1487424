//! What showing values costs: from a key to the new output, with them and without.

use std::time::Duration;

use anyhow::Result;

use crate::edit::{EDITS, PACE};
use crate::ide::Ide;
use crate::program::{self, Program};
use crate::samples::Samples;
use crate::support::Jdk;
use crate::table::Table;

pub fn table() -> Table {
    let title = "Key to new output, with values shown and hidden";
    Table::new("values", title, &["shown, median", "hidden, median", "shown ÷ hidden"])
        .row("50 lines", |jdk| measure(jdk, &program::fifty_lines(), EDITS, PACE))
        .row("a billion turns", |jdk| {
            measure(jdk, &program::billion_turns(), 9, Duration::from_secs(2))
        })
}

fn measure(jdk: &Jdk, program: &Program, edits: usize, pace: Duration) -> Result<Vec<String>> {
    let [shown, hidden] = [false, true].map(|hide| -> Samples {
        let mut ide = Ide::running(jdk, program);
        if hide {
            ide.hide_values();
        }
        (0..edits).map(|_| ide.type_letter(Program::result, pace).time).collect()
    });
    let ratio = shown.percentile(50).div_duration_f64(hidden.percentile(50));
    Ok(vec![shown.milliseconds(50), hidden.milliseconds(50), format!("{ratio:.2}")])
}
