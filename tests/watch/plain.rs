//! `--plain` on a terminal and in a pipe, and how watching ends.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::Signal;

use crate::support::processes::{children, is_running, wait_until};
use crate::support::program;
use crate::terminal::Terminal;
use crate::terminal::key::ctrl;
use crate::{looping, on_each_jdk, printing, sandbox, worker};

#[test]
fn errors_are_in_the_compilers_form_and_the_program_has_the_keyboard() {
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", printing("nothing"));
        let mut command = sandbox.jlive();
        let mut terminal = Terminal::start(command.args(["watch", "--plain", "Main.java"]), 90, 30);
        terminal.wait_for("Main.java:3:20: error: cannot find symbol").wait_for("not run; waiting");
        let ask = r#"System.out.println("name?"); System.out.println("hello " + new Scanner(System.in).next());"#;
        sandbox.write("Main.java", program(ask));
        terminal
            .wait_for("name?")
            .send("Ada\r")
            .wait_for("hello Ada")
            .wait_for("ended with status 0");
        sandbox.write("Main.java", "class Main {}");
        terminal.wait_for("jlive: Main.java: ");
        assert!(!terminal.screen().alternate_screen());
    });
}

#[test]
fn nothing_is_left_running() {
    let body = r#"var child = new ProcessBuilder("nohup", "sleep", "600").start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> new File("hooked").mkdir()));
        System.out.println("child " + child.pid() + " runs"); Thread.sleep(600_000);"#;
    type End = fn(&mut Terminal) -> &mut Terminal;
    let ends: [(&[&str], End, u32); 4] = [
        (&["--plain"], |terminal| terminal.send(ctrl('c')), 130),
        (&["--json"], |terminal| terminal.signal(Signal::TERM), 143),
        (&[], |terminal| terminal.send(ctrl('c')), 130),
        (&[], |terminal| terminal.send("q"), 0),
    ];
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", program(body));
        for (options, end, status) in ends {
            println!("{options:?} to {status}");
            let mut command = sandbox.jlive();
            let mut terminal =
                Terminal::start(command.arg("watch").args(options).arg("Main.java"), 120, 24);
            let text = terminal.wait_for(" runs").text();
            let child = text.split("child ").nth(1).unwrap().split(' ').next().unwrap();
            let mut started = children(terminal.pid());
            started.push(child.parse().unwrap());
            assert_eq!(end(&mut terminal).wait_for_exit().exit_code(), status);
            assert!(terminal.is_restored());
            wait_until("all have ended", || !started.iter().any(|pid| is_running(*pid)));
            std::fs::remove_dir(sandbox.path("hooked")).unwrap();
        }
    });
}

#[test]
fn it_ends_when_its_reader_goes() {
    let sandbox = sandbox();
    sandbox.write("Main.java", looping());
    sandbox.write("Worker.java", worker("one"));
    let mut command = sandbox.jlive();
    let mut jlive = command.args(["watch", "Main.java"]).stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(jlive.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "1 one");
    assert_eq!(jlive.wait().unwrap().code(), Some(141));
}

#[test]
fn what_cannot_be_watched_is_refused() {
    let sandbox = sandbox();
    sandbox.write("Main.java", printing("1"));
    let cases = [
        ("Gone.java", "cannot read Gone.java"),
        ("-", "standard input cannot be watched"),
        ("--input gone.txt Main.java", "cannot read the input gone.txt"),
        ("--jdk nowhere Main.java", "nowhere"),
    ];
    for (words, complaint) in cases {
        let output = sandbox.jlive().arg("watch").args(words.split(' ')).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(complaint), "{output:?}");
    }
}
