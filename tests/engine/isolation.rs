//! No run sees what an earlier one left, and yet ordinary programs share one warm JVM.

use jlive::program::Ending;

use crate::session::on_each_jdk;
use crate::support::program;

const WITNESS: &str = r#"
    class Count { static int runs; }
    var pool = Executors.newSingleThreadExecutor();
    Thread self = Thread.currentThread();
    System.out.println(++Count.runs + " " + self + " " + self.getId() + " " + Thread.activeCount());
    System.out.println(new Thread().getName() + " " + pool.submit(() -> Thread.currentThread().getName()).get());
    pool.shutdown();
    System.out.println(System.getProperty("left") + " " + Locale.getDefault() + " " + TimeZone.getDefault().getID());
    System.err.println(Thread.getDefaultUncaughtExceptionHandler() + " " + self.isInterrupted());
    var out = new PrintStream(new FileOutputStream(FileDescriptor.out), true);
    out.println(FileDescriptor.in.valid() + " " + System.in.markSupported() + System.in.skip(0));"#;

const LITTER: [&str; 10] = [
    r#"System.setProperty("left", "over");"#,
    r#"System.getProperties().put("left", "over");"#,
    "Locale.setDefault(Locale.JAPAN); TimeZone.setDefault(TimeZone.getTimeZone(\"Asia/Tokyo\"));",
    "System.setOut(new PrintStream(OutputStream.nullOutputStream())); System.setErr(System.out);",
    "System.out.close(); System.err.close(); System.in.close();",
    "new Thread(); new Thread(); Executors.newCachedThreadPool().shutdown();",
    "Thread.currentThread().setName(\"other\"); Thread.currentThread().setPriority(1); Thread.currentThread().interrupt();",
    "class T extends Thread {} T.setDefaultUncaughtExceptionHandler((t, e) -> {});",
    "System.class.getMethod(\"set\" + \"Property\", String.class, String.class).invoke(null, \"left\", \"over\");",
    "var t = new Thread(() -> { try { Thread.sleep(99999); } catch (Exception e) {} }); t.setDaemon(true); t.start();",
];

#[test]
fn a_later_run_prints_what_java_does() {
    on_each_jdk(|session| {
        let file = session.sandbox.write("reference/Main.java", program(WITNESS));
        assert!(
            session
                .sandbox
                .tool("javac")
                .arg("-nowarn")
                .arg(&file)
                .output()
                .unwrap()
                .status
                .success()
        );
        let java =
            session.sandbox.tool("java").args(["-cp", "reference", "Main"]).output().unwrap();
        let first = session.output_of(WITNESS);
        let printed = String::from_utf8(java.stdout).unwrap();
        assert_eq!(
            first.lines().take(2).collect::<Vec<_>>(),
            printed.lines().take(2).collect::<Vec<_>>()
        );
        for litter in LITTER {
            session.output_of(litter);
            assert_eq!(session.output_of(WITNESS), first, "after {litter}");
        }
    });
}

#[test]
fn log_handlers_and_shutdown_hooks_are_each_runs_own() {
    on_each_jdk(|session| {
        for round in 0..2 {
            let output = session.output_of(&format!(
                r#"var log = java.util.logging.Logger.getGlobal();
                log.addHandler(new java.util.logging.ConsoleHandler());
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print("hook{round}")));
                Thread main = Thread.currentThread();
                new Thread(() -> {{ try {{ main.join(); System.out.print("last "); }} catch (Exception e) {{}} }}).start();
                System.out.print(log.getHandlers().length + " ");"#
            ));
            assert_eq!(output, format!("1 last hook{round}"));
        }
    });
}

#[test]
fn the_hundredth_run_of_an_ordinary_program_is_in_the_first_ones_jvm() {
    on_each_jdk(|session| {
        let runner = session.runner();
        let first = session.output_of(WITNESS);
        for _ in 0..99 {
            session.dice += 1;
            assert_eq!(session.output_of(WITNESS), first);
        }
        assert_eq!(session.runner(), runner);
    });
}

#[test]
fn an_exit_runs_nothing_more_and_keeps_the_jvm_where_it_can() {
    on_each_jdk(|session| {
        const DEEP: &str =
            "class D { static void go(int n) { if (n == 0) System.exit(7); go(n - 1); } }\n";
        for (body, printed, is_kept) in [
            ("System.exit(7);", "", true),
            (&format!("{DEEP}D.go(900);"), "", true),
            (&format!("{DEEP}D.go(9000);"), "", false),
            ("try { no(); }\nfinally { }\nSystem.exit(7);", "no", true),
            ("try { System.exit(7); } catch (Throwable e) { no(); }", "", false),
            (&format!("{DEEP}try {{\nD.go(900);\n}} finally {{ no(); }}"), "", false),
            ("new FutureTask<>(() -> System.exit(7), 0).run();", "", false),
            ("java.util.function.IntConsumer exit = System::exit; exit.accept(7);", "", false),
            ("class I { static { System.exit(7); } } new I();", "", false),
            (
                "Runtime.getRuntime().addShutdownHook(new Thread(() -> no())); System.exit(7);",
                "no",
                false,
            ),
            (
                "Thread.currentThread().setUncaughtExceptionHandler((t, e) -> no()); System.exit(7);",
                "",
                true,
            ),
            (
                "Thread main = Thread.currentThread();
                new Thread(() -> { try { main.join(); no(); } catch (Exception e) {} }).start();
                System.exit(7);",
                "",
                false,
            ),
            (
                "Thread main = Thread.currentThread();
                new Thread() { public void run() { try { main.join(); } catch (Exception e) {}
                System.exit(7); } }.start(); if (true) return;",
                "",
                false,
            ),
        ] {
            let first = session.output_of(WITNESS);
            let runner = session.runner();
            let body = format!("{body}\nno();").replace("no()", "System.out.print(\"no\")");
            assert_eq!(session.run(&body).ending, Ending::Exited(7), "{body}");
            assert_eq!(session.output, printed, "{body}");
            assert_eq!(session.output_of(WITNESS), first, "{body}");
            assert_eq!(session.runner() == runner, is_kept, "{body}");
        }
    });
}

#[test]
fn the_dice_change_only_when_asked() {
    on_each_jdk(|session| {
        let roll = |edit: u32| {
            format!(
                "int edit = {edit}; var cards = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)); Collections.shuffle(cards);
                for (Object one : List.of(Math.random(), new Random().nextLong(), new Random().nextLong(), cards,
                    ThreadLocalRandom.current().nextLong(), new SplittableRandom().nextLong())) System.out.println(one);"
            )
        };
        let first = session.output_of(&roll(1));
        assert_ne!(first.lines().nth(1), first.lines().nth(2));
        assert_eq!(session.output_of(&roll(2)), first);
        session.run("Runtime.getRuntime().halt(0);");
        assert_eq!(session.output_of(&roll(3)), first, "in another JVM");
        session.dice += 1;
        let other = session.output_of(&roll(3));
        assert!(other.lines().zip(first.lines()).all(|(new, old)| new != old), "{other}{first}");
    });
}

#[test]
fn output_keeps_one_order() {
    on_each_jdk(|session| {
        let body = r#"var raw = new FileOutputStream(FileDescriptor.out);
            for (int i = 0; i < 300; i++) { System.out.print("a"); System.err.print("b"); raw.write('c');
                raw.getChannel().write(java.nio.ByteBuffer.wrap("d".getBytes())); }
            new PrintStream("/dev/stdout").print("end");"#;
        assert_eq!(session.output_of(body), "abcd".repeat(300) + "end");
    });
}
