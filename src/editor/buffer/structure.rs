//! Knows what surrounds any spot in Java text, however broken: a comment or a literal, the open
//! brackets, and the statement under way.

use std::cell::RefCell;
use std::sync::Arc;

use super::lines::Lines;
use super::spot::Spot;
use crate::text::tokens::{Kind, Token, tokens};

/// Brackets nested deeper than this are passed over, as each level is dropped by a recursive call.
const DEEPEST: usize = 200;

/// The context at the start of each row, worked out only as far down as it has been asked for.
#[derive(Default)]
pub struct Structure {
    starts: RefCell<Vec<Context>>,
}

#[derive(Clone, Default)]
pub struct Context {
    pub inside: Inside,
    pub block: Block,
    pub last: Last,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Inside {
    #[default]
    Code,
    LineComment,
    /// With the row that it opens on.
    BlockComment(usize),
    TextBlock,
    /// A string or a character, with its quote.
    Quotes(char),
}

/// What has been read since the innermost open bracket.
#[derive(Clone, Default)]
pub struct Block {
    pub bracket: Option<Arc<Bracket>>,
    pub statement: Option<Statement>,
    /// The last row that began with a statement.
    pub sibling: Option<usize>,
    /// The rows of the `if`s that an `else` could still belong to, innermost last.
    pub open_ifs: Vec<usize>,
    /// Whether a `case …:` has been passed.
    pub in_case: bool,
    /// Whether commas part its items, as in an array or an enum.
    pub is_list: bool,
}

pub struct Bracket {
    pub at: Spot,
    pub closer: char,
    /// The row that its contents are indented from.
    pub anchor: usize,
    pub holds_condition: bool,
    depth: usize,
    outer: Block,
}

#[derive(Clone, Copy)]
pub struct Statement {
    pub row: usize,
    pub kind: StatementKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    /// Nothing but annotations so far.
    Annotations,
    Case,
    Enum,
    /// One word so far, which a colon would make a label.
    Word,
    Other,
}

/// The last token of code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Last {
    #[default]
    Value,
    Symbol(char),
    /// `if`, `for` or `while`.
    NeedsCondition,
    /// The end of a header such as `if (…)` or `else`, with the row that it starts on.
    NeedsBody(usize),
    /// Any other `)`, with the row of its `(`.
    Parentheses(usize),
}

pub fn closer_of(opener: char) -> Option<char> {
    [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|pair| pair.0 == opener).map(|p| p.1)
}

impl Structure {
    pub fn forget_after(&mut self, row: usize) {
        self.starts.get_mut().truncate(row + 1);
    }

    pub fn context(&self, lines: &Lines, at: Spot) -> Context {
        let mut starts = self.starts.borrow_mut();
        while starts.len() <= at.row {
            let mut next = starts.last().cloned().unwrap_or_default();
            if let Some(row) = starts.len().checked_sub(1) {
                next.read_line(row, lines.get(row), |_| {});
            }
            starts.push(next);
        }
        let mut context = starts[at.row].clone();
        context.read(at.row, lines.around(at).0, |_| {});
        context
    }

    /// The partner of the bracket at `at`, reading no more than `reach` bytes for it.
    pub fn partner(&self, lines: &Lines, at: Spot, mut reach: usize) -> Option<Spot> {
        let bracket =
            *lines.get(at.row).as_bytes().get(at.byte).filter(|b| b"()[]{}".contains(b))?;
        let end = if closer_of(bracket.into()).is_some() { lines.count() } else { at.row + 1 };
        let mut context = self.context(lines, at.at(0));
        (at.row..end)
            .map_while(|row| {
                reach = reach.checked_sub(lines.get(row).len() + 1)?;
                let mut partner = None;
                context.read_line(row, lines.get(row), |[opener, closer]| {
                    partner = partner.or((opener == at).then_some(closer));
                    partner = partner.or((closer == at).then_some(opener));
                });
                Some(partner)
            })
            .flatten()
            .next()
    }
}

impl Bracket {
    /// The row on which the statement that opens it starts.
    pub fn header_row(&self) -> usize {
        self.outer.statement.map_or(self.at.row, |statement| statement.row)
    }
}

impl Context {
    /// The brackets that are open, innermost first.
    pub fn brackets(&self) -> impl Iterator<Item = &Bracket> {
        std::iter::successors(self.block.bracket.as_deref(), |b| b.outer.bracket.as_deref())
    }

    /// The row that a `{` here would hang from, if it is on `row` after other code.
    pub fn brace_anchor(&self, row: usize) -> usize {
        match (self.last, self.block.statement) {
            (Last::NeedsBody(header) | Last::Parentheses(header), _) => header,
            (Last::Value, Some(statement)) => statement.row,
            _ => row,
        }
    }

    /// The open bracket that `closer` would close. A `}` gives up on any `(` or `[` in its way.
    pub fn closed_by(&self, closer: char) -> Option<&Bracket> {
        let mut within_reach = self.brackets().take(if closer == '}' { DEEPEST } else { 1 });
        within_reach.find(|bracket| bracket.closer == closer)
    }

    fn read_line(&mut self, row: usize, line: &str, on_pair: impl FnMut([Spot; 2])) {
        self.read(row, line, on_pair);
        if matches!(self.inside, Inside::LineComment | Inside::Quotes(_)) {
            self.inside = Inside::Code;
        }
    }

    /// Reads the start of a row.
    fn read(&mut self, row: usize, text: &str, mut on_pair: impl FnMut([Spot; 2])) {
        let (reopen, comment_row) = match std::mem::take(&mut self.inside) {
            Inside::BlockComment(first) => ("/* ", first),
            Inside::TextBlock => ("\"\"\" ", row),
            _ => ("", row),
        };
        // Only a token that is still open takes in the space at the end.
        let text = [reopen, text, " "].concat();
        for (index, token) in tokens(&text).enumerate() {
            let at = Spot { row, byte: token.start.saturating_sub(reopen.len()) };
            if token.end() == text.len() {
                self.inside = match token.text.as_bytes() {
                    [b'/', b'/', ..] => Inside::LineComment,
                    [b'/', ..] => Inside::BlockComment(if index == 0 { comment_row } else { row }),
                    [b'"', b'"', b'"', ..] => Inside::TextBlock,
                    [b'"', ..] => Inside::Quotes('"'),
                    _ => Inside::Quotes('\''),
                };
            }
            match token.text.as_bytes() {
                _ if token.kind == Kind::Comment => {}
                &[closer @ (b')' | b']' | b'}')] => {
                    self.close(closer.into()).into_iter().for_each(|opener| on_pair([opener, at]));
                }
                _ => self.advance(token, at, index == 0),
            }
        }
    }

    fn close(&mut self, closer: char) -> Option<Spot> {
        let &Bracket { at, holds_condition, ref outer, .. } = self.closed_by(closer)?;
        self.block = outer.clone();
        self.last = match closer {
            ')' if holds_condition => Last::NeedsBody(at.row),
            ')' => Last::Parentheses(at.row),
            _ => Last::Symbol(closer),
        };
        if closer == '}' {
            self.block.statement = None;
        }
        Some(at)
    }

    fn advance(&mut self, token: Token, at: Spot, starts_row: bool) {
        let resumes = matches!(token.text, "else" | "catch" | "finally" | "{");
        if self.block.statement.is_none() && starts_row && !resumes {
            self.block.sibling = Some(at.row);
        }
        if self.block.statement.is_none() && !resumes {
            self.block.open_ifs.clear();
        }
        match token.text {
            "if" if self.block.open_ifs.len() < DEEPEST => self.block.open_ifs.push(at.row),
            "else" => drop(self.block.open_ifs.pop()),
            _ => {}
        }
        self.block.statement = self.statement_after(token, at.row);
        let symbol = token.text.chars().next().filter(|_| token.kind == Kind::Symbol);
        if let Some(closer) = symbol.and_then(closer_of) {
            self.open(at, closer, starts_row);
        }
        self.last = match token.text {
            "if" | "for" | "while" => Last::NeedsCondition,
            "else" | "do" | "try" | "finally" => Last::NeedsBody(at.row),
            _ => symbol.map_or(Last::Value, Last::Symbol),
        };
    }

    fn statement_after(&mut self, token: Token, row: usize) -> Option<Statement> {
        use StatementKind::{Annotations, Case, Enum, Other, Word};
        let old = self.block.statement;
        let kind = match (old.map(|old| old.kind), token.text) {
            (_, ";") => {
                self.block.is_list = false;
                return None;
            }
            (Some(Case), ":") => {
                self.block.in_case = true;
                return None;
            }
            (Some(Word), ":") => return None,
            (_, ",") if self.block.is_list => return None,
            (_, "enum") => Enum,
            (None, "@") => Annotations,
            (None, "case" | "default") => Case,
            (None, _) if token.kind == Kind::Word => Word,
            (Some(Case), ">") if self.last == Last::Symbol('-') => Other,
            (Some(Annotations), _)
                if token.kind == Kind::Word && !matches!(self.last, Last::Symbol('@' | '.')) =>
            {
                Other
            }
            (None | Some(Word), _) => Other,
            (Some(kind), _) => kind,
        };
        Some(Statement { row: old.map_or(row, |old| old.row), kind })
    }

    fn open(&mut self, at: Spot, closer: char, starts_row: bool) {
        let depth = self.block.bracket.as_ref().map_or(0, |bracket| bracket.depth) + 1;
        if depth > DEEPEST {
            return;
        }
        let is_list = self.block.is_list && matches!(self.last, Last::Symbol('{' | ','))
            || matches!(self.last, Last::Symbol('=' | ']' | '('))
            || self.block.statement.is_some_and(|s| s.kind == StatementKind::Enum);
        let anchor = if closer == '}' && !starts_row { self.brace_anchor(at.row) } else { at.row };
        let holds_condition = self.last == Last::NeedsCondition;
        let outer = std::mem::take(&mut self.block);
        let bracket = Bracket { at, closer, anchor, holds_condition, depth, outer };
        self.block = Block { bracket: Some(Arc::new(bracket)), is_list, ..Block::default() };
    }
}
