//! `jlive test`: one compile, and a verdict for each sample case.

use std::path::Path;

use anyhow::{bail, ensure};

use super::arguments::Test;
use super::{report, say, source};
use crate::cases::{CaseFiles, Checker, Finder, Judge, Tester, Verdict};
use crate::config::Config;
use crate::program::{Entry, Outcome, Snapshot};

pub fn test(arguments: &Test, config: &Config) -> anyhow::Result<u8> {
    let Test { file: name, judging, running, .. } = arguments;
    ensure!(running.input.is_none(), "each case has its own input, so --input has no use here");
    let settings = running.settings(config)?;
    source::admit(name, &settings)?;
    let source = source::read(name, running.compiling.encoding)?;
    let cases = find(arguments, &source.path)?;
    let mut tester = Tester::start(settings.clone());
    let mut judge = match (&judging.checker, judging.tolerance) {
        (Some(checker), _) => Judge::Checker(Checker::new(checker, &settings)?.into()),
        (None, tolerance) => Judge::within(tolerance),
    };
    let mut report = report::new(arguments.json, vec![(source.path.clone(), name.clone())]);
    let snapshot = Snapshot { main: running.main.clone(), ..Snapshot::of(source) };
    let compiled = tester.compile(snapshot, running.cwd.clone())?;
    compiled.diagnostics.iter().try_for_each(|diagnostic| report.diagnostic(diagnostic))?;
    if let Some(why) = compiled.entry.why_no_main(name) {
        bail!(why);
    }
    if compiled.entry == Entry::Broken {
        let outcome = Outcome::of_broken(&compiled.diagnostics);
        report.finished(&outcome)?;
        return Ok(outcome.ending.exit_status());
    }
    let widest = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
    let mut accepted = 0;
    for files in &cases {
        let judgement = tester.judge(&files.load(settings.workspace())?, &mut judge)?;
        accepted += usize::from(judgement.verdict == Verdict::Accepted);
        report.case(&files.name, widest, &judgement)?;
    }
    report.tested(accepted, cases.len())?;
    Ok(u8::from(accepted < cases.len()))
}

/// At least one case.
fn find(arguments: &Test, program: &Path) -> anyhow::Result<Vec<CaseFiles>> {
    let finder = Finder::new(program, arguments.judging.checker.as_deref());
    let found = match &arguments.cases[..] {
        [] => finder.around(),
        paths => finder.at(paths)?,
    };
    found.why_unanswered(program).for_each(|why| say(&why));
    let name = arguments.file.display();
    let disputed =
        found.why_disputed(program).map(|why| format!("{why}, or give their paths after {name}"));
    if found.cases.is_empty() {
        let advice = "put 1.in and 1.ans beside it or in tests/, or give the cases' paths";
        bail!("found no case for {name}: {}", disputed.as_deref().unwrap_or(advice));
    }
    disputed.iter().for_each(|disputed| say(disputed));
    Ok(found.cases)
}
