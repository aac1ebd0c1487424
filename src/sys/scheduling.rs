//! Keeps the keyboard ahead of busy JVMs.

use std::time::Duration;

/// Lowers the priority of the calling thread, and of those that it starts, by `niceness`, and has
/// them run in turns of this length. Where the system refuses either, all still works.
///
/// Since Linux 6.12, a thread that wakes takes the processor at once from one with longer turns.
/// Otherwise each thread on a key's way, the kernel's and the terminal's too, may wait for a tick.
pub fn give_way(niceness: i32, turn: Duration) {
    let niceness = rustix::process::nice(niceness).unwrap_or(0);
    #[cfg(not(target_os = "linux"))]
    let _ = (niceness, turn);
    #[cfg(target_os = "linux")]
    {
        let attributes = libc::sched_attr {
            size: size_of::<libc::sched_attr>() as u32,
            sched_policy: libc::SCHED_OTHER as u32,
            sched_flags: 0,
            sched_nice: niceness,
            sched_priority: 0,
            sched_runtime: turn.as_nanos() as u64,
            sched_deadline: 0,
            sched_period: 0,
        };
        // SAFETY: the kernel only reads the attributes, whose size they state.
        unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0) };
    }
}
