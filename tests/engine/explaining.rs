//! Errors in plain words. In each fixture, `$0` is on the line that the first diagnostic blames.

use jlive::program::Diagnostic;

use crate::session::{Session, on_each_jdk};

/// Fixtures that are the body of `main`, and words that their explanation must have.
#[rustfmt::skip]
const STATEMENTS: &[(&str, &str)] = &[
    ("$0total = 1;", "No variable called `total`"),
    ("int total = 1;\n$0totl++;\ntotal++;", "called `totl`. Did you mean `total`?"),
    ("$0int totl = 1;\n\ntotal++;\ntotal++;", "line 3 declares `totl`, which is never used"),
    ("for (int i = 0; i < 3; i++) {}\n$0i++;", "`i` that is declared on line 3 exists only inside"),
    ("$0int a = 1\nint b;", "there is none after `1`"),
    ("$0int a = 1 2;", "to end after `1`, so `2` cannot follow"),
    ("$0greet();", "`Main` has no method called `greet`"),
    ("$0\"a\".lenght();", "`String` has no `lenght`. Did you mean `length`?"),
    ("$0int n = \"a\".length;", "needs brackets: `length()`"),
    ("$0int n = args.length();", "field of `String[]`, not a method"),
    ("$0Object o = Object();", "write `new Object(…)`"),
    ("$0Sting s;", "Did you mean `String`?"),
    ("$0Xylophone x;", "There is no class called `Xylophone`"),
    ("$0system.out.println();", "it is `System`, not `system`"),
    ("$0zebra.out.println();", "took `zebra` for a package"),
    ("$0whlie (true) {}", "Did you mean `while`?"),
    ("$0int n = \"1\";", "`\"1\"` is a `String`, but a number of type `int`"),
    ("java.util.List<String> l = null;\n$0boolean b = l;", "`l` is of type `List<String>`, but `boolean`"),
    ("$0int n = 2 * 0.5;", "`2 * 0.5` is of type `double`, and `int` cannot"),
    ("int n = 0;\n$0if (n = 1) {}", "write `==`"),
    ("$0System.out.println(1;", "A `(` on line 3 is never closed"),
    ("$0int n = args0].length();", "A `]` on line 3 closes nothing"),
    ("$0System.out.println(\"a\" args);", "A `+` or a comma may be missing"),
    ("$0int n = 1 + ;", "expects a value after `+`, but finds `;`"),
    ("$0public int n = 1;", "`public` cannot be used inside the method `main`"),
    ("$0\"a\".charAt(1, 2);", "`charAt` takes `(int)`, but it is given `(int, int)`"),
    ("$0\"a\".trim(1);", "`trim` takes no arguments"),
    ("$0Math.abs(\"a\");", "No version of `abs` takes `(String)`"),
    ("int n = 0;\n$0n + 1;", "`n + 1` does nothing by itself"),
    ("int n = 0;\n$0int n = 1;", "`n` is already declared on line 3"),
    ("int n;\n$0n++;", "`n` is read here, but on some path it has no value yet. Give it one where it is declared, on line 3"),
    ("$0Math.abs(int n);", "A type stands where a value is needed"),
    ("$0Thread.sleep(1);", "add `throws InterruptedException` to `main`"),
    ("return;\n$0int n;", "the `return` just before it"),
    ("if (true) main(args); main(args);\n$0else {}", "put `{` and `}` around them"),
    ("if (true);\n{ }\n$0else {}", "after the `if (…)` on line 3 ends that `if`"),
    ("$0String s = \"a;", "A string needs a `\"` on each side"),
    ("$0char c = 'a;", "A character needs a `'` on each side"),
    ("$0String s = 'abc';", "Longer text goes in double quotes"),
    ("int n = 0; n++;\n$0Runnable r = () -> System.out.print(n);", "never changes, and `n` does"),
    ("int n = 0;\n$0n.toString();", "`int` is a primitive type"),
    ("$0boolean b = 1 < 2 < 3;", "cannot be chained"),
    ("final int n = 0;\n$0n = 1;", "`n` is `final`"),
    ("$0return 1;", "`main` is declared `void`"),
    ("switch (1) {\ncase 1: main(args);\n$0case 2: main(args);\n}", "has no `break`"),
    ("$0if (args == null);", "whole body of the `if`"),
    ("$0int n = 1 / 0;", "throws `ArithmeticException`"),
];

/// Fixtures that are whole files.
#[rustfmt::skip]
const FILES: &[(&str, &str)] = &[
    ("$0\n\nclass Main {\n  Scanner in;\n}", "`import java.util.Scanner;`"),
    ("$0import java.utl.List;\nclass Main {}", "There is no package `java.utl`"),
    ("class Main {\n  int twice(int n) {\n    if (n > 0) return 2 * n;\n$0  }\n}", "`twice` must return a value of type `int`"),
    ("class Main {\n$0  twice(int n) {}\n}", "`twice` needs a return type"),
    ("class Main {\n$0  main(int n) {}\n}", "this is `main`, and the class is `Main`"),
    ("class Main {\n$0  System.out.println(1);\n}", "tatement"),
    ("class Main {\n$0  void f(n) {}\n}", "`n` is only one of the two"),
    ("class Main {\n$0  if (true) {}\n}", "`if` starts a statement, but it is outside every method"),
    ("class Main {\n$0  void f(int n, ) {}\n}", "expects a type here, such as `int` or `String`, but finds `)`"),
    ("class Main {\n}\n$0return;", "is outside every"),
    ("class Main {\n  void f() {}\n  static void g() {\n$0    f();\n  }\n}", "`f` belongs to an object, but `g` is static"),
    ("$0class Main implements Runnable {}", "that `Runnable` leaves to it, and it lacks `run`"),
    ("class Main {}\n$0class Other extends", "The file ends in the middle"),
    ("class Main {\n  void f() {\n    while (true) {\n      f();\n$0    f();\n  }\n\n  void g() {\n  }\n}",
        "The `{` of `while` on line 3 is never closed. Going by the indentation, its `}` belongs on line 5"),
    ("class Main {\n  void f() {\n    f();\n$0\n  public void g() {\n  }\n}", "The `{` of `f` on line 2"),
    ("class Main {\n  void f() {\n$0    if (true)\n      f();\n      f();\n    }\n    f();\n  }\n}",
        "`if` on line 3 has a `}` but no `{`"),
    ("class Main {\n  void f() {\n    f();\n$0    }\n    f();\n    f();\n  }\n}", "the `}` on line 4 is one too many"),
];

#[rustfmt::skip]
const EXCEPTIONS: &[(&str, &str)] = &[
    ("String name = null; name.length();", "`name` is `null`"),
    ("String[] names = new String[1]; names[0].length();", "`names[0]` is `null`. A new array"),
    ("System.getProperty(\"none\").length();", "System.getProperty(String)` returned `null`"),
    ("int[] a = new int[5]; a[5]++;", "no element at index 5. Indexes start at 0, so with a length of 5 the last is 4"),
    ("new ArrayList<String>().get(0);", "there are no elements at all"),
    ("\"abc\".charAt(3);", "no character at index 3"),
    ("\"abc\".substring(2, 9);", "3 characters, so `substring` cannot go from 2 to 9"),
    ("new Scanner(\"x\").nextInt();", "`nextInt()` needs a whole number"),
    ("Integer.parseInt(\"1.5\");", "`parseInt` cannot read `\"1.5\"`"),
    ("Integer.parseInt(\"\");", "given an empty string"),
    ("int n = 1 / args.length;", "divided by zero"),
    ("String.format(\"%d\", 1.5);", "`%d` cannot format a value of type `Double`"),
    ("String.format(\"%d\" + 1);", "a `%d` with no value"),
    ("new Scanner(\"\").nextLine();", "`nextLine()` found no more input"),
    ("List.of().iterator().next();", "`next()` has no element left"),
    ("Object o = \"a\"; Integer n = (Integer) o;", "class `String`, and a cast cannot make it `Integer`"),
    ("var l = new ArrayList<>(List.of(1, 2, 3)); for (int n : l) l.add(n);", "changed while a loop"),
];

/// A class whose `main` has these statements, from line 3.
pub fn in_main(statements: &str) -> String {
    let body = statements.replace('\n', "\n        ");
    format!(
        "class Main {{\n    public static void main(String[] args) {{\n        {body}\n    }}\n}}\n"
    )
}

fn diagnostics(session: &mut Session, text: &str) -> Vec<Diagnostic> {
    session.check(&[("Main.java", text)]).diagnostics
}

#[test]
fn each_error_is_explained_and_blamed_on_its_line() {
    on_each_jdk(|session| {
        let statements = STATEMENTS.iter().map(|(body, words)| (in_main(body), words));
        let mut wrong = Vec::new();
        for (fixture, words) in
            statements.chain(FILES.iter().map(|(text, words)| (text.to_string(), words)))
        {
            let line = fixture.split("$0").next().unwrap().split('\n').count() as u32;
            let first = diagnostics(session, &fixture.replace("$0", "")).into_iter().next();
            let is_right = first.as_ref().is_some_and(|first| {
                first.cause.unwrap_or(first.at).line == line
                    && first.explanation.as_ref().is_some_and(|said| said.contains(words))
            });
            let said = first
                .map(|first| (first.code, first.at, first.cause, first.message, first.explanation));
            wrong.extend((!is_right).then(|| format!("{fixture}\nwanted {words}\ngot {said:?}")));
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    });
}

#[test]
fn errors_that_only_follow_are_folded_under_their_leader() {
    on_each_jdk(|session| {
        let mut leaders = |text: &str| -> Vec<_> {
            let all = diagnostics(session, text);
            let is_sound = |one: &Diagnostic| one.follows.is_none() || one.explanation.is_none();
            assert!(all.len() > 1 && all.iter().all(is_sound), "{all:#?}");
            all.iter().map(|one| one.follows.unwrap_or(one.at).line).collect()
        };
        assert_eq!(leaders(&in_main("a++;\nb++;\na++;")), [3, 4, 3]);
        assert_eq!(leaders(&in_main("int a = 1\nint b = 2\nint c;")), [3, 4]);
        assert_eq!(leaders("import java.util.Lst;\nclass Main {\nList<Main> l;\n}"), [1, 1]);
        let derailed =
            leaders(&in_main("for (;;)\n    main(args);\n}\nif (true) main(args);\nmain(args);"));
        assert!(derailed.iter().all(|line| *line == derailed[0]), "{derailed:?}");
    });
}

#[test]
fn common_exceptions_are_explained() {
    on_each_jdk(|session| {
        for (body, words) in EXCEPTIONS {
            let outcome = session.run(body);
            assert!(
                outcome.explanation.as_ref().is_some_and(|said| said.contains(words)),
                "{body}: {outcome:?}"
            );
        }
        assert_eq!(session.run("throw new IllegalStateException();").explanation, None);
    });
}
