//! `jlive test` on small cases, against `javac` once and `java` for each.

use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::samples::Samples;
use crate::support::{Jdk, Sandbox, program};
use crate::table::Table;

const CASES: usize = 50;
const RUNS: usize = 5;
const SUM: &str = "Scanner in = new Scanner(System.in);
long sum = 0;
for (int count = in.nextInt(); count > 0; count--) sum += in.nextLong();
System.out.println(sum);";

pub fn table() -> Table {
    let title = "`jlive test` against `javac` once and `java` for each case";
    Table::new("test", title, &["median", "the JDK's median", "speed-up"])
        .row("50 small cases", |jdk| measure(jdk, SUM))
        .row("50 that call System.exit", |jdk| measure(jdk, &format!("{SUM} System.exit(0);")))
}

fn measure(jdk: &Jdk, body: &str) -> Result<Vec<String>> {
    // A new folder each time, so that no build is found in the cache.
    let times = |way: fn(&Sandbox) -> Result<()>| -> Result<Samples> {
        (0..RUNS).map(|_| time(&prepared(jdk, body), way)).collect()
    };
    let (own, peer) = (times(with_jlive)?, times(with_the_jdk)?);
    Ok(vec![own.milliseconds(50), peer.milliseconds(50), own.speed_up(&peer)])
}

fn prepared(jdk: &Jdk, body: &str) -> Sandbox {
    let sandbox = Sandbox::new(jdk);
    sandbox.write("Main.java", program(body));
    for case in 1..=CASES {
        let numbers: String = (1..=case).map(|number| format!(" {number}")).collect();
        sandbox.write(format!("tests/{case}.in"), format!("{case}\n{numbers}\n"));
        sandbox.write(format!("tests/{case}.ans"), format!("{}\n", case * (case + 1) / 2));
    }
    sandbox
}

fn time(sandbox: &Sandbox, way: fn(&Sandbox) -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    way(sandbox).map(|()| start.elapsed())
}

fn with_jlive(sandbox: &Sandbox) -> Result<()> {
    let ended = sandbox.jlive().args(["test", "Main.java"]).output()?;
    let score = format!("{CASES} of {CASES} accepted\n");
    ensure!(ended.stdout.ends_with(score.as_bytes()), "jlive test gave {ended:?}");
    Ok(())
}

fn with_the_jdk(sandbox: &Sandbox) -> Result<()> {
    ensure!(sandbox.tool("javac").arg("Main.java").status()?.success(), "javac failed");
    for case in 1..=CASES {
        let input = File::open(sandbox.path(format!("tests/{case}.in")))?;
        let ended = sandbox.tool("java").arg("Main").stdin(input).output()?;
        let answer = std::fs::read(sandbox.path(format!("tests/{case}.ans")))?;
        ensure!(ended.stdout == answer, "java gave {ended:?}");
    }
    Ok(())
}
