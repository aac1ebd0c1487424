//! Runs a command with bounded time and output, and leaves none of its processes behind.

use std::io::{self, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::behaviour::{End, OUTPUT_LIMIT, Run};

/// For work that is known to end, on a machine that may be very busy.
pub const PATIENCE: Duration = Duration::from_secs(180);

pub fn run(command: &mut Command, folder: &Path, input: &[u8], limit: Duration) -> Result<Run> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    command.current_dir(folder).process_group(0);
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let group = Pid::from_child(&child);
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("no pipes")?;
    // The child is reaped only after the last kill, so its id cannot have passed to another.
    let kill = || _ = kill_process_group(group, Signal::KILL);
    let (exit, exited) = crossbeam_channel::bounded(1);
    let (stdout, stderr, in_time) = thread::scope(|scope| {
        scope.spawn(|| {
            let _ = waitid(WaitId::Pid(group), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
            exit.send(())
        });
        let stdout = scope.spawn(|| beginning(stdout, kill));
        let stderr = scope.spawn(|| beginning(stderr, || ()));
        let in_time = exited.recv_timeout(limit).is_ok();
        kill();
        (stdout.join(), stderr.join(), in_time)
    });
    let status = child.wait()?;
    let status = status.code().unwrap_or(128 + status.signal().unwrap_or_default());
    let (stdout, stderr) = stdout.ok().zip(stderr.ok()).ok_or(anyhow!("a reader panicked"))?;
    let end = if in_time { End::Status(status) } else { End::CutShort };
    Ok(Run::new(&stdout?, &stderr?, end, folder))
}

/// Reads `stream` to its end, keeping only as much as the limit allows.
fn beginning(mut stream: impl Read, when_full: impl Fn()) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.by_ref().take(OUTPUT_LIMIT as u64).read_to_end(&mut bytes)? == OUTPUT_LIMIT {
        when_full();
        io::copy(&mut stream, &mut io::sink())?;
    }
    Ok(bytes)
}
