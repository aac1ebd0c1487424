//! Threads that compete with jlive for the processors.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// They spin until it is dropped.
pub struct Crowd(Arc<AtomicBool>);

impl Crowd {
    pub fn of(threads: usize, niceness: i32) -> Self {
        let is_over = Arc::new(AtomicBool::new(false));
        for is_over in std::iter::repeat_n(is_over.clone(), threads) {
            std::thread::spawn(move || {
                jlive::sys::scheduling::give_way(niceness);
                while !is_over.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        Self(is_over)
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
