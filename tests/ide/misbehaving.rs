//! Programs that misbehave end clearly, the next key works, and no worker is left.

use rustix::process::Signal;

use crate::support::processes::{children, is_running};
use crate::*;

/// Runs `body`, waits for `status`, and checks that an edit then gives only its own output.
fn recovers_from(body: &str, status: &str) {
    on_each_jdk(|sandbox| {
        let mut ide =
            start(sandbox.jlive().args(["--timeout", "600", "--max-memory", "64M", "Main.java"]));
        ide.expect_output("Hello, world!")
            .rewrite(&format!("System.out.println(\"begun\");\n{body}"));
        ide.wait_until("the run", |ide| !ide.output().contains("Hello")).expect_status(status);
        expect_working(&mut ide);
    });
}

#[track_caller]
fn expect_working(ide: &mut Terminal) {
    for n in 1..=2 {
        ide.rewrite(&format!("System.out.println(String.format(\"fine %d\", {n}));"));
        ide.expect_output(&format!("fine {n}")).expect_status("finished in");
        assert_eq!(ide.problems(), "");
    }
}

#[test]
fn an_endless_loop() {
    recovers_from("while (true) {}", "running");
}

#[test]
fn a_loop_that_catches_everything() {
    recovers_from("while (true) try { while (true) {} } catch (Throwable t) {}", "running");
}

#[test]
fn endless_printing() {
    recovers_from("for (long i = 0; ; i++) System.out.println(i);", "running");
}

#[test]
fn endless_recursion() {
    recovers_from("new Object() { int f() { return f() + 1; } }.f();", "threw");
}

#[test]
fn a_heap_bomb() {
    recovers_from(
        "var all = new ArrayList<long[]>();\nwhile (true) all.add(new long[99999]);",
        "out of memory",
    );
}

#[test]
fn a_thread_bomb() {
    let sleeper =
        "new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); })";
    recovers_from(&format!("while (true) {sleeper}.start();"), "out of memory");
}

#[test]
fn a_read_that_blocks() {
    recovers_from("System.in.read();", "waiting for input");
}

#[test]
fn exit_and_halt() {
    recovers_from("System.exit(3);", "exited with status 3");
    recovers_from("Runtime.getRuntime().halt(4);", "exited with status 4");
}

#[test]
fn threads_left_running() {
    let printer = "var t = new Thread(() -> { while (true) System.out.println(\"ghost\"); });";
    recovers_from(&format!("{printer}\nt.start();"), "running");
    recovers_from(&format!("{printer}\nt.setDaemon(true);\nt.start();"), "finished in");
}

#[test]
fn a_jvm_that_crashes() {
    let body = "var field = sun.misc.Unsafe.class.getDeclaredField(\"theUnsafe\");\n\
                field.setAccessible(true);\n((sun.misc.Unsafe) field.get(null)).putLong(0, 0);";
    recovers_from(body, "crashed");
}

#[test]
fn the_time_limit_and_ctrl_c_end_a_run() {
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", program("while (true) {}"));
        let mut ide = start(sandbox.jlive().args(["--timeout", "2", "Main.java"]));
        ide.expect_status("timed out")
            .rewrite("System.out.println(\"asleep\");\nThread.sleep(999999);");
        ide.expect_output("asleep").ctrl('c').expect_status("stopped");
    });
}

#[test]
fn no_worker_outlives_jlive() {
    on_each_jdk(|sandbox| {
        for signal in [None, Some(Signal::TERM), Some(Signal::KILL)] {
            let mut ide = open_program(sandbox, "System.out.println(\"busy\");\nwhile (true) {}");
            ide.expect_output("busy")
                .ctrl('r')
                .expect_status("full run: running")
                .expect_output("busy");
            let workers = workers(&ide);
            match signal {
                Some(signal) => drop(ide.signal(signal).wait_for_exit()),
                None => ide.quit(),
            }
            ide.wait_until("the workers to end", |_| !workers.iter().copied().any(is_running));
        }
    });
}

fn workers(ide: &Terminal) -> Vec<u32> {
    let workers = children(ide.pid());
    assert!(workers.len() >= 2, "a compiler and a runner, at least");
    workers
}
