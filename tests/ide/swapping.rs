//! Saving during a full run.

use crate::*;

const LOOP: &str = "var in = new Scanner(System.in);\n\
                    for (int i = 1; in.nextLine() != null; i++) System.out.println(i + Worker.doit());";

fn worker(word: &str, more: &str) -> String {
    format!("class Worker {{ {more} static String doit() {{ return \" {word}\"; }} }}")
}

/// Gives the program a line, and goes back to the editor.
#[track_caller]
fn expect_turn<'a>(ide: &'a mut Terminal, output: &str) -> &'a mut Terminal {
    ide.ctrl('w').enter("").expect_in_output(output).escape()
}

#[test]
fn saved_text_is_swapped_in_and_unsaved_text_is_not() {
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", program(LOOP));
        sandbox.write("Worker.java", worker("old", ""));
        let mut ide = start(sandbox.jlive().args(["Main.java", "Worker.java"]));
        ide.ctrl('r').expect_status("full run: waiting").escape();
        // An unsaved edit to the looping method, which could not be swapped.
        ide.rewrite(&LOOP.replace("i++", "i--")).send("\x1b.").ctrl('a').paste(&worker("new", ""));
        expect_turn(&mut ide, "1 old")
            .ctrl('s')
            .expect_status("swapped Worker.doit, not called yet");
        expect_turn(&mut ide, "2 new").wait_for_no("not called yet");

        ide.ctrl('a').paste(&worker("broken", "int")).ctrl('s').expect_status("does not compile");
        expect_turn(&mut ide, "3 new").ctrl('a').paste(&worker("wider", "int field;")).ctrl('s');
        ide.expect_status("not swapped").expect_status("Ctrl+R restarts");
        expect_turn(&mut ide, "4 new").ctrl('r').enter("").expect_in_output("1 wider");
    });
}
