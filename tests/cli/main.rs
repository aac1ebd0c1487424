//! The headless commands, through the real binary.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a failed step is a failed test")]

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod courses;
mod finding;
mod json;
mod kept_builds;
mod libraries;
mod policy;
mod running;
mod setup;
mod shell;
mod text;
