//! Keeps a buffer's syntax up to date, parsing only what an edit changed and the screen needs.

mod grammar;

use std::ops::Range;

pub use grammar::{Span, Syntax};

use super::Buffer;
use grammar::State;

/// The bytes that one update may parse on the screen, and then above it.
const SCREEN_BUDGET: usize = 6 << 10;
const CATCH_UP_BUDGET: usize = 1 << 10;
/// A longer line stays plain, as its parsing could not be cut short.
const LONGEST_LINE: usize = 2 << 10;
/// After more changes than this, starting afresh is cheaper than following them.
const MOST_CHANGES: usize = 500;

/// Belongs to one buffer.
#[derive(Default)]
pub struct Highlighter {
    revision: u64,
    rows: Vec<Option<Row>>,
    /// The rows before this one are right. Later ones were parsed from a state that may be wrong.
    settled: usize,
    /// Every state met so far, of which the grammar has a handful. The first is plain code.
    states: Vec<State>,
}

struct Row {
    start: usize,
    end: usize,
    spans: Vec<Span>,
}

impl Highlighter {
    /// Does a bounded amount of work towards colouring the `visible` lines, and says whether they
    /// are final. Lines far down are coloured at once, on the guess that they start in plain code.
    pub fn update(&mut self, buffer: &Buffer, visible: Range<u32>) -> bool {
        self.follow_edits(buffer);
        let row = |line: u32| (line.saturating_sub(1) as usize).min(self.rows.len());
        let (first, end) = (row(visible.start), row(visible.end));
        self.parse(buffer, first..end, SCREEN_BUDGET);
        self.settled = self.parse(buffer, self.settled..end, CATCH_UP_BUDGET);
        self.settled >= end
    }

    /// In order. They fit the line's text as it was at the last update.
    pub fn spans(&self, line: u32) -> &[Span] {
        self.before(line as usize).map_or(&[], |row| &row.spans)
    }

    fn before(&self, row: usize) -> Option<&Row> {
        self.rows.get(row.checked_sub(1)?)?.as_ref()
    }

    fn follow_edits(&mut self, buffer: &Buffer) {
        let changes = buffer.changes_since(self.revision);
        if self.rows.is_empty() || changes.len() > MOST_CHANGES {
            let rows = (0..buffer.line_count()).map(|_| None).collect();
            *self = Self { rows, states: vec![State::default()], ..Self::default() };
        } else {
            for change in changes {
                let first = change.start.line as usize - 1;
                let fresh = (first..change.new_end.line as usize).map(|_| None);
                self.rows.splice(first..change.old_end.line as usize, fresh);
                self.settled = self.settled.min(first);
            }
        }
        self.revision = buffer.revision();
    }

    /// Parses those of `rows` that are new or start in another state. Returns the row it reached.
    fn parse(&mut self, buffer: &Buffer, rows: Range<usize>, mut budget: usize) -> usize {
        for row in rows.clone() {
            let start = self.before(row).map_or(0, |above| above.end);
            if self.rows[row].as_ref().is_some_and(|parsed| parsed.start == start) {
                continue;
            }
            if budget == 0 {
                return row;
            }
            let line = Some(buffer.line(row as u32 + 1)).filter(|line| line.len() <= LONGEST_LINE);
            let line = line.unwrap_or_default();
            budget = budget.saturating_sub(line.len() + 1);
            let mut state = self.states[start].clone();
            let spans = state.read(line);
            let end = self.states.iter().position(|known| *known == state).unwrap_or_else(|| {
                self.states.push(state);
                self.states.len() - 1
            });
            self.rows[row] = Some(Row { start, end, spans });
        }
        rows.end.max(rows.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::{Edit, seeded};
    use crate::text::Position;
    use proptest::collection::vec;
    use proptest::prelude::*;

    fn syntax_of(highlighter: &Highlighter, line: u32) -> Vec<Syntax> {
        highlighter.spans(line).iter().map(|span| span.syntax).collect()
    }

    #[test]
    fn the_end_of_a_long_file_is_guessed_at_once_and_then_put_right() {
        let text = format!("/*\n{}", "int a;\n".repeat(3000));
        let mut buffer = Buffer::new(&text, Default::default());
        let (mut highlighter, screen) = (Highlighter::default(), 2950..3000);
        assert!(!highlighter.update(&buffer, screen.clone()));
        assert_eq!(syntax_of(&highlighter, 2999), [Syntax::Primitive]);
        while !highlighter.update(&buffer, screen.clone()) {}
        assert_eq!(syntax_of(&highlighter, 2999), [Syntax::Comment]);

        // An edit that leaves the state as it was costs nothing below it.
        buffer.edit(Edit::Newline);
        assert!(highlighter.update(&buffer, screen));
    }

    #[test]
    fn a_huge_line_stays_plain() {
        let buffer = Buffer::new(&("1+".repeat(LONGEST_LINE) + "\n1"), Default::default());
        let mut highlighter = Highlighter::default();
        assert!(highlighter.update(&buffer, 1..9));
        assert_eq!(
            [1, 2].map(|line| syntax_of(&highlighter, line)),
            [vec![], vec![Syntax::Number]]
        );
    }

    proptest! {
        #![proptest_config(seeded(100))]
        #[test]
        fn following_edits_equals_starting_afresh(
            edits in vec(((1..9u32, 1..9u32), (1..9u32, 1..9u32), r#"(/\*|\*/|"""|"|\\|é1|\n|\n){0,9}"#), 1..9),
        ) {
            let mut buffer = Buffer::new("", Default::default());
            let (mut kept, mut fresh) = (Highlighter::default(), Highlighter::default());
            let at = |(line, column)| Position { line, column };
            for (start, end, text) in edits {
                buffer.select(at(start)..at(end));
                buffer.paste(&text);
                kept.update(&buffer, start.0..start.0 + 2);
            }
            prop_assert!(kept.update(&buffer, 1..99) && fresh.update(&buffer, 1..99));
            for line in 0..99 {
                prop_assert_eq!(kept.spans(line), fresh.spans(line));
            }
        }
    }
}
