//! The probes for what one instruction assigns, returns, compares or reads.

use super::{Prober, duplicate, local};
use crate::bytecode::opcodes::*;
use crate::bytecode::probes::listing::{Access, access};
use crate::bytecode::probes::operands::Targets;
use crate::bytecode::probes::{Kind, Type};
use crate::bytecode::view::Instruction;

impl Prober<'_, '_> {
    /// Probes what the first instruction of `rest` assigns, returns, compares or reads.
    pub(super) fn effects(
        &mut self,
        rest: &[Instruction],
        targets: &Targets,
        before: &mut Vec<u8>,
        after: &mut Vec<u8>,
    ) -> Option<()> {
        let (instruction, spare) = (&rest[0], self.listing.code.max_locals);
        let offset = instruction.offset;
        match (instruction.opcode(), access(instruction), targets.get(&offset)) {
            (_, Some((slot, how @ (Access::Store(_) | Access::Add(_)))), _) => {
                if let Some((name, of)) = self.assigned(rest, slot, how) {
                    after.extend(self.value(offset, local(ILOAD, of, slot), &name, of)?);
                }
            }
            // The value is kept aside and passed afterwards, as the store may throw.
            (_, _, Some((name, of))) => {
                before.extend([duplicate(*of), local(ISTORE, *of, spare)].concat());
                after.extend(self.value(offset, local(ILOAD, *of, spare), name, *of)?);
            }
            (opcode @ IRETURN..=RETURN, ..) => {
                let of = Type::of(self.method.descriptor.rsplit(')').next()?);
                if opcode != RETURN {
                    before.extend(self.value(offset, duplicate(of), "return", of)?);
                }
                if self.stepping && opcode != RETURN {
                    before.extend(
                        [
                            self.variables(offset)?,
                            self.variable(offset, duplicate(of), "return", of)?,
                        ]
                        .concat(),
                    );
                }
                if self.stepping {
                    before.extend(self.at(offset, Kind::Exit { shown: opcode != RETURN })?);
                }
            }
            (IF_ACMPEQ | IF_ACMPNE, ..) => {
                before.push(DUP2);
                before.extend(self.call(
                    offset,
                    Kind::Compared,
                    "compared",
                    "(Ljava/lang/Object;Ljava/lang/Object;I)V",
                )?);
            }
            (INVOKEVIRTUAL, ..) => match self
                .listing
                .member(instruction)
                .filter(|method| method.class == "java/util/Scanner")
            {
                Some(method) if method.name == "nextLine" => {
                    let kind = Kind::LineRead { used: rest.get(1)?.opcode() != POP };
                    after.extend(self.pass_on(
                        self.listing.line_at(offset),
                        offset,
                        vec![DUP],
                        Type::Object,
                        kind,
                    )?);
                }
                Some(method) if method.name.starts_with("next") => {
                    after.extend(self.at(offset, Kind::TokenRead)?)
                }
                _ => {}
            },
            _ => {}
        }
        Some(())
    }

    /// The name and type of the local that the first instruction of `rest` assigns.
    fn assigned(&self, rest: &[Instruction], slot: u16, how: Access) -> Option<(String, Type)> {
        let (offset, next) = (rest[0].offset, rest.get(1)?.offset);
        let stored = if let Access::Store(of) = how { of } else { Type::Int };
        let fits = |of: Type| of.family_index() == stored.family_index();
        if let Some(local) =
            self.listing.local_at(slot, offset).or_else(|| self.listing.local_at(slot, next))
        {
            return Some((local.name.to_owned(), Type::of(local.descriptor)))
                .filter(|(_, of)| fits(*of));
        }
        // javac names no variable that ends with the statement that assigns it. Unlike its own
        // temporary ones, such a variable is never read.
        let Access::Store(_) = how else { return None };
        let next_use = rest[1..].iter().filter_map(access).find(|(other, _)| *other == slot);
        let last = self.landmarks.last_assignment(self.listing.line_at(offset))?;
        let of = last
            .descriptor
            .map(|descriptor| Type::of(&descriptor.to_string()))
            .filter(|of| fits(*of));
        next_use
            .is_none_or(|(_, how)| matches!(how, Access::Store(_)))
            .then(|| (last.name.clone(), of.unwrap_or(stored)))
    }
}
