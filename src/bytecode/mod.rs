//! Reading and rewriting class files.

mod entry;
mod exits;
mod heading;
mod insertions;
mod kept;
mod lines;
mod literals;
mod meaning;
mod opcodes;
mod origin;
mod probes;
mod references;
mod rewrite;
mod splice;
mod stack_map;
mod swap;
mod tags;
mod transplant;
mod usage;
mod view;

pub use entry::{MainRules, main_method};
pub use exits::{lets_all_through, redirect_exits};
pub use heading::Heading;
pub use lines::{behaviour, line_map, renumber};
pub use literals::lift_literals;
pub use noak::error::DecodeError;
pub use origin::source_file;
pub use probes::{
    Home, Kind, MethodName, PROBE, Probed, Site, Type, Used, loops_around, used_on_line,
};
pub use references::{Reference, redirect_call, references};
pub use splice::{agree, has_method, keepable, splice};
pub use swap::{Changed, Obstacle, Versions, mark_calls, plan_swap};
pub use usage::{Usage, UsageKind, usages};

/// A name in a class file. One that is not valid UTF-8 equals none that jlive looks for.
fn name(text: &noak::MStr) -> &str {
    text.to_str().unwrap_or_default()
}

/// Whether the class is anonymous or local, or lies in one that is.
fn is_numbered(class: &str) -> bool {
    class.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
}

/// How deep constants may refer to others. Only a malformed class goes deeper.
const DEEPEST_CONSTANT: u32 = 12;

fn is_lambda(method: &str) -> bool {
    method.starts_with("lambda$")
}

fn simple(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// A member as the user would name it. A lambda goes by the method that it is in.
fn label(class: &str, member: &str) -> String {
    match member.split('$').nth(1).filter(|_| is_lambda(member)) {
        Some(method) => format!("a lambda in {}.{method}", simple(class)),
        None => format!("{}.{member}", simple(class)),
    }
}
