//! One warm engine, asked as the IDE asks it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use crossbeam_channel::Receiver;
use jlive::engine::{Compiled, Engine, Event, Request, Settings, Then};
use jlive::program::{Ask, Diagnostic, Entry, Fix, Help, Question, Severity, Snapshot, Source};

use crate::support::JLIVE;

pub struct Subject {
    engine: Engine,
    events: Receiver<Event>,
}

const PATIENCE: Duration = Duration::from_secs(120);

fn snapshot(path: &Path, text: &str) -> Snapshot {
    Snapshot::of(Source { path: path.to_owned(), text: text.into() })
}

impl Subject {
    pub fn start(jdk: &Path) -> Self {
        let (engine, events) = Engine::start(Settings {
            jdk: Some(jdk.to_owned()),
            executable: Some(JLIVE.into()),
            ..Settings::default()
        });
        Self { engine, events }
    }

    /// What its bytecode does, if it compiles.
    pub fn behaviour(&mut self, path: &Path, text: &str) -> Result<Option<[u8; 32]>> {
        let compiled = self.compile(path, text)?;
        Ok((compiled.entry != Entry::Broken).then_some(compiled.behaviour))
    }

    pub fn first_error(&mut self, path: &Path, text: &str) -> Result<Option<Diagnostic>> {
        let diagnostics = self.compile(path, text)?.diagnostics;
        Ok(diagnostics.into_iter().find(|found| found.severity == Severity::Error))
    }

    /// A fix in another file does not undo a slip in this one, so there is none for an error there.
    pub fn first_fix(
        &mut self,
        path: &Path,
        text: &str,
        error: &Diagnostic,
    ) -> Result<Option<Fix>> {
        if error.file != path {
            return Ok(None);
        }
        let at = error.cause.unwrap_or(error.at);
        self.engine.ask(0, Question { snapshot: snapshot(path, text), at, ask: Ask::Fixes });
        loop {
            match self.next()? {
                Event::Helped { help: Help::Fixes(fixes), .. } => {
                    return Ok(fixes.into_iter().next());
                }
                Event::Helped { help, .. } => bail!("fixes for {} gave {help:?}", path.display()),
                _ => {}
            }
        }
    }

    fn compile(&mut self, path: &Path, text: &str) -> Result<Compiled> {
        self.engine.submit(Request {
            revision: 0,
            snapshot: snapshot(path, text),
            then: Then::Nothing,
        });
        loop {
            if let Event::Compiled(compiled) = self.next()? {
                return Ok(compiled);
            }
        }
    }

    fn next(&self) -> Result<Event> {
        match self.events.recv_timeout(PATIENCE).context("the engine does not answer")? {
            Event::Failed(why) => bail!("the engine failed: {why}"),
            event => Ok(event),
        }
    }
}
