//! The IDE under a policy with a workspace.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::processes::children;
use crate::terminal::Terminal;
use crate::terminal::key::{F6, UP};
use crate::{on_each_jdk, program, read, sandbox, start};

#[test]
fn files_are_opened_and_saved_only_inside_it() {
    let sandbox = sandbox();
    let policy = sandbox.workspace_policy("");
    let secret = sandbox.write(sandbox.home().join("Secret.java"), "// precious");
    symlink(&secret, sandbox.path("Link.java")).unwrap();
    symlink(sandbox.home(), sandbox.path("door")).unwrap();
    let jlive = || {
        let mut command = sandbox.jlive();
        command.current_dir(sandbox.home()).arg("--policy").arg(&policy);
        command
    };
    for target in ["Secret.java", "../work/Link.java", "."] {
        let mut refused = Terminal::start(jlive().arg(target), 200, 24);
        assert_eq!(refused.wait_for_exit().exit_code(), 125, "{target}");
    }

    // Started elsewhere and with no file, it works in the workspace all the same.
    let mut ide = start(&jlive());
    ide.rewrite("System.out.print(6 * 7);").expect_output("42");
    for name in ["Link.java", "door/Secret.java", "../home/Secret.java"] {
        ide.ctrl('o').wait_for("Link.java").enter(name);
        ide.wait_for(&format!("{name} is outside the workspace")).escape();
    }
    for name in ["door/New.java", "../New.java"] {
        ide.ctrl('l').enter("Save as").ctrl('a').enter(name);
        ide.wait_for(&format!("{name} is outside the workspace")).escape();
    }
    ide.save().quit();
    assert!(read(&sandbox, "Main.java").contains("6 * 7"));
    assert!(!String::from_utf8_lossy(ide.received()).contains("precious"));
    assert!(!sandbox.home().join("New.java").exists() && !sandbox.path("../New.java").exists());
}

#[test]
fn every_thread_of_every_jvm_is_confined_and_a_full_run_has_its_terminal() {
    on_each_jdk(|sandbox| {
        let body = "var word = new String(System.console().readPassword(\"word? \"));\n\
                    java.nio.file.Files.writeString(java.nio.file.Path.of(\"word\"), word);";
        sandbox.write("Main.java", program(body));
        let policy = sandbox.workspace_policy("");
        let mut ide = start(sandbox.jlive().arg("--policy").arg(policy).arg("Main.java"));
        ide.expect_in_output("word?")
            .ctrl('r')
            .expect_status("full run")
            .expect_status("waiting for input");
        let is_confined = |worker: &u32| {
            let threads =
                fs::read_dir(format!("/proc/{worker}/task")).into_iter().flatten().flatten();
            let mut states =
                threads.flat_map(|thread| fs::read_to_string(thread.path().join("status")));
            states.all(|state| state.contains("NoNewPrivs:\t1") && state.contains("Seccomp:\t2"))
        };
        ide.wait_until("every worker to be confined", |ide| {
            children(ide.pid()).iter().all(is_confined)
        });
        ide.enter("hush").expect_status("finished");
        assert_eq!(read(sandbox, "word"), "hush");
        assert!(!ide.output().contains("hush"));
    });
}

#[test]
fn waiting_for_the_keyboard_uses_up_no_time_but_computing_meanwhile_does() {
    let sandbox = sandbox();
    let waits = "new Thread(() -> { try { Thread.sleep(2500); } catch (Exception e) {} \
                 System.out.println(\"late\"); SPIN }).start();\nSystem.in.read();";
    sandbox.write("Main.java", program(&waits.replace("SPIN", "while (true) {}")));
    let policy = sandbox.workspace_policy("timeout = 2");
    let mut ide = start(sandbox.jlive().arg("--policy").arg(policy).arg("Main.java"));
    ide.ctrl('r').expect_status("full run").expect_in_output("late");
    ide.expect_in_output("still running after 2 s, the time limit");
}

#[test]
fn a_full_run_is_offered_only_for_what_it_would_be_allowed() {
    let sandbox = sandbox();
    let under = |more| start(sandbox.jlive().arg("--policy").arg(sandbox.workspace_policy(more)));
    let mut ide = under("");
    let forbidden = ", which the policy forbids";
    let rename = "new java.io.File(\"a\").renameTo(new java.io.File(\"../b\"));";
    for (body, would, advice) in [
        ("new java.io.FileWriter(\"in\");", "write in", "; Ctrl+R runs it for real"),
        ("new java.io.FileWriter(\"../out\");", "write ../out", forbidden),
        (rename, "rename a", forbidden),
        ("new java.io.File(\"a\").setReadOnly();", "change the permissions of a", forbidden),
    ] {
        ide.rewrite(body).expect_output(&format!("line 4 would {would}{advice}"));
    }
    ide.expect_problem("may change nothing but the files in").save().quit();

    sandbox.write("Main.java", program("while (true) {}"));
    let mut ide = under("timeout = 1");
    ide.expect_status("timed out");
    assert!(ide.output().ends_with("the limit of a live run"), "{}", ide.text());
}

#[test]
fn completion_and_swapping_work_inside_it() {
    on_each_jdk(|sandbox| {
        let turns = "while (System.in.read() > 0) System.out.println(Word.next());";
        let word = |text| format!("class Word {{ static String next() {{ return \"{text}\"; }} }}");
        sandbox.write("Main.java", program(turns));
        sandbox.write("Word.java", word("old"));
        let policy = sandbox.workspace_policy("");
        let mut ide = start(sandbox.jlive().arg("--policy").arg(policy).arg("Main.java:4:9"));
        ide.expect_status("waiting").send("\r").send(UP).send("Word.ne").wait_for("│ next()");
        ide.ctrl('u')
            .send("\r")
            .send(UP)
            .send("BigDec")
            .wait_for("import java.math")
            .rewrite(turns);

        ide.ctrl('r').expect_status("full run: waiting").enter("").expect_in_output("old").escape();
        ide.ctrl('o').enter("Word.java").ctrl('a').paste(&word("new")).ctrl('s');
        ide.expect_status("swapped Word.next").ctrl('w').enter("").expect_in_output("new");
    });
}

#[test]
fn its_time_limit_counts_sleep_and_not_the_wait_for_input() {
    let sandbox = sandbox();
    let policy = sandbox.workspace_policy("timeout = 3");
    let under = |files: &[&str]| start(sandbox.jlive().arg("--policy").arg(&policy).args(files));
    let mut ide = under(&[]);
    ide.rewrite("System.out.print(new Scanner(System.in).nextInt() * 7);");
    ide.expect_status("waiting for input");
    // A second jlive measures the limit out meanwhile.
    sandbox.write(
        "Other.java",
        program("System.in.available();\nThread.sleep(3_600_000);").replace("Main", "Other"),
    );
    under(&["Other.java"]).expect_in_output("line 5: still running after 3 s");
    ide.send(F6).enter("6").expect_output("6\n42");
}
