//! Text that jlive writes for the user: completions, templates, fixes and renames.

use std::ops::Range;

use super::indent::margin;
use super::spot::Selection;
use super::{Buffer, plain};
use crate::text::{Position, TextEdit};

impl Buffer {
    /// One undo step. `edits` are in order, do not overlap, and all name places in the present text.
    pub fn apply_edits(&mut self, edits: &[TextEdit]) {
        self.operate(|buffer| edits.iter().rev().for_each(|edit| buffer.apply_edit(edit)));
    }

    /// Puts `pattern` in place of `range`, and makes the edit `also`, as one undo step.
    ///
    /// In the pattern, a tab is one level of indentation, and `‹` and `›` enclose a field for the
    /// user to fill in. The first field is selected, and the others are returned.
    pub fn expand(
        &mut self,
        range: Range<Position>,
        pattern: &str,
        also: Option<&TextEdit>,
    ) -> Vec<Range<Position>> {
        let style = self.indent();
        let new_line = format!("\n{}", margin(self.line(range.start.line)));
        let level = self.margin_text(self.level(style), style);
        let pattern = pattern.replace('\t', &level).replace('\n', &new_line);
        let mut fields = Vec::new();
        self.operate(|buffer| {
            let since = buffer.revision();
            also.inspect(|edit| buffer.apply_edit(edit));
            let [start, end] =
                [range.start, range.end].map(|at| buffer.lines.spot(buffer.follow(at, since)));
            buffer.write(start..end, &pattern.replace(['‹', '›'], ""));
            let mut at = start;
            for (index, piece) in pattern.split(['‹', '›']).enumerate() {
                fields.extend((index % 2 == 1).then_some(at..at.after(piece)));
                at = at.after(piece);
            }
            if let Some(first) = fields.first() {
                buffer.selection = Selection { anchor: first.start, cursor: first.end };
                buffer.offer_closers(start);
            }
        });
        let place = |spot| self.lines.position(spot);
        fields.iter().skip(1).map(|field| place(field.start)..place(field.end)).collect()
    }

    fn apply_edit(&mut self, edit: &TextEdit) {
        let (anchor, cursor) = (self.lines.spot(edit.start), self.lines.spot(edit.end));
        self.splice(Selection { anchor, cursor }.range(), &plain(&edit.text));
    }
}
