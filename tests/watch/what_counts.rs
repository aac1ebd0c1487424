//! Which files reload a program, and which do not.

use std::fs::{self, File};

use crate::support::processes::{signal, wait_until};
use crate::support::program;
use crate::watched::Watched;
use crate::{on_each_jdk, printing, sandbox, worker};

#[test]
fn the_same_bytes_swap_files_and_neighbours_do_not() {
    on_each_jdk(|sandbox| {
        let source = printing("Worker.doit()") + "class Second {}";
        sandbox.write("Main.java", &source);
        sandbox.write("Worker.java", worker("one"));
        sandbox.write("data/a.txt", "a");
        let mut watched = Watched::start(sandbox, &["-cp", ".", "-w", "data", "Main.java"]);
        watched.runs("one");

        sandbox.write("Main.java", &source);
        sandbox.write("Worker.java", worker("one"));
        sandbox.write("data/a.txt", "a");
        for name in [".a.txt.swp", ".a.txt.swo", "a.txt~", "#a.txt#", ".#a.txt", ".git/HEAD"] {
            sandbox.write(format!("data/{name}"), "clutter");
        }
        for name in [".Main.java.swp", ".#Main.java", "notes.txt", "Unused.java", "unused.jar.txt"]
        {
            sandbox.write(name, "not Java");
        }
        assert!(sandbox.tool("javac").arg("Main.java").status().unwrap().success());
        watched.stays_quiet();

        sandbox.write("Worker.java", worker("two"));
        assert_eq!(watched.reruns("two"), "restarted: Worker.java changed");
    });
}

#[test]
fn the_set_of_sources_follows_the_program() {
    on_each_jdk(|sandbox| {
        let helper = |text: &str| format!("package a.b; {}", worker(text));
        sandbox.write("Main.java", printing("0"));
        let mut watched = Watched::start(sandbox, &["Main.java"]);
        watched.runs("0");
        sandbox.write("Main.java", printing("a.b.Worker.doit()"));
        assert_eq!(watched.event("finished")["outcome"], "compile_error");
        sandbox.write("a/b/Worker.java", helper("one"));
        watched.reruns("one");
        sandbox.write("a/b/Worker.java", helper("two"));
        watched.reruns("two");
        sandbox.write("Main.java", printing("3"));
        watched.reruns("3");
        sandbox.write("a/b/Worker.java", helper("four"));
        watched.stays_quiet();
    });
}

#[test]
fn a_source_that_is_loaded_by_name_does() {
    let sandbox = sandbox();
    sandbox
        .write("Main.java", printing(r#"Class.forName("Worker").getMethod("doit").invoke(null)"#));
    sandbox.write("Worker.java", worker("one"));
    let mut watched = Watched::start(&sandbox, &["Main.java"]);
    watched.runs("one");
    sandbox.write("Worker.java", worker("two"));
    watched.reruns("two");
}

#[test]
fn the_input_does_in_either_kind_of_run() {
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", printing("new String(System.in.readAllBytes())"));
        for kind in ["--restart", "--live"] {
            sandbox.write("in.txt", "one");
            let mut watched = Watched::start(sandbox, &[kind, "--input", "in.txt", "Main.java"]);
            watched.runs("one").stays_quiet();
            fs::rename(sandbox.write("new.txt", "two"), sandbox.path("in.txt")).unwrap();
            assert_eq!(watched.reruns("two"), "restarted: in.txt changed");
        }
    });
}

#[test]
fn resources_new_jars_and_named_paths_do() {
    let sandbox = sandbox();
    let read = r#"new String(Main.class.getResourceAsStream("/deep/r.txt").readAllBytes())"#;
    sandbox.write("Main.java", printing(read));
    sandbox.write("res/deep/r.txt", "one");
    let mut watched = Watched::start(&sandbox, &["-cp", "res", "-w", "later", "Main.java"]);
    watched.runs("one");
    sandbox.write("res/deep/r.txt", "two");
    assert_eq!(watched.reruns("two"), "restarted: r.txt changed");
    sandbox.write("later/x/y.html", "new");
    assert_eq!(watched.reruns("two"), "restarted: y.html changed");

    let jar = sandbox.jar("../home/w.jar", &[("Worker.java", &worker("three"))], &[]);
    sandbox.write("Main.java", printing("Worker.doit()"));
    assert_eq!(watched.event("finished")["outcome"], "compile_error");
    sandbox.write("lib/w.jar", fs::read(jar).unwrap());
    watched.reruns("three");
}

#[test]
fn the_programs_own_files_do_not_until_the_user_changes_them() {
    on_each_jdk(|sandbox| {
        let body = r#"
            Files.createDirectories(Path.of("out"));
            try (var log = new FileWriter("out/log.txt", true)) { log.write("ran\n"); }
            Files.writeString(Path.of("next"), "" + System.nanoTime());
            Files.move(Path.of("next"), Path.of("time.txt"), StandardCopyOption.REPLACE_EXISTING);
            System.out.println(Files.readAllLines(Path.of("out/log.txt")).size());"#;
        sandbox.write("Main.java", program(body));
        let mut watched = Watched::start(sandbox, &["-w", ".", "Main.java"]);
        watched.runs("1").stays_quiet();
        sandbox.write("out/log.txt", "a\nb\n");
        assert_eq!(watched.reruns("3"), "restarted: log.txt changed");
    });
}

#[test]
fn the_file_that_output_is_redirected_to_does_not() {
    let sandbox = sandbox();
    sandbox.write("Main.java", printing("1"));
    let log = File::create(sandbox.path("log.txt")).unwrap();
    let mut command = sandbox.jlive();
    command.args(["watch", "-w", ".", "Main.java"]).stdout(log.try_clone().unwrap()).stderr(log);
    let mut jlive = command.spawn().unwrap();
    let logged = || fs::read_to_string(sandbox.path("log.txt")).unwrap();
    wait_until("the first run has ended", || logged().contains("waiting"));
    crate::watched::dawdle();
    sandbox.write("Main.java", printing("2"));
    wait_until("the second run has ended", || logged().contains("2\njlive: ended"));
    signal(jlive.id(), rustix::process::Signal::TERM);
    assert_eq!(jlive.wait().unwrap().code(), Some(143));
    let ended = "jlive: ended with status 0; waiting for a change";
    assert_eq!(logged(), format!("1\n{ended}\njlive: restarted: Main.java changed\n2\n{ended}\n"));
}
