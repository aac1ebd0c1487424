//! Starting a worker process, and what a worker does to itself before it boots a JVM.

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;

use parking_lot::Mutex;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions as Wait};

use super::family::Family;

const SLOW_SPAWN: Duration = Duration::from_millis(100);

/// The path that runs this very binary, on Linux even after an upgrade has replaced it.
pub fn own_executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// Makes Linux kill the child when the *thread* that spawns it ends, `kill -9` included.
pub fn die_with_this_thread(command: &mut Command) -> &mut Command {
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(die_with_parent) }
}

/// Elsewhere than on Linux a worker has only the end of its socket to go by, which it watches for.
fn die_with_parent() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    Ok(())
}

/// Spawns `command` with one end of a new socket, whose number is its last argument.
///
/// With no `pre_exec` step this is no fork, after which the UI would fault on each page it writes.
pub fn spawn_connected(mut command: Command) -> io::Result<(Child, UnixStream)> {
    /// Keeps one worker's end from leaking into another.
    static INHERITING: Mutex<()> = Mutex::new(());
    let _only_one = INHERITING.lock();
    let (ours, theirs) = UnixStream::pair()?;
    fcntl_setfd(&theirs, FdFlags::empty())?;
    // Spawning returns only once the child has reached `exec`, and something may stop it before.
    let (_spawning, spawned) = crossbeam_channel::bounded::<()>(0);
    std::thread::Builder::new().spawn(move || {
        while spawned.recv_timeout(SLOW_SPAWN).is_err_and(|error| error.is_timeout()) {
            Family::children_of(std::process::id()).signal(libc::SIGCONT);
        }
    })?;
    Ok((command.arg0("jlive").arg(theirs.as_raw_fd().to_string()).spawn()?, ours))
}

/// Sends `signal` to a child that has not been reaped, and with `group` to what it started too.
pub fn signal(child: &Child, signal: i32, group: bool) {
    let (pid, signal) = (Pid::from_child(child), Signal::from_named_raw(signal));
    let signal = signal.unwrap_or(Signal::KILL);
    // The child leads a group only once it has started up. If it is gone, nothing is left to do.
    if !group || process::kill_process_group(pid, signal).is_err() {
        let _ = process::kill_process(pid, signal);
    }
}

/// Whether a child has neither ended nor been stopped. It is left to be reaped.
pub fn is_alive(child: &Child) -> bool {
    let options = Wait::EXITED | Wait::STOPPED | Wait::NOHANG | Wait::NOWAIT;
    matches!(process::waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
}

/// Has a child go on whenever something stops it, until it ends. This blocks.
pub fn keep_going(child: u32) {
    let Some(pid) = Pid::from_raw(child as i32) else { return };
    let wait = || process::waitid(WaitId::Pid(pid), Wait::EXITED | Wait::STOPPED | Wait::NOWAIT);
    while matches!(rustix::io::retry_on_intr(wait), Ok(Some(status)) if status.stopped())
        && process::kill_process(pid, Signal::CONT).is_ok()
    {}
}

/// Takes over the socket that [`spawn_connected`] passed. The program's own children do not get it.
///
/// On Linux, the process now dies with the thread that spawned it. If that has gone already, the
/// socket is closed.
pub fn inherited_socket(number: RawFd) -> io::Result<UnixStream> {
    if number <= libc::STDERR_FILENO {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    die_with_parent()?;
    // SAFETY: the number is not -1, and the call fails harmlessly if nothing is open under it.
    fcntl_setfd(unsafe { BorrowedFd::borrow_raw(number) }, FdFlags::CLOEXEC)?;
    #[cfg(target_os = "linux")]
    rustix::thread::set_name(c"jlive")?;
    // SAFETY: it is open, and a process that has just started has no other owner for it.
    Ok(unsafe { UnixStream::from_raw_fd(number) })
}

/// Leaves the user's terminal, and does [`drop_inheritance`].
pub fn withdraw(socket: &UnixStream) -> io::Result<()> {
    // Not a session of its own: Linux shares the processors fairly between sessions, whatever
    // their priorities.
    process::setpgid(None, None)?;
    if let Ok(terminal) = std::fs::File::open("/dev/tty") {
        // SAFETY: this request takes no argument.
        unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCNOTTY as _) };
    }
    drop_inheritance(socket)
}

/// Closes whatever the process inherited but its standard streams and `socket`, and forbids core
/// dumps.
pub fn drop_inheritance(socket: &UnixStream) -> io::Result<()> {
    process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<RawFd> = open.filter_map(|fd| fd.file_name().to_str()?.parse().ok()).collect();
    for number in open.into_iter().filter(|&n| n > libc::STDERR_FILENO && n != socket.as_raw_fd()) {
        // SAFETY: nothing in this process owns a descriptor yet but `socket`.
        unsafe { libc::close(number) };
    }
    Ok(())
}

/// Makes standard input, a pty, the controlling terminal of a new session.
pub fn adopt_terminal() -> io::Result<()> {
    process::setsid()?;
    for signal in [libc::SIGINT, libc::SIGHUP] {
        // SAFETY: no handler is involved. A JVM leaves a signal ignored that it finds so.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    Ok(process::ioctl_tiocsctty(io::stdin())?)
}

/// Keeps processes that the program's children start and leave among this one's descendants.
pub fn adopt_orphans() {
    // Without it, only those few are out of reach.
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

/// Swaps a locale that is plain ASCII, or not installed, for `C.UTF-8`. In such a locale the JVM
/// cannot name files outside ASCII, whatever its options say. Call it before any thread starts.
pub fn prefer_utf8_locale() {
    // SAFETY: no other thread exists to read the locale or the environment, and `nl_langinfo`
    // returns a C string that stays valid until the locale changes.
    unsafe {
        libc::setlocale(libc::LC_ALL, c"".as_ptr());
        let charset = CStr::from_ptr(libc::nl_langinfo(libc::CODESET));
        if [c"ANSI_X3.4-1968", c"US-ASCII", c"ASCII"].contains(&charset) {
            std::env::set_var("LC_ALL", "C.UTF-8");
        }
    }
}

/// Gives the system back the pages that the C library holds free.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no preconditions.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Takes a file's pages out of the process. They come back from the system's cache when read.
///
/// # Safety
/// `mapped` must be a whole mapping of a file, which the process never writes to.
pub unsafe fn release_pages(mapped: &[u8]) {
    // SAFETY: the caller vouches that every page reads the same when it is back.
    unsafe { libc::madvise(mapped.as_ptr().cast_mut().cast(), mapped.len(), libc::MADV_DONTNEED) };
}

/// Ends the process now, without the exit handlers that would race with a running JVM.
pub fn exit_now(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_child_that_is_stopped_before_it_has_started_goes_on() {
        let mut command = Command::new("sh");
        let stop = || Ok(process::kill_process(process::getpid(), Signal::STOP)?);
        // SAFETY: the closure only makes system calls.
        unsafe { command.args(["-c", "exit 7"]).pre_exec(stop) };
        assert_eq!(spawn_connected(command).unwrap().0.wait().unwrap().code(), Some(7));
    }
}
