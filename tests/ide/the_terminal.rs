//! Being a good guest on any terminal.

use std::time::Duration;

use rustix::process::Signal;

use crate::terminal::key::*;
use crate::*;

#[test]
fn the_terminal_is_given_back_on_quitting_and_while_suspended() {
    let sandbox = sandbox();
    let mut ide = open(&sandbox, "A.java");
    assert!(!ide.is_restored());
    let stat = format!("/proc/{}/stat", ide.pid());
    ide.signal(Signal::TSTP).wait_until("the stop", |ide| {
        !ide.screen().alternate_screen() && fs::read_to_string(&stat).unwrap().contains(") T ")
    });
    assert!(ide.is_restored());
    ide.signal(Signal::CONT).wait_for("public class A").quit();
    assert!(ide.is_restored());
}

#[test]
fn without_a_terminal_it_says_what_to_use() {
    let output = sandbox().jlive().output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b""[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("jlive run"));
}

#[test]
fn any_size_is_survived() {
    let sandbox = sandbox();
    let mut ide = open_program(
        &sandbox,
        "System.out.println(\"你好\".repeat(99));\nint x = 1 / args.length;",
    );
    ide.expect_status("threw");
    let layers =
        ["", F1, "\x10", "\x0f", "\x06a", "\x07", "\x1bi", F6, "\x1b[17~\x1b[17~", "\x1bOQ"];
    for (columns, rows) in [(1, 1), (2, 2), (1, 30), (130, 1), (3, 10), (7, 5), (121, 11), (20, 3)]
    {
        ide.resize(columns, rows);
        for layer in layers {
            ide.send([layer, PAGE_DOWN, "\x1b[<65;1;1M"].concat());
            // Lets the frame be drawn with the layer up; a miss only tests less.
            while ide.read(Duration::from_millis(10)) {}
            ide.escape().escape();
        }
    }
    ide.resize(110, 40).wait_for("public class Main").quit();
}

#[test]
fn controls_in_a_source_or_its_name_never_arrive_raw() {
    let sandbox = sandbox();
    let name = "a\x1b]0;x\x07.java";
    sandbox.write(name, "// \x1b]52;c;aGk=\x07 \u{9b}6n\n\x1b");
    let mut ide = open(&sandbox, name);
    ide.wait_for("␛]52").expect_status("error").save().ctrl('o').wait_for("  open").escape();
    ide.command("plain text").wait_for("Any key").send("x").quit();
    let received = String::from_utf8_lossy(ide.received());
    assert!(!received.contains("\x1b]") && !received.contains(['\x07', '\u{9b}']));
}

#[test]
fn plain_text_releases_the_mouse_until_a_key() {
    let sandbox = sandbox();
    sandbox.write("A.java", "class A {\n    int a;\n}\n");
    let mut ide = open(&sandbox, "A.java");
    ide.command("plain text").wait_for("\nclass A {\n    int a;\n}\n");
    assert_eq!(ide.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    ide.send("x").wait_for("1 class A").quit();
}

#[test]
fn inside_tmux_a_copy_goes_to_its_buffer() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = sandbox();
    let tmux = sandbox.write("bin/tmux", "#!/bin/sh\n{ echo \"$@\"; /bin/cat; } > loaded\n");
    fs::set_permissions(tmux, fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.write("A.java", "$(text)");
    let mut ide =
        start(sandbox.jlive().arg("A.java").env("TMUX", "1").env("PATH", sandbox.path("bin")));
    let loaded = || fs::read_to_string(sandbox.path("loaded")).unwrap_or_default();
    ide.ctrl('a').ctrl('c').wait_until("tmux", |_| loaded() == "load-buffer -w -\n$(text)");
}

#[test]
fn an_idle_jlive_writes_nothing_and_never_wakes() {
    let sandbox = sandbox();
    let mut ide = open_program(&sandbox, "System.in.read();");
    ide.expect_status("waiting for input").send(" ").wait_for("Main.java ●");
    let threads = format!("/proc/{}/task", ide.pid());
    let switches = || -> Vec<String> {
        let status = |thread: fs::DirEntry| fs::read_to_string(thread.path().join("status")).ok();
        let all: String = fs::read_dir(&threads).unwrap().flatten().filter_map(status).collect();
        all.lines().filter(|line| line.contains("ctxt_switches")).map(Into::into).collect()
    };
    // Warming up ends by itself, and then there is a whole second in which no thread runs.
    let is_still = (0..60).any(|_| {
        let before = switches();
        !ide.read(Duration::from_secs(1)) && switches() == before
    });
    assert!(is_still);
}

#[test]
fn doctor_shows_the_keys_that_arrive() {
    let sandbox = sandbox();
    let mut doctor = Terminal::start(sandbox.jlive().args(["doctor", "--keys"]), 100, 24);
    doctor.wait_for("Press q").send("\x08\x1b[1;5C\x1b[9z").wait_for("ignored");
    let rows: Vec<_> = doctor
        .rows()
        .iter()
        .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(
        rows[3..6],
        [
            r"\x08 Backspace Delete to the left",
            r"\x1b[1;5C Ctrl+Right A word right",
            r"\x1b[9z unknown ignored"
        ]
    );
    assert!(doctor.send("q").wait_for_exit().success() && doctor.is_restored());
}
