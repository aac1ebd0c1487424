//! Makes one novice's slip in each of a collection of correct programs, and counts how often jlive
//! points at it, and how often the first fix undoes it. It compiles them, and runs none.
//!
//! ```text
//! cargo test --test mutation                   the programs in this repository
//! cargo test --test mutation -- FOLDER...      any others
//! ```

mod slip;
mod subject;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use jlive::text::tokens::code_tokens;
use jlive::text::{LineIndex, TextEdit, decode_source, printable_lines};

use slip::{Dice, Kind};
use subject::Subject;
use support::selection::Selection;

/// Measures jlive's causes and fixes on programs with one slip each.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many times each program gets a slip [default: 1, or 8 for this repository's]
    #[arg(long)]
    rounds: Option<usize>,
    /// Only these kinds of slip
    #[arg(long)]
    kind: Vec<Kind>,
    /// Print each miss
    #[arg(long)]
    misses: bool,
}

/// The least share of slips that must be found, and mended, in percent.
const FOUND: usize = 95;
const MENDED: usize = 85;
/// How often a slip is made again because the program still compiles with it.
const TRIES: usize = 5;

#[derive(Clone, Copy, Default)]
struct Count {
    slips: usize,
    found_by_javac: usize,
    found: usize,
    mended: usize,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let folders = arguments.selection.folders();
    let rounds = arguments.rounds.unwrap_or(if folders.is_empty() { 8 } else { 1 });
    let mut programs = programs(&folders)?;
    programs.retain(|(name, _)| arguments.selection.takes(name));
    if programs.is_empty() {
        // `cargo test WORD` comes here too, with a word that is meant for another target.
        ensure!(folders.is_empty(), "there is no such .java file");
        return Ok(ExitCode::SUCCESS);
    }
    let jdks = arguments.selection.jdks()?;
    let mut is_good = true;
    for jdk in jdks {
        let (mut subject, mut counts, mut correct) =
            (Subject::start(&jdk.home), BTreeMap::new(), 0);
        for (name, path) in &programs {
            let Ok(text) = decode_source(File::open(path)?, encoding_rs::UTF_8) else { continue };
            let Some(behaviour) = subject.behaviour(path, &text)? else { continue };
            correct += 1;
            let program = Program { name, path, text: &text, behaviour };
            for round in 0..rounds {
                let mut dice = Dice::new(&format!("{} {name} {round}", arguments.seed));
                program.try_slip(&mut subject, &mut dice, &arguments, &mut counts)?;
            }
        }
        println!("\nJDK {}: {correct} of {} programs compile", jdk.version, programs.len());
        is_good &= summarise(&counts);
    }
    Ok(if is_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Each source's path from its folder, and its whole path.
fn programs(folders: &[&String]) -> Result<Vec<(String, PathBuf)>> {
    let own =
        ["tests/programs", "benches"].map(|own| Path::new(env!("CARGO_MANIFEST_DIR")).join(own));
    let folders = if folders.is_empty() {
        own.into()
    } else {
        Vec::from_iter(folders.iter().map(PathBuf::from))
    };
    let mut programs = Vec::new();
    for folder in folders {
        let folder =
            folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?;
        for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "java") {
                programs.push((path.strip_prefix(&folder)?.display().to_string(), path));
            }
        }
    }
    Ok(programs)
}

struct Program<'a> {
    name: &'a str,
    path: &'a Path,
    text: &'a str,
    behaviour: [u8; 32],
}

impl Program<'_> {
    /// Each kind of slip that the program has room for is as likely as any other.
    fn try_slip(
        &self,
        subject: &mut Subject,
        dice: &mut Dice,
        arguments: &Arguments,
        counts: &mut BTreeMap<Kind, Count>,
    ) -> Result<()> {
        let kinds =
            if arguments.kind.is_empty() { Kind::value_variants() } else { &arguments.kind };
        let mut sites: Vec<_> = kinds.iter().map(|kind| (*kind, kind.sites(self.text))).collect();
        sites.retain(|(_, sites)| !sites.is_empty());
        for _ in 0..TRIES {
            let Some((kind, sites)) = dice.pick(&sites) else { break };
            let site = sites[dice.below(sites.len())].clone();
            let slip = kind.make(self.text, site, dice);
            let Some(first) = subject.first_error(self.path, &slip.text)? else { continue };
            let is_near = |line: u32| first.file == self.path && line.abs_diff(slip.line) <= 1;
            // A cause replaces javac's place for the user, so a wrong one is a miss.
            let is_found = is_near(first.cause.unwrap_or(first.at).line);
            let fix = subject.first_fix(self.path, &slip.text, &first)?;
            let fixed = fix.as_ref().map(|fix| TextEdit::apply(&slip.text, &fix.edits));
            let is_mended =
                fixed.as_ref().map_or(Ok(false), |fixed| self.is_like(fixed, subject))?;
            let count = counts.entry(*kind).or_default();
            count.add(Count {
                slips: 1,
                found_by_javac: is_near(first.at.line).into(),
                found: is_found.into(),
                mended: is_mended.into(),
            });
            if arguments.misses && !(is_found && is_mended) {
                let line = |text| LineIndex::new(text).line(slip.line).unwrap_or_default().trim();
                let miss = format!(
                    "{kind:?} in {}:{}, found: {is_found}, mended: {is_mended}\n  - {}\n  + {}\n  \
                     {} on line {}, cause on {:?}; {}",
                    self.name,
                    slip.line,
                    line(self.text),
                    line(&slip.text),
                    first.code,
                    first.at.line,
                    first.cause.map(|cause| cause.line),
                    fix.map_or("no fix".into(), |fix| fix.title),
                );
                println!("{}", printable_lines(&miss));
            }
            break;
        }
        Ok(())
    }

    /// Whether `text` has this program's tokens, or else its bytecode but for line numbers.
    fn is_like(&self, text: &str, subject: &mut Subject) -> Result<bool> {
        let words = |text| code_tokens(text).map(|token| token.text);
        Ok(words(text).eq(words(self.text))
            || subject.behaviour(self.path, text)? == Some(self.behaviour))
    }
}

impl Count {
    fn add(&mut self, other: Self) {
        self.slips += other.slips;
        self.found_by_javac += other.found_by_javac;
        self.found += other.found;
        self.mended += other.mended;
    }

    fn print(&self, name: &str) {
        let share = |count| format!("{:.1}%", 100.0 * count as f64 / self.slips as f64);
        let shares = [self.found_by_javac, self.found, self.mended].map(share);
        println!("| {name} | {} | {} |", self.slips, shares.join(" | "));
    }
}

/// Prints the table, and says whether it meets the targets.
fn summarise(counts: &BTreeMap<Kind, Count>) -> bool {
    println!("\n| slip | made | javac within a line | jlive within a line | first fix restores |");
    println!("| --- |{}", " ---: |".repeat(4));
    let mut all = Count::default();
    for (kind, count) in counts {
        count.print(&format!("{kind:?}").to_lowercase());
        all.add(*count);
    }
    all.print("all");
    let is_good = all.slips > 0
        && 100 * all.found >= FOUND * all.slips
        && 100 * all.mended >= MENDED * all.slips;
    println!("\ntargets of {FOUND}% and {MENDED}%: {}", if is_good { "met" } else { "MISSED" });
    is_good
}
