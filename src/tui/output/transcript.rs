//! The lines that one run printed: a terminal's cursor over a history that keeps its beginning.
//!
//! Lines are kept unwrapped, so that they fit any pane. The cursor's rows are therefore lines.

use std::collections::VecDeque;

use super::line::{Line, Pen, advance};

/// How much is kept of the start and of the end, in [`Line::weight`].
const HEAD_WEIGHT: usize = 200_000;
const TAIL_WEIGHT: usize = 1_200_000;
/// A longer line goes on in another.
const LINE_BYTES: usize = 4096;
/// How far a program can send the cursor past the end of a line.
const MAX_COLUMN: usize = 1000;

#[derive(Debug)]
pub struct Transcript {
    /// Each with its weight when the next was begun. Never empty.
    lines: VecDeque<(Line, usize)>,
    /// How many of `lines` are the beginning, which is never dropped.
    head: usize,
    weight: usize,
    head_weight: usize,
    /// How many lines are missing after the beginning.
    dropped: usize,
    cursor: Cursor,
    /// The height of the terminal that the program believes it has.
    rows: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    line: usize,
    byte: usize,
    column: usize,
}

impl Transcript {
    pub fn new(rows: usize) -> Self {
        Self {
            lines: VecDeque::from([Default::default()]),
            head: 0,
            weight: 0,
            head_weight: 0,
            dropped: 0,
            cursor: Cursor::default(),
            rows: rows.max(1),
        }
    }

    pub fn set_rows(&mut self, rows: usize) {
        self.rows = rows.max(1);
    }

    /// How many lines are kept, the empty one after a final line end included.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn line(&self, index: usize) -> Option<&Line> {
        self.lines.get(index).map(|(line, _)| line)
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().map(|(line, _)| line)
    }

    /// How far the printing has got. It orders transcripts by length.
    pub fn extent(&self) -> (usize, usize) {
        (self.len(), self.lines.back().map_or(0, |(line, _)| line.text().len()))
    }

    pub fn is_blank(&self) -> bool {
        self.extent() == (1, 0)
    }

    /// The index of the line before which some are missing, and how many are.
    pub fn gap(&self) -> Option<(usize, usize)> {
        (self.dropped > 0).then_some((self.head, self.dropped))
    }

    /// The cursor's line and its byte in that line.
    pub fn cursor(&self) -> (usize, usize) {
        (self.cursor.line, self.cursor.byte)
    }

    /// The cursor's row and column on the program's screen.
    pub fn place(&self) -> (usize, usize) {
        (self.cursor.line.saturating_sub(self.screen_top()), self.cursor.column)
    }

    pub fn put(&mut self, c: char, pen: Pen) {
        if self.cursor.byte >= LINE_BYTES {
            self.current().continues = true;
            self.new_line();
        }
        let (byte, cells) = (self.cursor.byte, advance(c));
        let line = self.current();
        if byte == line.text().len() {
            line.push(c, pen);
        } else {
            let (end, covered) = line.span(byte, cells);
            line.replace(byte..end, c.encode_utf8(&mut [0; 4]), pen);
            if covered > cells {
                let after = byte + c.len_utf8();
                line.replace(after..after, " ", Pen::PLAIN);
            }
        }
        self.cursor.byte += c.len_utf8();
        self.cursor.column += cells;
    }

    pub fn new_line(&mut self) {
        if self.cursor.line + 1 == self.len() {
            self.add_line();
        }
        self.cursor = Cursor { line: self.cursor.line + 1, byte: 0, column: 0 };
    }

    /// Moves the cursor to a row and column of the program's screen.
    pub fn move_to(&mut self, row: usize, column: usize) {
        let row = row.min(self.rows - 1);
        while self.screen_top() + row >= self.len() {
            self.add_line();
        }
        self.cursor.line = self.screen_top() + row;
        self.move_to_column(column);
    }

    pub fn move_to_column(&mut self, column: usize) {
        let line = self.current();
        let (byte, covered) = line.span(0, column);
        let padding = column.min(MAX_COLUMN).saturating_sub(covered);
        (0..padding).for_each(|_| line.push(' ', Pen::PLAIN));
        (self.cursor.byte, self.cursor.column) = (byte + padding, covered + padding);
    }

    pub fn tab(&mut self) {
        let (Cursor { byte, column, .. }, line) = (self.cursor, self.current());
        let cells = 8 - column % 8;
        let (end, covered) = line.span(byte, cells);
        (self.cursor.byte, self.cursor.column) = (end, column + covered);
        (covered..cells).for_each(|_| self.put(' ', Pen::PLAIN));
    }

    pub fn erase_rest_of_line(&mut self) {
        let byte = self.cursor.byte;
        self.current().truncate(byte);
    }

    pub fn erase_start_of_line(&mut self) {
        let Cursor { byte, column, .. } = self.cursor;
        self.current().replace(0..byte, &" ".repeat(column), Pen::PLAIN);
        self.cursor.byte = column;
    }

    pub fn erase_below(&mut self) {
        if self.place() == (0, 0) {
            return self.clear();
        }
        self.erase_rest_of_line();
        let kept = self.cursor.line + 1;
        self.weight -= self.lines.drain(kept..).map(|(_, weight)| weight).sum::<usize>();
        self.weight -= std::mem::take(&mut self.lines[kept - 1].1);
        self.head = self.head.min(kept - 1);
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.rows);
    }

    fn screen_top(&self) -> usize {
        self.len().saturating_sub(self.rows)
    }

    fn current(&mut self) -> &mut Line {
        &mut self.lines[self.cursor.line].0
    }

    fn add_line(&mut self) {
        if let Some((line, weight)) = self.lines.back_mut() {
            *weight = line.weight();
            self.weight += *weight;
            if self.head_weight < HEAD_WEIGHT {
                (self.head, self.head_weight) = (self.head + 1, self.head_weight + *weight);
            }
        }
        self.lines.push_back(Default::default());
        if self.weight > HEAD_WEIGHT + TAIL_WEIGHT {
            self.drop_middle();
        }
    }

    /// Drops a tenth of the tail at once, because closing the gap moves the whole head.
    fn drop_middle(&mut self) {
        let mut end = self.head;
        while end < self.cursor.line && self.weight > HEAD_WEIGHT + TAIL_WEIGHT / 10 * 9 {
            self.weight -= self.lines[end].1;
            end += 1;
        }
        let count = self.lines.drain(self.head..end).len();
        self.dropped += count;
        self.cursor.line -= count;
    }
}
