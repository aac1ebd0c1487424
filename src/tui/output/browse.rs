//! Reading the output pane: its rows, scrolling, selecting and searching.

use std::ops::Range;
use std::rc::Rc;

use super::OutputPane;
use super::page::Entry;
use crate::editor::{Find, Matches, Search};
use crate::text::cells::glyphs;
use crate::tui::wrap::{Break, NO_TABS, wrap};

/// A place in the pane. A newer run's output may not have it, so it is only ever compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub entry: usize,
    pub byte: usize,
}

/// The part of an entry that fits the pane's width.
pub struct Row<'a> {
    pub entry: Rc<Entry<'a>>,
    index: usize,
    pub bytes: Range<usize>,
}

impl Row<'_> {
    pub fn text(&self) -> &str {
        &self.entry.line.text()[self.bytes.clone()]
    }

    pub fn spot(&self, byte: usize) -> Spot {
        Spot { entry: self.index, byte }
    }

    fn start(&self) -> Spot {
        self.spot(self.bytes.start)
    }
}

impl OutputPane {
    /// The rows on view.
    pub fn rows(&self) -> Vec<Row<'_>> {
        self.rows_from(self.top()).take(self.height()).collect()
    }

    /// Whether there are rows above, and below, those on view.
    pub fn has_more(&self) -> (bool, bool) {
        let top = self.top();
        (top > Spot::default(), top < self.last_top())
    }

    pub fn follow_end(&mut self) {
        (self.anchor, self.selection) = (None, None);
    }

    pub fn scroll(&mut self, rows: isize) {
        let top = self.step(self.top(), rows);
        self.anchor = (rows < 0 || top < self.last_top()).then_some(top);
    }

    /// Moves the marked line, or with `extend` the end of the selection, by whole lines.
    pub fn move_mark(&mut self, lines: isize, extend: bool) {
        let Some(last) = self.len().checked_sub(1) else { return };
        let below_view = self.rows().last().map_or(0, |row| row.index + 1);
        let below_view = Spot { entry: below_view, byte: 0 };
        let (begun, end) = self.selection.unwrap_or((below_view, below_view));
        let entry = end.entry.saturating_add_signed(lines).min(last + usize::from(extend));
        let end = Spot { entry, byte: 0 };
        self.selection = Some((if extend { begun } else { end }, end));
        self.reveal(end);
    }

    pub fn select(&mut self, spot: Spot, extend: bool) {
        let begun = self.selection.filter(|_| extend).map_or(spot, |(begun, _)| begun);
        self.selection = Some((begun, spot));
    }

    pub fn select_all(&mut self) {
        self.selection = Some((Spot::default(), Spot { entry: self.len(), byte: 0 }));
    }

    pub fn clear_selection(&mut self) {
        self.selection = None;
    }

    /// In order. An empty one marks its line.
    pub fn selection(&self) -> Option<Range<Spot>> {
        self.selection.map(|(a, b)| a.min(b)..a.max(b))
    }

    pub fn selected_text(&self) -> Option<String> {
        self.selection().filter(|range| !range.is_empty()).map(|range| self.text_in(range))
    }

    pub fn text(&self) -> String {
        self.text_in(Spot::default()..Spot { entry: self.len(), byte: 0 })
    }

    /// The text of the entry that `spot` is in.
    pub fn line_at(&self, spot: Spot) -> Option<String> {
        self.entry(spot.entry).map(|entry| entry.line.text().to_owned())
    }

    /// The place at a row and cell of the view, or the nearest to it.
    pub fn spot_at(&self, row: usize, cell: usize) -> Spot {
        let rows = self.rows();
        let Some(row) = rows.get(row) else {
            return rows.last().map_or(Spot::default(), |last| last.spot(last.bytes.end));
        };
        let glyph = glyphs(row.text(), NO_TABS).find(|glyph| glyph.cell + glyph.width > cell);
        row.spot(glyph.map_or(row.bytes.end, |glyph| row.bytes.start + glyph.byte))
    }

    /// Selects a match, going round at either end.
    pub fn find(&mut self, search: &Search, direction: Find) -> Matches {
        let in_entry = |entry| {
            let found = self.entry(entry).map(|shown| search.in_line(shown.line.text()));
            let spot = move |byte| Spot { entry, byte };
            found.into_iter().flatten().map(move |bytes| (spot(bytes.start), spot(bytes.end)))
        };
        let all: Vec<_> = (0..self.len()).flat_map(in_entry).collect();
        let from = self.selection().map_or(Spot::default(), |range| range.start);
        let index = match direction {
            Find::Here => all.partition_point(|found| found.0 < from),
            Find::Next => all.partition_point(|found| found.0 <= from),
            Find::Previous => {
                (all.partition_point(|found| found.0 < from) + all.len()).wrapping_sub(1)
            }
        };
        let current = index.checked_rem(all.len());
        self.selection = current.map(|index| all[index]);
        if let Some((start, _)) = self.selection {
            self.reveal(start);
        }
        Matches { total: all.len(), current: current.map(|index| index + 1) }
    }

    /// Stays on the same text when `count` entries are dropped after the entry `gap`.
    pub(super) fn keep_place(&mut self, gap: usize, count: usize) {
        let ends = self.selection.iter_mut().flat_map(|(begun, end)| [begun, end]);
        for spot in ends.chain(&mut self.anchor).filter(|spot| spot.entry > gap) {
            spot.entry = spot.entry.saturating_sub(count).max(gap);
        }
    }

    fn text_in(&self, range: Range<Spot>) -> String {
        let mut text = String::new();
        for index in range.start.entry..=range.end.entry {
            let Some(Entry { line, .. }) = self.entry(index) else { break };
            let end = (!line.continues).then_some((line.text().len(), '\n'));
            let characters = line.text().char_indices().chain(end);
            let inside =
                characters.filter(|(byte, _)| range.contains(&Spot { entry: index, byte: *byte }));
            text.extend(inside.map(|(_, c)| c));
        }
        text
    }

    fn reveal(&mut self, spot: Spot) {
        let lowest_top = self.step(spot, 1 - self.height() as isize);
        self.anchor = Some(self.top().max(lowest_top).min(self.step(spot, 0)));
    }

    fn height(&self) -> usize {
        self.size.height.max(1).into()
    }

    fn top(&self) -> Spot {
        let last_top = self.last_top();
        match self.anchor {
            Some(anchor) => self.step(anchor, 0).min(last_top),
            None if self.tape.is_some() => last_top,
            // While a slow run covers the older output, it is the one to follow.
            None if self.older.is_some() && self.shows_newest() => self.top_for_end(self.newest()),
            None => last_top,
        }
    }

    fn last_top(&self) -> Spot {
        self.top_for_end(self.len())
    }

    /// The top at which the last row on view is the one before the entry `end`.
    fn top_for_end(&self, end: usize) -> Spot {
        self.step(Spot { entry: end, byte: 0 }, -(self.height() as isize))
    }

    /// The start of the row that is `rows` away from the one with `from` in it.
    fn step(&self, from: Spot, rows: isize) -> Spot {
        let reached = match rows {
            isize::MIN => None,
            isize::MAX => Some(Spot { entry: self.len(), byte: 0 }),
            0.. => self
                .rows_from(from)
                .take(rows as usize + 1)
                .last()
                .map(|row| row.start())
                .or(Some(from)),
            _ => {
                let from = self.step(from, 0);
                let entries = (0..=from.entry.min(self.len())).rev();
                let starts = entries.flat_map(|index| self.rows_of(index).into_iter().rev());
                starts
                    .map(|row| row.start())
                    .filter(|start| *start < from)
                    .nth(rows.unsigned_abs() - 1)
            }
        };
        reached.unwrap_or_default()
    }

    fn rows_from(&self, from: Spot) -> impl Iterator<Item = Row<'_>> {
        let mut first = self.rows_of(from.entry);
        first.drain(..first.partition_point(|row| row.start() <= from).saturating_sub(1));
        first.into_iter().chain((from.entry + 1..self.len()).flat_map(|index| self.rows_of(index)))
    }

    fn rows_of(&self, index: usize) -> Vec<Row<'_>> {
        let Some(entry) = self.entry(index).map(Rc::new) else { return Vec::new() };
        let how = if entry.tone.is_some() { Break::Words } else { Break::Anywhere };
        let rows = wrap(entry.line.text(), self.size.width.into(), how).into_iter();
        rows.map(|bytes| Row { entry: entry.clone(), index, bytes }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{pane_with, rerun, rows};
    use super::*;

    #[test]
    fn it_follows_the_end_until_scrolled_and_then_keeps_its_place() {
        let mut pane = pane_with("1\n2\n0123456789wrapped\n4\n5\n");
        assert_eq!(rows(&pane), "wrapped|4|5");
        pane.scroll(-2);
        assert_eq!(rows(&pane), "2|0123456789|wrapped");
        rerun(&mut pane, "1\n2\n3\n4\n5\n6\n7\n");
        assert_eq!(rows(&pane), "2|+3|4");
        rerun(&mut pane, "1\n");
        assert_eq!(rows(&pane), "1");
        pane.scroll(isize::MAX);
        rerun(&mut pane, "1\n2\n3\n4\n");
        assert_eq!(rows(&pane), "+2|+3|+4");
    }

    #[test]
    fn a_search_goes_round_and_scrolls_to_its_match() {
        let (mut pane, search) = (pane_with("x1\na\nb\nc\nx2\n"), Search::new("x"));
        assert_eq!(pane.find(&search, Find::Here).current, Some(1));
        assert_eq!(rows(&pane), "x1|a|b");
        assert_eq!(pane.find(&search, Find::Previous).current, Some(2));
        assert_eq!(rows(&pane), "b|c|x2");
        assert_eq!(pane.find(&search, Find::Next).current, Some(1));
        assert_eq!(pane.find(&Search::new("none"), Find::Previous).total, 0);
    }

    #[test]
    fn copied_text_is_unwrapped() {
        let mut pane = pane_with("你好0123456789\nb\n");
        pane.select(pane.spot_at(0, 3), false);
        pane.select(pane.spot_at(2, 9), true);
        assert_eq!(pane.selected_text().unwrap(), "好0123456789\nb");
        pane.clear_selection();
        pane.move_mark(-1, true);
        assert_eq!(pane.selected_text().unwrap(), "b\n");
    }
}
