//! Repairs of what can happen as a method runs: variables with no value, and checked exceptions.

use super::Problem;
use crate::explain::code::{Code, among};
use crate::explain::facts::{declaration_before, type_start};
use crate::explain::repair::Repair;

pub fn repairs(problem: &Problem) -> Vec<Repair> {
    match problem.fact("code") {
        "err.var.might.not.have.been.initialized" => initialise(problem).into_iter().collect(),
        "err.unreported.exception.need.to.catch.or.throw" => {
            let repairs = add_throws(problem).into_iter().chain(add_try(problem));
            repairs.map(|repair| problem.with_imports(repair)).collect()
        }
        _ => Vec::new(),
    }
}

fn initialise(problem: &Problem) -> Option<Repair> {
    let (code, name) = (problem.code, problem.fact("name"));
    let declaration = declaration_before(code, name, problem.caret)?;
    let end = (declaration..code.tokens.len()).find(|&token| among("; ,", code.word(token)))?;
    let type_start = type_start(code, declaration);
    let is_array = code.word(type_start + 1) == "[" || end > declaration + 1;
    let value = match code.word(type_start) {
        _ if is_array => "null",
        "boolean" => "false",
        "char" => "' '",
        "byte" | "double" | "float" | "int" | "long" | "short" => "0",
        "String" => "\"\"",
        _ => "null",
    };
    Some(Repair::insert(
        format!("Start `{name}` at `{value}`"),
        code.gap_start(end),
        format!(" = {value}"),
    ))
}

fn add_throws(problem: &Problem) -> Option<Repair> {
    let (code, exception) = (problem.code, problem.fact("exception"));
    let (name, brace) = code.method_around(problem.caret)?;
    let joint = if code.back(brace, 1) == ")" { " throws" } else { "," };
    let title = format!("Add `throws {exception}` to `{}`", code.word(name));
    Some(Repair::insert(title, code.gap_start(brace), format!("{joint} {exception}")))
}

/// Wraps the statement in a `try`, along with the statements that use what it declares.
fn add_try(problem: &Problem) -> Option<Repair> {
    let (code, exception) = (problem.code, problem.fact("exception"));
    let block = code.openers_around(problem.caret).find(|&opener| code.word(opener) == "{")?;
    let statements = statements(code, block)?;
    let own = statements.iter().position(|&(_, last)| last >= problem.caret)?;
    let (first, mut last) = statements[own];
    let mut declared = Vec::new();
    for &(start, end) in &statements[own..] {
        let is_outermost = |token| code.openers_around(token).next() == Some(block);
        if (start..=end).any(|token| declared.contains(&code.word(token))) {
            last = end;
        }
        // What is declared between two uses ends up inside too.
        if start == first || !declared.is_empty() {
            declared.extend(
                (start..=end)
                    .filter(|&t| code.declares(t) && is_outermost(t))
                    .map(|t| code.word(t)),
            );
        }
    }
    let line_end = code.line_around(code.start(last)).end;
    let has_comment = code.text[code.range(last).end..line_end].trim_start().starts_with("//");
    let range = code.start(first)..if has_comment { line_end } else { code.range(last).end };
    let (outer, level) = (code.indentation(range.start), code.level());
    let indent =
        |line: &str| if line.is_empty() { String::new() } else { format!("{level}{line}") };
    let body = format!("{outer}{}", &code.text[range.clone()]);
    let body = body.split('\n').map(indent).collect::<Vec<_>>().join("\n");
    let is_free = |name: &&str| {
        declaration_before(code, name, first)
            .is_none_or(|taken| code.method_around(first).is_some_and(|(method, _)| taken < method))
    };
    let name = ["e", "ex", "thrown"].into_iter().find(is_free)?;
    let text = format!(
        "try {{\n{body}\n{outer}}} catch ({exception} {name}) {{\n\
         {outer}{level}throw new RuntimeException({name});\n{outer}}}"
    );
    Some(Repair::replace(format!("Put it in a `try` that catches `{exception}`"), range, text))
}

/// The first and last token of each statement in the block that this `{` opens.
fn statements(code: &Code, block: usize) -> Option<Vec<(usize, usize)>> {
    let (end, mut statements) = (code.partner(block)?, Vec::new());
    let (mut first, mut token) = (block + 1, block + 1);
    while token < end {
        token = code.partner(token).unwrap_or(token).max(token);
        let next = code.word(token + 1);
        let goes_on = among("catch else finally ; . , )", next)
            || next == "while" && code.word(first) == "do";
        if code.word(token) == ":" && among("case default", code.word(first)) {
            first = token + 1;
        } else if among("; }", code.word(token)) && !goes_on {
            statements.push((first, token));
            first = token + 1;
        }
        token += 1;
    }
    Some(statements)
}
