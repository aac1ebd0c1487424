//! Running a command to its end.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::{Jdk, Sandbox, jdks};

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// Runs `test` on each JDK of the machine.
pub fn on_each_jdk(test: impl Fn(&Sandbox, &Jdk)) {
    for jdk in jdks() {
        println!("on JDK {}", jdk.version);
        test(&Sandbox::new(&jdk), &jdk);
    }
}

/// For what no JDK does differently.
pub fn sandbox() -> Sandbox {
    Sandbox::new(&jdks()[0])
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
