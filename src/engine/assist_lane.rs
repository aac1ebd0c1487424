//! The lane of questions about Java: one being answered, and the newest of each kind waiting.
//!
//! They go to a thread of their own in the compiler's worker, so no compile waits behind one.

use std::collections::VecDeque;
use std::mem::discriminant;
use std::time::{Duration, Instant};

use super::Event;
use super::compile_lane::CompileLane;
use super::launch::Launcher;
use crate::program::{Help, Question};
use crate::protocol::ToJavac;

#[derive(Default)]
pub struct AssistLane {
    running: Option<Running>,
    waiting: VecDeque<(u64, Question)>,
}

struct Running {
    id: u64,
    /// `None` once it has passed, and the worker's end is awaited.
    deadline: Option<Instant>,
}

/// The longest that an answer may take.
const LIMIT: Duration = Duration::from_secs(10);

impl AssistLane {
    pub fn push(&mut self, id: u64, question: Question) {
        let kind = discriminant(&question.ask);
        self.waiting.retain(|(_, waiting)| discriminant(&waiting.ask) != kind);
        self.waiting.push_back((id, question));
    }

    /// Asks the next question if none is running. An event means that it could not be asked.
    pub fn advance(&mut self, compiler: &mut CompileLane, launcher: &Launcher) -> Option<Event> {
        if self.running.is_some() {
            return None;
        }
        let (id, question) = self.waiting.pop_front()?;
        self.running = Some(Running { id, deadline: Some(Instant::now() + LIMIT) });
        if question.snapshot.buffers.iter().any(|buffer| buffer.path.to_str().is_none()) {
            return self.take(Help::Refused("A file's name is not valid UTF-8".into()));
        }
        match compiler.boot(launcher) {
            Ok(worker) => worker.send(ToJavac::Ask(question)),
            Err(error) => return self.take(Help::Refused(format!("Cannot run javac: {error}"))),
        }
        None
    }

    pub fn take(&mut self, help: Help) -> Option<Event> {
        self.running.take().map(|Running { id, .. }| Event::Helped { id, help })
    }

    /// Answers the question that went down with the worker, if there was one.
    pub fn lose_worker(&mut self) -> Option<Event> {
        let why = match self.running.as_ref()?.deadline {
            Some(_) => "javac had to be restarted; try again".into(),
            None => format!("javac found no answer in {} s", LIMIT.as_secs()),
        };
        self.take(Help::Refused(why))
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.running.as_ref()?.deadline
    }

    /// Nothing can stop a thread, so the worker has to go. Its compile is tried again on the next.
    pub fn expire(&mut self, compiler: &mut CompileLane) {
        self.running.iter_mut().for_each(|running| running.deadline = None);
        compiler.kill();
    }
}
