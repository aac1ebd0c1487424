//! Takes what javac reported to places in the user's own text.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::sources::{Sources, Unit};
use crate::explain::{self, Circumstances};
use crate::program::{Diagnostic, Finding, Severity};
use crate::text::{DecodeError, LineIndex, Position};

/// A diagnostic as javac gave it, with offsets in UTF-16 units of what it was given.
pub struct Reported {
    pub is_error: bool,
    pub is_syntax: bool,
    /// Empty for one about no source.
    pub file: PathBuf,
    pub at: Option<usize>,
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub code: String,
    pub message: String,
    pub facts: BTreeMap<String, String>,
}

/// The first Java with compact source files, instance `main` methods and `java.lang.IO`.
pub const COMPACT_SOURCES: u32 = 25;

impl Reported {
    pub fn is_unresolved_name(&self) -> bool {
        self.code.starts_with("compiler.err.cant.resolve")
            || self.code == "compiler.err.doesnt.exist"
    }

    /// The byte offsets of its caret, start and end in `java`, which `index` is of.
    pub fn bytes(&self, index: &LineIndex) -> [usize; 3] {
        let at = self.at.unwrap_or(0);
        let (start, end) = (self.start.unwrap_or(at).min(at), self.end.unwrap_or(at).max(at));
        [at, start, end].map(|offset| index.byte_of_utf16(offset))
    }
}

/// The diagnostics of a compile of `program`, where `language` is the Java version in force.
pub fn locate(
    reported: &[Reported],
    sources: &Sources,
    program: &Path,
    language: u32,
) -> Vec<Diagnostic> {
    if !sources.unreadable.is_empty() {
        // javac was given no text for these, and what it made of that would only mislead.
        return sources.unreadable.iter().map(|(file, error)| unreadable(file, error)).collect();
    }
    let mut by_file: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
    for (order, one) in reported.iter().enumerate() {
        by_file.entry(&one.file).or_default().push(order);
    }
    let mut located = Vec::new();
    for (file, orders) in by_file {
        let Some(unit) = sources.read.get(file) else {
            located.extend(orders.into_iter().map(|order| {
                let Reported { is_error, code, message, .. } = &reported[order];
                (
                    order,
                    Diagnostic {
                        severity: severity(*is_error),
                        ..Diagnostic::of_file(program, code, message)
                    },
                )
            }));
            continue;
        };
        let java = unit.java();
        let (given, own) = (LineIndex::new(&java), LineIndex::new(&unit.text));
        let mut of_unit: Vec<_> =
            orders.iter().map(|&o| in_unit(&reported[o], unit, &given, &own)).collect();
        if unit.snippet.is_some() {
            // Wrapping reorders the user's text, and copies some of it.
            of_unit.sort_by_key(|diagnostic| diagnostic.at);
            of_unit.dedup_by(|a, b| a.at == b.at && a.code == b.code);
        }
        let circumstances = Circumstances {
            too_old: (language < COMPACT_SOURCES).then_some(language),
            is_compact: unit.outline.compact,
        };
        explain::diagnostics(&mut of_unit, &unit.text, circumstances);
        located.extend(orders.into_iter().zip(of_unit));
    }
    located.sort_by_key(|(order, _)| *order);
    let snippet = sources.read.get(program).and_then(|unit| unit.snippet.as_ref());
    let commands = snippet.into_iter().flat_map(|snippet| snippet.diagnostics(program));
    commands.chain(located.into_iter().map(|(_, diagnostic)| diagnostic)).collect()
}

fn severity(is_error: bool) -> Severity {
    if is_error { Severity::Error } else { Severity::Warning }
}

fn unreadable(file: &Path, error: &DecodeError) -> Diagnostic {
    let line = if let DecodeError::Malformed { line, .. } = error { *line as u32 } else { 1 };
    let at = Position { line, column: 1 };
    Diagnostic {
        at,
        start: at,
        end: at,
        ..Diagnostic::of_file(
            file,
            "jlive.unreadable",
            &format!("cannot read this source: {error}"),
        )
    }
}

fn in_unit(reported: &Reported, unit: &Unit, given: &LineIndex, own: &LineIndex) -> Diagnostic {
    let original = |byte| unit.snippet.as_ref().map_or(byte, |snippet| snippet.original_byte(byte));
    let bytes = reported.bytes(given).map(original);
    let [at, start, end] = bytes.map(|byte| own.position(byte));
    let source_line = own.line(at.line).unwrap_or_default();
    // An error in a declaration spans its whole body. Only the caret's line is worth marking.
    let column = |text: &str| Position { line: at.line, column: text.chars().count() as u32 + 1 };
    let indentation = &source_line[..source_line.len() - source_line.trim_start().len()];
    Diagnostic {
        at,
        start: start.max(column(indentation)).min(at),
        end: end.min(column(source_line)).max(at),
        severity: severity(reported.is_error),
        source_line: source_line.to_owned(),
        finding: Finding {
            is_syntax: reported.is_syntax,
            text: unit.text.clone(),
            at: bytes[0],
            range: bytes[1].min(bytes[0])..bytes[2].max(bytes[0]),
            facts: reported.facts.clone(),
        },
        ..Diagnostic::of_file(&reported.file, &reported.code, &reported.message)
    }
}
