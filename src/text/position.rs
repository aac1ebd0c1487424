//! Places in a text, and the conversion to them from byte and UTF-16 offsets.

use serde::{Deserialize, Serialize};

/// A place in a text. Both count from 1, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Where the lines of a text with `\n` line ends start.
pub struct LineIndex<'a> {
    text: &'a str,
    /// The byte and UTF-16 offset of each line.
    starts: Vec<(usize, usize)>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut next = (0, 0);
        let starts = text.split('\n').map(|line| {
            let start = next;
            next = (start.0 + line.len() + 1, start.1 + line.encode_utf16().count() + 1);
            start
        });
        Self { text, starts: starts.collect() }
    }

    /// The byte offset of a UTF-16 offset, which is what javac counts in.
    pub fn byte_of_utf16(&self, offset: usize) -> usize {
        let (byte, mut units) = self.starts[self.starts.partition_point(|s| s.1 <= offset) - 1];
        let mut rest = self.text[byte..].char_indices();
        let reached = rest.find(|(_, c)| {
            units += c.len_utf16();
            units > offset
        });
        reached.map_or(self.text.len(), |(index, _)| byte + index)
    }

    /// The position of the character that starts at `byte`.
    pub fn position(&self, byte: usize) -> Position {
        let line = self.starts.partition_point(|s| s.0 <= byte);
        let start = self.starts[line - 1].0;
        let before = self.text[start..].char_indices().take_while(|(i, _)| start + i < byte);
        Position { line: line as u32, column: before.count() as u32 + 1 }
    }

    /// The byte offset of `position`, or of the end of its line or of the text if it lies beyond.
    pub fn byte(&self, position: Position) -> usize {
        let Some(line) = self.line(position.line) else { return self.text.len() };
        let mut offsets = line.char_indices().map(|(offset, _)| offset);
        let in_line = offsets.nth(position.column.saturating_sub(1) as usize);
        self.starts[position.line as usize - 1].0 + in_line.unwrap_or(line.len())
    }

    /// The text of a line, counted from 1, without its line end.
    pub fn line(&self, line: u32) -> Option<&'a str> {
        let (start, _) = self.starts.get((line as usize).checked_sub(1)?)?;
        self.text[*start..].split('\n').next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let index = LineIndex::new("é\n\t你😀x\n");
        let at = |offset| index.position(index.byte_of_utf16(offset));
        assert_eq!(at(1), Position { line: 1, column: 2 });
        assert_eq!(at(6), Position { line: 2, column: 4 });
        assert_eq!(at(99), Position { line: 3, column: 1 });
        assert_eq!(index.line(2), Some("\t你😀x"));
    }
}
