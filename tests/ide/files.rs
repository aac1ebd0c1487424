//! Opening, naming and closing files.

use crate::terminal::key::*;
use crate::*;

#[test]
fn a_new_name_is_a_starter_class_that_is_written_at_the_first_save() {
    on_each_jdk(|sandbox| {
        open(sandbox, "Game.java")
            .wait_for("public class Game")
            .expect_output("Hello, world!")
            .quit();
        assert_eq!(fs::read_dir(sandbox.folder()).unwrap().count(), 0);
        open(sandbox, "Game.java").save().quit();
        assert!(read(sandbox, "Game.java").starts_with("public class Game {"));
        assert_eq!(fs::read_dir(sandbox.folder()).unwrap().count(), 1);
    });
}

#[test]
fn the_scratch_program_is_kept_between_starts_and_can_be_named() {
    let sandbox = sandbox();
    start(&sandbox.jlive()).wait_for("scratch").send("// mine").quit();
    let mut ide = start(&sandbox.jlive());
    ide.wait_for("// mine")
        .command("save as")
        .enter("Named.java")
        .expect_status("Saved Named.java");
    assert!(read(&sandbox, "Named.java").contains("// mine"));
}

#[test]
fn a_folder_opens_the_picker() {
    let sandbox = sandbox();
    sandbox.write("src/app/ShoppingCart.java", "// the cart");
    sandbox.write("src/app/Shop.java", "// the shop");
    let mut ide = open(&sandbox, "src");
    ide.wait_for("app/ShoppingCart.java").enter("shcart").wait_for("// the cart");
    ide.ctrl('o').click("app/Shop.java").wait_for("// the shop");
    ide.click(" ShoppingCart.java").wait_for("// the cart").send("\x1b.").wait_for("// the shop");
}

#[test]
fn new_files_go_beside_the_present_one_and_closing_asks_first() {
    let sandbox = sandbox();
    sandbox.write("src/A.java", "// first");
    let mut ide = open(&sandbox, "src/A.java");
    // Keys that come before the file is open are for that file.
    ide.ctrl('n').send(["B", ENTER, "// second"].concat()).wait_for("public class B");
    ide.send("\x1bw").wait_for("Save the changes to B.java?").send("y").wait_for("// first");
    assert!(read(&sandbox, "src/B.java").contains("// second"));
    ide.send("x\x1bw").wait_for("Save the changes to A.java?").send("n").wait_for("scratch");
    ide.wait_for_no("A.java").quit();
    assert_eq!(read(&sandbox, "src/A.java"), "// first");
    assert_eq!(stored(&sandbox, "x// first"), [] as [PathBuf; 0]);
}

#[test]
fn save_as_asks_before_it_replaces_a_file() {
    let sandbox = sandbox();
    sandbox.write("A.java", "// mine\n");
    sandbox.write("B.java", "// theirs\n");
    let mut ide = open(&sandbox, "A.java");
    ide.command("save as")
        .enter("B.java")
        .wait_for("B.java exists")
        .send(ENTER)
        .wait_for_no("exists");
    assert_eq!(read(&sandbox, "B.java"), "// theirs\n");
    ide.command("save as")
        .enter("B.java")
        .wait_for("-// theirs")
        .send("y")
        .expect_status("Saved B.java");
    assert_eq!(read(&sandbox, "B.java"), "// mine\n");
}

#[test]
fn a_file_that_is_no_source_is_refused_by_name() {
    let sandbox = sandbox();
    sandbox.write("A.java", b"\xCA\xFE\xBA\xBE\0\0");
    let mut refused = Terminal::start(sandbox.jlive().arg("A.java"), 200, 24);
    assert_eq!(refused.wait_for_exit().exit_code(), 2);
    assert!(refused.shows("A.java") && refused.shows("binary") && refused.is_restored());

    open(&sandbox, "B.java")
        .ctrl('o')
        .wait_for("A.java")
        .enter("A.java")
        .wait_for("binary")
        .escape()
        .quit();
}

#[test]
fn a_home_that_cannot_be_written_still_gives_an_editor() {
    let sandbox = sandbox();
    let home = sandbox.write("a file, not a folder", "");
    let mut ide = start(sandbox.jlive().env("HOME", home));
    ide.wait_for("public class Main").send("// mine").wait_for("Cannot keep a draft").save();
    ide.send("\x1bw").wait_for("no scratch program").escape().quit();
    assert!(read(&sandbox, "Main.java").contains("// mine"));
}
