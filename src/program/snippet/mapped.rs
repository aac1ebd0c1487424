//! Generated text that remembers where each of its parts came from.

use std::ops::Range;

/// Each piece starts a line, so no line holds code from two lines of the original.
#[derive(Clone, Debug)]
pub struct Mapped {
    original: String,
    text: String,
    /// Where each piece starts in `text`, and what it copies. One that we wrote copies nothing.
    pieces: Vec<(usize, Range<usize>)>,
    original_line_starts: Vec<usize>,
    line_starts: Vec<usize>,
}

impl Mapped {
    pub fn new(original: &str) -> Self {
        Self {
            original: original.to_owned(),
            text: String::new(),
            pieces: Vec::new(),
            original_line_starts: [0].into_iter().chain(after_line_ends(original, 0)).collect(),
            line_starts: vec![0],
        }
    }

    pub fn original(&self) -> &str {
        &self.original
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds a part of the original. Whatever is in `suffix` maps to the end of that part.
    pub fn copy(&mut self, part: Range<usize>, suffix: &str) {
        let start = self.text.len();
        self.text.extend([&self.original[part.clone()], suffix, "\n"]);
        self.line_starts.extend(after_line_ends(&self.text[start..], start));
        self.pieces.push((start, part));
    }

    /// Adds code that maps to the byte `anchor` of the original.
    pub fn insert(&mut self, code: &str, anchor: usize) {
        self.copy(anchor..anchor, code);
    }

    pub fn original_byte(&self, byte: usize) -> usize {
        let started = &self.pieces[..self.pieces.partition_point(|(start, _)| *start <= byte)];
        started.last().map_or(0, |(start, part)| part.start + (byte - start).min(part.len()))
    }

    pub fn generated_byte(&self, byte: usize) -> Option<usize> {
        let copies = || self.pieces.iter().filter(|(_, part)| !part.is_empty());
        let holding = copies().find(|(_, part)| part.contains(&byte));
        let (start, part) = holding.or_else(|| copies().find(|(_, part)| part.end == byte))?;
        Some(start + byte - part.start)
    }

    pub fn original_line(&self, line: u32) -> u32 {
        let start = self.line_starts.get(line.saturating_sub(1) as usize);
        let byte = self.original_byte(*start.unwrap_or(&self.text.len()));
        self.original_line_starts.partition_point(|start| *start <= byte) as u32
    }
}

fn after_line_ends(text: &str, offset: usize) -> impl Iterator<Item = usize> {
    text.match_indices('\n').map(move |(at, _)| offset + at + 1)
}
