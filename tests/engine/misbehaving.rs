//! Programs that misbehave end with a clear outcome, and the next one works.

use std::time::Duration;

use jlive::engine::{Event, Settings};
use jlive::program::{Ending, Limits};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rustix::process::Signal;

use crate::session::{Session, on_each_jdk, on_each_jdk_with};
use crate::support::processes::{children, is_running, signal, wait_until};
use crate::support::{JLIVE, Sandbox, jdks};

fn short_limit(settings: &mut Settings) {
    settings.live_limits.time = Some(Duration::from_millis(1500));
}

/// Uses what a stopped thread would leave broken.
fn next_one_works(session: &mut Session) {
    session.dice += 1;
    let body = r#"System.out.print(String.format("%d", new Scanner("7").nextInt()));"#;
    assert_eq!(session.output_of(body), "7");
}

#[test]
fn endless_programs_time_out_at_their_line() {
    on_each_jdk_with(short_limit, |session| {
        for body in [
            "while (true) {}",
            "while (true) { try { while (true) {} } catch (Throwable t) {} }",
            "while (true) System.out.println(\"flood\");",
            "long n = 0; for (int i = 0; i < 2e9; i++) for (int j = 0; j < 2000000000; j++) n += i ^ j; System.out.print(n);",
            "new CountDownLatch(1).await();",
            "java.nio.channels.Pipe.open().source().read(java.nio.ByteBuffer.allocate(1));",
            "new Thread(() -> { while (true) {} }).start();",
        ] {
            let outcome = session.run(body);
            assert_eq!(
                (outcome.ending, outcome.place.map(|place| place.line)),
                (Ending::Timeout, Some(3)),
                "{body}"
            );
        }
        let outcome = session.run("Executors.newFixedThreadPool(1).submit(() -> {});");
        assert!(outcome.message.starts_with("main has ended, but other threads"), "{outcome:?}");
    });
}

#[test]
fn sleeping_and_waiting_do_not_count() {
    on_each_jdk_with(short_limit, |session| {
        session.start("new Thread(() -> { try { Thread.sleep(1800); System.out.print(\"late\"); } catch (Exception e) {} }).start(); System.in.read();");
        session.prints("late");
        session.engine.input(jlive::engine::Input::End);
        session.until(|event| matches!(event, Event::Finished { outcome, .. } if outcome.ending == Ending::Exited(0)).then_some(()));
        if session.jdk.version >= 21 {
            session.output_of("Thread.startVirtualThread(() -> { try { Thread.sleep(1800); } catch (Exception e) {} }).join();");
        }
    });
}

#[test]
fn each_other_way_to_end_has_its_outcome() {
    let small_heap = |settings: &mut Settings| {
        settings.live_limits =
            Limits { time: Some(Duration::from_secs(60)), memory: Some(48 << 20) };
    };
    on_each_jdk_with(small_heap, |session| {
        for (body, ending, words) in [
            ("main(args);", Ending::Threw, "-Xss"),
            (
                "try { main(args); } catch (StackOverflowError e) { String.format(\"%d\", 1); }",
                Ending::Exited(0),
                "",
            ),
            (
                "var all = new ArrayList<int[]>(); while (true) all.add(new int[9999]);",
                Ending::OutOfMemory,
                "48 MB",
            ),
            (
                "while (true) new Thread(() -> java.util.concurrent.locks.LockSupport.parkNanos(Long.MAX_VALUE)).start();",
                Ending::OutOfMemory,
                "256 threads",
            ),
            (
                "try { System.exit(7); } finally { System.out.print(\"no\"); }",
                Ending::Exited(7),
                "",
            ),
            (
                "try { args = new String[99_000_000]; } catch (OutOfMemoryError e) {}",
                Ending::OutOfMemory,
                "48 MB",
            ),
            ("Runtime.getRuntime().halt(9);", Ending::Exited(9), ""),
            (
                "var t = new Thread(() -> { while (true) System.out.print(\"\"); }); t.setDaemon(true); t.start();",
                Ending::Exited(0),
                "",
            ),
            (
                "class K { static int x = 1 / \"\".length(); } K.x++;",
                Ending::Threw,
                "ExceptionInInitializerError",
            ),
            (
                "var f = Class.forName(\"sun.misc.Unsafe\").getDeclaredField(\"theUnsafe\"); f.setAccessible(true);\
                 f.getType().getMethod(\"putAddress\", long.class, long.class).invoke(f.get(null), 0, 0);",
                Ending::Crashed(libc::SIGABRT),
                "the JVM crashed",
            ),
        ] {
            let outcome = session.run(body);
            // Which signal a crash ends with differs between JDKs.
            let ended = if let Ending::Crashed(_) = outcome.ending {
                Ending::Crashed(libc::SIGABRT)
            } else {
                outcome.ending
            };
            assert!(ended == ending && outcome.message.contains(words), "{body}: {outcome:?}");
            next_one_works(session);
        }
        assert_eq!(
            std::fs::read_dir(session.sandbox.folder()).unwrap().count(),
            0,
            "no crash log is left"
        );
    });
}

#[test]
fn a_heap_that_fills_slowly_is_not_a_timeout() {
    on_each_jdk_with(
        |settings| settings.live_limits = Limits { time: None, memory: Some(48 << 20) },
        |session| {
            let body = "class K { static List<Object> all = new LinkedList<>(); } while (true) K.all.add(new Object());";
            assert_eq!(session.run(body).ending, Ending::OutOfMemory);
            next_one_works(session);
        },
    );
}

#[test]
fn cutting_a_run_short_never_breaks_a_later_one() {
    const BUSY: [&str; 5] = [
        "while (true) System.out.println(String.format(\"old %d\", new Scanner(\"1\").nextInt()));",
        "System.out.print(\"old\"); try { new Scanner(System.in).next(); } finally { System.out.print(\"old\"); }",
        "while (true) try { System.out.print(\"old\"); System.in.read(); } catch (Throwable t) {}",
        "System.out.print(\"old\"); Thread.sleep(99999);",
        "System.out.println(\"old \" + java.time.LocalDate.now().format(java.time.format.DateTimeFormatter.ISO_DATE));",
    ];
    on_each_jdk_with(
        |settings| settings.interactive = true,
        |session| {
            let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
            for round in 0..20 {
                session.start(BUSY[round % BUSY.len()]);
                if random.next_u32().is_multiple_of(2) {
                    session.prints("old");
                }
                next_one_works(session);
            }
        },
    );
}

#[test]
fn workers_that_are_killed_as_they_boot_are_replaced_but_not_for_ever() {
    let jdk = jdks().remove(0);
    let tools = Sandbox::new(&jdk);
    // A worker uses up one of these files, if there is any, and is then killed.
    let (doomed, starter) = (tools.folder().join("doomed"), tools.folder().join("starter"));
    let script = "for it in \"${0%/*}\"/doomed/*; do rm \"$it\" 2>/dev/null && kill -9 $$; done";
    // Another process writes it, as a child that inherited its descriptor would keep it from running.
    let source = tools.write("source", format!("#!/bin/sh\n{script}\nexec '{JLIVE}' \"$@\"\n"));
    assert!(tools.command("install").args([&source, &starter]).status().unwrap().success());
    let doom = |count| (0..count).for_each(|n| drop(tools.write(format!("doomed/{n}"), "")));
    let session = &mut Session::new(jdk, |settings| settings.executable = Some(starter.clone()));
    doom(8);
    next_one_works(session);
    assert_eq!(doomed.read_dir().unwrap().count(), 0);

    // This takes its runner with it, and such an engine keeps no spare.
    assert_eq!(session.run("Runtime.getRuntime().halt(3);").ending, Ending::Exited(3));
    doom(8);
    next_one_works(session);
    assert_eq!(session.run("Runtime.getRuntime().halt(3);").ending, Ending::Exited(3));
    doom(20);
    session.start("");
    assert_eq!(
        session.failure(),
        "cannot start a JVM for the program: the JVM was ended by SIGKILL"
    );
    assert_eq!(doomed.read_dir().unwrap().count(), 8);
}

#[test]
fn killed_workers_are_replaced() {
    on_each_jdk(|session| {
        session.start("System.out.println(ProcessHandle.current().pid()); Thread.sleep(99999);");
        session.prints("\n");
        signal(session.output.trim().parse().unwrap(), Signal::KILL);
        assert_eq!(session.finished().ending, Ending::Crashed(libc::SIGKILL));

        // The runner's siblings were all started by this engine's thread.
        let runner = session.runner();
        let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
        let lists = threads
            .filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
        let workers = lists
            .into_iter()
            .find(|list| list.split(' ').any(|pid| pid == runner.to_string()))
            .unwrap();
        let workers: Vec<u32> =
            workers.split_whitespace().map(|pid| pid.parse().unwrap()).collect();
        assert!(
            workers.len() >= 2
                && workers.iter().all(|pid| children(std::process::id()).contains(pid))
        );
        workers.iter().for_each(|&pid| signal(pid, Signal::KILL));
        wait_until("the workers are gone", || !workers.iter().any(|&pid| is_running(pid)));
        next_one_works(session);
    });
}
