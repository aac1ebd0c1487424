//! What the cursor is in: a name that is being typed, a call, a block.

use super::Buffer;
use super::spot::Spot;
use super::structure::{Bracket, Context, Inside, Last};
use crate::text::Position;
use crate::text::tokens::{Kind, Token, code_tokens, is_word_char, tokens};

/// The part of a name that lies before the cursor. It may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub start: Position,
    pub typed: &'a str,
    /// The rest of the line.
    pub after: &'a str,
    /// It follows a dot or `::`.
    pub is_qualified: bool,
}

/// The innermost call whose arguments the cursor is among.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub open: Position,
    /// How many lie between the bracket and the cursor, at any depth.
    pub commas: usize,
}

impl Buffer {
    /// Whether the cursor is outside every comment and literal.
    pub fn is_in_code(&self) -> bool {
        self.context().inside == Inside::Code
    }

    /// `None` in a comment, a literal or a number, and while text is selected.
    pub fn word(&self) -> Option<Word<'_>> {
        let (start, cursor) = (self.word_start(), self.selection.cursor);
        let (before, after) = self.lines.around(cursor);
        let (head, typed) = before.split_at(start.byte);
        let is_number = tokens(before)
            .last()
            .is_some_and(|last| last.kind == Kind::Number && last.end() == before.len());
        let is_qualified = head.ends_with('.') && !head.ends_with("..") || head.ends_with("::");
        (self.selection.is_empty() && !is_number && self.is_in_code()).then(|| Word {
            start: self.lines.position(start),
            typed,
            after,
            is_qualified,
        })
    }

    pub fn call(&self) -> Option<Call> {
        let is_call = |bracket: &&Bracket| {
            let name = self.lines.around(bracket.at).0.trim_end();
            let is_named = name.ends_with(|c| is_word_char(c) || c == '>') && !name.ends_with("->");
            bracket.closer == ')' && is_named && !bracket.holds_condition
        };
        let context = self.context();
        let open = context.brackets().take_while(|bracket| bracket.closer != '}').find(is_call)?.at;
        let arguments = self.lines.slice(open..self.selection.cursor);
        let commas = code_tokens(&arguments).filter(|token| token.text == ",").count();
        Some(Call { open: self.lines.position(open), commas })
    }

    /// If the word at the cursor starts a statement or a declaration, the headers of the blocks
    /// around it, innermost first, such as `for (int i = 0; i < 9; i++)` and `class Main`.
    pub fn headers_around_statement(&self) -> Option<Vec<String>> {
        let start = self.word_start();
        let (context, before) =
            (self.structure.context(&self.lines, start), self.lines.around(start).0);
        let is_in_block = context.brackets().next().is_none_or(|bracket| bracket.closer == '}');
        // No name can follow these, so the line above only lacks its semicolon.
        let is_last =
            |token: Token| matches!(token.kind, Kind::Number | Kind::Quoted) || token.text == ")";
        let follows_unended = before.trim().is_empty()
            && code_tokens(self.line(start.row as u32)).last().is_some_and(is_last);
        let is_next = context.block.statement.is_none() || follows_unended;
        let is_start = is_next && is_in_block && !context.block.is_list
            || matches!(context.last, Last::NeedsBody(_))
            || before.trim_end().ends_with("->");
        let header = |b: &Bracket| self.lines.slice(Spot::start_of(b.header_row())..b.at);
        is_start.then(|| context.brackets().filter(|b| b.closer == '}').map(header).collect())
    }

    pub(super) fn context(&self) -> Context {
        self.structure.context(&self.lines, self.selection.cursor)
    }

    fn word_start(&self) -> Spot {
        let cursor = self.selection.cursor;
        cursor.at(self.lines.around(cursor).0.trim_end_matches(is_word_char).len())
    }
}
