//! Carries the code of statements that javac was spared from a method's last version to its next.

use std::ops::RangeInclusive;

use super::insertions::Insertions;
use super::opcodes::*;
use super::probes::listing::{Access, Listing, access};
use super::view::{ClassView, Code, Instruction};
use crate::program::Kept;

/// Whether the statement's code runs straight through, and sets no variable but its own. Then it
/// needs no frame in the stack map, and leaves all frames around it as a trivial one would.
pub fn is_straight(old: &Listing, kept: &Kept) -> bool {
    let code = on_lines(old, &kept.old_lines).unwrap_or_default();
    let is_plain = |(at, instruction): (usize, &Instruction)| {
        let is_own = kept.declares && at + 1 == code.len();
        match access(instruction) {
            Some((slot, Access::Load(_))) => {
                !is_own && old.local_at(slot, instruction.offset).is_some()
            }
            Some((_, Access::Store(_))) => is_own,
            Some((_, Access::Add(_))) => false,
            None => {
                !is_own && !matches!(instruction.opcode(), IFEQ..=RETURN | ATHROW | IFNULL..=JSR_W)
            }
        }
    };
    !code.is_empty() && code.iter().enumerate().all(is_plain)
}

/// What puts the old code of each statement, and its lines, in the place of its stub.
pub fn restoring([old, new]: [(&ClassView, &Code); 2], kept: &[Kept]) -> Option<Insertions> {
    let mut insertions = Insertions::default();
    if kept.is_empty() {
        return Some(insertions);
    }
    insertions.stack = old.1.max_stack.saturating_sub(new.1.max_stack);
    let [old, new] = [old, new].map(|(view, code)| Listing::new(view, code));
    for statement in kept {
        let stub = on_lines(&new, &statement.lines)?;
        let (start, mut code, mut lines) = (stub.first()?.offset, Vec::new(), Vec::new());
        for instruction in on_lines(&old, &statement.old_lines)? {
            if let Some(line) = old.lines.get(&instruction.offset) {
                lines.push((code.len(), statement.moved(*line)));
            }
            match access(instruction) {
                Some((slot, Access::Load(_))) => {
                    let was = old.local_at(slot, instruction.offset)?;
                    let mut in_scope = new.locals.iter().filter(|it| it.scope.contains(&start));
                    let is =
                        in_scope.find(|it| (it.name, it.descriptor) == (was.name, was.descriptor));
                    code.extend(load(was.descriptor, is?.slot));
                }
                Some(_) => code.extend(stub.last()?.bytes),
                None => code.extend(instruction.bytes),
            }
        }
        insertions.instead.extend(stub.iter().map(|it| (it.offset, Vec::new())));
        insertions.lines.extend(stub.iter().map(|it| (it.offset, Vec::new())));
        insertions.instead.insert(start, code);
        insertions.lines.insert(start, lines);
    }
    Some(insertions)
}

/// The code that the statements had, without that of their lambdas.
pub fn old_instructions<'a>(
    class: &'a ClassView,
    code: &'a Code,
    kept: &'a [Kept],
) -> impl Iterator<Item = &'a Instruction<'a>> {
    let old = Listing::new(class, code);
    kept.iter().filter_map(move |it| on_lines(&old, &it.old_lines)).flatten()
}

/// `None` if other code stands among it.
fn on_lines<'a>(
    listing: &Listing<'a>,
    lines: &RangeInclusive<u32>,
) -> Option<&'a [Instruction<'a>]> {
    let (all, is_there) = (&listing.code.instructions, |it: &Instruction| {
        lines.contains(&listing.line_at(it.offset))
    });
    let code = &all[all.iter().position(is_there)?..=all.iter().rposition(is_there)?];
    code.iter().all(is_there).then_some(code)
}

/// In its shortest form, as javac writes it.
fn load(descriptor: &str, slot: u16) -> Vec<u8> {
    let family = match descriptor {
        "Z" | "B" | "C" | "S" | "I" => 0,
        "J" => 1,
        "F" => 2,
        "D" => 3,
        _ => 4,
    };
    match slot.to_be_bytes() {
        [0, near @ ..4] => vec![ILOAD_0 + 4 * family + near],
        [0, slot] => vec![ILOAD + family, slot],
        [high, low] => vec![WIDE, ILOAD + family, high, low],
    }
}
