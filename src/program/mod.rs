//! Plain data that every part shares: what is compiled, and what comes of it.

mod brackets;
mod build;
mod diagnostic;
mod entry;
mod help;
mod imports;
mod landmarks;
mod line_map;
mod options;
mod outcome;
mod outline;
mod recording;
mod seen;
mod skeleton;
mod snapshot;
mod snippet;
mod statements;
mod swap;
mod values;

pub use brackets::{Bracket, Holds, blanked, bodies, brackets};
pub use build::{Build, Class, Made, MainMethod};
pub use diagnostic::{Diagnostic, Finding, Fix, Severity};
pub use entry::Entry;
pub use help::{
    Ask, Completion, Completions, Definition, Description, FileEdits, Help, NameKind, Nearness,
    Question, Rename, Signature, Signatures, Site,
};
pub use imports::{Imports, import_edit};
pub use landmarks::Landmarks;
pub use line_map::LineMap;
pub use options::{CompileOptions, JvmOptions, Limits, THREAD_LIMIT};
pub use outcome::{Ending, Outcome, Place, Stream, missing_file};
pub use outline::{Outline, join_name, outermost, split_name};
pub use recording::{Recording, Step, TextId, Variable};
pub use seen::Seen;
pub use skeleton::{BodyEdit, Skeleton};
pub use snapshot::{Snapshot, Source};
pub use snippet::{Hints, Snippet};
pub use statements::Kept;
pub use swap::Swap;
pub use values::{LineValues, Probes, STEP_LIMIT, Series, Values, Warning};
