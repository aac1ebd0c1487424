//! Judges what jlive made of a program against what the JDK's own tools did.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use similar::TextDiff;

use crate::behaviour::{Build, End, Run};
use crate::bounded::PATIENCE;
use crate::collection::Program;
use crate::reference::{Expected, Reference, TIME_LIMIT};

/// From best to worst. A program with several inputs gets its worst.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Matches,
    /// It is cut short under `java` too, and agrees as far as both got.
    Endless,
    /// Runs under `java` differ from one another, no later in the output than jlive's does.
    Varies,
    Held(String),
    Mismatch(String),
}

/// One way in which jlive compiles and runs a program, of which `copy` is a fresh copy.
pub trait Subject {
    fn check(&mut self, program: &Program, copy: &Path) -> Result<Build>;
    fn run(&mut self, program: &Program, copy: &Path, input: &[u8], limit: Duration)
    -> Result<Run>;
}

/// How often `java` is run again in search of variation. A tossed coin lands the same way on
/// every one of these about once in a million programs.
const ATTEMPTS: usize = 20;

pub fn judge(subject: &mut dyn Subject, java: &Reference, expected: &Expected) -> Result<Verdict> {
    let Reference { program, copy, .. } = java;
    if expected.runs.is_empty() {
        program.copy_to(copy)?;
        let build = subject.check(program, copy)?;
        return Ok(if build == expected.build {
            Verdict::Matches
        } else {
            Verdict::Mismatch(diff(&expected.build.describe(), &build.describe()))
        });
    }
    let mut worst = Verdict::Matches;
    for (input, first) in program.inputs.iter().zip(&expected.runs) {
        program.copy_to(copy)?;
        let run = subject.run(program, copy, input, limit(first))?;
        let held = matches!(run.end, End::Held(_));
        let wrongly_held = held && !expected.writes && !program.names_a_side_effect()?;
        let agrees = difference(first, &run).is_none();
        let faulty = wrongly_held || matches!(run.end, End::Fault(_));
        worst = worst.max(match &run.end {
            _ if faulty || !(agrees || varies(java, input, first, &run)?) => {
                Verdict::Mismatch(report(first, &run))
            }
            End::Held(why) => Verdict::Held(why.clone()),
            _ if !agrees => Verdict::Varies,
            End::CutShort => Verdict::Endless,
            _ => Verdict::Matches,
        });
    }
    Ok(worst)
}

/// The time for any further run of a program whose first was `first`.
fn limit(first: &Run) -> Duration {
    if first.end == End::CutShort { TIME_LIMIT } else { PATIENCE }
}

/// Whether `java`'s own variation accounts both for where `run` differs and for how it ends.
fn varies(java: &Reference, input: &[u8], first: &Run, run: &Run) -> Result<bool> {
    let line = difference(first, run);
    let (mut early_enough, mut ends_alike) = (false, same_end(first, run));
    let is_slow = first.end == End::CutShort || java.program.is_snippet();
    for attempt in 0..if is_slow { 2 } else { ATTEMPTS } {
        let again = java.run_again(input, attempt, limit(first))?;
        if again.end == End::CutShort && first.end != End::CutShort && run.end != End::CutShort {
            // A busy machine can do this to any program.
            continue;
        }
        early_enough |= difference(first, &again).is_some_and(|own| Some(own) <= line);
        ends_alike |= same_end(&again, run);
        if early_enough && ends_alike {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first line of output in which `run` differs, which is past the last if only its end does.
fn difference(expected: &Run, run: &Run) -> Option<usize> {
    let (wanted, got) = (expected.stdout.as_bytes(), run.stdout.as_bytes());
    let common = wanted.iter().zip(got).take_while(|(a, b)| a == b).count();
    let may_lack = matches!(run.end, End::Held(_)) || (run.end == End::CutShort && common > 0);
    let may_exceed = expected.end == End::CutShort;
    if (common == wanted.len() && (may_exceed || common == got.len()))
        || (common == got.len() && may_lack)
    {
        return (!same_end(expected, run)).then_some(usize::MAX);
    }
    Some(wanted[..common].iter().filter(|byte| **byte == b'\n').count())
}

fn same_end(expected: &Run, run: &Run) -> bool {
    // With no `main` to run, `jlive run` exits with 2.
    matches!((&expected.end, &run.end), (_, End::Held(_)) | (End::NoMain, End::Status(2)))
        || expected.end == run.end
}

fn report(expected: &Run, run: &Run) -> String {
    let describe = |run: &Run| format!("{}\n[{:?}]\n", run.stdout, run.end);
    let stderr = run.stderr.lines().take(4).map(|line| format!("\nstderr: {line}"));
    diff(&describe(expected), &describe(run)) + &stderr.collect::<String>()
}

/// The beginning of a diff, in which `-` is the JDK's and `+` is jlive's.
fn diff(expected: &str, got: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(expected, got);
    let text = diff.unified_diff().context_radius(1).to_string();
    text.lines().take(14).collect::<Vec<_>>().join("\n")
}
