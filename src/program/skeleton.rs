//! A source cut down to what javac needs in order to compile one method's body.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::statements::{self, Kept};
use super::{Bracket, Holds, brackets};
use crate::text::tokens::code_tokens;

/// A source that compiles, studied once for the edits that follow.
pub struct Skeleton {
    text: Arc<str>,
    methods: Vec<Method>,
    /// The names that are used outside methods.
    used: HashSet<String>,
}

/// An edit inside one method's body.
pub struct BodyEdit {
    pub method: String,
    /// The edited source with no other body, and with every line where it was.
    pub java: String,
    /// Where the body is in `java`, and where it starts in the edited source, in UTF-16 units.
    body: Range<usize>,
    real_start: usize,
    /// The body's lines before the edit, and after.
    pub old_lines: RangeInclusive<u32>,
    pub lines: RangeInclusive<u32>,
    /// The body's statements that are stubs in `java`, and where those are.
    pub kept: Vec<Kept>,
    stubs: Vec<Range<usize>>,
}

/// One with a body, and not within another's. Constructors do not count. Places are byte offsets.
#[derive(PartialEq)]
struct Method {
    start: usize,
    name: String,
    /// With its braces.
    body: Range<usize>,
    /// It is static or private, so it can matter only to code that names it.
    overrides_nothing: bool,
}

/// This is a body for any method.
const STUB: &str = "{throw null;}";

impl Skeleton {
    pub fn of(text: Arc<str>) -> Self {
        let methods = if hides_tokens(&text) { Vec::new() } else { methods(&text) };
        let starts = methods.iter().map(|method| method.start).chain([text.len()]);
        let ends = [0].into_iter().chain(methods.iter().map(|method| method.body.end));
        let outside = ends.zip(starts).flat_map(|(from, to)| code_tokens(&text[from..to]));
        // A compact source must have a `main`.
        let used = outside.map(|token| token.text).chain(["main"]).map(String::from).collect();
        Self { text, methods, used }
    }

    /// `None` unless `new` differs only inside one body, and that cannot affect any other code.
    /// `keepable` is given the method's name and old lines, and picks from its statements.
    pub fn edit(
        &self,
        new: &str,
        keepable: impl FnOnce(&str, &RangeInclusive<u32>, Vec<Kept>) -> Vec<Kept>,
    ) -> Option<BodyEdit> {
        let old = &*self.text;
        let same = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let edited =
            self.methods[..self.methods.partition_point(|it| it.body.start < same)].last()?;
        let (start, after) = (edited.body.start, &old[edited.body.end..]);
        let (old_body, body) = (&old[edited.body.clone()], new.strip_suffix(after)?.get(start..)?);
        let [inside, were_inside] = [body, old_body].map(brackets);
        let is_whole = inside.first().is_some_and(|own| own.is_closed && own.end + 1 == body.len());
        // javac numbers local and anonymous classes across their whole top-level class.
        let has_class = inside.iter().chain(&were_inside).any(|it| it.holds == Holds::Members);
        if !is_whole || has_class || hides_tokens(body) {
            return None;
        }
        let first = 1 + breaks(&old[..start]) as u32;
        let [old_lines, lines] = [old_body, body].map(|body| first..=first + breaks(body) as u32);
        // Code that shares the last line could not be told from the body's by its number.
        let shares_line =
            code_tokens(after).next().is_some_and(|next| breaks(&after[..next.start]) == 0);
        if old_lines != lines && shares_line {
            return None;
        }

        let named: HashSet<_> = code_tokens(body).map(|token| token.text).collect();
        let kept = keepable(&edited.name, &old_lines, statements::kept(old_body, body, first));
        let (mut java, mut from, mut at, mut stubs) = (String::new(), 0, 0..0, Vec::new());
        for method in &self.methods {
            let name = &*method.name;
            let is_needed =
                !method.overrides_nothing || named.contains(name) || self.used.contains(name);
            let cut = if is_needed || method == edited { method.body.start } else { method.start };
            java.push_str(&old[from..cut]);
            if method == edited {
                at = units(&java)..units(&java) + units(body);
                stubs = push_stubbed(&mut java, body, &kept);
            } else {
                java.push_str(if is_needed { STUB } else { "" });
                java.extend(std::iter::repeat_n('\n', breaks(&old[cut..method.body.end])));
            }
            from = method.body.end;
        }
        java.push_str(&old[from..]);
        let (method, real_start) = (edited.name.clone(), units(&old[..start]));
        Some(BodyEdit { method, java, body: at, real_start, old_lines, lines, kept, stubs })
    }
}

impl BodyEdit {
    /// Takes an offset that is in the body, and in no stub, from `java` to the edited source.
    pub fn real_offset(&self, offset: usize) -> Option<usize> {
        let is_stub = self.stubs.iter().any(|stub| stub.contains(&offset));
        ((self.body.start..=self.body.end).contains(&offset) && !is_stub)
            .then(|| offset - self.body.start + self.real_start)
    }

    /// Where a line outside the body is after the edit.
    pub fn moved(&self, line: u32) -> u32 {
        if line > *self.old_lines.end() {
            line - self.old_lines.end() + self.lines.end()
        } else {
            line
        }
    }
}

/// Adds `body` with all else on its line and at its offset. Returns where the stubs are.
fn push_stubbed(java: &mut String, body: &str, kept: &[Kept]) -> Vec<Range<usize>> {
    let (mut stubs, mut from, mut end) = (Vec::new(), 0, units(java));
    for Kept { expression, stub, .. } in kept {
        let (before, real) = (&body[from..expression.start], &body[expression.clone()]);
        let spaces = " ".repeat(units(real) - breaks(real) - stub.len());
        java.extend([before, stub, &spaces, &"\n".repeat(breaks(real))]);
        let start = end + units(before);
        (from, end) = (expression.end, start + units(real));
        stubs.push(start..end);
    }
    java.push_str(&body[from..]);
    stubs
}

fn breaks(text: &str) -> usize {
    crate::text::line_breaks(text.as_bytes())
}

fn units(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// Whether javac may see other tokens or lines than are written, as in `\u007d` for `}`.
fn hides_tokens(text: &str) -> bool {
    let mut escaped = text.split("\\u").skip(1).map(|rest| rest.trim_start_matches('u').get(..4));
    text.contains('\r')
        || escaped.any(|digits| {
            let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
            matches!(code, Some(0x0a | 0x0d | 0x20..0x7f))
        })
}

fn methods(text: &str) -> Vec<Method> {
    let all = brackets(text);
    let header = |it: &Bracket| code_tokens(&text[it.header..it.open]).map(|token| token.text);
    let declared =
        |it| header(it).skip_while(|word| !["class", "enum", "record"].contains(word)).nth(1);
    let classes: HashSet<_> =
        all.iter().filter(|it| it.holds == Holds::Members).filter_map(declared).collect();
    let (mut methods, mut end) = (Vec::new(), 0);
    for (at, body) in all.iter().enumerate() {
        if body.holds != Holds::Body || !body.is_closed || body.open < end {
            continue;
        }
        end = body.end;
        let mut before = all[..at].iter().rev().take_while(|it| it.open > body.header);
        let parameters = before.find(|it| it.holds == Holds::Round && it.header == body.header);
        let has_parameters = body.after == ")" || header(body).any(|word| word == "throws");
        methods.extend(parameters.filter(|it| has_parameters && !classes.contains(it.after)).map(
            |it| Method {
                start: body.header,
                name: it.after.to_owned(),
                body: body.open..body.end + 1,
                overrides_nothing: header(body).any(|word| matches!(word, "static" | "private")),
            },
        ));
    }
    methods
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "class A { int x = used();\nstatic int used() {\nreturn 1; }\n\
        static void idle() {\n}\nprivate void called() { }\nvoid one() { é(); }\nvoid two() { 0; }\n}";

    fn edit(from: &str, to: &str) -> Option<BodyEdit> {
        Skeleton::of(OLD.into()).edit(&OLD.replace(from, to), |_, _, all| all)
    }

    #[test]
    fn constructors_and_initialisers_are_no_methods() {
        let java = "class One { One() { } static { f(); } int[] all = {1}; record R(int x) { @A(1) R { } }\
            @B(x = 1) static <U> U one(@A({2}) U u) throws E { class L { void no() { } } }\
            enum E { A(1); E(int i) { } int two() { } } @interface I { int[] no() default {1}; } }";
        let found: Vec<_> =
            methods(java).into_iter().map(|it| (it.name, it.overrides_nothing)).collect();
        assert_eq!(found, [("one".into(), true), ("two".into(), false)]);
    }

    #[test]
    fn other_bodies_go_and_lines_stay() {
        let edit = edit("0;", "\ncalled();").unwrap();
        assert_eq!(
            edit.java,
            "class A { int x = used();\nstatic int used() {throw null;}\n\n\n\n\
             private void called() {throw null;}\nvoid one() {throw null;}\nvoid two() { \ncalled(); }\n}"
        );
        assert_eq!((&*edit.method, edit.moved(8), edit.moved(9)), ("two", 8, 10));
        let real = OLD.chars().position(|c| c == '0').unwrap() + 1;
        assert_eq!(edit.real_offset(edit.java.find("called();").unwrap()), Some(real));
    }

    #[test]
    fn a_kept_statement_becomes_a_stub_of_its_size() {
        let old = "class A { void one() {\nlong n = é(x ->\nx);\nend(); } }";
        let edit =
            Skeleton::of(old.into()).edit(&old.replace("end", "fin"), |_, _, all| all).unwrap();
        assert_eq!(edit.java, "class A { void one() {\nlong n = 0       \n;\nfin(); } }");
        let offsets = ["0", "fin"].map(|it| edit.real_offset(edit.java.find(it).unwrap()));
        assert_eq!(offsets, [None, Some(old.find("end").unwrap() - 1)]);
    }

    #[test]
    fn an_edit_that_may_reach_further_is_not_one() {
        let reaching =
            ["} void three() {", "{", "/*", "\"", "\\u007d", "new A() { };", "enum E { }"];
        for to in reaching {
            assert!(edit("0;", to).is_none(), "{to}");
        }
        assert!(edit("two", "three").is_none() && edit("x =", "y =").is_none());
        assert!(edit("0;", "f(A.class, new A(), new int[] {1}, '\\u001b');").is_some());
    }
}
