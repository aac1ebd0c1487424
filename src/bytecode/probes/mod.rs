//! Probes: calls of `jlive.support.Probe` that are put into a live run's classes.
//!
//! Each passes the number of its [`Site`], which says what the call means.

mod instrument;
pub(super) mod listing;
mod operands;
mod probed;
mod unchanged;
mod uses;

use std::path::PathBuf;
use std::sync::Arc;

pub use probed::Probed;
pub use uses::{Home, Used, loops_around, used_on_line};

use crate::program::Place;

pub const PROBE: &str = "jlive/support/Probe";

pub struct Site {
    pub line: u32,
    pub method: Arc<MethodName>,
    /// Of its instruction, in the code as it was compiled.
    pub offset: u32,
    pub kind: Kind,
}

pub struct MethodName {
    pub file: PathBuf,
    /// The binary name.
    pub class: String,
    /// Among those of its class.
    pub index: usize,
    pub name: String,
    /// As the user would name it.
    pub label: String,
}

pub enum Kind {
    /// The method is called. Its place is the method's first line.
    Entry,
    /// A line starts.
    Line,
    /// The method returns; with `shown`, that is a step of its own.
    Exit {
        shown: bool,
    },
    /// A handler starts, so calls may have ended without returning.
    Caught,
    /// A value is assigned, returned or, with `parameter`, passed.
    Value {
        name: String,
        of: Type,
        parameter: bool,
    },
    /// A variable of the next step.
    Variable {
        name: String,
        of: Type,
    },
    Arithmetic {
        operator: char,
        is_long: bool,
    },
    /// `==` is false on two equal strings.
    Compared,
    /// A `Scanner` has read a token, which leaves the rest of its line.
    TokenRead,
    /// A `Scanner` has read a line, which the program may go on to use.
    LineRead {
        used: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Boolean,
    Char,
    Int,
    Long,
    Float,
    Double,
    Object,
}

impl Site {
    pub fn place(&self) -> Place {
        Place { file: self.method.file.clone(), line: self.line }
    }
}

impl Type {
    pub fn of(descriptor: &str) -> Self {
        match descriptor.as_bytes().first() {
            Some(b'Z') => Self::Boolean,
            Some(b'C') => Self::Char,
            Some(b'B' | b'S' | b'I') => Self::Int,
            Some(b'J') => Self::Long,
            Some(b'F') => Self::Float,
            Some(b'D') => Self::Double,
            _ => Self::Object,
        }
    }

    /// The types in the order that a family of opcodes has them; the last three are for arrays.
    fn in_family(index: u8) -> Self {
        use Type::*;
        [Int, Long, Float, Double, Object, Int, Char, Int][usize::from(index % 8)]
    }

    fn family_index(self) -> u8 {
        match self {
            Self::Boolean | Self::Char | Self::Int => 0,
            Self::Long => 1,
            Self::Float => 2,
            Self::Double => 3,
            Self::Object => 4,
        }
    }

    /// How many slots it takes on the stack.
    fn slots(self) -> usize {
        if matches!(self, Self::Long | Self::Double) { 2 } else { 1 }
    }
}
