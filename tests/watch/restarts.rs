//! What cannot be swapped restarts the program, cleanly and with the reason.

use std::io::Read;
use std::net::TcpStream;

use crate::support::processes::{is_running, wait_until};
use crate::support::program;
use crate::watched::Watched;
use crate::{looping, on_each_jdk, printing, sandbox, worker};

#[test]
fn each_reason_is_named() {
    let source = r#"public class Worker {
        static final String CONSTANT = "c0"; static String fromStatic = "s0".trim();
        String fromConstructor; Worker() { fromConstructor = "k0"; }
        static final Worker ONE = new Worker(); /* more */
        static String doit() { return CONSTANT + fromStatic + ONE.fromConstructor; } }"#;
    let edits = [
        ("/* more */", "int added; /* more */", "field", "c0s0k0"),
        ("/* more */", "void added() {}", "method", "c0s0k0"),
        ("k0", "k1", "constructor", "c0s0k1"),
        ("s0", "s1", "initialiser", "c0s1k1"),
        ("c0", "c1", "constant", "c1s1k1"),
    ];
    on_each_jdk(|sandbox| {
        let mut source = source.to_owned();
        sandbox.write("Main.java", looping());
        sandbox.write("Worker.java", &source);
        let mut watched = Watched::start(sandbox, &["Main.java"]);
        watched.line("3 c0s0k0");
        let mut restarts = |file: &str, text: &str, why: &str, first_line: &str| {
            sandbox.write(file, text);
            let reload = watched.reload();
            assert!(reload.starts_with("restarted: ") && reload.contains(why), "{reload}");
            while watched.turn(first_line) != 1 {}
            watched.line(&format!("3 {first_line}"));
        };
        for (old, new, why, printed) in edits {
            source = source.replace(old, new);
            restarts("Worker.java", &source, why, printed);
        }
        restarts("Main.java", &looping().replace("\" \"", "\" main \""), "return", "main c1s1k1");
    });
}

#[test]
fn restart_never_swaps() {
    let sandbox = sandbox();
    sandbox.write("Main.java", looping());
    sandbox.write("Worker.java", worker("one"));
    let mut watched = Watched::start(&sandbox, &["--restart", "Main.java"]);
    watched.turn("one");
    sandbox.write("Worker.java", worker("two"));
    assert_eq!(watched.turn("two"), 1);
    assert_eq!(watched.reload(), "restarted: Worker.java changed");
}

#[test]
fn a_restart_that_is_owed_outlasts_a_compile_error() {
    let sandbox = sandbox();
    sandbox.write("Main.java", looping());
    sandbox.write("Worker.java", worker("one"));
    let mut watched = Watched::start(&sandbox, &["-w", "settings.txt", "Main.java"]);
    watched.turn("one");
    for (name, text) in [("Worker.java", "class"), ("settings.txt", "new")] {
        sandbox.write(name, text);
        watched.event("diagnostic");
    }
    sandbox.write("Worker.java", worker("two"));
    assert_eq!(watched.turn("two"), 1);
    assert_eq!(watched.reload(), "restarted: settings.txt changed");
}

#[test]
fn a_server_runs_its_hook_loses_its_child_and_gets_its_port_back() {
    let server = |port: &str, reply: &str| {
        program(&format!(
            r#"var server = new ServerSocket({port}, 5, InetAddress.getByName("127.0.0.1"));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            var child = new ProcessBuilder("sleep", "600").start();
            System.out.println(server.getLocalPort() + " " + child.pid() + " listens");
            while (true) try (var s = server.accept()) {{ s.getOutputStream().write('{reply}'); }}"#
        ))
    };
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", server("0", "a"));
        let mut watched = Watched::start(sandbox, &["Main.java"]);
        let line = watched.line("listens");
        let [port, child, _] = Vec::from_iter(line.split(' '))[..] else { panic!("{line}") };
        let ask = || {
            let mut reply = String::new();
            let mut connection = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
            connection.read_to_string(&mut reply).unwrap();
            reply
        };
        assert_eq!(ask(), "a");
        sandbox.write("Main.java", server(port, "b"));
        watched.line("hook");
        assert!(watched.line("listens").starts_with(port));
        assert_eq!(ask(), "b");
        wait_until("the old child has gone", || !is_running(child.parse().unwrap()));
    });
}

#[test]
fn a_hook_that_never_ends_does_not_keep_the_next_run_from_starting() {
    let sandbox = sandbox();
    let body = r#"Runtime.getRuntime().addShutdownHook(new Thread(() -> { while (true); }));
        System.out.println("one"); Thread.sleep(600_000);"#;
    sandbox.write("Main.java", program(body));
    let mut watched = Watched::start(&sandbox, &["Main.java"]);
    watched.line("one");
    sandbox.write("Main.java", printing("\"two\""));
    assert_eq!(watched.event("finished")["outcome"], "stopped");
    watched.reruns("two");
}

#[test]
fn live_runs_are_held() {
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", printing("args[0]"));
        let mut watched = Watched::start(sandbox, &["--live", "Main.java", "-cp"]);
        watched.runs("-cp");
        sandbox.write("Main.java", program(r#"Files.writeString(Path.of("out.txt"), "x");"#));
        assert_eq!(watched.event("finished")["outcome"], "held");
        assert!(!sandbox.path("out.txt").exists());
    });
}
