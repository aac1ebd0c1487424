//! Java help that needs no JVM.

mod ranking;
pub mod templates;

pub use ranking::{Ranked, rank};
