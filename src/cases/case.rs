//! A case, and what is made of a program's run on it.

use std::sync::Arc;
use std::time::Duration;

use super::Difference;
use crate::engine::Trial;
use crate::program::Outcome;

/// An input, and what a right program prints for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    pub name: String,
    pub input: Arc<[u8]>,
    pub answer: Arc<[u8]>,
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    pub elapsed: Duration,
    pub outcome: Outcome,
    pub output: Arc<[u8]>,
    /// The end of its standard error, which is not judged.
    pub errors: String,
    /// Where a wrong answer first differs, unless a checker judged it.
    pub difference: Option<Difference>,
    /// Why it failed, as a clause. It may hold the program's text.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    Timeout,
    OutOfMemory,
    RuntimeError,
    Held,
}

/// A run may print this much, and a few times its answer, before it is taken for a runaway.
const SPARE_OUTPUT: usize = 8 << 20;

impl Case {
    pub fn trial(&self) -> Trial {
        Trial {
            input: self.input.clone(),
            arguments: self.arguments.clone(),
            most_output: SPARE_OUTPUT + 4 * self.answer.len(),
        }
    }
}

impl Verdict {
    /// The `verdict` of a `case` event.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong_answer",
            Self::Timeout => "timeout",
            Self::OutOfMemory => "out_of_memory",
            Self::RuntimeError => "runtime_error",
            Self::Held => "held",
        }
    }

    pub fn words(self) -> String {
        self.name().replace('_', " ")
    }
}
