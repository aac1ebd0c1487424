//! The slips that novices make, and every way to make one in a text.

use std::ops::Range;

use clap::ValueEnum;
use jlive::text::tokens::{Kind as TokenKind, Token, code_tokens, is_word_char};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Kind {
    Semicolon,
    /// Either brace.
    Brace,
    /// Either round or square bracket.
    Bracket,
    /// Either end of a string or a character.
    Quote,
    Import,
    /// Any name, where it is used or where it is declared.
    Spelling,
    Case,
}

/// A text with one slip in it.
pub struct Slip {
    pub text: String,
    pub line: u32,
}

/// Numbers that depend on nothing but a seed.
pub struct Dice(blake3::OutputReader);

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class continue default \
    do double else enum extends false final finally float for if implements import instanceof int \
    interface long native new null package private protected public record return short static \
    super switch synchronized this throw throws transient true try var void volatile while yield";

impl Dice {
    pub fn new(seed: &str) -> Self {
        Self(blake3::Hasher::new().update(seed.as_bytes()).finalize_xof())
    }

    pub fn below(&mut self, limit: usize) -> usize {
        let mut bytes = [0; 4];
        self.0.fill(&mut bytes);
        u32::from_le_bytes(bytes) as usize % limit
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len().max(1)))
    }
}

impl Kind {
    /// The parts of `text` where this slip can be made.
    pub fn sites(self, text: &str) -> Vec<Range<usize>> {
        let sites = |token: Token| {
            let whole = token.start..token.end();
            let is_name = token.kind == TokenKind::Word
                && !KEYWORDS.split(' ').any(|keyword| keyword == token.text)
                && token.text.is_ascii();
            match (self, token.text) {
                (Self::Semicolon, ";")
                | (Self::Brace, "{" | "}")
                | (Self::Bracket, "(" | ")" | "[" | "]") => vec![whole],
                (Self::Quote, _) if token.kind == TokenKind::Quoted => {
                    vec![whole.start..whole.start + 1, whole.end - 1..whole.end]
                }
                (Self::Import, "import") => Vec::from_iter(
                    text[whole.start..].find(';').map(|at| whole.start..whole.start + at + 1),
                ),
                (Self::Spelling, name) if is_name && name.len() > 2 => vec![whole],
                (Self::Case, _) if is_name => vec![whole],
                _ => Vec::new(),
            }
        };
        code_tokens(text).flat_map(sites).collect()
    }

    pub fn make(self, text: &str, site: Range<usize>, dice: &mut Dice) -> Slip {
        let (mut before, mut after) = (&text[..site.start], &text[site.end..]);
        let line = before.split('\n').count() as u32;
        let replacement = match self {
            Self::Spelling => misspelt(&text[site], dice),
            Self::Case => miscased(&text[site], dice),
            // Whoever forgets a bracket does not run two words together.
            Self::Bracket if before.ends_with(is_word_char) && after.starts_with(is_word_char) => {
                " ".into()
            }
            _ => String::new(),
        };
        // Nor do they leave an empty line where the brace or the import should be.
        let (lead, trail) =
            (before.trim_end_matches([' ', '\t']), after.trim_start_matches([' ', '\t']));
        if replacement.is_empty()
            && (lead.is_empty() || lead.ends_with('\n'))
            && trail.starts_with('\n')
        {
            (before, after) = (lead, &trail[1..]);
        }
        Slip { text: format!("{before}{replacement}{after}"), line }
    }
}

/// With a letter dropped, doubled, changed, or swapped with the one before.
fn misspelt(name: &str, dice: &mut Dice) -> String {
    let mut letters: Vec<char> = name.chars().collect();
    let at = 1 + dice.below(letters.len() - 1);
    match dice.below(4) {
        0 => drop(letters.remove(at)),
        1 => letters.insert(at, letters[at]),
        2 => letters[at] = char::from(b'a' + dice.below(26) as u8),
        _ => letters.swap(at - 1, at),
    }
    letters.into_iter().collect()
}

/// With the other case for its first letter, or for one of its capitals.
fn miscased(name: &str, dice: &mut Dice) -> String {
    let places = name.char_indices().filter(|(at, letter)| *at == 0 || letter.is_uppercase());
    let (at, letter) = dice.pick(&places.collect::<Vec<_>>()).copied().unwrap_or((0, '_'));
    let other = if letter.is_uppercase() {
        letter.to_ascii_lowercase()
    } else {
        letter.to_ascii_uppercase()
    };
    format!("{}{other}{}", &name[..at], &name[at + 1..])
}
