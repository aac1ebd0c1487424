//! `jlive test`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::shell::{Ran, jlive, on_each_jdk, sandbox};
use crate::support::{Sandbox, program};

const SUM: &str =
    "Scanner in = new Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());";

fn write_case(sandbox: &Sandbox, name: &str, input: &str, answer: &str) {
    sandbox.write(format!("{name}.in"), input);
    sandbox.write(format!("{name}.ans"), answer);
}

fn events(ran: &Ran) -> Vec<Value> {
    ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The verdicts of `jlive test --json ARGUMENTS`, whose status must agree with them.
fn verdicts(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let ran = jlive(sandbox, &[&["test", "--json"], arguments].concat());
    let events = events(&ran);
    let verdicts: Vec<_> = events.iter().filter_map(|event| event["verdict"].as_str()).collect();
    let status = i32::from(verdicts.iter().any(|verdict| *verdict != "accepted"));
    assert_eq!(ran.status, status, "{ran:#?}");
    assert_eq!(events.last().unwrap()["exit_code"], status);
    verdicts.join(" ")
}

#[test]
fn no_case_sees_or_spoils_another() {
    let body = r#"
        class Seen { static int count; }
        String word = new Scanner(System.in).next();
        System.out.println(++Seen.count + " " + System.getProperty("seen") + " " + Locale.getDefault().getLanguage().equals("tr"));
        System.err.println("not judged");
        switch (word) {
            case "property" -> { System.setProperty("seen", "yes"); Locale.setDefault(new Locale("tr")); }
            case "close" -> { System.in.close(); System.out.close(); }
            case "exit0" -> System.exit(0);
            case "exit3" -> System.exit(3);
            case "throw" -> throw new IllegalStateException();
            case "spin" -> { while (true) {} }
            case "sleep" -> Thread.sleep(1_000_000);
            case "flood" -> { while (true) System.out.print("x".repeat(9999)); }
            case "write" -> Files.writeString(Path.of("left"), "");
            case "heap" -> System.out.println(new long[1 << 28].length);
        }"#;
    let expected = [
        ("property", "accepted"),
        ("close", "accepted"),
        ("exit0", "accepted"),
        ("exit3", "runtime_error"),
        ("throw", "runtime_error"),
        ("spin", "timeout"),
        ("sleep", "timeout"),
        ("flood", "wrong_answer"),
        ("write", "held"),
        ("heap", "out_of_memory"),
    ];
    on_each_jdk(|sandbox, _| {
        sandbox.write("Main.java", program(body));
        let words = expected.iter().flat_map(|(word, _)| [word, "plain and unread"]);
        for (number, word) in words.enumerate() {
            write_case(sandbox, &format!("tests/{number}"), word, "1 null false");
        }
        let expected = expected.map(|(_, verdict)| format!("{verdict} accepted")).join(" ");
        assert_eq!(verdicts(sandbox, &["--timeout", "2", "Main.java"]), expected);
        assert!(!sandbox.path("left").exists());
    });
}

#[test]
fn a_wrong_answer_shows_its_first_difference() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program("System.in.transferTo(System.out);"));
    sandbox.write("1.in", "\u{feff}a \r\nb\r\n\r\n");
    sandbox.write("1.out", b"\xff\xfea\0\n\0b\0");
    write_case(&sandbox, "2", "a\nb\nc\n你 12\x1b[2J\nd", "a\nb\nc\n你 13\ne");
    let ran = jlive(&sandbox, &["test", "Main.java"]);
    let untimed = |line: &str| match line.strip_suffix(" ms") {
        Some(line) => line.trim_end_matches(|c: char| c.is_numeric() || c == ' ').to_owned(),
        None => line.to_owned(),
    };
    let expected = [
        "✓ 1  accepted",
        "✗ 2  wrong answer",
        "    line 4 differs at column 4",
        "           2 │ b",
        "           3 │ c",
        "    expected │ 你 13",
        "     printed │ 你 12␛[2J",
        "             │     ^",
        "1 of 2 accepted",
    ];
    assert_eq!(ran.out.lines().map(untimed).collect::<Vec<_>>(), expected);
    assert_eq!((ran.status, ran.err.as_str()), (1, ""));

    let events = events(&jlive(&sandbox, &["test", "--json", "Main.java", "2.ans", "2.in"]));
    let [case, _finished] = &events[..] else { panic!("{events:?}") };
    assert_eq!((&case["event"], &case["name"]), (&json!("case"), &json!("2")));
    let difference =
        json!({"line": 4, "column": 4, "expected": "你 13", "printed": "你 12\x1b[2J"});
    assert_eq!(case["difference"], difference);
}

#[test]
fn a_large_case_is_passed_through_whole() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program("System.in.transferTo(System.out);"));
    let text: String = (0..1_500_000).map(|number| format!("{number}\n")).collect();
    write_case(&sandbox, "1", &text, &text);
    write_case(&sandbox, "2", &text, &text.replace("1499998", "1499990"));
    assert_eq!(verdicts(&sandbox, &["--timeout", "60", "Main.java"]), "accepted wrong_answer");
}

#[test]
fn a_case_can_load_a_class_by_its_name_and_have_a_tolerance() {
    let sandbox = sandbox();
    sandbox.write("Third.java", "class Third { static { System.out.println(1 / 3.0); } }");
    sandbox.write("Main.java", program(r#"Class.forName("Third");"#));
    write_case(&sandbox, "1", "", "0.333333");
    write_case(&sandbox, "2", "", "0.3333");
    assert_eq!(verdicts(&sandbox, &["Main.java", "--tolerance", "1e-6"]), "accepted wrong_answer");
}

#[test]
fn what_cannot_be_tested_says_why() {
    let sandbox = sandbox();
    let test = |arguments: &[&str]| jlive(&sandbox, &[&["test", "A.java"], arguments].concat());
    sandbox.write("A.java", program(SUM));
    test(&[]).fails(2, "found no case for A.java: put 1.in and 1.ans");
    sandbox.write("1.in", "1 2");
    test(&[]).fails(2, "1.in is left out, as it has no answer");
    test(&["1.in"]).fails(2, "1.in has no answer: write it in 1.ans or 1.out");
    test(&["2.in"]).fails(2, "cannot read 2.in");
    sandbox.write("1.out", "3");
    sandbox.write("B.java", program(""));
    test(&[]).fails(2, "may be meant for B.java");
    assert_eq!(verdicts(&sandbox, &["A.java", "."]), "accepted");
    test(&[".", "--cwd", "gone"]).fails(2, "/gone does not exist");
    sandbox.write("A.java", program("int x = y;"));
    test(&["."]).fails(1, "A.java:3:9: error");
}

#[test]
fn a_checker_in_java_judges_and_is_guarded() {
    let sandbox = sandbox();
    let checker = r#"
        int number = Integer.parseInt(Files.readString(Path.of(args[0])).split(" ")[0]);
        int divisor = Integer.parseInt(Files.readString(Path.of(args[1])).trim());
        if (divisor == 99) Files.writeString(Path.of("left"), "");
        if (number % divisor != 0) { System.err.println("not a divisor"); System.exit(1); }"#;
    sandbox.write("Check.java", program(checker).replace("Main", "Check"));
    sandbox.write(
        "A.java",
        program(r#"System.out.println(new Scanner(System.in).nextLine().split(" ")[1]);"#),
    );
    for (name, input) in [("1", "12 4"), ("2", "12 5"), ("3", "12 x"), ("4", "12 6")] {
        write_case(&sandbox, name, input, "3");
    }
    let arguments = ["A.java", "--checker", "Check.java"];
    assert_eq!(verdicts(&sandbox, &arguments), "accepted wrong_answer wrong_answer accepted");
    write_case(&sandbox, "5", "12 99", "3");
    let ran = jlive(&sandbox, &[&["test"], &arguments[..]].concat());
    ran.fails(2, "the checker Check.java failed on case 5: it would write left");
    assert!(ran.out.contains("the checker says: not a divisor") && !sandbox.path("left").exists());
}

#[test]
fn any_other_checker_is_executed_without_a_shell() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program(SUM));
    let name = "check $(touch left); 1";
    let checker = sandbox.write(name, "#!/bin/sh\ngrep -qxFf \"$2\" \"$3\"\n");
    write_case(&sandbox, "1", "1 2", "4\n3\n");
    write_case(&sandbox, "2", "1 1", "4\n3\n");
    jlive(&sandbox, &["test", "Main.java", "--checker", name]).fails(2, "Permission denied");
    std::fs::set_permissions(checker, std::fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(verdicts(&sandbox, &["Main.java", "--checker", name]), "accepted wrong_answer");
    assert!(!sandbox.path("left").exists());
}

#[test]
fn under_a_workspace_nothing_outside_is_read_or_run() {
    let sandbox = sandbox();
    let policy = format!("workspace = {:?}\ndeny = [\"java.util.Random\"]", sandbox.path("own"));
    sandbox.write("policy.toml", policy);
    sandbox.write("own/Main.java", program(SUM));
    write_case(&sandbox, "own/1", "1 2", "4");
    let arguments = ["--policy", "policy.toml", "own/Main.java"];
    let test = |more: &[&str]| jlive(&sandbox, &[&["test"], &arguments[..], more].concat());
    let checker = r#"if (!Files.readString(Path.of(args[1])).equals("3\n")) System.exit(1);"#;
    sandbox.write("own/Check.java", program(checker).replace("Main", "Check"));
    let checked = [&arguments[..], &["--checker", "own/Check.java"]].concat();
    assert_eq!(verdicts(&sandbox, &checked), "accepted");
    sandbox.write("own/check", "#!/bin/sh\n");
    test(&["--checker", "own/check"]).fails(2, "it must be a Java source");

    sandbox.write("own/2.in", "1 2");
    std::os::unix::fs::symlink(sandbox.write("private", "text"), sandbox.path("own/2.ans"))
        .unwrap();
    test(&[]).fails(125, "2.ans is outside the workspace");
    sandbox.write("own/Main.java", program("new Random();"));
    test(&[]).fails(125, "java.util.Random");
}
