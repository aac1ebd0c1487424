//! Uses the IDE as a person does: the real binary, on a pty, with a real JVM.
#![allow(clippy::unwrap_used, reason = "a failed set-up is a failed test")]

#[path = "../support/mod.rs"]
mod support;
#[path = "../support/terminal.rs"]
mod terminal;

mod cases;
mod completion;
mod editing;
mod files;
mod fixes;
mod full_runs;
mod input;
mod learning;
mod live_loop;
mod misbehaving;
mod names;
mod never_lose_text;
mod output;
mod screens;
mod stepping;
mod swapping;
mod the_terminal;
mod values;
mod workspace;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use support::{Sandbox, on_each_jdk, sandbox};
use terminal::Terminal;
use terminal::key::{ENTER, ESC, ctrl};

/// A program whose `main` has `body` in it, from line 4 on.
fn program(body: &str) -> String {
    let body: String = body.lines().map(|line| format!("        {line}\n")).collect();
    format!(
        "import java.util.*;\npublic class Main {{\n    \
         public static void main(String[] args) throws Exception {{\n{body}    }}\n}}\n"
    )
}

/// Starts jlive with its panes stacked, and waits for the first frame.
fn start(command: &Command) -> Terminal {
    let mut terminal = Terminal::start(command, 110, 40);
    terminal.wait_until("the first frame", |terminal| !terminal.rows()[39].is_empty());
    terminal
}

fn open(sandbox: &Sandbox, target: &str) -> Terminal {
    start(sandbox.jlive().arg(target))
}

/// Opens `Main.java` with `body` in its `main`, and the cursor at the start of line 4.
fn open_program(sandbox: &Sandbox, body: &str) -> Terminal {
    sandbox.write("Main.java", program(body));
    open(sandbox, "Main.java:4:9")
}

/// Opens `Main.java` with the cursor at the `$0` in `source`, and waits for Java to be ready.
fn open_at(sandbox: &Sandbox, source: &str, columns: u16, rows: u16) -> Terminal {
    let before = source.split_once("$0").unwrap().0;
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    sandbox.write("Main.java", source.replace("$0", ""));
    let place = format!("Main.java:{}:{column}", before.split('\n').count());
    let mut ide = Terminal::start(sandbox.jlive().arg(place), columns, rows);
    ide.wait_for("Problems").wait_until("a first compile", |ide| {
        ["finished", "error", "threw", "main"].iter().any(|word| ide.status().contains(word))
    });
    ide
}

#[track_caller]
fn expect_saved(ide: &mut Terminal, sandbox: &Sandbox, source: &str) {
    ide.save();
    assert_eq!(read(sandbox, "Main.java"), source);
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap()
}

/// The files under the state folder that hold `text`.
fn stored(sandbox: &Sandbox, text: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(sandbox.home()).into_iter().flatten();
    let is_in_place =
        |path: &PathBuf| !path.file_name().unwrap().to_string_lossy().starts_with('.');
    let holds = |path: &PathBuf| fs::read_to_string(path).is_ok_and(|all| all.contains(text));
    files.map(walkdir::DirEntry::into_path).filter(is_in_place).filter(holds).collect()
}

/// What a user sees and does.
impl Terminal {
    /// The rows below the title `from`, up to the row that `to` picks.
    fn pane(&self, from: &str, to: impl Fn(&str) -> bool) -> Vec<String> {
        let mut rows = self.rows();
        rows.truncate(rows.len() - 2);
        let below = rows.into_iter().skip_while(|row| !is_title(row, from)).skip(1);
        below.take_while(|row| !to(row)).collect()
    }

    /// Without the gutter.
    fn output(&self) -> String {
        let rows = self.pane("Output", |row| is_title(row, "Problems") || is_title(row, "Cases"));
        let rows: Vec<String> = rows.iter().map(|row| row.chars().skip(1).collect()).collect();
        rows.join("\n").trim_end().to_owned()
    }

    fn problems(&self) -> String {
        self.pane("Problems", |_| false).join("\n").trim().to_owned()
    }

    fn status(&self) -> String {
        self.rows().into_iter().nth_back(1).unwrap()
    }

    #[track_caller]
    fn expect_output(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("the output {text:?}"), |terminal| terminal.output() == text)
    }

    #[track_caller]
    fn expect_in_output(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("{text:?} in the output"), |t| t.output().contains(text))
    }

    #[track_caller]
    fn expect_problem(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("the problem {text:?}"), |t| t.problems().contains(text))
    }

    #[track_caller]
    fn expect_status(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("the status {text:?}"), |t| t.status().contains(text))
    }

    #[track_caller]
    fn expect_cursor(&mut self, place: &str) -> &mut Self {
        let end = format!(" {place}");
        self.wait_until(&format!("the cursor at {place}"), |t| t.status().ends_with(&end))
    }

    /// A sequence that means nothing follows it, or the next key would be read as Alt and that.
    fn escape(&mut self) -> &mut Self {
        self.send(format!("{ESC}\x1b[0n"))
    }

    fn ctrl(&mut self, letter: char) -> &mut Self {
        self.send(ctrl(letter))
    }

    fn enter(&mut self, line: &str) -> &mut Self {
        self.send(format!("{line}{ENTER}"))
    }

    /// Picks a command from the palette.
    fn command(&mut self, title: &str) -> &mut Self {
        self.ctrl('p').enter(title)
    }

    /// Replaces the whole source, in one edit.
    fn rewrite(&mut self, body: &str) -> &mut Self {
        self.ctrl('a').paste(&program(body))
    }

    #[track_caller]
    fn save(&mut self) -> &mut Self {
        self.ctrl('s').expect_status("Saved")
    }

    #[track_caller]
    fn quit(&mut self) {
        assert!(self.ctrl('q').wait_for_exit().success(), "{}", self.text());
    }
}

fn is_title(row: &str, title: &str) -> bool {
    row.strip_prefix(['─', '━']).is_some_and(|rest| rest.starts_with(&format!(" {title} ")))
}
