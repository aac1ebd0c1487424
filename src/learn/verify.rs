//! Proves an exercise sound: its starter fails, and its solution passes.

use std::path::Path;

use super::{Exercise, why_uncallable};
use crate::cases::{Judge, Tester, Verdict};
use crate::engine::Compiled;
use crate::program::{Ending, Entry, Severity, Snapshot, Source};

/// No file lies beside the code that is tried, as none does beside a student's at first.
const NOWHERE: &str = "/dev/null/course";

/// What is wrong with `exercise`, each as a clause.
pub fn verify(exercise: &Exercise, tester: &mut Tester) -> anyhow::Result<Vec<String>> {
    let mut faults = Vec::new();
    match attempt(exercise, &exercise.starter, tester)? {
        Attempt::Passed => faults.push("the starter passes every check".into()),
        Attempt::Refused(why) => faults.push(format!("the policy refuses the starter: {why}")),
        Attempt::Failed(_) => {}
    }
    if let Attempt::Failed(why) | Attempt::Refused(why) =
        attempt(exercise, &exercise.solution, tester)?
    {
        faults.push(format!("the solution fails: {why}"));
    }
    Ok(faults)
}

enum Attempt {
    Passed,
    Failed(String),
    Refused(String),
}

/// Takes the steps that the IDE takes with a student's code.
fn attempt(exercise: &Exercise, code: &str, tester: &mut Tester) -> anyhow::Result<Attempt> {
    let student =
        Snapshot::of(Source { path: exercise.file(Path::new(NOWHERE)), text: code.into() });
    let Compiled { diagnostics, main, .. } = tester.compile(student.clone(), None)?;
    if let Some(error) = diagnostics.iter().find(|found| found.severity == Severity::Error) {
        let why = format!("line {}: {}", error.at.line, error.message);
        let is_refused = Ending::of_broken(&diagnostics) == Ending::Refused;
        return Ok(if is_refused { Attempt::Refused(why) } else { Attempt::Failed(why) });
    }
    let compiled = match exercise.harness(student, main.as_ref()) {
        Ok(harness) => tester.compile(harness, None)?,
        Err(why) => return Ok(Attempt::Failed(why)),
    };
    if !matches!(compiled.entry, Entry::Main { .. }) {
        return Ok(Attempt::Failed(why_uncallable(&compiled.diagnostics)));
    }
    for case in exercise.cases() {
        let judgement = tester.judge(&case, &mut Judge::default())?;
        if judgement.verdict != Verdict::Accepted {
            return Ok(Attempt::Failed(format!("{}: {}", case.name, judgement.message)));
        }
    }
    Ok(match exercise.unused(code) {
        Some(unused) => Attempt::Failed(format!("it does not use `{unused}`")),
        None => Attempt::Passed,
    })
}
