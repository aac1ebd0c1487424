//! The Java tokens of a script with their brackets paired, and what its command lines ask for.

use std::ops::Range;

use super::command::{Command, Unfollowed};
use crate::text::tokens::{Kind, Token, tokens};
use crate::text::{Pairing, line_end};

/// Tokens are referred to by their index.
pub struct Script<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// For each token, the index after it, or after the whole group if it opens one.
    next: Vec<usize>,
    /// The script ends inside braces or a comment.
    pub unfinished: bool,
    /// The bytes of the expression after `/exit`.
    pub exit_status: Option<Range<usize>>,
    /// It has the line `/open PRINTING`.
    pub opens_printing: bool,
    pub unfollowed: Vec<Unfollowed>,
}

/// The words that an operand follows, which can thus be neither a type nor an expression's end.
const BEFORE_OPERAND: [&str; 9] =
    ["assert", "case", "do", "else", "instanceof", "new", "return", "throw", "yield"];

impl<'a> Script<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut script = Self {
            text,
            tokens: Vec::new(),
            next: Vec::new(),
            unfinished: false,
            exit_status: None,
            opens_printing: false,
            unfollowed: Vec::new(),
        };
        let mut pairing = Pairing::default();
        let mut from = if text.starts_with("#!") { line_end(text, 0) } else { 0 };
        // One token at a time, because a command such as `/env -class-path lib/*` is not Java.
        while let Some(token) = tokens(&text[from..]).next() {
            let token = Token { start: from + token.start, ..token };
            from = token.end();
            if pairing.open().next().is_none() && is_command(text, token) {
                from = script.obey(token.start..line_end(text, token.start));
            } else if token.kind != Kind::Comment {
                script.push(token, &mut pairing);
            } else if token.is_unclosed() {
                script.unfinished = true;
                script.push(token, &mut pairing);
            }
        }
        for opener in pairing.open() {
            script.unfinished |= script.at(opener) == "{";
            script.next[opener] = script.tokens.len();
        }
        script
    }

    /// Notes what the command on `line` asks for, and returns the byte to go on from.
    fn obey(&mut self, line: Range<usize>) -> usize {
        let text = &self.text[line.clone()];
        let (command, argument) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        match Command::of(command, argument) {
            Command::Exit => {
                let mut status = tokens(argument).filter(|token| token.kind != Kind::Comment);
                self.exit_status = status.next().map(|_| line.end - argument.len()..line.end);
                return self.text.len();
            }
            Command::OpenPrinting => self.opens_printing = true,
            Command::Idle => {}
            Command::Unfollowed(severity, message) => {
                self.unfollowed.push(Unfollowed { line: line.clone(), severity, message });
            }
        }
        line.end
    }

    fn push(&mut self, token: Token<'a>, pairing: &mut Pairing<'a>) {
        let index = self.tokens.len();
        self.tokens.push(token);
        self.next.push(index + 1);
        pairing.take(token.text, index, |opener, is_closed| {
            self.next[opener] = index + usize::from(is_closed);
        });
    }

    /// The text of a token, which is empty past the end.
    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |before| self.at(before))
    }

    /// Whether the tokens from `index` on spell `operator`, with no space between them.
    pub fn spells(&self, index: usize, operator: &str) -> bool {
        self.tokens.get(index).is_some_and(|token| self.text[token.start..].starts_with(operator))
    }

    /// Whether a token is a word that can name a type or a value.
    pub fn is_name(&self, index: usize) -> bool {
        let named =
            |token: &Token| token.kind == Kind::Word && !BEFORE_OPERAND.contains(&token.text);
        self.tokens.get(index).is_some_and(named)
    }

    /// Whether a token is a name that stands alone, not after `.` or `::`.
    pub fn is_simple_name(&self, index: usize) -> bool {
        let follows = |operator: &str| {
            index.checked_sub(operator.len()).is_some_and(|start| self.spells(start, operator))
        };
        self.is_name(index) && (!follows(".") || follows("...")) && !follows("::")
    }

    pub fn starts_line(&self, index: usize) -> bool {
        let gap = self.tokens.get(index.wrapping_sub(1)).zip(self.tokens.get(index));
        gap.is_none_or(|(before, token)| self.text[before.end()..token.start].contains('\n'))
    }

    /// The index after a token, or after the whole group if it opens one.
    pub fn skip(&self, index: usize) -> usize {
        self.next.get(index).copied().unwrap_or(self.tokens.len())
    }

    /// The tokens of `range` that no bracket in it encloses, opening brackets included.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(range.start), |index| Some(self.skip(*index)));
        all.take_while(move |index| *index < range.end)
    }

    /// The index after the type arguments at `index`, if that is what a `<` there opens.
    pub fn after_type_arguments(&self, index: usize) -> Option<usize> {
        /// Keeps a long row of `<` from taking quadratic time.
        const LONGEST: usize = 200;
        let mut depth = 0;
        for at in index..index + LONGEST {
            match self.at(at) {
                "<" => depth += 1,
                _ if depth == 0 => return None,
                ">" if depth == 1 => return Some(at + 1),
                ">" => depth -= 1,
                "." | "," | "?" | "[" | "]" | "&" | "@" => {}
                _ if self.is_name(at) => {}
                _ => return None,
            }
        }
        None
    }

    /// The bytes from the first token of a range that is not empty to its last.
    pub fn bytes(&self, range: Range<usize>) -> Range<usize> {
        self.tokens[range.start].start..self.tokens[range.end - 1].end()
    }

    /// The tokens of `range` with no space between them.
    pub fn joined(&self, range: Range<usize>) -> String {
        range.map(|index| self.at(index)).collect()
    }
}

fn is_command(text: &str, token: Token) -> bool {
    let indentation = || text[..token.start].trim_end_matches([' ', '\t']);
    token.text == "/"
        && text[token.end()..].starts_with(|c: char| c.is_ascii_alphabetic() || "!?".contains(c))
        && (indentation().is_empty() || indentation().ends_with('\n'))
}
