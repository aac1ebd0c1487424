//! Tells a run that is out of time from one that is out of memory. With a heap that is all but
//! full, the JVM can collect garbage for minutes before it gives up, and answers nothing meanwhile.

use std::time::{Duration, Instant};

use jvmti_bindings::sys::jvmti::jvmtiEnv;
use parking_lot::Mutex;

struct Collecting {
    total: Duration,
    since: Option<Instant>,
}

static COLLECTING: Mutex<Collecting> =
    Mutex::new(Collecting { total: Duration::ZERO, since: None });

/// Starts counting for a new run.
pub fn reset() {
    COLLECTING.lock().total = Duration::ZERO;
}

/// Whether most of a run's `time` has gone into collecting.
pub fn took_most_of(time: Duration) -> bool {
    let collecting = COLLECTING.lock();
    collecting.total + collecting.since.map_or(Duration::ZERO, |since| since.elapsed())
        > time * 2 / 3
}

pub unsafe extern "system" fn collection_started(_: *mut jvmtiEnv) {
    COLLECTING.lock().since = Some(Instant::now());
}

pub unsafe extern "system" fn collection_finished(_: *mut jvmtiEnv) {
    let mut collecting = COLLECTING.lock();
    let took = collecting.since.take().map_or(Duration::ZERO, |since| since.elapsed());
    collecting.total += took;
}
