//! Which statements of an edited body are sure to compile as they did, and are worth not compiling.
//!
//! Inferring the types of one stream takes javac as long as all else in a small program. Here a
//! statement that is as it was means what it did, unless the edit touches a name that it has.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::text::keywords::{PRIMITIVES, VALUES, is_keyword};
use crate::text::line_breaks;
use crate::text::tokens::{Kind, Token, code_tokens};

/// A statement whose code is taken from the last build. No other code shares its lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Kept {
    pub old_lines: RangeInclusive<u32>,
    pub lines: RangeInclusive<u32>,
    /// It is of the form `Type name = value;`.
    pub declares: bool,
    /// Where its expression is in the edited body, and a trivial one that javac gets instead.
    pub(super) expression: Range<usize>,
    pub(super) stub: &'static str,
}

/// One that stands directly in the body. A block may be joined to the next.
struct Statement<'a> {
    body: &'a str,
    /// Never empty. Each comes with the number of the statement's brackets that are around it.
    tokens: Vec<(Token<'a>, u32)>,
    lines: RangeInclusive<u32>,
    /// Where the `=` is among the tokens, if it declares one variable that is not `final` or `var`.
    equals: Option<usize>,
    is_alone: bool,
}

const ASSIGNING: [&str; 14] =
    ["=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", ">>>="];
/// Comparing longer bodies could take more time than it saves.
const MOST_STATEMENTS: usize = 1000;

impl Kept {
    /// Where one of its old lines is now.
    pub fn moved(&self, line: u32) -> u32 {
        (line + self.lines.start()).saturating_sub(*self.old_lines.start())
    }
}

/// Both bodies have their braces, and start on `first_line`.
pub fn kept(old_body: &str, body: &str, first_line: u32) -> Vec<Kept> {
    if !is_costly(body) {
        return Vec::new();
    }
    let [old, new] = [old_body, body].map(|body| statements(body, first_line));
    if old.len().max(new.len()) > MOST_STATEMENTS {
        return Vec::new();
    }
    let [old_keys, keys] = [&old, &new].map(|all| Vec::from_iter(all.iter().map(Statement::key)));
    let (mut touched, mut same) = (HashSet::new(), Vec::new());
    for change in capture_diff_slices(Algorithm::Myers, &old_keys, &keys) {
        let (old, new) = (&old[change.old_range()], &new[change.new_range()]);
        if !matches!(change, DiffOp::Equal { .. }) {
            touched.extend(old.iter().chain(new).flat_map(|it| it.touches(0)));
            continue;
        }
        for (old, new) in old.iter().zip(new) {
            match old.text() == new.text() {
                true => same.push((old, new)),
                false => touched.extend([old, new].iter().flat_map(|it| it.touches(it.value()))),
            }
        }
    }
    let mut kept = Vec::new();
    for (old, new) in same {
        if new.tokens.iter().any(|(token, _)| touched.contains(token.text)) {
            // A `var` may have another type now, and a constant another value.
            touched.extend(new.touches(new.value()));
        } else if old.is_alone && new.is_alone && is_costly(new.text()) {
            kept.extend(new.kept_from(old));
        }
    }
    kept
}

fn is_costly(code: &str) -> bool {
    code.contains("->") || code.contains("::")
}

fn statements(body: &str, first_line: u32) -> Vec<Statement<'_>> {
    let (mut line, mut counted) = (first_line, 0);
    let mut line_at = |offset: usize| {
        line +=
            line_breaks(&body.as_bytes()[std::mem::replace(&mut counted, offset)..offset]) as u32;
        line
    };
    let mut rest = code_tokens(body).skip(1).peekable();
    let (mut all, mut tokens, mut depth, mut last_line) =
        (Vec::new(), Vec::new(), 0u32, first_line);
    while let (Some(token), Some(next)) = (rest.next(), rest.peek()) {
        depth = depth.saturating_sub(matches!(token.text, ")" | "]" | "}").into());
        tokens.push((token, depth));
        depth += u32::from(matches!(token.text, "(" | "[" | "{"));
        let ends_block = token.text == "}" && next.kind == Kind::Word && next.text != "instanceof";
        if depth == 0 && (token.text == ";" || ends_block) && !goes_on(&tokens, next) {
            let tokens = std::mem::take(&mut tokens);
            let lines = line_at(tokens[0].0.start)..=line_at(token.start);
            let is_alone = last_line < *lines.start() && *lines.end() < line_at(next.start);
            last_line = *lines.end();
            all.push(Statement { body, equals: equals(&tokens), tokens, lines, is_alone });
        }
    }
    if !tokens.is_empty() {
        all.push(Statement { body, tokens, lines: line..=line, equals: None, is_alone: false });
    }
    all
}

/// What one branch assigns or binds counts only together with the others, so they stay together.
fn goes_on(tokens: &[(Token, u32)], next: &Token) -> bool {
    match next.text {
        "while" => tokens.iter().any(|(token, depth)| token.text == "do" && *depth == 0),
        word => matches!(word, "else" | "catch" | "finally"),
    }
}

fn equals(tokens: &[(Token, u32)]) -> Option<usize> {
    let equals = tokens.iter().position(|(token, _)| token.text == "=")?;
    let [(first, _), between @ .., (name, _)] = &tokens[..equals] else { return None };
    let last = between.last().map_or(first, |(last, _)| last);
    let is_in_type = |token: &Token| token.kind == Kind::Word || ".<>,?[]".contains(token.text);
    let is_typed = (PRIMITIVES.contains(&first.text) || is_plain(first))
        && between.iter().all(|(token, _)| is_in_type(token))
        && (last.kind == Kind::Word || matches!(last.text, ">" | "]"));
    // In `int a, b = 1` the comma is outside any `<>`.
    let angles =
        |(token, _): &(Token, u32)| i32::from(token.text == "<") - i32::from(token.text == ">");
    let has_more = |at: usize| tokens[..at.min(equals)].iter().map(angles).sum::<i32>() == 0;
    let mut commas = tokens.iter().enumerate().filter(|(_, it)| it.0.text == "," && it.1 == 0);
    (is_typed && name.kind == Kind::Word && !commas.any(|(at, _)| has_more(at))).then_some(equals)
}

/// Whether a statement that starts with it is an expression, or declares with a type of this name.
fn is_plain(first: &Token) -> bool {
    first.kind == Kind::Word && !is_keyword(first.text) && !matches!(first.text, "var" | "yield")
}

impl<'a> Statement<'a> {
    fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].0.start..self.tokens[tokens.end - 1].0.end()
    }

    fn text(&self) -> &'a str {
        &self.body[self.span(0..self.tokens.len())]
    }

    /// All of it that later statements can depend on, apart from what it assigns.
    fn key(&self) -> &'a str {
        &self.body[self.span(0..self.equals.unwrap_or(self.tokens.len()))]
    }

    /// The first token of its expression.
    fn value(&self) -> usize {
        self.equals.map_or(0, |equals| equals + 1)
    }

    /// At least the names that its tokens `from` there assign, or declare for later statements.
    fn touches(&self, from: usize) -> impl Iterator<Item = &'a str> {
        let has_pattern = self.tokens.iter().any(|(token, _)| token.text == "instanceof");
        let is_touched = move |&at: &usize| {
            let ((token, depth), before) = (self.tokens[at], &self.tokens[..at]);
            let may_end_type =
                |(it, _): &(Token, u32)| it.kind == Kind::Word || ">],)".contains(it.text);
            let (after, before_it) =
                (symbols(self.tokens[at + 1..].iter()), symbols(before.iter().rev()));
            token.kind == Kind::Word
                && !is_keyword(token.text)
                && (has_pattern
                    || depth == 0 && before.last().is_some_and(may_end_type)
                    || ASSIGNING.iter().any(|it| after.starts_with(it)) && !after.starts_with("==")
                    || before_it.starts_with("++")
                    || before_it.starts_with("--"))
        };
        (from..self.tokens.len()).filter(is_touched).map(|at| self.tokens[at].0.text)
    }

    fn kept_from(&self, old: &Self) -> Option<Kept> {
        let (first, end) = (&self.tokens[0].0, self.tokens.len() - 1);
        let is_primitive = self.equals == Some(2) && PRIMITIVES.contains(&first.text);
        let stub = match self.equals {
            Some(_) if is_primitive && first.text == "boolean" => "true",
            Some(_) if is_primitive => "0",
            Some(_) => "null",
            None if is_plain(first) || first.text == "new" || VALUES.contains(&first.text) => {
                "\"\".length()"
            }
            None => return None,
        };
        let is_whole = self.tokens[end].0.text == ";" && self.value() < end;
        let expression = is_whole.then(|| self.span(self.value()..end))?;
        let room = self.body[expression.clone()].chars().filter(|it| *it != '\n').count();
        let (old_lines, lines, declares) =
            (old.lines.clone(), self.lines.clone(), self.equals.is_some());
        (room >= stub.len()).then_some(Kept { old_lines, lines, declares, expression, stub })
    }
}

/// The operators that the tokens start with. Brackets may stand between a name and its `++`.
fn symbols<'a>(tokens: impl Iterator<Item = &'a (Token<'a>, u32)>) -> String {
    let tokens = tokens.map(|(token, _)| token).skip_while(|it| matches!(it.text, "(" | ")"));
    tokens.take(4).take_while(|it| it.kind == Kind::Symbol).map(|it| it.text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY: &str = "{\nint n = 1;\nvar v = n;\nfinal int k = 2;\nint idle = 3;\n\
        List<int[]> all = of(x -> x + n);\nshow(all, y -> v + field);\nlong count = of(A::b, k);\n}";

    /// The lines that are kept after an edit.
    fn kept_after(from: &str, to: &str) -> Vec<u32> {
        kept(BODY, &BODY.replace(from, to), 1).iter().map(|it| *it.old_lines.start()).collect()
    }

    #[test]
    fn what_an_edit_cannot_reach_is_kept() {
        assert_eq!(kept_after("n = 1", "n = 1 + k"), [6, 7, 8]);
        assert_eq!(kept_after("x + n", "x - n"), [7, 8]);
        assert_eq!(kept_after("3;", "3; if (n == k) print(all, count, n <= 1);"), [6, 7, 8]);
        let moved = &kept(BODY, &BODY.replace("3;", "3;\n"), 1)[2];
        assert_eq!((&moved.lines, moved.declares, moved.stub), (&(9..=9), true, "0"));
    }

    #[test]
    fn an_edit_in_one_branch_reaches_what_another_assigns_or_binds() {
        for (branches, from, to) in [
            ("try { n = 1; } catch (E e) { return; }", "return;", ""),
            ("try { n = 1; } finally { return; }", "return;", ""),
            ("if (c) n = 1; else return;", "return;", "d();"),
            ("if (o instanceof T n) { d(); } else { return; }", "return;", ""),
            ("do { break; } while ((n = 1) < 0);", "break;", ""),
        ] {
            let body =
                format!("{{\n{branches}\nshow(x -> x + n);\nshow(x -> x + m);\nwhile (c);\n}}");
            let kept = kept(&body, &body.replace(from, to), 1);
            assert_eq!(Vec::from_iter(kept.iter().map(|it| *it.lines.start())), [4], "{branches}");
        }
    }

    #[test]
    fn what_may_mean_something_else_is_not() {
        for (from, to, kept) in [
            ("int n", "long n", &[8][..]),
            ("k = 2", "k = 3", &[6, 7]),
            ("3;", "3; (n) >>>= 1;", &[8]),
            ("3;", "++(n);", &[8]),
            ("k);\n", "k);\nn--;\n", &[8]),
            ("idle", "x", &[7, 8]),
            ("idle = 3", "idle = 3, field", &[6, 8]),
            ("3;", "3; if (!(o instanceof T y)) return;", &[6, 8]),
            ("List<int[]>", "Set<int[]>", &[8]),
            ("3;\n", "3; ", &[7, 8]),
            ("show", "if (c) d(); else\nshow", &[6, 8]),
        ] {
            assert_eq!(kept_after(from, to), kept, "{to}");
        }
    }
}
