//! One reused javac context gives a fresh javac's answers as files come and go.

use std::fs;
use std::path::Path;

use jlive::engine::{Compiled, Event};
use jlive::program::{Entry, Made};

use crate::session::on_each_jdk;
use crate::support::program;

fn codes(compiled: &Compiled) -> Vec<&str> {
    compiled
        .diagnostics
        .iter()
        .map(|found| found.code.trim_start_matches("compiler.err."))
        .collect()
}

fn helper(package: &str, name: &str, value: u32) -> String {
    format!("{package} public class {name} {{ public static int value() {{ return {value}; }} }}")
}

#[test]
fn every_kind_of_class_loads_and_nothing_is_written() {
    on_each_jdk(|session| {
        let output = session.output_of(
            r#"record Point(int x) {} enum Suit { HEARTS { public String toString() { return "h"; } } }
            class Local { class Inner { int y = 2; } } interface Shape { int sides(); }
            Shape square = () -> 4, line = new Shape() { public int sides() { return 1; } };
            System.out.print(new Point(1) + " " + Suit.HEARTS + new Local().new Inner().y + square.sides() + line.sides());"#,
        );
        assert_eq!(output, "Point[x=1] h241");
        assert_eq!(fs::read_dir(session.sandbox.folder()).unwrap().count(), 0);
    });
}

#[test]
fn unchanged_text_is_not_compiled_again_unless_a_sibling_changed() {
    on_each_jdk(|session| {
        let main = program("System.out.print(Helper.value());");
        let main = [("Main.java", main.as_str())];
        assert_eq!(codes(&session.check(&main)), ["cant.resolve.location"]);
        assert!(session.check(&main).reused);
        for value in [1, 22] {
            session.sandbox.write("Helper.java", helper("", "Helper", value));
            session.start_files(&main);
            assert_eq!(session.ends_well(), value.to_string());
            // After a slow compile, the sibling is old enough for the build to go to the disk.
            let again = session.check(&main);
            assert!(again.reused || again.made == Made::Kept);
        }
        session.start_files(&[main[0], ("Helper.java", &helper("", "Helper", 3))]);
        assert_eq!(session.ends_well(), "3", "an unsaved buffer wins");
        fs::remove_file(session.sandbox.path("Helper.java")).unwrap();
        assert_eq!(codes(&session.check(&main)), ["cant.resolve.location"]);
    });
}

#[test]
fn classes_and_packages_that_are_gone_are_forgotten() {
    on_each_jdk(|session| {
        session.start_files(&[(
            "Main.java",
            &(program("System.out.print(new Random());")
                + "class Random { public String toString() { return \"own\"; } }"),
        )]);
        assert_eq!(session.ends_well(), "own");
        assert!(
            session.output_of("System.out.print(new Random());").starts_with("java.util.Random@")
        );

        let main = [("Main.java", "import util.*; class Main { int x = Tool.value(); }")];
        let missing = session.check(&main).diagnostics;
        session.sandbox.write("util/Tool.java", helper("package util;", "Tool", 1));
        assert_eq!(session.check(&main).diagnostics, []);
        fs::remove_dir_all(session.sandbox.path("util")).unwrap();
        assert_eq!(session.check(&main).diagnostics, missing);
        assert_eq!(missing[0].code, "compiler.err.doesnt.exist");
    });
}

#[test]
fn a_replaced_jar_is_read_again() {
    on_each_jdk(|session| {
        for (value, extra) in [(1, ""), (2, "class Extra {}")] {
            session.sandbox.jar(
                "lib/tool.jar",
                &[("Tool.java", &(helper("", "Tool", value) + extra))],
                &[],
            );
            assert_eq!(session.output_of("System.out.print(Tool.value());"), value.to_string());
        }
    });
}

#[test]
fn a_jar_that_only_a_manifest_names_counts_too() {
    on_each_jdk(|session| {
        let manifest = session.sandbox.write("manifest", "Class-Path: ../deps/a%20b.jar app.jar\n");
        let app = session.sandbox.write("lib/app.jar", "");
        assert!(
            session
                .sandbox
                .tool("jar")
                .arg("cfm")
                .args([app, manifest])
                .status()
                .unwrap()
                .success()
        );
        for value in ["1", "22"] {
            let source = format!("public class Lib {{ public static final int N = {value}; }}");
            session.sandbox.jar("deps/a b.jar", &[("Lib.java", &source)], &[]);
            assert_eq!(session.output_of("System.out.print(Lib.N);"), value);
        }
    });
}

#[test]
fn a_replaced_class_file_has_the_program_run_again() {
    on_each_jdk(|session| {
        for value in [1, 22] {
            let source = session.sandbox.write("elsewhere/Tool.java", helper("", "Tool", value));
            let mut javac = session.sandbox.tool("javac");
            assert!(
                javac
                    .arg("-d")
                    .args([session.sandbox.folder(), source])
                    .status()
                    .unwrap()
                    .success()
            );
            assert_eq!(session.output_of("System.out.print(Tool.value());"), value.to_string());
        }
    });
}

#[test]
fn editing_a_helper_reruns_the_program_that_uses_it() {
    on_each_jdk(|session| {
        session.sandbox.write(
            "Aside.java",
            "class Aside { public static void main(String[] a) { int Helper; } }",
        );
        session
            .sandbox
            .write("Middle.java", "class Middle { static int get() { return Helper.value(); } }");
        let main = session.sandbox.write("Main.java", program("System.out.print(Middle.get());"));
        session.start_files(&[("Helper.java", &helper("", "Helper", 5))]);
        assert_eq!(session.ends_well(), "5");
        let broken = session.check(&[("Helper.java", &helper("", "Helper", 5).replace(';', ""))]);
        assert_eq!((&broken.program, codes(&broken)), (&main, vec!["expected"]));
        let renamed = session.check(&[("Helper.java", &helper("", "Helpers", 5))]);
        assert_eq!((&renamed.program, codes(&renamed)), (&main, vec!["cant.resolve.location"]));
        assert!(matches!(
            session.check(&[("Alone.java", "class Alone {}")]).entry,
            Entry::Missing(_)
        ));
    });
}

#[test]
fn a_comment_moves_the_lines_and_does_not_restart() {
    on_each_jdk(|session| {
        let body = "int[] none = {};\nnone[0]++;";
        assert_eq!(session.run(body).place.unwrap().line, 4);
        session.edit(&[("Main.java", &program(&format!("// why\n\n  {body}")))]);
        let lines = session.until(|event| match event {
            Event::Moved { lines, .. } => Some(lines),
            other => panic!("{other:?}"),
        });
        assert_eq!(lines.get(Path::new("Main.java"), 4), 6);

        // Where the old number cannot say which line is meant, or the program can see it, it runs.
        session.run("int[] some = {}; some[0]++;");
        assert_eq!(session.run("int[] some = {};\nsome[0]++;").place.unwrap().line, 4);
        let own_line = "System.out.print(new Error().getStackTrace()[0].getLineNumber());";
        assert_eq!(session.output_of(own_line), "3");
        assert_eq!(session.output_of(&format!("\n{own_line}")), "4");
    });
}

#[test]
fn source_that_overflows_javac_gets_a_diagnostic() {
    on_each_jdk(|session| {
        let deep = program(&format!("int x = {}1{};", "(".repeat(200_000), ")".repeat(200_000)));
        let compiled = session.check(&[("Main.java", &deep)]);
        assert_eq!(compiled.diagnostics[0].message, "this code is nested too deeply for javac");
        assert_eq!(session.output_of("System.out.print(1);"), "1");
    });
}
