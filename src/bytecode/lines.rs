//! Line numbers in class files: the one thing that a comment or a change of spacing alters.

use std::ops::Range;

use noak::reader::{self, AttributeContent};

use super::view::{ClassView, Method, span_in};
use super::{DecodeError, name, references};
use crate::program::{Build, Class, LineMap};

/// The bytes of one entry of a line table: a code offset, then a line.
const ENTRY: usize = 4;
/// The bytes before a table's entries: its attribute's name and length, and their count.
const TABLE_HEADER: usize = 8;

/// Where one method's line table lies in its class file.
struct Table {
    /// The length field of the `Code` attribute, which counts the table in.
    code_length: Range<usize>,
    entries: Range<usize>,
}

/// A hash that is equal for classes that differ only in line numbers, unless they can read them.
pub fn behaviour(classes: &[Class]) -> Result<[u8; 32], DecodeError> {
    let mut reads_lines = false;
    for class in classes {
        let used = references(&class.bytes)?;
        reads_lines |= used.iter().any(|used| used.member == Some("getLineNumber"));
    }
    let mut hash = blake3::Hasher::new();
    for Class { bytes, source, .. } in classes {
        let mut from = 0;
        for table in if reads_lines { Vec::new() } else { tables(bytes)? } {
            hash.update(&bytes[from..table.code_length.start]);
            hash.update(&bytes[table.code_length.end..table.entries.start - TABLE_HEADER]);
            from = table.entries.end;
        }
        hash.update(&bytes[from..]).update(source.as_os_str().as_encoded_bytes());
    }
    Ok(hash.finalize().into())
}

/// Where the lines of `old` are in `new`, which has the same [`behaviour`].
pub fn line_map(old: &Build, new: &Build) -> Result<LineMap, DecodeError> {
    let mut map = LineMap::default();
    for (old, new) in old.classes.iter().zip(&new.classes) {
        let (before, after) = (ClassView::new(&old.bytes)?, ClassView::new(&new.bytes)?);
        for (before, after) in before.methods.iter().zip(&after.methods) {
            for (from, to) in lines_of(before).zip(lines_of(after)) {
                from.zip(to).inspect(|(from, to)| map.insert(&old.source, *from, *to));
            }
        }
    }
    for ((file, old), new) in old.landmarks.iter().zip(new.landmarks.values()) {
        for (old, new) in old.headers.iter().zip(&new.headers) {
            map.insert(file, old.0, new.0);
        }
    }
    Ok(map)
}

/// Replaces each line number in a class.
pub fn renumber(bytes: &mut [u8], new_line: impl Fn(u32) -> u32) -> Result<(), DecodeError> {
    for table in tables(bytes)? {
        for entry in bytes[table.entries].as_chunks_mut::<ENTRY>().0 {
            let line = new_line(u16::from_be_bytes([entry[2], entry[3]]).into());
            entry[2..].copy_from_slice(&u16::try_from(line).unwrap_or(u16::MAX).to_be_bytes());
        }
    }
    Ok(())
}

/// The line of each instruction. Their offsets would not do, as those of a spliced method may differ.
fn lines_of(method: &Method) -> impl Iterator<Item = Option<u32>> {
    method.code.iter().flat_map(|code| {
        let lines = code.lines();
        code.instructions.iter().map(move |instruction| {
            lines.range(..=instruction.offset).next_back().map(|(_, line)| *line)
        })
    })
}

/// The line table of each method that has one, in the file's order.
fn tables(bytes: &[u8]) -> Result<Vec<Table>, DecodeError> {
    let class = reader::Class::new(bytes)?;
    let mut tables = Vec::new();
    for method in class.methods() {
        for attribute in method?.attributes() {
            let attribute = attribute?;
            let AttributeContent::Code(code) = attribute.read_content(class.pool())? else {
                continue;
            };
            let start = span_in(bytes, attribute.content()).start;
            for inner in code.attributes() {
                let inner = inner?;
                if name(class.pool().retrieve(inner.name())?) == "LineNumberTable"
                    && let Some(entries) = inner.content().get(2..)
                {
                    let entries = span_in(bytes, entries);
                    tables.push(Table { code_length: start - 4..start, entries });
                    break;
                }
            }
        }
    }
    Ok(tables)
}
