//! A change to a text, as completions, fixes and renames give it.

use serde::{Deserialize, Serialize};

use super::{LineIndex, Position};

/// Replaces what lies from `start` up to `end` by `text`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextEdit {
    pub start: Position,
    pub end: Position,
    pub text: String,
}

impl TextEdit {
    /// `text` after `edits`, which are in order, do not overlap, and all name places in `text`.
    pub fn apply(text: &str, edits: &[Self]) -> String {
        let index = LineIndex::new(text);
        let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
        for edit in edits {
            edited += &text[copied..index.byte(edit.start).max(copied)];
            edited += &edit.text;
            copied = index.byte(edit.end).max(copied);
        }
        edited + &text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_edit_names_places_in_the_first_text() {
        let at = |line, column| Position { line, column };
        let edits = [
            TextEdit { start: at(1, 1), end: at(1, 1), text: "new\n".into() },
            TextEdit { start: at(2, 2), end: at(2, 3), text: "x".into() },
            TextEdit { start: at(2, 99), end: at(9, 1), text: "!".into() },
        ];
        assert_eq!(TextEdit::apply("a\né你b\nc", &edits), "new\na\néxb!");
    }
}
