//! Sample cases: finding them, running a program on them, and judging what it prints.

mod case;
mod checker;
mod compare;
mod files;
mod find;
mod judge;
mod owner;
mod tester;

pub use case::{Case, Judgement, Verdict};
pub use checker::Checker;
pub use compare::{Difference, parse_tolerance};
pub use files::CaseFiles;
pub use find::{Finder, Found};
pub use judge::Judge;
pub use tester::Tester;
