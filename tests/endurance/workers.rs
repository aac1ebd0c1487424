//! Workers that are killed or stopped at random moments, and workers that cannot start.

use std::fs;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::support::processes::{children, signal};
use crate::support::{JLIVE, Sandbox};
use crate::terminal::key::{ENTER, ESC, F1, F6, ctrl};
use crate::{dice, ide, jdk, pick, size};

/// Each ends in its `show`. The first is mostly caught compiling, and the others running.
const PROGRAMS: [&str; 3] = [
    "show($);",
    "Thread.sleep(60); show($);",
    "for (long t = System.nanoTime(); System.nanoTime() - t < 60e6; ) Thread.yield(); show($);",
];

#[test]
fn the_screen_gets_the_result_of_the_present_text() {
    let (sandbox, mut dice) = (Sandbox::new(&jdk()), dice());
    // So that no time limit comes to the rescue.
    let mut ide = ide::open(&sandbox, sandbox.jlive().args(["--timeout", "600"]));
    for round in 1..=size(12) {
        ide.set_line(&pick(&mut dice, &PROGRAMS).replace('$', &round.to_string()));
        for _ in 0..dice.usize(1..=2) {
            ide.read_until(Instant::now() + Duration::from_millis(dice.u64(..50)));
            let blow = pick(&mut dice, &[Signal::KILL, Signal::STOP]);
            let victims = children(ide.pid()).into_iter().filter(|_| dice.usize(..3) > 0);
            victims.for_each(|worker| signal(worker, blow));
        }
        ide.expect_shown(round);
        ide.wait_for("finished in");
    }
}

#[test]
fn a_program_that_waits_for_input_outlives_its_runner() {
    let sandbox = Sandbox::new(&jdk());
    let mut ide = ide::open(&sandbox, &mut sandbox.jlive());
    let first = ide.set_line("show(1); show(new Scanner(System.in).nextInt());").expect_shown(1);
    ide.wait_for("waiting for input");
    signal(first, Signal::KILL);
    let second = ide.wait_for_no(&format!("<1> in {first}.")).expect_shown(1);
    ide.wait_for("waiting for input");
    signal(second, Signal::STOP);
    assert_eq!(ide.send(format!("{F6}2{ENTER}")).expect_shown(2), second);

    ide.send(ctrl('r')).wait_for("full run: waiting for input");
    let full = ide.wait_for_no("<2>").expect_shown(1);
    signal(full, Signal::STOP);
    assert_eq!(ide.send(format!("3{ENTER}")).expect_shown(3), full);
}

#[test]
fn a_program_whose_runner_is_always_killed_is_given_up() {
    let sandbox = Sandbox::new(&jdk());
    let mut ide = ide::open(&sandbox, &mut sandbox.jlive());
    ide.set_line("show(1); Thread.sleep(999999);");
    let mut runner = ide.expect_shown(1);
    for _ in 0..2 {
        signal(runner, Signal::KILL);
        runner = ide.wait_for_no(&format!("<1> in {runner}.")).expect_shown(1);
    }
    signal(runner, Signal::KILL);
    assert_eq!(
        ide.wait_for("the JVM was ended by SIGKILL").wait_for_rest().expect_shown(1),
        runner
    );
    ide.set_line("show(2);").expect_shown(2);
}

#[test]
fn a_worker_that_cannot_start_gets_one_message_and_is_left_alone() {
    let sandbox = Sandbox::new(&jdk());
    // This prepares the JDK.
    drop(ide::open(&sandbox, &mut sandbox.jlive()));
    let (mut runner, mut compiler) = (sandbox.jlive(), sandbox.command("prlimit"));
    runner.arg("-Djava.system.class.loader=Absent");
    compiler.args(["--as=200000000", JLIVE]).env("MALLOC_ARENA_MAX", "1");
    for (mut command, message, cause) in [
        (runner, "cannot start a JVM for the program", "Absent"),
        (compiler, "cannot run the compiler", "ulimit -v"),
    ] {
        let mut ide = ide::start(&sandbox, &mut command);
        ide.wait_for(message).wait_for(cause).wait_for_rest();
        // The page faults of its children, which grow whenever one more has ended.
        let stat = format!("/proc/{}/stat", ide.pid());
        let faults = || fs::read_to_string(&stat).unwrap().split(' ').nth(10).map(String::from);
        let before = faults();
        ide.send(F1).wait_for_no("F1 help").send(ESC).wait_for("F1 help").wait_for_rest();
        assert_eq!(faults(), before, "workers are still being started");
        assert_eq!(ide.text().matches(message).count(), 1, "{}", ide.text());
    }
}
