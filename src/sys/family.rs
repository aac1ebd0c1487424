//! The processes that a program has started, which end when it is stopped.

use std::fs;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

/// The descendants of a process at one moment. Only Linux lists them; elsewhere it is empty, and
/// signalling the process group has to do.
#[derive(Default)]
pub struct Family(Vec<u32>);

/// How long killed processes are waited for, so that their ports are free again.
const DYING: Duration = Duration::from_millis(200);

impl Family {
    pub fn of(ancestor: u32) -> Self {
        Self(descendants(ancestor))
    }

    pub fn children_of(parent: u32) -> Self {
        Self(children(parent))
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub fn signal(&self, signal: i32) {
        for member in self.0.iter().filter_map(|&member| Pid::from_raw(member as i32)) {
            // One that has gone needs no signal.
            let _ = kill_process(member, Signal::from_named_raw(signal).unwrap_or(Signal::KILL));
        }
    }

    /// Kills those that are left, and waits a moment for them to go.
    pub fn end(mut self) {
        self.0.retain(|&member| is_running(member));
        self.signal(libc::SIGKILL);
        let deadline = Instant::now() + DYING;
        while self.0.iter().copied().any(is_running) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Parents first.
pub fn descendants(ancestor: u32) -> Vec<u32> {
    let (mut all, mut next) = (children(ancestor), 0);
    while let Some(&member) = all.get(next) {
        all.extend(children(member));
        next += 1;
    }
    all
}

/// The children of any thread of `parent`.
pub fn children(parent: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists: Vec<_> = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    lists.iter().flat_map(|list| list.split_whitespace()).flat_map(str::parse).collect()
}

/// One that only waits to be reaped is not.
pub fn is_running(process: u32) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}
