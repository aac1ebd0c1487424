//! An edit inside one method compiles only that method, and must give what a whole compile gives.

use jlive::engine::{Compiled, Event, Then};
use jlive::program::{Entry, Made};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::session::{Session, on_each_jdk};

/// Each `§` is a place for statements, where `n` is an `int`.
const MAIN: &str = r#"import java.util.*;
import java.util.function.*;

public class Main {
    static final int LIMIT = 6 * 7;
    static final String[] WORDS = {¶};
    static final Supplier<String> FIRST = () -> where();
    enum Suit { CLUBS, HEARTS; void turn(int n) {§} }
    record Point(int x, int y) {
        void move(int n) {§
        }
    }
    int count = 3;
    class Inner {
        void bump(int n) {§
            count++;
        }
    }
    static void show(Object value) { System.out.println(value); }
    static String where() { return Arrays.toString(new Throwable().getStackTrace()); }
    static void one(int n) {§
        IntSupplier kept = () -> n + 1;
        show(kept.getAsInt());
    }
    private static void two(int n) {§
    }
    static void two(long m) { int n = (int) m; §}
    static void three(int n) {
        Runnable last = () -> {§
            show(where());
        };
        last.run();
    }
    public static void main(String[] args) {
        int n = 4;
        one(n); two(n); two(5L); three(n); Helper.help(n);
        Suit.HEARTS.turn(n); new Point(1, 2).move(n); new Main().new Inner().bump(n);
        show(FIRST.get() + new Object() { public String toString() { return where(); } });§
        throw new IllegalStateException();
    }
}
"#;

const HELPER: &str = "class Helper {
    static final long BIG = 1L << 40;
    static void help(int n) {§
        Main.show(Main.where());
    }
    static <T extends Comparable<T>> T most(T a, T b) { return a.compareTo(b) > 0 ? a : b; }
}
";

/// `#` is a number that differs each time. The last few are faulty, or draw a warning.
const STATEMENTS: [&str; 26] = [
    "",
    "\n\n",
    "// note #\n",
    r##"Main.show("text # é");"##,
    r##"Main.show("sum " + (n + #) + '\n' + 1.5f + #L + 0.# + Helper.BIG);"##,
    "Main.show(Main.LIMIT + #00000);",
    "Main.show(Main.where());",
    "\nMain.show(\nMain.where()\n);\n",
    "for (int i# = 0; i# < n; i#++) { if (i# % 2 == 0) continue; Main.show(i#); }",
    r#"switch ("k" + n) { case "k4": Main.show("four #"); break; default: Main.show("other"); }"#,
    "switch (n) { case 3 -> Main.show(#); case 4, 5 -> Main.show(-#); case 6 -> { } default -> { } }",
    "try { int[] few# = {1}; Main.show(few#[n]); } catch (RuntimeException e#) { e#.printStackTrace(System.out); } finally { Main.show(#); }",
    "try { String none# = null; none#.length(); } catch (Exception e#) { Main.show(e#); }",
    r#"Main.show(new StringBuilder(n > 4 ? "a#" : "b#").reverse());"#,
    "java.util.List<String> list# = java.util.List.of(\"x#\"); Main.show(Helper.most(list#.get(0), \"y\"));",
    "java.util.stream.IntStream.range(0, 2).forEach(i# -> Main.show(i# + n + Main.where()));",
    "java.util.List.of(#).forEach(Main::show);",
    "Main.show(new Object() { public String toString() { return Main.where(); } });",
    "class Local# { String name() { return Main.where(); } } Main.show(new Local#().name());",
    "switch (java.time.DayOfWeek.of(n)) { case FRIDAY: Main.show(#); break; default: Main.show(0); }",
    "assert n > #;",
    "Main.show(missing#);",
    "int wrong# = \"text\"; Helper.most(1);",
    "int unset#; Main.show(unset#);",
    "Main.show(#",
    "if (n < 0) Main.show(n / 0);",
];
const SOUND: usize = 21;
/// It goes on until so many edits have been spliced.
const SPLICES: usize = 25;

fn fill(template: &str, places: &[Vec<String>]) -> String {
    // Enough constants that later ones are out of the reach of the short `ldc`.
    let words: String = (0..130).map(|n| format!("\"w{n}\",")).collect();
    let code = places.iter().map(|statements| statements.join(" ")).chain([String::new()]);
    template
        .replace('¶', &words)
        .split('§')
        .zip(code)
        .map(|(part, code)| format!("{part}{code}"))
        .collect()
}

/// All that the user gets to see of an edit.
fn result(session: &mut Session, files: &[(&str, &str)]) -> (Made, String) {
    session.dice += 1;
    let Compiled { made, diagnostics, entry, .. } = session.edit(files);
    let mut seen: String = (diagnostics.iter())
        .map(|it| format!("{:?} {:?}\n", (it.at, it.start, it.end), (&it.message, &it.explanation)))
        .collect();
    if entry != Entry::Broken {
        session.until(|event| matches!(event, Event::Started { .. }).then_some(()));
        let line = session.finished().place.map(|place| place.line);
        let values = session.values.lines.iter().map(|it| (it.place.line, it.hits, &it.series));
        seen += &format!("{}\n{line:?}\n{:?}", session.output, values.collect::<Vec<_>>());
    }
    (made, seen)
}

#[test]
fn random_edits_give_what_whole_compiles_give() {
    on_each_jdk(|session| {
        let mut whole = Session::new(session.jdk.clone(), |_| {});
        let mut dice = TestRng::from_seed(RngAlgorithm::ChaCha, &[session.jdk.version as u8; 32]);
        let mut roll = |sides: usize| dice.next_u32() as usize % sides;
        let in_main = MAIN.matches('§').count();
        let (mut places, mut place, mut spliced) = (vec![Vec::new(); in_main + 1], 0, 0);
        for number in 1.. {
            if spliced == SPLICES {
                break;
            }
            assert!(number < 8 * SPLICES, "only {spliced} edits were spliced");
            place = if roll(4) == 0 { roll(places.len()) } else { place };
            let (before, chosen) = (places[place].clone(), roll(STATEMENTS.len()));
            let at = roll(before.len() + 1);
            let replaced = at..before.len().min(at + roll(3));
            places[place].splice(replaced, [STATEMENTS[chosen].replace('#', &number.to_string())]);

            let texts = [fill(MAIN, &places[..in_main]), fill(HELPER, &places[in_main..])];
            let mut files = [("Main.java", &*texts[0]), ("Helper.java", &*texts[1])];
            files.rotate_left(usize::from(place == in_main));
            let (made, seen) = result(session, &files);
            // A change outside every method takes a whole compile.
            let marked = format!("{}// {number}", files[0].1);
            let expected = result(&mut whole, &[(files[0].0, &marked), files[1]]);
            assert_eq!((Made::Whole, seen), expected, "edit {number} gave:\n{}", files[0].1);
            spliced += usize::from(made == Made::Spliced);
            if made == Made::Spliced && roll(5) == 0 {
                let checked = session.submit(session.snapshot(&files), Then::Swap);
                assert_eq!(checked.made, Made::Confirmed, "edit {number} gave:\n{}", files[0].1);
            }
            if chosen >= SOUND && (chosen + 1 < STATEMENTS.len() || roll(4) > 0) {
                places[place] = before;
            }
            // Or else a class or a warning would soon keep every method from being spliced.
            if made != Made::Spliced && roll(3) == 0 {
                places[place].clear();
            }
        }
    });
}

/// Each line of `main` is one of these, of which the first is how it starts. Many change what
/// the names in the others mean.
const LINES: [&[&str]; 12] = [
    &[
        "int n = 3;",
        "int n = # % 5;",
        "long n = 3;",
        "final int n = 2;",
        "final int n = 4;",
        "double pad# = 1; int n = 3;",
        "int n;",
        "",
    ],
    &[
        "var scale = n;",
        "var scale = n * 1.5;",
        "Object scale = \"s#\";",
        "\nlong a#, b#, scale = n;",
    ],
    &[
        "",
        "// #\n",
        "int word = 1;",
        "String field = \"local\";",
        "if (!(args instanceof Object[] field && n > 0)) return;",
        "if (n > 2) show(#); else show(0);",
        "n++;",
        "return;",
        "show(missing#);",
        "show(#",
    ],
    &[
        "List<String> words = Stream.of(\"a\", \"bb\")\n.map(word -> word + n + field)\n.toList();",
        "List<Object> words = Stream.of(#, 2)\n.<Object>map(word -> word * n).toList();",
        "var words = Stream.of(\"c#\").map(word -> where()).toList();",
    ],
    &[
        "",
        "for (int i = 0; i < 2; i++) show(i + #);",
        "try { show(1 / (n - 3)); } catch (RuntimeException e) { show(e); }",
        "Runnable spare = () -> show(where()); spare.run();",
    ],
    &[
        "long count = words.stream().filter(it -> it.hashCode() > 0).count();",
        "int count = IntStream.range(0, #).map(it -> it % 2).sum();",
        "boolean count = words.stream().anyMatch(Objects::isNull);",
    ],
    &[
        "words.forEach(it ->\nshow(it + \" \" + scale + where()));",
        "words.forEach(Main::show);",
        "show(n > 2 ? words.stream().map(it -> it + \"#\").toList() : scale);",
    ],
    &["", "show(count);", "show(words + \"#\");", "\n\n", "int[] few = {#}; few[0]++;"],
    &[
        "Supplier<Supplier<String>> deep = () -> () ->\nwhere() + count;",
        "Supplier<Supplier<String>> deep = () -> { int inner = #; return () -> where() + inner; };",
    ],
    &["show(deep.get().get());", "show(Optional.of(scale).map(it -> deep.get().get() + #));"],
    &[
        "",
        "n = #;",
        "Runnable spare = () -> show(where()); spare.run();",
        "int it = #; show(it);",
        "show(#);",
    ],
    &["Stream.of(\"x\", null)\n.map(String::length)\n.forEach(length -> show(length + where()));"],
];

#[test]
fn random_edits_among_streams_give_what_whole_compiles_give() {
    on_each_jdk(|session| {
        let mut whole = Session::new(session.jdk.clone(), |_| {});
        let mut dice = fastrand::Rng::with_seed(session.jdk.version.into());
        let first = LINES.map(|choices| choices[0].to_owned());
        let (mut sound, mut spliced) = (first.clone(), 0);
        for number in 1..=100 {
            let (mut lines, at) = (sound.clone(), dice.usize(..LINES.len() - 1));
            let chosen = if dice.usize(..4) == 0 { 0 } else { dice.usize(..LINES[at].len()) };
            lines[at] = LINES[at][chosen].replace('#', &number.to_string());
            let text = format!(
                "import java.util.*; import java.util.function.*; import java.util.stream.*;
public class Main {{ static int field, n = 1;
static void show(Object value) {{ System.out.println(value); }}
static String where() {{ return Arrays.toString(new Throwable().getStackTrace()); }}
public static void main(String[] args) {{\n{}\n}}\n}}",
                lines.join("\n")
            );
            let files = [("Main.java", &*text)];
            let (made, seen) = result(session, &files);
            let expected = result(&mut whole, &[("Main.java", &format!("{text}// {number}"))]);
            assert_eq!((Made::Whole, seen), expected, "edit {number} gave:\n{text}");
            // The file is nearly all one method, so only keeping statements makes it worth a splice.
            spliced += usize::from(made == Made::Spliced);
            if made == Made::Spliced && dice.bool() {
                let checked = session.submit(session.snapshot(&files), Then::Swap);
                assert_eq!(checked.made, Made::Confirmed, "edit {number} gave:\n{text}");
            }
            if expected.1.contains("Main.main(") {
                sound = lines;
            }
        }
        assert!(spliced >= 30, "only {spliced} edits were spliced");
    });
}

#[test]
fn a_stream_is_kept_only_while_the_branches_before_it_mean_what_they_did() {
    on_each_jdk(|session| {
        let mut whole = Session::new(session.jdk.clone(), |_| {});
        for (before, from, to, is_kept) in [
            ("int n;\ntry { n = 1; }\ncatch (Error e) { return; }", "return;", "", false),
            ("int n;\nif (far > 0) n = 1;\nelse return;", "return;", "far++;", false),
            ("if (any instanceof Long n) { }\nelse { return; }", "return;", "", false),
            // Only the stream needs the fields for the outer instance and for assertions.
            ("int m = 1;", "1;", "2;", true),
        ] {
            let text = |before: &str| {
                format!(
                    "public class Main {{ static int n, far = 1; static Object any = 2L; int outer;
public static void main(String[] args) {{ new Main().new Inner().go(); }}
class Inner {{ void go() {{\n{before}
java.util.stream.Stream.of(1).forEach(it -> {{ assert it > 0; System.out.println(it + n + outer); }});
}} }} }}"
                )
            };
            result(session, &[("Main.java", &text(before))]);
            let edited = text(&before.replace(from, to));
            let (made, seen) = result(session, &[("Main.java", &edited)]);
            let expected = result(&mut whole, &[("Main.java", &format!("{edited}// {to}{from}"))]);
            assert_eq!(seen, expected.1, "{before}");
            assert!(!is_kept || made == Made::Spliced, "{before}");
        }
    });
}

fn with_two(statement: &str, end: &str) -> String {
    let mut places = vec![Vec::new(); MAIN.matches('§').count()];
    places[4].push(statement.to_owned());
    fill(MAIN, &places) + end
}

fn is_moved(session: &mut Session) -> bool {
    session.until(|event| match event {
        Event::Moved { .. } => Some(true),
        Event::Started { .. } => Some(false),
        _ => None,
    })
}

#[test]
fn a_comment_restarts_nothing_before_a_splice_or_after_it() {
    on_each_jdk(|session| {
        session.sandbox.write("Helper.java", fill(HELPER, &[Vec::new()]));
        let mut edit = |statement, end| {
            let made = session.edit(&[("Main.java", &with_two(statement, end))]).made;
            (made, is_moved(session))
        };
        assert_eq!(edit("\nif (n > 0) show(\"a\");", ""), (Made::Whole, false));
        assert_eq!(edit("\n\nif (n > 0) /* why */ show(\"a\");", ""), (Made::Spliced, true));
        assert_eq!(edit("show(\"b\");", ""), (Made::Spliced, false));
        assert_eq!(edit("show(\"b\"); // why", ""), (Made::Spliced, true));
        let same = session.snapshot(&[("Main.java", &with_two("show(\"b\"); // why", ""))]);
        assert_eq!(session.submit(same, Then::Swap).made, Made::Confirmed);
        let outside = session.edit(&[("Main.java", &with_two("show(\"b\");", "// end"))]);
        assert_eq!((outside.made, is_moved(session)), (Made::Whole, true));
    });
}

#[test]
fn a_pause_brings_a_whole_compile_that_puts_right_what_a_splice_cannot_know() {
    on_each_jdk(|session| {
        session.sandbox.write("Helper.java", fill(HELPER, &[Vec::new()]));
        session.sandbox.write("Extra.java", "class Extra { static int one = 1; }");
        let sources = |compiled: Compiled| (compiled.made, compiled.sources.len());
        let mut check =
            |statement| sources(session.check(&[("Main.java", &with_two(statement, ""))]));
        assert_eq!(check("show(Extra.one);"), (Made::Whole, 3));
        assert_eq!(check("show(1);"), (Made::Spliced, 3));
        let next =
            |event| if let Event::Compiled(compiled) = event { Some(compiled) } else { None };
        assert_eq!(sources(session.until(next)), (Made::Whole, 2));
    });
}

#[test]
fn a_changed_neighbour_and_a_full_run_each_take_a_whole_compile() {
    on_each_jdk(|session| {
        let helper = |code: &str| fill(HELPER, &[vec![code.to_owned()]]);
        session.sandbox.write("Helper.java", helper(""));
        let made = |session: &mut Session, statement, then| {
            session.submit(session.snapshot(&[("Main.java", &with_two(statement, ""))]), then).made
        };
        assert_eq!(made(session, "show(1);", Then::Nothing), Made::Whole);
        assert_eq!(made(session, "show(2);", Then::Nothing), Made::Spliced);
        session.sandbox.write("Helper.java", helper("Main.show(0);"));
        assert_eq!(made(session, "show(3);", Then::Nothing), Made::Whole);
        let full = session.full_run(false);
        assert_eq!(made(session, "show(4);", full), Made::Whole);
    });
}
