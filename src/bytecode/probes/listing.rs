//! One method's code in the source's terms: lines, named variables, and members.

use std::collections::BTreeMap;
use std::ops::Range;

use noak::reader::cpool::Item;

use super::Type;
use crate::bytecode::name;
use crate::bytecode::opcodes::*;
use crate::bytecode::view::{ClassView, Code, Instruction};

pub struct Listing<'a> {
    pub view: &'a ClassView<'a>,
    pub code: &'a Code<'a>,
    /// The line that starts at each offset.
    pub lines: BTreeMap<usize, u32>,
    /// By slot.
    pub locals: Vec<Local<'a>>,
}

pub struct Local<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    pub slot: u16,
    /// The offsets at which it has a value.
    pub scope: Range<usize>,
}

pub struct Member<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

/// What an instruction does to a local variable's slot.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Load(Type),
    Store(Type),
    Add(i16),
}

impl<'a> Listing<'a> {
    pub fn new(view: &'a ClassView<'a>, code: &'a Code<'a>) -> Self {
        let text = |index| {
            if let Ok(Item::Utf8(text)) = view.constant(index) { name(text.content) } else { "" }
        };
        let local = |[start, length, name, descriptor, slot]: [u16; 5]| Local {
            name: text(name),
            descriptor: text(descriptor),
            slot,
            scope: start.into()..usize::from(start) + usize::from(length),
        };
        let mut locals: Vec<_> = code.entries("LocalVariableTable").map(local).collect();
        locals.sort_by_key(|local| local.slot);
        Self { view, code, lines: code.lines(), locals }
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines.range(..=offset).next_back().map_or(0, |(_, line)| *line)
    }

    pub fn local_at(&self, slot: u16, offset: usize) -> Option<&Local<'a>> {
        let from = self.locals.partition_point(|local| local.slot < slot);
        self.locals[from..]
            .iter()
            .take_while(|local| local.slot == slot)
            .find(|local| local.scope.contains(&offset))
    }

    /// The field or method that an instruction uses.
    pub fn member(&self, instruction: &Instruction) -> Option<Member<'a>> {
        let pool = self.view.class.pool();
        let (class, member) = match self.view.constant(instruction.constant()?).ok()? {
            Item::FieldRef(field) => (Some(field.class), field.name_and_type),
            Item::MethodRef(method) => (Some(method.class), method.name_and_type),
            Item::InterfaceMethodRef(method) => (Some(method.class), method.name_and_type),
            Item::InvokeDynamic(call) => (None, call.name_and_type),
            _ => return None,
        };
        let (class, member) =
            (class.and_then(|class| pool.retrieve(class).ok()), pool.retrieve(member).ok()?);
        let class = class.map_or("", |class| name(class.name));
        Some(Member { class, name: name(member.name), descriptor: name(member.descriptor) })
    }

    /// The offsets of each loop, from its start to its jump back.
    pub fn loops(&self) -> impl Iterator<Item = Range<usize>> {
        let back = |jump: &Instruction| {
            Some(target(jump).filter(|&start| start <= jump.offset)?..jump.offset + 1)
        };
        self.code.instructions.iter().filter_map(back)
    }
}

/// Where a jump that is no switch goes.
pub fn target(instruction: &Instruction) -> Option<usize> {
    let distance = match *instruction.bytes {
        [IFEQ..=GOTO | IFNULL | IFNONNULL, high, low] => i16::from_be_bytes([high, low]).into(),
        [GOTO_W, a, b, c, d] => i32::from_be_bytes([a, b, c, d]),
        _ => return None,
    };
    instruction.offset.checked_add_signed(distance as isize)
}

/// The slot that an instruction uses, and how.
pub fn access(instruction: &Instruction) -> Option<(u16, Access)> {
    let (opcode, slot) = match *instruction.bytes {
        [IINC, slot, by] => return Some((slot.into(), Access::Add((by as i8).into()))),
        [WIDE, IINC, a, b, c, d] => {
            return Some((u16::from_be_bytes([a, b]), Access::Add(i16::from_be_bytes([c, d]))));
        }
        [WIDE, opcode, high, low] => (opcode, u16::from_be_bytes([high, low])),
        [short @ ILOAD_0..=ALOAD_3] => {
            (ILOAD + (short - ILOAD_0) / 4, ((short - ILOAD_0) % 4).into())
        }
        [short @ ISTORE_0..=ASTORE_3] => {
            (ISTORE + (short - ISTORE_0) / 4, ((short - ISTORE_0) % 4).into())
        }
        [opcode, slot] => (opcode, slot.into()),
        _ => return None,
    };
    match opcode {
        ILOAD..=ALOAD => Some((slot, Access::Load(Type::in_family(opcode - ILOAD)))),
        ISTORE..=ASTORE => Some((slot, Access::Store(Type::in_family(opcode - ISTORE)))),
        _ => None,
    }
}

/// A variable's name as the user wrote it, or `None` for one that javac or a snippet's wrapping made
/// up. A snippet's bare expression has the empty name, and its redeclared `x` is `x$1`.
pub fn written(name: &str) -> Option<&str> {
    match name.split_once('$') {
        None => Some(name),
        Some(("", "value")) => Some(""),
        Some((own, number)) => {
            Some(own).filter(|own| !matches!(*own, "" | "this") && number.parse::<u32>().is_ok())
        }
    }
}
