//! Finds and replaces text.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::spot::Spot;
use super::{Buffer, plain};

/// Text to look for, taken literally. Case matters only if it has a capital letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    query: String,
    ignores_case: bool,
}

/// Which match to go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Find {
    /// The first from the selection's start, so that a match stays put as the query grows.
    Here,
    Next,
    Previous,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    pub total: usize,
    /// Which one is selected, counted from 1.
    pub current: Option<usize>,
}

impl fmt::Display for Matches {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self { total: 0, .. } => write!(f, "no matches"),
            Self { total, current: Some(current) } => write!(f, "{current} of {total}"),
            Self { total, current: None } => write!(f, "{total} found"),
        }
    }
}

impl Search {
    pub fn new(query: &str) -> Self {
        Self { query: query.into(), ignores_case: !query.contains(char::is_uppercase) }
    }

    /// The bytes of each match. They do not overlap.
    pub fn in_line(&self, line: &str) -> Vec<Range<usize>> {
        if self.query.is_empty() {
            return Vec::new();
        }
        let line: Cow<str> = match self.ignores_case {
            true if line.is_ascii() => line.to_ascii_lowercase().into(),
            true => line.chars().map(lower_in_place).collect(),
            false => line.into(),
        };
        line.match_indices(&self.query).map(|(start, text)| start..start + text.len()).collect()
    }
}

/// The small form of `c`, if it has as many bytes, so that offsets into a line stay right.
fn lower_in_place(c: char) -> char {
    c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c)
}

impl Buffer {
    /// Selects a match, going round the end of the text if need be. False if there is none.
    pub fn find(&mut self, search: &Search, direction: Find) -> bool {
        let (selected, count) = (self.selection.range(), self.lines.count());
        let from = if direction == Find::Next { selected.end } else { selected.start };
        let found = (0..=count).find_map(|away| {
            let back = direction == Find::Previous;
            let row = (from.row + if back { count - away } else { away }) % count;
            let mut ahead =
                self.matches_in(search, row).filter(|m| away > 0 || (m.start < from) == back);
            if back { ahead.next_back() } else { ahead.next() }
        });
        found.map(|found| self.select_spots(found)).is_some()
    }

    /// Reads the whole text.
    pub fn count_matches(&self, search: &Search) -> Matches {
        let mut matches = Matches::default();
        for found in (0..self.lines.count()).flat_map(|row| self.matches_in(search, row)) {
            matches.total += 1;
            if found == self.selection.range() {
                matches.current = Some(matches.total);
            }
        }
        matches
    }

    /// Replaces the selection if it is a match, and says whether it was. Then selects the next.
    pub fn replace_match(&mut self, search: &Search, with: &str) -> bool {
        let selected = self.selection.range();
        let is_match = self.matches_in(search, selected.start.row).any(|found| found == selected);
        if is_match {
            self.paste(with);
        }
        self.find(search, Find::Here);
        is_match
    }

    /// One undo step. Returns how many were replaced.
    pub fn replace_all(&mut self, search: &Search, with: &str) -> usize {
        let (with, mut total) = (plain(with), 0);
        self.operate(|buffer| {
            for row in (0..buffer.lines.count()).rev() {
                let line = buffer.lines.get(row);
                let found = search.in_line(line);
                let (Some(first), Some(last)) = (found.first(), found.last()) else { continue };
                // One splice for a line, however many matches it has.
                let gaps = found.array_windows().map(|[one, next]| &line[one.end..next.start]);
                let text = gaps.fold(with.clone(), |text, gap| text + gap + &with);
                buffer.splice(Spot { row, byte: first.start }..Spot { row, byte: last.end }, &text);
                total += found.len();
            }
        });
        total
    }

    fn matches_in(
        &self,
        search: &Search,
        row: usize,
    ) -> impl DoubleEndedIterator<Item = Range<Spot>> + use<> {
        let spot = move |byte| Spot { row, byte };
        search.in_line(self.lines.get(row)).into_iter().map(move |m| spot(m.start)..spot(m.end))
    }
}
