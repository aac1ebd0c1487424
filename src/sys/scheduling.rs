//! Keeps the keyboard ahead of busy JVMs. Only Linux can be asked, and where it refuses, all still works.

/// Lets the calling thread take a processor from a busy one as soon as it wakes, rather than at the
/// end of that one's turn. Linux does so for a thread that asks for shorter turns, since 6.12.
pub fn answer_quickly() {
    #[cfg(target_os = "linux")]
    set(libc::SCHED_OTHER, std::time::Duration::from_micros(300), libc::SCHED_FLAG_RESET_ON_FORK);
}

/// Lowers the priority of the calling thread, and of those that it starts, by `niceness`. Nor
/// do they take a processor from another thread when they wake.
pub fn give_way(niceness: i32) {
    let _ = rustix::process::nice(niceness);
    #[cfg(target_os = "linux")]
    set(libc::SCHED_BATCH, std::time::Duration::ZERO, 0);
}

#[cfg(target_os = "linux")]
fn set(policy: i32, turn: std::time::Duration, flags: i32) {
    let attributes = libc::sched_attr {
        size: size_of::<libc::sched_attr>() as u32,
        sched_policy: policy as u32,
        sched_flags: flags as u64,
        sched_nice: rustix::process::getpriority_process(None).unwrap_or(0),
        sched_priority: 0,
        sched_runtime: turn.as_nanos() as u64,
        sched_deadline: 0,
        sched_period: 0,
    };
    // SAFETY: the kernel only reads the attributes, whose size they state.
    unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0) };
}
