//! Inserts code into a method.
//!
//! What is inserted must not branch, and must leave the stack and the locals as it found them. Then
//! the stack map's frames stay true and only move, so no types have to be worked out.

use std::collections::BTreeMap;

use super::opcodes::*;
use super::rewrite::{numbers, sized};
use super::stack_map;
use super::view::{Attribute, Code, Instruction};

/// The code to insert into one method, by the offset of the instruction that it goes with.
#[derive(Default)]
pub struct Insertions {
    /// Runs once, when the method is called.
    pub entry: Vec<u8>,
    /// Runs whenever the instruction is reached, by a jump too.
    pub before: BTreeMap<usize, Vec<u8>>,
    /// Takes the place of an instruction that does not jump, and does to the stack what that did.
    pub instead: BTreeMap<usize, Vec<u8>>,
    /// The lines of that, by their offsets in it, where it is not on the instruction's line.
    pub lines: BTreeMap<usize, Vec<(usize, u32)>>,
    /// Runs when the instruction has completed and goes on to the next.
    pub after: BTreeMap<usize, Vec<u8>>,
    /// The most stack that any of it needs.
    pub stack: u16,
    /// How many locals it needs after the method's own. They last only until the next frame.
    pub locals: u16,
}

/// Where each old offset is now.
pub struct Moves(Vec<Option<[usize; 2]>>);

impl Moves {
    /// For a jump or the bound of a range: the start of what runs before the instruction.
    pub fn label(&self, offset: usize) -> Option<usize> {
        self.0.get(offset)?.map(|[label, _]| label)
    }

    pub fn instruction(&self, offset: usize) -> Option<usize> {
        self.0.get(offset)?.map(|[_, instruction]| instruction)
    }
}

/// The length and content of the `Code` attribute, with the insertions. `None` if it is too large.
pub fn rewritten(code: &Code, insertions: &Insertions) -> Option<Vec<u8>> {
    let (moves, length) = lay_out(code, insertions);
    let label = |offset: usize| u16::try_from(moves.label(offset)?).ok();
    let mut body = insertions.entry.clone();
    for instruction in &code.instructions {
        body.extend(insertions.before.get(&instruction.offset).into_iter().flatten());
        match insertions.instead.get(&instruction.offset) {
            Some(other) => body.extend(other),
            None => write_instruction(&mut body, instruction, &moves)?,
        }
        body.extend(insertions.after.get(&instruction.offset).into_iter().flatten());
    }
    let mut out = numbers([
        code.max_stack.checked_add(insertions.stack)?,
        code.max_locals.checked_add(insertions.locals)?,
        0,
        length.try_into().ok()?,
    ]);
    out.extend(body);
    out.extend(u16::try_from(code.handlers.len()).ok()?.to_be_bytes());
    for handler in &code.handlers {
        out.extend(numbers([
            label(handler.covers.start)?,
            label(handler.covers.end)?,
            label(handler.target)?,
            handler.catches,
        ]));
    }
    let mut attributes = Vec::new();
    for attribute in &code.attributes {
        // Any other, such as type annotations, has offsets that would now be wrong.
        if matches!(
            attribute.name,
            "StackMapTable" | "LineNumberTable" | "LocalVariableTable" | "LocalVariableTypeTable"
        ) {
            attributes.push(
                [
                    &attribute.name_index.to_be_bytes()[..],
                    &sized(&moved(attribute, &moves, insertions)?),
                ]
                .concat(),
            );
        }
    }
    out.extend(u16::try_from(attributes.len()).ok()?.to_be_bytes());
    out.extend(attributes.concat());
    Some(sized(&out))
}

/// The bytes after a switch's opcode at `offset` that align its table.
fn padding(offset: usize) -> usize {
    3 - offset % 4
}

/// Where everything goes, and the code's new length.
fn lay_out(code: &Code, insertions: &Insertions) -> (Moves, usize) {
    let end = code.instructions.last().map_or(0, |last| last.offset + last.bytes.len());
    let (mut moves, mut at) = (vec![None; end + 1], insertions.entry.len());
    for instruction @ Instruction { offset, bytes } in &code.instructions {
        let label = at;
        at += insertions.before.get(offset).map_or(0, Vec::len);
        moves[*offset] = Some([label, at]);
        at += match instruction.opcode() {
            TABLESWITCH | LOOKUPSWITCH => bytes.len() - padding(*offset) + padding(at),
            _ => insertions.instead.get(offset).map_or(bytes.len(), Vec::len),
        };
        at += insertions.after.get(offset).map_or(0, Vec::len);
    }
    moves[end] = Some([at; 2]);
    (Moves(moves), at)
}

fn write_instruction(body: &mut Vec<u8>, instruction: &Instruction, moves: &Moves) -> Option<()> {
    let at = body.len();
    let jump = |old: i32| {
        let target = moves.label(instruction.offset.checked_add_signed(old as isize)?)?;
        Some(target as i32 - at as i32)
    };
    body.push(instruction.opcode());
    match *instruction.bytes {
        [IFEQ..=JSR | IFNULL | IFNONNULL, high, low] => {
            body.extend(
                i16::try_from(jump(i16::from_be_bytes([high, low]).into())?).ok()?.to_be_bytes(),
            );
        }
        [GOTO_W | JSR_W, a, b, c, d] => {
            body.extend(jump(i32::from_be_bytes([a, b, c, d]))?.to_be_bytes())
        }
        [opcode @ (TABLESWITCH | LOOKUPSWITCH), ref operands @ ..] => {
            body.extend(std::iter::repeat_n(0, padding(at)));
            let (words, _) = operands[padding(instruction.offset)..].as_chunks();
            for (index, &word) in words.iter().enumerate() {
                // The default comes first. Then a table has its bounds and its jumps, and a lookup
                // has its count and its pairs of a key and a jump.
                let is_jump = index == 0 || index >= 3 && (opcode == TABLESWITCH || index % 2 == 1);
                body.extend(if is_jump {
                    jump(i32::from_be_bytes(word))?.to_be_bytes()
                } else {
                    word
                });
            }
        }
        _ => body.extend(&instruction.bytes[1..]),
    }
    Some(())
}

/// The content of one of the tables that refer to offsets.
fn moved(attribute: &Attribute, moves: &Moves, insertions: &Insertions) -> Option<Vec<u8>> {
    let label = |offset: usize| u16::try_from(moves.label(offset)?).ok();
    // The first line, and the parameters, cover the code that runs at entry too.
    let start = |offset: u16| if offset == 0 { Some(0) } else { label(offset.into()) };
    let mut out = attribute.content.get(..2)?.to_vec();
    match attribute.name {
        "StackMapTable" => return stack_map::moved(attribute.content, moves),
        "LineNumberTable" => {
            for [offset, line] in attribute.entries() {
                let own = [(0, line.into())];
                let lines = insertions.lines.get(&offset.into()).map_or(&own[..], Vec::as_slice);
                for &(further, line) in lines {
                    let start = start(offset)?.checked_add(further.try_into().ok()?)?;
                    out.extend(numbers([start, line.try_into().ok()?]));
                }
            }
            let count = u16::try_from((out.len() - 2) / 4).ok()?;
            out[..2].copy_from_slice(&count.to_be_bytes());
        }
        _ => {
            for [offset, length, name, descriptor, slot] in attribute.entries() {
                let end = label(usize::from(offset) + usize::from(length))?;
                out.extend(numbers([start(offset)?, end - start(offset)?, name, descriptor, slot]));
            }
        }
    }
    Some(out)
}
