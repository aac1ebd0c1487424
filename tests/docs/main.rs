//! The manual against the binary: a page that goes stale fails here.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a failed step is a failed test")]

#[path = "../support/mod.rs"]
mod support;
#[path = "../support/terminal.rs"]
mod terminal;

mod capture;
mod examples;
mod generated;
mod page;
mod references;
mod svg;
