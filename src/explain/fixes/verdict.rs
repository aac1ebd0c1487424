//! Judges a repair by the diagnostics of a trial compile.

use crate::explain::code::among;
use crate::explain::repair::Repair;
use crate::explain::table::short_code;
use crate::program::{Diagnostic, Severity};

/// How near a program is to compiling. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    pub stage: Stage,
    pub errors: usize,
}

/// An error of one stage hides those of the stages before it in this list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Flow,
    Types,
    Syntax,
}

/// What javac reports only once all names and types are right.
const FLOW: &str = "err.missing.ret.stmt err.unreachable.stmt err.except.never.thrown.in.try \
    err.var.might.not.have.been.initialized err.var.might.already.be.assigned \
    err.unreported.exception.need.to.catch.or.throw err.unreported.exception.implicit.close \
    err.unreported.exception.default.constructor err.cant.ref.non.effectively.final.var";

impl Stage {
    fn of(error: &Diagnostic) -> Self {
        match error.finding.is_syntax {
            true => Self::Syntax,
            false if among(FLOW, short_code(&error.code)) => Self::Flow,
            false => Self::Types,
        }
    }
}

impl Standing {
    fn of(diagnostics: &[Diagnostic]) -> Self {
        let stage = errors(diagnostics).map(Stage::of).max().unwrap_or(Stage::Flow);
        Self { stage, errors: errors(diagnostics).count() }
    }
}

fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    diagnostics.iter().filter(|found| found.severity == Severity::Error)
}

/// Where the program stands after `repair`, if `error` is gone: neither hidden by a worse one, nor
/// moved, nor traded for another.
pub fn judge(
    error: &Diagnostic,
    repair: &Repair,
    before: &[Diagnostic],
    after: &[Diagnostic],
) -> Option<Standing> {
    let (stage, was, is) = (Stage::of(error), Standing::of(before), Standing::of(after));
    let is_same = |old: &Diagnostic, new: &Diagnostic| {
        // A caret at the very place of an insertion may stay before it.
        let places =
            [repair.moved(old.finding.at), repair.moved(old.finding.at.saturating_sub(1)) + 1];
        (&old.file, &old.code) == (&new.file, &new.code) && places.contains(&new.finding.at)
    };
    let is_new =
        |new: &&Diagnostic| new.file == error.file && !errors(before).any(|old| is_same(old, new));
    let mut new = errors(after).filter(is_new).filter(|new| Stage::of(new) >= stage);
    let is_traded = match stage {
        // The parser may go on to a slip of its own further down, which this error had hidden.
        Stage::Syntax => new.any(|new| {
            let is_own_slip = new.cause.is_some() || new.follows.is_some();
            is.errors >= was.errors || new.at.line <= error.at.line + 1 || !is_own_slip
        }),
        _ => new.any(|new| {
            new.finding.at == repair.moved(error.finding.at) || repair.wrote(new.finding.at)
        }),
    };
    let has_failed = after
        .iter()
        .any(|new| new.code.starts_with("jlive.") && before.iter().all(|old| old.code != new.code));
    let remains = after.iter().any(|found| is_same(error, found));
    let is_hidden = is.stage > was.stage.max(stage);
    (!has_failed && !remains && !is_hidden && !is_traded).then_some(is)
}
