//! A student takes the built-in course on a small terminal.

use crate::support::crowd::Crowd;
use crate::terminal::key::*;
use crate::*;

const PASSED: &str = "Every check passes";
const ANSWER: &str = "System.out.println(name);";
const CODE: &str = ".local/state/jlive/learn/java/hello/Main.java";
const PROGRESS: &str = ".local/state/jlive/learn/java.json";

fn learn(sandbox: &Sandbox) -> Terminal {
    let mut ide = Terminal::start(sandbox.jlive().arg("learn"), 80, 24);
    ide.wait_for("Ctrl+Q quit");
    ide
}

fn report(sandbox: &Sandbox, exercise: &str) -> String {
    let table = sandbox.jlive().args(["learn", "--report"]).output().unwrap().stdout;
    let table = String::from_utf8(table).unwrap();
    let row = table.lines().find(|row| row.contains(&format!(" {exercise} "))).unwrap();
    row.split_whitespace().skip(3).collect::<Vec<_>>().join(" ")
}

fn turn_to<'a>(ide: &'a mut Terminal, title: &str) -> &'a mut Terminal {
    ide.ctrl('o').enter(title).wait_for(&format!("/41 {title}"))
}

#[test]
fn printing_the_expected_text_fails_and_the_real_answer_passes_for_good() {
    on_each_jdk(|sandbox| {
        let mut ide = learn(sandbox);
        ide.wait_for("1/41 Say hello").wait_for("Checks ✗ ✗ ✗").wait_for("(nothing more)");
        ide.paste("System.out.println(\"Ada\");").wait_for("Checks ✓ ✗ ✗");
        ide.wait_for("expected Grace").wait_for("printed  Ada");
        ide.ctrl('g').wait_for("Hint 1 of 3");
        assert!(!ide.shows("Hint 2"));
        ide.ctrl('z').paste(ANSWER).wait_for(PASSED);
        ide.ctrl('n').wait_for("2/41 Join pieces").quit();
        assert!(fs::read_to_string(sandbox.home().join(CODE)).unwrap().contains(ANSWER));
        assert_eq!(report(sandbox, "hello"), "done 1 of 3");
        assert_eq!(report(sandbox, "joining"), "new 0 of 2");

        let mut ide = learn(sandbox);
        ide.wait_for("2/41").ctrl('o').wait_for("1 of 41 done").wait_for("✓  1  Say hello");
        ide.send(UP).enter("").wait_for(ANSWER).wait_for(PASSED).quit();
    });
}

#[test]
fn a_long_line_wraps_so_that_the_whole_program_stays_in_view() {
    let sandbox = sandbox();
    let mut ide = learn(&sandbox);
    ide.send("System.out.println(\"\" + name + \"\" + \"\" + \"\".trim());").wait_for(PASSED);
    let code: Vec<_> =
        ide.rows()[4..8].iter().map(|row| row.split('│').nth(1).unwrap().to_owned()).collect();
    let expected = [
        "   4     System.out.println(\"Hello\");",
        "   5     System.out.println(\"\" + name + \"\" +",
        "           \"\" + \"\".trim());",
        "   6   }",
    ];
    assert_eq!(code, expected);
    ide.click("trim").expect_cursor("5:49").send(UP).expect_cursor("5:15");
    ide.send(DOWN).expect_cursor("5:49").send(DOWN).expect_cursor("6:4");
}

#[test]
fn leaving_an_exercise_saves_it_in_silence_and_coming_back_finds_the_students_line() {
    let sandbox = sandbox();
    let mut ide = learn(&sandbox);
    ide.paste("int mine = 1;");
    turn_to(&mut ide, "Read an error").wait_for_no("Main.java ●").expect_status("2 errors");
    turn_to(&mut ide, "Say hello").wait_for("int mine").expect_cursor("5:18");
}

#[test]
fn coming_back_never_selects_an_answer_that_still_has_its_todo() {
    let sandbox = sandbox();
    let mut ide = learn(&sandbox);
    ide.paste("int mine = 1; // TODO");
    turn_to(&mut ide, "Read an error").expect_status("2 errors");
    turn_to(&mut ide, "Say hello").wait_for("int mine");
    ide.send("!").wait_for("int mine = 1; // TODO!");
}

#[test]
fn unsaved_code_outlasts_a_dropped_connection_and_a_reset() {
    let sandbox = sandbox();
    let mut ide = learn(&sandbox);
    ide.paste("int mine = 1;").wait_for("int mine").hang_up().wait_for_exit();
    assert_eq!(report(&sandbox, "hello"), "started 0 of 3");

    let mut ide = learn(&sandbox);
    ide.wait_for("int mine").command("Reset the exercise").send("y").wait_for("// TODO").quit();
    assert_eq!(report(&sandbox, "hello"), "new 0 of 3");

    let mut ide = learn(&sandbox);
    assert!(!ide.wait_for("// TODO").shows("int mine"));
    ide.command("Bring back earlier").wait_for("Attempt 1").enter("").wait_for("int mine").quit();
}

#[test]
fn a_students_other_unsaved_files_are_offered_and_those_of_other_work_are_not() {
    let sandbox = sandbox();
    sandbox.write("Other.java", "");
    open(&sandbox, "Other.java").paste("// other").wait_for("// other").hang_up().wait_for_exit();
    let mut ide = learn(&sandbox);
    ide.command("New file").enter("Helper").wait_for("class Helper");
    ide.paste("// mine").wait_for("// mine").hang_up().wait_for_exit();

    let mut ide = start(sandbox.jlive().arg("learn"));
    ide.wait_for("Unsaved text of Helper.java").send("y").wait_for("Helper.java ●").save().quit();
    let helper = sandbox.home().join(CODE).with_file_name("Helper.java");
    assert!(fs::read_to_string(helper).unwrap().contains("// mine"));
}

#[test]
fn the_checks_go_on_while_a_full_run_waits_for_input() {
    let sandbox = sandbox();
    let mut ide = learn(&sandbox);
    ide.paste("System.out.println(6 * 7); new java.util.Scanner(System.in).hasNext();");
    ide.wait_for("printed  42").ctrl('r').expect_status("waiting for input").escape();
    ide.ctrl('z').paste(ANSWER).wait_for(PASSED);
    ide.wait_for("full run").expect_status("waiting for input").quit();
    assert!(fs::read_to_string(sandbox.home().join(CODE)).unwrap().contains(ANSWER));
}

#[test]
fn passing_checks_do_not_drop_a_draft_that_is_on_offer() {
    let sandbox = sandbox();
    learn(&sandbox).paste("int mine = 1;").wait_for("int mine").hang_up().wait_for_exit();
    sandbox.write(sandbox.home().join(CODE), include_str!("../../course/hello/solution.java"));
    let mut ide = start(sandbox.jlive().arg("learn"));
    ide.wait_for("has changed since").wait_for(PASSED).quit();
    start(sandbox.jlive().arg("learn")).wait_for("has changed since").wait_for("int mine");
}

#[test]
fn the_checks_still_find_a_compact_main_while_another_file_is_on_screen() {
    for jdk in support::jdks().iter().filter(|jdk| jdk.version >= 25) {
        let sandbox = Sandbox::new(jdk);
        let helper =
            |word| format!("class Helper {{ static String word = {word:?}; void main() {{}} }}");
        let code = "void main() { String name = null; IO.println(Helper.word); IO.println(name); }";
        let main = sandbox.write(sandbox.home().join(CODE), code);
        sandbox.write(main.with_file_name("Helper.java"), helper("Hi"));
        let mut ide = learn(&sandbox);
        ide.wait_for("printed  Hi").command("New file").enter("Helper").wait_for("class Helper");
        ide.ctrl('a').paste(&helper("Hello")).wait_for(PASSED);
    }
}

#[test]
fn on_a_crowded_machine_the_checks_come_once_typing_pauses() {
    let sandbox = sandbox();
    let mut ide = learn(&sandbox);
    ide.wait_for("Checks ✗ ✗ ✗");
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap().matches("processor\t").count();
    let _crowd = Crowd::of(2 * processors + 1, 19);
    ide.wait_until("a crowd", |_| jlive::sys::scheduling::is_crowded());
    ide.paste("System.out.println(6 * 7);").wait_for("printed  42");
    ide.ctrl('z').paste(ANSWER).wait_for(PASSED);
}

#[test]
fn a_teachers_course_keeps_a_students_code_and_progress_through_a_new_edition() {
    let sandbox = sandbox();
    let publish = |names: &[&str], starter: &str| {
        let topic = format!("[[topic]]\ntitle = 'T'\nexercises = {names:?}");
        sandbox.write("c/course.toml", format!("format = 1\nid = 'c'\ntitle = 'C'\n{topic}"));
        for name in names {
            let check = "[[check]]\nvalue = 'Main.n'\noutput = '42'";
            sandbox.write(format!("c/{name}/exercise.toml"), format!("title = '{name}'\n{check}"));
            sandbox.write(format!("c/{name}/lesson.md"), "Find *the* answer.");
            sandbox.write(format!("c/{name}/starter.java"), starter);
            sandbox.write(format!("c/{name}/solution.java"), "");
        }
        start(sandbox.jlive().args(["learn", "c"]))
    };
    let mut ide = publish(&["old"], "class Main {\n// TODO\n}");
    ide.wait_for("Find the answer.").paste("static int n = 6 * 7;").wait_for(PASSED).quit();

    let mut ide = publish(&["new", "old"], "class Main { /* second edition */ }");
    ide.ctrl('o').wait_for("C: 1 of 2 done").enter("old");
    ide.wait_for("2/2 old").wait_for("n = 6 * 7").wait_for(PASSED);
    ide.ctrl('o').enter("new").wait_for("second edition").quit();
}

#[test]
fn the_checks_say_what_is_missing_and_what_went_wrong() {
    let sandbox = sandbox();
    let mut ide = learn(&sandbox);
    ide.ctrl('a').paste("class Main { }").wait_for("The checks change `name`");
    turn_to(&mut ide, "Read an error").wait_for("Problems (");
    turn_to(&mut ide, "Set an object").wait_for("need a constructor").wait_for("`Account(int)`");
    turn_to(&mut ide, "Write a whole method").wait_for("need a method `isPrime(int)`");
    ide.paste("static boolean isPrime(int n) { return 1 / (n - 7) > 0; }");
    ide.wait_for("✗ isPrime(7)").wait_for("line 2: ArithmeticException: / by zero.");
    ide.command("Show a solution").expect_status("Pass the checks first");

    turn_to(&mut ide, "Pick with switch").wait_for("printed  0");
    ide.paste("int days = month == 2 ? 28 : 30 + (month + month / 8) % 2;");
    ide.wait_for("Now use `switch`").command("checks in full").wait_for("input    11");
    ide.escape().quit();
    assert_eq!(report(&sandbox, "switch"), "started 0 of 2");
}

#[test]
fn verdicts_that_do_not_belong_to_the_text_are_marked_as_older() {
    let sandbox = sandbox();
    let mut ide = learn(&sandbox);
    ide.paste(ANSWER)
        .wait_for(PASSED)
        .send(F9)
        .send(BACKSPACE)
        .send("; ")
        .wait_for("✓ ✓ ✓ · older");
    ide.send(F9).wait_for_no("✓ · older").wait_for(PASSED).quit();
}

#[test]
fn broken_files_lock_no_student_out_and_are_left_as_they_are() {
    let sandbox = sandbox();
    let later = r#"{"version":2,"progress":[]}"#;
    let progress = sandbox.write(sandbox.home().join(PROGRESS), later);
    fs::create_dir_all(sandbox.home().join(CODE)).unwrap();
    let mut ide = Terminal::start(sandbox.jlive().arg("learn"), 80, 24);
    ide.wait_for("Cannot open the file").escape().ctrl('n').wait_for("Checks ✗ ✗ ✗");
    ide.command("Reset the exercise").expect_status("No reset");
    ide.click("1 problem").wait_for("cannot read the progress").quit();
    assert_eq!(fs::read_to_string(progress).unwrap(), later);
}

#[test]
fn a_student_goes_on_from_what_is_left_of_a_damaged_progress_file() {
    let sandbox = sandbox();
    let cut_short = r#"{"version":1,"progress":{"exercises":{"joining":{"state":"done"},"mist"#;
    sandbox.write(sandbox.home().join(PROGRESS), cut_short);
    let mut ide = learn(&sandbox);
    ide.wait_for("Checks ✗ ✗ ✗").paste(ANSWER).wait_for(PASSED);
    ide.click("1 problem").wait_for("was damaged").quit();
    assert_eq!(report(&sandbox, "hello"), "done 0 of 3");
    assert_eq!(report(&sandbox, "joining"), "done 0 of 2");
    assert_eq!(stored(&sandbox, cut_short).len(), 1);
}

#[test]
fn with_a_policy_the_code_is_in_the_workspace_and_a_breach_is_not_checked() {
    let sandbox = sandbox();
    let policy = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/classroom/policy.toml");
    let mut ide = Terminal::start(sandbox.jlive().args(["learn", "--policy", policy]), 80, 24);
    ide.wait_for("Checks ✗ ✗ ✗").paste(&format!("new Thread(); {ANSWER}")).wait_for("Problems (1)");
    assert!(!report(&sandbox, "hello").contains("done"));
    ide.ctrl('z').paste(ANSWER).wait_for(PASSED).quit();
    assert_eq!(stored(&sandbox, ANSWER), [sandbox.home().join("java/java/hello/Main.java")]);
}

#[test]
fn a_students_file_that_is_named_like_the_checks_is_held_to_the_policy() {
    let sandbox = sandbox();
    let policy = sandbox.workspace_policy("deny = ['java.lang.Thread']");
    sandbox.write("java/hello/Main.java", program("ExerciseChecks.go();"));
    let own = "class ExerciseChecks { static void go() { System.out.print(new Thread()); } }";
    sandbox.write("java/hello/ExerciseChecks.java", own);
    let mut ide = start(sandbox.jlive().arg("learn").arg("--policy").arg(policy));
    ide.wait_for("does not allow java.lang.Thread");
    // Open, it is a buffer beside the exercise, as the real checks are.
    ide.send(F8).wait_for("static void go()").ctrl('o').enter("Say hello");
    ide.wait_for("ExerciseChecks.go();").send(CTRL_END).paste("class Late { int n = 1 / 0; }");
    assert!(ide.wait_for("division by zero").shows("does not allow java.lang.Thread"));
}

#[test]
fn the_first_screen() {
    let sandbox = sandbox();
    let mut ide = learn(&sandbox);
    let mut rows = ide.wait_for("Checks ✗ ✗ ✗").wait_for("Hello\n").rows();
    rows.remove(rows.len() - 2);
    insta::assert_snapshot!("course", rows.join("\n"));
    for (columns, rows) in [(60, 20), (30, 10), (9, 12), (3, 2), (200, 50)] {
        ide.resize(columns, rows).ctrl('g').read(std::time::Duration::from_secs(1));
    }
    ide.wait_for("Hint 3 of 3").quit();
}
