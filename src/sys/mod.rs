//! All that depends on the operating system.
#![allow(unsafe_code)]

pub mod files;
pub mod folders;
