//! A classroom host as students meet it: the shipped configuration, a real `sshd`, the real `ssh`.
#![allow(clippy::unwrap_used, reason = "a failed set-up is a failed test")]

#[path = "../support/host.rs"]
mod host;
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/terminal.rs"]
mod terminal;

use std::fs;
use std::net::TcpListener;
use std::process::Stdio;

use rustix::process::Signal;

use host::{FIRST_EXERCISE, Host, Student, environment};
use support::jdks;
use support::processes::{is_running, signal, wait_until};
use terminal::Terminal;
use terminal::key::ctrl;

/// Esc. A sequence that means nothing follows it, or the next key would be read as Alt and that.
const TO_THE_EDITOR: &str = "\x1b\x1b[0n";

/// Logs in, and waits until the first exercise has been checked.
fn in_the_course(student: &Student) -> Terminal {
    let mut seat = student.log_in();
    seat.wait_for("Say hello").wait_for("Checks ✗ ✗ ✗");
    seat
}

/// Replaces the exercise's code with a `main` that has `body`.
fn rewrite<'a>(seat: &'a mut Terminal, body: &str) -> &'a mut Terminal {
    seat.send(ctrl('a')).paste(&support::program(&format!("String name = \"Ada\";\n{body}")))
}

#[test]
fn a_login_lands_in_the_course_and_leaves_with_it() {
    for jdk in jdks() {
        let host = Host::start(&jdk);
        let student = host.enrol("first");
        let mut seat = in_the_course(&student);
        seat.paste("System.out.println(name);").wait_for("Every check passes");
        assert!(seat.send(ctrl('q')).wait_for_exit().success(), "{}", seat.text());
        let code = fs::read_to_string(student.home.join(FIRST_EXERCISE)).unwrap();
        assert!(code.contains("println(name)"));
    }
}

#[test]
fn the_client_gets_no_command_no_files_no_forwarding_and_no_locale() {
    let host = Host::start(&jdks()[0]);
    let student = host.enrol("curious");
    let mark = student.home.join("mark");
    let touch = format!("touch {}", mark.display());
    let fails = |program, arguments: &[&str], words: &str| {
        let ran = student.client(program).args(arguments).stdin(Stdio::null()).output().unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(!ran.status.success() && said.contains(words), "{arguments:?}: {said}");
    };
    fails("ssh", &["class", &touch], "this needs a terminal");
    fails("sftp", &["class"], "Connection closed");

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    fails("ssh", &["-W", &address, "class"], "administratively prohibited");
    let back = format!("127.0.0.1:0:{address}");
    fails("ssh", &["-oExitOnForwardFailure=yes", "-R", &back, "class"], "forwarding failed");

    let mut ssh = student.client("ssh");
    ssh.args(["-t", "-oSetEnv=LC_ALL=POSIX COLORTERM=truecolor", "class", &touch]);
    let mut seat = Terminal::start(&ssh, 80, 24);
    seat.wait_for("Say hello");
    let variables = environment(host.processes_of(&student)[0]);
    assert!(variables.contains(&"COLORTERM=truecolor".into()), "{variables:?}");
    assert!(!variables.contains(&"LC_ALL=POSIX".into()));
    seat.send(ctrl('q')).wait_for_exit();
    assert!(!mark.exists());
}

#[test]
fn the_sample_policy_holds_and_jlive_never_suspends() {
    let host = Host::start(&jdks()[0]);
    let (student, other) = (host.enrol("clever"), host.enrol("other"));
    let theirs = other.home.join("answers");
    fs::write(&theirs, "").unwrap();
    let mut seat = in_the_course(&student);
    rewrite(&mut seat, "new ProcessBuilder(\"true\").start();");
    seat.wait_for("does not allow java.lang.ProcessBuilder");

    // With no shell to return to, a jlive that suspended itself would hang the login.
    signal(host.processes_of(&student)[0], Signal::TSTP);
    let profile = student.home.join(".bashrc");
    let body = format!(
        "int failed = 0;\n\
         try {{ Files.writeString(Path.of({profile:?}), \"\"); }} catch (IOException e) {{ failed++; }}\n\
         try {{ Files.readString(Path.of({theirs:?})); }} catch (IOException e) {{ failed++; }}\n\
         Files.writeString(Path.of(\"mine\"), \"\");\n\
         System.out.println(failed + \" were denied\");"
    );
    rewrite(&mut seat, &body).send(ctrl('r')).wait_for("2 were denied");
    assert!(!profile.exists() && student.home.join("java/mine").exists());
}

#[test]
fn a_dropped_connection_loses_no_text_and_leaves_no_process() {
    let host = Host::start(&jdks()[0]);
    let student = host.enrol("unlucky");
    let mut seat = in_the_course(&student);
    let body =
        "new File(\"real\").mkdir(); System.out.println(6 * 7 + \" so far\"); while (true) {}";
    rewrite(&mut seat, body).send(ctrl('r')).wait_for("42 so far");
    seat.send(TO_THE_EDITOR).paste("// last words").wait_for("// last words");
    let processes = host.processes_of(&student);
    assert!(processes.len() >= 3, "jlive, the compiler and a runner: {processes:?}");

    seat.signal(Signal::KILL);
    wait_until("the login's processes have gone", || !processes.iter().any(|&it| is_running(it)));
    assert_eq!(host.processes_of(&student), [0; 0]);
    student.log_in().wait_for("6 * 7").wait_for("// last words");
}

#[test]
fn a_student_who_is_back_before_a_silent_connection_has_ended_has_their_text() {
    let host = Host::start(&jdks()[0]);
    let student = host.enrol("roaming");
    let mut silent = in_the_course(&student);
    silent.paste("// first words\n").wait_for("// first words");
    let drafts = student.home.join(".local/state/jlive/drafts");
    let draft_count = || {
        let names = fs::read_dir(&drafts).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| !name.to_string_lossy().starts_with('.')).count()
    };
    silent.wait_until("a draft", |_| draft_count() == 1).signal(Signal::STOP);
    let left_behind = host.processes_of(&student);

    let mut seat = student.log_in();
    seat.wait_for("// first words").paste("\nSystem.out.println(name);");
    assert!(seat.wait_for("Every check passes").send(ctrl('q')).wait_for_exit().success());
    assert!(is_running(left_behind[0]));
    silent.signal(Signal::KILL);
    wait_until("the first login has gone", || !left_behind.iter().any(|&it| is_running(it)));
    assert_eq!(draft_count(), 0, "older text would be offered in place of the solution");
    let code = fs::read_to_string(student.home.join(FIRST_EXERCISE)).unwrap();
    assert!(code.contains("// first words") && code.contains("println(name)"));
}

#[test]
fn a_runaway_program_is_stopped_and_the_neighbour_goes_on_typing() {
    let host = Host::start(&jdks()[0]);
    let (mut runaway, mut neighbour) =
        (in_the_course(&host.enrol("runaway")), in_the_course(&host.enrol("neighbour")));
    let body = "new File(\"real\").mkdir(); System.out.println(6 * 7 + \" and off\");\n\
                while (true) { int[] waste = new int[1 << 20]; }";
    rewrite(&mut runaway, body).send(ctrl('r')).wait_for("42 and off");
    neighbour.paste("System.out.println(name);").wait_for("Every check passes");
    runaway.wait_for("still running after 10 s");

    let body = "var all = new ArrayList<long[]>(); while (true) all.add(new long[1 << 17]);";
    rewrite(runaway.send(TO_THE_EDITOR), body).wait_for("128 MB");
}
