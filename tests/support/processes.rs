//! Looking at the processes that jlive starts.

use std::fs;
use std::time::{Duration, Instant};

#[allow(unused_imports, reason = "each test target uses its own part")]
pub use jlive::sys::family::{children, descendants, is_running};

pub fn signal(pid: u32, signal: rustix::process::Signal) {
    let pid = rustix::process::Pid::from_raw(pid as i32).expect("a process id");
    // It may have ended by itself meanwhile.
    let _ = rustix::process::kill_process(pid, signal);
}

/// Polls until `condition` holds, and fails the test if it never does.
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The memory of `pid` and all its descendants, each shared page split among those that share it.
pub fn proportional_megabytes(pid: u32) -> f64 {
    let own = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap_or_default();
    let own = own.split_whitespace().skip_while(|word| *word != "Pss:").nth(1);
    let own = own.and_then(|kilobytes| kilobytes.parse::<f64>().ok()).unwrap_or(0.0) / 1024.0;
    own + children(pid).into_iter().map(proportional_megabytes).sum::<f64>()
}
