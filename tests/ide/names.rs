//! What a name is, where it is declared, and renaming it.

use crate::terminal::key::*;
use crate::*;

const RENAME: &str = "\x1bn";
const SAVE_ALL: &str = "\x1be";
const CART: &str = "public class Cart {\n    /** Counts the things in it. */\n    \
                    int size() { return 2; }\n    int twice() { return size() * 2; }\n}\n";
const USE: &str = "Cart cart = new Cart();\nSystem.out.println(cart.size() + \"size\".length());";

/// With the cursor in the first `name` of `USE`.
fn open_on(sandbox: &Sandbox, name: &str) -> Terminal {
    sandbox.write("Cart.java", CART);
    let body = USE.replacen(name, &format!("$0{name}"), 1);
    open_at(sandbox, &program(&body), 110, 40)
}

#[test]
fn a_name_is_explained_and_followed_into_another_file_and_back() {
    on_each_jdk(|sandbox| {
        let mut ide = open_on(sandbox, "size");
        ide.ctrl('e').wait_for("int size()").wait_for("Counts the things in it.").escape();
        ide.send(F12).wait_for("[Cart.java]").expect_cursor("3:9");
        ide.send(SHIFT_F12).wait_for("[Main.java]").expect_cursor("5:33");
        ide.send(SHIFT_F12).expect_status("no jump to go back from");
        ide.ctrl('g').enter("5:10").send(F12).expect_status("declared in java.lang");
    });
}

#[test]
fn the_way_back_follows_edits() {
    let sandbox = sandbox();
    let mut ide = open_on(&sandbox, "cart.");
    ide.send(F12).expect_cursor("4:14").send([END, ENTER, ENTER, SHIFT_F12].concat());
    ide.expect_cursor("7:28");
}

#[test]
fn a_rename_reaches_unopened_files_and_is_undone_in_all_of_them() {
    let sandbox = sandbox();
    let mut ide = open_on(&sandbox, "size");
    ide.send(RENAME).enter("count").expect_status("Renamed size to count in 3 places of 2 files");
    assert_eq!(read(&sandbox, "Cart.java"), CART);
    let expect_files = |ide: &mut Terminal, main: &str, cart: &str| {
        ide.send(SAVE_ALL).wait_until("both files", |_| {
            read(&sandbox, "Main.java") == program(main) && read(&sandbox, "Cart.java") == cart
        });
        ide.wait_for_no("●");
    };
    let (main, cart) = (USE.replace("size()", "count()"), CART.replace("size", "count"));
    expect_files(ide.wait_for("[Main.java ●]").expect_output("6"), &main, &cart);
    expect_files(ide.ctrl('z'), USE, CART);
    expect_files(ide.ctrl('y'), &main, &cart);

    ide.send("\x1b.").send(CTRL_END).paste("// later").send("\x1b.").ctrl('z');
    expect_files(
        ide.expect_status("Cart.java changed after the rename"),
        USE,
        &(cart + "// later"),
    );
}

#[test]
fn a_renamed_class_takes_its_file_along_when_that_is_saved() {
    let sandbox = sandbox();
    let mut ide = open_on(&sandbox, "Cart");
    let files =
        || ["Cart.java", "Bag.java"].map(|name| fs::read_to_string(sandbox.path(name)).ok());
    ide.send(RENAME).enter("Bag").wait_for("Bag.java ●").wait_for("new Bag()");
    ide.send([END, ENTER].concat())
        .paste("System.out.print(\"=\");")
        .expect_output("=6")
        .ctrl('z')
        .ctrl('z');
    assert_eq!(files(), [Some(CART.into()), None]);
    let renamed = [None, Some(CART.replace("Cart", "Bag"))];
    ide.send(SAVE_ALL).wait_until("the move", |_| files() == renamed).wait_for_no("●");
    ide.ctrl('z').wait_for("Cart.java ●").send(SAVE_ALL);
    ide.wait_until("the move back", |_| files() == [Some(CART.into()), None]);
}

#[test]
fn a_rename_that_cannot_be_done_changes_nothing() {
    let sandbox = sandbox();
    let mut ide = open_on(&sandbox, "length");
    ide.send(RENAME).enter("width").expect_status("JDK");
    ide.ctrl('g').enter("4:14").send(RENAME).enter("class").expect_status("class");
    assert!(!ide.shows("●"), "{}", ide.text());
}
