//! From starting jlive to its first frame.

use anyhow::Result;

use crate::ide::Ide;
use crate::program::{self, Program};
use crate::samples::Samples;
use crate::support::Jdk;
use crate::table::Table;

const STARTS: usize = 20;

pub fn table() -> Table {
    Table::new("start", "Start to the source on the screen, over 20 starts", &["median", "p95"])
        .row("50 lines", |jdk| measure(jdk, &program::fifty_lines()))
        .row("10,000 lines", |jdk| measure(jdk, &program::long(10_000)))
}

fn measure(jdk: &Jdk, program: &Program) -> Result<Vec<String>> {
    let times: Samples = (0..STARTS).map(|_| Ide::open(jdk, program).first_frame).collect();
    Ok(vec![times.milliseconds(50), times.milliseconds(95)])
}
