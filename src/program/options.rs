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
    pub fn cap_time(self, time: Duration) -> Duration {
        self.time.map_or(time, |most| most.min(time))
    }

    pub fn cap_memory(self, bytes: u64) -> u64 {
        self.memory.map_or(bytes, |most| most.min(bytes))
    }

    /// The lower of each limit, where `None` is no limit.
    pub fn cap(self, other: Self) -> Self {
        Self {
            time: other.time.map(|time| self.cap_time(time)).or(self.time),
            memory: other.memory.map(|bytes| self.cap_memory(bytes)).or(self.memory),
        }
    }
}

/// The most threads that a live run may have at once.
pub const THREAD_LIMIT: usize = 256;
