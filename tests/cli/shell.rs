//! Running a command to its end.

use std::io::Write;
use std::process::{Command, Stdio};

pub use crate::support::sandbox;
use crate::support::{self, Jdk, Sandbox};

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// As [`support::on_each_jdk`], with the JDK at hand.
pub fn on_each_jdk(test: impl Fn(&Sandbox, &Jdk)) {
    support::on_each_jdk(|sandbox| test(sandbox, &sandbox.jdk));
}

pub fn feed(command: &mut Command, input: &str) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // It need not read all of it.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub fn jlive(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    feed(sandbox.jlive().args(arguments), "")
}

/// What `jlive run ARGUMENTS` prints. It must end well, and a live run must agree.
pub fn prints(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let [full, live] =
        [&["run"][..], &["run", "--live"]].map(|run| jlive(sandbox, &[run, arguments].concat()));
    assert_eq!((full.status, full.err.as_str()), (0, ""), "{arguments:?}");
    assert_eq!(live, full, "{arguments:?}");
    full.out
}

impl Ran {
    #[track_caller]
    pub fn fails(&self, status: i32, words: &str) {
        assert!(self.status == status && self.err.contains(words), "{self:#?}");
    }
}
