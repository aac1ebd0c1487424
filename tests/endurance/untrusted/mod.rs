//! Bytes that jlive cannot trust: what a runner sends, and class files.

mod absurd;
mod class_files;
mod messages;
