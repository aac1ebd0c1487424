//! Stepping through a recorded run.

use crate::terminal::key::*;
use crate::*;

const OVER: &str = "\x1b[1;2C";
const OUT: &str = "\x1b[1;2A";
const SOURCE: &str = r#"public class Main {
    public static void main(String[] args) {
        int[] data = {0};
        for (int i = 1; i <= 3; i++) {
            add(data, i);
            System.out.println("got " + data[0]);
        }
    }
    static void add(int[] to, int n) {
        to[0] += n;
    }
}
"#;

fn step_through(sandbox: &Sandbox) -> Terminal {
    sandbox.write("Main.java", SOURCE);
    let mut ide = open(sandbox, "Main.java");
    ide.expect_in_output("got 6").ctrl('t').expect_line(3).send(END).wait_for("the run ends here");
    ide.send(HOME).expect_line(3);
    ide
}

impl Terminal {
    #[track_caller]
    fn expect_line(&mut self, line: u32) -> &mut Self {
        self.wait_for(&format!("▶{line:>3} "))
    }

    /// Goes to the next step on `line`.
    #[track_caller]
    fn visit(&mut self, line: u32) -> &mut Self {
        self.ctrl('g').enter(&line.to_string()).send(ENTER).expect_line(line)
    }
}

#[test]
fn keys_move_through_the_calls() {
    on_each_jdk(|sandbox| {
        let mut ide = step_through(sandbox);
        ide.send(RIGHT).expect_line(4).wait_for("* data = [0]");
        ide.visit(5).send(RIGHT).expect_line(10).wait_for("same object as data in main");
        ide.send(RIGHT).wait_for("* to = [1]").click("Main.main ").wait_for("data = [1]");
        ide.send([LEFT, OUT].concat()).expect_line(6);
        assert!(!ide.shows("got 1"));
        ide.visit(5).wait_for("got 1").send(OVER).expect_line(6).wait_for("data = [3]");
        ide.escape().wait_for(" Problems ").expect_output("got 1\ngot 3\ngot 6");
        assert_eq!(read(sandbox, "Main.java"), SOURCE);
    });
}

#[test]
fn an_output_line_leads_to_the_moment_it_was_printed() {
    let sandbox = sandbox();
    let mut ide = step_through(&sandbox);
    ide.send([F6, UP, UP, ENTER].concat()).expect_line(6).wait_for("data = [3]");
    ide.click("got 1").wait_for("data = [1]").escape().wait_for("got 6");
    ide.send([F6, UP, ENTER].concat()).expect_line(6).wait_for("data = [6]");
}

#[test]
fn a_loop_is_a_table_and_an_edit_ends_stepping() {
    let sandbox = sandbox();
    let mut ide = step_through(&sandbox);
    ide.send("\t").wait_for("Loop at line 4 · 3 turns").wait_for("turn │ i │ data │ output");
    ide.click("2    │ 2 │ [3]  │ got 3").wait_for("▸ 2 ");
    ide.send("?").wait_for(" Problems ");
}

#[test]
fn the_timeline_is_dragged() {
    let sandbox = sandbox();
    let mut ide = step_through(&sandbox);
    let (x, y) = ide.find("●┄").unwrap();
    ide.drag((x, y), (109, y)).wait_for("the run ends here").wait_for("got 6");
    ide.click("◂ Left").wait_for_no("the run ends here");
}

#[test]
fn a_long_run_says_that_recording_stopped() {
    let sandbox = sandbox();
    let mut ide = open_program(&sandbox, "int n = 0;\nwhile (n < 200000) {\n    n++;\n}");
    ide.ctrl('t').wait_for("(recording stopped)").send(END).expect_status("the run went on");
}

#[test]
fn a_program_that_does_not_compile_has_no_steps() {
    let sandbox = sandbox();
    let mut ide = open_program(&sandbox, "int n = ;");
    ide.ctrl('t').expect_status("No steps: the program does not compile");
}
