//! A run's output as it came, so that it can be shown as it was at any moment.

use std::ops::Range;

use super::OutputPane;
use super::page::Page;
use crate::program::Stream;

/// How much is kept.
const CAPACITY: usize = 16 << 20;
/// How much of the output before a moment is played to show it. More would slow each step back.
const WINDOW: usize = 64 << 10;

pub struct Tape {
    bytes: Vec<u8>,
    /// Where the stream changes, and to which.
    streams: Vec<(usize, Stream)>,
    /// The bytes that `page` shows.
    played: Range<usize>,
    pub(super) page: Page,
}

impl Tape {
    pub fn record(&mut self, stream: Stream, bytes: &[u8]) {
        if self.bytes.len() < CAPACITY {
            if self.streams.last().is_none_or(|(_, last)| *last != stream) {
                self.streams.push((self.bytes.len(), stream));
            }
            self.bytes.extend(bytes);
        }
    }

    /// Whether the beginning of the output is left out of what is shown.
    pub fn is_partial(&self) -> bool {
        self.played.start > 0
    }

    /// The start of the text in `range`, on one line and without escape codes.
    pub fn excerpt(&self, range: Range<u64>) -> String {
        let (start, mut page) = (range.start as usize, Page::new(1));
        self.play(start..(range.end as usize).min(start.saturating_add(200)), &mut page);
        let lines = page.interpreter.transcript().lines().take(page.printed(false));
        lines.map(|line| line.text()).collect::<Vec<_>>().join(" ↵ ")
    }

    fn play(&self, range: Range<usize>, page: &mut Page) {
        let first = self.streams.partition_point(|(start, _)| *start <= range.start);
        for (index, (start, stream)) in self.streams.iter().enumerate().skip(first.max(1) - 1) {
            let end = self.streams.get(index + 1).map_or(self.bytes.len(), |(next, _)| *next);
            let Some(bytes) = self.bytes.get(range.start.max(*start)..range.end.min(end)) else {
                break;
            };
            page.interpreter.feed(*stream, bytes);
        }
    }
}

impl OutputPane {
    /// From now on the pane shows its tape, which starts empty.
    pub fn insert_tape(&mut self) {
        let page = Page::new(1);
        self.tape = Some(Tape { bytes: Vec::new(), streams: Vec::new(), played: 0..0, page });
        self.follow_end();
    }

    /// Shows the output as it was after so many bytes, or with `None` all of it.
    pub fn wind(&mut self, printed: Option<u64>) {
        let Some(tape) = &mut self.tape else { return };
        let end = printed.map_or(usize::MAX, |printed| printed as usize).min(tape.bytes.len());
        let is_near = match printed {
            Some(_) => end.checked_sub(tape.played.end).is_some_and(|ahead| ahead <= WINDOW),
            None => !tape.is_partial(),
        };
        let mut page = std::mem::replace(&mut tape.page, Page::new(1));
        if !is_near {
            let from = printed.map_or(0, |_| end.saturating_sub(WINDOW));
            let line_end = tape.bytes[from..end].iter().position(|byte| *byte == b'\n');
            let start = line_end.filter(|_| from > 0).map_or(from, |offset| from + offset + 1);
            (tape.played, page) = (start..start, Page::new(1));
        }
        page.interpreter.set_rows(self.size.height.into());
        tape.play(tape.played.end..end, &mut page);
        (tape.played.end, tape.page) = (end, page);
    }

    /// The offset in the output of the last byte that went to the line `entry` of the tape.
    pub fn offset_of(&self, entry: usize) -> Option<u64> {
        let tape = self.tape.as_ref().filter(|tape| entry < tape.page.printed(false))?;
        let wanted = match tape.page.interpreter.transcript().gap() {
            Some((at, missing)) if entry > at => entry - 1 + missing,
            _ => entry,
        };
        let line_now = |page: &Page| {
            let transcript = page.interpreter.transcript();
            transcript.cursor().0 + transcript.gap().map_or(0, |(_, missing)| missing)
        };
        let (mut page, mut found) = (Page::new(self.size.height.into()), None);
        let mut start = tape.played.start;
        for piece in tape.bytes[tape.played.clone()].split_inclusive(|byte| *byte == b'\n') {
            let (before, end) = (line_now(&page), start + piece.len());
            let text_end = end - usize::from(piece.ends_with(b"\n"));
            tape.play(start..text_end, &mut page);
            let after = line_now(&page);
            if (before.min(after)..=after).contains(&wanted) {
                found = Some(text_end.saturating_sub(1).max(start) as u64);
            }
            tape.play(text_end..end, &mut page);
            start = end;
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{pane_with, rows};
    use super::*;

    fn recorded(text: &str) -> OutputPane {
        let mut pane = pane_with("live\n");
        pane.insert_tape();
        for (index, bytes) in text.as_bytes().chunks(3).enumerate() {
            let stream = [Stream::Stdout, Stream::Stderr][index % 2];
            pane.tape.as_mut().unwrap().record(stream, bytes);
        }
        pane
    }

    #[test]
    fn it_winds_both_ways() {
        let mut pane = recorded("ab\n\ncd\rC\n");
        for (printed, shown) in
            [(Some(1), "a"), (None, "ab||Cd"), (Some(6), "ab||cd"), (Some(0), "")]
        {
            pane.wind(printed);
            assert_eq!(rows(&pane), shown);
        }
        pane.wind(None);
        assert_eq!(
            [0, 1, 2, 3].map(|line| pane.offset_of(line)),
            [Some(1), Some(3), Some(7), None]
        );
        assert_eq!(pane.tape.unwrap().excerpt(1..7), "b ↵  ↵ cd");
    }

    #[test]
    fn a_line_is_found_in_an_output_too_long_to_show() {
        let mut pane = recorded(&(0..30_000).map(|n| format!("{n:05}\n")).collect::<String>());
        for (printed, last) in [(Some(120_000), 19_999), (None, 29_999)] {
            pane.wind(printed);
            assert!(rows(&pane).ends_with(&last.to_string()));
            assert_eq!(pane.offset_of(pane.len() - 1), Some(last * 6 + 4));
        }
    }
}
