//! The settings that a compile or a run depends on.

use std::path::PathBuf;
use std::time::Duration;

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompileOptions {
    /// Absolute jars and folders; an entry named `*` stands for the jars in its folder.
    pub class_path: Vec<PathBuf>,
    /// Absolute folders to search for sources, after the program's own.
    pub source_path: Vec<PathBuf>,
    pub release: Option<u32>,
    pub enable_preview: bool,
    /// How sources on the disk are decoded.
    pub encoding: &'static Encoding,
    /// A snippet that ends in an expression prints its value.
    pub print_value: bool,
}

impl Default for CompileOptions {
    fn default() -> Self {
        Self {
            class_path: Vec::new(),
            source_path: Vec::new(),
            release: None,
            enable_preview: false,
            encoding: encoding_rs::UTF_8,
            print_value: false,
        }
    }
}

/// What `java`'s own options would set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JvmOptions {
    /// Each `name=value` of a `-D`.
    pub properties: Vec<String>,
    pub assertions: bool,
    /// `-Xss`, in bytes.
    pub stack_size: Option<u64>,
}

/// `None` is the default for the kind of run: 5 s and 512 MB live, and those of `java` in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub time: Option<Duration>,
    /// The heap, in bytes.
    pub memory: Option<u64>,
}

impl Limits {
    /// Each limit, but no more than that of `most`.
    pub fn capped(self, most: Self) -> Self {
        Self {
            time: self.time.into_iter().chain(most.time).min(),
            memory: self.memory.into_iter().chain(most.memory).min(),
        }
    }
}

/// The most threads that a live run may have at once.
pub const THREAD_LIMIT: usize = 256;
