//! The probes for the variables that each step shows.

use std::collections::BTreeSet;

use super::{Prober, local};
use crate::bytecode::opcodes::*;
use crate::bytecode::probes::Type;

impl Prober<'_, '_> {
    /// When stepping, passes every variable that a step shows.
    pub(super) fn variables(&mut self, offset: usize) -> Option<Vec<u8>> {
        let mut code = Vec::new();
        if !self.stepping {
            return Some(code);
        }
        for (name, of, slot) in self.in_scope(offset) {
            if name != "this" || self.has_this(offset) {
                code.extend(self.variable(offset, local(ILOAD, of, slot), &name, of)?);
            }
        }
        // Those of another class could set off its initialiser.
        let mut seen = BTreeSet::new();
        for instruction in self
            .listing
            .code
            .instructions
            .iter()
            .filter(|one| matches!(one.opcode(), GETSTATIC | PUTSTATIC))
        {
            let field = self.listing.member(instruction)?;
            if field.class == self.listing.view.name && seen.insert(field.name) {
                let load = [&[GETSTATIC], &instruction.bytes[1..]].concat();
                code.extend(self.variable(offset, load, field.name, Type::of(field.descriptor))?);
            }
        }
        Some(code)
    }

    /// A constructor may not pass `this` on until it has called another constructor on it.
    fn has_this(&self, offset: usize) -> bool {
        let before = self.listing.code.instructions.iter().take_while(|one| one.offset < offset);
        let mut unbuilt = before.scan(1, |unbuilt, one| {
            let builds = one.opcode() == INVOKESPECIAL
                && self.listing.member(one).is_some_and(|method| method.name == "<init>");
            *unbuilt += i32::from(one.opcode() == NEW) - i32::from(builds);
            Some(*unbuilt)
        });
        self.method.name != "<init>" || unbuilt.any(|unbuilt| unbuilt == 0)
    }
}
