//! What a runner sends: any bytes, absurd messages, and floods of them.

use std::fs;

use jlive::program::{Recording, Stream};
use jlive::protocol::{self, FromJavac, FromRunner};

use super::absurd::Absurd;
use crate::support::Sandbox;
use crate::terminal::Terminal;
use crate::terminal::key::{DOWN, END, ENTER, F6, F8, LEFT, RIGHT, ctrl};
use crate::{damage, dice, ide, jdk, size};

fn framed(messages: impl IntoIterator<Item = FromRunner>) -> Vec<u8> {
    let mut bytes = Vec::new();
    messages.into_iter().for_each(|message| protocol::send(&mut bytes, &message).unwrap());
    bytes
}

#[test]
fn any_bytes_are_decoded_in_bounded_memory() {
    const LIMIT: usize = 1 << 16;
    /// Serde reserves up to a megabyte for a list, at each level, before it has seen the items.
    const MEMORY: u64 = 8 << 20;
    let mut absurd = Absurd { dice: dice(), file: "Main.java".into() };
    let (rounds, mut decoded) = (500 * size(6), 0);
    for _ in 0..rounds {
        let mut bytes = framed([absurd.message(), absurd.end()]);
        damage(&mut absurd.dice, &mut bytes);
        let memory = allocation_counter::measure(|| {
            let mut rest = &bytes[..];
            while protocol::receive::<FromRunner>(&mut rest, LIMIT).is_ok() {
                decoded += 1;
            }
            let _ = protocol::receive::<FromJavac>(&bytes[..], LIMIT);
        });
        assert!(memory.bytes_max < MEMORY, "{} bytes for {bytes:?}", memory.bytes_max);
    }
    assert!((rounds / 4..2 * rounds).contains(&decoded), "{decoded} of {} decoded", 2 * rounds);
}

fn open(sandbox: &Sandbox) -> Terminal {
    sandbox.jar("lib/forger.jar", &[("Forger.java", include_str!("Forger.java"))], &[]);
    ide::open(sandbox, sandbox.jlive().args(["--timeout", "600"]))
}

/// Has the runner send `first` so many times, then what `show(mark)` would print, and then `end`.
fn forge(ide: &mut Terminal, sandbox: &Sandbox, mark: usize, first: (&[u8], usize), end: &[u8]) {
    let shown = FromRunner::Output(Stream::Stdout, format!("\n<{mark}> in 0.\n").into());
    sandbox.write("first", first.0);
    sandbox.write("last", [&framed([shown]), end].concat());
    let code = format!("int mark = {mark}; Forger.send(\"first\", {}, \"last\");", first.1);
    ide.set_line(&code);
}

#[test]
fn absurd_messages_do_the_ide_no_harm() {
    let sandbox = Sandbox::new(&jdk());
    let mut absurd = Absurd { dice: dice(), file: sandbox.path("Main.java") };
    let mut ide = open(&sandbox);
    ide.set_line("show(1);").expect_shown(1);
    for round in 1..=size(6) {
        let first = [framed([absurd.steps()]), framed((0..40).map(|_| absurd.message()))].concat();
        let mut end = framed([absurd.end()]);
        if round % 3 == 0 {
            damage(&mut absurd.dice, &mut end);
        }
        forge(&mut ide, &sandbox, 2 * round, (&first, 1), &end);
        ide.wait_for_no(&format!("<{}> in ", 2 * round - 1))
            .wait_for_rest()
            .send("\x1bo")
            .escape()
            .send(F8)
            .escape()
            .escape();
        ide.catch_up().send(ctrl('t')).wait_for("Esc leave").wait_for_no("recording the run");
        for key in [RIGHT, "\t", RIGHT, "\x1b[1;2C", "\x1b[1;2A", ENTER, END, LEFT, "\t", DOWN] {
            ide.send(key).catch_up();
        }
        ide.escape().escape().send(format!("{}12{ENTER}", ctrl('g')));
        // A run that forges its end could be taken for the next, which it can spoil anyway.
        ide.catch_up().wait_for_rest();
        ide.set_line(&format!("show({});", 2 * round + 1)).expect_shown(2 * round + 1);
    }
    assert!(!ide.received().windows(4).any(|bytes| bytes == b"\x1b]0;"), "an escape code got out");
}

#[test]
fn a_flood_of_messages_is_not_kept() {
    const EACH: usize = 1 << 15;
    const FLOOD: usize = 400 << 20;
    let sandbox = Sandbox::new(&jdk());
    let mut ide = open(&sandbox);
    let steps = Recording { steps: Vec::new(), texts: vec!["x".repeat(EACH)] };
    let class = framed([FromRunner::WantsClass("x".repeat(EACH))]);
    forge(&mut ide, &sandbox, 1, (&class, FLOOD / EACH), &[]);
    ide.expect_shown(1);
    // Steps are kept only while the user steps through them.
    let hold = sandbox.write("hold", "");
    forge(&mut ide, &sandbox, 2, (&framed([FromRunner::Steps(steps)]), FLOOD / EACH), &[]);
    ide.send(ctrl('t')).wait_for("before line 12");
    fs::remove_file(hold).unwrap();
    ide.send(F6).expect_shown(2);
    ide.escape().escape();
    ide.set_line("show(3);").expect_shown(3);
    let status = fs::read_to_string(format!("/proc/{}/status", ide.pid())).unwrap();
    let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap();
    assert!(peak.parse::<usize>().unwrap() << 10 < FLOOD / 2, "the IDE took {peak} kB");
}
