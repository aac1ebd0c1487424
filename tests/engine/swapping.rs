//! Changing a full run's code while it runs.

use jlive::engine::{Event, Input, Then};
use jlive::program::{Ending, Swap};

use crate::session::{Session, on_each_jdk_with};
use crate::support::processes::is_running;
use crate::support::program;

/// Prints what `Worker.doit` returns for each line of input, with a count that a restart would lose.
const LOOP: &str = "var in = new Scanner(System.in); for (int turn = 1; ; turn++) { in.nextLine(); System.out.println(turn + Worker.doit() + \".\"); }";

fn interactive(test: impl Fn(&mut Session)) {
    on_each_jdk_with(|settings| settings.interactive = true, test);
}

fn worker(members: &str, result: &str) -> String {
    format!(
        "public class Worker {{ {members}\npublic static String doit() throws Exception {{ return {result}; }} }}"
    )
}

impl Session {
    fn swap(&mut self, body: &str) -> Swap {
        self.submit(self.snapshot(&[("Main.java", &program(body))]), Then::Swap);
        self.until(|event| if let Event::Swap { result, .. } = event { Some(result) } else { None })
    }

    fn swap_worker(&mut self, text: &str) -> Swap {
        self.sandbox.write("Worker.java", text);
        self.swap(LOOP)
    }

    fn turn(&mut self, expected: &str) {
        self.engine.input(Input::Line(String::new()));
        self.prints(expected);
    }
}

fn done(method: &str) -> Swap {
    Swap::Done { methods: vec![method.to_owned()], called: false }
}

#[test]
fn bodies_are_swapped_and_the_state_stays() {
    interactive(|session| {
        let later =
            |word| format!("class Later {{ static String word() {{ return \"{word}\"; }} }}");
        session.sandbox.write("Later.java", later("old"));
        session.sandbox.write(
            "Worker.java",
            worker("static String unused() { return Later.word(); }", "\"a\""),
        );
        session.start_full(LOOP, false);
        session.turn("1a.");

        // Every kind of jump and frame moves when the call is marked.
        let busy = r#"new String(switch ("k") { case "j" -> "x"; case "k" -> { int n = 0;
            for (int i = 0; i < 3; i++) try { switch (i) { case 0: n++; case 1: n++; case 2: n /= 2 - i; } } catch (Exception e) { n += 10; }
            yield "b" + n; } default -> ""; }) + new StringBuilder(Math.random() < 2 ? "!" : "?")"#;
        let members = "static String unused() { return Later.word(); }";
        assert_eq!(session.swap_worker(&worker(members, busy)), done("Worker.doit"));
        session.engine.input(Input::Line(String::new()));
        session.until(|event| matches!(event, Event::Called { .. }).then_some(()));
        session.prints("2b12!.");
        assert_eq!(
            session.swap_worker(&format!("// why\n{}", worker(members, busy))),
            Swap::Unchanged
        );

        session.sandbox.write("Later.java", later("newer"));
        session.sandbox.write("Fresh.java", later("fresh").replace("Later", "Fresh"));
        assert!(matches!(
            session.swap_worker(&worker(members, "Later.word() + Fresh.word()")),
            Swap::Done { .. }
        ));
        session.turn("3newerfresh.");
    });
}

#[test]
fn what_cannot_be_swapped_is_named_and_changes_nothing() {
    interactive(|session| {
        let members = "static final int MAX = 1; static int n = \"\".length(); int size = 1; static java.util.function.Supplier<String> a, b;
            @Deprecated(since = \"1\") static void make() { a = () -> \"a\"; b = () -> \"b\"; }";
        let original = worker(members, "\"same\"");
        session.sandbox.write("Worker.java", &original);
        session.start_full(LOOP, false);
        session.turn("1same.");
        for (from, to, reason) in [
            ("int size", "int more; int size", "the field Worker.more was added"),
            ("int size", "void other() {} int size", "the method Worker.other was added"),
            ("size = 1", "size = 22", "a constructor or field initialiser of Worker changed"),
            ("\"\".length()", "\"xy\".length()", "a static initialiser of Worker changed"),
            ("MAX = 1", "MAX = 333", "the constant Worker.MAX changed"),
            ("static void make", "private static void make", "a declaration in Worker changed"),
            (
                "a = () -> \"a\";",
                "a = () -> \"a\"; a = () -> \"c\";",
                "a lambda in Worker was added, removed or moved",
            ),
            (
                "a = () -> \"a\"; b = () -> \"b\";",
                "b = () -> \"b\";  a = () -> \"a\";",
                "Worker.make changed along with a lambda in it",
            ),
            ("\"1\"", "\"22\"", "an annotation in Worker changed"),
            ("int size", "@Deprecated int size", "an annotation in Worker changed"),
            ("int size", "class Inner {} int size", "a nested class was added or removed"),
        ] {
            let edited = original.replace(from, to).replace("same", "other");
            assert_eq!(session.swap_worker(&edited), Swap::Refused(reason.to_owned()));
        }
        session.sandbox.write("Worker.java", &original);
        assert_eq!(
            session.swap(&LOOP.replace("turn = 1", "turn = 2")),
            Swap::Refused("Main.main never returns".to_owned())
        );
        session.turn("2same.");
        assert_eq!(
            session.swap_worker(&original.replace("\"b\"", "\"new b\"")),
            done("a lambda in Worker.make")
        );
    });
}

#[test]
fn old_code_that_keeps_running_is_never_called_swapped() {
    interactive(|session| {
        let blocking = |word| {
            worker("", &format!("System.out.printf(\"in {word}\").toString() + System.in.read()"))
        };
        session.sandbox.write("Worker.java", blocking("a"));
        session.start_full(LOOP, false);
        session.turn("in a");
        assert_eq!(
            session.swap_worker(&blocking("bb")),
            Swap::Refused("Worker.doit is still running its old code".to_owned())
        );
    });
}

#[test]
fn a_loop_on_a_virtual_thread_is_seen_too() {
    interactive(|session| {
        let starts = [
            "Thread.startVirtualThread(Worker::spin).join();",
            "Executors.newVirtualThreadPerTaskExecutor().submit(Worker::spin).get();",
        ];
        for start in starts.iter().take(if session.jdk.version < 21 { 0 } else { 2 }) {
            let spinning = |word| {
                format!(
                    "class Worker {{ static void spin() {{ for (;;) {{ System.out.print(\"{word}\");
                    java.util.concurrent.locks.LockSupport.park(); }} }} }}"
                )
            };
            session.sandbox.write("Worker.java", spinning("old"));
            session.start_full(start, false);
            session.prints("old");
            session.sandbox.write("Worker.java", spinning("newer"));
            assert_eq!(session.swap(start), Swap::Refused("Worker.spin never returns".to_owned()));
        }
    });
}

#[test]
fn a_jar_can_be_overwritten_in_place() {
    interactive(|session| {
        let jar = |session: &Session, word: &str| {
            let lazy =
                format!("class Lazy {{ static String word() {{ return \"lazy {word}\"; }} }}");
            let text =
                worker("static int calls;", &format!("++calls == 2 ? Lazy.word() : \"{word}\""))
                    + &lazy;
            std::fs::read(session.sandbox.jar("built.jar", &[("Worker.java", &text)], &[])).unwrap()
        };
        let (first, second) = (jar(session, "a"), jar(session, "longer"));
        session.sandbox.write("lib/worker.jar", first);
        session.start_full(LOOP, false);
        session.turn("1a.");
        session.sandbox.write("lib/worker.jar", &second[..second.len() / 2]);
        session.turn("2lazy a.");
        session.sandbox.write("lib/worker.jar", second);
        assert!(
            matches!(session.swap(LOOP), Swap::Done { methods, .. } if methods == ["Lazy.word", "Worker.doit"])
        );
        session.turn("3longer.");
    });
}

#[test]
fn a_restart_runs_the_hooks_and_ends_the_children() {
    interactive(|session| {
        session.start_full(
            r#"Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print("hook")));
            Files.writeString(Path.of("own.txt"), "");
            var orphan = new ProcessBuilder("setsid", "sh", "-c", "trap '' TERM; sleep 999 & echo $!").start();
            System.out.println(new Scanner(orphan.getInputStream()).next()); System.in.read();"#,
            false,
        );
        let wrote = session
            .until(|event| if let Event::Wrote { file, .. } = event { Some(file) } else { None });
        assert_eq!(wrote, session.sandbox.path("own.txt"));
        session.prints("\n");
        let orphan = session.output.trim().parse().unwrap();
        session.submit_full("System.out.print(\"next\");", false);
        let stopped = session.until(|event| {
            if let Event::Finished { outcome, .. } = event { Some(outcome) } else { None }
        });
        assert_eq!(stopped.ending, Ending::Stopped(libc::SIGTERM));
        assert!(session.output.ends_with("hook") && !is_running(orphan), "{}", session.output);
        assert_eq!(session.ends_well(), "next");
        assert_eq!(session.swap(""), Swap::NotRunning);
    });
}

#[test]
fn new_literals_of_every_kind_keep_their_values() {
    interactive(|session| {
        let members = r#"@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface Tag { String value(); int size(); }
            @Tag(value = "shared", size = 99999) static int one = 1; static String none;
            static class Caller { public String toString() { return Arrays.toString(new Throwable().getStackTrace()).contains("jlive.support.Swapped") ? "ours" : "yours"; } }"#;
        let source =
            |members: &str, result: &str| format!("import java.util.*;{}", worker(members, result));
        session.sandbox.write("Worker.java", source(members, "\"a\""));
        session.start_full(LOOP, false);
        session.turn("1a.");
        let results = [
            (
                r#""é😀\0\ud800".codePoints().boxed().toList().toString()"#,
                "[233, 128512, 0, 55296]",
            ),
            (r#""" + ("new" == new String("new").intern())"#, "true"),
            (
                r#"" " + one * -70001 + " " + one * 0x8000_ffff_8000L + " " + one * -1.25f + " " + one * 0.1"#,
                " -70001 140741783289856 -1.25 0.1",
            ),
            (r#"":" + one + '|' + none + 2.5 + (long) one + new Caller()"#, ":1|null2.51yours"),
            (r#"("\1" + one + "\2x").replace('\1', '<').replace('\2', '>')"#, "<1>x"),
            // Each is also the name of something that the code uses.
            (
                r#""concat".concat("text").concat("Entry") + Map.Entry.class.getSimpleName()"#,
                "concattextEntryEntry",
            ),
            (
                r#"switch ("key") { case "key" -> { var local = "local"; yield local; } default -> "other"; }"#,
                "local",
            ),
        ];
        for (turn, (result, shown)) in (2..).step_by(2).zip(results) {
            assert_eq!(session.swap_worker(&source(members, result)), done("Worker.doit"));
            session.turn(&format!("{turn}{shown}."));
            session.turn(&format!("{}{shown}.", turn + 1));
        }
        let result = r#"Worker.class.getDeclaredField("one").getAnnotation(Tag.class).value().equals("shared")
            + ":" + Worker.class.getDeclaredField("one").getAnnotation(Tag.class).size() / (one * 99999)"#;
        assert_eq!(session.swap_worker(&source(members, result)), done("Worker.doit"));
        session.turn("16true:1.");
    });
}

#[test]
fn new_literals_do_not_pile_up_in_the_class() {
    // Only a private method of the JDK tells the size of a pool, and only to those who force it.
    const POOL_SIZE: &str = r#"var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe"); field.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) field.get(null);
        var trusted = java.lang.invoke.MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        var lookup = (java.lang.invoke.MethodHandles.Lookup) unsafe.getObject(unsafe.staticFieldBase(trusted), unsafe.staticFieldOffset(trusted));
        var pool = lookup.unreflect(Class.class.getDeclaredMethod("getConstantPool")).invoke(Worker.class);
        return lookup.unreflect(pool.getClass().getDeclaredMethod("getSize")).invoke(pool);"#;
    interactive(|session| {
        let members = format!(
            "static int one = 1; static Object size() {{ try {{ {POOL_SIZE} }} catch (Throwable e) {{ return e; }} }}"
        );
        let version = |n: u32| {
            let sum = format!("(long) (one * 10{n}000 + one * {n}L + one * {n}.25f + one * {n}.5)");
            worker(
                &members,
                &format!(r#"" has " + size() + "; v{n}" + "-{n}".strip() + ':' + {sum}"#),
            )
        };
        session.sandbox.write("Worker.java", version(2));
        session.start_full(LOOP, false);
        session.turn("v2-2:102006.");
        let sizes = Vec::from_iter((3..8).map(|n| {
            assert_eq!(session.swap_worker(&version(n)), done("Worker.doit"));
            session.turn(&format!("v{n}-{n}:{}.", 100_000 + 1003 * n));
            let size = session.output.rsplit(" has ").next().unwrap().split(';').next().unwrap();
            size.parse::<u32>().unwrap()
        }));
        assert_eq!(sizes, [sizes[0]; 5]);
    });
}
