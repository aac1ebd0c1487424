//! Quick fixes: proposes repairs for an error, and keeps those that a trial compile bears out.

mod flow;
mod names;
mod punctuation;
mod types;

use super::code::{Code, among};
use super::repair::Repair;
use super::table::{Facts, short_code, simple_name};
use super::unknown::Unknown;
use super::{facts, syntax};
use crate::program::{Diagnostic, Fix, Severity, import_edit};
use crate::text::TextEdit;
use crate::text::tokens::code_tokens;

/// What fixes need of a compiler.
pub trait Trials {
    /// The diagnostics of the whole program, were the error's file to hold `text`.
    fn compile(&mut self, text: &str) -> anyhow::Result<Vec<Diagnostic>>;
    /// The full name of each class that can be imported, likeliest first.
    fn classes(&mut self) -> anyhow::Result<Vec<String>>;
    /// Whether there is no time for more.
    fn is_late(&self) -> bool;
}

const MOST_FIXES: usize = 4;
/// What javac reports only once all names and types are right.
const FLOW: &str = "err.missing.ret.stmt err.unreachable.stmt err.except.never.thrown.in.try \
    err.var.might.not.have.been.initialized err.var.might.already.be.assigned \
    err.unreported.exception.need.to.catch.or.throw err.unreported.exception.implicit.close \
    err.unreported.exception.default.constructor err.cant.ref.non.effectively.final.var";

/// An error and its surroundings.
struct Problem<'a> {
    code: &'a Code<'a>,
    error: &'a Diagnostic,
    facts: Facts,
    /// The first token at or after the caret.
    caret: usize,
}

/// The fixes for `error`, likeliest first. It is one of `all`, which one compile gave.
pub fn fixes(
    error: &Diagnostic,
    all: &[Diagnostic],
    trials: &mut dyn Trials,
) -> anyhow::Result<Vec<Fix>> {
    let code = Code::new(&error.finding.text);
    let mut repairs = propose(&code, error, all, trials)?;
    let (mut tried, mut good) = (Vec::new(), Vec::new());
    let clean = |good: &[(Standing, Fix)]| good.iter().filter(|(left, _)| left.errors == 0).count();
    // Punctuation has one right place, and the next best is only worth a look.
    let enough = if error.finding.is_syntax { 2 } else { MOST_FIXES };
    repairs.reverse();
    while let Some(repair) = repairs.pop().filter(|_| clean(&good) < enough && !trials.is_late()) {
        let fix = repair.to_fix(&code.index);
        let text = TextEdit::apply(code.text, &fix.edits);
        // Repairs that differ only in their spaces are one.
        let tokens: Vec<_> = code_tokens(&text).map(|token| token.text).collect();
        let spelling = blake3::hash(tokens.join("\n").as_bytes());
        if !tried.contains(&spelling) {
            tried.push(spelling);
            let after = trials.compile(&text)?;
            good.extend(
                is_removed(error, &repair, all, &after).then(|| (Standing::of(&after), fix)),
            );
        }
    }
    good.sort_by_key(|(standing, _)| *standing);
    let best = good.first().map(|(standing, _)| *standing);
    let is_as_good = |standing: &Standing| {
        best.is_some_and(|best| {
            if error.finding.is_syntax {
                best == *standing
            } else {
                best.stage == standing.stage || standing.stage == Stage::Flow
            }
        })
    };
    Ok(good
        .into_iter()
        .filter(|(standing, _)| is_as_good(standing))
        .map(|(_, fix)| fix)
        .take(MOST_FIXES)
        .collect())
}

fn propose(
    code: &Code,
    error: &Diagnostic,
    all: &[Diagnostic],
    trials: &mut dyn Trials,
) -> anyhow::Result<Vec<Repair>> {
    let caret = code.token_from(error.finding.at);
    let problem = Problem { code, error, facts: facts::arguments(error), caret };
    let of_file: Vec<_> = all.iter().filter(|other| other.file == error.file).cloned().collect();
    let index = of_file.iter().position(|other| other.at == error.at && other.code == error.code);
    let slip = index.and_then(|index| syntax::slips(code, &of_file).remove(&index));
    let mut repairs = slip.map(|slip| slip.repairs).unwrap_or_default();
    repairs.extend(punctuation::certain(&problem));
    if let Some(unknown) = Unknown::of(code, error) {
        repairs.extend(names::repairs(&problem, &unknown, &of_file, trials)?);
    }
    repairs.extend(punctuation::guessed(&problem));
    repairs.extend(types::repairs(&problem));
    repairs.extend(flow::repairs(&problem));
    Ok(repairs)
}

/// How near a program is to compiling. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    stage: Stage,
    errors: usize,
}

/// The errors of each stage hide those of the stages above it here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Flow,
    Types,
    Syntax,
}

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

/// Whether `error` is gone after `repair`: neither hidden, nor moved, nor traded for another.
fn is_removed(
    error: &Diagnostic,
    repair: &Repair,
    before: &[Diagnostic],
    after: &[Diagnostic],
) -> bool {
    let stage = Stage::of(error);
    let in_file = |other: &&Diagnostic| other.file == error.file;
    let is_old = |new: &Diagnostic| {
        let others = errors(before).filter(|old| old.file == new.file && old.code == new.code);
        let mut others = others.filter(|old| old.file != error.file || old.at != error.at);
        others.any(|old| {
            let at = old.finding.at;
            // A caret at the very place of an insertion may stay before it.
            at == new.finding.at || old.file == error.file && repair.moved(at) == new.finding.at
        })
    };
    let at = repair.moved(error.finding.at);
    let is_near = |new: &Diagnostic| {
        let edited = repair.edits.iter().map(|(range, text)| (repair.moved(range.end), text.len()));
        let mut spans = edited.map(|(end, length)| end.saturating_sub(length)..=end);
        new.finding.at == at || spans.any(|span| span.contains(&new.finding.at))
    };
    let remains = |old: &Diagnostic| old.code == error.code && old.severity == error.severity;
    let (was, is) = (Standing::of(before), Standing::of(after));
    let has_failed = after.iter().any(|found| found.code.starts_with("jlive."));
    let mut new = errors(after).filter(|found| !is_old(found));
    !has_failed
        && !after.iter().filter(in_file).any(|found| remains(found) && found.finding.at == at)
        && match stage {
            // What is left must be old, or have been hidden far below.
            Stage::Syntax => {
                let mut left =
                    errors(after).filter(in_file).filter(|found| found.finding.is_syntax);
                left.next().is_none()
                    || is.errors < was.errors
                        && new
                            .filter(|found| found.follows.is_none())
                            .all(|found| found.at.line > error.at.line + 1 && found.cause.is_some())
            }
            _ if is.stage > was.stage.max(stage) => false,
            _ => !new.any(|found| {
                Stage::of(found) >= stage && found.file == error.file && is_near(found)
            }),
        }
}

impl Problem<'_> {
    fn fact(&self, name: &str) -> &str {
        self.facts.get(name).map_or("", String::as_str)
    }

    /// Adds the import of `class` to `repair`.
    fn importing(&self, repair: Repair, class: &str) -> Repair {
        let edit = import_edit(self.code.text, class);
        repair.and_insert(self.code.index.byte(edit.start), edit.text)
    }

    /// Whether the file can call this class by its simple name as it is.
    fn is_visible(&self, class: &str) -> bool {
        let code = self.code;
        let Some((package, name)) = class.rsplit_once('.') else { return true };
        let covers = |keyword: usize| {
            let words = (keyword + 1..code.tokens.len()).map(|token| code.word(token));
            let path: String = words.take_while(|word| *word != ";").collect();
            path == class || path.trim_end_matches(".*") == package
        };
        package == "java.lang"
            || code.occurrences("import").chain(code.occurrences("package")).any(covers)
            || code.occurrences(name).any(|token| code.declares_class(token))
    }

    /// Adds to `repair` the imports that the classes in its new text need.
    fn with_imports(&self, repair: Repair) -> Repair {
        let written: Vec<_> = repair.edits.iter().map(|(_, text)| text.clone()).collect();
        let is_written =
            |name| written.iter().any(|text| code_tokens(text).any(|t| t.text == name));
        let classes =
            self.error.finding.facts.get("classes").into_iter().flat_map(|all| all.split(' '));
        let needed =
            classes.filter(|class| is_written(simple_name(class)) && !self.is_visible(class));
        needed.fold(repair, |repair, class| self.importing(repair, class))
    }
}
