//! Finds the statement that lacks a round or a square bracket, and where in it that belongs.

use std::ops::Range;

use super::{Slip, insertion_title, oddness};
use crate::explain::code::{BRACKETS, Code, among};
use crate::explain::repair::Repair;
use crate::text::tokens::{Kind, Token};

/// Each gap is scored by reading the whole statement, so only this many tokens of it count.
const LONGEST: usize = 160;
const MOST_REPAIRS: usize = 24;

pub fn slip(code: &Code) -> Option<Slip> {
    let mut surpluses = BRACKETS[..2].iter().map(|&pair| (pair, code.surplus(pair)));
    let (pair, surplus) = surpluses.find(|(_, surplus)| *surplus != 0)?;
    let (lone, statement) = unmatched(code, pair, surplus > 0)?;
    let (missing, present) = if surplus > 0 { (pair.1, pair.0) } else { pair };
    let mut scored = Vec::new();
    let gaps = if surplus > 0 { lone + 1..=statement.end } else { statement.start..=lone };
    for gap in gaps.filter(|&gap| !splits_operator(code, gap)) {
        // What closes goes with the token before it, and what opens with the one after.
        let is_call = gap > 0 && code.is_name(gap - 1);
        let at = if surplus > 0 || is_call { code.gap_start(gap) } else { code.start(gap) };
        let repair = Repair::insert(insertion_title(code, missing, at), at, missing);
        // The widest reading is the usual one.
        let narrowness = if surplus > 0 { statement.end - gap } else { gap - statement.start };
        scored.push(((score(code, &statement, gap..gap, missing), narrowness), repair));
    }
    let title = format!("Remove the extra `{present}` on line {}", code.line_of(code.start(lone)));
    let removal = Repair::replace(title, code.range(lone), "");
    // Dropping a symbol is a more common slip than adding one.
    scored.push(((score(code, &statement, lone..lone + 1, "") + 2, 0), removal));
    scored.sort_by_key(|(score, _)| *score);
    let line = code.line_of(code.start(lone)).to_string();
    Some(Slip {
        kind: if surplus > 0 { "close-bracket" } else { "open-bracket" },
        facts: vec![("symbol", missing.into()), ("partner", present.into()), ("opened", line)],
        felt_from: code.start(statement.start),
        repairs: scored.into_iter().take(MOST_REPAIRS).map(|(_, repair)| repair).collect(),
    })
}

/// The first opener, or closer, that has no partner in its own statement; and that statement.
fn unmatched(
    code: &Code,
    (opener, closer): (&str, &str),
    is_opener: bool,
) -> Option<(usize, Range<usize>)> {
    // The open brackets of each block, outermost block first.
    let (mut outer, mut open) = (Vec::new(), Vec::<usize>::new());
    let mut semicolons = 0;
    let around = |lone: usize, end: usize| {
        let mut first = code.statement_start(lone);
        // The semicolons of a `for` end no statement.
        let header = (first.saturating_sub(LONGEST / 4)..first).rfind(|&t| code.word(t) == "for");
        first = header
            .filter(|&header| !(header..first).any(|t| code.breaks_line(t + 1)))
            .unwrap_or(first);
        (lone, first.max(lone.saturating_sub(LONGEST))..end.min(lone + LONGEST))
    };
    for token in 0..=code.tokens.len() {
        let word = code.word(token);
        let in_header = open.first().is_some_and(|&first| among("for try", code.back(first, 1)));
        semicolons = if in_header { semicolons + usize::from(word == ";") } else { 0 };
        let ends_header = word == "{"
            && !among("= , (", code.back(token, 1))
            && [code.back(token, 2), code.back(token, 1)] != ["-", ">"]
            && open.len() == 1
            && !(open[0]..token).any(|inner| code.word(inner) == "new");
        let ends = ends_header || among("; }", word) && !(1..=2).contains(&semicolons);
        match open.first() {
            Some(&lone) if is_opener && (ends || word.is_empty()) => {
                return Some(around(lone, token));
            }
            _ if word == opener => open.push(token),
            None if word == closer && !is_opener => {
                let end = (token..code.tokens.len()).find(|&end| among("; { }", code.word(end)));
                return Some(around(token, end.unwrap_or(code.tokens.len())));
            }
            _ if word == closer => drop(open.pop()),
            _ if word == "{" => outer.push(std::mem::take(&mut open)),
            _ if word == "}" => open = outer.pop().unwrap_or_default(),
            _ => {}
        }
    }
    None
}

fn splits_operator(code: &Code, gap: usize) -> bool {
    let pair = code.text.get(code.gap_start(gap).saturating_sub(1)..code.start(gap) + 1);
    pair.is_some_and(|pair| among("++ -- += -= *= /= %= == != <= >= && || -> :: << >>", pair))
}

/// How odd `statement` is with `symbol`, or nothing, in place of the tokens `replaced`.
fn score(code: &Code, statement: &Range<usize>, replaced: Range<usize>, symbol: &str) -> u32 {
    let new = Token { kind: Kind::Symbol, text: symbol, start: 0 };
    let mut tokens = code.tokens[statement.start..replaced.start].to_vec();
    tokens.extend((!symbol.is_empty()).then_some(new));
    tokens.extend(code.tokens.iter().take(statement.end + 1).skip(replaced.end));
    let (mut open, mut crossed) = (Vec::new(), false);
    for token in &tokens {
        match token.text {
            "(" => open.push(")"),
            "[" => open.push("]"),
            ")" | "]" => crossed |= open.pop().is_some_and(|wanted| wanted != token.text),
            _ => {}
        }
    }
    oddness::of_neighbours(&tokens)
        + oddness::of_groups(&tokens)
        + oddness::WRONG * u32::from(crossed)
}
