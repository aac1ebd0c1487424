//! The one pipeline that every command uses: snapshots in, events out.

mod answers;
mod api;
mod archive;
mod assist_lane;
mod bounds;
mod builds;
mod cache;
mod clock;
mod compile_lane;
mod driver;
mod feed;
mod full_lane;
mod launch;
mod live_lane;
mod live_runner;
mod losses;
mod refusal;
mod support;
mod trial;
mod worker;

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender};

use crate::program::Question;

pub use api::*;
pub use support::cache_folder;
pub use trial::{Trial, TrialEvent, Trials, Tried};

/// How many events may wait for the caller. With each at most 16 KB, old output is soon drained.
const BACKLOG: usize = 16;

/// A handle to the engine's threads. No method blocks. Dropping it ends every worker.
pub struct Engine {
    commands: Sender<Command>,
    /// Never sent on. Closing it reaches the engine even while that waits to hand over an event.
    alive: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

enum Command {
    Submit(Request),
    Ask(u64, Question),
    Input(Input),
    SetAnswers(PathBuf, Answers),
    SetTrials(Trials),
    TryFirst(usize),
    Resize { rows: u16, columns: u16 },
    Stop(i32),
}

impl Engine {
    /// Starts looking for the JDK and booting workers, in the background. The channel is bounded:
    /// a program that prints faster than its events are taken is slowed down.
    pub fn start(settings: Settings) -> (Self, Receiver<Event>) {
        let (commands, inbox) = crossbeam_channel::unbounded();
        let (sender, events) = crossbeam_channel::bounded(BACKLOG);
        let (alive, dropped) = crossbeam_channel::bounded(0);
        let outbox = driver::Outbox { events: sender.clone(), dropped };
        let thread = thread::Builder::new()
            .spawn(move || driver::drive(settings, &inbox, outbox))
            .map_err(|error| {
                drop(sender.send(Event::not_started(format!("cannot start a thread: {error}"))))
            });
        (Self { commands, alive: Some(alive), thread: thread.ok() }, events)
    }

    /// Whether the kernel can enforce the guard on this machine.
    pub fn kernel_guards() -> bool {
        crate::sys::can_confine().is_ok()
    }

    pub fn submit(&self, request: Request) {
        self.send(Command::Submit(request));
    }

    /// Asks for help, which comes as an [`Event::Helped`] with this `id`. A question that is still
    /// waiting is overwritten by the next of its kind, and then gets no answer.
    pub fn ask(&self, id: u64, question: Question) {
        self.send(Command::Ask(id, question));
    }

    /// Gives input to the present run. Input that is early is queued for that run's next reads.
    pub fn input(&self, input: Input) {
        self.send(Command::Input(input));
    }

    /// Replaces the remembered input of the program that starts in `program`. The next live
    /// request for it starts a new run.
    pub fn set_answers(&self, program: PathBuf, answers: Answers) {
        self.send(Command::SetAnswers(program, answers));
    }

    /// Replaces the trials. They start at once if what they are meant for has been compiled.
    pub fn set_trials(&self, trials: Trials) {
        self.send(Command::SetTrials(trials));
    }

    /// Moves one of the present trials to the front of every round.
    pub fn try_first(&self, index: usize) {
        self.send(Command::TryFirst(index));
    }

    /// Sets the size of the terminal that full runs get.
    pub fn resize(&self, rows: u16, columns: u16) {
        self.send(Command::Resize { rows, columns });
    }

    /// Stops the present run as `signal` would; a full run's shutdown hooks get a moment.
    pub fn stop(&self, signal: i32) {
        self.send(Command::Stop(signal));
    }

    fn send(&self, command: Command) {
        // An engine that has failed takes no more commands, and has said why.
        let _ = self.commands.send(command);
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.alive = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
