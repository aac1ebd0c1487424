//! Turns the bytes of a source file into text, or says why they are not a source.

use std::io::{self, Read};

use encoding_rs::Encoding;

/// The largest source that jlive opens or compiles.
pub const MAX_SOURCE_BYTES: usize = 8 << 20;

/// Why some bytes are not a source. The caller puts the file's name in front.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than 8 MB, the most that jlive takes as a source")]
    TooLarge,
    #[error("it is a binary file, not a Java source")]
    Binary,
    #[error(
        "line {line} is not valid {encoding}; name the file's encoding with --encoding, \
         such as --encoding GBK or --encoding latin1"
    )]
    Malformed { line: usize, encoding: &'static str },
}

/// Reads a source's bytes, refusing as soon as they pass [`MAX_SOURCE_BYTES`].
pub fn read_source(reader: impl Read) -> Result<Vec<u8>, DecodeError> {
    let mut bytes = Vec::new();
    reader.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(DecodeError::TooLarge);
    }
    Ok(bytes)
}

/// The text of `bytes` with its line ends untouched, and the encoding that was really used: a
/// byte order mark is dropped, and overrides `encoding`.
pub fn decode(
    bytes: &[u8],
    encoding: &'static Encoding,
) -> Result<(String, &'static Encoding), DecodeError> {
    let (text, used, malformed) = encoding.decode(bytes);
    if text.contains('\0') {
        return Err(DecodeError::Binary);
    }
    if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let line = unix_lines(before).matches('\n').count() + 1;
        return Err(DecodeError::Malformed { line, encoding: used.name() });
    }
    Ok((text.into_owned(), used))
}

/// `text` with each of Java's three line ends as `\n`.
pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A whole source, in the form that the compiler is given.
pub fn decode_source(
    reader: impl Read,
    encoding: &'static Encoding,
) -> Result<String, DecodeError> {
    Ok(unix_lines(&decode(&read_source(reader)?, encoding)?.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::{GBK, UTF_8};

    #[test]
    fn marks_and_line_ends_make_no_difference() {
        for bytes in [&b"a\nb"[..], b"a\r\nb", b"a\rb", b"\xEF\xBB\xBFa\nb", b"\xFF\xFEa\0\n\0b\0"]
        {
            assert_eq!(decode_source(bytes, UTF_8).unwrap(), "a\nb");
        }
    }

    #[test]
    fn a_wrong_encoding_names_the_line() {
        let gbk = &b"//\r\n// \xC4\xE3\xBA\xC3"[..];
        assert_eq!(decode_source(gbk, GBK).unwrap(), "//\n// 你好");
        let error = decode_source(gbk, UTF_8).unwrap_err();
        assert!(matches!(error, DecodeError::Malformed { line: 2, encoding: "UTF-8" }));
    }

    #[test]
    fn binary_and_endless_input_are_refused() {
        let class_file = &b"\xCA\xFE\xBA\xBE\0\0"[..];
        assert!(matches!(decode_source(class_file, UTF_8), Err(DecodeError::Binary)));
        assert!(matches!(decode_source(io::repeat(b'a'), UTF_8), Err(DecodeError::TooLarge)));
    }
}
