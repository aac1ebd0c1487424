//! A policy's class lists, for every way that code can come to run.

use jlive::config::{ClassLists, Policy};
use jlive::engine::{Compiled, Event, Input, Then};
use jlive::program::{Diagnostic, Ending, Entry};

use crate::session::{Session, on_each_jdk_with};
use crate::support::program;

fn under(allow: Option<&[&str]>, deny: &[&str], test: impl Fn(&mut Session)) {
    let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
    let classes = ClassLists { allow: allow.map(names), deny: names(deny) };
    let policy = Policy { classes, ..Policy::default() };
    on_each_jdk_with(
        |settings| (settings.policy, settings.interactive) = (Some(policy.clone()), true),
        test,
    );
}

/// Each as its line, the text that it underlines, and the class that it names.
fn breaches(compiled: &Compiled) -> Vec<String> {
    let describe = |found: &Diagnostic| {
        assert_eq!(
            (found.code.as_str(), &compiled.entry),
            (Diagnostic::REFUSED, &Entry::Broken),
            "{found:#?}"
        );
        let columns = found.start.column as usize - 1..found.end.column as usize - 1;
        let class = found.message.strip_prefix("the policy does not allow ").unwrap();
        format!("{} {} {class}", found.at.line, &found.source_line[columns])
    };
    compiled.diagnostics.iter().map(describe).collect()
}

const SUGAR: &str = r#"
import java.util.List;
public class Main {
    interface Job { int of(int n); }
    sealed interface Shape permits Dot, Box {}
    record Dot(int x, String name) implements Shape {}
    record Box(Dot corner) implements Shape {}
    enum Size { SMALL, LARGE { int weight() { return 2; } }; int weight() { return 1; } }
    static class Door implements AutoCloseable { public void close() {} }
    @interface Note {}
    class Inner { Main outer = Main.this; }
    int twice(int n) { return 2 * n; }
    public static void main(String[] args) {
        Main main = new Main();
        Job lambda = n -> n + args.length, bound = main::twice;
        String text = "a" + lambda.of(1) + new Dot(1, "d") + main.new Inner() + Size.valueOf("SMALL");
        Integer boxed = bound.of(2);
        int total = boxed + switch (text) { case "a" -> 1; default -> 2; };
        total += switch (Size.values()[0]) { case SMALL -> 1; case LARGE -> 2; };
        for (var item : List.of(1, "two", 3.0, 4, 5, 6, 7, 8, 9, 10, 11)) text += item;
        try (Door door = new Door()) { assert total > 0 : text; } finally { total++; }
        synchronized (main) { text += new int[] {total}.clone().length; }
        Shape shape = new Box(new Dot(1, ""));
        // PATTERNS
    }
}"#;

#[test]
fn what_javac_generates_and_the_users_own_classes_never_count() {
    under(Some(&["java.util.List", "java.lang.AutoCloseable"]), &[], |session| {
        let patterns = "total += switch (shape) { case Box(Dot(int x, var name)) when x > 0 -> x; \
                        case Box box -> 0; case Dot dot -> 1; };";
        let text =
            SUGAR.replace("// PATTERNS", if session.jdk.version >= 21 { patterns } else { "" });
        assert_eq!(breaches(&session.check(&[("Main.java", &text)])), [""; 0]);
        session.start_files(&[("Main.java", &text)]);
        session.ends_well();
    });
}

#[test]
fn a_breach_is_an_error_where_the_class_is_used() {
    let deny = [
        "java.lang.Thread",
        "java.lang.Runnable",
        "java.lang.StringBuilder",
        "java.util.Objects",
        "java.util.Iterator",
        "java.util.Map",
        "java.net",
    ];
    under(None, &deny, |session| {
        for (body, expected) in [
            ("Thread.sleep(1);", &["3 Thread java.lang.Thread"][..]),
            ("Thread t = null;\nt.start();", &["4 start java.lang.Thread"]),
            ("List.of(1,\n  new Thread());", &["4 Thread java.lang.Thread"]),
            ("Callable<Object> c = Thread::currentThread;", &["3 Thread java.lang.Thread"]),
            ("Callable<Object> c = Thread::new;", &["3 Thread java.lang.Thread"]),
            (
                "Callable<Object> c = () -> {\nreturn new Thread(); };",
                &["4 Thread java.lang.Thread"],
            ),
            ("Object o = Thread.State.NEW;", &["3 State java.lang.Thread.State"]),
            ("Object o = URI.class;", &["3 URI java.net.URI"]),
            ("Object o = new Socket[1][1];", &["3 Socket java.net.Socket"]),
            ("Object o = 1; if (o instanceof URL) o = 2;", &["3 URL java.net.URL"]),
            (
                "try { main(args); }\ncatch (SocketException e) {}",
                &["4 SocketException java.net.SocketException"],
            ),
            ("\nclass Mine extends Thread {\nMine() {} }", &["4 Thread java.lang.Thread"]),
            ("\ninterface Mine extends Runnable {}", &["4 Runnable java.lang.Runnable"]),
            ("new StringBuilder();", &["3 StringBuilder java.lang.StringBuilder"]),
            ("Objects.requireNonNull(args);", &["3 requireNonNull java.util.Objects"]),
            ("var all = List.of().iterator();\nall.next();", &["4 next java.util.Iterator"]),
            (
                "Map.entry(1, 2)\n.getKey();",
                &["3 Map java.util.Map", "4 getKey java.util.Map.Entry"],
            ),
            ("var in = new Scanner(\"\"); for (var s : List.of()) in.next();", &[]),
            ("new ThreadLocal<>().get(); // Thread.sleep(1)", &[]),
        ] {
            assert_eq!(
                breaches(&session.edit(&[("Main.java", &program(body))])),
                expected,
                "{body}"
            );
        }
        let snippet = session.check(&[("try.jsh", "int n = 1\n\nThread.sleep(n)")]);
        assert_eq!(breaches(&snippet), ["3 Thread java.lang.Thread"]);
    });
}

#[test]
fn a_class_that_is_found_by_name_or_swapped_in_is_checked_before_it_runs() {
    under(None, &["java.lang.Thread"], |session| {
        let late = "public class Late { static { System.out.print(\"ran\");\nThread.yield(); } }";
        let late = session.sandbox.write("Late.java", late);
        let body =
            "try { Class.forName(\"La\" + \"te\".trim()); } finally { System.out.print(\"on\"); }";
        for is_full in [false, true] {
            if is_full {
                session.start_full(body, false)
            } else {
                session.start(body)
            }
            let outcome = session.finished();
            let place = outcome.place.map(|place| (place.file, place.line));
            assert_eq!((outcome.ending, place), (Ending::Refused, Some((late.clone(), 2))));
            assert_eq!(session.output, "");
        }

        let worker = |body| format!("class Worker {{ static String word() {{ {body} }} }}");
        let body = "var in = new Scanner(System.in); while (true) System.out.println(in.nextLine() + Worker.word());";
        session.sandbox.write("Worker.java", worker("return \"old\";"));
        session.start_full(body, false);
        session.answer("1");
        session.prints("1old");
        session.sandbox.write("Worker.java", worker("return \"\" + new Thread();"));
        let swapped =
            session.submit(session.snapshot(&[("Main.java", &program(body))]), Then::Swap);
        assert_eq!(breaches(&swapped), ["1 Thread java.lang.Thread"]);
        session.engine.input(Input::Line("2".into()));
        session.prints("2old");
        session.engine.input(Input::End);
        session.until(|event| matches!(event, Event::Finished { .. }).then_some(()));
    });
}
