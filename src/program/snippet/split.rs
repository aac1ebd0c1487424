//! Finds where each item of a script ends, with or without a semicolon.

use super::item::{Form, Item, is_label};
use super::script::Script;
use crate::text::tokens::Kind;

/// The items of `script`, which between them hold every token but top-level semicolons.
pub fn items(script: &Script) -> Vec<Item> {
    let mut items = Vec::new();
    let mut start = 0;
    while start < script.tokens.len() {
        if script.at(start) == ";" {
            start += 1;
            continue;
        }
        let (mut form, after_modifiers) = Form::at(script, start);
        let end = match form {
            Form::Fragment => start + 1,
            Form::Class { .. } | Form::Method { .. } => body_end(script, after_modifiers),
            Form::Statement => statement_end(script, after_modifiers).unwrap_or_else(|end| {
                form = if script.unfinished { form } else { Form::Fragment };
                end
            }),
            Form::Variables { first_name } => simple_end(script, first_name),
            Form::Import | Form::Expression => simple_end(script, after_modifiers),
        };
        let has_semicolon = script.at(end) == ";";
        items.push(Item { form, tokens: start..end, after_modifiers, has_semicolon });
        start = end;
    }
    items
}

/// The end of a class or a method.
fn body_end(script: &Script, start: usize) -> usize {
    let mut rest = script.outermost(start..script.tokens.len());
    match rest.find(|at| matches!(script.at(*at), "{" | ";" | "}")) {
        Some(body) if script.at(body) == "{" => script.skip(body),
        end => end.unwrap_or(script.tokens.len()),
    }
}

/// The end of a statement that may hold others, as an error if its body is missing. It loops, as
/// no nesting may overflow our stack.
fn statement_end(script: &Script, mut at: usize) -> Result<usize, usize> {
    let mut open_dos = 0;
    loop {
        let mut end = match script.at(at) {
            "catch" | "do" | "else" | "finally" | "for" | "if" | "switch" | "synchronized"
            | "try" | "while" => {
                open_dos += usize::from(script.at(at) == "do");
                let has_header =
                    !matches!(script.at(at), "do" | "else") && script.at(at + 1) == "(";
                at = if has_header { script.skip(at + 1) } else { at + 1 };
                continue;
            }
            _ if is_label(script, at) => {
                at += 2;
                continue;
            }
            "" | "}" => return Err(at),
            "{" => script.skip(at),
            _ => simple_end(script, at),
        };
        let after = |end| end + usize::from(script.at(end) == ";");
        while open_dos > 0 && script.at(after(end)) == "while" {
            open_dos -= 1;
            end = script.skip(after(end) + 1);
        }
        at = after(end);
        if !matches!(script.at(at), "else" | "catch" | "finally") {
            return Ok(end);
        }
    }
}

/// The end of code that holds no statement: a semicolon, or a line end where one would fit.
fn simple_end(script: &Script, start: usize) -> usize {
    let mut takes_body = false;
    let end = script.outermost(start..script.tokens.len()).find(|&at| {
        takes_body |= matches!(script.before(at), "new" | "switch");
        let breaks = at > start && script.starts_line(at) && can_end_before(script, at);
        matches!(script.at(at), ";" | "}") || (breaks && !carries_on(script, at, takes_body))
    });
    end.unwrap_or(script.tokens.len())
}

fn can_end_before(script: &Script, at: usize) -> bool {
    let two_ending = |pair| at >= 2 && script.spells(at - 2, pair);
    match script.tokens[at - 1].kind {
        Kind::Word => script.is_name(at - 1),
        Kind::Symbol => {
            matches!(script.before(at), ")" | "]" | "}")
                || ["++", "--", ".*"].into_iter().any(two_ending)
        }
        _ => true,
    }
}

/// Whether the line that starts at `at` can only be more of the one before. jshell would reject
/// such a line; taking it lets chains of calls and long sums be laid out as in a Java file.
fn carries_on(script: &Script, at: usize, takes_body: bool) -> bool {
    match script.at(at) {
        "instanceof" => true,
        "{" => takes_body,
        "+" | "-" => ["+ ", "- ", "+\"", "+=", "-=", "->"].iter().any(|op| script.spells(at, op)),
        "!" => script.spells(at, "!="),
        "<" => script.after_type_arguments(at).is_none(),
        "(" | "@" | "~" => false,
        _ => script.tokens[at].kind == Kind::Symbol,
    }
}
