//! `jlive check`: compile, and run nothing.

use std::collections::HashSet;

use super::arguments::Check;
use super::{NOT_STARTED, compiled, report, say, source};
use crate::config::Config;
use crate::engine::{Compiled, Engine, Request, Settings, Then};
use crate::program::{Ending, Entry, Outcome, Snapshot};

pub fn check(arguments: &Check, config: &Config) -> anyhow::Result<u8> {
    let settings = arguments.compiling.settings(config)?;
    let (mut sources, mut given, mut unreadable) = (Vec::new(), Vec::new(), false);
    for name in &arguments.files {
        source::admit(name, &settings)?;
        match source::read(name, arguments.compiling.encoding) {
            Ok(source) => {
                given.push((source.path.clone(), name.clone()));
                sources.push(source);
            }
            Err(error) => {
                say(&format!("{error:#}"));
                unreadable = true;
            }
        }
    }
    if sources.is_empty() {
        return Ok(NOT_STARTED);
    }
    let settings = Settings { with_fixes: arguments.json, ..settings };
    let (engine, events) = Engine::start(settings);
    let mut report = report::new(arguments.json, given);
    // A helper's diagnostics come again with each program that uses it.
    let mut shown = HashSet::new();
    let mut outcome = Outcome::new(Ending::Exited(0), "");
    for source in sources {
        engine.submit(Request { revision: 0, snapshot: Snapshot::of(source), then: Then::Nothing });
        let Compiled { diagnostics, entry, .. } = compiled(&events)?;
        if entry == Entry::Broken && outcome.ending != Ending::Refused {
            outcome = Outcome::of_broken(&diagnostics);
        }
        let new: Vec<_> =
            diagnostics.into_iter().filter(|diagnostic| !shown.contains(diagnostic)).collect();
        new.iter().try_for_each(|diagnostic| report.diagnostic(diagnostic))?;
        shown.extend(new);
    }
    if unreadable {
        return Ok(NOT_STARTED);
    }
    report.finished(&outcome)?;
    Ok(outcome.ending.exit_status())
}
