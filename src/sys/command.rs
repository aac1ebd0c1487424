//! Runs another program to its end, within a time limit.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::worker::{die_with_this_thread, signal};

/// `None` means that it was killed for passing `limit`. What it started ends with it either way.
pub fn run_within(mut command: Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let mut child = die_with_this_thread(command.process_group(0)).spawn()?;
    let (pid, (sender, ended)) = (Pid::from_child(&child), crossbeam_channel::bounded(1));
    // It is not reaped there, so that its number still names its group below.
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    let waiter = thread::Builder::new()
        .spawn(move || sender.send(waitid(WaitId::Pid(pid), options).is_ok()));
    let is_in_time = ended.recv_timeout(limit).is_ok();
    signal(&child, libc::SIGKILL, true);
    let status = child.wait()?;
    waiter.map(|_| is_in_time.then_some(status))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_passes_the_limit_is_killed() {
        let mut endless = Command::new("sleep");
        endless.arg("1000");
        assert_eq!(run_within(endless, Duration::from_millis(10)).unwrap(), None);
        let status = run_within(Command::new("false"), Duration::from_secs(60)).unwrap();
        assert_eq!(status.unwrap().code(), Some(1));
    }
}
