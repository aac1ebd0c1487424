//! A watched program, as the screen and the headless reports see it.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::reload::Reloader;
use crate::engine::{Compiled, Input, Invocation, Settings, Streams};
use crate::program::{Outcome, Source, Stream, Values};

/// A handle to the thread that reloads. No method blocks. Dropping it ends the program.
pub struct Session {
    /// It is bounded, and closes when the session is over.
    pub news: Receiver<News>,
    commands: Sender<Command>,
    thread: Option<JoinHandle<anyhow::Result<()>>>,
}

/// What to watch, and how to run it. Paths other than `name` are absolute.
pub struct Plan {
    /// What the user calls `file`.
    pub name: PathBuf,
    pub file: PathBuf,
    /// Reads `file`.
    pub read: Box<dyn Fn() -> anyhow::Result<Source> + Send>,
    pub main: Option<String>,
    pub invocation: Invocation,
    pub settings: Settings,
    pub kind: Kind,
    pub streams: Streams,
    /// More paths whose changes restart the program.
    pub also: Vec<PathBuf>,
    pub poll: bool,
}

/// How changes reach the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Into the running program where that can be done, and otherwise by a restart.
    Swap,
    Restart,
    /// By a new live run.
    Live,
}

#[derive(Debug)]
pub enum News {
    /// Words on something slow, or on how files are watched.
    Remark(String),
    /// A reload could not be made. The text says why; watching goes on.
    Failed(String),
    /// What the compiler makes of a change. Unless the program can be started, nothing follows,
    /// and what `is_running` goes on.
    Compiled {
        compiled: Compiled,
        is_running: bool,
    },
    /// A run begins: the first, or another for this reason.
    Started(Option<String>),
    /// The running program has the new code, which changed as `reason` says.
    Swapped {
        reason: String,
        called: bool,
    },
    /// The code of the last swap has run for the first time.
    Called,
    /// The running program already behaves as the changed files say.
    Unchanged,
    /// There are changes that wait for the end of a pause.
    HeldBack,
    Output(Stream, Vec<u8>),
    /// What a live run's lines have done so far.
    Values(Values),
    /// The program is blocked on its input; with `secret`, for a password.
    Waiting {
        secret: bool,
    },
    /// Words on a file that the program looked for in vain.
    Missing(String),
    Finished {
        outcome: Outcome,
        elapsed: Duration,
        /// It was stopped to make way for the next run.
        is_superseded: bool,
    },
}

pub(super) enum Command {
    Restart { replay: bool },
    Pause(bool),
    Input(Input),
    Resize { rows: u16, columns: u16 },
    Quit(i32),
}

/// How much news may wait. A program that prints faster than it is taken is slowed down.
const BACKLOG: usize = 16;

impl Plan {
    /// The file that the program's input comes from.
    pub fn input(&self) -> Option<&PathBuf> {
        match &self.streams {
            Streams::Inherit { input } | Streams::Capture { input } => input.as_ref(),
            Streams::Pty => None,
        }
    }
}

impl Session {
    pub fn start(plan: Plan) -> std::io::Result<Self> {
        let (commands, inbox) = crossbeam_channel::unbounded();
        let (outbox, news) = crossbeam_channel::bounded(BACKLOG);
        let thread = thread::Builder::new().name("reloader".into());
        let thread = thread.spawn(move || Reloader::run(plan, &inbox, outbox))?;
        Ok(Self { news, commands, thread: Some(thread) })
    }

    /// With `replay`, this run and later ones are given what was typed so far. Without, that is
    /// forgotten.
    pub fn restart(&self, replay: bool) {
        self.send(Command::Restart { replay });
    }

    /// While it is paused, the program goes on and changes wait.
    pub fn pause(&self, is_paused: bool) {
        self.send(Command::Pause(is_paused));
    }

    pub fn input(&self, input: Input) {
        self.send(Command::Input(input));
    }

    /// Sets the size of the program's terminal.
    pub fn resize(&self, rows: u16, columns: u16) {
        self.send(Command::Resize { rows, columns });
    }

    /// Stops the program as `signal` would. The session is over a moment later.
    pub fn quit(&self, signal: i32) {
        self.send(Command::Quit(signal));
    }

    /// Ends the session if it is not over, and says why if it could not go on.
    pub fn close(&mut self) -> anyhow::Result<()> {
        self.quit(libc::SIGTERM);
        self.news.iter().for_each(drop);
        match self.thread.take().map(JoinHandle::join) {
            Some(Err(_)) => anyhow::bail!("a bug in jlive stopped it"),
            Some(Ok(result)) => result,
            None => Ok(()),
        }
    }

    fn send(&self, command: Command) {
        // A session that is over takes no more commands, and `close` says why.
        let _ = self.commands.send(command);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.close();
    }
}
