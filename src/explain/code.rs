//! A text as tokens and lines, and the ways to move about in it however broken it is.

use std::ops::Range;

use crate::text::keywords::{is_keyword, is_type};
use crate::text::tokens::{Kind, Token, code_tokens};
use crate::text::{LineIndex, Pairing, indentation, line_around};

/// Tokens go by their index. A *gap* goes by the index of the token after it.
pub struct Code<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub index: LineIndex<'a>,
    partners: Vec<Option<usize>>,
}

pub const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];

/// Whether `word` is in `list`, which spaces divide.
pub fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens: Vec<_> = code_tokens(text).collect();
        let (mut partners, mut pairing) = (vec![None; tokens.len()], Pairing::default());
        for (index, token) in tokens.iter().enumerate() {
            pairing.take(token.text, index, |opener, is_closed| {
                if is_closed {
                    (partners[index], partners[opener]) = (Some(opener), Some(index));
                }
            });
        }
        Self { text, tokens, index: LineIndex::new(text), partners }
    }

    /// The text of a token. It is empty beyond the end.
    pub fn word(&self, token: usize) -> &'a str {
        self.tokens.get(token).map_or("", |token| token.text)
    }

    /// The text of the token `count` before this one.
    pub fn back(&self, token: usize, count: usize) -> &'a str {
        token.checked_sub(count).map_or("", |earlier| self.word(earlier))
    }

    pub fn is_name(&self, token: usize) -> bool {
        self.tokens.get(token).is_some_and(|t| t.kind == Kind::Word && !is_keyword(t.text))
    }

    pub fn start(&self, token: usize) -> usize {
        self.tokens.get(token).map_or(self.text.len(), |token| token.start)
    }

    pub fn range(&self, token: usize) -> Range<usize> {
        self.start(token)..self.start(token) + self.word(token).len()
    }

    /// Where a gap starts: straight after the token before it.
    pub fn gap_start(&self, gap: usize) -> usize {
        gap.checked_sub(1).map_or(0, |before| self.range(before).end)
    }

    /// The first token that starts at `byte` or later.
    pub fn token_from(&self, byte: usize) -> usize {
        self.tokens.partition_point(|token| token.start < byte)
    }

    /// The bracket that goes with this one.
    pub fn partner(&self, token: usize) -> Option<usize> {
        self.partners.get(token).copied().flatten()
    }

    /// How many more of `opener` there are than of `closer`.
    pub fn surplus(&self, (opener, closer): (&str, &str)) -> isize {
        self.tokens
            .iter()
            .map(|t| isize::from(t.text == opener) - isize::from(t.text == closer))
            .sum()
    }

    /// Whether a line ends in this gap. One does at either end of the text.
    pub fn breaks_line(&self, gap: usize) -> bool {
        gap == 0
            || gap >= self.tokens.len()
            || self.text[self.gap_start(gap)..self.start(gap)].contains('\n')
    }

    pub fn line_of(&self, byte: usize) -> u32 {
        self.index.position(byte).line
    }

    /// The line that `byte` is on, without its line end.
    pub fn line_around(&self, byte: usize) -> Range<usize> {
        line_around(self.text, byte)
    }

    pub fn indentation(&self, byte: usize) -> &'a str {
        indentation(self.text, byte)
    }

    /// One level of indentation, as the text has it.
    pub fn level(&self) -> &'a str {
        let firsts = (0..self.tokens.len()).filter(|&token| self.breaks_line(token));
        let mut indentations = firsts.map(|token| self.indentation(self.start(token)));
        indentations.find(|indentation| !indentation.is_empty()).unwrap_or("    ")
    }

    /// The first token of the statement or the header that holds `token`.
    pub fn statement_start(&self, token: usize) -> usize {
        let mut first = token.min(self.tokens.len());
        while first > 0 && !among("; { }", self.back(first, 1)) {
            let closer = Some(first - 1).filter(|&closer| self.word(closer) == ")");
            first = closer.and_then(|closer| self.partner(closer)).unwrap_or(first - 1);
        }
        first
    }

    /// Each bracket that is open at `token`, innermost first.
    pub fn openers_around(&self, token: usize) -> impl Iterator<Item = usize> {
        let mut next = token.min(self.tokens.len());
        std::iter::from_fn(move || {
            loop {
                next = next.checked_sub(1)?;
                match self.word(next) {
                    "(" | "[" | "{" => return Some(next),
                    _ => next = self.partner(next).unwrap_or(next),
                }
            }
        })
    }

    /// The name of the method or the constructor whose body this `{` opens.
    pub fn method_opened_by(&self, brace: usize) -> Option<usize> {
        let mut end = brace;
        while end > 0 && (self.is_name(end - 1) || among(", . throws", self.back(end, 1))) {
            end -= 1;
        }
        let closer = end.checked_sub(1).filter(|&closer| self.word(closer) == ")")?;
        let name = self.partner(closer)?.checked_sub(1)?;
        let is_other = among("new . record", self.back(name, 1));
        (self.word(brace) == "{" && self.is_name(name) && !is_other).then_some(name)
    }

    /// The name of the class that is declared by the header before `gap`.
    pub fn class_declared_before(&self, gap: usize) -> Option<usize> {
        (self.statement_start(gap) + 1..gap).find(|&name| self.declares_class(name))
    }

    pub fn declares_class(&self, name: usize) -> bool {
        among("class enum interface record", self.back(name, 1))
            && self.back(name, 2) != "."
            && self.is_name(name)
    }

    /// The name and the `{` of the method that holds `token`.
    pub fn method_around(&self, token: usize) -> Option<(usize, usize)> {
        self.openers_around(token).find_map(|brace| Some((self.method_opened_by(brace)?, brace)))
    }

    /// The name of the class that holds `token`.
    pub fn class_around(&self, token: usize) -> Option<usize> {
        let mut braces = self.openers_around(token).filter(|&opener| self.word(opener) == "{");
        braces.find_map(|brace| self.class_declared_before(brace))
    }

    /// Whether this token is the name in a declaration.
    pub fn declares(&self, token: usize) -> bool {
        let follows_type = |name: usize| match self.back(name, 1) {
            "]" => self.back(name, 2) == "[",
            ">" => self.back(name, 2).starts_with(|c: char| c.is_uppercase() || "<>?]".contains(c)),
            "." => self.back(name, 2) == ".",
            before => is_type(before) || name > 0 && self.is_name(name - 1),
        };
        // As in `int a = 1, b;`.
        let is_later_in_list = || {
            let first = self.statement_start(token);
            self.openers_around(token).next().is_none_or(|opener| opener < first)
                && (first..token).take_while(|&t| self.word(t) != "=").any(follows_type)
        };
        self.is_name(token)
            && (self.declares_class(token)
                || self.is_lambda_parameter(token)
                || among("= ; , ( ) : [", self.word(token + 1))
                    && (follows_type(token) || self.back(token, 1) == "," && is_later_in_list()))
    }

    fn is_lambda_parameter(&self, name: usize) -> bool {
        let mut last = name;
        while self.word(last + 1) == "," && self.is_name(last + 2) {
            last += 2;
        }
        let arrow = last + 1 + usize::from(self.word(last + 1) == ")");
        let is_listed = last == name || arrow > last + 1;
        is_listed
            && [self.word(arrow), self.word(arrow + 1)] == ["-", ">"]
            && self.back(name, 1) != "case"
    }

    /// Each token with this text.
    pub fn occurrences(&self, word: &str) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.tokens.len()).filter(move |&token| self.word(token) == word)
    }
}
