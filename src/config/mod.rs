//! Settings: the user's `config.toml`, a policy, and what jlive remembers about each program.

mod indentation;
mod parse;
mod policy;
mod program_settings;
mod size;
mod user;
mod values;

pub use indentation::{Indent, Indentation};
pub use policy::{ClassLists, Outside, Policy, Workspace};
pub use program_settings::ProgramSettings;
pub use size::parse_size;
pub use user::{Config, KeyBinding};
