//! Turns a buffer's text back into bytes in its file's own encoding and line ends.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use similar::DiffTag;

use crate::editor::diff::line_changes;

const LINE_ENDS: [(&str, &str); 3] = [("\r", "CR"), ("\r\n", "CRLF"), ("\n", "LF")];

/// All that a file's bytes say besides its text.
#[derive(Clone, Debug)]
pub struct Format {
    encoding: &'static Encoding,
    has_bom: bool,
    /// For each line that has an end, its place in [`LINE_ENDS`].
    ends: Vec<u8>,
    /// The commonest of them.
    usual: u8,
}

/// A character that the encoding cannot hold.
pub struct Lacking {
    pub line: usize,
    pub character: char,
}

impl Format {
    /// The format of `bytes`, which decode to `raw`.
    pub fn of(bytes: &[u8], raw: &str, encoding: &'static Encoding) -> Self {
        let ends = raw.match_indices(['\r', '\n']).filter_map(|(at, end)| match end {
            "\r" => Some(u8::from(raw[at..].starts_with("\r\n"))),
            _ => (!raw[..at].ends_with('\r')).then_some(2),
        });
        let ends: Vec<u8> = ends.collect();
        let count = |kind: &u8| ends.iter().filter(|end| *end == kind).count();
        let usual = (0..3).max_by_key(count).unwrap_or(2);
        Self { encoding, has_bom: Encoding::for_bom(bytes).is_some(), ends, usual }
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.encoding
    }

    /// Such as `UTF-8` or `UTF-16LE BOM CRLF`.
    pub fn name(&self) -> String {
        let bom = self.has_bom.then_some("BOM");
        let ends = Some(self.usual_end().1).filter(|&name| name != "LF");
        [Some(self.encoding.name()), bom, ends].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The bytes for `text`, which was edited from the file's own text `old`.
    pub fn encode(&self, old: &str, text: &str) -> Result<Vec<u8>, Lacking> {
        let raw = self.restore_ends(old, text);
        let raw = if self.has_bom { format!("\u{feff}{raw}") } else { raw };
        self.bytes_of(&raw).ok_or_else(|| {
            let lacks = |c: &char| self.bytes_of(c.encode_utf8(&mut [0; 4])).is_none();
            let mut lines = text.lines().zip(1..).filter(|line| self.bytes_of(line.0).is_none());
            let (text, line) = lines.next().unwrap_or(("", 1));
            Lacking { line, character: text.chars().find(lacks).unwrap_or_default() }
        })
    }

    /// `None` unless they would be read back as the same text: an encoder puts a look-alike or
    /// an HTML reference in place of a character that it lacks.
    fn bytes_of(&self, text: &str) -> Option<Vec<u8>> {
        let bytes: Vec<u8> = match self.encoding {
            // encoding_rs only reads these two.
            e if e == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            e if e == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            other => other.encode(text).0.into(),
        };
        (self.encoding.decode_without_bom_handling(&bytes).0 == text).then_some(bytes)
    }

    fn usual_end(&self) -> (&'static str, &'static str) {
        LINE_ENDS[usize::from(self.usual)]
    }

    /// A line that is kept or edited keeps its end, and a new one gets the commonest.
    fn restore_ends(&self, old: &str, text: &str) -> String {
        let usual = self.usual_end().0;
        if self.ends.array_windows().all(|[one, next]| one == next) {
            return text.replace('\n', usual);
        }
        let [old, new] = [old, text].map(|text| text.split('\n').collect::<Vec<_>>());
        let mut ends = vec![usual; new.len()];
        for change in line_changes(&old, &new).iter().filter(|c| c.tag() != DiffTag::Insert) {
            for (from, to) in change.old_range().zip(change.new_range()) {
                ends[to] = self.ends.get(from).map_or(usual, |&end| LINE_ENDS[usize::from(end)].0);
            }
        }
        let mut raw = new[0].to_owned();
        for (end, line) in ends.into_iter().zip(&new[1..]) {
            // A CR and then an LF would be read as one line end.
            raw += if end == "\n" && raw.ends_with('\r') { "\r" } else { end };
            raw += line;
        }
        raw
    }
}
