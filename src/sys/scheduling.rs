//! Keeps the keyboard ahead of busy JVMs, and tells a busy one from one that is kept waiting.

use std::fs;
use std::process::Child;
use std::time::Duration;

/// Since Linux 6.12, a thread that wakes takes the processor at once from one with longer turns.
/// This is just above the kernel's longest default, as one that does not has to wait for its end.
const TURN: Duration = Duration::from_millis(3);
const COMPILERS_NICENESS: i32 = 10;

/// Lowers the priority of the calling thread, and of those that it starts, by `niceness`, and has
/// them run in long turns. Where the system refuses either, all still works.
pub fn give_way(niceness: i32) {
    set_priority(0, rustix::process::nice(niceness).unwrap_or(0), false);
}

/// As [`give_way`], and those threads wait for their turn as they wake. The compiler wakes just as
/// a key's echo is on its way, and would hold that up until the scheduler's next tick.
pub fn wait_in_line(niceness: i32) {
    set_priority(0, rustix::process::nice(niceness).unwrap_or(0), true);
}

/// Keeps the JIT compilers of a child's JVM from interrupting the thread whose code they compile.
/// Linux often wakes them on that thread's processor, even with another one idle.
pub fn demote_compilers(child: &Child) {
    let own = rustix::process::getpriority_process(None).unwrap_or(0);
    for (thread, _) in threads(child).filter(|(_, stat)| stat.contains(" CompilerThre) ")) {
        set_priority(thread, own + COMPILERS_NICENESS, true);
    }
}

/// Thread 0 is the calling one. A `patient` thread never takes the processor from another as it wakes.
#[cfg(target_os = "linux")]
fn set_priority(thread: i32, niceness: i32, patient: bool) {
    let attributes = libc::sched_attr {
        size: size_of::<libc::sched_attr>() as u32,
        sched_policy: if patient { libc::SCHED_BATCH } else { libc::SCHED_OTHER } as u32,
        sched_flags: 0,
        sched_nice: niceness,
        sched_priority: 0,
        sched_runtime: TURN.as_nanos() as u64,
        sched_deadline: 0,
        sched_period: 0,
    };
    // SAFETY: the kernel only reads the attributes, whose size they state.
    unsafe { libc::syscall(libc::SYS_sched_setattr, thread, &raw const attributes, 0) };
}

#[cfg(not(target_os = "linux"))]
fn set_priority(_: i32, _: i32, _: bool) {
    let _ = TURN;
}

/// Whether the machine has had more work than processors, over the last minute or right now.
pub fn is_crowded() -> bool {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let figure = |at| load.split([' ', '/']).nth(at).and_then(|it| it.parse().ok()).unwrap_or(0.0);
    let processors = processors() as f64;
    figure(0) > processors || figure(3) > 2.0 * processors
}

/// All of the machine's, as its load is too. This user may be allowed fewer.
fn processors() -> usize {
    // SAFETY: this only reads a figure.
    unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }.max(1) as usize
}

/// The processor time that the calling thread has used.
pub fn own_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The processor time that a child has used, where the system tells.
pub fn time_used(child: &Child) -> Option<Duration> {
    #[cfg(target_os = "linux")]
    {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: each call only writes to the place that it is given.
        let is_known = unsafe {
            libc::clock_getcpuclockid(child.id() as i32, &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0
        };
        is_known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = child;
        None
    }
}

/// Whether any thread of a child is running, or waits only for a processor.
pub fn wants_processor(child: &Child) -> bool {
    threads(child)
        .any(|(_, stat)| stat.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with('R')))
}

/// The id of each thread, and its line of statistics.
fn threads(child: &Child) -> impl Iterator<Item = (i32, String)> {
    let threads =
        fs::read_dir(format!("/proc/{}/task", child.id())).into_iter().flatten().flatten();
    threads.filter_map(|thread| {
        Some((
            thread.file_name().to_str()?.parse().ok()?,
            fs::read_to_string(thread.path().join("stat")).ok()?,
        ))
    })
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

    use super::*;

    #[test]
    fn a_user_who_is_held_to_one_processor_still_counts_the_machines() {
        let mut one = CpuSet::new();
        one.set(sched_getcpu());
        sched_setaffinity(None, &one).unwrap();
        let stat = fs::read_to_string("/proc/stat").unwrap();
        let online = stat.lines().skip(1).filter(|line| line.starts_with("cpu")).count();
        assert_eq!(processors(), online);
    }
}
