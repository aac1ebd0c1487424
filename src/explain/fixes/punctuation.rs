//! Repairs of single symbols, other than the quotes and brackets that counting finds.

use super::Problem;
use crate::explain::code::{Code, among};
use crate::explain::facts::{assignments_in_condition, empty_if_before, is_at_unseen, is_unseen};
use crate::explain::repair::Repair;
use crate::explain::syntax::insertion_title;
use crate::text::tokens::{Kind, tokens};

/// The repairs that the error itself calls for.
pub fn certain(problem: &Problem) -> Vec<Repair> {
    let Problem { code, caret, .. } = *problem;
    let remove_semicolon = |token: usize| {
        let title = format!("Remove the `;` on line {}", code.line_of(code.start(token)));
        Repair::replace(title, code.range(token), "")
    };
    let mut repairs = Vec::from_iter(empty_if_before(code, caret).map(remove_semicolon));
    match problem.fact("code") {
        // The next line was taken for the value.
        "err.prob.found.req" if problem.fact("reason") == "misc.unexpected.ret.val" => {
            let gap = code.statement_start(caret) + 1;
            let gap =
                (gap..=caret).rfind(|&gap| code.back(gap, 1) == "return" && code.breaks_line(gap));
            repairs.extend(gap.map(|gap| insertion(problem, gap, ";")));
        }
        "err.prob.found.req" | "err.unexpected.type" | "err.operator.cant.be.applied.1" => {
            let all: Vec<_> = assignments_in_condition(code, caret)
                .map(|sign| (code.range(sign), "==".to_owned()))
                .collect();
            let title = "Change `=` to `==`";
            repairs.extend(
                (all.len() > 1).then(|| Repair { title: title.into(), edits: all.clone() }),
            );
            repairs
                .extend(all.into_iter().map(|(range, text)| Repair::replace(title, range, text)));
        }
        "warn.empty.if" => repairs.push(remove_semicolon(caret)),
        "warn.possible.fall-through.into.case" => {
            let last = code.gap_start(caret);
            let separator = match code.breaks_line(caret) {
                true => format!(
                    "\n{}",
                    code.indentation(code.start(code.statement_start(caret.saturating_sub(1))))
                ),
                false => " ".to_owned(),
            };
            let at = if code.breaks_line(caret) { code.line_around(last).end } else { last };
            repairs.push(Repair::insert(
                "Insert `break;` before this case",
                at,
                separator + "break;",
            ));
        }
        "err.missing.meth.body.or.decl.abstract" => {
            repairs.extend(
                (caret..code.tokens.len())
                    .find(|&token| code.word(token) == ";")
                    .map(remove_semicolon),
            );
        }
        "err.unclosed.char.lit" if code.word(caret).len() > 3 => {
            let inside =
                code.word(caret).trim_matches('\'').replace("\\'", "'").replace('"', "\\\"");
            repairs.push(Repair::replace(
                "Use double quotes",
                code.range(caret),
                format!("\"{inside}\""),
            ));
        }
        "err.illegal.char" if is_at_unseen(code, problem.error) => repairs.push(plain_spaces(code)),
        "err.illegal.char" => {
            let line = code.line_around(problem.error.finding.at);
            let curly =
                code.text[line.clone()].match_indices(['“', '”', '‘', '’']).map(|(at, quote)| {
                    let straight = if among("“ ”", quote) { "\"" } else { "'" };
                    (line.start + at..line.start + at + quote.len(), straight.to_owned())
                });
            let repair = Repair { title: "Use straight quotes".into(), edits: curly.collect() };
            repairs.extend(Some(repair).filter(|repair| !repair.edits.is_empty()));
        }
        "err.expected" if problem.fact("wanted") == "';'" && code.breaks_line(caret) => {
            repairs.push(insertion(problem, caret, ";"));
        }
        _ => {}
    }
    repairs
}

/// A symbol in each gap near a syntax error, for trial to choose from.
pub fn guessed(problem: &Problem) -> Vec<Repair> {
    let Problem { code, caret, error, .. } = *problem;
    if !error.finding.is_syntax {
        return Vec::new();
    }
    let first = code.statement_start(caret.saturating_sub(1));
    let line_end = (caret + 1..=code.tokens.len()).find(|&gap| code.breaks_line(gap));
    let line_ends =
        (first + 1..=caret).rev().filter(|&gap| code.breaks_line(gap)).take(2).chain(line_end);
    let mut repairs: Vec<_> = line_ends.map(|gap| insertion(problem, gap, ";")).collect();
    let wanted = problem.fact("wanted").trim_matches('\'');
    for gap in [caret, caret + 1, caret.saturating_sub(1)] {
        let is_quoted =
            |token: usize| code.tokens.get(token).is_some_and(|t| t.kind == Kind::Quoted);
        let joins_text = gap > 0 && (is_quoted(gap - 1) || is_quoted(gap));
        let symbols = [wanted, ";", "+", ",", ":"].into_iter().filter(|symbol| symbol.len() == 1);
        let (mut symbols, is_formatting) =
            (Vec::from_iter(symbols), (first..caret).any(|t| among("format printf", code.word(t))));
        symbols.retain(|symbol| *symbol != "+" || joins_text);
        symbols.sort_by_key(|symbol| {
            !(joins_text && *symbol == if is_formatting { "," } else { "+" })
        });
        repairs.extend(symbols.into_iter().map(|symbol| insertion(problem, gap, symbol)));
    }
    repairs
}

/// Replaces every unseen character, but for those in literals and comments.
fn plain_spaces(code: &Code) -> Repair {
    let mut prose =
        tokens(code.text).filter(|it| matches!(it.kind, Kind::Quoted | Kind::Comment)).peekable();
    let in_code = code.text.match_indices(is_unseen).filter(|&(at, _)| {
        while prose.next_if(|token| token.end() <= at).is_some() {}
        prose.peek().is_none_or(|token| at < token.start)
    });
    let edit = |(at, unseen): (usize, &str)| {
        (at..at + unseen.len(), " ".repeat(usize::from(unseen.starts_with(char::is_whitespace))))
    };
    Repair { title: "Use plain spaces throughout".into(), edits: in_code.map(edit).collect() }
}

fn insertion(problem: &Problem, gap: usize, symbol: &str) -> Repair {
    let at = problem.code.gap_start(gap.min(problem.code.tokens.len()));
    let text = if symbol == "+" { " +" } else { symbol };
    Repair::insert(insertion_title(problem.code, symbol, at), at, text)
}
