//! Reading the output pane.

use crate::terminal::key::*;
use crate::*;

fn lines(count: usize, label: &str) -> String {
    format!("for (int i = 1; i <= {count}; i++) System.out.println(\"{label}\" + i + \".\");")
}

#[test]
fn it_keeps_the_beginning_and_its_place_across_reruns() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, &lines(50_000, "a"));
        ide.expect_in_output("a50000.").send([F6, HOME].concat()).expect_in_output("a1.\na2.");
        ide.ctrl('f').send("not kept").expect_in_output("lines not kept").escape();
        let page = ide.send([HOME, PAGE_DOWN].concat()).expect_in_output("a20.").output();
        ide.escape().rewrite(&lines(100, "b")).expect_output(&page.replace('a', "b"));
    });
}

#[test]
fn it_marks_the_lines_that_an_edit_changed() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, r#"System.out.println("one\ntwo\nthree");"#);
        ide.expect_output("one\ntwo\nthree").expect_status("finished");
        assert!(!ide.shows("▎"));
        ide.rewrite(r#"System.out.println("one\n2\nthree");"#).wait_for("\n one\n▎2\n three\n");
    });
}

#[test]
fn it_is_searched_and_copied() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, &lines(200, "row "));
        ide.expect_in_output("row 200.").send(F6).ctrl('f').send("row 7").expect_status("1 of 11");
        ide.expect_in_output("row 7.")
            .send(ENTER)
            .expect_status("2 of 11")
            .expect_in_output("row 70.");
        let (x, y) = ide.escape().find("row 69.").unwrap();
        ide.drag((x + 4, y), (x + 3, y + 1)).ctrl('c').expect_status("Copied");
        // "69.\nrow" in Base64.
        assert!(String::from_utf8_lossy(ide.received()).contains("\x1b]52;c;NjkuCnJvdw=="));
    });
}

#[test]
fn stack_frames_are_links() {
    on_each_jdk(|sandbox| {
        sandbox.write(
            "Helper.java",
            "class Helper {\n\n  static void fail() { throw new Error(\"no\"); }\n}",
        );
        let mut ide = open_program(sandbox, "\nHelper.fail();");
        ide.expect_in_output("(Main.java:5)").expect_problem("Helper.java:3  Error: no");
        ide.click("Helper.java:3)").wait_for("[Helper.java]").expect_cursor("3:1");
        ide.send([F6, UP, ENTER].concat()).wait_for("[Main.java]").expect_cursor("5:1");
    });
}

#[test]
fn a_programs_escape_codes_never_reach_the_terminal() {
    on_each_jdk(|sandbox| {
        let codes = r"\033]0;title\007\033]52;c;aGk=\007\033[?1003h\033P+q\033\\\u009b6n\007";
        let mut ide = open_program(
            sandbox,
            &format!("System.out.println(\"a{codes}b\");\nthrow new Error(\"{codes}\");"),
        );
        ide.expect_status("threw")
            .ctrl('r')
            .expect_status("full run: threw")
            .expect_in_output("a6nb");
        let received = String::from_utf8_lossy(ide.received());
        for code in ["\x1b]", "\x1bP", "\x1b[?1003", "\u{9b}", "\x07"] {
            assert!(!received.contains(code), "{code:?}");
        }
    });
}
