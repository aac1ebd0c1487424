//! A short list beside the cursor: completions, or fixes.

use super::action::Action;
use crate::editor::{Motion, Syntax};

/// The rows on a page.
const ROWS: usize = 5;

/// The page that is on view.
pub struct Menu {
    pub rows: Vec<Row>,
    /// The index of the first of `rows`, among `total`.
    pub first: usize,
    pub total: usize,
    pub selected: Option<usize>,
}

#[derive(Default)]
pub struct Row {
    pub name: String,
    /// The characters of the name that were typed, counted from 0.
    pub matched: Vec<u32>,
    /// The colour that the name would have in the source.
    pub syntax: Option<Syntax>,
    /// What follows the name directly, and what stands at the right.
    pub suffix: String,
    pub detail: String,
}

impl Menu {
    pub fn new(total: usize, selected: Option<usize>, row: impl Fn(usize) -> Row) -> Self {
        let first = selected.unwrap_or(0) / ROWS * ROWS;
        Self { rows: (first..total).take(ROWS).map(row).collect(), first, total, selected }
    }

    /// Where `action` takes the selection among `total` rows, if it is a move in a list. Up and
    /// Down go round at the ends.
    pub fn moved(selected: usize, total: usize, action: Action) -> Option<usize> {
        let last = total.checked_sub(1)?;
        Some(match action {
            Action::Move(Motion::Down) => (selected + 1) % total,
            Action::Move(Motion::Up) => selected.checked_sub(1).unwrap_or(last),
            Action::Move(Motion::PageDown(_)) => last.min(selected + ROWS),
            Action::Move(Motion::PageUp(_)) => selected.saturating_sub(ROWS),
            _ => return None,
        })
    }
}
