//! Gives a buffer a whole new text, changing only the lines that differ.

use std::sync::Arc;

use similar::DiffTag;

use super::spot::{Selection, Spot};
use super::{Buffer, plain};
use crate::editor::diff::line_changes;
use crate::text::Position;

impl Buffer {
    /// One undo step. The cursor stays with its line.
    pub fn set_text(&mut self, text: &str) {
        let (old, new) = (self.text(), plain(text));
        let [old, new] = [&*old, &*new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let changes = line_changes(&old, &new);
        let (row, column) = (self.selection.cursor.row, self.cursor().column);
        let around = changes.iter().find(|change| change.old_range().contains(&row));
        let row = around.map_or(new.len(), |change| {
            let (old, new) = (change.old_range(), change.new_range());
            new.start + (row - old.start).min(new.len().saturating_sub(1))
        });
        self.operate(|buffer| {
            for change in changes.iter().rev().filter(|change| change.tag() != DiffTag::Equal) {
                let start = Spot::start_of(change.old_range().start).min(buffer.lines.end());
                let end = start.after(&old[change.old_range()].concat());
                buffer.splice(start..end, &new[change.new_range()].concat());
            }
            let cursor = buffer.lines.spot(Position { line: row as u32 + 1, column });
            buffer.selection = Selection::at(cursor);
        });
    }

    /// Takes the text that the file now has on the disk.
    pub fn reload(&mut self, text: Arc<str>) {
        self.set_text(&text);
        self.mark_saved(text);
    }
}
