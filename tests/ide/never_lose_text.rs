//! Each way in which text could be lost.

use std::os::unix::fs::{PermissionsExt, symlink};

use rustix::process::Signal;

use crate::support::JLIVE;
use crate::terminal::key::*;
use crate::*;

const ORIGINAL: &str = "class A {}\n";
const EDITED: &str = "/* precious */class A {}\n";

fn edit(mut ide: Terminal) -> Terminal {
    ide.send("/* precious */").wait_for(EDITED.trim());
    ide
}

fn edited(sandbox: &Sandbox) -> Terminal {
    sandbox.write("A.java", ORIGINAL);
    edit(open(sandbox, "A.java"))
}

#[track_caller]
fn expect_offer(sandbox: &Sandbox) {
    assert_eq!(read(sandbox, "A.java"), ORIGINAL);
    let mut ide = open(sandbox, "A.java");
    ide.wait_for("Unsaved text of A.java").wait_for("+/* precious */").send("y").save().quit();
    assert_eq!(read(sandbox, "A.java"), EDITED);
    assert_eq!(stored(sandbox, "precious"), [] as [PathBuf; 0]);
}

#[test]
fn quitting_asks() {
    let sandbox = sandbox();
    let mut ide = edited(&sandbox);
    ide.ctrl('q').wait_for("Save the changes").escape().wait_for_no("Save the changes");
    assert!(ide.ctrl('q').send("y").wait_for_exit().success());
    assert_eq!(read(&sandbox, "A.java"), EDITED);

    assert!(edited(&sandbox).ctrl('q').send("n").wait_for_exit().success());
    assert_eq!(read(&sandbox, "A.java"), ORIGINAL);
    assert_eq!(stored(&sandbox, "precious"), [] as [PathBuf; 0]);
}

#[test]
fn a_dropped_connection() {
    let sandbox = sandbox();
    edited(&sandbox).hang_up().wait_for_exit();
    expect_offer(&sandbox);
}

#[test]
fn a_signal() {
    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let sandbox = sandbox();
        let mut ide = edited(&sandbox);
        assert!(ide.signal(signal).wait_for_exit().signal().is_some());
        assert!(ide.is_restored());
        expect_offer(&sandbox);
    }
}

#[test]
fn kill_9() {
    let sandbox = sandbox();
    let mut ide = edited(&sandbox);
    ide.wait_until("a draft", |_| !stored(&sandbox, "precious */").is_empty());
    ide.signal(Signal::KILL).wait_for_exit();
    let draft = &stored(&sandbox, "precious")[0];
    for private in [draft.as_path(), draft.parent().unwrap()] {
        assert_eq!(fs::metadata(private).unwrap().permissions().mode() & 0o077, 0);
    }
    // A start with no file finds it too, and a second crash does not lose it.
    start(&sandbox.jlive()).wait_for("Unsaved text of A.java").signal(Signal::KILL).wait_for_exit();
    expect_offer(&sandbox);
}

/// The test starts itself again, as an IDE with a thread that panics when a file appears.
#[test]
fn a_panic() {
    if std::env::var_os("AS_IDE").is_some() {
        std::thread::spawn(|| {
            while !fs::exists("now").unwrap() {
                std::thread::yield_now();
            }
            panic!("on purpose");
        });
        let settings =
            jlive::engine::Settings { executable: Some(JLIVE.into()), ..Default::default() };
        let options =
            jlive::tui::Options { targets: vec!["A.java".into()], settings, ..Default::default() };
        return eprintln!("{}", jlive::tui::run(options).unwrap_err());
    }
    let sandbox = sandbox();
    sandbox.write("A.java", ORIGINAL);
    let mut command = sandbox.command(std::env::current_exe().unwrap());
    let mut ide =
        edit(start(command.args(["never_lose_text::a_panic", "--nocapture"]).env("AS_IDE", "")));
    sandbox.write("now", "");
    ide.wait_for_exit();
    assert!(ide.is_restored() && ide.shows("on purpose"), "{}", ide.text());
    expect_offer(&sandbox);
}

#[test]
fn an_offer_can_be_declined() {
    let sandbox = sandbox();
    edited(&sandbox).signal(Signal::TERM).wait_for_exit();
    let mut ide = open(&sandbox, "A.java");
    ide.wait_for("Unsaved text").send("n").expect_status("Discarded").wait_for("1 class A");
    ide.ctrl('z').wait_for("1 /* precious */").ctrl('y').quit();
    assert_eq!(stored(&sandbox, "precious"), [] as [PathBuf; 0]);
}

#[test]
fn an_offer_that_is_not_answered_outlasts_a_change_on_disk() {
    let sandbox = sandbox();
    edited(&sandbox).signal(Signal::TERM).wait_for_exit();
    let mut ide = open(&sandbox, "A.java");
    ide.wait_for("Unsaved text");
    sandbox.write("A.java", "class B {}\n");
    ide.wait_for("Reloaded A.java").hang_up().wait_for_exit();
    open(&sandbox, "A.java").wait_for("has changed since").wait_for("+/* precious */");
}

#[test]
fn no_stray_key_puts_older_text_in_a_file_that_is_saved_without_asking() {
    let sandbox = sandbox();
    start(&sandbox.jlive())
        .ctrl('a')
        .paste("// first")
        .save()
        .send(" older")
        .wait_for("older")
        .hang_up()
        .wait_for_exit();
    let scratch = stored(&sandbox, "// first").into_iter().min_by_key(|it| it.as_os_str().len());
    let scratch = sandbox.write(scratch.unwrap(), "// newer");
    start(&sandbox.jlive()).wait_for("has changed since").quit();
    assert_eq!(fs::read_to_string(&scratch).unwrap(), "// newer");
    start(&sandbox.jlive()).wait_for("has changed since").enter("").send("// still ").quit();
    assert!(fs::read_to_string(&scratch).unwrap().contains("// still "));
    start(&sandbox.jlive()).wait_for("has changed since").send("y").quit();
    assert_eq!(fs::read_to_string(&scratch).unwrap(), "// first older");
}

#[test]
fn a_second_jlive_says_that_the_first_has_unsaved_text() {
    let sandbox = sandbox();
    let mut first = edited(&sandbox);
    first.wait_until("a draft", |_| !stored(&sandbox, "precious */").is_empty());
    open(&sandbox, "A.java").expect_status("Another jlive has unsaved text of A.java").quit();
    first.hang_up().wait_for_exit();
    expect_offer(&sandbox);
}

#[test]
fn a_change_that_comes_while_another_is_asked_about_is_not_forgotten() {
    let sandbox = sandbox();
    let mut ide = edited(&sandbox);
    sandbox.write("A.java", "class First {}\n");
    ide.wait_for("class First");
    fs::remove_file(sandbox.path("A.java")).unwrap();
    ide.wait_for("was deleted").send("r").wait_for("1 class First").wait_for("A.java ●");
}

#[test]
fn saving_keeps_the_encoding_line_ends_permissions_and_links() {
    let sandbox = sandbox();
    let real = sandbox.write("real/A.java", b"\xEF\xBB\xBFclass A {\r\n}");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    symlink(&real, sandbox.path("A.java")).unwrap();
    open(&sandbox, "A.java").enter("// é").save();
    assert_eq!(fs::read(&real).unwrap(), "\u{feff}// é\r\nclass A {\r\n}".as_bytes());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o750);
    assert!(sandbox.path("A.java").is_symlink());
}

#[track_caller]
fn expect_refused_save(sandbox: &Sandbox, mut ide: Terminal, why: &str) {
    ide.ctrl('q')
        .send("y")
        .wait_for("Not saved")
        .wait_for(why)
        .send(ENTER)
        .wait_for_no("Not saved");
    assert_eq!(read(sandbox, "A.java"), ORIGINAL);
    assert!(ide.shows("precious") && ide.shows("A.java ●"));
}

#[test]
fn a_read_only_file() {
    let sandbox = sandbox();
    let ide = edited(&sandbox);
    fs::set_permissions(sandbox.path("A.java"), fs::Permissions::from_mode(0o444)).unwrap();
    expect_refused_save(&sandbox, ide, "read-only");
}

#[test]
fn a_disk_with_no_room() {
    let sandbox = sandbox();
    sandbox.write("A.java", ORIGINAL);
    let mut command = sandbox.command("sh");
    // With no JDK there is no cache to write, which the limit would stop too.
    command.args(["-c", "ulimit -f 0; exec \"$0\" --jdk none A.java", JLIVE]);
    let mut ide = edit(start(&command));
    ide.expect_status("Cannot keep a draft");
    expect_refused_save(&sandbox, ide, "too large");
}

#[test]
fn a_character_that_the_encoding_lacks() {
    let sandbox = sandbox();
    sandbox.write("A.java", ORIGINAL);
    let mut ide = edit(start(sandbox.jlive().args(["--encoding", "latin1", "A.java"])));
    ide.send("你");
    expect_refused_save(&sandbox, ide, "windows-1252");
}

#[test]
fn a_clean_buffer_follows_the_disk_in_one_undo_step() {
    let sandbox = sandbox();
    sandbox.write("A.java", "// one\n// two\n");
    let mut ide = open(&sandbox, "A.java:2:4");
    fs::rename(sandbox.write("new", "// uno\n// two\n"), sandbox.path("A.java")).unwrap();
    ide.wait_for("// uno").expect_cursor("2:4").ctrl('z').wait_for("// one").wait_for("A.java ●");
}

#[test]
fn a_buffer_with_edits_shows_the_difference_and_asks() {
    let sandbox = sandbox();
    let mut ide = edited(&sandbox);
    sandbox.write("A.java", "class Theirs {}\n");
    ide.wait_for("A.java has changed on disk")
        .wait_for("-class Theirs {}")
        .wait_for("+/* precious */");
    ide.send("r").wait_for("1 class Theirs").ctrl('z').wait_for("1 /* precious */").save();
    assert_eq!(read(&sandbox, "A.java"), EDITED);
}

#[test]
fn two_jlives_on_one_file() {
    let sandbox = sandbox();
    let mut first = edited(&sandbox);
    open(&sandbox, "A.java").send("/* other */").save();
    first.wait_for("has changed on disk").escape().ctrl('s').wait_for("Overwrite it?").send(ENTER);
    first.wait_for_no("Overwrite it?");
    assert_eq!(read(&sandbox, "A.java"), "/* other */class A {}\n");
    first.ctrl('s').wait_for("Overwrite it?").send("y").expect_status("Saved");
    assert_eq!(read(&sandbox, "A.java"), EDITED);
}

#[test]
fn a_deleted_file_counts_as_unsaved() {
    let sandbox = sandbox();
    let path = sandbox.write("A.java", ORIGINAL);
    let mut ide = open(&sandbox, "A.java");
    fs::remove_file(path).unwrap();
    ide.expect_status("deleted on disk")
        .ctrl('q')
        .wait_for("Save the changes")
        .send("y")
        .wait_for_exit();
    assert_eq!(read(&sandbox, "A.java"), ORIGINAL);
}
