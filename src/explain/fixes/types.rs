//! Repairs of types and members: casts, `static`, return types and missing methods.

use super::Problem;
use crate::explain::code::among;
use crate::explain::facts::type_start;
use crate::explain::repair::Repair;
use crate::text::keywords::is_type;
use crate::text::tokens::Kind;

pub fn repairs(problem: &Problem) -> Vec<Repair> {
    let Problem { code, caret, .. } = *problem;
    match problem.fact("code") {
        "err.prob.found.req" if !problem.fact("to").is_empty() => conversions(problem),
        "err.non-static.cant.be.ref" => make_static(problem),
        "err.does.not.override.abstract" => missing_methods(problem).into_iter().collect(),
        "err.invalid.meth.decl.ret.type.req" => {
            let titled = |name| format!("Give `{}` the return type `{name}`", code.word(caret));
            let insert = |name| Repair::insert(titled(name), code.start(caret), format!("{name} "));
            ["void", "int", "double", "boolean", "String"].map(insert).into()
        }
        _ => Vec::new(),
    }
}

fn conversions(problem: &Problem) -> Vec<Repair> {
    let (code, range) = (problem.code, problem.error.finding.range.clone());
    let (from, to) = (problem.fact("from"), problem.fact("to"));
    let (first, end) = (code.token_from(range.start), code.token_from(range.end));
    let text = &code.text[range.clone()];
    let wrap = |title: String, opening: String, closing: &str| {
        problem.with_imports(
            Repair::insert(title, range.start, opening).and_insert(range.end, closing),
        )
    };
    let call = |method: &str| wrap(format!("Convert with `{method}`"), format!("{method}("), ")");
    let only = code.tokens.get(first).filter(|_| end == first + 1).map(|token| token.kind);
    let mut repairs = Vec::from_iter(match (from, to) {
        ("double", "float") if only == Some(Kind::Number) => {
            Some(Repair::insert(format!("Change to `{text}f`"), range.end, "f"))
        }
        ("String", "char") if only == Some(Kind::Quoted) => {
            let inside = text.get(1..text.len() - 1).unwrap_or_default();
            Some(Repair::replace("Use single quotes", range.clone(), format!("'{inside}'")))
        }
        ("String", "int") => Some(call("Integer.parseInt")),
        ("String", "long") => Some(call("Long.parseLong")),
        ("String", "double") => Some(call("Double.parseDouble")),
        (_, "String") if is_type(from) => Some(call("String.valueOf")),
        _ => None,
    });
    // A cast binds more tightly than any operator outside brackets.
    let (mut token, mut has_operator) = (first, false);
    while token < end {
        has_operator |=
            token > first && among("+ - * / % ? < > & | ^ = instanceof", code.word(token));
        token = code.partner(token).unwrap_or(token).max(token) + 1;
    }
    let (opening, closing) = if has_operator { ("(", ")") } else { ("", "") };
    repairs.push(wrap(format!("Cast to `{to}`"), format!("({to}) {opening}"), closing));
    repairs
}

fn make_static(problem: &Problem) -> Vec<Repair> {
    let (code, name) = (problem.code, problem.fact("name"));
    let is_method = problem.fact("kind") == "kindname.method";
    let is_member = |&token: &usize| {
        let block = code.openers_around(token).next();
        code.declares(token)
            && (code.word(token + 1) == "(") == is_method
            && block.is_none_or(|brace| {
                code.word(brace) == "{" && code.class_declared_before(brace).is_some()
            })
    };
    let repair = |token| {
        let mut at = type_start(code, token);
        at -= usize::from(among("final synchronized", code.back(at, 1)));
        Repair::insert(format!("Make `{name}` static"), code.start(at), "static ")
    };
    code.occurrences(name).filter(is_member).map(repair).collect()
}

fn missing_methods(problem: &Problem) -> Option<Repair> {
    let code = problem.code;
    let headers: Vec<_> = problem.error.finding.facts.get("missing")?.lines().collect();
    let opener = (problem.caret..code.tokens.len()).find(|&token| code.word(token) == "{")?;
    let closer = code.partner(opener)?;
    let (outer, level) = (code.indentation(code.start(problem.caret)), code.level());
    let method = |header: &&str| {
        let lines = [
            "@Override".into(),
            format!("{header} {{"),
            format!("{level}throw new UnsupportedOperationException();"),
            "}".into(),
        ];
        lines.map(|line| format!("{outer}{level}{line}\n")).concat()
    };
    let methods = headers.iter().map(method).collect::<Vec<_>>().join("\n");
    let title = match headers.len() {
        1 => format!("Add the method `{}`", problem.fact("name")),
        count => format!("Add the {count} missing methods"),
    };
    let blank = if closer == opener + 1 { "" } else { "\n" };
    let content_end = code.text[..code.start(closer)].trim_end().len();
    let repair = Repair::replace(
        title,
        content_end..code.start(closer),
        format!("\n{blank}{methods}{outer}"),
    );
    Some(problem.with_imports(repair))
}
