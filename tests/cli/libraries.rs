//! Jars, resources and the compiler's options.

use crate::shell::{feed, jlive, on_each_jdk, prints};

#[test]
fn jars_come_from_the_option_the_variable_or_lib() {
    on_each_jdk(|sandbox, _| {
        let sources = [
            ("Animal.java", "public interface Animal { void hello(String name); }"),
            (
                "Dog.java",
                "public class Dog implements Animal { public void hello(String n) { System.out.print(\"woof\"); } }",
            ),
        ];
        let jar = sandbox.jar(
            "jars/facade.jar",
            &sources,
            &[("META-INF/services/Animal", "Dog"), ("note.txt", "!")],
        );
        sandbox.write("Cat.java", "class Cat implements Animal { public void hello(String n) { System.out.print(\"hi \" + n); } }");
        let cat = r#"Animal a = new Cat(); a.hello("Kitty");"#;
        jlive(sandbox, &["run", "-e", cat]).fails(1, "cannot find symbol");
        assert_eq!(prints(sandbox, &["-cp", "jars/facade.jar", "-e", cat]), "hi Kitty");
        assert_eq!(
            prints(sandbox, &["--class-path", "none:jars/*", "--cwd", "jars", "-e", cat]),
            "hi Kitty"
        );
        assert_eq!(
            feed(sandbox.jlive().env("CLASSPATH", &jar).args(["run", "-e", cat]), "").out,
            "hi Kitty"
        );
        std::fs::rename(sandbox.path("jars"), sandbox.path("lib")).unwrap();
        let services = r#"ServiceLoader.load(Animal.class).forEach(a -> a.hello(""));
            ClassLoader.getSystemResourceAsStream("note.txt").transferTo(System.out);"#;
        assert_eq!(prints(sandbox, &["-e", services]), "woof!");
    });
}

#[test]
fn a_deps_line_is_named_as_the_cause() {
    on_each_jdk(|sandbox, _| {
        sandbox.write("A.java", "//DEPS org.example:tool:1\nimport org.example.Tool;\nclass A {}");
        jlive(sandbox, &["check", "A.java"])
            .fails(1, "does not download the libraries on a //DEPS line");
    });
}

#[test]
fn the_release_and_preview_reach_javac_and_the_jvm() {
    on_each_jdk(|sandbox, jdk| {
        jlive(sandbox, &["run", "--release", "11", "-e", "Object o = 1; o instanceof Integer i"])
            .fails(1, "is not supported in -source 11");
        jlive(sandbox, &["run", "--release", "8", "-e", "List.of()"])
            .fails(1, "cannot find symbol");
        jlive(sandbox, &["run", "--release", "999", "-e", "1"])
            .fails(1, "release version 999 not supported");
        let preview = match jdk.version {
            17 => {
                "Object o = 1; System.out.print(switch (o) { case Integer i -> true; default -> false; });"
            }
            21 => "System.out.print(STR.\"\\{true}\");",
            25 => "long n = 1; System.out.print(n instanceof int);",
            _ => return,
        };
        jlive(sandbox, &["run", "-e", preview]).fails(1, "preview");
        assert_eq!(prints(sandbox, &["--enable-preview", "-e", preview]), "true");
    });
}
