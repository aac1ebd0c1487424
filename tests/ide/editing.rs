//! Keys and the mouse in the editor. The buffer's own rules are tested beside it.

use crate::terminal::key::*;
use crate::*;

/// What a file holds after `actions` and a save.
fn after(before: &str, actions: impl FnOnce(&mut Terminal) -> &mut Terminal) -> String {
    let sandbox = sandbox();
    sandbox.write("A.java", before);
    let mut ide = open(&sandbox, "A.java");
    actions(&mut ide).ctrl('s').quit();
    read(&sandbox, "A.java")
}

#[test]
fn selecting_cutting_and_pasting() {
    assert_eq!(
        after("ab cd\n", |ide| ide.send("\x1b[1;6C").ctrl('x').send(END).ctrl('v')).trim(),
        "cdab"
    );
    assert_eq!(after("ab\n", |ide| ide.send(SHIFT_END).ctrl('c').send(END).ctrl('v')), "abab\n");
    assert_eq!(
        after("a\nbb\n", |ide| ide.ctrl('x').send([DOWN, LEFT].concat()).ctrl('v')),
        "a\nbb\n"
    );
}

#[test]
fn line_commands() {
    assert_eq!(after("a\nb\n", |ide| ide.ctrl('d').send("\x1b[1;3B\x1f")), "a\nb\n// a\n");
    assert_eq!(after("{\nx;\n}\n", |ide| ide.command("re-indent")), "{\n    x;\n}\n");
}

#[test]
fn a_paste_keeps_its_indentation_and_is_one_undo_step() {
    let pasted = "if (a) {\n\t\tb(\"\n}";
    assert_eq!(after("", |ide| ide.paste(pasted)), pasted);
    assert_eq!(after("x", |ide| ide.paste(pasted).ctrl('z')), "x");
    assert_eq!(after("", |ide| ide.paste(pasted).ctrl('z').ctrl('y')), pasted);
}

#[test]
fn finding_and_replacing() {
    let replaced = after("cat Cat cat cat\n", |ide| {
        ide.ctrl('f').send("cat").expect_status("1 of 4").send(ENTER).expect_status("2 of 4");
        ide.send("\t").enter("dog").expect_status("2 of 3").wait_for("cat dog cat cat");
        ide.ctrl('a').send("\t").send("x").expect_status("no matches");
        ide.ctrl('u').send("at c\t-\x1ba").expect_status("Replaced 1")
    });
    assert_eq!(replaced, "cat dog c-at\n");
}

#[test]
fn the_mouse_and_the_cursor_agree_on_cells() {
    let edited = after("\t你好😀e\u{301}xyz word\n", |ide| {
        let (x, y) = ide.wait_for("xyz").find("xyz").unwrap();
        ide.click("xyz").expect_cursor("1:7");
        ide.wait_until("the cursor", |ide| ide.screen().cursor_position() == (y, x));
        ide.drag((x - 3, y), (x + 1, y)).send("-").wait_for("你好-yz");
        let word = ide.find("word").unwrap();
        ide.drag(word, word).drag(word, word).send("w")
    });
    assert_eq!(edited, "\t你好-yz w\n");
}

#[test]
fn a_long_file_scrolls_by_keys_and_by_the_wheel() {
    let sandbox = sandbox();
    let text: String = (1..=10_000).map(|n| format!("// line {n}.\n")).collect();
    sandbox.write("A.java", text + &format!("// {}far", "x".repeat(300)));
    let mut ide = open(&sandbox, "A.java:5000:4");
    ide.wait_for("line 5000.").expect_cursor("5000:4").send(CTRL_END).wait_for("xfar");
    ide.send(CTRL_HOME)
        .wait_for("line 1.")
        .send("\x1b[<65;9;9M")
        .wait_for_no("line 1.")
        .expect_cursor("1:1");
    ide.send(PAGE_DOWN)
        .wait_for("line 30.")
        .ctrl('g')
        .enter("77:3")
        .expect_cursor("77:3")
        .wait_for("line 77.");
}

#[test]
fn backspace_may_be_ctrl_h_and_unknown_sequences_type_nothing() {
    let noise = "\x1b[?2026;2$y\x1b]11;rgb:0/0/0\x07\x1bP>|term\x1b\\\x1b[I\x1b[57399u";
    assert_eq!(after("", |ide| ide.send(format!("abx\x08{noise}c"))), "abc");
}

#[test]
fn a_burst_of_keys_is_taken_whole() {
    let text = "word ".repeat(1000) + "end";
    assert_eq!(after("", |ide| ide.send(&text)), text);
}

#[test]
fn keys_are_set_in_the_config_and_a_mistake_there_is_reported() {
    let sandbox = sandbox();
    let config = "[keys]\nsave = \"F4\"\nsvae = \"F5\"\n[editor]\ntab-width = \"wide\"\n";
    sandbox.write(sandbox.home().join(".config/jlive/config.toml"), config);
    let mut ide = open(&sandbox, "A.java");
    ide.expect_problem("config.toml:3: no action is called \"svae\"")
        .expect_problem("config.toml:5: ");
    ide.wait_for("F4 save").send(F4).expect_status("Saved A.java");
}

#[test]
fn lines_that_go_on_beyond_an_edge_say_so() {
    let sandbox = sandbox();
    let mut ide = open_program(&sandbox, &format!("// {}", "x".repeat(150)));
    ide.wait_for("x›").send(END).wait_for("4‹xxx").wait_for("2‹").wait_for_no("›");
}
