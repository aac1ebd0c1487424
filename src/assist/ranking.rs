//! Which completions match what has been typed, and in which order they are shown.

use crate::program::Completion;

/// A completion that matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranked {
    pub index: usize,
    /// The characters of its name that were typed, counted from 0.
    pub matched: Vec<u32>,
}

/// The items that match `typed`, best first.
pub fn rank(items: &[Completion], typed: &str) -> Vec<Ranked> {
    let mut found: Vec<_> =
        items.iter().enumerate().filter(|(_, item)| item.name.starts_with(typed)).collect();
    found.sort_by_key(|&(_, item)| (!item.fits, item.nearness, &item.name));
    let matched: Vec<_> = (0..typed.chars().count() as u32).collect();
    found.into_iter().map(|(index, _)| Ranked { index, matched: matched.clone() }).collect()
}
