//! What the tokens around the cursor tell, before javac is asked.

use std::ops::Range;

use crate::program::{Bracket, Holds, Site, Snapshot, Source, brackets};
use crate::text::keywords::MODIFIERS;
use crate::text::tokens::{Kind, Token, code_tokens, tokens};
use crate::text::{LineIndex, Position};

pub struct Cursor<'a> {
    pub text: &'a str,
    pub byte: usize,
    /// The name that it touches, or else an empty range at it.
    pub word: Range<usize>,
    /// It is in a string, a comment or a number.
    pub is_in_literal: bool,
    /// The tokens before the word.
    pub before: Vec<Token<'a>>,
    /// The token after the word, if that is on the same line.
    pub next: Option<Token<'a>>,
    brackets: Vec<Bracket<'a>>,
    pub is_snippet: bool,
}

/// The words that a round bracket can follow without being a call's.
const NOT_CALLED: [&str; 11] = [
    "assert",
    "case",
    "catch",
    "for",
    "if",
    "return",
    "switch",
    "synchronized",
    "throw",
    "try",
    "while",
];

impl<'a> Cursor<'a> {
    /// `None` if the focus is not among the buffers.
    pub fn new(snapshot: &'a Snapshot, at: Position) -> Option<Self> {
        let text = &**snapshot.text_of(&snapshot.focus)?;
        let byte = LineIndex::new(text).byte(at);
        let near = tokens(text).skip_while(|token| token.end() < byte);
        let touched: Vec<_> = near.take_while(|token| token.start <= byte).collect();
        let name = touched.iter().find(|token| token.kind == Kind::Word);
        let word = name.map_or(byte..byte, |name| name.start..name.end());
        let next = code_tokens(text).find(|token| token.start >= word.end);
        Some(Self {
            text,
            byte,
            is_in_literal: touched.iter().any(|token| holds(token, byte)),
            before: code_tokens(text).take_while(|token| token.start < word.start).collect(),
            next: next.filter(|next| !text[word.end..next.start].contains('\n')),
            word,
            brackets: brackets(text),
            is_snippet: Source::is_snippet(&snapshot.focus),
        })
    }

    /// The text of a token before the word: the nearest is 0.
    pub fn back(&self, count: usize) -> &'a str {
        self.before.iter().rev().nth(count).map_or("", |token| token.text)
    }

    /// The brackets that it is in, innermost first.
    pub fn around(&self) -> impl Iterator<Item = &Bracket<'a>> {
        self.brackets.iter().rev().filter(|bracket| bracket.surrounds(self.byte))
    }

    pub fn follows_double_colon(&self) -> bool {
        self.back(0) == ":" && self.text[..self.before[self.before.len() - 1].start].ends_with(':')
    }

    pub fn is_in_import(&self) -> bool {
        self.back(0) == "import" || (self.back(1), self.back(0)) == ("import", "static")
    }

    /// The opening bracket of each call that it may be in, innermost first.
    pub fn calls(&self) -> impl Iterator<Item = usize> {
        let own =
            self.around().take_while(|it| !it.holds.is_brace() || it.holds == Holds::Elements);
        own.filter(|it| it.holds == Holds::Round && !NOT_CALLED.contains(&it.after))
            .map(|it| it.open)
    }

    /// The word before the round bracket that the last token closes.
    fn closed_header(&self) -> Option<&'a str> {
        self.header_before(self.word.start)
    }

    /// The word that each block around it belongs to, such as `for`.
    pub fn block_headers(&self) -> impl Iterator<Item = &'a str> {
        self.around().map(|block| self.header_before(block.open).unwrap_or(block.after))
    }

    fn header_before(&self, byte: usize) -> Option<&'a str> {
        let earlier = &self.before[..self.before.partition_point(|token| token.start < byte)];
        let last = earlier.last().filter(|last| last.text == ")")?;
        self.brackets.iter().find(|bracket| bracket.end == last.start).map(|bracket| bracket.after)
    }

    pub fn site(&self) -> Site {
        if self.back(0) == "." || self.follows_double_colon() || self.is_in_import() {
            return Site::Qualified;
        }
        let statement = || self.before.iter().rev().take_while(|it| !";{}".contains(it.text));
        let declares = || statement().all(|token| is_modifier(token.text)) || self.is_annotated();
        match self.around().next().map(|bracket| bracket.holds) {
            None if !self.is_snippet && declares() => Site::TopLevel,
            None if !self.is_snippet => Site::Other,
            Some(Holds::Members) if declares() => Site::Member,
            None | Some(Holds::Body | Holds::Block) => {
                let starts = match self.back(0) {
                    "" | ";" | "{" | "}" | "else" | "do" => true,
                    ":" => !statement().any(|token| matches!(token.text, "?" | "assert")),
                    ">" if self.back(1) == "-" => statement().last().is_some_and(is_label),
                    _ if matches!(self.closed_header(), Some("if" | "for" | "while")) => true,
                    _ => self.starts_line_after_value(),
                };
                if starts { Site::Statement } else { Site::Other }
            }
            Some(_) => Site::Other,
        }
    }

    /// Whether only an annotation and modifiers come before it.
    fn is_annotated(&self) -> bool {
        let modifiers = self.before.iter().rev().take_while(|it| is_modifier(it.text)).count();
        self.back(modifiers + 1) == "@"
    }

    /// The line before lacks its semicolon, as it may in a snippet.
    fn starts_line_after_value(&self) -> bool {
        self.before.last().is_some_and(|last| {
            let is_value = last.kind != Kind::Symbol || matches!(last.text, ")" | "]");
            is_value
                && !matches!(last.text, "new" | "return" | "throw")
                && self.text[last.end()..self.word.start].contains('\n')
        })
    }
}

fn is_label(first: &Token) -> bool {
    matches!(first.text, "case" | "default")
}

fn is_modifier(word: &str) -> bool {
    word == "default" || MODIFIERS.contains(&word)
}

/// Whether a cursor before `byte` is within a literal or a comment, or would add to it.
fn holds(token: &Token, byte: usize) -> bool {
    let is_closed = match token.kind {
        Kind::Word | Kind::Symbol => return false,
        Kind::Number => false,
        Kind::Comment if token.text.starts_with("//") => false,
        Kind::Comment | Kind::Quoted => !token.is_unclosed(),
    };
    token.start < byte && (byte < token.end() || !is_closed)
}
