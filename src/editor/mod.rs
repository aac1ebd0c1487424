//! Text, undo, highlighting and saving. It knows no terminal and no JVM.

mod buffer;
mod diff;
mod files;
mod highlight;

pub use buffer::{Buffer, Call, Edit, Find, Matches, Motion, Search, StepId, Word};
pub use diff::diff;
pub use files::{DiskFile, Draft, Drafts, FileError, scratch_path, starter};
pub use highlight::{Highlighter, Span, Syntax};

/// Settings under which a property test tries the same cases every time.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
