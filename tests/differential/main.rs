//! Compares jlive with `javac` and `java` on a collection of programs, on each JDK.
//!
//! ```text
//! cargo test --test differential                   the programs in tests/programs
//! cargo test --test differential -- FOLDER...      any others, with no network
//! ```
//!
//! Standard output, the exit status and the places of errors must be the same, in full runs and in
//! live runs made one after another in one engine. [`Verdict`] lists what else passes.

mod behaviour;
mod bounded;
mod collection;
mod full;
mod isolation;
mod javac;
mod live;
mod outline;
mod reference;
#[path = "../support/mod.rs"]
mod support;
mod verdict;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Parser, ValueEnum};
use jlive::text::printable;

use collection::Program;
use reference::Reference;
use support::Jdk;
use support::selection::Selection;
use verdict::{Subject, Verdict};

/// Compares jlive with javac and java.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Only this kind of run
    #[arg(long)]
    only: Option<Kind>,
    /// Record every step of the live runs, as stepping through one does
    #[arg(long)]
    steps: bool,
    /// Where the results of javac and java are kept
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/differential"))]
    cache: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum Kind {
    Full,
    Live,
}

/// The columns of the summary.
const VERDICTS: [&str; 5] = ["matches", "endless", "varies", "held", "MISMATCH"];
const MISMATCH: usize = VERDICTS.len() - 1;

/// How many programs got each of [`VERDICTS`], by JDK and kind of run.
type Counts = BTreeMap<(u32, Kind), [usize; VERDICTS.len()]>;

fn main() -> Result<ExitCode> {
    let mut arguments = Arguments::parse();
    fs::create_dir_all(&arguments.cache)?;
    arguments.cache = arguments.cache.canonicalize()?;
    let folders = arguments.selection.folders();
    let Some(scratch) = isolation::scratch() else {
        return isolation::start_again(folders.is_empty(), &arguments.cache);
    };
    isolation::confine_writes(&[&scratch, &arguments.cache])?;

    let programs = select(&arguments.selection)?;
    let jdks = arguments.selection.jdks()?;
    let mut counts = Counts::new();
    thread::scope(|scope| -> Result<()> {
        let (programs, arguments, scratch) = (&programs, &arguments, &scratch);
        let start = |jdk| scope.spawn(move || compare(jdk, programs, arguments, scratch));
        for worker in jdks.iter().map(start).collect::<Vec<_>>() {
            counts.extend(worker.join().map_err(|_| anyhow!("the comparison panicked"))??);
        }
        Ok(())
    })?;
    Ok(summarise(&counts))
}

fn select(selection: &Selection) -> Result<Vec<Program>> {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs").to_owned();
    let (folders, mut programs) = (selection.folders(), Vec::new());
    for folder in folders.iter().copied().chain(folders.is_empty().then_some(&own)) {
        let path = fs::canonicalize(folder).with_context(|| format!("cannot open {folder}"))?;
        let found = collection::programs(&path)?;
        ensure!(!found.is_empty(), "{folder} holds no .java or .jsh file");
        programs.extend(found);
    }
    programs.retain(|program| selection.takes(&program.name));
    Ok(programs)
}

fn compare(
    jdk: &Jdk,
    programs: &[Program],
    arguments: &Arguments,
    scratch: &Path,
) -> Result<Counts> {
    let copy = scratch.join(jdk.version.to_string());
    let mut subjects = BTreeMap::<_, Box<dyn Subject>>::new();
    let mut counts = Counts::new();
    let kinds = [Kind::Full, Kind::Live].into_iter();
    let kinds = kinds.filter(|kind| arguments.only.is_none_or(|only| only == *kind));
    for program in programs {
        let java = Reference::new(&jdk.home, program, &copy, &arguments.cache)?;
        let expected = java.expected().context("there is nothing to compare with");
        for kind in kinds.clone() {
            let subject = subjects.entry(kind).or_insert_with(|| match kind {
                Kind::Full => Box::new(full::Full { jdk: &jdk.home }),
                Kind::Live => Box::new(live::Live::start(&jdk.home, arguments.steps)),
            });
            let mismatch = |error: &anyhow::Error| Verdict::Mismatch(format!("{error:#}"));
            let verdict = expected.as_ref().map_or_else(mismatch, |expected| {
                verdict::judge(&mut **subject, &java, expected).unwrap_or_else(|e| mismatch(&e))
            });
            let column =
                report(&format!("{} ({kind:?}, JDK {})", program.name, jdk.version), &verdict);
            counts.entry((jdk.version, kind)).or_default()[column] += 1;
        }
    }
    Ok(counts)
}

/// Prints any verdict but a match, and returns its index in [`VERDICTS`].
fn report(what: &str, verdict: &Verdict) -> usize {
    let (column, details) = match verdict {
        Verdict::Matches => return 0,
        Verdict::Endless => (1, ""),
        Verdict::Varies => (2, ""),
        Verdict::Held(why) => (3, &why[..]),
        Verdict::Mismatch(diff) => (MISMATCH, &diff[..]),
    };
    let details = details.lines().map(|line| format!("\n    {:.300}", printable(line)));
    println!("{}: {}{}", VERDICTS[column], printable(what), details.collect::<String>());
    column
}

fn summarise(counts: &Counts) -> ExitCode {
    println!("\n| JDK | run | {} |", VERDICTS.join(" | ").to_lowercase());
    println!("| --- | --- |{}", " ---: |".repeat(VERDICTS.len()));
    for ((version, kind), row) in counts {
        println!("| {version} | {kind:?} | {} |", row.map(|count| count.to_string()).join(" | "));
    }
    let failed: usize = counts.values().map(|row| row[MISMATCH]).sum();
    let passed = counts.values().flatten().sum::<usize>() - failed;
    println!("\n{passed} passed, {failed} failed");
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
