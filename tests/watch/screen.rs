//! The screen, on a pty.

use crate::support::{Sandbox, program};
use crate::terminal::Terminal;
use crate::terminal::key::{ENTER, ESC, ctrl};
use crate::{looping, on_each_jdk, printing, sandbox, worker};

fn open(sandbox: &Sandbox, options: &[&str]) -> Terminal {
    Terminal::start(sandbox.jlive().arg("watch").args(options).arg("Main.java"), 100, 24)
}

#[test]
fn it_shows_swaps_errors_and_restarts() {
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", looping());
        sandbox.write("Worker.java", worker("one"));
        let mut terminal = open(sandbox, &[]);
        terminal.wait_for(" one").wait_for("running");
        sandbox.write("Worker.java", worker("two"));
        terminal.wait_for(" two").wait_for("✓ swapped");
        sandbox.write("Worker.java", worker("three").replace(';', ""));
        terminal.wait_for("Worker.java:1:67: error: ';' expected");
        terminal.wait_for("1 error; the program goes on as it was");
        sandbox.write("Worker.java", worker("three").replace("} }", "} int added; }"));
        terminal.wait_for(" three").wait_for("restarted: ").wait_for_no("expected");
        terminal.wait_for_no(" two").resize(3, 2).resize(100, 24).wait_for("q quit");
    });
}

#[test]
fn errors_and_exceptions_are_explained() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program("int total = 0; total++;\ntotl++;\ntotl++;"));
    let mut terminal = open(&sandbox, &[]);
    terminal.wait_for("Main.java:4:1: error: cannot find symbol · causes 1 more error");
    terminal.wait_for("Did you mean `total`?");
    sandbox.write("Main.java", program("int[] none = {};\nnone[2]++;"));
    terminal.wait_for("There is no element at index 2");
}

#[test]
fn a_pause_holds_changes_back_and_r_restarts() {
    let sandbox = sandbox();
    let counting = |text: &str| {
        let count = r#"Files.createTempFile(Path.of("runs"), "", ""); int n = new File("runs").list().length;"#;
        program(&format!("{count} System.out.println(\"{text} \" + n);"))
    };
    std::fs::create_dir(sandbox.path("runs")).unwrap();
    sandbox.write("Main.java", counting("old"));
    let mut terminal = open(&sandbox, &[]);
    terminal.wait_for("old 1").send("r").wait_for("old 2").wait_for("restarted: asked for");
    terminal.send("p").wait_for("paused");
    sandbox.write("Main.java", counting("new"));
    assert!(terminal.wait_for("changes wait").shows("old 2"));
    terminal.send("p").wait_for("new 3").wait_for_no("paused");
}

#[test]
fn the_program_gets_the_keyboard_and_a_restart_can_replay_it() {
    let greeter = |word: &str| {
        program(&format!(
            "var in = new Scanner(System.in); System.out.println(\"name?\"); \
             while (in.hasNextLine()) System.out.println(\"{word} \" + in.nextLine()); \
             System.out.println(\"bye\");"
        ))
    };
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", greeter("hello"));
        let mut terminal = open(sandbox, &[]);
        terminal.wait_for("waiting for input").send("iqrp/?").send(ENTER).wait_for("hello qrp/?");
        terminal.send(ESC).wait_for("q quit").send("R").wait_for("restarted: asked for");
        terminal.wait_for("waiting for input").wait_for("hello qrp/?").wait_for("replaying input");
        sandbox.write("Main.java", greeter("welcome"));
        terminal.wait_for("welcome qrp/?").send("r").wait_for_no("welcome");
        terminal.wait_for("waiting for input").send("i").send(ctrl('d')).wait_for("bye");
        assert!(!terminal.wait_for("finished in").shows("welcome"));
    });
}

#[test]
fn live_runs_replay_their_input() {
    let sandbox = sandbox();
    sandbox.write("Main.java", printing("\"got \" + new Scanner(System.in).nextInt()"));
    let mut terminal = open(&sandbox, &["--live"]);
    terminal.wait_for("waiting for input").send("i21\r").wait_for("got 21");
    sandbox.write("Main.java", printing("\"got \" + 2 * new Scanner(System.in).nextInt()"));
    terminal.wait_for("got 42");
}

#[test]
fn an_input_file_reaches_the_program() {
    let sandbox = sandbox();
    sandbox.write("Main.java", printing("\"got \" + new Scanner(System.in).next()"));
    sandbox.write("in.txt", "one");
    let mut terminal = open(&sandbox, &["--input", "in.txt"]);
    terminal.wait_for("got one").wait_for("finished in");
    sandbox.write("in.txt", "two");
    terminal.wait_for("got two");
}

#[test]
fn the_output_scrolls_and_is_searched_and_help_opens() {
    let sandbox = sandbox();
    let body = r#"for (int n = 0; n < 200; n++) System.out.println("row " + n + (n % 90 == 7 ? " needle" : "."));"#;
    sandbox.write("Main.java", program(body));
    let mut terminal = open(&sandbox, &[]);
    terminal.wait_for("row 199.").send("g").wait_for("row 0.").send("G").wait_for("row 199.");
    terminal.send("/needle").wait_for("1 of 3").wait_for("row 7 needle");
    terminal.send(ENTER).send("n").wait_for("2 of 3").wait_for("row 97 needle");
    terminal.send(ESC).wait_for("row 199.").send("?").wait_for("this help");
    terminal.send("q").wait_for_no("this help").send("q");
    assert!(terminal.wait_for_exit().success() && terminal.is_restored());
}
