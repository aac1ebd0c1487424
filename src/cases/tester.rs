//! Compiles a program once and waits for its runs, for callers that may block.

use std::path::PathBuf;

use anyhow::bail;
use crossbeam_channel::Receiver;

use super::{Case, Judge, Judgement};
use crate::engine::{
    Compiled, Engine, Event, Invocation, Request, Settings, Then, Trial, TrialEvent, Trials, Tried,
};
use crate::program::{Entry, Snapshot};

/// One engine, which any number of programs can be tested on in turn.
pub struct Tester {
    engine: Engine,
    events: Receiver<Event>,
    is_runnable: bool,
}

impl Tester {
    pub fn start(settings: Settings) -> Self {
        let (engine, events) = Engine::start(Settings { interactive: false, ..settings });
        Self { engine, events, is_runnable: false }
    }

    /// Makes this the program that is tested, in the working folder `folder`.
    pub fn compile(
        &mut self,
        snapshot: Snapshot,
        folder: Option<PathBuf>,
    ) -> anyhow::Result<Compiled> {
        self.engine.set_trials(Trials::default());
        let then = Then::Trials(Invocation { arguments: Vec::new(), folder });
        self.engine.submit(Request { revision: 0, snapshot, then });
        loop {
            if let TrialEvent::Compiled(compiled) = self.next_event()? {
                self.is_runnable = matches!(compiled.entry, Entry::Main { .. });
                return Ok(compiled);
            }
        }
    }

    pub fn judge(&mut self, case: &Case, judge: &mut Judge) -> anyhow::Result<Judgement> {
        judge.judge(case, self.run(case.trial())?)
    }

    pub(super) fn run(&mut self, trial: Trial) -> anyhow::Result<Tried> {
        anyhow::ensure!(self.is_runnable, "there is no compiled program to run");
        self.engine.set_trials(Trials { trials: vec![trial], ..Trials::default() });
        loop {
            if let TrialEvent::Tried { tried, .. } = self.next_event()? {
                return Ok(tried);
            }
        }
    }

    fn next_event(&self) -> anyhow::Result<TrialEvent> {
        loop {
            match self.events.recv()? {
                Event::Trial(event) => return Ok(event),
                Event::Failed(cause) => bail!(cause),
                _ => {}
            }
        }
    }
}
