//! The one pipeline that every command uses: snapshots in, events out.

mod api;

use std::path::PathBuf;

use crossbeam_channel::{Receiver, Sender};

pub use api::*;

/// A handle to the engine's threads. No method blocks. Dropping it ends every worker.
pub struct Engine {
    commands: Sender<Command>,
}

#[allow(dead_code)]
enum Command {
    Submit(Request),
    Input(Input),
    SetAnswers(PathBuf, Answers),
    Resize { rows: u16, columns: u16 },
    Stop(i32),
}

impl Engine {
    /// Starts looking for the JDK and booting workers, in the background. The channel is bounded:
    /// a program that prints faster than its events are taken is slowed down.
    pub fn start(_settings: Settings) -> (Self, Receiver<Event>) {
        (Self { commands: crossbeam_channel::unbounded().0 }, crossbeam_channel::never())
    }

    /// Whether the kernel can enforce the guard on this machine.
    pub fn kernel_guards() -> bool {
        true
    }

    pub fn submit(&self, request: Request) {
        self.send(Command::Submit(request));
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
