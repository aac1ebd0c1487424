//! Tells the errors that only follow from an earlier one.

use std::collections::BTreeMap;

use super::code::{Code, among};
use super::facts::is_at_unseen;
use super::spelling::distance;
use super::syntax::Slip;
use super::table::short_code;
use super::unknown::Unknown;
use crate::program::{Diagnostic, Severity};

/// What a parser reports once it has lost its place.
const LOST: &str = "err.expected3 err.expected4 err.class.method.or.field.expected \
    err.premature.eof err.illegal.start.of.type err.invalid.meth.decl.ret.type.req \
    err.statement.not.expected err.else.without.if err.catch.without.try err.finally.without.try \
    err.orphaned err.extraneous.semicolon err.feature.not.supported.in.source.plural \
    err.preview.feature.disabled.plural";

/// For each of one file's diagnostics, the index of the earlier one that it follows from.
pub fn leaders(
    code: &Code,
    diagnostics: &[Diagnostic],
    slips: &BTreeMap<usize, Slip>,
) -> Vec<Option<usize>> {
    let mut leaders: Vec<Option<usize>> = Vec::new();
    let mut unknowns: Vec<(usize, Unknown)> = Vec::new();
    for (index, error) in diagnostics.iter().enumerate() {
        let leader = if error.severity != Severity::Error || slips.contains_key(&index) {
            None
        } else if error.finding.is_syntax {
            let previous = diagnostics[..index].iter().rposition(|it| it.finding.is_syntax);
            previous.and_then(|previous| {
                let leader = leaders[previous].unwrap_or(previous);
                let is_derailed = slips.get(&leader).is_some_and(Slip::derails)
                    // A paste brings such characters to every line, and one fix takes them all.
                    || is_at_unseen(code, &diagnostics[leader]) && is_at_unseen(code, error);
                (is_derailed || goes_on_from(code, &diagnostics[previous], error)).then_some(leader)
            })
        } else {
            Unknown::of(code, error).and_then(|unknown| {
                let same = unknowns.iter().find(|(_, earlier)| is_same_slip(earlier, &unknown));
                let leader = same.map(|(leader, _)| *leader);
                unknowns.extend(leader.is_none().then_some((index, unknown)));
                leader
            })
        };
        leaders.push(leader);
    }
    leaders
}

/// Whether `later` is the same name again, or a class that a failed import was to bring.
fn is_same_slip(earlier: &Unknown, later: &Unknown) -> bool {
    match (earlier.is_in_import(), earlier.name) {
        (true, _) if !later.may_be_class() => false,
        (true, "*") => later.import().is_some() || later.likenesses().is_empty(),
        (true, class) => distance(class, later.name).is_some(),
        (false, name) => {
            let owner = |unknown: &Unknown| unknown.is_qualified().then(|| unknown.owner());
            name == later.name && owner(earlier) == owner(later)
        }
    }
}

/// Whether a syntax error is in the statement of the one before it, or of a kind that a parser
/// reports while it looks for its place.
fn goes_on_from(code: &Code, previous: &Diagnostic, error: &Diagnostic) -> bool {
    let is_lost = among(LOST, short_code(&error.code))
        || error.finding.facts.get("0").is_some_and(|wanted| wanted == "token.identifier");
    let between = code.token_from(previous.finding.at)..code.token_from(error.finding.at);
    // A missing `;` ends its statement all the same.
    let ends_line = |gap: usize| code.breaks_line(gap) && previous.finding.at < code.start(gap);
    let is_same_statement = !ends_line(between.start)
        && !between
            .into_iter()
            .any(|token| among("; { }", code.word(token)) && code.breaks_line(token + 1));
    is_lost || previous.at.line == error.at.line || is_same_statement
}
