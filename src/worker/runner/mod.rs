//! The runner workers. Each is a JVM that the user's code runs in, so its state is the process's.

pub mod full;
pub mod live;

mod classes;
mod console;
mod descriptors;
mod dice;
mod exit;
mod garbage;
mod guard;
mod input;
mod launch;
mod libraries;
mod link;
mod observe;
mod record;
mod rehearsal;
mod reset;
mod reuse;
mod streams;
mod supervise;
mod swap;
mod virtual_threads;
