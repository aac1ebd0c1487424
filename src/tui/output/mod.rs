//! The output pane: which run's lines it shows, and when a newer run's take their place.

mod browse;
mod input;
mod interpreter;
mod line;
mod links;
mod page;
mod tape;
mod transcript;

use std::time::Instant;

use ratatui::layout::Size;

pub use browse::{Row, Spot};
use line::Pen;
pub use links::links;
pub use page::Entry;
use page::Page;
use tape::Tape;

use super::grace::Grace;
use super::text_area::TextArea;
use super::tone::Note;
use crate::engine::RunKind;
use crate::program::{LineMap, Stream};

/// The columns in front of the text, for the mark of a changed line.
pub const GUTTER: u16 = 1;
/// How many characters on each side of the caret are shown of a very long line of input.
const INPUT_WINDOW: usize = 1000;

pub struct OutputPane {
    /// The newest run's.
    page: Page,
    /// While stepping, what is shown instead.
    pub tape: Option<Tape>,
    /// What stays up until `page` has caught up with it.
    older: Option<Page>,
    /// `older` was dimmed before the newest run began.
    was_dimmed: bool,
    kind: RunKind,
    /// When `page` stopped belonging to the text on screen.
    outdated: Grace,
    /// When the newest run began, while it goes on.
    running: Grace,
    /// What the run before the newest printed, and the newest when it last paused.
    fingerprints: (Option<Vec<u64>>, Option<Vec<u64>>),
    /// The line of input that is being typed.
    pub input: TextArea,
    /// Whether that line is shown.
    pub is_typing: bool,
    /// That line is a password.
    pub is_secret: bool,
    size: Size,
    /// The first row that is shown, unless the pane follows the end.
    anchor: Option<Spot>,
    /// From where it was begun to where it ends. An empty one marks a line.
    selection: Option<(Spot, Spot)>,
}

/// The room for text in a pane of this size. It is never empty.
pub fn text_size(pane: Size) -> Size {
    Size::new(pane.width.saturating_sub(GUTTER).max(1), pane.height.max(2) - 1)
}

impl Default for OutputPane {
    fn default() -> Self {
        Self {
            page: Page::new(1),
            tape: None,
            older: None,
            was_dimmed: false,
            kind: RunKind::Live,
            outdated: Grace::Off,
            running: Grace::Off,
            fingerprints: (None, None),
            input: TextArea::field(""),
            is_typing: false,
            is_secret: false,
            size: Size::ZERO,
            anchor: None,
            selection: None,
        }
    }
}

impl OutputPane {
    /// Takes the size of the text's area.
    pub fn fit(&mut self, size: Size) {
        self.size = size;
        self.page.interpreter.set_rows(size.height.into());
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Begins a new run's page.
    pub fn start(&mut self, kind: RunKind, now: Instant) {
        let was_seen = self.shows_newest();
        self.was_dimmed = self.is_dimmed();
        let last = std::mem::replace(&mut self.page, Page::new(self.size.height.into()));
        if was_seen {
            self.older = Some(last);
        }
        if let Some(paused) = self.fingerprints.1.take() {
            self.fingerprints.0 = Some(paused);
        }
        if kind == RunKind::Full {
            (self.anchor, self.selection) = (None, None);
        }
        (self.kind, self.running) = (kind, Grace::starting(now));
    }

    /// Takes what the newest run printed, and says whether that is on view.
    pub fn print(&mut self, stream: Stream, bytes: &[u8]) -> bool {
        let missing = |page: &Page| page.interpreter.transcript().gap().unwrap_or_default();
        let missing_before = missing(&self.page).1;
        self.page.interpreter.feed(stream, bytes);
        let (at, missing_now) = missing(&self.page);
        if self.older.is_none() {
            self.keep_place(at, missing_now.saturating_sub(missing_before));
        }
        let extent = |page: &Page| page.interpreter.transcript().extent();
        let caught_up =
            self.older.as_ref().is_some_and(|older| extent(&self.page) >= extent(older));
        if caught_up || missing_now > 0 || self.kind == RunKind::Full {
            self.drop_older();
        }
        self.shows_newest()
    }

    /// The newest run waits or has ended: what it has printed is all there is to see.
    pub fn settle(&mut self) {
        self.drop_older();
        if self.kind == RunKind::Live {
            let now = self.page.fingerprints();
            if let Some(before) = &self.fingerprints.0 {
                self.page.mark_changes(before, &now);
            }
            self.fingerprints.1 = Some(now);
        }
    }

    /// The newest run is over, whether or not it got to settle.
    pub fn finish(&mut self) {
        if self.running != Grace::Over || self.older.is_none() {
            self.running = Grace::Off;
        }
    }

    /// Shows `notes` alone, as when there is nothing to run.
    pub fn announce(&mut self, notes: &[Note]) {
        let Self { size, input, .. } = std::mem::take(self);
        *self = Self { size, input, ..Self::default() };
        self.set_notes(notes);
    }

    /// Replaces what jlive says below the newest run's output.
    pub fn set_notes(&mut self, notes: &[Note]) {
        self.page.notes = notes.iter().flat_map(Note::lines).collect();
    }

    pub fn set_moved(&mut self, lines: LineMap) {
        self.page.moved = lines;
    }

    /// The next run is another program's, so nothing that it prints is a change.
    pub fn change_program(&mut self) {
        (self.fingerprints, self.anchor, self.selection) = ((None, None), None, None);
    }

    /// The text on screen is no longer the one that ran.
    pub fn outdate(&mut self, now: Instant) {
        self.outdated.begin(now);
    }

    /// The newest run is that of the text on screen.
    pub fn confirm(&mut self) {
        self.outdated = Grace::Off;
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.outdated.deadline().into_iter().chain(self.running.deadline()).min()
    }

    pub fn tick(&mut self, now: Instant) {
        self.outdated.tick(now);
        self.running.tick(now);
    }

    /// Whether the newest run has gone on for long enough to be worth a word.
    pub fn is_slow(&self) -> bool {
        self.running == Grace::Over
    }

    /// Whether the text has been ahead of every run for long enough to be worth a word.
    pub fn is_outdated(&self) -> bool {
        self.outdated == Grace::Over
    }

    /// Whether any of what is shown is marked as older.
    pub fn is_dimmed(&self) -> bool {
        self.is_outdated() || self.older.is_some() && (self.is_slow() || self.was_dimmed)
    }

    /// Whether the newest run's lines are on view. A slow run's cover the older ones one by one.
    pub fn shows_newest(&self) -> bool {
        let has_lines = self.is_typing || !self.page.interpreter.transcript().is_blank();
        self.older.is_none() || self.is_slow() && has_lines
    }

    fn drop_older(&mut self) {
        if self.older.take().is_some() {
            self.selection = None;
        }
    }

    /// How many entries are the newest run's.
    fn newest(&self) -> usize {
        let page = &self.page;
        if self.shows_newest() { page.printed(self.is_typing) + page.notes.len() } else { 0 }
    }

    fn len(&self) -> usize {
        if let Some(tape) = &self.tape {
            return tape.page.printed(false);
        }
        let older = self.older.as_ref().map_or(0, |page| page.printed(false) + page.notes.len());
        self.newest().max(older)
    }

    fn entry(&self, index: usize) -> Option<Entry<'_>> {
        if let Some(tape) = &self.tape {
            return tape.page.entry(index, false);
        }
        if index >= self.newest() {
            let entry = self.older.as_ref()?.entry(index, false)?;
            return Some(Entry { is_older: self.is_dimmed(), ..entry });
        }
        let mut entry = self.page.entry(index, self.is_typing)?;
        entry.is_older = self.is_outdated();
        let (cursor_index, byte) = self.page.cursor();
        if self.is_typing && index == cursor_index {
            let line = entry.line.to_mut();
            line.truncate(byte);
            let before = self.input.buffer.cursor().column as usize - 1;
            let hidden = before.saturating_sub(INPUT_WINDOW);
            let mask = |c| if self.is_secret { '•' } else { c };
            let mut shown = self.input.value().chars().skip(hidden).map(mask);
            let pen = Pen { stream: Stream::Stdin, ..Pen::PLAIN };
            shown.by_ref().take(before - hidden).for_each(|c| line.push(c, pen));
            entry.caret = Some(line.text().len());
            // The space gives the caret a cell of its own at the end of a full row.
            shown.take(INPUT_WINDOW).chain([' ']).for_each(|c| line.push(c, pen));
        }
        Some(entry)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// A pane of 10 by 3 in which a run has printed `text` and ended.
    pub fn pane_with(text: &str) -> OutputPane {
        let mut pane = OutputPane::default();
        pane.fit(Size::new(10, 3));
        rerun(&mut pane, text);
        pane
    }

    pub fn rerun(pane: &mut OutputPane, text: &str) {
        pane.start(RunKind::Live, Instant::now());
        pane.print(Stream::Stdout, text.as_bytes());
        pane.settle();
        pane.finish();
    }

    /// The rows on view: `~` is older and `+` is changed.
    pub fn rows(pane: &OutputPane) -> String {
        let row = |row: &Row| {
            let mark = if row.entry.is_older {
                "~"
            } else if row.entry.is_changed {
                "+"
            } else {
                ""
            };
            format!("{mark}{}", row.text())
        };
        pane.rows().iter().map(row).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn old_output_stays_until_the_new_run_catches_up() {
        let mut pane = pane_with("a\nb\n");
        pane.start(RunKind::Live, Instant::now());
        assert!(!pane.print(Stream::Stdout, b"A\n"));
        assert_eq!(rows(&pane), "a|b");
        assert!(pane.print(Stream::Stdout, b"b\n"));
        pane.settle();
        assert_eq!(rows(&pane), "+A|b");
    }

    #[test]
    fn it_dims_only_after_the_grace_and_is_then_covered_line_by_line() {
        let (mut pane, start) = (pane_with("a\nb\n"), Instant::now());
        pane.start(RunKind::Live, start);
        pane.tick(start + Duration::from_millis(149));
        assert_eq!(rows(&pane), "a|b");
        pane.tick(start + Duration::from_millis(150));
        assert_eq!(rows(&pane), "~a|~b");
        pane.print(Stream::Stdout, b"A\n");
        assert_eq!(rows(&pane), "A|~b");
        assert_eq!(pane.deadline(), None);
    }

    #[test]
    fn a_run_that_is_cut_short_is_never_seen() {
        let mut pane = pane_with("a\nb\n");
        pane.start(RunKind::Live, Instant::now());
        pane.print(Stream::Stdout, b"half\n");
        pane.finish();
        pane.start(RunKind::Live, Instant::now());
        assert_eq!(rows(&pane), "a|b");
    }
}
