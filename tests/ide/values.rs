//! Values at the ends of lines, and what a run's own values say about its faults.

use crate::terminal::key::*;
use crate::*;

const SUM: &str = "int sum = 0;\nfor (int i = 1; i <= 10; i++) {\n    sum += i;\n}\n\
                   if (sum < 0) {\n    sum = -1;\n}\nSystem.out.println(sum);";
const SUMS: &str = "sum += i;  » sum = 1, 3, 6 … 55  ×10";

#[test]
fn lines_show_what_they_did_until_that_is_hidden() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, SUM);
        ide.wait_for(SUMS).wait_for("○  9 ");
        assert_eq!(ide.text().matches('○').count(), 1, "{}", ide.text());
        ide.send("\x1bv").wait_for("Values are hidden");
        assert!(!ide.shows("»") && !ide.shows("○"));
        ide.send("\x1bv").wait_for(SUMS);
    });
}

#[test]
fn a_line_opens_in_full() {
    let sandbox = sandbox();
    let mut ide = open_program(&sandbox, SUM);
    ide.wait_for(SUMS).send([DOWN, DOWN, "\x1bo"].concat());
    ide.wait_for("It ran 10 times.").wait_for(" 9: 45");
}

#[test]
fn values_follow_the_text_and_say_when_they_are_older() {
    let sandbox = sandbox();
    let mut ide = open_program(&sandbox, SUM);
    ide.wait_for(SUMS).send("?\r").wait_for("~ older values");
    ide.wait_for("7             sum += i;  ~ sum = 1, 3, 6 … 55  ×10");
    ide.send(DELETE).wait_for_no("~ sum = 0");
    ide.rewrite(SUM).wait_for(SUMS).wait_for_no("older");
}

#[test]
fn a_cut_record_is_not_shown_as_final() {
    let sandbox = sandbox();
    let mut ide = open_program(&sandbox, &SUM.replace("10", "60000"));
    ide.wait_for("recording stopped early").wait_for("sum = 1, 3, 6 …  ×");
    assert!(ide.rows()[6].ends_with('+') && !ide.shows("○"), "{}", ide.text());
}

#[test]
fn no_line_is_said_never_to_run_while_the_run_waits() {
    let sandbox = sandbox();
    let mut ide =
        open_program(&sandbox, "int a = 2;\nint b = new Scanner(System.in).nextInt();\na *= b;");
    ide.wait_for("values so far").wait_for("» a = 2");
    assert!(!ide.shows("○"));
    ide.send(F6).enter("21").wait_for("» a = 42").wait_for_no("so far");
}

#[test]
fn warnings_and_evidence_are_at_their_lines_and_in_the_list() {
    let sandbox = sandbox();
    let body =
        "int big = Integer.MAX_VALUE;\nbig += 1;\nint[] a = new int[5];\nint i = 5;\na[i] = 1;";
    let mut ide = open_program(&sandbox, body);
    ide.expect_problem("! line 5").expect_problem("i = 5").expect_problem("a.length = 5");
    let rows = ide.rows();
    assert!(rows[5].starts_with('!') && rows[5].contains("overflow"), "{}", rows[5]);
    assert!(rows[8].contains("i = 5") && rows[8].contains("a.length = 5"), "{}", rows[8]);
}

#[test]
fn an_endless_loop_and_an_endless_recursion_show_why_at_their_lines() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program("int left = 3, turns = 0;\nwhile (left != turns) {\n}"));
    let mut ide = start(sandbox.jlive().args(["--timeout", "2", "Main.java"]));
    ide.expect_problem("✗ line 5  this loop was still running").expect_problem("turns = 0");
    assert!(ide.rows()[5].ends_with("left = 3, turns = 0"), "{}", ide.text());

    sandbox.write("Main.java", program("f(3);\n}\nstatic int f(int n) {\nreturn f(n - 2);"));
    let mut ide = start(sandbox.jlive().args(["--timeout", "600", "Main.java"]));
    ide.expect_problem("✗ line 7  StackOverflowError").expect_problem("repeats");
    assert!(ide.rows()[7].ends_with("f(n = 3, 1, -1 …) repeats"), "{}", ide.text());
}
