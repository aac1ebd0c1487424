//! Finds the dropped quote, bracket or brace behind syntax errors, from the text alone.

mod braces;
mod brackets;
mod nesting;
mod oddness;
mod quotes;

use std::collections::BTreeMap;

use super::code::Code;
use super::repair::Repair;
use super::table::Facts;
use crate::program::Diagnostic;

/// A slip in the punctuation.
pub struct Slip {
    /// What explanations know it by, such as `close-brace`.
    pub kind: &'static str,
    pub facts: Vec<(&'static str, String)>,
    /// No error before this byte comes of it.
    pub felt_from: usize,
    /// Likeliest first.
    pub repairs: Vec<Repair>,
}

/// The slips of a file, each by the index in `diagnostics` of the first error that it causes.
pub fn slips(code: &Code, diagnostics: &[Diagnostic]) -> BTreeMap<usize, Slip> {
    let errors = diagnostics.iter().enumerate().filter(|(_, error)| error.finding.is_syntax);
    let errors: Vec<_> = errors.map(|(index, error)| (index, error.finding.at)).collect();
    let Some(&(_, first)) = errors.first() else { return BTreeMap::new() };
    // An open literal swallows the brackets on the rest of its line, so counting them says nothing.
    let found = match code.tokens.iter().any(quotes::is_unclosed) {
        true => quotes::slips(code),
        false => brackets::slip(code).into_iter().chain(braces::slip(code, first)).collect(),
    };
    let mut slips = BTreeMap::new();
    for slip in found {
        if let Some(&(error, _)) = errors.iter().find(|(_, at)| *at >= slip.felt_from) {
            slips.entry(error).or_insert(slip);
        }
    }
    slips
}

impl Slip {
    /// Adds what explanations may say of it, and returns its likeliest place.
    pub fn describe(&self, code: &Code, facts: &mut Facts) -> Option<usize> {
        let place = self.repairs.first()?.place();
        let general = [("slip", self.kind.to_owned()), ("place", code.line_of(place).to_string())];
        facts.extend(
            general.iter().chain(&self.facts).map(|(key, fact)| (key.to_string(), fact.clone())),
        );
        Some(place)
    }

    /// Whether javac misreads the whole rest of the file because of it.
    pub fn derails(&self) -> bool {
        self.kind.ends_with("brace")
    }
}

/// A title for inserting `symbol` at `byte`, which tells it from the same insertion elsewhere.
pub fn insertion_title(code: &Code, symbol: &str, byte: usize) -> String {
    const SHOWN: usize = 20;
    let line = code.line_around(byte);
    let (before, number) = (code.text[line.start..byte].trim_start(), code.line_of(byte));
    match before.char_indices().nth_back(SHOWN) {
        _ if before.is_empty() => format!("Insert `{symbol}` at the start of line {number}"),
        _ if code.text[byte..line.end].trim().is_empty() => {
            format!("Insert `{symbol}` at the end of line {number}")
        }
        Some((cut, _)) => format!("Insert `{symbol}` after `…{}`", &before[cut..]),
        None => format!("Insert `{symbol}` after `{before}`"),
    }
}
