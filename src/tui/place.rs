//! Places in a source: `LINE[:COLUMN]`, `FILE[:LINE[:COLUMN]]`, and that of a whole line.

use std::ffi::OsStr;
use std::path::PathBuf;

use crate::text::Position;

pub fn position(text: &str) -> Option<Position> {
    let (line, column) = text.split_once(':').unwrap_or((text, "1"));
    Some(Position { line: line.trim().parse().ok()?, column: column.trim().parse().ok()? })
}

/// A file that exists wins over a place, so that any name can be opened.
pub fn file_and_position(target: &OsStr) -> (PathBuf, Option<Position>) {
    let split = |text: &str| {
        // Compilers and grep put a colon after the place too.
        let text = text.trim_suffix(':');
        let mut colons = text.match_indices(':');
        colons.find_map(|(at, _)| Some((text[..at].into(), Some(position(&text[at + 1..])?))))
    };
    let path = PathBuf::from(target);
    target.to_str().filter(|_| !path.exists()).and_then(split).unwrap_or((path, None))
}

/// The first character of `line`, which reads `text`. A new line typed above takes that down.
pub fn start_of_code(line: u32, text: &str) -> Position {
    Position { line, column: text.chars().take_while(|c| c.is_whitespace()).count() as u32 + 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_taken_from_the_end_of_a_name() {
        let read = |text: &str| {
            let (file, at) = file_and_position(text.as_ref());
            (file.display().to_string(), at.map(|at| (at.line, at.column)))
        };
        assert_eq!(read("A.java:3:9:"), ("A.java".into(), Some((3, 9))));
        assert_eq!(read("a:b/A.java:3"), ("a:b/A.java".into(), Some((3, 1))));
        assert_eq!(read("A.java:x"), ("A.java:x".into(), None));
    }
}
