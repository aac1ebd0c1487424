//! Java help that needs no JVM.

mod ranking;

pub use ranking::{Ranked, rank};
