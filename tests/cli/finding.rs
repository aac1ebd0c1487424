//! Finding the program and the sources that it uses.

use crate::shell::{feed, jlive, on_each_jdk, prints};

/// A class whose `main` prints `value`.
fn printing(head: &str, value: &str) -> String {
    format!(
        "{head} {{ public static void main(String[] a) throws Exception {{ System.out.print({value}); }} }}\n"
    )
}

#[test]
fn main_is_found_in_any_class_of_any_file() {
    on_each_jdk(|sandbox, _| {
        for (name, text) in [
            ("odd name-1.java", printing("public class Hello", "1")),
            ("Later.java", format!("class First {{}} {}", printing("class Second", "1"))),
            ("Nested.java", format!("class Nested {{ {} }}", printing("static class In", "1"))),
            ("Packaged.java", printing("package a.b; public class Packaged", "1")),
            (
                "Heir.java",
                format!("{} public class Heir extends Base {{}}", printing("class Base", "1")),
            ),
            ("script", format!("#!/usr/bin/env -S jlive run\n{}", printing("class Script", "1"))),
        ] {
            sandbox.write(name, text);
            assert_eq!(prints(sandbox, &[name]), "1");
        }
    });
}

#[test]
fn several_mains_are_a_choice_and_none_is_an_error() {
    on_each_jdk(|sandbox, _| {
        sandbox.write(
            "Two.java",
            format!("class Zero {{}} {} {}", printing("class A", "1"), printing("class B", "2")),
        );
        jlive(sandbox, &["run", "Two.java"])
            .fails(2, "has a main in A and B; choose one with --main");
        assert_eq!(prints(sandbox, &["--main", "B", "Two.java"]), "2");
        jlive(sandbox, &["run", "--main", "C", "Two.java"]).fails(2, "no class C");
        sandbox.write("None.java", "class None {}");
        jlive(sandbox, &["run", "None.java"]).fails(2, "there is no main method");
        assert_eq!(jlive(sandbox, &["check", "None.java"]).status, 0);
    });
}

#[test]
fn newer_mains_run_or_name_the_version_that_they_need() {
    on_each_jdk(|sandbox, jdk| {
        for (name, text, status) in [
            (
                "Instance.java",
                "class Instance { int x = 1; void main() { System.out.print(x); } }",
                2,
            ),
            ("my-compact.java", "int x = 1; void main() { IO.print(x); }", 1),
            (
                "UsesIo.java",
                "class UsesIo { public static void main(String[] a) { IO.print(1); } }",
                1,
            ),
        ] {
            sandbox.write(name, text);
            match jdk.version {
                25.. => assert_eq!(prints(sandbox, &[name]), "1"),
                _ => jlive(sandbox, &["run", name]).fails(status, "Java 25 or later"),
            }
        }
    });
}

#[test]
fn neighbours_are_compiled_only_when_used() {
    on_each_jdk(|sandbox, _| {
        sandbox.write("Broken.java", "class Broken { this is not Java");
        sandbox.write("Copy.java", "class Main {} class Random { int bad = \"\"; }");
        sandbox.write("Scanner.java", "package elsewhere; public class Scanner {}");
        sandbox.write("Garbage.java", [0xff, 0xfe, 0]);
        sandbox.write("Shapes.java", "class Shapes {} class Circle { static int R = 1; }");
        sandbox.write(
            "Plugin.java",
            "public class Plugin { public String toString() { return \"p\"; } }",
        );
        sandbox.write("Flat.java", "package flat; public class Flat { public static int F = 3; }");
        sandbox.write(
            "tools/Tool.java",
            "package tools; public class Tool { public static int T = 2; }",
        );
        let value = r#""" + Circle.R + tools.Tool.T + Flat.F + new Random().nextInt(1) + new Scanner("s").next()
            + Class.forName("Plug" + "in".toLowerCase()).getConstructor().newInstance()"#;
        sandbox
            .write("Main.java", printing("import java.util.*; import flat.*; class Main", value));
        assert_eq!(prints(sandbox, &["Main.java"]), "1230sp");

        sandbox.write("Uses.java", printing("class Uses", "new Broken()"));
        jlive(sandbox, &["run", "Uses.java"]).fails(1, "Broken.java:1:16: error: ");
    });
}

#[test]
fn source_roots_are_found_from_the_package() {
    on_each_jdk(|sandbox, _| {
        let value = r#"lib.Lib.N + Far.N + new String(App.class.getResourceAsStream("/note.txt").readAllBytes())"#;
        sandbox.write(
            "p/src/main/java/app/App.java",
            printing("package app; import far.Far; public class App", value),
        );
        sandbox.write(
            "p/src/main/java/lib/Lib.java",
            "package lib; public class Lib { public static int N = 1; }",
        );
        sandbox.write("p/src/main/resources/note.txt", "!");
        sandbox.write(
            "other/far/Far.java",
            "package far; public class Far { public static int N = 2; }",
        );
        assert_eq!(
            prints(sandbox, &["--source-path", "other", "p/src/main/java/app/App.java"]),
            "3!"
        );
    });
}

#[test]
fn source_wins_over_a_stale_class() {
    on_each_jdk(|sandbox, _| {
        let write = |word: &str| {
            let say = format!("public String toString() {{ return \"{word}\"; }}");
            sandbox.write("Helper.java", format!("class Helper {{ {say} }}"));
            sandbox.write("Other.java", format!("class Other {{}} class Inside {{ {say} }}"));
            sandbox.write("Named.java", format!("public class Named {{ {say} }}"));
            let value = format!(
                "\"{word}\" + new Helper() + new Inside() + Class.forName(\"Named\").getConstructor().newInstance() + Binary.B"
            );
            sandbox.write("Main.java", printing("class Main", &value));
        };
        write("old");
        let binary = sandbox.write("Binary.java", "class Binary { static int B = 7; }");
        assert_eq!(
            feed(sandbox.tool("javac").args(["Main.java", "Other.java", "Named.java"]), "").status,
            0
        );
        std::fs::remove_file(binary).unwrap();
        write("new");
        assert_eq!(prints(sandbox, &["Main.java"]), "newnewnewnew7");
    });
}
