//! Quick fixes. Each fixture has the cursor at `$0`, and the text that its first fix must give.

use jlive::engine::Event;
use jlive::program::{Ask, Fix, Help, Question};
use jlive::text::{LineIndex, TextEdit};

use crate::explaining::in_main;
use crate::session::{Session, on_each_jdk};

/// Fixtures that are the body of `main`.
#[rustfmt::skip]
const STATEMENTS: &[(&str, &str)] = &[
    ("$0system.out.println();", "System.out.println();"),
    ("$0Sting a;\nSting b;", "String a;\nString b;"),
    ("int n = args.$0lenght;", "int n = args.length;"),
    ("int n = \"a\".$0length;", "int n = \"a\".length();"),
    ("int n = args.$0length();", "int n = args.length;"),
    ("int n = java.util.List.of().$0length;", "int n = java.util.List.of().size();"),
    ("int $0totl = 0;\ntotal++;\ntotal++;", "int total = 0;\ntotal++;\ntotal++;"),
    // `name` is as near as `names`, but a trial shows that its type is wrong.
    ("int[] names = {};\nString name = \"\";\nint n = $0namez[0];", "int[] names = {};\nString name = \"\";\nint n = names[0];"),
    ("System.$0Out.println();", "System.out.println();"),
    ("var list = java.util.List.of();\n$0List.size();", "var list = java.util.List.of();\nlist.size();"),
    ("Object o = new $0jva.util.Date();", "Object o = new java.util.Date();"),
    ("if (args == null) return\n$0main(args);", "if (args == null) return;\nmain(args);"),
    ("try {\n    if (args == null) {\n        return;\n    }\n $0catch (Error e) {\n    // no\n}\nreturn;", "try {\n    if (args == null) {\n        return;\n    }\n } catch (Error e) {\n    // no\n}\nreturn;"),
    ("java.util.Map.of().forEach((key, value) -> $0vlaue.toString());", "java.util.Map.of().forEach((key, value) -> value.toString());"),
    ("$0whlie (args == null) {}", "while (args == null) {}"),
    ("Object o = $0Object();", "Object o = new Object();"),
    ("int a = 1$0 // one\nint b = 2\nint c;", "int a = 1; // one\nint b = 2\nint c;"),
    ("for (int i = 0 $0i < 3; i++) {}", "for (int i = 0; i < 3; i++) {}"),
    ("System.out.println(Math.max(1, 2)$0;", "System.out.println(Math.max(1, 2));"),
    ("int n = (1 + args.length * 3$0;", "int n = (1 + args.length) * 3;"),
    ("if $0args == null) {}", "if (args == null) {}"),
    ("String s = args[0$0;", "String s = args[0];"),
    ("System.out.println(1)$0);", "System.out.println(1);"),
    ("System.out.println($0\"Name: );", "System.out.println(\"Name: \");"),
    ("System.out.println($0\"n is  + args.length);", "System.out.println(\"n is \" + args.length);"),
    ("System.out.println($0Hello there\");", "System.out.println(\"Hello there\");"),
    ("System.out.println(\"n is \"$0 args.length);", "System.out.println(\"n is \" + args.length);"),
    ("char c = $0'a;", "char c = 'a';"),
    ("String s = $0'abc';", "String s = \"abc\";"),
    ("String s = $0“abc”;", "String s = \"abc\";"),
    ("$0\u{a0}\u{a0}int a\u{a0}= 1;\n\u{3000}\u{200b}String s = \"\u{a0}\";", "  int a = 1;\n String s = \"\u{a0}\";"),
    ("int[] a = {1, 2$0;", "int[] a = {1, 2};"),
    ("while (args == null) {\n    main(args);\n$0main(args);", "while (args == null) {\n    main(args);\n}\nmain(args);"),
    ("if (args == null)$0\n    main(args);\n    main(args);\n}", "if (args == null) {\n    main(args);\n    main(args);\n}"),
    ("if (args == null) {\n    main(args);\n$0else {\n}", "if (args == null) {\n    main(args);\n} else {\n}"),
    ("int n = 0;\nif ($0n = 1) {}", "int n = 0;\nif (n == 1) {}"),
    ("int n = 0;\nwhile ($0n % 2 = 0 && n >= 0) {}", "int n = 0;\nwhile (n % 2 == 0 && n >= 0) {}"),
    ("if (args == null)$0; {}", "if (args == null) {}"),
    ("double a, b;\n$0a++;", "double a = 0, b;\na++;"),
    ("int n = $0Math.sqrt(2);", "int n = (int) Math.sqrt(2);"),
    ("int n = $0Math.random() * 6;", "int n = (int) (Math.random() * 6);"),
    ("Object o = \"\";\nString s = $0o;", "Object o = \"\";\nString s = (String) o;"),
    ("int n = $0args[0];", "int n = Integer.parseInt(args[0]);"),
    ("switch (1) {\ncase 1: main(args);\n$0case 2: main(args);\n}", "switch (1) {\ncase 1: main(args);\nbreak;\ncase 2: main(args);\n}"),
];

/// Fixtures that are whole files.
#[rustfmt::skip]
const FILES: &[(&str, &str)] = &[
    ("class Main { $0List<Main> all; }", "import java.util.List;\n\nclass Main { List<Main> all; }"),
    ("class Main { $0List<Main> all = new List<>(); }", "import java.util.List;\n\nclass Main { List<Main> all = new List<>(); }"),
    // Of the two classes of that name, only the rarer has this method.
    ("class Main { int n = new $0List().getRows(); }", "import java.awt.List;\n\nclass Main { int n = new List().getRows(); }"),
    ("class Main { $0Set<File> all; }", "import java.io.File;\nimport java.util.Set;\n\nclass Main { Set<File> all; }"),
    ("class Main { $0@Override public String tostring() { return null; } }", "class Main { @Override public String toString() { return null; } }"),
    ("$0class Main implements Runnable { public void Run() {} }", "class Main implements Runnable { public void run() {} }"),
    ("class Main { $0Arraylist<Main> all; }", "import java.util.ArrayList;\n\nclass Main { ArrayList<Main> all; }"),
    ("import java.$0utl.*;\nclass Main { Set<Main> all; }", "import java.util.*;\nclass Main { Set<Main> all; }"),
    ("import java.util.$0Scaner;\nclass Main { Scanner in; }", "import java.util.Scanner;\nclass Main { Scanner in; }"),
    ("class Main {\n  void f() {\n    if (true) {\n      f();$0\n", "class Main {\n  void f() {\n    if (true) {\n      f();\n    }\n  }\n}\n"),
    ("class Main {\n  public void f() {}\n  static void g() { $0f(); }\n}", "class Main {\n  public static void f() {}\n  static void g() { f(); }\n}"),
    ("class Main { $0twice(int n) { return 2 * n; } }", "class Main { int twice(int n) { return 2 * n; } }"),
    ("class Main { void f() { System.in.$0read(); } }",
        "import java.io.IOException;\n\nclass Main { void f() throws IOException { System.in.read(); } }"),
    // `run` may not throw it, so only a `try` will do.
    ("import java.io.*;\nclass Main extends Thread {\n  public void run() {\n    int n = System.in.$0read();\n    n++;\n    run();\n  }\n}",
        "import java.io.*;\nclass Main extends Thread {\n  public void run() {\n    try {\n      int n = System.in.read();\n      n++;\n    \
         } catch (IOException e) {\n      throw new RuntimeException(e);\n    }\n    run();\n  }\n}"),
    ("interface Box<T> { void put(T item); java.util.List<T> all(); default void f() {} }\n$0class Main implements Box<String> {\n  int n;\n}",
        "import java.util.List;\n\ninterface Box<T> { void put(T item); java.util.List<T> all(); default void f() {} }\nclass Main implements Box<String> {\n  int n;\n\n  \
         @Override\n  public void put(String item) {\n    throw new UnsupportedOperationException();\n  }\n\n  \
         @Override\n  public List<String> all() {\n    throw new UnsupportedOperationException();\n  }\n}"),
];

/// The fixture without its cursor, and the fixes there.
fn fixes(session: &mut Session, name: &str, fixture: &str) -> (String, Vec<Fix>) {
    let text = fixture.replace("$0", "");
    let at = LineIndex::new(&text).position(fixture.find("$0").unwrap());
    session
        .engine
        .ask(0, Question { snapshot: session.snapshot(&[(name, &text)]), at, ask: Ask::Fixes });
    match session
        .until(|event| if let Event::Helped { help, .. } = event { Some(help) } else { None })
    {
        Help::Fixes(fixes) => (text, fixes),
        other => panic!("{fixture}\n{other:?}"),
    }
}

#[test]
fn the_first_fix_is_what_was_meant() {
    on_each_jdk(|session| {
        let statements =
            STATEMENTS.iter().map(|(before, after)| ("Main.java", in_main(before), in_main(after)));
        let files = FILES
            .iter()
            .map(|(before, after)| ("Main.java", before.to_string(), after.to_string()));
        let snippet = (
            "a.jsh",
            "/env\nint é = 1;\nint n = é + $0Math.abz(1);".into(),
            "/env\nint é = 1;\nint n = é + Math.abs(1);".into(),
        );
        let mut wrong = Vec::new();
        for (name, fixture, wanted) in statements.chain(files).chain([snippet]) {
            let (text, fixes) = fixes(session, name, &fixture);
            let got =
                fixes.first().map_or("no fix".into(), |fix| TextEdit::apply(&text, &fix.edits));
            wrong.extend(
                (got != wanted).then(|| format!("{fixture}\nwanted\n{wanted}\ngot\n{got}")),
            );
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    });
}

#[test]
fn only_what_removes_the_error_is_offered() {
    on_each_jdk(|session| {
        let mut titles = |fixture: &str| -> Vec<_> {
            fixes(session, "Main.java", fixture).1.into_iter().map(|fix| fix.title).collect()
        };
        assert_eq!(titles(&in_main("boolean b = $0args;")), [""; 0]);
        assert_eq!(titles(&in_main("String name = \"\";\nint n = $0nme;")), [""; 0]);
        assert_eq!(titles(&in_main("int n = 1 + $0;")), [""; 0]);
        assert_eq!(titles(&in_main("$0int n = 1;")), [""; 0]);
        assert_eq!(
            titles(&in_main("Thread.$0sleep(1);")),
            [
                "Add `throws InterruptedException` to `main`",
                "Put it in a `try` that catches `InterruptedException`"
            ]
        );
    });
}
