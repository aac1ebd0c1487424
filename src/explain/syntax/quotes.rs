//! Finds where the quote belongs on a line that has an unclosed literal.

use std::ops::Range;

use super::oddness::{self, WRONG};
use super::{Slip, insertion_title};
use crate::explain::code::{BRACKETS, Code};
use crate::explain::repair::Repair;
use crate::text::tokens::{Kind, Token, code_tokens, is_word_char};

/// Each place on a line is scored by reading the whole line, so only so much of that is done.
const LONGEST_LINE: usize = 400;
const MOST_LINES: usize = 4;
const MOST_REPAIRS: usize = 16;

/// Whether this is a string or a character that its line ends in.
pub fn is_unclosed(token: &Token) -> bool {
    token.kind == Kind::Quoted && token.is_unclosed() && !token.text.starts_with("\"\"\"")
}

pub fn slips(code: &Code) -> Vec<Slip> {
    let unclosed = code.tokens.iter().filter(|token| is_unclosed(token));
    unclosed
        .take(MOST_LINES)
        .filter_map(|token| slip(code, code.line_around(token.start)))
        .collect()
}

fn slip(code: &Code, line: Range<usize>) -> Option<Slip> {
    let (first, next) = (code.token_from(line.start), code.token_from(line.end));
    let start = code.start(first);
    let text = Some(&code.text[start..line.end]).filter(|text| text.len() <= LONGEST_LINE)?;
    let own = Code::new(text);
    let elsewhere = BRACKETS.map(|pair| code.surplus(pair) - own.surplus(pair));
    let (before, after) = (code.back(first, 1), code.word(next));
    let mut scored = Vec::new();
    for quote in ["\"", "'"].into_iter().filter(|quote| text.contains(quote)) {
        for at in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
            let (left, right) = text.split_at(at);
            if !(left.ends_with(is_word_char) && right.starts_with(is_word_char)) {
                let repaired = format!("{before}\n{left}{quote}{right}\n{after}");
                scored.extend(
                    score(&repaired, before, after, elsewhere).map(|score| (score, quote, at)),
                );
            }
        }
    }
    scored.sort();
    let quote = scored.first()?.1;
    let repairs = scored.iter().take(MOST_REPAIRS).map(|&(_, quote, at)| {
        Repair::insert(insertion_title(code, quote, start + at), start + at, quote)
    });
    Some(Slip {
        kind: "quote",
        facts: vec![("symbol", quote.to_owned())],
        felt_from: code.gap_start(first) + usize::from(first > 0),
        repairs: repairs.collect(),
    })
}

/// Lower is likelier: how odd the line is, and then how much of it is quoted. `text` is the line
/// between the tokens `before` and `after`, and `elsewhere` the other lines' surplus of brackets.
fn score(text: &str, before: &str, after: &str, elsewhere: [isize; 3]) -> Option<(u32, usize)> {
    let tokens: Vec<_> = code_tokens(text).collect();
    if tokens.iter().any(is_unclosed) {
        return None;
    }
    let mut odd = oddness::of_neighbours(&tokens);
    for ((opener, closer), elsewhere) in BRACKETS.into_iter().zip(elsewhere) {
        let surplus = |word| isize::from(word == opener) - isize::from(word == closer);
        let own: isize = tokens.iter().map(|token| surplus(token.text)).sum();
        odd += WRONG * u32::from(elsewhere + own != surplus(before) + surplus(after));
    }
    let gap = |left: usize| text.get(tokens.get(left)?.end()..tokens.get(left + 1)?.start);
    let mut quoted = 0;
    for (index, literal) in tokens.iter().enumerate().filter(|(_, t)| t.kind == Kind::Quoted) {
        let is_one = literal.text.chars().count() == 3 || literal.text.starts_with("'\\");
        odd += WRONG * u32::from(literal.text.starts_with('\'') && !is_one);
        quoted += literal.text.len();
        // Spaces that a dropped quote has let out of its string show as uneven spacing.
        let (left, right) = (index.wrapping_sub(1), index + 1);
        for (neighbour, near, far) in [(left, left, index.wrapping_sub(2)), (right, index, right)] {
            let (Some(neighbour), Some(near)) = (tokens.get(neighbour), gap(near)) else {
                continue;
            };
            let usual = match neighbour.text {
                "+" => gap(far).filter(|far| !far.contains('\n')).unwrap_or(" "),
                "(" | ")" | ";" | "{" | "}" => "",
                "," if neighbour.start > literal.start => "",
                _ => " ",
            };
            odd += u32::from(near != usual && !near.contains('\n'));
        }
    }
    Some((odd, quoted))
}
