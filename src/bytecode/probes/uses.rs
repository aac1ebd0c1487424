//! What the code on one line uses, and which loops it is in, to explain a failure there.

use super::listing::{Listing, access, written};
use crate::bytecode::opcodes::{GETFIELD, GETSTATIC, GOTO};
use crate::bytecode::view::ClassView;

/// A variable that a line reads.
#[derive(Debug, PartialEq)]
pub struct Used {
    pub name: String,
    pub descriptor: String,
    pub home: Home,
}

#[derive(Debug, PartialEq)]
pub enum Home {
    Local(u16),
    /// A field of the class, under this name.
    Static(String),
    OfThis(String),
}

pub struct Loop {
    /// The line that it starts on, which has its condition unless it is a `do`.
    pub line: u32,
    /// The line of the jump back, if that is conditional, or else the same line.
    pub condition: u32,
}

/// Calls `read` with the listing of the method of this name that has code on `line`.
fn with_listing<T: Default>(
    class: &[u8],
    method: &str,
    line: u32,
    read: impl FnOnce(&Listing) -> T,
) -> T {
    let Ok(view) = ClassView::new(class) else { return T::default() };
    let codes =
        view.methods.iter().filter(|one| one.name == method).filter_map(|one| one.code.as_ref());
    let mut listings = codes.map(|code| Listing::new(&view, code));
    listings
        .find(|listing| listing.lines.values().any(|&has| has == line))
        .as_ref()
        .map_or_default(read)
}

/// The locals, and the fields of its own class, that `line` of `method` reads, in order.
pub fn used_on_line(class: &[u8], method: &str, line: u32) -> Vec<Used> {
    with_listing(class, method, line, |listing| {
        let (mut all, mut after_this) = (Vec::new(), false);
        for instruction in
            listing.code.instructions.iter().filter(|one| listing.line_at(one.offset) == line)
        {
            let local = access(instruction)
                .and_then(|(slot, _)| listing.local_at(slot, instruction.offset));
            let field =
                listing.member(instruction).filter(|field| field.class == listing.view.name);
            let used = match (local, field, instruction.opcode()) {
                (Some(local), ..) => Some((local.name, local.descriptor, Home::Local(local.slot))),
                (_, Some(field), GETSTATIC) => {
                    Some((field.name, field.descriptor, Home::Static(field.name.into())))
                }
                (_, Some(field), GETFIELD) if after_this => {
                    Some((field.name, field.descriptor, Home::OfThis(field.name.into())))
                }
                _ => None,
            };
            after_this = local.is_some_and(|local| local.name == "this");
            let used = used.filter(|_| !after_this).and_then(|(name, descriptor, home)| {
                Some(Used {
                    name: written(name).filter(|name| !name.is_empty())?.into(),
                    descriptor: descriptor.into(),
                    home,
                })
            });
            if let Some(used) = used.filter(|used| !all.contains(used)) {
                all.push(used);
            }
        }
        all
    })
}

/// The loops of `method` that have code on `line`, outermost first.
pub fn loops_around(class: &[u8], method: &str, line: u32) -> Vec<Loop> {
    with_listing(class, method, line, |listing| {
        let has_line = |turn: &std::ops::Range<usize>| {
            listing.line_at(turn.start) == line
                || listing.lines.range(turn.clone()).any(|(_, &has)| has == line)
        };
        let mut loops: Vec<_> = listing.loops().filter(has_line).collect();
        loops.sort_by_key(|turn| (turn.start, std::cmp::Reverse(turn.end)));
        // Each `continue` is one more jump back to the same start.
        loops.dedup_by_key(|turn| turn.start);
        let describe = |turn: std::ops::Range<usize>| {
            let back = listing.code.instructions.iter().find(|one| one.offset + 1 == turn.end);
            let is_do = back.is_some_and(|back| back.opcode() < GOTO);
            let line = listing.line_at(turn.start);
            Loop { line, condition: if is_do { listing.line_at(turn.end - 1) } else { line } }
        };
        loops.into_iter().map(describe).collect()
    })
}
