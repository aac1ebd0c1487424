//! `jlive learn --check` and `--report`, and what is said of a course with a mistake.

use std::fs;

use crate::shell::{jlive, on_each_jdk, sandbox};
use crate::support::Sandbox;

const POLICY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/classroom/policy.toml");
const CHECKS: &str = "[[check]]\nvalue = 'Main.twice(2)'\noutput = '4'\n\
                      [[check]]\nvalue = 'Main.twice(5)'\noutput = '10'\n";

/// Writes the course `c`. Each exercise is a name, its checks, and two bodies for `twice`.
fn write_course(sandbox: &Sandbox, exercises: &[(&str, &str, &str, &str)]) {
    let names: Vec<_> = exercises.iter().map(|exercise| exercise.0).collect();
    let topic = format!("[[topic]]\ntitle = 'T'\nexercises = {names:?}");
    sandbox.write("c/course.toml", format!("format = 1\nid = 'c'\ntitle = 'C'\n{topic}"));
    for (name, checks, starter, solution) in exercises {
        sandbox.write(format!("c/{name}/exercise.toml"), format!("title = 'E'\n{checks}"));
        sandbox.write(format!("c/{name}/lesson.md"), "Double it.");
        for (file, body) in [("starter", starter), ("solution", solution)] {
            let java = format!("class Main {{ static int twice(int n) {{ {body} }} }}");
            sandbox.write(format!("c/{name}/{file}.java"), java);
        }
    }
}

#[test]
fn in_our_course_each_starter_fails_and_each_solution_passes_under_the_sample_policy() {
    on_each_jdk(|sandbox, _| {
        let ran = jlive(sandbox, &["learn", "--check", "--policy", POLICY]);
        assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{}", ran.out);
        assert!(ran.out.lines().filter(|line| line.starts_with("ok ")).count() >= 30);
    });
}

#[test]
fn checking_finds_each_kind_of_unsound_exercise() {
    let sandbox = sandbox();
    let (wrong, right) = ("return 0;", "return 2 * n;");
    let throws = "[[check]]\nvalue = 'Main.twice(2)'\nthrows = 'IllegalStateException'\n";
    let threaded = "new Thread(); return 2 * n;";
    write_course(
        &sandbox,
        &[
            ("sound", CHECKS, "return", "System.out.println(n); return 2 * n;"),
            ("easy", CHECKS, right, right),
            ("constant", CHECKS, wrong, "return 4;"),
            ("prints", CHECKS, wrong, "System.out.println(2 * n); return 0;"),
            ("broken", CHECKS, wrong, "return"),
            ("typo", &CHECKS.replace("twice", "twise"), wrong, right),
            ("uses", &format!("uses = ['+']\n{CHECKS}"), wrong, right),
            ("throws", throws, wrong, "throw new ArithmeticException();"),
            ("refused", CHECKS, threaded, threaded),
        ],
    );
    let ran = jlive(&sandbox, &["learn", "--check", "--policy", POLICY, "c"]);
    ran.fails(1, "every check of throws expects one text");
    let expected = [
        "ok    sound",
        "FAIL  easy: the starter passes every check",
        "FAIL  constant: the solution fails: twice(5): line 1 differs",
        "FAIL  prints: the solution fails: twice(2): line 1 differs",
        "FAIL  broken: the solution fails: line 1: illegal start of expression",
        "FAIL  typo: the solution fails: The checks need a method `twise(int)` in `Main`.",
        "FAIL  uses: the solution fails: it does not use `+`",
        "FAIL  throws: the solution fails: twice(2): java.lang.ArithmeticException",
        "FAIL  refused: the policy refuses the starter: line 1:",
        "1 of 9 have",
    ];
    for start in expected {
        assert!(ran.out.lines().any(|line| line.starts_with(start)), "{start}\n{}", ran.out);
    }
}

#[test]
fn a_mistake_in_a_course_is_named_with_its_file() {
    let sandbox = sandbox();
    let check = |keys| format!("title = 'E'\n[[check]]\n{keys}");
    let contents = |rest| format!("format = 1\ntitle = 'C'\n{rest}");
    let listing =
        |names| contents(format!("id = 'c'\n[[topic]]\ntitle = 'T'\nexercises = {names}"));
    let mistakes = [
        ("course.toml", "format = 2\nnew = 1".into(), "c/course.toml has format 2; this jlive"),
        ("course.toml", contents("id = '../x'\ntopic = []".into()), "\"../x\" cannot be a name"),
        ("course.toml", listing("[]"), "c/course.toml lists no exercise"),
        ("course.toml", listing("['e', 'e']"), "lists the exercise \"e\" twice"),
        ("course.toml", listing("['f']"), "needs the file c/f/exercise.toml"),
        ("e/exercise.toml", "title = 'E'".into(), "c/e/exercise.toml: it needs at least one"),
        ("e/exercise.toml", check("ouput = '1'"), "unknown field `ouput`"),
        ("e/exercise.toml", check("input = '1'"), "check 1: it needs an `output`"),
        ("e/exercise.toml", check("output = ''\ngiven.x = '1'"), "`given` names x, which"),
    ];
    for (file, text, words) in mistakes {
        write_course(&sandbox, &[("e", CHECKS, "", "")]);
        sandbox.write(format!("c/{file}"), text);
        jlive(&sandbox, &["learn", "--report", "c"]).fails(2, words);
    }
    write_course(&sandbox, &[("e", CHECKS, "", "")]);
    sandbox.write("c/e/lesson.md", b"Latin-1\ncaf\xe9");
    jlive(&sandbox, &["learn", "--report", "c"]).fails(2, "lesson.md: line 2 is not UTF-8; save");
}

#[test]
fn a_course_that_programs_could_change_is_refused() {
    let sandbox = sandbox();
    write_course(&sandbox, &[("e", CHECKS, "", "")]);
    let inside = sandbox.home().join("java/c");
    fs::create_dir(sandbox.home().join("java")).unwrap();
    fs::rename(sandbox.path("c"), &inside).unwrap();
    let arguments = ["learn", "--report", "--policy", POLICY, inside.to_str().unwrap()];
    jlive(&sandbox, &arguments).fails(2, "the course");
}

#[test]
fn progress_follows_an_exercise_through_a_new_edition() {
    let sandbox = sandbox();
    write_course(&sandbox, &[("added", CHECKS, "", ""), ("kept", CHECKS, "", "")]);
    let records = r#"{"kept":{"state":"done","hints":2},"gone":{"state":"done"}}"#;
    let stored = format!(r#"{{"version":1,"progress":{{"exercises":{records}}}}}"#);
    let file = sandbox.write(sandbox.home().join(".local/state/jlive/learn/c.json"), stored);
    assert_eq!(
        jlive(&sandbox, &["learn", "--report", "c"]).out,
        "#  exercise  topic  state  hints\n\
         1  added     T      new    0 of 0\n\
         2  kept      T      done   0 of 0\n\
         C: 1 of 2 done\n"
    );
    let out = jlive(&sandbox, &["learn", "--report", "--json", "c"]).out;
    let expected = [
        r#"{"event":"exercise","name":"kept","title":"E","topic":"T","state":"done","hints":0}"#,
        r#"{"event":"progress","course":"c","done":1,"total":2}"#,
    ];
    assert_eq!(out.lines().skip(1).collect::<Vec<_>>(), expected);

    fs::write(file, "{").unwrap();
    jlive(&sandbox, &["learn", "--report", "c"]).fails(2, "cannot read the progress in");
}

#[test]
fn a_check_calls_any_main_that_the_jdk_would() {
    on_each_jdk(|sandbox, jdk| {
        let checks = "[[check]]\ngiven = { n = '2' }\noutput = '4'\n\
                      [[check]]\ngiven = { n = '5' }\noutput = '10'\n";
        let body = "{ int n = 1; System.out.println(2 * n); }";
        let solutions = [
            ("compact", format!("void main() {body}")),
            ("classless", format!("public static void main(String[] args) {body}")),
            ("instance", format!("class Main {{ void main(String[] args) {body} }}")),
            ("static", format!("class Main {{ static void main() {body} }}")),
        ];
        write_course(
            sandbox,
            &solutions.each_ref().map(|(name, _)| (*name, checks, "int n = 0;", "")),
        );
        for (name, solution) in &solutions {
            sandbox.write(format!("c/{name}/solution.java"), solution);
        }
        let ran = jlive(sandbox, &["learn", "--check", "--policy", POLICY, "c"]);
        let verdict = if jdk.version >= 25 { "ok " } else { "FAIL " };
        assert_eq!(ran.out.lines().filter(|line| line.starts_with(verdict)).count(), 4, "{ran:?}");
    });
}
