//! Sample cases, judged as the user types.

use crate::terminal::key::*;
use crate::*;

const NEXT: &str = "\x1bx";
const LIST: &str = "\x1bc";
const NEW: &str = "\x1bt";

fn adder(result: &str) -> String {
    format!(
        "Scanner in = new Scanner(System.in);\nint a = in.nextInt();\nint b = in.nextInt();\n\
         System.out.println({result});"
    )
}

fn with_cases(sandbox: &Sandbox, result: &str) -> Terminal {
    for (name, input, answer) in [("1", "2 2\n", "4\n"), ("2", "30 41\n", "71\n")] {
        sandbox.write(format!("tests/{name}.in"), input);
        sandbox.write(format!("tests/{name}.ans"), answer);
    }
    open_program(sandbox, &adder(result))
}

#[test]
fn verdicts_follow_the_text_and_a_chosen_case_shows_its_run() {
    on_each_jdk(|sandbox| {
        let mut ide = with_cases(sandbox, "a * b");
        ide.expect_output("2 2\n4").wait_for("✓ 1  ✗ 2").wait_for("1 of 2 accepted");
        ide.wait_for("expected │ 71").wait_for("printed │ 1230");
        ide.send(NEXT).expect_output("30 41\n1230").wait_for("b = 41").wait_for("· case 2");
        ide.rewrite(&adder("a + b")).expect_output("30 41\n71").wait_for("2 of 2 accepted");
        ide.click("✓ 1").expect_output("2 2\n4");
        ide.rewrite(&adder("a + c")).expect_status("1 error").send(LIST).wait_for("ms (older)");
        ide.escape().rewrite(&adder("a + b + 0 / (b - 41)"));
        ide.wait_for("case 2: runtime error").wait_for("ArithmeticException: / by zero");
        ide.send(NEXT).wait_for("at Main.main").expect_problem("/ by zero");
        assert!(!ide.text().contains("answers again"), "{}", ide.text());
    });
}

#[test]
fn a_problem_never_hides_what_a_case_expected() {
    let sandbox = sandbox();
    let mut ide = with_cases(&sandbox, "a * Integer.MAX_VALUE");
    ide.expect_problem("int overflow").wait_for("1: expected 4");
    ide.resize(200, 50).wait_for("expected │ 4").wait_for("int overflow");
}

#[test]
fn a_case_that_spins_yields_to_the_next_edit() {
    let sandbox = sandbox();
    let mut ide = with_cases(&sandbox, "a + b");
    ide.wait_for("2 of 2 accepted");
    ide.rewrite(&format!("{}\nwhile (a > 9) {{}}", adder("0"))).wait_for("case 1: wrong answer");
    ide.rewrite(&adder("a * b")).expect_output("2 2\n4").wait_for("printed │ 1230");
}

#[test]
fn the_users_own_input_outlives_a_chosen_case_and_cases_run_while_it_is_awaited() {
    let sandbox = sandbox();
    let mut ide = with_cases(&sandbox, "a * b");
    ide.wait_for("1 of 2 accepted")
        .send(LIST)
        .enter("own input")
        .expect_status("waiting for input");
    ide.rewrite(&adder("a + b")).wait_for("2 of 2 accepted").expect_status("waiting for input");
    ide.send(F6).enter("5 6").expect_output("5 6\n11").escape();
    ide.send(NEXT).expect_output("2 2\n4").send(LIST).enter("own input").expect_output("5 6\n11");
}

#[test]
fn a_new_case_takes_its_answer_from_the_output_or_from_a_paste() {
    let sandbox = sandbox();
    let mut ide = open_program(&sandbox, &format!("System.err.println(0);\n{}", adder("a / 3.0")));
    ide.expect_status("waiting for input").send(F6).enter("3 0").expect_status("finished");
    ide.escape().send(NEW).wait_for("Answer of the new case").ctrl('s').wait_for("1 of 1 accepted");
    assert_eq!(read(&sandbox, "tests/Main.1.in"), "3 0\n");
    assert_eq!(read(&sandbox, "tests/Main.1.ans"), "1.0\n");

    ide.send(F5).expect_status("waiting for input").enter("1 0").expect_status("finished");
    ide.escape().send(NEW).paste("0.33").ctrl('s').wait_for("1 of 2 accepted");
    ide.command("Set the tolerance").enter("1e-2").wait_for("2 of 2 accepted");
    ide.command("Open the chosen case's answer").wait_for("Main.2.ans");
    ide.send("7").ctrl('s').wait_for("expected │ 70.33").wait_for("1 of 2 accepted");
}

#[test]
fn a_checker_judges_in_the_ide_too() {
    let sandbox = sandbox();
    sandbox.write("1.in", "");
    sandbox.write("1.ans", "anything short");
    sandbox.write("Main.java", program("System.out.print(\"ok\");"));
    let checker = "if (new java.io.File(args[1]).length() > 2) throw new Exception(\"too long\");";
    sandbox.write("Check.java", program(checker).replace("Main", "Check"));
    let mut ide = start(sandbox.jlive().args(["Main.java", "--checker", "Check.java"]));
    ide.wait_for("1 of 1 accepted").rewrite("System.out.print(1234);");
    ide.wait_for("the checker says: java.lang.Exception: too long");
}

#[test]
fn the_users_own_input_is_offered_as_a_case() {
    let sandbox = sandbox();
    let mut ide = open_program(&sandbox, &adder("a + b"));
    ide.send(F6).enter("1 2").expect_status("finished").click("keep as a case");
    ide.wait_for("Answer of the new case").ctrl('s').wait_for("1 of 1 accepted");
    assert!(!ide.shows("keep as a case"));
}

#[test]
fn cases_that_are_left_out_are_named_with_the_reason() {
    let sandbox = sandbox();
    sandbox.write("1.in", "");
    for name in ["A", "B"] {
        sandbox.write(format!("{name}.java"), program("").replace("Main", name));
    }
    let mut ide = open(&sandbox, "A.java");
    ide.expect_status("may be meant for B.java").send(" ").wait_for_no("may be meant");
    ide.send(LIST).expect_status("may be meant for B.java");
    fs::remove_file(sandbox.path("B.java")).unwrap();
    ide.send(LIST).expect_status("1.in is left out, as it has no answer");
}
