//! The limits that `ulimit` sets, which the system enforces with errors that do not name them.

use std::io;

use rustix::process::{Resource, getrlimit};

/// What the JVM's error says when the system refuses it a thread.
pub const NO_THREAD: &str = "native thread";
/// There is nearly always a limit on processes. Under this one, jlive alone can come near it.
const FEW_PROCESSES: u64 = 500;

/// The bytes that each process may reserve, if that is limited.
pub fn address_space() -> Option<u64> {
    getrlimit(Resource::As).current
}

/// Keeps the C library from reserving 64 MB for each thread, where address space is limited.
pub fn spare_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if address_space().is_some() {
        // SAFETY: it has no preconditions.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 2) };
    }
}

/// Why a process or a thread failed, and a line on the limit that may be behind that.
pub fn blame(mut cause: String) -> String {
    let refusal = io::Error::from_raw_os_error(libc::EAGAIN).to_string();
    let was_refused = cause.contains(&refusal) || cause.contains(NO_THREAD);
    let processes = getrlimit(Resource::Nproc).current;
    if let Some(bytes) = address_space() {
        cause += &format!("\n`ulimit -v` is {} MB here, and a JVM needs about 2 GB", bytes >> 20);
    } else if let Some(most) = processes.filter(|most| was_refused || *most < FEW_PROCESSES) {
        cause +=
            &format!("\n`ulimit -u` allows {most} processes and threads; jlive needs about 100");
    }
    cause
}

/// The error in words, and with [`blame`] if the system has refused a thread or memory.
pub fn describe(error: &anyhow::Error) -> String {
    use io::ErrorKind::{OutOfMemory, WouldBlock};
    match error.downcast_ref().map(io::Error::kind) {
        Some(WouldBlock | OutOfMemory) => blame(format!("{error:#}")),
        _ => format!("{error:#}"),
    }
}
