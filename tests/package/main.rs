//! What a stranger gets: the licences, the installed binary, and jlive on another system.
#![allow(clippy::unwrap_used, reason = "a failed step is a failed test")]

#[path = "../support/mod.rs"]
mod support;
#[path = "../support/terminal.rs"]
mod terminal;

mod installed;
mod licences;
mod other_systems;
