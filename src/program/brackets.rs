//! Tells what each pair of brackets in a source holds, however broken that is.

use std::ops::Range;

use crate::text::Pairing;
use crate::text::tokens::{Kind, code_tokens};

/// One opening bracket. All places are byte offsets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bracket<'a> {
    pub holds: Holds,
    /// The first token of the statement, declaration or argument list that it is part of.
    pub header: usize,
    /// The token before it.
    pub after: &'a str,
    pub open: usize,
    /// Its partner, or else the token or the end of the text that shows it to have none.
    pub end: usize,
    pub is_closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Round,
    Square,
    /// The members of a class of any kind.
    Members,
    /// The body of a method, a constructor or an initialiser.
    Body,
    /// Statements within other code.
    Block,
    /// The elements of an array.
    Elements,
}

/// What has been seen of the statement or declaration that is under way within one bracket.
#[derive(Default)]
struct Level {
    /// Its index, or `None` outside all brackets.
    bracket: Option<usize>,
    start: Option<usize>,
    declares_class: bool,
    declares_enum: bool,
    assigns: bool,
    /// A `new` has come, and its arguments have not.
    creates: bool,
    /// These are the arguments of a `new`.
    is_creation: bool,
    /// This is an enum's body, up to its first semicolon.
    has_constants: bool,
}

impl Holds {
    pub fn is_brace(self) -> bool {
        !matches!(self, Self::Round | Self::Square)
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Body | Self::Block)
    }
}

impl Bracket<'_> {
    /// Whether a cursor before this byte is within it.
    pub fn surrounds(&self, byte: usize) -> bool {
        self.open < byte && byte <= self.end
    }
}

/// Every bracket of `text`, in the order in which they open.
pub fn brackets(text: &str) -> Vec<Bracket<'_>> {
    let (mut all, mut outer) = (Vec::<Bracket>::new(), Vec::<Level>::new());
    let (mut level, mut before, mut created) = (Level::default(), "", false);
    let mut pairing = Pairing::default();
    for token in code_tokens(text) {
        let just_created = std::mem::take(&mut created);
        let header = *level.start.get_or_insert(token.start);
        pairing.take(token.text, all.len(), |index, is_closed| {
            (all[index].end, all[index].is_closed) = (token.start, is_closed);
            created = is_closed && level.is_creation;
            level = outer.pop().unwrap_or_default();
            if all[index].holds.is_brace() && !level.assigns {
                level.start_anew();
            }
        });
        match token.text {
            "(" | "[" | "{" => {
                let within = level.bracket.map(|index| all[index].holds);
                let holds = match token.text {
                    "(" => Holds::Round,
                    "[" => Holds::Square,
                    _ if just_created => Holds::Members,
                    _ => level.brace(within, before),
                };
                let inner = Level {
                    bracket: Some(all.len()),
                    is_creation: std::mem::take(&mut level.creates) && holds == Holds::Round,
                    has_constants: level.declares_enum,
                    ..Level::default()
                };
                outer.push(std::mem::replace(&mut level, inner));
                let (open, end) = (token.start, text.len());
                all.push(Bracket { holds, header, after: before, open, end, is_closed: false });
            }
            ";" => {
                level.has_constants = false;
                level.start_anew();
            }
            "=" => level.assigns = true,
            "new" => level.creates = before != ":",
            "class" | "interface" | "enum" if before != "." => {
                (level.declares_class, level.declares_enum) = (true, token.text == "enum");
            }
            _ if before == "record" && token.kind == Kind::Word && token.text != "instanceof" => {
                level.declares_class = true;
            }
            _ => {}
        }
        before = token.text;
    }
    all
}

/// What lies between the braces of each method, constructor and initialiser that is not itself
/// within one.
pub fn bodies(text: &str) -> Vec<Range<usize>> {
    let mut bodies = Vec::<Range<usize>>::new();
    for bracket in brackets(text) {
        let is_outermost = bodies.last().is_none_or(|last| last.end < bracket.open);
        if bracket.holds == Holds::Body && bracket.is_closed && is_outermost {
            bodies.push(bracket.open + 1..bracket.end);
        }
    }
    bodies
}

/// `text` with spaces in place of `parts`, which are in order. Lines and byte offsets stay the same.
pub fn blanked(text: &str, parts: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut blanked = String::with_capacity(text.len());
    for part in parts {
        blanked += &text[blanked.len()..part.start];
        blanked.extend(text[part].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    let rest = &text[blanked.len()..];
    blanked + rest
}

impl Level {
    fn brace(&self, within: Option<Holds>, before: &str) -> Holds {
        match (within, before) {
            _ if self.declares_class => Holds::Members,
            (_, "=" | "]" | "(" | "default") | (Some(Holds::Elements), "{" | ",") => {
                Holds::Elements
            }
            (Some(Holds::Members), _) if self.has_constants => Holds::Members,
            (None | Some(Holds::Members), _) if !self.assigns => Holds::Body,
            _ => Holds::Block,
        }
    }

    fn start_anew(&mut self) {
        let Self { bracket, is_creation, has_constants, .. } = *self;
        *self = Self { bracket, is_creation, has_constants, ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bodies_of_members_are_blanked() {
        let text = "@A({1}) class C<T> { int[] a = {1}; Runnable r = () -> { a(); }; static { é(); }\n\
                    enum E { X { void f() { x(; } }; E() { y(); } } record R(int i) { R { z(); } }\n\
                    Object o = new Object() { int g() throws X { if (b) { h(C.class); } } }; }";
        let found: Vec<_> = bodies(text).into_iter().map(|body| text[body].trim()).collect();
        assert_eq!(found, ["é();", "x(;", "y();", "z();", "if (b) { h(C.class); }"]);
        let text = "void f() {é\n} int g() { 1 }";
        assert_eq!(blanked(text, bodies(text)), "void f() {  \n} int g() {   }");
    }

    #[test]
    fn a_statement_ends_the_brackets_left_open_in_it() {
        let ends = |text| brackets(text).iter().map(|b| (b.end, b.is_closed)).collect::<Vec<_>>();
        assert_eq!(ends("{f(a[;}"), [(6, true), (5, false), (5, false)]);
        assert_eq!(ends("for(;;)}{"), [(6, true), (9, false)]);
    }
}
