//! The events of `--json`.

use serde_json::{Value, json};

use crate::shell::{Ran, jlive, on_each_jdk, sandbox};
use crate::support::program;

/// Its events but those about lines' values.
fn events(ran: &Ran) -> Vec<Value> {
    let events = ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.filter(|event| event["event"] != "line").collect()
}

fn text_of(events: &[Value], stream: &str) -> String {
    events
        .iter()
        .filter(|event| event["stream"] == stream)
        .map(|event| event["text"].as_str().unwrap())
        .collect()
}

#[test]
fn a_diagnostic_has_its_range_and_code() {
    on_each_jdk(|sandbox, _| {
        sandbox.write("src/A.java", "class A {\n  int sum = totl + 1;\n}");
        sandbox.write("src/B.java", "class B extends A {}");
        let checked = jlive(sandbox, &["check", "--json", "src/A.java", "src/B.java"]);
        let [diagnostic, finished] = &events(&checked)[..] else { panic!("{checked:?}") };
        let expected = json!({
            "event": "diagnostic", "file": "src/A.java", "line": 2, "column": 13, "end_line": 2, "end_column": 17,
            "severity": "error", "code": "compiler.err.cant.resolve.location",
            "message": "cannot find symbol\n  symbol:   variable totl\n  location: class A",
        });
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&diagnostic[key], value));
        assert_eq!(
            *finished,
            json!({"event": "finished", "outcome": "compile_error", "exit_code": 1})
        );
        assert_eq!((checked.status, checked.err.as_str()), (1, ""));
    });
}

#[test]
fn a_diagnostic_has_its_explanation_cause_and_fixes() {
    let sandbox = sandbox();
    sandbox.write("A.java", "class A { B b; }");
    sandbox.write("B.java", "class B {\n  Scanner a;\n  Scanner b;\n}");
    for command in ["check", "run"] {
        let ran = jlive(&sandbox, &[command, "--json", "A.java"]);
        let [first, second, _] = &events(&ran)[..] else { panic!("{ran:?}") };
        assert!(first["explanation"].as_str().unwrap().contains("`import java.util.Scanner;`"));
        assert_eq!(
            (&first["file"], &first["cause"]),
            (&json!("B.java"), &json!({"line": 1, "column": 1}))
        );
        let text = "import java.util.Scanner;\n\n";
        let edit = json!({"line": 1, "column": 1, "end_line": 1, "end_column": 1, "text": text});
        assert_eq!(
            first["fixes"][0],
            json!({"title": "Import `java.util.Scanner`", "edits": [edit]})
        );
        assert_eq!(
            (&second["follows"], &second["fixes"]),
            (&json!({"line": 2, "column": 3}), &json!([]))
        );
    }
}

#[test]
fn output_arrives_whole_inside_events() {
    let sandbox = sandbox();
    sandbox.write(
        "Main.java",
        program("System.out.print(\"你\".repeat(50_000));\nInteger.parseInt(\"x\");"),
    );
    for run in [&["run", "--json"][..], &["run", "--json", "--live"]] {
        let ran = jlive(&sandbox, &[run, &["Main.java"]].concat());
        let events = events(&ran);
        assert_eq!(text_of(&events, "stdout"), "你".repeat(50_000));
        assert!(text_of(&events, "stderr").ends_with("\tat Main.main(Main.java:4)\n"));
        let expected = json!({
            "event": "finished", "outcome": "threw", "exit_code": 1, "file": "Main.java", "line": 4,
            "message": "java.lang.NumberFormatException: For input string: \"x\"",
            "explanation": "`parseInt` cannot read `\"x\"` as a number of its type. \
                Look for spaces, letters, a decimal point or too many digits.",
        });
        assert_eq!((events.last(), ran.status), (Some(&expected), 1));
    }
}

#[test]
fn a_live_run_tells_what_its_lines_did() {
    let code = "int sum = 0;\nfor (int i = 1; i <= 3; i++)\n  sum += i;\nsum * 7;\nint[] a = {};\na[sum]++;\nsum++;";
    let ran = jlive(&sandbox(), &["run", "--live", "--json", "-e", code]);
    for expected in [
        r#""line":3,"hits":3,"values":[{"name":"sum","value":"6"}]}"#,
        r#""line":4,"hits":1,"values":[{"name":"","value":"42"}]}"#,
        r#""line":7,"hits":0,"values":[]}"#,
    ] {
        assert!(
            ran.out.contains(&format!(r#"{{"event":"line","file":"snippet.jsh",{expected}"#)),
            "{}",
            ran.out
        );
    }
    assert_eq!(events(&ran).last().unwrap()["evidence"], json!(["a.length = 0", "sum = 6"]));
    let long =
        jlive(&sandbox(), &["run", "--live", "--json", "-e", "for (int i = 0; i < 1e6; i++) {}"]);
    assert!(long.out.contains(r#""truncated":true}"#), "{}", long.out);
}

#[test]
fn a_hold_has_its_place_and_cause() {
    let ran = jlive(&sandbox(), &["run", "--live", "--json", "-e", "new File(\"x\").delete();"]);
    let expected = json!({
        "event": "finished", "outcome": "held", "exit_code": 125, "file": "snippet.jsh", "line": 1, "message": "would delete x",
    });
    assert_eq!(events(&ran), [expected]);
}
