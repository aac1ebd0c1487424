//! One warm engine, with real workers, driven as the IDE drives it.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a failed step is a failed test")]

#[path = "../support/mod.rs"]
mod support;

mod assistance;
mod class_lists;
mod compiling;
mod explaining;
mod fixing;
mod full_runs;
mod guard;
mod input;
mod isolation;
mod misbehaving;
mod session;
mod splicing;
mod swapping;
mod trials;
mod values;
