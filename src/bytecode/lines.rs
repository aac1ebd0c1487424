//! Line numbers in class files: the one thing that a comment or a change of spacing alters.

use std::ops::Range;

use noak::reader::{self, AttributeContent};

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

/// Where the lines of `old` are in `new`, which has the same [`behaviour`], and whether that is
/// exact. It is not when one line was split into several.
pub fn line_map(old: &Build, new: &Build) -> Result<(LineMap, bool), DecodeError> {
    let (mut map, mut exact) = (LineMap::default(), true);
    for (old, new) in old.classes.iter().zip(&new.classes) {
        for (before, after) in tables(&old.bytes)?.iter().zip(tables(&new.bytes)?) {
            let (before, after) = (before.read(&old.bytes), after.read(&new.bytes));
            let mut offsets: Vec<_> = before.iter().chain(&after).map(|entry| entry.0).collect();
            offsets.sort_unstable();
            for offset in offsets {
                if let (Some(from), Some(to)) = (line_at(&before, offset), line_at(&after, offset))
                {
                    exact &= map.insert(&old.source, from, to);
                }
            }
        }
    }
    for ((file, old), new) in old.landmarks.iter().zip(new.landmarks.values()) {
        for (old, new) in old.headers.iter().zip(&new.headers) {
            map.insert(file, old.0, new.0);
        }
    }
    Ok((map, exact))
}

/// Replaces each line number in a class.
pub fn renumber(bytes: &mut [u8], new_line: impl Fn(u32) -> u32) -> Result<(), DecodeError> {
    for table in tables(bytes)? {
        for entry in bytes[table.entries].chunks_exact_mut(ENTRY) {
            let line = new_line(u16::from_be_bytes([entry[2], entry[3]]).into());
            entry[2..].copy_from_slice(&u16::try_from(line).unwrap_or(u16::MAX).to_be_bytes());
        }
    }
    Ok(())
}

impl Table {
    /// Each code offset and the line that starts there, by offset.
    fn read(&self, bytes: &[u8]) -> Vec<(u16, u16)> {
        let entry = |e: &[u8]| (u16::from_be_bytes([e[0], e[1]]), u16::from_be_bytes([e[2], e[3]]));
        let mut entries: Vec<_> =
            bytes[self.entries.clone()].chunks_exact(ENTRY).map(entry).collect();
        entries.sort_by_key(|entry| entry.0);
        entries
    }
}

fn line_at(entries: &[(u16, u16)], offset: u16) -> Option<u32> {
    entries[..entries.partition_point(|entry| entry.0 <= offset)].last().map(|entry| entry.1.into())
}

/// The line table of each method that has one, in the file's order.
fn tables(bytes: &[u8]) -> Result<Vec<Table>, DecodeError> {
    let class = reader::Class::new(bytes)?;
    let offset = |part: &[u8]| part.as_ptr().addr() - bytes.as_ptr().addr();
    let mut tables = Vec::new();
    for method in class.methods() {
        for attribute in method?.attributes() {
            let attribute = attribute?;
            let AttributeContent::Code(code) = attribute.read_content(class.pool())? else {
                continue;
            };
            let start = offset(attribute.content());
            for inner in code.attributes() {
                let inner = inner?;
                if name(class.pool().retrieve(inner.name())?) == "LineNumberTable"
                    && let Some(entries) = inner.content().get(2..)
                {
                    let entries = offset(entries)..offset(entries) + entries.len();
                    tables.push(Table { code_length: start - 4..start, entries });
                    break;
                }
            }
        }
    }
    Ok(tables)
}
