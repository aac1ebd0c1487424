//! The processes that a program has started, which end when it is stopped.

use std::fs;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

/// The descendants of a process at one moment. Only Linux lists them; elsewhere it is empty, and
/// signalling the process group has to do.
#[derive(Default)]
pub struct Family(Vec<Pid>);

/// How long killed processes are waited for, so that their ports are free again.
const DYING: Duration = Duration::from_millis(200);

impl Family {
    pub fn of(ancestor: u32) -> Self {
        let mut family = children(ancestor as i32);
        let mut next = 0;
        while let Some(&member) = family.get(next) {
            family.extend(children(member.as_raw_pid()));
            next += 1;
        }
        Self(family)
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub fn signal(&self, signal: i32) {
        for &member in &self.0 {
            // One that has gone needs no signal.
            let _ = kill_process(member, Signal::from_named_raw(signal).unwrap_or(Signal::KILL));
        }
    }

    /// Kills those that are left, and waits a moment for them to go.
    pub fn end(mut self) {
        self.0.retain(is_running);
        self.signal(libc::SIGKILL);
        let deadline = Instant::now() + DYING;
        while self.0.iter().any(is_running) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

fn children(parent: i32) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists: Vec<_> = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let numbers = lists.iter().flat_map(|list| list.split_whitespace());
    numbers.filter_map(|number| Pid::from_raw(number.parse().ok()?)).collect()
}

/// One that only waits to be reaped is not.
fn is_running(process: &Pid) -> bool {
    fs::read_to_string(format!("/proc/{}/stat", process.as_raw_pid()))
        .is_ok_and(|stat| !stat.contains(") Z "))
}
