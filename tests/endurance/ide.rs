//! The IDE on a program with one line that keeps being replaced.

use std::fs::{self, DirEntry};
use std::process::Command;

use crate::support::Sandbox;
use crate::support::processes::children;
use crate::terminal::Terminal;
use crate::terminal::key::{END, HOME, SHIFT_END, ctrl};

/// A sequence that means nothing follows, or the next key would be read as Alt and that.
pub const ESCAPE: &str = "\x1b\x1b[0n";

/// `show` prints its number and the runner's process, as in `<7> in 1234.`
const PROGRAM: &str = r#"import java.util.*;
public class Main {
    record Item(String name, long size) {}
    static long deeper(long n) { return deeper(n + 1) + 1; }
    static void show(long n) {
        List<Item> items = new ArrayList<>();
        for (int i = 0; i < 3; i++) items.add(new Item("item", n + i));
        items.removeIf(item -> item.size() != n);
        System.out.println("<" + items.get(0).size() + "> in " + ProcessHandle.current().pid() + ".");
    }
    public static void main(String[] args) throws Exception {
        show(0);
    }
}
"#;

/// Starts `jlive` on the program, with the cursor on the line in `main`.
pub fn start(sandbox: &Sandbox, jlive: &mut Command) -> Terminal {
    sandbox.write("Main.java", PROGRAM);
    Terminal::start(jlive.arg("Main.java:12:9"), 110, 44)
}

/// As [`start`], and waits for the first result.
pub fn open(sandbox: &Sandbox, jlive: &mut Command) -> Terminal {
    let mut ide = start(sandbox, jlive);
    ide.expect_shown(0);
    ide
}

/// The threads or descriptors of a process: what its folder `task` or `fd` holds.
pub fn entries(pid: u32, folder: &str) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(format!("/proc/{pid}/{folder}")).into_iter().flatten().flatten()
}

impl Terminal {
    /// jlive and its workers.
    pub fn family(&self) -> Vec<u32> {
        [vec![self.pid()], children(self.pid())].concat()
    }

    /// Waits until no worker boots, warms up or is being replaced.
    #[track_caller]
    pub fn wait_for_rest(&mut self) -> &mut Self {
        let works = |thread: DirEntry| {
            let stat = fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
            stat.contains(") R ") || stat.contains(") D ")
        };
        let mut calm = 0;
        self.wait_until("the workers to rest", |ide| {
            let is_busy = ide.family().into_iter().flat_map(|pid| entries(pid, "task")).any(works);
            calm = if is_busy { 0 } else { calm + 1 };
            calm == 4
        })
    }

    pub fn escape(&mut self) -> &mut Self {
        self.send(ESCAPE)
    }

    /// Waits until all that was sent is on the screen.
    #[track_caller]
    pub fn catch_up(&mut self) -> &mut Self {
        self.send(ctrl('g')).wait_for("Esc cancel").escape().wait_for_no("Esc cancel")
    }

    /// Replaces the cursor's line, in one edit.
    pub fn set_line(&mut self, code: &str) -> &mut Self {
        self.send(format!("{END}{HOME}{SHIFT_END}\x1b[200~{code}\x1b[201~"))
    }

    /// Waits for the output of `show(n)`, and returns the process that made it.
    #[track_caller]
    pub fn expect_shown(&mut self, n: usize) -> u32 {
        let (start, mut runner) = (format!("<{n}> in "), None);
        self.wait_until(&start, |ide| {
            runner = ide.between(&start, ".").and_then(|pid| pid.parse().ok());
            runner.is_some()
        });
        runner.unwrap()
    }

    /// The text on the screen after the first `start`, up to `end`.
    pub fn between(&self, start: &str, end: &str) -> Option<String> {
        Some(self.text().split_once(start)?.1.split_once(end)?.0.to_owned())
    }
}
