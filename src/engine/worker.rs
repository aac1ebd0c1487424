//! One worker process, seen from the engine. Nothing here blocks on it, whatever state it is in.

use std::io::{self, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::program::Ending;
use crate::protocol::{self, Boot, Role};
use crate::sys;
use crate::sys::family::Family;

/// Dropping it kills the process. If something stops the process, it is made to go on.
pub struct Worker<To, From> {
    child: Option<Child>,
    /// Signals reach what the program started too.
    leads_group: bool,
    /// What the program had started when it was signalled, if that is to end with it.
    family: Option<Family>,
    requests: Sender<To>,
    /// It closes when the process ends, or sends what is not a message.
    pub replies: Receiver<From>,
    log: Option<JoinHandle<String>>,
    reaper: Sender<Child>,
}

/// Waits for killed workers, as a large JVM takes a while to go. Dropping it waits for them all,
/// so it must outlive every [`Worker`].
pub struct Reaper {
    children: Option<Sender<Child>>,
    thread: Option<JoinHandle<()>>,
}

/// The largest message that is taken from a runner, and from the compiler.
const RUNNER_MESSAGE: usize = 32 << 20;
const COMPILER_MESSAGE: usize = 512 << 20;
/// Only a runner that asks and asks, and never reads the answers, falls this far behind.
const UNREAD_REQUESTS: usize = 1000;
const LOG_BYTES: u64 = 2000;

impl<To: Serialize + Send + 'static, From: DeserializeOwned + Send + 'static> Worker<To, From> {
    /// The process dies with the thread that calls this.
    pub fn spawn(command: Command, boot: Boot, reaper: &Reaper) -> io::Result<Self> {
        let reaper = reaper.children.clone().ok_or(io::ErrorKind::BrokenPipe)?;
        let limit = if matches!(boot.role, Role::Compiler { .. }) {
            COMPILER_MESSAGE
        } else {
            RUNNER_MESSAGE
        };
        let leads_group = !matches!(boot.role, Role::Full { own_terminal: false, .. });
        let family = matches!(boot.role, Role::Full { supervised: true, .. }).then(Family::default);
        let (child, socket) = sys::worker::spawn_connected(command)?;
        let pid = child.id();
        let (requests, queue) = crossbeam_channel::unbounded::<To>();
        let (sender, replies) = crossbeam_channel::bounded(4);
        let worker =
            Self { child: Some(child), leads_group, family, requests, replies, log: None, reaper };
        let mut reader = BufReader::with_capacity(4 * protocol::OUTPUT_CHUNK, socket.try_clone()?);
        thread::Builder::new().spawn(move || {
            let _ = protocol::send(&socket, &boot).and_then(|()| {
                queue.iter().try_for_each(|request| protocol::send(&socket, &request))
            });
            let _ = socket.shutdown(std::net::Shutdown::Write);
        })?;
        thread::Builder::new().spawn(move || {
            while protocol::receive(&mut reader, limit)
                .is_ok_and(|reply| sender.send(reply).is_ok())
            {}
        })?;
        // One that shares the caller's terminal is subject to the shell's job control.
        if leads_group {
            thread::Builder::new().spawn(move || sys::worker::keep_going(pid))?;
        }
        Ok(worker)
    }
}

impl<To, From> Worker<To, From> {
    /// Keeps the beginning of what the process itself writes to `stream`.
    pub fn keep_log(&mut self, mut stream: io::PipeReader) -> io::Result<()> {
        self.log = Some(thread::Builder::new().spawn(move || {
            let mut log = Vec::new();
            let _ = (&mut stream).take(LOG_BYTES).read_to_end(&mut log);
            let _ = io::copy(&mut stream, &mut io::sink());
            // The JVM's own stack would push the cause off the screen.
            let log = String::from_utf8_lossy(&log);
            Vec::from_iter(log.trim().lines().filter(|line| !line.starts_with('\t'))).join("\n")
        })?);
        Ok(())
    }

    pub fn send(&self, request: To) {
        if self.requests.len() < UNREAD_REQUESTS {
            // A worker that has gone shows as the end of its replies.
            let _ = self.requests.send(request);
        }
    }

    pub fn is_alive(&self) -> bool {
        self.child.as_ref().is_some_and(sys::worker::is_alive)
    }

    pub fn time_used(&self) -> Option<Duration> {
        sys::scheduling::time_used(self.child.as_ref()?)
    }

    pub fn demote_compilers(&self) {
        self.child.iter().for_each(sys::scheduling::demote_compilers);
    }

    pub fn wants_processor(&self) -> bool {
        self.child.as_ref().is_some_and(sys::scheduling::wants_processor)
    }

    pub fn signal(&mut self, signal: i32) {
        let Some(child) = &self.child else { return };
        if let Some(family) = &mut self.family {
            let present = Family::of(child.id());
            present.signal(signal);
            family.extend(present);
        }
        sys::worker::signal(child, signal, self.leads_group);
    }

    /// How a worker whose replies have ended went, and what it had written.
    pub fn remains(mut self) -> (Ending, String) {
        // Killing one that is already on its way out does not change its status.
        let status =
            self.child.take().and_then(|mut child| child.kill().and_then(|()| child.wait()).ok());
        let ending = match status.and_then(|status| status.code()) {
            Some(code) => Ending::Exited(code),
            None => {
                Ending::Crashed(status.and_then(|status| status.signal()).unwrap_or(libc::SIGKILL))
            }
        };
        (ending, self.log.take().and_then(|log| log.join().ok()).unwrap_or_default())
    }

    /// Why a worker whose replies have ended has gone, in a few words.
    pub fn cause_of_death(self) -> String {
        match self.remains() {
            (_, log) if !log.is_empty() => log,
            (Ending::Crashed(signal), _) => killed_by(signal),
            (ending, _) => format!("it exited with status {}", ending.exit_status()),
        }
    }
}

/// How a JVM that `signal` ended is spoken of.
pub fn killed_by(signal: i32) -> String {
    match signal_hook::low_level::signal_name(signal) {
        Some("SIGABRT" | "SIGSEGV" | "SIGBUS") => "the JVM crashed".to_owned(),
        Some(name) => format!("the JVM was ended by {name}"),
        None => format!("the JVM was ended by signal {signal}"),
    }
}

impl<To, From> Drop for Worker<To, From> {
    fn drop(&mut self) {
        self.signal(libc::SIGKILL);
        let _ = self.child.take().map(|child| self.reaper.send(child));
        self.family.take().into_iter().for_each(Family::end);
    }
}

impl Reaper {
    pub fn start() -> io::Result<Self> {
        let (children, killed) = crossbeam_channel::unbounded::<Child>();
        let thread = thread::Builder::new()
            .spawn(move || killed.iter().for_each(|mut child| drop(child.wait())))?;
        Ok(Self { children: Some(children), thread: Some(thread) })
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        self.children = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
