//! Keeps the keyboard ahead of busy JVMs.

use std::time::Duration;

/// Since Linux 6.12, a thread that wakes takes the processor at once from one with longer turns.
/// This is just above the kernel's longest default, as one that does not has to wait for its end.
const TURN: Duration = Duration::from_millis(3);

/// Lowers the priority of the calling thread, and of those that it starts, by `niceness`, and has
/// them run in long turns. Where the system refuses either, all still works.
pub fn give_way(niceness: i32) {
    let niceness = rustix::process::nice(niceness).unwrap_or(0);
    #[cfg(not(target_os = "linux"))]
    let _ = (niceness, TURN);
    #[cfg(target_os = "linux")]
    {
        let attributes = libc::sched_attr {
            size: size_of::<libc::sched_attr>() as u32,
            sched_policy: libc::SCHED_OTHER as u32,
            sched_flags: 0,
            sched_nice: niceness,
            sched_priority: 0,
            sched_runtime: TURN.as_nanos() as u64,
            sched_deadline: 0,
            sched_period: 0,
        };
        // SAFETY: the kernel only reads the attributes, whose size they state.
        unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0) };
    }
}
