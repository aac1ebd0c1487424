//! From an edit's bytes to the program's new output on the screen.

use std::time::Duration;

use anyhow::Result;

use crate::commands;
use crate::program::{self, Program};
use crate::samples::Samples;
use crate::script::Script;
use crate::support::Jdk;
use crate::table::Table;

pub const EDITS: usize = 50;
/// A fast typist's: 120 words a minute.
pub const PACE: Duration = Duration::from_millis(100);

const COLUMNS: [&str; 5] = ["median", "p95", "`java Main.java`", "speed-up", "at p95"];

pub fn inside_method() -> Table {
    let title = "Key to new output, over the first 50 edits inside a method after two idle seconds";
    let measure = |program: fn() -> Program| {
        move |jdk: &Jdk| against_java(jdk, &Script::inside_method(program()))
    };
    Table::new("edit", title, &COLUMNS)
        .row("6 lines", measure(program::six_lines))
        .row("50 lines", measure(program::fifty_lines))
        .row("300 lines", measure(|| program::varied(300)))
        .row("1,000 lines", measure(|| program::varied(1000)))
}

pub fn others() -> Table {
    let new_method = |program: fn() -> Program| {
        move |jdk: &Jdk| against_java(jdk, &Script::new_methods(program()))
    };
    Table::new("other", "The same for other edits and other programs", &COLUMNS)
        .row("a new method, 6 lines", new_method(program::six_lines))
        .row("a new method, 50 lines", new_method(program::fifty_lines))
        .row("a new method, 300 lines", new_method(|| program::varied(300)))
        .row("a new method, 1,000 lines", new_method(|| program::varied(1000)))
        .row("waits for input", |jdk| against_java(jdk, &Script::inside_method(program::asking())))
        .row("starts threads", |jdk| against_java(jdk, &Script::inside_method(program::threaded())))
}

pub fn scale() -> Table {
    let measure = |program: fn() -> Program| {
        move |jdk: &Jdk| {
            let [large, small] = [program(), program::varied(1000)]
                .map(|program| times(jdk, &Script::inside_method(program)));
            Ok(vec![large.milliseconds(50), small.milliseconds(50), small.speed_up(&large)])
        }
    };
    let title = "An edit inside one method of a large program";
    Table::new("scale", title, &["median", "in 1,000 lines", "times as long"])
        .row("10,000 lines", measure(|| program::varied(10_000)))
        .row("50 files of 100 lines", measure(|| program::many_files(50, 100)))
}

fn times(jdk: &Jdk, script: &Script) -> Samples {
    let mut editing = script.open(jdk);
    (0..EDITS).map(|_| editing.edit(PACE)).collect()
}

fn against_java(jdk: &Jdk, script: &Script) -> Result<Vec<String>> {
    let (own, java) = (times(jdk, script), commands::java(jdk, script)?);
    let at_p95 = java.percentile(50).div_duration_f64(own.percentile(95));
    let mut cells = vec![own.milliseconds(50), own.milliseconds(95), java.milliseconds(50)];
    cells.extend([own.speed_up(&java), format!("{at_p95:.1}x")]);
    Ok(cells)
}
