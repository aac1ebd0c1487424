//! `jlive watch`, through the real binary, with real files and a real JVM.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a failed step is a failed test")]

#[path = "../support/mod.rs"]
mod support;
#[path = "../support/terminal.rs"]
mod terminal;

mod plain;
mod restarts;
mod saves;
mod screen;
mod swaps;
mod watched;
mod what_counts;

use support::{on_each_jdk, sandbox};

/// A `Main` that prints the value of `expression`, and ends.
fn printing(expression: &str) -> String {
    support::program(&format!("System.out.println({expression});"))
}

/// A `Main` that counts its turns, and prints `Worker.doit()` on each.
fn looping() -> String {
    let turn = r#"System.out.println(n + " " + Worker.doit()); Thread.sleep(5);"#;
    support::program(&format!("for (int n = 1; ; n++) {{ {turn} }}"))
}

fn worker(text: &str) -> String {
    format!("public class Worker {{ public static String doit() {{ return \"{text}\"; }} }}\n")
}
