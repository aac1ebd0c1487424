//! Full runs on a terminal of their own.

use jlive::engine::{Answers, Event, Input};
use jlive::program::Ending;

use crate::session::on_each_jdk;
use crate::support::processes::{is_running, wait_until};
use crate::support::program;

#[test]
fn a_full_run_has_a_console_and_real_effects() {
    on_each_jdk(|session| {
        session.start_full(
            r#"String line = new Scanner(System.in).nextLine();
            char[] secret = System.console().readPassword("Secret? ");
            Files.writeString(Path.of("out.txt"), line.length() + new String(secret) + System.in.read());"#,
            false,
        );
        session.answer(&"\u{3}é".repeat(5000));
        session.prints("Secret? ");
        session.engine.input(Input::Line("hunter".into()));
        session.prints("Secret? \r\n");
        session.engine.input(Input::End);
        session.until(|event| matches!(event, Event::Finished { .. }).then_some(()));
        assert!(!session.output.contains("hunter"));
        assert_eq!(
            std::fs::read_to_string(session.sandbox.path("out.txt")).unwrap(),
            "10000hunter-1"
        );
    });
}

#[test]
fn a_password_is_asked_for_as_a_secret() {
    on_each_jdk(|session| {
        session.start_full("System.console().readPassword(); System.console().readLine();", false);
        assert!(session.waits());
        session.engine.input(Input::Line("hunter".into()));
        assert!(!session.waits());
    });
}

#[test]
fn a_full_run_can_replay_the_answers() {
    on_each_jdk(|session| {
        session.engine.set_answers(
            session.sandbox.path("Main.java"),
            Answers { lines: vec!["20".into()], ended: false },
        );
        session.start_full(
            "var in = new Scanner(System.in); System.out.print(in.nextInt() + in.nextInt());",
            true,
        );
        session.answer("22");
        assert_eq!(session.ends_well(), "20\r\n22\r\n42");
    });
}

#[test]
fn edits_only_compile_until_it_is_stopped_with_its_children() {
    on_each_jdk(|session| {
        session.start_full(
            r#"Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print("hook")));
            System.out.println(new ProcessBuilder("sleep", "999").start().pid()); Thread.sleep(999999);"#,
            false,
        );
        session.prints("\n");
        let child = session.output.trim().parse().unwrap();
        session.edit(&[("Main.java", &program("System.out.print(1);"))]);
        session.engine.stop(libc::SIGINT);
        assert_eq!(session.finished().ending, Ending::Stopped(libc::SIGINT));
        assert!(session.output.ends_with("hook"), "{}", session.output);
        wait_until("the child has gone", || !is_running(child));
    });
}

#[test]
fn a_missing_file_is_reported_with_its_folder() {
    on_each_jdk(|session| {
        for (full, open) in [
            (true, "new FileReader(\"gone\")"),
            (false, "Files.size(Path.of(\".\")); Files.lines(Path.of(\"gone\"))"),
        ] {
            let body = format!("try {{ {open}; }} catch (IOException e) {{}}");
            if full {
                session.start_full(&body, false)
            } else {
                session.start(&body)
            }
            let missing = session.until(|event| match event {
                Event::MissingFile { name, folder, .. } => Some((name, folder)),
                Event::Finished { .. } => panic!("it was not reported"),
                _ => None,
            });
            assert_eq!(missing, ("gone".to_owned(), session.sandbox.folder()));
            session.ends_well();
        }
    });
}
