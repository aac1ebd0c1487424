//! Live runs that read: waiting, remembering and replaying.

use jlive::engine::{Answers, Input};
use jlive::program::Ending;

use crate::session::on_each_jdk;

fn form(questions: &[&str]) -> String {
    let ask = |name| {
        format!(
            "System.out.print(\"{name}? \"); System.out.println(\"{name}=\" + in.nextLine());\n"
        )
    };
    format!(
        "Scanner in = new Scanner(System.in);\n{}in.close();",
        questions.iter().map(ask).collect::<String>()
    )
}

#[test]
fn answers_are_replayed_and_a_new_question_waits_for_its_own() {
    on_each_jdk(|session| {
        session.start(&form(&["name", "age"]));
        session.answer("Zoë");
        session.answer("36");
        assert_eq!(session.ends_well(), "name? «Zoë»name=Zoë\nage? «36»age=36\n");
        assert_eq!(session.last_replayed, None);

        session.start(&form(&["name", "town", "age"]));
        session.answer("Oslo");
        assert_eq!(
            session.ends_well(),
            "name? «Zoë»name=Zoë\ntown? «Oslo»town=Oslo\nage? «36»age=36\n"
        );
        assert_eq!(session.answers.lines, ["Zoë", "Oslo", "36"].map(Into::into));

        let outcome = session.run(
            &form(&["name", "town", "age"])
                .replace("town=\" + in.nextLine", "town=\" + in.nextInt"),
        );
        assert_eq!((outcome.ending, session.last_replayed), (Ending::Threw, Some(1)));
    });
}

#[test]
fn the_questions_of_one_loop_are_told_apart_by_their_prompts() {
    on_each_jdk(|session| {
        let quiz = |prompts: &str| {
            format!(
                "var in = new Scanner(System.in);\nfor (String q : List.of({prompts})) {{\nSystem.out.print(q); in.nextLine(); }}"
            )
        };
        session.start(&quiz(r#""Name? ", "City? ""#));
        session.answer("Ann");
        session.answer("Rome");
        session.ends_well();
        session.start(&quiz(r#""Name? ", "Age? ", "City? ""#));
        session.answer("30");
        assert_eq!(session.ends_well(), "Name? «Ann»Age? «30»City? «Rome»");
        assert_eq!(session.output_of(&quiz(r#""Who? ", "City? ""#)), "Who? «Ann»City? «Rome»");
    });
}

#[test]
fn the_console_works_and_keeps_a_password_off_the_screen() {
    on_each_jdk(|session| {
        session.start(r#"var c = System.console(); c.printf("%s %d", c.readLine("User: "), c.readPassword("Key: ").length);"#);
        session.answer("ada");
        assert!(session.waits());
        session.engine.input(Input::Line("hunter".into()));
        assert_eq!(session.ends_well(), "User: «ada»Key: \nada 6");
    });
}

#[test]
fn a_program_that_polls_gets_its_input() {
    on_each_jdk(|session| {
        session.start("while (System.in.available() == 0) Thread.sleep(1); System.out.print(System.in.available());");
        session.answer("stop");
        assert_eq!(session.ends_well(), "«stop»5");
    });
}

#[test]
fn every_way_to_read_works_run_after_run() {
    on_each_jdk(|session| {
        let mut ways = vec![
            "new Scanner(System.in).useDelimiter(\"\\\\A\").next()",
            "new BufferedReader(new InputStreamReader(System.in)).lines().reduce(\"\", (a, b) -> a + b + \"\\n\")",
            "(char) System.in.read() + new String(System.in.readAllBytes())",
            "new String(new FileInputStream(FileDescriptor.in).readAllBytes())",
            "new Scanner(new FileInputStream(FileDescriptor.in).getChannel()).useDelimiter(\"\\\\A\").next()",
            "new String(new FileInputStream(\"/dev/stdin\").readAllBytes())",
            "Files.readString(Path.of(\"/dev/stdin\"))",
        ];
        ways.extend(
            (session.jdk.version >= 25).then_some("IO.readln() + \"\\n\" + IO.readln() + \"\\n\""),
        );
        let long = "x".repeat(100_000);
        let answers = Answers { lines: vec!["one".into(), long.as_str().into()], ended: true };
        session.engine.set_answers(session.sandbox.path("Main.java"), answers);
        for way in ways {
            for round in 0..2 {
                let output = session.output_of(&format!(
                    "String all = {way}; System.out.print(all.length() + \"/{round}\");"
                ));
                assert!(output.ends_with(&format!("»100005/{round}")), "{way}");
            }
        }
    });
}

#[test]
fn the_end_of_input_is_remembered() {
    on_each_jdk(|session| {
        let sum = |label| {
            format!(
                "var in = new Scanner(System.in); int sum = 0;\nwhile (in.hasNextInt()) sum += in.nextInt();\nSystem.out.print(\"{label}\" + sum);"
            )
        };
        session.start(&sum("a"));
        session.answer("1 2");
        session.answer("3");
        session.waits();
        session.engine.input(Input::End);
        assert_eq!(session.ends_well(), "«1 2»«3»a6");
        assert_eq!(session.output_of(&sum("b")), "«1 2»«3»b6");
    });
}

#[test]
fn a_long_file_is_replayed_whole() {
    on_each_jdk(|session| {
        let lines = (1..=20_000).map(|number| number.to_string().into()).collect();
        session
            .engine
            .set_answers(session.sandbox.path("Main.java"), Answers { lines, ended: true });
        let body = "System.out.print(new BufferedReader(new InputStreamReader(System.in)).lines().mapToLong(Long::parseLong).sum());";
        assert!(session.output_of(body).ends_with("»200010000"));
    });
}
