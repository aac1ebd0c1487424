//! Measures how badly a text's indentation disagrees with its braces, with some braces changed.

use crate::explain::code::{Code, among};
use crate::text::cells;

/// The few things in a text that show how it nests.
pub struct Nesting {
    /// In the order of their tokens.
    marks: Vec<(usize, Mark)>,
    /// For each token, the width of its line's indentation.
    indents: Vec<usize>,
    /// For each token, the number of its line among those that have code.
    lines: Vec<usize>,
    /// Whether its top level holds classes only, and is not a script or a compact source.
    has_classes: bool,
}

/// A brace that is thought to be missing, or to be one too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Open(Block),
    /// In this gap.
    Close(usize),
    /// This token.
    Remove(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its `{`, or the gap where that belongs.
    pub opener: usize,
    /// The token on whose line its `}` is most likely lined up.
    pub header: usize,
    /// The first token of its statement.
    pub first: usize,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Members,
    Statements,
    /// Those of an array.
    Elements,
}

#[derive(Clone, Copy)]
enum Mark {
    Open(Block),
    Close,
    /// A line starts with something that only a block which holds this can have, or with anything.
    Line(Option<Holds>),
    /// The lines after a `case` may be indented further.
    Label,
    Semicolon,
}

/// The cost of a line that is indented unlike the one before it, that is indented as if it were
/// outside its block, and that Java does not allow there.
const UNEVEN: u32 = 1;
const OUTSIDE: u32 = 2;
const FORBIDDEN: u32 = 5;

impl Change {
    pub fn token(&self) -> usize {
        match *self {
            Self::Open(Block { opener: token, .. }) | Self::Close(token) | Self::Remove(token) => {
                token
            }
        }
    }
}

impl Block {
    /// The block that a `{` in this gap opens. `in_array` is whether an array's elements surround it.
    pub fn at(code: &Code, opener: usize, in_array: bool) -> Self {
        let last = opener.saturating_sub(1);
        let header = code.partner(last).filter(|_| code.word(last) == ")").unwrap_or(last);
        let mut before_arguments = (0..header).rev().map(|token| code.word(token));
        let is_anonymous = header != last
            && before_arguments.find(|word| *word == "new" || among("; { } ( ) = .", word))
                == Some("new");
        if in_array || among("= ] (", code.word(last)) {
            let header = if in_array { opener } else { header };
            return Self { opener, header, first: header, holds: Holds::Elements };
        }
        let is_class = is_anonymous || code.class_declared_before(opener).is_some();
        let first = code.statement_start(opener);
        let header = if first == opener || is_class && !is_anonymous { first } else { header };
        Self {
            opener,
            header,
            first,
            holds: if is_class { Holds::Members } else { Holds::Statements },
        }
    }
}

impl Nesting {
    pub fn of(code: &Code) -> Self {
        let (mut marks, mut indents, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let (mut indent, mut line, mut in_array) = (0, 0, false);
        for token in 0..code.tokens.len() {
            let (word, before) = (code.word(token), code.back(token, 1));
            if code.breaks_line(token) {
                (indent, line) = (cells::width(code.indentation(code.start(token)), 4), line + 1);
                // What is left of `} else` has one space too many.
                indent -= usize::from(among("catch else finally", word) && indent % 2 == 1);
                if among("case default", word) {
                    marks.push((token, Mark::Label));
                } else if word != "}" && (among("; { }", before) || before == "," && word == "{") {
                    marks.push((token, Mark::Line(only_in(code, token))));
                }
            }
            match word {
                "{" => {
                    let block = Block::at(code, token, in_array && among("{ , }", before));
                    in_array = block.holds == Holds::Elements;
                    marks.push((token, Mark::Open(block)));
                }
                "}" => marks.push((token, Mark::Close)),
                ";" if std::mem::take(&mut in_array) => marks.push((token, Mark::Semicolon)),
                _ => {}
            }
            indents.push(indent);
            lines.push(line);
        }
        let first = code.occurrences("{").next();
        let has_classes = first.is_some_and(|brace| code.class_declared_before(brace).is_some());
        Self { marks, indents, lines, has_classes }
    }

    /// The cost of the text with `changes`, which are in order; and the block of each closed one.
    pub fn walk(&self, changes: &[Change]) -> (u32, Vec<Block>) {
        let mut walk = Walk { nesting: self, open: Vec::new(), last_at_top: Some(0), cost: 0 };
        let (mut moves, mut closed) = (changes.iter().peekable(), Vec::new());
        for &(token, mark) in self.marks.iter().chain(&[(usize::MAX, Mark::Label)]) {
            while let Some(change) = moves.next_if(|change| change.token() <= token) {
                match *change {
                    Change::Open(block) => walk.open.push((block, None)),
                    Change::Close(gap) => closed.extend(walk.close(gap, false)),
                    Change::Remove(_) => {}
                }
            }
            if !changes.contains(&Change::Remove(token)) {
                walk.take(token, mark);
            }
        }
        (walk.cost, closed)
    }
}

/// The only kind of block that can hold what starts with this token.
fn only_in(code: &Code, token: usize) -> Option<Holds> {
    const STATEMENTS: &str =
        "System break catch continue do else for if return super switch this throw try while";
    if among("private protected public static void", code.word(token)) {
        Some(Holds::Members)
    } else if among(STATEMENTS, code.word(token)) || among("= + -", code.word(token + 1)) {
        Some(Holds::Statements)
    } else {
        None
    }
}

struct Walk<'a> {
    nesting: &'a Nesting,
    /// Each open block, and the indentation of its last line.
    open: Vec<(Block, Option<usize>)>,
    last_at_top: Option<usize>,
    cost: u32,
}

impl Walk<'_> {
    fn take(&mut self, token: usize, mark: Mark) {
        match (mark, self.open.last_mut()) {
            (Mark::Open(block), _) => self.open.push((block, None)),
            (Mark::Close, _) => drop(self.close(token, true)),
            (Mark::Line(needs), _) => self.line(token, needs),
            (Mark::Label, Some((_, last))) => *last = None,
            (Mark::Semicolon, Some((Block { holds: Holds::Elements, .. }, _))) => {
                self.cost += FORBIDDEN
            }
            _ => {}
        }
    }

    fn line(&mut self, token: usize, needs: Option<Holds>) {
        let Nesting { indents, has_classes, .. } = self.nesting;
        let indent = indents[token];
        let (last, is_forbidden) = match self.open.last_mut() {
            Some((block, last)) => {
                let outer = indents[block.first].min(indents[block.header]);
                self.cost += OUTSIDE * u32::from(indent <= outer);
                (last, needs.is_some_and(|needs| needs != block.holds))
            }
            None => (&mut self.last_at_top, *has_classes && needs == Some(Holds::Statements)),
        };
        self.cost += UNEVEN * u32::from(last.replace(indent).is_some_and(|last| last != indent));
        self.cost += FORBIDDEN * u32::from(is_forbidden);
    }

    /// Closes a block by the `}` that is this token if `is_written`, or else by one in this gap.
    fn close(&mut self, token: usize, is_written: bool) -> Option<Block> {
        let Nesting { indents, lines, .. } = self.nesting;
        let Some((block, _)) = self.open.pop() else {
            self.cost += FORBIDDEN;
            return None;
        };
        let opener = block.opener.min(lines.len() - 1);
        if lines.get(token) == lines.get(token.wrapping_sub(1)) {
            self.cost += UNEVEN * u32::from(lines[opener] != lines[token]);
        } else if is_written {
            let is_lined_up =
                [block.first, block.header].map(|t| indents[t]).contains(&indents[token]);
            self.cost += OUTSIDE * u32::from(!is_lined_up);
        }
        Some(block)
    }
}
