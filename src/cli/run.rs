//! `jlive run`: one run, full or live, on the caller's streams.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, anyhow, bail};
use crossbeam_channel::{Receiver, Sender, select};
use signal_hook::iterator::Signals;

use super::arguments::Run;
use super::report::{self, Report};
use super::{check, say, source};
use crate::config::Config;
use crate::engine::{
    Engine, Event, FullRun, Input, Invocation, LiveRun, Request, Streams, Then, new_dice,
};
use crate::program::{Ending, Entry, Outcome, Probes, Severity, Snapshot, Values};

/// The name that `-e` code has in diagnostics and stack traces.
const EVAL_NAME: &str = "snippet.jsh";
const INPUT_CHUNK: usize = 64 << 10;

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
    let input = running.input.as_deref().map(open_input).transpose()?;
    let invocation = Invocation {
        arguments: words.map(|word| word.to_string_lossy().into_owned()).collect(),
        folder: running.cwd.clone(),
    };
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
    let mut compiled = check::compiled(&events)?;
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

pub fn open_input(name: &Path) -> anyhow::Result<File> {
    let file = if name.is_dir() {
        Err(anyhow!("it is a folder"))
    } else {
        File::open(name).map_err(Into::into)
    };
    file.with_context(|| format!("cannot read the input {}", name.display()))
}

/// Passes the run's output on, and input and signals to it, until it ends.
fn follow(
    engine: &Engine,
    events: &Receiver<Event>,
    report: &mut dyn Report,
    input: Option<File>,
) -> anyhow::Result<Outcome> {
    let signals = signals()?;
    let (ask, portions) = match input {
        Some(file) => reader(file)?,
        None => reader(io::stdin())?,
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
                            say(&format!("{name} was not found in the working folder {}", folder.display()));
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

/// The signals that ask jlive to stop, which the program should get as it would from `java`.
pub fn signals() -> io::Result<Receiver<i32>> {
    let mut signals = Signals::new([libc::SIGINT, libc::SIGTERM, libc::SIGHUP])?;
    let (sender, receiver) = crossbeam_channel::unbounded();
    thread::Builder::new()
        .spawn(move || signals.forever().try_for_each(|signal| sender.send(signal)))?;
    Ok(receiver)
}

/// Reads a portion of `input` each time that it is asked to, so that a program that reads nothing
/// takes nothing from the caller.
pub fn reader(
    mut input: impl Read + Send + 'static,
) -> io::Result<(Sender<()>, Receiver<io::Result<Input>>)> {
    let (ask, asked) = crossbeam_channel::unbounded();
    let (sender, portions) = crossbeam_channel::unbounded();
    thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; INPUT_CHUNK];
        asked.iter().try_for_each(|()| {
            let read = input.read(&mut buffer);
            let portion = |count| {
                if count == 0 { Input::End } else { Input::Bytes(buffer[..count].to_vec()) }
            };
            sender.send(read.map(portion))
        })
    })?;
    Ok((ask, portions))
}
