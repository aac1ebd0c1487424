//! Trials, among the live runs of an interactive engine.

use std::time::Instant;

use jlive::engine::{Event, Input, Invocation, Request, Then, Trial, TrialEvent, Trials};
use jlive::protocol::TYPING_PAUSE;

use crate::session::{Session, on_each_jdk_with};
use crate::support::program;

/// It prints `word`, its argument, its process and the size of its input.
fn reporter(word: &str) -> String {
    program(&format!(
        "if (args.length > 0) System.out.print(\"{word} \" + args[0] + \" \" \
         + new File(\"/proc/self\").getCanonicalFile().getName() + \" \" + System.in.readAllBytes().length);"
    ))
}

fn trials(sizes: &[usize]) -> Vec<Trial> {
    let trial = |(index, &size): (usize, _)| Trial {
        input: vec![b'x'; size].into(),
        arguments: vec![index.to_string()],
        most_output: 1000,
    };
    sizes.iter().enumerate().map(trial).collect()
}

fn round(session: &mut Session) -> u64 {
    session.until(|event| match event {
        Event::Trial(TrialEvent::Round { round, .. }) => Some(round),
        _ => None,
    })
}

/// The words that the next trial prints.
fn tried(session: &mut Session) -> Vec<String> {
    let output = session.until(|event| match event {
        Event::Trial(TrialEvent::Tried { tried, .. }) => Some(tried.output),
        _ => None,
    });
    String::from_utf8_lossy(&output).split(' ').map(String::from).collect()
}

#[test]
fn trials_share_a_jvm_start_with_the_chosen_and_are_made_once_for_each_behaviour() {
    on_each_jdk_with(
        |settings| settings.interactive = true,
        |session| {
            let follows_live = Some(session.sandbox.path("Main.java"));
            session.engine.set_trials(Trials {
                id: 0,
                trials: trials(&[1, 2, 600_000]),
                follows_live,
            });
            session.engine.try_first(1);
            session.edit(&[("Main.java", &reporter("old"))]);
            let first = round(session);
            let reports = [(); 3].map(|()| tried(session));
            let process = reports[0][2].as_str();
            let expected = [("1", "2"), ("0", "1"), ("2", "600000")];
            assert_eq!(reports, expected.map(|(index, size)| ["old", index, process, size]));

            session.edit(&[("Main.java", &format!("// a comment\n{}", reporter("old")))]);
            assert_eq!(round(session), first);
            session.edit(&[("Main.java", &reporter("new"))]);
            assert_ne!(round(session), first);
            assert_eq!(tried(session)[..3], ["new", "1", process]);
        },
    );
}

#[test]
fn a_large_trial_waits_for_a_pause_in_typing_even_if_it_is_the_chosen_one() {
    on_each_jdk_with(
        |settings| settings.interactive = true,
        |session| {
            let follows_live = Some(session.sandbox.path("Main.java"));
            session.engine.set_trials(Trials { id: 0, trials: trials(&[40_000]), follows_live });
            for word in ["cold", "warm"] {
                let edited = Instant::now();
                session.edit(&[("Main.java", &reporter(word))]);
                assert_eq!(tried(session)[0], word);
                assert!(word == "cold" || edited.elapsed() >= TYPING_PAUSE);
            }
        },
    );
}

#[test]
fn another_program_is_tried_while_the_live_run_waits_and_leaves_that_alone() {
    on_each_jdk_with(
        |settings| settings.interactive = true,
        |session| {
            session.engine.set_trials(Trials { trials: trials(&[5]), ..Trials::default() });
            session.start("System.out.print(new Scanner(System.in).nextInt() + 1);");
            let snapshot = session.snapshot(&[("Main.java", &reporter("other"))]);
            let then = Then::Trials(Invocation::default());
            session.engine.submit(Request { revision: 7, snapshot, then });
            assert_eq!(tried(session)[..2], ["other", "0"]);
            session.engine.input(Input::Line("41".into()));
            session.until(|event| matches!(event, Event::Finished { .. }).then_some(()));
            assert!(session.output.ends_with("42"), "{}", session.output);
        },
    );
}
