//! Typing: automatic indentation, and brackets and quotes that close themselves.
//!
//! Whatever is added automatically is only an offer, which the user's own keys replace. So a
//! program that is typed in whole, indentation and closing brackets included, comes out exactly.
//! A line typed with no margin is the one doubtful case: it takes the offer, unless the user has
//! been typing margins of their own.

use super::Buffer;
use super::indent::{margin, starts_case};
use super::spot::{Change, Selection, Spot};
use super::structure::{Context, Inside, closer_of};
use crate::config::Indent;
use crate::text::cells;
use crate::text::tokens::is_word_char;

/// From this [`Typing::own_margins`] on, a line that is typed with no margin is meant to have none.
const INDENTS_BY_HAND: u8 = 2;

#[derive(Default)]
pub struct Typing {
    /// The automatic closers around the cursor.
    twins: Vec<Twin>,
    margin: Margin,
    /// Grows as the user types margins: by one for a line, and by two if it was the one on offer.
    own_margins: u8,
    /// Whether the user has indented with the space bar, and so means a tab by Tab.
    spells_spaces: bool,
}

struct Twin {
    opener: Spot,
    closer: Spot,
}

/// Whose the margin of the cursor's line is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Margin {
    /// It was there before this run of typing.
    #[default]
    Found,
    /// It is automatic, and nothing has been typed since Enter.
    Offered,
    Accepted,
    /// The user is typing one in place of an offer of this width.
    Replacing(usize),
    Own,
}

impl Typing {
    /// Notes a key that is not typing.
    pub fn interrupt(&mut self) {
        *self = Self { twins: std::mem::take(&mut self.twins), ..Self::default() };
    }

    pub fn is_offering(&self) -> bool {
        self.margin == Margin::Offered
    }

    pub fn twin_of(&self, opener: Spot) -> Option<Spot> {
        self.twins.iter().rfind(|twin| twin.opener == opener).map(|twin| twin.closer)
    }

    pub fn keep_twins_around(&mut self, cursor: Spot) {
        self.twins.retain(|twin| twin.opener < cursor && cursor <= twin.closer);
    }

    pub fn follow(&mut self, change: &Change<Spot>) {
        let removed = change.start..change.old_end;
        self.twins
            .retain(|twin| !removed.contains(&twin.opener) && !removed.contains(&twin.closer));
        for twin in &mut self.twins {
            *twin = Twin { opener: change.follow(twin.opener), closer: change.follow(twin.closer) };
        }
    }

    fn is_twin(&self, closer: Spot) -> bool {
        self.twins.iter().any(|twin| twin.closer == closer)
    }
}

impl Buffer {
    pub(super) fn type_char(&mut self, c: char) {
        self.write(self.selection.range(), "");
        if c == ' ' {
            self.replace_offer();
            self.typing.spells_spaces |= matches!(self.typing.margin, Margin::Replacing(_));
            return self.write(self.selection.range(), " ");
        }
        let context = self.structure.context(&self.lines, self.selection.cursor);
        self.settle_margin(context.inside);

        let at = self.selection.cursor;
        let end = self.twin_to_replace(c, &context).map_or(at, |twin| twin.at(twin.byte + 1));
        let twin = self.twin_to_add(c, &context);
        self.write(at..end, &String::from_iter([c].into_iter().chain(twin)));
        if twin.is_some() {
            self.selection = Selection::at(at.at(at.byte + 1));
            self.typing.twins.push(Twin { opener: at, closer: self.selection.cursor });
        }
        if context.inside == Inside::Code {
            self.realign(c, at);
        }
    }

    pub(super) fn tab(&mut self) {
        self.replace_offer();
        let text = match self.known_indent() {
            Some(Indent::Spaces(level)) if !self.typing.spells_spaces => {
                let before = self.lines.around(self.selection.cursor).0;
                " ".repeat(level - cells::width(before, self.tab_width()) % level)
            }
            _ => "\t".into(),
        };
        self.write(self.selection.range(), &text);
    }

    pub(super) fn newline(&mut self) {
        self.write(self.selection.range(), "");
        let at = self.selection.cursor;
        let (before, after) = self.lines.around(at);
        let pushes_down = self.typing.margin == Margin::Found && !after.trim().is_empty();
        if self.typing.is_offering() || pushes_down && margin(before) == before {
            return self.splice(at.at(0)..at.at(0), "\n");
        }
        let rest = at.after(margin(after));
        let code = self.lines.around(rest).1;
        let is_twin = self.typing.is_twin(rest);
        let opens_block = code.starts_with('}') && (is_twin || before.trim_end().ends_with('{'));
        let inner = self.margin_for(at, if is_twin || opens_block { "" } else { code });
        let first = format!("\n{inner}");
        let second =
            if opens_block { format!("\n{}", self.margin_for(at, "}")) } else { "".into() };
        self.splice(at..rest, &(first.clone() + &second));
        self.selection = Selection::at(at.after(&first));
        self.typing.margin = Margin::Offered;
    }

    /// Lets the user type over a `)` or `);` at the cursor, in text that was written from `start` on.
    pub(super) fn offer_closers(&mut self, start: Spot) {
        let at = self.selection.cursor;
        let (after, context) = (self.lines.around(at).1, self.context());
        if let Some(bracket) = context.closed_by(')').filter(|_| after.starts_with(')')) {
            let end =
                after.starts_with(");").then(|| Twin { opener: start, closer: at.after(")") });
            self.typing
                .twins
                .extend(end.into_iter().chain([Twin { opener: bracket.at, closer: at }]));
        }
    }

    fn replace_offer(&mut self) {
        if self.typing.is_offering() {
            let row = self.selection.cursor.row;
            self.typing.margin = Margin::Replacing(self.margin_width(row));
            self.set_margin(row, "");
        }
    }

    /// Decides whose the margin is, at the first character after it.
    fn settle_margin(&mut self, inside: Inside) {
        let row = self.selection.cursor.row;
        match self.typing.margin {
            Margin::Offered if self.typing.own_margins >= INDENTS_BY_HAND => {
                self.set_margin(row, "");
                self.typing.margin = Margin::Own;
            }
            Margin::Offered => {
                self.typing.own_margins *= u8::from(self.margin_width(row) == 0);
                self.typing.margin = Margin::Accepted;
            }
            // Everyone types the space before a comment's star.
            Margin::Replacing(_) if matches!(inside, Inside::BlockComment(_)) => {
                self.typing.margin = Margin::Own;
            }
            Margin::Replacing(offer) => {
                let weight = if self.margin_width(row) == offer { INDENTS_BY_HAND } else { 1 };
                self.typing.own_margins = self.typing.own_margins.saturating_add(weight);
                self.typing.margin = Margin::Own;
            }
            Margin::Found | Margin::Accepted | Margin::Own => {}
        }
    }

    /// The automatic closer whose place `c` takes. Only blanks may lie before it.
    fn twin_to_replace(&self, c: char, context: &Context) -> Option<Spot> {
        let at = self.selection.cursor;
        let (before, after) = self.lines.around(at);
        match context.inside {
            Inside::Quotes(quote) if quote == c && after.starts_with(c) => {
                let backslashes = before.len() - before.trim_end_matches('\\').len();
                (backslashes % 2 == 0 && self.typing.is_twin(at)).then_some(at)
            }
            Inside::Code if c == ';' => {
                (after.starts_with(c) && self.typing.is_twin(at)).then_some(at)
            }
            Inside::Code => {
                let twin = self.typing.twin_of(context.closed_by(c)?.at)?;
                self.lines.slice(at..twin).trim().is_empty().then_some(twin)
            }
            _ => None,
        }
    }

    fn twin_to_add(&self, c: char, context: &Context) -> Option<char> {
        let at = self.selection.cursor;
        let (before, after) = self.lines.around(at);
        let has_room = after.chars().next().is_none_or(|next| " \t)]};,".contains(next));
        if !self.settings.auto_close || context.inside != Inside::Code || !has_room {
            return None;
        }
        match c {
            // The third quote in a row opens a text block.
            '"' | '\'' => (!before.ends_with(|last| is_word_char(last) || last == c)).then_some(c),
            '{' if after.trim().is_empty() && self.has_body_below(at.row) => None,
            _ => closer_of(c),
        }
    }

    /// Whether the next line with text is indented from `row`, and so is likely to be closed already.
    fn has_body_below(&self, row: usize) -> bool {
        let next =
            (row + 1..self.lines.count()).find(|&row| !self.lines.get(row).trim().is_empty());
        next.is_some_and(|next| self.margin_width(next) > self.margin_width(row))
    }

    /// Moves an automatic margin when `c`, just typed at `at`, shows that it belongs elsewhere.
    fn realign(&mut self, c: char, at: Spot) {
        let (before, line) = (self.lines.around(at).0, self.lines.get(at.row));
        let moves = match (self.typing.margin, c) {
            (Margin::Accepted, ':') => starts_case(before),
            (Margin::Accepted, '{' | '}' | ')' | ']') | (Margin::Found, '}') => {
                margin(before) == before
            }
            _ => false,
        };
        if moves {
            self.set_margin(at.row, &self.margin_for(at.at(0), line.trim_start()));
        }
    }
}
