//! Copies methods from one class file into another, along with the constants that they use.

use std::collections::HashMap;

use super::DEEPEST_CONSTANT;
use super::insertions::{Insertions, rewritten};
use super::opcodes::{LDC, LDC_W};
use super::rewrite::{Rewriter, numbers, sized};
use super::stack_map;
use super::tags::*;
use super::view::{Attribute, ClassView, Code, Handler, Instruction, Method};

pub struct Transplant<'a, 'r> {
    donor: &'a ClassView<'a>,
    constants: Vec<&'a [u8]>,
    bootstraps: Vec<&'a [u8]>,
    into: &'r mut Rewriter<'a>,
    /// The donor's methods that go by other names in the receiving class.
    renamed: Vec<(&'a str, &'a str)>,
    /// The new index of each constant that has been copied.
    copied: HashMap<u16, u16>,
    /// How many constants are waiting for their parts to be copied.
    depth: u32,
}

impl<'a, 'r> Transplant<'a, 'r> {
    pub fn new(
        donor: &'a ClassView<'a>,
        into: &'r mut Rewriter<'a>,
        renamed: Vec<(&'a str, &'a str)>,
    ) -> Option<Self> {
        let (constants, bootstraps) = (donor.raw_constants(), donor.raw_bootstraps()?);
        Some(Self { donor, constants, bootstraps, into, renamed, copied: HashMap::new(), depth: 0 })
    }

    /// The length and content of the method's `Code` attribute. `None` if it does not fit.
    pub fn code(&mut self, method: &Method) -> Option<Vec<u8>> {
        self.code_with(method, &Insertions::default())
    }

    /// The same, with insertions that use the receiving class's constants.
    pub fn code_with(&mut self, method: &Method, insertions: &Insertions) -> Option<Vec<u8>> {
        let code = method.code.as_ref()?;
        let instructions = code.instructions.iter().map(|one| {
            let is_replaced = insertions.instead.contains_key(&one.offset);
            if is_replaced { Some(one.bytes.to_vec()) } else { self.instruction(one) }
        });
        let instructions = instructions.collect::<Option<Vec<_>>>()?;
        let tables = code
            .attributes
            .iter()
            .map(|table| Some((self.copy(table.name_index)?, self.table(table)?)));
        let tables = tables.collect::<Option<Vec<_>>>()?;
        let handlers = code.handlers.iter().map(|handler| {
            let catches = if handler.catches == 0 { 0 } else { self.copy(handler.catches)? };
            Some(Handler { covers: handler.covers.clone(), target: handler.target, catches })
        });
        let moved = Code {
            span: code.span.clone(),
            max_stack: code.max_stack,
            max_locals: code.max_locals,
            handlers: handlers.collect::<Option<_>>()?,
            instructions: (code.instructions.iter().zip(&instructions))
                .map(|(old, bytes)| Instruction { offset: old.offset, bytes })
                .collect(),
            attributes: (code.attributes.iter().zip(&tables))
                .map(|(old, (name_index, content))| Attribute {
                    name_index: *name_index,
                    name: old.name,
                    content,
                })
                .collect(),
        };
        rewritten(&moved, insertions)
    }

    /// All of a lambda's method, as what it captures and throws may have changed too.
    pub fn lambda(&mut self, method: &Method) -> Option<Vec<u8>> {
        let header = &self.donor.bytes[self.donor.span_of(method)?];
        let (name, descriptor) = (self.name(number(header, 2)?)?, self.copy(number(header, 4)?)?);
        let mut out = numbers([method.flags.bits(), name, descriptor, number(header, 6)?]);
        for attribute in &method.attributes {
            out.extend(self.copy(attribute.name_index)?.to_be_bytes());
            out.extend(match attribute.name {
                "Code" => self.code(method)?,
                "Exceptions" => sized(
                    &self
                        .with_copies(attribute.content, (2..attribute.content.len()).step_by(2))?,
                ),
                _ => return None,
            });
        }
        Some(out)
    }

    fn instruction(&mut self, instruction: &Instruction) -> Option<Vec<u8>> {
        let Some(index) = instruction.constant() else { return Some(instruction.bytes.to_vec()) };
        Some(match (instruction.opcode(), self.copy(index)?.to_be_bytes()) {
            (LDC | LDC_W, [0, low]) => vec![LDC, low],
            (LDC, [high, low]) => vec![LDC_W, high, low],
            (opcode, [high, low]) => [&[opcode, high, low], &instruction.bytes[3..]].concat(),
        })
    }

    fn table(&mut self, table: &Attribute) -> Option<Vec<u8>> {
        match table.name {
            "StackMapTable" => {
                stack_map::with_classes(table.content, &mut |index| self.copy(index))
            }
            "LocalVariableTable" | "LocalVariableTypeTable" => {
                // After the count, each entry has its range, its name, its type and its slot.
                let entries = (2..table.content.len()).step_by(10);
                self.with_copies(table.content, entries.flat_map(|at| [at + 4, at + 6]))
            }
            _ => Some(table.content.to_vec()),
        }
    }

    /// The index that the donor's constant has in the receiving class.
    fn copy(&mut self, index: u16) -> Option<u16> {
        if !self.copied.contains_key(&index) && self.depth < DEEPEST_CONSTANT {
            self.depth += 1;
            let copy = self.copy_anew(index)?;
            self.depth -= 1;
            self.copied.insert(index, copy);
        }
        self.copied.get(&index).copied()
    }

    fn copy_anew(&mut self, index: u16) -> Option<u16> {
        let entry = *self.constants.get(usize::from(index))?;
        let mut copy = match *entry.first()? {
            CLASS | STRING | METHOD_TYPE => self.with_copies(entry, [1])?,
            FIELD_REF | METHOD_REF | INTERFACE_METHOD_REF => self.with_copies(entry, [1, 3])?,
            METHOD_HANDLE => self.with_copies(entry, [2])?,
            NAME_AND_TYPE | DYNAMIC | INVOKE_DYNAMIC => self.with_copies(entry, [3])?,
            _ => entry.to_vec(),
        };
        let first = match entry[0] {
            NAME_AND_TYPE => Some(self.name(number(entry, 1)?)?),
            DYNAMIC | INVOKE_DYNAMIC => Some(self.bootstrap(number(entry, 1)?)?),
            _ => None,
        };
        first.inspect(|first| copy[1..3].copy_from_slice(&first.to_be_bytes()));
        self.into.constant(copy)
    }

    fn name(&mut self, index: u16) -> Option<u16> {
        let text = self.constants.get(usize::from(index))?.get(3..)?;
        match self.renamed.iter().find(|(from, _)| from.as_bytes() == text) {
            Some((_, to)) => self.into.text(to),
            None => self.copy(index),
        }
    }

    fn bootstrap(&mut self, index: u16) -> Option<u16> {
        let entry = *self.bootstraps.get(usize::from(index))?;
        // Its method, the count of its arguments, and those.
        let copy = self.with_copies(entry, (0..entry.len()).step_by(2).filter(|&at| at != 2))?;
        self.into.bootstrap(copy)
    }

    /// `bytes`, with the constants whose indices are at `places` copied.
    fn with_copies(
        &mut self,
        bytes: &[u8],
        places: impl IntoIterator<Item = usize>,
    ) -> Option<Vec<u8>> {
        let mut out = bytes.to_vec();
        for at in places {
            let copy = self.copy(number(bytes, at)?)?;
            out[at..at + 2].copy_from_slice(&copy.to_be_bytes());
        }
        Some(out)
    }
}

fn number(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}
