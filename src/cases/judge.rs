//! Gives a run its verdict.

use super::{Case, Checker, Difference, Judgement, Verdict};
use crate::engine::Tried;
use crate::program::Ending;

/// What decides whether an output is right.
#[derive(Default)]
pub enum Judge {
    #[default]
    Exact,
    Tolerance(f64),
    Checker(Box<Checker>),
}

impl Judge {
    pub fn within(tolerance: Option<f64>) -> Self {
        tolerance.map_or(Self::Exact, Self::Tolerance)
    }

    /// Only a checker can fail, or take long.
    pub fn judge(&mut self, case: &Case, tried: Tried) -> anyhow::Result<Judgement> {
        let Tried { outcome, output, errors, elapsed } = tried;
        let (mut message, mut difference) = (outcome.message.clone(), None);
        let verdict = match outcome.ending {
            Ending::Exited(0) => {
                let fault = match self {
                    Self::Checker(checker) => checker.objection(case, &output)?,
                    Self::Exact | Self::Tolerance(_) => {
                        difference = Difference::find(&case.answer, &output, self.tolerance());
                        difference.as_ref().map(Difference::summary)
                    }
                };
                let verdict =
                    if fault.is_some() { Verdict::WrongAnswer } else { Verdict::Accepted };
                message = fault.unwrap_or_default();
                verdict
            }
            Ending::Exited(status) => {
                message = format!("it exited with status {status}");
                Verdict::RuntimeError
            }
            Ending::Stopped(_) => {
                if !matches!(self, Self::Checker(_)) {
                    difference = Difference::find(&case.answer, &output, self.tolerance());
                }
                Verdict::WrongAnswer
            }
            Ending::Held => {
                message = format!("it {message}");
                Verdict::Held
            }
            Ending::Refused => Verdict::Held,
            Ending::Timeout => Verdict::Timeout,
            Ending::OutOfMemory => Verdict::OutOfMemory,
            Ending::Threw | Ending::Crashed(_) | Ending::CompileError => Verdict::RuntimeError,
        };
        Ok(Judgement { verdict, elapsed, outcome, output, errors, difference, message })
    }

    fn tolerance(&self) -> Option<f64> {
        if let Self::Tolerance(tolerance) = self { Some(*tolerance) } else { None }
    }
}
