//! Measures the real binary on a pty, on each JDK, and prints the results as Markdown tables.
//!
//! ```text
//! scripts/bench                        everything
//! scripts/bench edit echo/floods/17    the rows whose table/row/JDK name holds one of these
//! ```
//!
//! Each module but the helpers makes one [`table::Table`]: a new measurement is one more row or table.

mod cases;
mod class;
mod commands;
mod complete;
mod echo;
mod edit;
#[path = "../../tests/support/host.rs"]
mod host;
mod ide;
mod memory;
mod peers;
mod program;
mod samples;
mod script;
mod start;
#[path = "../../tests/support/mod.rs"]
mod support;
mod table;
#[path = "../../tests/support/terminal.rs"]
mod terminal;
mod values;
mod watch;

use anyhow::{Result, ensure};

fn main() -> Result<()> {
    let (options, filters): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    // `cargo test --all-targets` starts this too, without the option.
    if !options.iter().any(|option| option == "--bench") {
        return Ok(());
    }
    if cfg!(debug_assertions) {
        println!("This build is not optimised, so its figures mean nothing.\n");
    }
    let jdks = support::jdks();
    for jdk in &jdks {
        // The very first start with a JDK fills jlive's cache, which is not what is measured.
        let sandbox = support::Sandbox::new(jdk);
        ensure!(
            sandbox
                .jlive()
                .arg("check")
                .arg(program::six_lines().write(&sandbox))
                .status()?
                .success()
        );
    }
    let tables = [
        edit::inside_method(),
        edit::others(),
        peers::table(),
        edit::scale(),
        values::table(),
        echo::table(),
        complete::table(),
        start::first_frame(),
        start::first_output(),
        commands::table(),
        cases::table(),
        memory::table(),
        class::typing(),
        class::logging_in(),
        watch::speed(),
        watch::endurance(),
    ];
    let mut rows = 0;
    for table in tables {
        rows += table.print(&jdks, &filters)?;
    }
    ensure!(rows > 0, "no row's name holds any of {filters:?}");
    Ok(())
}
