//! What runs inside a worker: a copy of the binary with a JVM in it.
#![allow(unsafe_code)]

mod compiler;
mod inspect;
mod intercept;
mod java;
mod runner;
mod warm_up;

use std::os::fd::RawFd;
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use crossbeam_channel::{Receiver, RecvError};

use crate::protocol::{self, Boot, Role, TYPING_PAUSE};
use crate::sys;

/// The status of a worker that could not do its job. Its standard error says why.
const FAILED: i32 = 2;
const RUNNER_NICENESS: i32 = 5;

/// Serves the engine on the other end of `socket` until it goes away.
pub fn main(socket: RawFd) -> ! {
    let started = sys::worker::inherited_socket(socket).map_err(Into::into).and_then(start);
    exit_with(started)
}

fn start(socket: UnixStream) -> anyhow::Result<()> {
    let boot: Boot = protocol::receive(&socket, usize::MAX)?;
    std::env::set_current_dir(&boot.folder)
        .with_context(|| format!("cannot enter {}", boot.folder.display()))?;
    sys::worker::prefer_utf8_locale();
    sys::limits::spare_address_space();
    let mut assist = None;
    match boot.role {
        Role::Full { own_terminal, .. } => {
            if own_terminal {
                sys::worker::adopt_terminal()?;
            }
            if boot.bounds.is_some() {
                sys::worker::drop_inheritance(&socket)?;
                sys::scheduling::give_way(RUNNER_NICENESS);
                guard(&boot)?;
            }
        }
        Role::Trainer => {
            sys::worker::withdraw(&socket)?;
            sys::scheduling::give_way(RUNNER_NICENESS);
        }
        Role::Compiler { .. } | Role::Live => {
            sys::worker::withdraw(&socket)?;
            if boot.role == Role::Live {
                sys::scheduling::give_way(RUNNER_NICENESS);
            } else {
                assist = Some(compiler::AssistThread::spawn(&boot, &socket)?);
                // The compiler comes before a program that is about to be superseded.
                sys::scheduling::wait_in_line(1);
            }
            guard(&boot)?;
        }
    }
    // The JVM cannot guard the stack of a process's first thread.
    let serving = thread::Builder::new().stack_size(boot.stack_size).spawn(move || {
        exit_with(match &boot.role {
            Role::Compiler { options, warm_up, .. } => {
                let assist = assist.context("no thread answers questions");
                assist.and_then(|assist| compiler::serve(&boot, options, *warm_up, socket, assist))
            }
            Role::Trainer => compiler::train(&boot, socket),
            Role::Live => runner::live::serve(&boot, socket),
            Role::Full { own_terminal, supervised } => {
                runner::full::serve(&boot, *own_terminal, *supervised, socket)
            }
        })
    });
    serving?.join().map_err(|_| anyhow::anyhow!("the worker panicked"))
}

/// Has the kernel confine the calling thread, and those that it starts.
fn guard(boot: &Boot) -> anyhow::Result<()> {
    let confined = sys::confine(boot.bounds.as_ref());
    // Without the kernel's help the JVM's own layer stands alone, and the engine knows. That is
    // not enough for a workspace.
    if boot.bounds.is_some() {
        confined.context("cannot stay inside the workspace")
    } else {
        Ok(())
    }
}

fn exit_with(result: anyhow::Result<()>) -> ! {
    if let Err(error) = &result {
        eprintln!("{error:#}");
    }
    sys::worker::exit_now(if result.is_ok() { 0 } else { FAILED })
}

/// Hands the engine's messages to `deliver`, on a thread of its own, and ends the process when the
/// engine has gone.
fn listen<T: serde::de::DeserializeOwned>(
    socket: &UnixStream,
    mut deliver: impl FnMut(T) + Send + 'static,
) -> std::io::Result<()> {
    let mut socket = std::io::BufReader::new(socket.try_clone()?);
    thread::Builder::new().spawn(move || {
        while let Ok(message) = protocol::receive(&mut socket, usize::MAX) {
            deliver(message);
        }
        sys::worker::exit_now(0)
    })?;
    Ok(())
}

/// Waits for the next job, and meanwhile gives back the memory that the last ones have freed.
fn rest_until<T>(jobs: &Receiver<T>) -> Result<T, RecvError> {
    // The JVM keeps what its compilers have freed for up to five seconds.
    for pause in [TYPING_PAUSE, Duration::from_secs(5)] {
        match jobs.recv_timeout(pause) {
            Ok(job) => return Ok(job),
            Err(_) => sys::worker::release_free_memory(),
        }
    }
    jobs.recv()
}
