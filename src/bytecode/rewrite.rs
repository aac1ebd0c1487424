//! Inserts code into a class's methods.
//!
//! What is inserted must not branch, and must leave the stack and the locals as it found them. Then
//! the stack map's frames stay true and only move, so no types have to be worked out.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use noak::reader::cpool::Item;

use super::opcodes::*;
use super::stack_map;
use super::view::{Attribute, ClassView, Code, Instruction};

pub struct Rewriter<'a> {
    view: &'a ClassView<'a>,
    /// The constants that are added, and the index of each by its bytes.
    constants: Vec<u8>,
    indices: HashMap<Vec<u8>, u16>,
    /// The index that the next constant gets, which is also the pool's count.
    next_index: u16,
    pool_end: usize,
    replaced: Vec<(Range<usize>, Vec<u8>)>,
}

/// The code to insert into one method, by the offset of the instruction that it goes with.
#[derive(Default)]
pub struct Insertions {
    /// Runs once, when the method is called.
    pub entry: Vec<u8>,
    /// Runs whenever the instruction is reached, by a jump too.
    pub before: BTreeMap<usize, Vec<u8>>,
    /// Runs when the instruction has completed and goes on to the next.
    pub after: BTreeMap<usize, Vec<u8>>,
    /// The most stack that any of it needs.
    pub stack: u16,
    /// How many locals it needs after the method's own. They last only until the next frame.
    pub locals: u16,
}

/// Where each old offset is now.
pub struct Moves {
    /// For a jump or the bound of a range: the start of what runs before the instruction.
    pub labels: HashMap<usize, usize>,
    pub instructions: HashMap<usize, usize>,
}

/// The bytes before the pool's count, and before its entries.
const POOL_COUNT: usize = 8;
const POOL: usize = 10;

impl<'a> Rewriter<'a> {
    pub fn new(view: &'a ClassView<'a>) -> Self {
        let size = |item: &Item| match item {
            Item::Utf8(text) => 3 + text.content.len(),
            Item::Long(_) | Item::Double(_) => 9,
            Item::MethodHandle(_) => 4,
            Item::Class(_)
            | Item::String(_)
            | Item::MethodType(_)
            | Item::Module(_)
            | Item::Package(_) => 3,
            _ => 5,
        };
        Self {
            view,
            constants: Vec::new(),
            indices: HashMap::new(),
            next_index: u16::from_be_bytes([view.bytes[POOL_COUNT], view.bytes[POOL_COUNT + 1]]),
            pool_end: POOL + view.class.pool().iter().map(size).sum::<usize>(),
            replaced: Vec::new(),
        }
    }

    /// The instruction that calls a static method, whose names must be ASCII. `None` if the pool is full.
    pub fn call(&mut self, class: &str, method: &str, descriptor: &str) -> Option<[u8; 3]> {
        const CLASS: u8 = 7;
        const METHOD_REF: u8 = 10;
        const NAME_AND_TYPE: u8 = 12;
        let (class, method, descriptor) =
            (self.text(class)?, self.text(method)?, self.text(descriptor)?);
        let class = self.constant(CLASS, &class)?;
        let member = self.constant(NAME_AND_TYPE, &[method, descriptor].concat())?;
        let [high, low] = self.constant(METHOD_REF, &[class, member].concat())?;
        Some([INVOKESTATIC, high, low])
    }

    /// The instruction that pushes `value`. `None` if the pool is full.
    pub fn push(&mut self, value: i32) -> Option<[u8; 3]> {
        const INTEGER: u8 = 3;
        let (opcode, [high, low]) = match i16::try_from(value) {
            Ok(short) => (SIPUSH, short.to_be_bytes()),
            Err(_) => (LDC_W, self.constant(INTEGER, &value.to_be_bytes())?),
        };
        Some([opcode, high, low])
    }

    /// Makes the insertions into one of the class's methods. `None` means that it would be too
    /// large, and stays as it is. Methods must be taken in their order.
    pub fn insert(&mut self, code: &Code, insertions: &Insertions) -> Option<()> {
        let (moves, length) = lay_out(code, insertions);
        let label = |offset: usize| u16::try_from(*moves.labels.get(&offset)?).ok();
        let mut body = insertions.entry.clone();
        for instruction in &code.instructions {
            body.extend(insertions.before.get(&instruction.offset).into_iter().flatten());
            write_instruction(&mut body, instruction, &moves)?;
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
                "StackMapTable"
                    | "LineNumberTable"
                    | "LocalVariableTable"
                    | "LocalVariableTypeTable"
            ) {
                attributes.push(
                    [&attribute.name_index.to_be_bytes()[..], &sized(&moved(attribute, &moves)?)]
                        .concat(),
                );
            }
        }
        out.extend(u16::try_from(attributes.len()).ok()?.to_be_bytes());
        out.extend(attributes.concat());
        self.replaced.push((code.span.clone(), sized(&out)));
        Some(())
    }

    pub fn finish(self) -> Vec<u8> {
        let bytes = self.view.bytes;
        let count = self.next_index.to_be_bytes();
        let mut out =
            [&bytes[..POOL_COUNT], &count, &bytes[POOL..self.pool_end], &self.constants].concat();
        let mut from = self.pool_end;
        for (span, code) in self.replaced {
            out.extend(&bytes[from..span.start]);
            out.extend(code);
            from = span.end;
        }
        out.extend(&bytes[from..]);
        out
    }

    fn text(&mut self, text: &str) -> Option<[u8; 2]> {
        const UTF8: u8 = 1;
        self.constant(
            UTF8,
            &[&u16::try_from(text.len()).ok()?.to_be_bytes(), text.as_bytes()].concat(),
        )
    }

    fn constant(&mut self, tag: u8, content: &[u8]) -> Option<[u8; 2]> {
        let entry = [&[tag], content].concat();
        if let Some(index) = self.indices.get(&entry) {
            return Some(index.to_be_bytes());
        }
        let index = self.next_index;
        self.next_index = index.checked_add(1)?;
        self.constants.extend(&entry);
        self.indices.insert(entry, index);
        Some(index.to_be_bytes())
    }
}

fn numbers<const N: usize>(numbers: [u16; N]) -> Vec<u8> {
    numbers.into_iter().flat_map(u16::to_be_bytes).collect()
}

/// An attribute's length, then its content.
fn sized(content: &[u8]) -> Vec<u8> {
    [&(content.len() as u32).to_be_bytes(), content].concat()
}

/// The bytes after a switch's opcode at `offset` that align its table.
fn padding(offset: usize) -> usize {
    3 - offset % 4
}

/// Where everything goes, and the code's new length.
fn lay_out(code: &Code, insertions: &Insertions) -> (Moves, usize) {
    let mut moves = Moves { labels: HashMap::new(), instructions: HashMap::new() };
    let (mut at, mut old_end) = (insertions.entry.len(), 0);
    for instruction @ Instruction { offset, bytes } in &code.instructions {
        moves.labels.insert(*offset, at);
        at += insertions.before.get(offset).map_or(0, Vec::len);
        moves.instructions.insert(*offset, at);
        at += match instruction.opcode() {
            TABLESWITCH | LOOKUPSWITCH => bytes.len() - padding(*offset) + padding(at),
            _ => bytes.len(),
        };
        at += insertions.after.get(offset).map_or(0, Vec::len);
        old_end = offset + bytes.len();
    }
    moves.labels.insert(old_end, at);
    (moves, at)
}

fn write_instruction(body: &mut Vec<u8>, instruction: &Instruction, moves: &Moves) -> Option<()> {
    let at = body.len();
    let jump = |old: i32| {
        let target = moves.labels.get(&instruction.offset.checked_add_signed(old as isize)?)?;
        Some(*target as i32 - at as i32)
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
fn moved(attribute: &Attribute, moves: &Moves) -> Option<Vec<u8>> {
    let label = |offset: usize| u16::try_from(*moves.labels.get(&offset)?).ok();
    // The first line, and the parameters, cover the code that runs at entry too.
    let start = |offset: u16| if offset == 0 { Some(0) } else { label(offset.into()) };
    let mut out = attribute.content.get(..2)?.to_vec();
    match attribute.name {
        "StackMapTable" => return stack_map::moved(attribute.content, moves),
        "LineNumberTable" => {
            for [offset, line] in attribute.entries() {
                out.extend(numbers([start(offset)?, line]));
            }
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
