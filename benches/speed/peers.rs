//! The IDE against compilers that are kept warm in one JVM, which have no terminal to draw on.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::edit::EDITS;
use crate::program::{self, Program};
use crate::samples::Samples;
use crate::script::Script;
use crate::support::{Jdk, Sandbox, jdks};
use crate::table::Table;

/// The first 50 are early, and the last 50 warm.
const ALL_EDITS: usize = 150;
const PAUSE: Duration = Duration::from_millis(20);
const ECJ: &str = "/usr/share/java/eclipse-jdt-core.jar";

pub fn table() -> Table {
    let title = "An edit inside a method to its output: the median of edits 1 to 50 / 101 to 150";
    let columns =
        &["jlive", "JShell API", "a new `javax.tools` task", "ECJ", "speed-up over the best"];
    Table::new("peers", title, columns)
        .row("6 lines", |jdk| measure(jdk, program::six_lines()))
        .row("50 lines", |jdk| measure(jdk, program::fifty_lines()))
        .row("1,000 lines", |jdk| measure(jdk, program::varied(1000)))
}

fn measure(jdk: &Jdk, program: Program) -> Result<Vec<String>> {
    ensure!(Path::new(ECJ).exists(), "this needs ECJ, which `scripts/bench` installs");
    let (script, sandbox) = (Script::inside_method(program), Sandbox::new(jdk));
    let mut editing = script.open(jdk);
    let mut times = vec![(0..ALL_EDITS).map(|_| editing.edit(PAUSE)).collect::<Vec<_>>()];
    drop(editing);
    for edits in 0..=ALL_EDITS {
        let (program, result) = script.after(edits);
        sandbox.write(format!("edits/{edits}.source"), program.text());
        sandbox.write(format!("edits/{edits}.result"), result);
    }
    for peer in ["jshell", "javax.tools", "ecj"] {
        times.push(run_peer(&sandbox, peer)?);
    }
    let median = |times: &[Duration]| {
        Samples::from_iter(times.to_vec()).percentile(50).as_secs_f64() * 1000.0
    };
    let medians: Vec<_> =
        times.iter().map(|all| [&all[..EDITS], &all[ALL_EDITS - EDITS..]].map(median)).collect();
    let gain = |half: usize| {
        medians[1..].iter().map(|peer| peer[half] / medians[0][half]).fold(f64::MAX, f64::min)
    };
    let cells = medians.iter().map(|[early, warm]| format!("{early:.1} / {warm:.1} ms"));
    Ok(cells.chain([format!("{:.1}x / {:.1}x", gain(0), gain(1))]).collect())
}

fn run_peer(sandbox: &Sandbox, peer: &str) -> Result<Vec<Duration>> {
    // `java Peers.java` would warm javac up. Debian's ECJ cannot read the newest JDKs' classes.
    let (source, oldest) =
        (sandbox.write("Peers.java", include_str!("Peers.java")), jdks().remove(0).home);
    ensure!(sandbox.tool("javac").args(["-cp", ECJ]).arg(source).status()?.success());
    let mut java = sandbox.tool("java");
    java.args([
        "-cp",
        &format!("{ECJ}:."),
        "Peers",
        peer,
        &ALL_EDITS.to_string(),
        &PAUSE.as_millis().to_string(),
    ]);
    let ended = java.arg(oldest).output()?;
    ensure!(ended.status.success(), "{peer}: {}", String::from_utf8_lossy(&ended.stderr));
    let nanoseconds = |line: &str| line.parse().map(Duration::from_nanos).context("not a time");
    String::from_utf8(ended.stdout)?.lines().map(nanoseconds).collect()
}
