//! What completion offers, and what it puts first.

use jlive::assist::rank;
use jlive::program::{Ask, Completion, Help, Site};
use jlive::text::tokens::is_word_char;

use super::{answer, ask, check_all, in_main, question};
use crate::session::{Session, on_each_jdk};
use crate::support::jdks;

/// As the list would show it, then any import that it adds.
fn shown(item: &Completion) -> String {
    let parameters = item.parameters.as_ref().map_or(String::new(), |list| format!("({list})"));
    let import = item.import.as_ref().map_or(String::new(), |class| format!(" +{class}"));
    format!("{}{parameters}: {}{import};", item.name, item.detail)
}

/// Each claim, between ` | `, is `^first`, `!absent`, `none`, or else present. It gives a name, or
/// the start of what is shown. A claim that fails comes back with the list.
fn check(session: &mut Session, rows: &[(impl AsRef<str>, &str)]) {
    check_all(rows, |fixture, claims| {
        let before = &fixture[..fixture.find("$0").unwrap()];
        let typed = &before[before.trim_end_matches(is_word_char).len()..];
        let items = match ask(session, fixture, Ask::Completions) {
            Help::Completions(found) => found.items,
            Help::Nothing => Vec::new(),
            other => return format!("{other:?}"),
        };
        let list: Vec<_> = rank(&items, typed).iter().map(|it| &items[it.index]).collect();
        let is = |item: &Completion, claim: &str| match claim.chars().all(is_word_char) {
            true => item.name == claim,
            false => shown(item).starts_with(claim),
        };
        let holds = |claim: &&str| match claim.split_at(1) {
            ("^", first) => list.first().is_some_and(|item| is(item, first)),
            ("!", absent) => !list.iter().any(|item| is(item, absent)),
            _ if *claim == "none" => list.is_empty(),
            _ => list.iter().any(|item| is(item, claim)),
        };
        match claims.split(" | ").find(|claim| !holds(claim)) {
            Some(claim) => {
                let start: Vec<_> = list.iter().take(8).map(|item| shown(item)).collect();
                format!("not {claim} in {}", start.join(" "))
            }
            None => claims.to_owned(),
        }
    });
}

#[rustfmt::skip]
const IN_MAIN: &[(&str, &str)] = &[
    // Members, by their real types.
    ("List<String> l = null; l.$0", "get(int index): String | add(String e): boolean | stream(): Stream<String> | !of"),
    ("var m = new HashMap<String, List<Integer>>(); m.get(\"é😀\").get(0).$0", "intValue(): int | !length"),
    ("List<? extends Number> l = null; l.get(0).$0", "doubleValue"),
    ("args.$0", "^length: int | clone(): String[] | !finalize"),
    ("int n = 0; n.$0", "none"),
    ("\"a\".$0", "^length() | !value | !clone | format(String format, Object... args): String"),
    ("String.$0", "valueOf(char c) | CASE_INSENSITIVE_ORDER | class | !length"),
    ("Map.$0", "Entry | of | !get"),
    ("System.out.pr$0", "^println()"),
    ("new Scanner(System.in).nL$0", "^nextLine"),
    ("\"a\".upper$0", "^toUpperCase"),
    ("args[0].len$0gth();", "^length"),
    // Lambdas and method references.
    ("List.of(\"a\").forEach(s -> s.$0);", "charAt"),
    ("List.of(\"a\").stream().map(s -> s.length()).filter(n -> n.$0).count();", "intValue | !charAt"),
    ("List.of(\"a\").stream().map(s -> { s.$0 });", "charAt"),
    ("List.of(\"a\").stream().map(word -> { int k = 1; $0 });", "word: String | k | args"),
    ("List.of(\"a\").stream().map(word -> wo$0", "^word: String"),
    ("new ArrayList<String>().sort(Comparator.comparing(s -> s.$0));", "charAt"),
    ("Stream.of(\"a\").collect(Collectors.groupingBy(s -> s.$0, Collectors.counting()));", "charAt"),
    ("Map.of(1, \"a\").forEach((k, v) -> System.out.println(v.$0", "charAt"),
    ("Stream.of(\"a\").map(String::$0)", "length: int | valueOf | new | !length("),
    ("Stream.of(\"a\")\n      .filter(s -> true)\n      .$0\n    int x = 1;", "findFirst(): Optional<String>"),
    // Scope.
    ("int count = 0; { int closed; } co$0\n int counted;", "^count: int | !closed | !counted"),
    ("for (String arg : args) { for (int i = 0; ; i++) { $0 } }", "i | arg | break | continue | twice(int n): int"),
    ("$0", "^args | if | return | int | Main | !break | !this | !toString | !public"),
    ("Object o = 1; if (o instanceof String text && te$0) {}", "^text: String"),
    ("try (var in = new Scanner(\"\")) { } catch (Exception error) { $0 }", "error | !in"),
    ("int total = to$0;", "!total"),
    ("int k; new Runnable() { int own; public void run() { $0 } };", "k | own | run | this"),
    ("record P(int x) {} new P(1).$0", "x(): int"),
    // Types that fit.
    ("String name = \"\"; int number = 0; int n = n$0", "^number"),
    ("String name = \"\"; int number = 0; twice(n$0);", "^number"),
    ("int aaa = 0; boolean abc = true; while (a$0", "^abc"),
    ("if (args[0].$0) {}", "^equals"),
    ("List<String> l = new $0", "^ArrayList | !args"),
    ("throw new Ill$0", "^IllegalAccessError | IllegalStateException"),
    ("try {} catch (Input$0) {}", "^InputMismatchException | InputStream"),
    ("switch (Thread.State.NEW) { case $0 }", "RUNNABLE | !args | !String"),
    // Classes and their imports.
    ("Scan$0", "^Scanner: java.util;"),
    ("BufRe$0", "^BufferedReader: java.io +java.io.BufferedReader"),
    ("List$0", "^List: java.util; | List: java.awt +java.awt.List"),
    ("Abstract$0", "!AbstractStringBuilder"),
    ("Unsaf$0", "!Unsafe: jdk.internal"),
    ("java.time.$0", "LocalDate | format"),
    ("Files.$0", "readString(Path path): String +java.nio.file.Files"),
    ("BigInteger n = null; n.$0", "isProbablePrime"),
    ("List<Str$0> l;", "^String"),
    // Code that does not compile.
    ("int x = ; foo(1 2); String s = \"\"\n s.$0", "charAt"),
    ("System.out.println(args[0].$0\n    twice(1);", "charAt"),
    ("args[0].$0\n    System.out.println();", "charAt"),
    ("for (int i = 0; i < args.$0", "^length"),
    ("if (args.$0 {\n    }", "length"),
    ("if (true) {\n      tw$0", "^twice"),
    ("unknown(1, args[0].$0)", "charAt"),
    ("String s = \"\"; s.$0 return;", "charAt"),
    // Where nothing is wanted.
    ("String s = \"args.$0\";", "none"),
    ("String s = \"a$0", "none"),
    ("// args.$0", "none"),
    ("/* a$0 */", "none"),
    ("double d = 1.$0", "none"),
    ("int co$0", "none"),
    ("String s$0 = \"\";", "none"),
    ("nothing.$0", "none"),
];

#[rustfmt::skip]
const WHOLE: &[(&str, &str)] = &[
    ("class Main { int own; static int shared; void f() {} static void g() { $0 } }", "shared | g | !own | !f"),
    ("class Main { int own; class In { void f(int p) { $0 } } }", "^p | own | this | f"),
    ("class Main { int own; static int shared; static class In { void f() { $0 } } }", "shared | !own"),
    ("class Main { int size; int twice = si$0; }", "^size"),
    ("class Main { int x; Main(int x) { this.$0 } }", "^x: int"),
    ("class Main<T extends Comparable<T>> { void f(T t) { t.$0 } }", "compareTo(T"),
    ("class Main { boolean a; int ab; int f() { return a$0 } }", "ab"),
    ("class A { private int hid; protected int kept; void f() {} }\nclass Main extends A { void f() { super.$0 } }", "kept | f | clone | !hid"),
    ("enum Suit { CLUB; } class Main { Suit s = Suit.$0 }", "^CLUB | values(): Suit[]"),
    ("import static java.lang.Math.*; class Main { double d = sq$0 }", "^sqrt(double a): double"),
    ("import java.util.*; import java.awt.*; class Main { Lis$0 }", "^List: java.util +java.util.List"),
    ("import java.awt.List; class Main { Lis$0 }", "^List: java.awt; | !List: java.util"),
    ("class Main {\n  pri$0\n  void f() {}\n}", "^private | !f"),
    ("class Main {\n  static Str$0\n}", "^String"),
    ("class Main { void f(Str$0) {} }", "^String"),
    ("class Main { void f(int co$0) {} }", "none"),
    ("class Main { void co$0() {} }", "none"),
    ("class Main {\n  @Overr$0\n  public String toString() {}\n}", "^Override"),
    ("class Main ex$0 {}", "^extends"),
    ("class Main implements Runn$0 {}", "^Runnable"),
    ("class Main { void f() th$0 {} }", "^throws"),
    ("pub$0", "^public"),
    ("class Main {\n  void f() {\n    if (true) {\n  }\n  void g(int deep) {\n    de$0\n  }\n}", "^deep"),
    ("import $0", "^static | java | javax | !String"),
    ("import java.ut$0\nclass Main {}", "^util"),
    ("import java.util.$0;\nclass Main {}", "Scanner: java.util; | concurrent | !JumboEnumSet"),
    ("import static java.lang.Math.$0", "PI | abs: "),
    // Other files.
    ("class Main { void f(Dog d) { d.$0 } }\n//- Dog.java\nclass Dog { private int secret; void bark(int times) {} }", "^bark(int times): void | !secret"),
    ("class Main { Do$0 }\n//- Animals.java\nclass Dog {}", "^Dog: ;"),
    ("class Main { void f(Dog d) { d.$0 } }\n//- Animals.java\nclass Dog { int legs; }", "legs"),
    ("class Main { Circ$0 }\n//- shapes/Circle.java\npackage shapes; public class Circle {}", "^Circle: shapes +shapes.Circle"),
    ("import shapes.*; class Main { int r = new Circle().$0 }\n//- shapes/Circle.java\npackage shapes; public class Circle { int hid; public int radius; }", "^radius | !hid"),
    // Snippets.
    ("//- a.jsh\nvar words = List.of(\"a\")\nwords.get(0).$0", "charAt"),
    ("//- a.jsh\nint total = 1\nint half(int n) { return n / 2; }\n$0", "total | half | for | !main | !Snippet_"),
    ("//- a.jsh\nvar words = List.of(\"a\")\nvoid f() { words.$0 }", "get(int index): String"),
    ("//- a.jsh\nString s = \"\"\nSystem.out.println(s.$0", "charAt"),
    ("//- a.jsh\nint v = 1\nString v = \"\"\nv.$0\nint v = 2", "charAt"),
    ("//- a.jsh\nPat$0", "Path: java.nio.file;"),
];

#[rustfmt::skip]
const COMPACT: &[(&str, &str)] = &[
    ("int count;\nvoid main() { co$0 }", "^count"),
    ("void main() { List.of(1).get(0).$0 }", "intValue"),
    ("void main() { Scan$0 }", "^Scanner: java.util;"),
    ("void main() { IO.$0 }", "^println"),
    ("void main() { Mai$0 }", "!Main: ;"),
    ("void main() {}\nStr$0", "^String"),
    ("import module java.sql;\nclass Main { DriverM$0 }", "^DriverManager: java.sql;"),
];

#[test]
fn every_kind_of_place_is_completed() {
    on_each_jdk(|session| {
        let in_main_rows = IN_MAIN.iter().map(|(body, claims)| (in_main(body), *claims));
        let whole = WHOLE.iter().chain(COMPACT.iter().filter(|_| session.jdk.version >= 25));
        let whole = whole.map(|(text, claims)| (text.to_string(), *claims));
        let rows: Vec<_> = in_main_rows.chain(whole).collect();
        check(session, &rows);

        let Help::Completions(found) = ask(session, &in_main("é(); ar$0gs"), Ask::Completions)
        else {
            panic!("no completions");
        };
        assert_eq!((found.start.line, found.start.column, found.site), (4, 10, Site::Statement));

        let classes = [
            ("Tool.java", "package kit; public class Tool { public void use() {} }"),
            ("Toolbox.java", "package kit; class Toolbox {}"),
        ];
        let asked = question(session, "class Main { Tool$0 }", Ask::Completions);
        let jar = asked.snapshot.focus.with_file_name("lib/kit.jar");
        session.sandbox.jar(jar.to_str().unwrap(), &classes, &[]);
        let Help::Completions(found) = answer(session, asked) else { panic!("no completions") };
        let of_kit = found.items.iter().filter(|item| item.detail == "kit");
        assert_eq!(of_kit.map(shown).collect::<Vec<_>>(), ["Tool: kit +kit.Tool;"]);
    });
}

#[test]
fn an_older_release_has_only_its_own_members() {
    let rows = [(in_main("Stream.of(1).$0"), "filter | !toList")];
    check(&mut Session::new(jdks().remove(0), |it| it.compile.release = Some(11)), &rows);
}
