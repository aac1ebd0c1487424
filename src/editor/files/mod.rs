//! Opening and saving, drafts, and new files. All of it blocks on the disk.

mod disk_file;
mod drafts;
mod format;
mod starter;
#[cfg(test)]
mod tests;

pub use disk_file::{DiskFile, FileError};
pub use drafts::{Draft, Drafts};
pub use starter::{scratch_path, starter};
