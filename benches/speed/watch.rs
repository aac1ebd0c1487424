//! `jlive watch`: from a save to the new output, and what many reloads leave behind.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::samples::Samples;
use crate::support::processes::{children, signal};
use crate::support::{Jdk, Sandbox, program};
use crate::table::Table;
use crate::terminal::Terminal;

const SAVES: usize = 30;
/// The time from one save's output to the next save.
const PACE: Duration = Duration::from_millis(300);
/// The reloads before the first count of what is held, and between the two.
const WARM_UP: usize = 200;
const RELOADS: usize = 1000;

pub fn speed() -> Table {
    let title = "`jlive watch`: save to new output, over 30 saves after two idle seconds";
    Table::new("watch", title, &["median", "p95", "`entr -r java Main.java`", "speed-up"])
        .row("restart, the program has ended", |jdk| against_entr(jdk, ending))
        .row("restart, the program is running", |jdk| against_entr(jdk, sleeping))
        .row("swap", |jdk| against_entr(jdk, looping))
}

pub fn endurance() -> Table {
    let title = "jlive and its workers together, before and after 1,000 more reloads";
    Table::new(
        "reloads",
        title,
        &["resident MB of each process, oldest first", "threads", "descriptors"],
    )
    .row("restarts", |jdk| growth(jdk, sleeping))
    .row("swaps", |jdk| growth(jdk, looping))
}

/// The source of a program that prints this text.
type Source = fn(&str) -> String;

fn ending(text: &str) -> String {
    program(&format!("System.out.println(\"{text}\");"))
}

fn sleeping(text: &str) -> String {
    program(&format!("System.out.println(\"{text}\"); Thread.sleep(600_000);"))
}

/// It calls its worker every millisecond, and prints what is new.
fn looping(text: &str) -> String {
    let turn = "if (last != Worker.doit()) System.out.println(last = Worker.doit());";
    program(&format!("for (String last = null; ; Thread.sleep(1)) {turn}"))
        + &format!("class Worker {{ static String doit() {{ return \"{text}\"; }} }}\n")
}

struct Watching {
    // Declared first, so that the watcher ends before its folders go.
    terminal: Terminal,
    sandbox: Sandbox,
    source: Source,
    saves: usize,
}

impl Watching {
    fn start(jdk: &Jdk, source: Source, command: impl Fn(&Sandbox) -> Command) -> Self {
        let sandbox = Sandbox::new(jdk);
        sandbox.write("Main.java", source("<0>"));
        let mut terminal = Terminal::start(&command(&sandbox), 120, 40);
        terminal.wait_for("<0>");
        let mut watching = Self { terminal, sandbox, source, saves: 0 };
        watching.idle(Duration::from_secs(2));
        watching
    }

    fn save(&mut self, pause: Duration) -> Duration {
        self.saves += 1;
        let text = format!("<{}>", self.saves);
        let start = Instant::now();
        self.sandbox.write("Main.java", (self.source)(&text));
        self.terminal.wait_for(&text);
        let time = start.elapsed();
        self.idle(pause);
        time
    }

    fn times(mut self) -> Samples {
        (0..SAVES).map(|_| self.save(PACE)).collect()
    }

    fn idle(&mut self, time: Duration) {
        self.terminal.read_until(Instant::now() + time);
    }

    /// Resident megabytes, threads and descriptors, after so many more saves.
    fn held_after(&mut self, saves: usize) -> Result<[String; 3]> {
        for _ in 0..saves {
            self.save(Duration::ZERO);
        }
        self.idle(Duration::from_secs(2));
        let (mut megabytes, mut threads, mut descriptors) = (Vec::new(), 0, 0);
        for pid in [self.terminal.pid()].into_iter().chain(children(self.terminal.pid())) {
            let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
            let resident = status.split_whitespace().skip_while(|word| *word != "VmRSS:").nth(1);
            let kilobytes: usize = resident.context("a worker was not reaped")?.parse()?;
            megabytes.push((kilobytes >> 10).to_string());
            threads += fs::read_dir(format!("/proc/{pid}/task"))?.count();
            descriptors += fs::read_dir(format!("/proc/{pid}/fd"))?.count();
        }
        Ok([megabytes.join(", "), threads.to_string(), descriptors.to_string()])
    }
}

impl Drop for Watching {
    /// Killed outright, entr would leave its `java` running.
    fn drop(&mut self) {
        signal(self.terminal.pid(), rustix::process::Signal::TERM);
        self.terminal.wait_for_exit();
    }
}

fn jlive(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.jlive();
    command.args(["watch", "Main.java"]);
    command
}

fn entr(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command("sh");
    sandbox.write("list", "Main.java\n");
    command.args(["-c", r#"exec entr -r "$JAVA_HOME/bin/java" Main.java < list"#]);
    command
}

fn against_entr(jdk: &Jdk, source: Source) -> Result<Vec<String>> {
    let trial = Sandbox::new(jdk).command("entr").output();
    trial.context("this needs entr, which `scripts/bench` installs")?;
    let own = Watching::start(jdk, source, jlive).times();
    let entr = Watching::start(jdk, source, entr).times();
    Ok(vec![own.milliseconds(50), own.milliseconds(95), entr.milliseconds(50), own.speed_up(&entr)])
}

fn growth(jdk: &Jdk, source: Source) -> Result<Vec<String>> {
    let mut watching = Watching::start(jdk, source, jlive);
    let (before, after) = (watching.held_after(WARM_UP)?, watching.held_after(RELOADS)?);
    Ok(before.iter().zip(after).map(|(before, after)| format!("{before} → {after}")).collect())
}
