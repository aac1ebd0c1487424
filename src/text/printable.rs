//! Keeps users' text from acting as escape codes.

/// `text` with every control character but the tab replaced by one visible character, so that
/// columns stay where they were. The marks that reverse the direction of text count as controls.
pub fn printable(text: &str) -> String {
    let visible = |c: char| match c {
        '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f' => '␡',
        '\u{80}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => c,
    };
    text.chars().map(visible).collect()
}

/// As [`printable`], but line ends stay line ends.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn controls_become_visible() {
        assert_eq!(super::printable("a\x1b[2J\t\n\u{9b}é"), "a␛[2J\t␊\u{fffd}é");
    }
}
