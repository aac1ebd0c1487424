//! Live runs, one after another in one warm engine.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use crossbeam_channel::Receiver;
use jlive::engine::{
    Compiled, Engine, Event, Input, Invocation, LiveRun, Request, RunId, Settings, Then,
};
use jlive::program::{
    Diagnostic, Ending, Entry, Limits, Outcome, Probes, Severity, Snapshot, Source, Stream,
};
use jlive::text::{DecodeError, decode_source};

use crate::behaviour::{Build, End, ErrorPlace, OUTPUT_LIMIT, Run};
use crate::bounded::PATIENCE;
use crate::collection::Program;
use crate::support::JLIVE;
use crate::verdict::Subject;

pub struct Live {
    engine: Engine,
    events: Receiver<Event>,
    revision: u64,
    probes: Probes,
}

impl Live {
    pub fn start(jdk: &Path, steps: bool) -> Self {
        let (engine, events) = Engine::start(Settings {
            jdk: Some(jdk.to_owned()),
            // Each run is stopped at a limit of its own, so that `java` gets no more time.
            live_limits: Limits { time: Some(PATIENCE), memory: None },
            interactive: true,
            executable: Some(JLIVE.into()),
            ..Settings::default()
        });
        Self {
            engine,
            events,
            revision: 0,
            probes: if steps { Probes::Steps } else { Probes::Values },
        }
    }

    fn compile(&mut self, program: &Program, copy: &Path, then: Then) -> Result<Compiled> {
        let path = copy.join(&program.file);
        let text = decode_source(File::open(&path)?, encoding_rs::UTF_8)?.into();
        let snapshot =
            Snapshot { main: program.chosen_main(), ..Snapshot::of(Source { path, text }) };
        self.revision += 1;
        self.engine.submit(Request { revision: self.revision, snapshot, then });
        loop {
            match self.next_event()? {
                Event::Compiled(compiled) if compiled.revision == self.revision => {
                    return Ok(compiled);
                }
                _ => {}
            }
        }
    }

    fn next_event(&self) -> Result<Event> {
        match self.events.recv_timeout(PATIENCE).context("the engine does not answer")? {
            Event::Failed(why) => bail!("the engine failed: {why}"),
            event => Ok(event),
        }
    }

    fn started(&self) -> Result<RunId> {
        loop {
            match self.next_event()? {
                Event::Started { run, revision, .. } if revision == self.revision => {
                    return Ok(run);
                }
                _ => {}
            }
        }
    }

    /// Gathers the output of `own` until it has finished, stopping it at either limit.
    fn follow(&self, own: RunId, limit: Duration, copy: &Path) -> Result<Run> {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let mut deadline = Some(Instant::now() + limit);
        loop {
            let in_limits = |at: &Instant| stdout.len() < OUTPUT_LIMIT && Instant::now() < *at;
            let event = match deadline {
                Some(at) => in_limits(&at).then(|| self.events.recv_deadline(at).ok()).flatten(),
                None => Some(self.next_event()?),
            };
            match event {
                None => {
                    self.engine.stop(libc::SIGKILL);
                    deadline = None;
                }
                Some(Event::Output { run, stream, bytes }) if run == own => {
                    let kept = if stream == Stream::Stderr { &mut stderr } else { &mut stdout };
                    kept.extend(if kept.len() < OUTPUT_LIMIT { bytes } else { Vec::new() });
                }
                Some(Event::Finished { run, outcome, .. }) if run == own => {
                    return Ok(Run::new(&stdout, &stderr, end(outcome, deadline.is_none()), copy));
                }
                Some(Event::Failed(why)) => bail!("the engine failed: {why}"),
                Some(_) => {}
            }
        }
    }
}

impl Subject for Live {
    fn check(&mut self, program: &Program, copy: &Path) -> Result<Build> {
        match self.compile(program, copy, Then::Nothing) {
            Ok(compiled) => Ok(build(compiled.diagnostics, copy)),
            Err(error) if error.is::<DecodeError>() => Ok(Build::Undecodable),
            Err(error) => Err(error),
        }
    }

    fn run(
        &mut self,
        program: &Program,
        copy: &Path,
        input: &[u8],
        limit: Duration,
    ) -> Result<Run> {
        let invocation = Invocation { arguments: Vec::new(), folder: Some(copy.to_owned()) };
        // New dice make a new run even of a program that has just been run.
        let live =
            LiveRun { invocation, dice: self.revision, remember_input: false, probes: self.probes };
        let compiled = self.compile(program, copy, Then::Live(live))?;
        match compiled.entry {
            Entry::Main { .. } => {}
            Entry::Missing(why) => return Ok(Run::new(b"", why.as_bytes(), End::NoMain, copy)),
            Entry::Ambiguous(classes) => bail!("it asks which of {classes:?} to run"),
            Entry::Broken => {
                bail!("it has errors:\n{}", build(compiled.diagnostics, copy).describe())
            }
        }
        let run = self.started()?;
        self.engine.input(Input::Bytes(input.to_vec()));
        self.engine.input(Input::End);
        self.follow(run, limit, copy)
    }
}

fn build(diagnostics: Vec<Diagnostic>, copy: &Path) -> Build {
    let errors = diagnostics.into_iter().filter(|found| found.severity == Severity::Error);
    let placed = errors.map(|Diagnostic { file, at, code, message, .. }| {
        (ErrorPlace { file, line: at.line, column: at.column, code }, message)
    });
    Build::reported(placed.collect(), copy)
}

fn end(outcome: Outcome, we_stopped_it: bool) -> End {
    match outcome.ending {
        Ending::Exited(_) | Ending::Threw | Ending::OutOfMemory => {
            End::Status(outcome.ending.exit_status().into())
        }
        Ending::Held => End::Held(outcome.message),
        Ending::Timeout => End::CutShort,
        Ending::Stopped(_) if we_stopped_it => End::CutShort,
        other => End::Fault(format!("{other:?}: {}", outcome.message)),
    }
}
