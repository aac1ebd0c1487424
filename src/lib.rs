//! jlive: a terminal IDE for Java that runs the program on every keypress.
//!
//! `docs/architecture.md` names each part and the one direction in which imports point.
#![cfg_attr(not(test), deny(unused_crate_dependencies))]

pub mod assist;
pub mod bytecode;
pub mod cases;
pub mod cli;
pub mod config;
pub mod editor;
pub mod engine;
pub mod explain;
pub mod jdk;
pub mod learn;
pub mod program;
pub mod protocol;
pub mod sys;
pub mod text;
pub mod tui;
pub mod watch;
pub mod worker;

#[cfg(test)]
mod tests;
