//! Reading and rewriting class files.

mod entry;
mod lines;
mod meaning;
mod opcodes;
mod origin;
mod references;
mod rewrite;
mod stack_map;
mod swap;
mod view;

pub use entry::{MainRules, main_method};
pub use lines::{behaviour, line_map, renumber};
pub use noak::error::DecodeError;
pub use origin::source_file;
pub use references::{Reference, redirect_call, references};
pub use swap::{Changed, Obstacle, Versions, mark_calls, plan_swap};

/// A name in a class file. One that is not valid UTF-8 equals none that jlive looks for.
fn name(text: &noak::MStr) -> &str {
    text.to_str().unwrap_or_default()
}
