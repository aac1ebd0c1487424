//! New code reaches a running program by each of three routes, and its state carries on.

use std::fs::{self, File};
use std::io::Write;

use crate::support::{Sandbox, program};
use crate::watched::{Watched, dawdle};
use crate::{looping, on_each_jdk, worker};

/// Does `change`, after which the loop must print `text` with its counter going on.
#[track_caller]
fn swaps(watched: &mut Watched, text: &str, change: impl FnOnce()) {
    let before = watched.turn("");
    change();
    assert!(watched.turn(text) > before);
    let reload = watched.reload();
    assert!(reload.starts_with("swapped: "), "{reload}");
    watched.stays_quiet();
}

/// The bytes of `Worker.class`.
fn class(sandbox: &Sandbox, text: &str) -> Vec<u8> {
    let source = sandbox.write("../home/build/Worker.java", worker(text));
    assert!(sandbox.tool("javac").arg(&source).status().unwrap().success());
    fs::read(source.with_extension("class")).unwrap()
}

fn jar(sandbox: &Sandbox, text: &str) -> Vec<u8> {
    fs::read(sandbox.jar("../home/w.jar", &[("Worker.java", &worker(text))], &[])).unwrap()
}

/// Replaces, overwrites and half writes `name`, with the first of `versions` in it at the start.
fn every_way(
    sandbox: &Sandbox,
    name: &str,
    class_path: &str,
    build: fn(&Sandbox, &str) -> Vec<u8>,
) {
    let [first, replaced, overwritten, halves] =
        ["first", "replaced", "overwritten", "halves"].map(|text| build(sandbox, text));
    let file = sandbox.write(name, first);
    sandbox.write("Main.java", looping());
    let watched = &mut Watched::start(sandbox, &["-cp", class_path, "Main.java"]);
    watched.turn("first");
    swaps(watched, "replaced", || fs::rename(sandbox.write("new", replaced), &file).unwrap());
    swaps(watched, "overwritten", || fs::write(&file, overwritten).unwrap());
    swaps(watched, "halves", || {
        let (start, end) = halves.split_at(halves.len() - 9);
        fs::write(&file, start).unwrap();
        dawdle();
        File::options().append(true).open(&file).unwrap().write_all(end).unwrap();
    });
}

#[test]
fn from_a_source() {
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", looping());
        sandbox.write("Worker.java", worker("one"));
        let watched = &mut Watched::start(sandbox, &["-w", ".", "Main.java"]);
        watched.turn("one");
        swaps(watched, "two", || drop(sandbox.write("Worker.java", worker("two"))));
        sandbox.write("Worker.java", format!("// A remark.\n{}", worker("two")));
        watched.event("unchanged");
        watched.stays_quiet();
    });
}

#[test]
fn from_a_class_file() {
    on_each_jdk(|sandbox| every_way(sandbox, "classes/Worker.class", "classes", class));
}

#[test]
fn from_a_class_file_beside_the_source() {
    every_way(&crate::sandbox(), "Worker.class", ".", class);
}

#[test]
fn from_a_jar() {
    on_each_jdk(|sandbox| every_way(sandbox, "jars/worker.jar", "jars/worker.jar", jar));
}

#[test]
fn into_new_classes_and_ones_that_are_not_loaded_yet() {
    on_each_jdk(|sandbox| {
        let calling = |call: &str| {
            format!(
                "class Worker {{ static String doit() {{ return {call}; }} static Late late; }}"
            )
        };
        let class = |name: &str, text: &str| worker(text).replace("Worker", name);
        sandbox.write("Main.java", looping());
        sandbox.write("Worker.java", calling("\"one\""));
        sandbox.write("Late.java", class("Late", "old"));
        let watched = &mut Watched::start(sandbox, &["Main.java"]);
        watched.turn("one");
        sandbox.write("Late.java", class("Late", "late"));
        assert!(watched.reload().starts_with("swapped: "));
        swaps(watched, "late", || drop(sandbox.write("Worker.java", calling("Late.doit()"))));
        sandbox.write("Fresh.java", class("Fresh", "fresh"));
        swaps(watched, "fresh", || drop(sandbox.write("Worker.java", calling("Fresh.doit()"))));
    });
}

#[test]
fn code_that_has_not_been_called_is_said_to_be_so() {
    on_each_jdk(|sandbox| {
        let body = "do System.out.println(Worker.doit()); while (System.in.read() >= 0);";
        sandbox.write("Main.java", program(body));
        sandbox.write("Worker.java", worker("one"));
        let mut watched = Watched::start(sandbox, &["Main.java"]);
        watched.line("one");
        sandbox.write("Worker.java", worker("two"));
        assert_eq!(watched.event("reloaded")["called"], false);
        let words = "swapped: Worker.doit changed, not called yet";
        assert_eq!(watched.reload(), words);
        watched.child.stdin.as_ref().unwrap().write_all(b"\n").unwrap();
        watched.event("called");
        watched.line("two");
    });
}

#[test]
fn a_compile_error_leaves_the_program_alone() {
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", looping());
        sandbox.write("Worker.java", worker("one"));
        let watched = &mut Watched::start(sandbox, &["Main.java"]);
        watched.turn("one");
        sandbox.write("Worker.java", worker("two").replace(';', ""));
        assert_eq!(watched.event("diagnostic")["file"], "Worker.java");
        assert_eq!(watched.event("compiled")["errors"], 1);
        watched.stays_quiet();
        swaps(watched, "two", || drop(sandbox.write("Worker.java", worker("two"))));
    });
}
