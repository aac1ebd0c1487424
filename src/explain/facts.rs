//! Gathers what explanations may say about a diagnostic: javac's arguments, and the text around it.

use super::Circumstances;
use super::code::{Code, among};
use super::table::{Facts, TABLE, short_code};
use crate::program::{Diagnostic, Finding};
use crate::text::keywords::MODIFIERS;

pub fn of(code: &Code, diagnostic: &Diagnostic, circumstances: Circumstances) -> Facts {
    let Finding { at, range, .. } = &diagnostic.finding;
    let mut facts = arguments(diagnostic);
    let caret = code.token_from(*at);
    let first = code.statement_start(caret);
    let method = code.method_around(caret).map(|(name, _)| name);
    let line = |token: usize| code.line_of(code.start(token)).to_string();
    let yes = |is_so: bool| is_so.then(|| "yes".to_owned());
    let own_declaration = facts.get("name").and_then(|name| declaration_before(code, name, caret));
    // The parser does not know where what it complains of ends.
    let ends = |&gap: &usize| code.breaks_line(gap) || code.word(gap) == ";";
    let end = (caret + 1..=code.tokens.len()).find(ends).filter(|_| diagnostic.finding.is_syntax);
    let range = range.start..end.map_or(range.end, |gap| code.gap_start(gap));
    let is_import = code.word(first) == "import";
    let found = [
        ("token", Some(code.word(caret).to_owned())),
        ("before", Some(code.back(caret, 1).to_owned())),
        ("after", Some(code.word(caret + 1).to_owned())),
        ("text", code.text.get(range).map(String::from)),
        ("statement", Some(code.word(first).to_owned())),
        (
            "previous",
            first.checked_sub(1).map(|end| code.word(code.statement_start(end)).to_owned()),
        ),
        ("ends_line", yes(code.breaks_line(caret) && *at < code.start(caret))),
        ("class", code.class_around(caret).map(|name| code.word(name).to_owned())),
        ("method", method.map(|name| code.word(name).to_owned())),
        ("returns", method.map(|name| return_type(code, name).to_owned())),
        ("declared", own_declaration.map(line)),
        ("assigns", yes(assignments_in_condition(code, caret).next().is_some())),
        ("empty_if", empty_if_before(code, caret).map(line)),
        ("unseen", yes(is_at_unseen(code, diagnostic))),
        ("too_old", circumstances.too_old.map(|version| version.to_string())),
        ("compact", yes(circumstances.is_compact && diagnostic.finding.is_syntax)),
        ("deps", yes(is_import && code.text.lines().any(|line| line.starts_with("//DEPS ")))),
    ];
    facts.extend(found.into_iter().filter_map(|(name, fact)| Some((name.to_owned(), fact?))));
    facts
}

/// javac's arguments by their names, and its code.
pub fn arguments(diagnostic: &Diagnostic) -> Facts {
    let mut facts = TABLE.named_arguments(&diagnostic.code, &diagnostic.finding.facts);
    facts.insert("code".into(), short_code(&diagnostic.code).into());
    facts
}

/// Whether `c` shows as a space or not at all, and yet is no white space to Java.
pub fn is_unseen(c: char) -> bool {
    !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}')
}

pub fn is_at_unseen(code: &Code, error: &Diagnostic) -> bool {
    code.text.get(error.finding.at..).is_some_and(|rest| rest.starts_with(is_unseen))
}

/// The nearest declaration of `name` before `token`.
pub fn declaration_before(code: &Code, name: &str, token: usize) -> Option<usize> {
    code.occurrences(name).rfind(|&other| other < token && code.declares(other))
}

/// The first token of a declaration's type, after any annotations and modifiers.
pub fn type_start(code: &Code, name: usize) -> usize {
    let mut first = code.statement_start(name);
    while first < name && (MODIFIERS.contains(&code.word(first)) || code.word(first) == "@") {
        first += if code.word(first) == "@" { 2 } else { 1 };
    }
    first.min(name)
}

pub fn return_type<'a>(code: &Code<'a>, method: usize) -> &'a str {
    code.text[code.start(type_start(code, method))..code.start(method)].trim()
}

/// Each `=` that stands alone in the condition around `token`.
pub fn assignments_in_condition(code: &Code, token: usize) -> impl Iterator<Item = usize> {
    // javac's caret may be on the condition's own bracket.
    let mut around = code.openers_around(token + 1).take_while(|&opener| code.word(opener) != "{");
    let condition = around.find(|&opener| among("for if while", code.back(opener, 1)));
    let inside = condition.and_then(|opener| {
        let (mut first, mut end) = (opener, code.partner(opener)?);
        if code.back(opener, 1) == "for" {
            first = (first..end).find(|&t| code.word(t) == ";")?;
            end = (first + 1..end).find(|&t| code.word(t) == ";")?;
        }
        (first..end).contains(&token).then_some(first..end)
    });
    inside.into_iter().flatten().filter(|&t| {
        code.word(t) == "="
            && code.word(t + 1) != "="
            && !among("= ! < > + - * / % & | ^", code.back(t, 1))
    })
}

/// The `;` in `if (…);`, where this token is an `else` after the block or statement that follows it.
pub fn empty_if_before(code: &Code, token: usize) -> Option<usize> {
    let last = token.checked_sub(1).filter(|_| code.word(token) == "else")?;
    let body =
        if code.word(last) == "}" { code.partner(last)? } else { code.statement_start(last) };
    let closer = body.checked_sub(2).filter(|&closer| code.word(closer + 1) == ";")?;
    (code.word(closer) == ")" && code.back(code.partner(closer)?, 1) == "if").then_some(closer + 1)
}
