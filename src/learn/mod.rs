//! Courses: their exercises and checks, and a student's progress through one.

mod check;
mod course;
mod harness;
mod load;
mod progress;
mod progress_file;
mod verify;

pub use check::Check;
pub use course::{Course, Exercise};
pub use harness::{HARNESS_FILE, why_uncallable};
pub use progress::{Change, Progress, State};
pub use progress_file::ProgressFile;
pub use verify::verify;
