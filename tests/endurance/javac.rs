//! Source that makes javac overflow its stack, or hang.

use crate::support::Sandbox;
use crate::terminal::Terminal;
use crate::{dice, ide, jdk, size};

/// What is repeated on each side of the middle, in a line of `main`.
const NESTINGS: [[&str; 5]; 6] = [
    ["show(", "(", "1", ")", ");"],
    ["", "{", "", "}", ""],
    ["show(", "~", "1", "", ");"],
    ["", "if(true)", ";", "", ""],
    ["", "Set<", "Long", ">", " x;"],
    ["Object x=", "x->", "1", "", ";"],
];
const DEPTH: usize = 150_000;

/// Each variable's type is twice the size of the last one's.
fn endless(mark: usize) -> String {
    let pairs = (0..60).map(|n| format!("var v{} = Map.entry(v{n}, v{n}); ", n + 1));
    format!("var v0 = 0; {}show({mark});", String::from_iter(pairs))
}

fn expect_working(ide: &mut Terminal, mark: usize) {
    ide.set_line(&format!("show({mark});")).expect_shown(mark);
    ide.wait_for("finished in").wait_for_no("Problems (");
}

#[test]
fn code_that_is_nested_too_deeply_gets_a_diagnostic() {
    let (sandbox, mut nestings) = (Sandbox::new(&jdk()), NESTINGS);
    dice().shuffle(&mut nestings);
    let mut ide = ide::open(&sandbox, &mut sandbox.jlive());
    for (round, [start, open, middle, close, end]) in (1..=size(2)).zip(nestings.iter().cycle()) {
        println!("{open}{middle}{close}");
        let code = format!("{start}{}{middle}{}{end}", open.repeat(DEPTH), close.repeat(DEPTH));
        ide.set_line(&code).wait_for("this code is nested too deeply for javac");
        expect_working(&mut ide, round);
    }
}

#[test]
fn code_that_javac_never_finishes_gets_a_diagnostic() {
    let sandbox = Sandbox::new(&jdk());
    let mut ide = ide::open(&sandbox, &mut sandbox.jlive());
    ide.set_line(&endless(1)).wait_for("javac did not finish this source");
    // The compiler that takes over gets stuck on its very first job, and must give way too.
    ide.set_line(&endless(2)).wait_for("show(2);").catch_up();
    expect_working(&mut ide, 3);
}
