//! Reading the terminal's bytes, and the signals that concern a program that owns it.

use std::io::{self, PipeReader};
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ};

/// What a signal asks of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    Resized,
    Suspend,
    /// End, because of this signal.
    End(i32),
}

/// The signal that Ctrl+C stands for.
pub const INTERRUPT: i32 = SIGINT;
/// The signal that a lost connection stands for.
pub const HANG_UP: i32 = SIGHUP;

/// Catches the signals from now on. The iterator blocks until the next one.
pub fn notices() -> io::Result<impl Iterator<Item = Notice> + Send> {
    let caught = [SIGWINCH, SIGTSTP, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ];
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    let numbers = std::iter::from_fn(move || signals.forever().next());
    Ok(numbers.filter_map(|signal| match signal {
        SIGWINCH => Some(Notice::Resized),
        SIGTSTP => Some(Notice::Suspend),
        // Caught so that a save past the file size limit is an error and not the end.
        SIGXFSZ => None,
        _ => Some(Notice::End(signal)),
    }))
}

/// Stops the process, and returns when it is continued.
pub fn suspend() -> io::Result<()> {
    signal_hook::low_level::raise(SIGSTOP)
}

/// Ends the process as `signal` would have, so that its parent sees the cause.
pub fn end_by(signal: i32) -> io::Result<()> {
    signal_hook::low_level::emulate_default_handler(signal)
}

/// Reads what has been typed: `None` if nothing came in time or before `bell` could be read, and 0
/// bytes if the terminal is gone.
pub fn read(
    bytes: &mut [u8],
    timeout: Option<Duration>,
    bell: Option<&PipeReader>,
) -> io::Result<Option<usize>> {
    let input = rustix::stdio::stdin();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    let mut waited_on = vec![PollFd::new(&input, PollFlags::IN)];
    waited_on.extend(bell.map(|bell| PollFd::new(bell, PollFlags::IN)));
    retry_on_intr(|| poll(&mut waited_on, timeout.as_ref()))?;
    if waited_on[0].revents().is_empty() {
        return Ok(None);
    }
    Ok(Some(retry_on_intr(|| rustix::io::read(input, &mut *bytes))?))
}

/// Whether a read would return at once.
pub fn is_readable(file: impl AsFd) -> bool {
    let mut polled = [PollFd::new(&file, PollFlags::IN)];
    retry_on_intr(|| poll(&mut polled, Some(&Timespec::default()))) != Ok(0)
}

/// Writes to the terminal past the standard library's line buffer, which would split a frame.
pub fn write(mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        bytes = &bytes[retry_on_intr(|| rustix::io::write(rustix::stdio::stdout(), bytes))?..];
    }
    Ok(())
}
