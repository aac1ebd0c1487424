//! Scores how unlike Java a run of tokens is, to rank the places where a symbol may belong.

use crate::explain::code::among;
use crate::text::keywords::{CONDITIONALS, VALUES, is_keyword, is_type};
use crate::text::tokens::{Kind, Token};

/// The score of something that Java does not allow. What is only unusual scores 1 or 2.
pub const WRONG: u32 = 10;

/// The score of the neighbours in `tokens` that cannot stand side by side.
pub fn of_neighbours(tokens: &[Token]) -> u32 {
    tokens.array_windows().map(|[one, next]| of_pair(one, next)).sum()
}

fn of_pair(left: &Token, right: &Token) -> u32 {
    let is_literal = |token: &Token| matches!(token.kind, Kind::Number | Kind::Quoted);
    let is_wrong = match (left.text, right.text) {
        (keyword, next) if CONDITIONALS.contains(&keyword) => next != "(",
        ("\\" | "#" | "`", _) | ("(", "]" | "{" | "}") | ("[", ")" | "{" | "}") => true,
        (_, "(" | "[" | "{" | "!") if is_literal(left) => right.text != "!",
        (_, _) if is_literal(left) => is_literal(right) || is_operand(right),
        ("]", _) => is_literal(right),
        (_, _) if is_operand(left) && is_literal(right) => true,
        ("(" | "[" | ",", next) => among("* / % , . = ? : < > & |", next) && next != "?",
        (".", next) => right.kind != Kind::Word && !among("* . <", next),
        (before, ")" | "]" | ";" | ",") => among("/ % = : < & | !", before),
        _ => false,
    };
    // A type and a name look like this too.
    if is_wrong { WRONG } else { 4 * u32::from(is_operand(left) && is_operand(right)) }
}

fn is_operand(token: &Token) -> bool {
    token.kind == Kind::Word && (!is_keyword(token.text) || VALUES.contains(&token.text))
}

/// The score of the round brackets in `tokens` that change nothing, as people seldom write those.
pub fn of_groups(tokens: &[Token]) -> u32 {
    let (mut open, mut score) = (Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => open.push(index),
            ")" => score += open.pop().map_or(0, |opener| of_group(tokens, opener, index)),
            _ => {}
        }
    }
    score
}

fn of_group(tokens: &[Token], opener: usize, closer: usize) -> u32 {
    let (before, after) = (opener.checked_sub(1).map(|t| tokens[t]), tokens.get(closer + 1));
    let (inside, next) = (&tokens[opener + 1..closer], after.map_or(";", |token| token.text));
    if let Some(name) = before.filter(|token| token.kind == Kind::Word && token.text != "return") {
        let goes_on = CONDITIONALS.contains(&name.text) && binding(next).is_some() || next == "(";
        return u32::from(goes_on && !among("+ -", next)) * WRONG;
    }
    let mut depth = 0;
    let outer: Vec<_> = inside
        .iter()
        .filter(|token| {
            depth += i32::from(among("( [", token.text)) - i32::from(among(") ]", token.text));
            depth == 0
        })
        .collect();
    let before = before.map_or("=", |token| token.text);
    let loosest = outer.iter().skip(1).filter_map(|token| binding(token.text)).min();
    match (loosest, inside) {
        _ if before == ">"
            || next == "-" && tokens.get(closer + 2).is_some_and(|t| t.text == ">") =>
        {
            0
        }
        (_, []) => WRONG,
        _ if outer.iter().any(|token| among(", ;", token.text)) => WRONG,
        (_, [one]) if is_type(one.text) => 0,
        (_, [first, ..]) if is_type(first.text) => WRONG,
        _ if next == "." || after.is_some_and(is_operand) => 0,
        (None, _) => 3,
        _ if outer.iter().any(|token| token.text.starts_with('"')) => 2,
        (Some(loosest), _) => {
            let is_needed = before == ")"
                || before == "!"
                || binding(before).is_some_and(|outside| outside >= loosest && before != "=")
                || binding(next).is_some_and(|outside| outside > loosest);
            let is_whole = among("= ( , [ return", before) && among("; ) , ]", next);
            u32::from(!is_needed) + u32::from(is_whole)
        }
    }
}

/// How tightly the binary operator that starts with this symbol binds.
fn binding(symbol: &str) -> Option<usize> {
    ["? :", "|", "&", "= ! < >", "+ -", "* / %"].iter().position(|level| among(level, symbol))
}
