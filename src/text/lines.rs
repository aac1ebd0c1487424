//! The line around a byte of a text with `\n` line ends.

use std::ops::Range;

/// Without its line end.
pub fn line_around(text: &str, byte: usize) -> Range<usize> {
    text[..byte].rfind('\n').map_or(0, |end| end + 1)..line_end(text, byte)
}

pub fn line_end(text: &str, byte: usize) -> usize {
    text[byte..].find('\n').map_or(text.len(), |length| byte + length)
}

/// The white space that the line starts with.
pub fn indentation(text: &str, byte: usize) -> &str {
    let line = &text[line_around(text, byte)];
    &line[..line.len() - line.trim_start().len()]
}

pub fn line_breaks(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count()
}
