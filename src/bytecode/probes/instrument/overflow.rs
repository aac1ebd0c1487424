//! The probes for arithmetic that may overflow without being meant to.

use std::collections::BTreeSet;

use super::{Prober, duplicate, local};
use crate::bytecode::opcodes::*;
use crate::bytecode::probes::listing::{Access, access};
use crate::bytecode::probes::{Kind, Type};
use crate::bytecode::view::Instruction;

/// Code that has one of these in a name means to wrap around.
const HASHING: [&str; 6] = ["hash", "seed", "rand", "crc", "checksum", "digest"];

pub(super) fn can_overflow(instruction: &Instruction) -> bool {
    matches!(instruction.opcode(), opcode @ IADD..=LMUL if (opcode - IADD) % 4 < 2)
        || matches!(access(instruction), Some((_, Access::Add(_))))
}

impl Prober<'_, '_> {
    /// The lines on which overflow is meant, going by their names and their operations.
    pub(super) fn hashing_lines(&self) -> BTreeSet<u32> {
        let is_hashing = |name: &str| {
            let has = |word: &&str| {
                name.as_bytes()
                    .windows(word.len())
                    .any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
            };
            name == "h" || HASHING.iter().any(has)
        };
        let whole_method = is_hashing(self.method.name);
        let suggests_it = |one: &&Instruction| {
            let variable = access(one)
                .and_then(|(slot, _)| self.listing.local_at(slot, one.offset + one.bytes.len()));
            whole_method
                || matches!(*one.bytes, [BIPUSH, 31] | [IXOR | LXOR | ISHL..=LUSHR])
                || variable.is_some_and(|variable| is_hashing(variable.name))
                || self
                    .listing
                    .member(one)
                    .is_some_and(|member| member.name != "random" && is_hashing(member.name))
        };
        self.listing
            .code
            .instructions
            .iter()
            .filter(suggests_it)
            .map(|one| self.listing.line_at(one.offset))
            .collect()
    }

    /// Passes the operands of an operation that [`can_overflow`].
    pub(super) fn arithmetic(&mut self, instruction: &Instruction) -> Option<Vec<u8>> {
        let spare = self.listing.code.max_locals;
        let (operator, is_long, before, after) = match (instruction.opcode(), access(instruction)) {
            (_, Some((slot, Access::Add(by)))) => (
                '+',
                false,
                [
                    local(ILOAD, Type::Int, slot),
                    vec![I2L],
                    self.rewriter.push(by.into())?.into(),
                    vec![I2L],
                ]
                .concat(),
                Vec::new(),
            ),
            (opcode, _) => {
                let of = Type::in_family((opcode - IADD) % 4);
                let widen = if of == Type::Int { vec![I2L] } else { Vec::new() };
                let right = local(ILOAD, of, spare);
                let before =
                    [local(ISTORE, of, spare), duplicate(of), widen.clone(), right.clone(), widen]
                        .concat();
                (['+', '-', '*'][usize::from((opcode - IADD) / 4)], of == Type::Long, before, right)
            }
        };
        Some(
            [
                before,
                self.call(
                    instruction.offset,
                    Kind::Arithmetic { operator, is_long },
                    "operands",
                    "(JJI)V",
                )?,
                after,
            ]
            .concat(),
        )
    }
}
