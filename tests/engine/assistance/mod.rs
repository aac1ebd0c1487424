//! Questions about Java. In each fixture, `$0` marks the cursor.

mod completion;
mod lookup;
mod rename;

use std::fs;

use jlive::engine::{Event, cache_folder};
use jlive::program::{Ask, Help, Question};
use jlive::text::LineIndex;

use crate::session::Session;
use crate::support::jdks;

/// Its parts are files: the first is `Main.java`, and each other starts with `//- ` and its name.
/// One that starts that way itself names the first. The first is open, and the rest are saved.
fn question(session: &Session, fixture: &str, ask: Ask) -> Question {
    let named = fixture.strip_prefix("//- ").map_or(format!("Main.java\n{fixture}"), String::from);
    let mut files = named.split("\n//- ").map(|part| part.split_once('\n').unwrap());
    let (name, marked) = files.next().unwrap();
    // Each fixture has a folder to itself.
    let folder = tempfile::tempdir_in(session.sandbox.folder()).unwrap().keep();
    files.for_each(|(name, text)| drop(session.sandbox.write(folder.join(name), text)));
    let (path, text) = (folder.join(name), marked.replace("$0", ""));
    let at = LineIndex::new(&text).position(marked.find("$0").unwrap());
    Question { snapshot: session.snapshot(&[(path.to_str().unwrap(), &text)]), at, ask }
}

fn answer(session: &mut Session, question: Question) -> Help {
    session.engine.ask(0, question);
    session.until(|event| if let Event::Helped { help, .. } = event { Some(help) } else { None })
}

fn ask(session: &mut Session, fixture: &str, ask: Ask) -> Help {
    answer(session, question(session, fixture, ask))
}

/// A program whose `main` has `body`, on line 4.
fn in_main(body: &str) -> String {
    format!(
        "import java.util.*; import java.util.stream.*;\nclass Main {{\n  \
         public static void main(String[] args) {{\n    {body}\n  }}\n  \
         static int twice(int n) {{ return 2 * n; }}\n}}"
    )
}

/// Fails with every row whose `found` is not what it expects.
fn check_all<T: AsRef<str>>(rows: &[(T, &str)], mut found: impl FnMut(&str, &str) -> String) {
    let mut wrong = String::new();
    for (fixture, expected) in rows {
        let (fixture, found) = (fixture.as_ref(), found(fixture.as_ref(), expected));
        if found != *expected {
            wrong += &format!("\n{fixture}\n  expected: {expected}\n     found: {found}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_newest_question_of_each_kind_is_answered() {
    let session = &mut Session::new(jdks().remove(0), |_| {});
    let fixture = in_main("twice(args.$0);");
    // All of these wait while the worker starts, or while it answers the first.
    for id in 0..20 {
        let ask = if id % 2 == 0 { Ask::Completions } else { Ask::Signatures };
        session.engine.ask(id, question(session, &fixture, ask));
    }
    let mut answered = Vec::new();
    while answered.last().is_none_or(|(id, _)| *id != 19) {
        answered.push(session.until(|event| match event {
            Event::Helped { id, help } => Some((id, help)),
            _ => None,
        }));
    }
    let last = &answered[answered.len() - 2..];
    assert!(matches!(last, [(18, Help::Completions(_)), (19, Help::Signatures(_))]), "{last:?}");
    assert!(answered.len() < 20);
}

#[test]
fn a_question_that_javac_is_stuck_on_holds_up_no_compile() {
    // javac follows each of the 2^50 ways up from the last of these.
    let level = |n| ["A", "B"].map(|it| format!("interface {it}{} extends A{n}, B{n} {{}}", n + 1));
    let stuck = (0..50).flat_map(level).collect::<String>()
        + "interface A0 {} interface B0 {} class Main { void f(A50 a) { Runnable r = a; $0 } }";
    let session = &mut Session::new(jdks().remove(0), |_| {});
    session.engine.ask(0, question(session, &stuck, Ask::Completions));
    assert_eq!(session.output_of("System.out.print(1);"), "1");
    let help = session
        .until(|event| if let Event::Helped { help, .. } = event { Some(help) } else { None });
    assert_eq!(help, Help::Refused("javac found no answer in 10 s".into()));
    assert_eq!(session.output_of("System.out.print(2);"), "2");
    assert!(matches!(ask(session, &in_main("args.$0"), Ask::Completions), Help::Completions(_)));
}

#[test]
fn the_list_of_the_jdks_classes_is_kept_and_mended() {
    let jdk = &jdks()[0];
    let file = cache_folder(&jlive::jdk::Jdk::find(Some(&jdk.home)).unwrap()).unwrap();
    let file = file.join("class-index");
    let knows_scanner = |session: &mut Session| {
        let help = ask(session, "class Main { $0 }", Ask::Completions);
        matches!(help, Help::Completions(all) if all.items.iter().any(|it| it.name == "Scanner"))
    };
    let session = &mut Session::new(jdk.clone(), |_| {});
    session.check(&[("Main.java", "")]);
    fs::write(&file, "damaged, but longer than the hash that it should start with").unwrap();
    assert!(knows_scanner(session));
    assert!(fs::metadata(&file).unwrap().len() > 100_000);
    assert!(knows_scanner(&mut Session::new(jdk.clone(), |_| {})));
}
