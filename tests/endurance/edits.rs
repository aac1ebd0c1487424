//! Many edits in one IDE, good, broken and runaway, each as soon as the last has its answer.

use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::support::Sandbox;
use crate::support::processes::{children, proportional_megabytes};
use crate::terminal::Terminal;
use crate::terminal::key::LEFT;
use crate::{dice, ide, jdk, size};

/// Each follows a `show`, and the next edit does not wait for its end.
const RUNAWAYS: [&str; 10] = [
    "while (true) {}",
    "while (true) show($);",
    "try { deeper(0); } catch (StackOverflowError e) {}",
    "var all = new ArrayList<long[]>(); while (true) all.add(new long[99999]);",
    "new Thread(() -> { while (true) {} }).start();",
    "Thread.sleep(999999);",
    "System.in.read();",
    "System.exit(3);",
    "Runtime.getRuntime().halt(3);",
    "new java.io.File(\"Main.java\").delete();",
];

const COUNT_CLASSES: &str = "System.gc(); \
    var b = java.lang.management.ManagementFactory.getClassLoadingMXBean(); System.out.println(\
    \"<$> has \" + b.getLoadedClassCount() + \" \" + b.getUnloadedClassCount() + \".\"); show($);";

/// A shorter run ends while the JVMs still grow to their working size.
const EDITS_TO_JUDGE_MEMORY: usize = 10_000;
/// Undo has no limit, so the editor keeps this much of each edit at most.
const UNDO_MEGABYTES: f64 = 30.0 / (1 << 20) as f64;
/// A JVM starts and ends compiler threads as it needs them.
const SPARE_THREADS: usize = 4;

struct Typist {
    ide: Terminal,
    dice: Rng,
    /// The number that the last edit put in the text. No two have the same.
    mark: usize,
    last: Last,
    /// The last runner, and how many programs it is known to have run.
    runner: (u32, usize),
    /// From each good edit to its output.
    times: Vec<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// The line is `show(MARK);`.
    Plain,
    /// The screen has words that are the same each time, so that edit cannot be told from its twin.
    Unmarked,
    Other,
}

/// What jlive and its workers hold.
#[derive(Clone, Copy, Debug)]
struct Census {
    own_megabytes: f64,
    workers_megabytes: f64,
    threads: usize,
    descriptors: usize,
    processes: usize,
}

#[test]
fn many_edits_leave_nothing_behind() {
    let (sandbox, tenth) = (Sandbox::new(&jdk()), size(200).div_ceil(10));
    let ide = ide::open(&sandbox, sandbox.jlive().args(["--max-memory", "128M"]));
    let (dice, times) = (dice(), Vec::new());
    let mut typist =
        Typist { ide, dice, mark: 1_000_000, last: Last::Other, runner: (0, 0), times };
    // Even a short run has enough of them to show a leak.
    let runaway_every = (tenth / 2).clamp(1, 100);
    let (start, mut all) = (Instant::now(), Vec::new());
    println!(
        "  edits  seconds  IDE MB  workers MB  classes  threads  descriptors  processes  median ms"
    );
    for part in 0..10 {
        for edit in part * tenth..(part + 1) * tenth {
            match edit % runaway_every {
                0 => typist.run_away(RUNAWAYS[edit / runaway_every % RUNAWAYS.len()]),
                _ => typist.edit(),
            }
        }
        typist.show("show($);");
        let census = Census::at_rest(&mut typist.ide);
        let (classes, median) = (typist.loaded_classes(), typist.take_median());
        let Census { own_megabytes, workers_megabytes, threads, descriptors, processes } = census;
        println!(
            "{:7} {:8} {own_megabytes:7.1} {workers_megabytes:11.1} {classes:8} {threads:8} \
             {descriptors:12} {processes:10} {:10.2}",
            (part + 1) * tenth,
            start.elapsed().as_secs(),
            median.as_secs_f64() * 1000.0
        );
        all.push(census);
    }
    let growth = |of: fn(&Census) -> f64| {
        let early = all[..3].iter().map(of).fold(f64::MIN, f64::max);
        all[7..].iter().map(of).fold(f64::MAX, f64::min) - early
    };
    assert!(growth(|it| it.processes as f64) <= 0.0, "processes pile up");
    assert!(growth(|it| it.descriptors as f64) <= 0.0, "descriptors pile up");
    assert!(growth(|it| it.threads as f64) <= SPARE_THREADS as f64, "threads pile up");
    if 10 * tenth >= EDITS_TO_JUDGE_MEMORY {
        let undo = 5.0 * tenth as f64 * UNDO_MEGABYTES;
        assert!(growth(|it| it.own_megabytes) <= undo + 1.0, "the IDE grows");
        let room = all[2].workers_megabytes / 10.0;
        assert!(growth(|it| it.workers_megabytes) <= room, "the workers grow");
    }
}

impl Typist {
    /// Makes `code` the line, with a new mark for each `$`.
    fn write(&mut self, code: &str) -> &mut Terminal {
        (self.mark, self.last) = (self.mark + 1, Last::Other);
        self.ide.set_line(&code.replace('$', &self.mark.to_string()))
    }

    fn expect_run(&mut self, shown: usize, since: Instant) {
        let runner = self.ide.expect_shown(shown);
        self.times.push(since.elapsed());
        self.runner = (runner, if runner == self.runner.0 { self.runner.1 + 1 } else { 1 });
    }

    fn show(&mut self, code: &str) {
        let since = Instant::now();
        self.write(code);
        self.expect_run(self.mark, since);
    }

    fn run_away(&mut self, code: &str) {
        self.show(&format!("show($); {code}"));
        self.times.pop();
    }

    fn edit(&mut self) {
        match (self.dice.usize(..100), self.last) {
            (..12, Last::Plain | Last::Other) => {
                self.write("show($)").wait_for("';' expected");
                self.last = Last::Unmarked;
            }
            (12..13, Last::Plain | Last::Other) => {
                self.write("show(\"$\"").send(".len").wait_for("length()");
                self.last = Last::Unmarked;
            }
            (..30, _) => {
                self.write("show(name$);");
                self.ide.wait_for(&format!("`name{}`", self.mark));
            }
            (30..33, _) => self.show("show($); show(1 / args.length);"),
            (33..38, _) => self.show("class Local$ { long n = $; } show(new Local$().n);"),
            (38..70, Last::Plain) => {
                let (digit, since) = (self.dice.usize(..10), Instant::now());
                self.ide.send(format!("{LEFT}{LEFT}{digit}"));
                self.expect_run(self.mark * 10 + digit, since);
                self.last = Last::Other;
            }
            _ => {
                self.show("show($);");
                self.last = Last::Plain;
            }
        }
    }

    /// How many classes the runner has. It must have let go of those of the programs before.
    fn loaded_classes(&mut self) -> usize {
        self.show(COUNT_CLASSES);
        self.times.pop();
        let counts = self.ide.between(&format!("<{}> has ", self.mark), ".").unwrap();
        let (loaded, unloaded) = counts.split_once(' ').unwrap();
        // Each has two classes and a lambda, and the last two may still be referred to.
        let (gone, unloaded) = (3 * self.runner.1.saturating_sub(2), unloaded.parse().unwrap());
        assert!(gone <= unloaded, "{} runs, and {unloaded} classes unloaded", self.runner.1);
        loaded.parse().unwrap()
    }

    fn take_median(&mut self) -> Duration {
        let mut times = std::mem::take(&mut self.times);
        times.sort();
        times[times.len() / 2]
    }
}

impl Census {
    fn at_rest(ide: &mut Terminal) -> Self {
        let (jlive, family) = (ide.pid(), ide.wait_for_rest().family());
        let count = |of| family.iter().map(|pid| ide::entries(*pid, of).count()).sum();
        let workers_megabytes = children(jlive).into_iter().map(proportional_megabytes).sum();
        Self {
            own_megabytes: proportional_megabytes(jlive) - workers_megabytes,
            workers_megabytes,
            threads: count("task"),
            descriptors: count("fd"),
            processes: family.len(),
        }
    }
}
