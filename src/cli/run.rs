//! `jlive run`: one run, full or live, on the caller's streams.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, bail};
use crossbeam_channel::{Receiver, select};

use super::arguments::Run;
use super::report::{self, Report};
use super::{caller, compiled, say, source};
use crate::config::Config;
use crate::engine::{Engine, Event, FullRun, LiveRun, Request, Streams, Then, new_dice};
use crate::program::{Ending, Entry, Outcome, Probes, Severity, Snapshot, Values, missing_file};

/// The name that `-e` code has in diagnostics and stack traces.
const EVAL_NAME: &str = "snippet.jsh";

pub fn run(arguments: &Run, config: &Config) -> anyhow::Result<u8> {
    let running = &arguments.running;
    let mut settings = running.settings(config)?;
    let mut words = arguments.words.iter();
    let (source, name) = match &arguments.eval {
        Some(code) => (source::unsaved(EVAL_NAME, code)?, PathBuf::from(EVAL_NAME)),
        None => {
            let name = PathBuf::from(words.next().context("name a file to run")?);
            source::admit(&name, &settings)?;
            (source::read(&name, running.compiling.encoding)?, name)
        }
    };
    let input = running.input.as_deref().map(caller::open_input).transpose()?;
    let invocation = running.invocation(words.as_slice());
    let then = if arguments.live {
        Then::Live(LiveRun {
            invocation,
            dice: new_dice(),
            remember_input: false,
            probes: Probes::Values,
        })
    } else {
        let input = running.input.clone();
        let streams =
            if arguments.json { Streams::Capture { input } } else { Streams::Inherit { input } };
        Then::Full(FullRun { invocation, streams, replay: false, remember: false })
    };
    settings.compile.print_value = arguments.eval.is_some();
    settings.with_fixes = arguments.json;
    let (engine, events) = Engine::start(settings);
    let mut report = report::new(arguments.json, vec![(source.path.clone(), name.clone())]);
    let snapshot = Snapshot { main: running.main.clone(), ..Snapshot::of(source) };
    engine.submit(Request { revision: 0, snapshot, then });

    // A script that reads the errors of a full run must find those that `java` would leave there.
    let stays_quiet = !arguments.json && !arguments.live && !io::stderr().is_terminal();
    let mut compiled = compiled(&events)?;
    compiled.diagnostics.retain(|found| !stays_quiet || found.severity == Severity::Error);
    compiled.diagnostics.iter().try_for_each(|diagnostic| report.diagnostic(diagnostic))?;
    let mut outcome = match (compiled.entry.why_no_main(&name), compiled.entry) {
        (Some(why), _) => bail!(why),
        (None, Entry::Broken) => Outcome::of_broken(&compiled.diagnostics),
        (None, _) => follow(&engine, &events, report.as_mut(), input)?,
    };
    outcome.explanation.take_if(|_| stays_quiet);
    report.finished(&outcome)?;
    Ok(outcome.ending.exit_status())
}

/// Passes the run's output on, and input and signals to it, until it ends.
fn follow(
    engine: &Engine,
    events: &Receiver<Event>,
    report: &mut dyn Report,
    input: Option<File>,
) -> anyhow::Result<Outcome> {
    let signals = caller::signals()?;
    let (ask, portions) = match input {
        Some(file) => caller::reader(file)?,
        None => caller::reader(io::stdin())?,
    };
    let (mut missing, mut recorded) = (Vec::new(), Values::default());
    loop {
        select! {
            recv(signals) -> signal => engine.stop(signal?),
            recv(portions) -> portion => engine.input(portion?.context("cannot read the input")?),
            recv(events) -> event => match event? {
                Event::Output { stream, bytes, .. } => report.output(stream, &bytes)?,
                Event::Waiting { .. } => ask.send(())?,
                Event::MissingFile { name, folder, .. } => missing.push((name, folder)),
                Event::Compiled(late) => late.diagnostics.iter().try_for_each(|found| report.diagnostic(found))?,
                Event::Values { values, .. } => recorded = values,
                Event::Failed(cause) => bail!(cause),
                Event::Finished { outcome, .. } => {
                    // A script's program that does well without a file should stay as quiet as under `java`.
                    if outcome.ending != Ending::Exited(0) || io::stderr().is_terminal() {
                        for (name, folder) in missing {
                            say(&missing_file(&name, &folder));
                        }
                    }
                    report.values(&recorded)?;
                    return Ok(outcome);
                }
                _ => {}
            },
        }
    }
}
