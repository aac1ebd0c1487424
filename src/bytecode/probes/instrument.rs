//! Works out the probes of one method.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use noak::AccessFlags;

use super::listing::{Access, Listing, access, written};
use super::operands::{Targets, targets};
use super::{Kind, MethodName, PROBE, Site, Type};
use crate::bytecode::insertions::{Insertions, rewritten};
use crate::bytecode::opcodes::*;
use crate::bytecode::rewrite::Rewriter;
use crate::bytecode::view::{ClassView, Instruction, Method};
use crate::bytecode::{is_lambda, label};
use crate::program::{Class, Landmarks};

struct Prober<'a, 'b> {
    landmarks: &'a Landmarks,
    method: &'a Method<'a>,
    name: Arc<MethodName>,
    listing: Listing<'a>,
    stepping: bool,
    rewriter: &'b mut Rewriter<'a>,
    sites: &'b mut Vec<Site>,
}

/// The stack that the largest probe takes: two longs and its number.
const STACK: u16 = 5;
/// Probes keep one value at a time in a local of their own.
const LOCALS: u16 = 2;
/// Code that has one of these in a name means to wrap around.
const HASHING: [&str; 6] = ["hash", "seed", "rand", "crc", "checksum", "digest"];

/// One class, and how it is to be probed.
pub struct Subject<'a> {
    pub class: &'a Class,
    pub view: &'a ClassView<'a>,
    pub landmarks: &'a Landmarks,
    /// Every variable is recorded at every line.
    pub stepping: bool,
    /// Its [`declaration_line`].
    pub declaration: Option<u32>,
}

/// The code of the method at `index` with probes, whose sites are added to `sites`. `None` for one
/// that stays as it is: javac wrote it, or it would grow too large.
pub fn instrument<'a>(
    &Subject { class, view, landmarks, stepping, declaration }: &Subject<'a>,
    index: usize,
    rewriter: &mut Rewriter<'a>,
    sites: &mut Vec<Site>,
) -> Option<Vec<u8>> {
    let method = &view.methods[index];
    let code = method.code.as_ref()?;
    let listing = Listing::new(view, code);
    if is_generated(method, &listing, declaration) {
        return None;
    }
    let name = Arc::new(MethodName {
        file: class.source.clone(),
        class: class.name.clone(),
        index,
        name: method.name.to_owned(),
        label: label(&class.name, method.name),
    });
    let first_site = sites.len();
    let insertions =
        Prober { landmarks, method, name, listing, stepping, rewriter, sites }.insertions();
    let probed = insertions.and_then(|insertions| rewritten(code, &insertions));
    if probed.is_none() {
        sites.truncate(first_site);
    }
    probed
}

/// The line that javac gives the members that it writes for a record or an enum.
pub fn declaration_line(view: &ClassView) -> Option<u32> {
    let is_marker = |method: &&Method| match view.parent() {
        "java/lang/Enum" => method.name == "values",
        "java/lang/Record" => {
            method.flags.contains(AccessFlags::FINAL)
                && matches!(method.name, "equals" | "hashCode" | "toString")
        }
        _ => false,
    };
    Some(Listing::new(view, view.methods.iter().find(is_marker)?.code.as_ref()?).line_at(0))
}

fn is_generated(method: &Method, listing: &Listing, declaration: Option<u32>) -> bool {
    let is_default_constructor = method.name == "<init>" && listing.code.instructions.len() == 3;
    listing.view.class.access_flags().contains(AccessFlags::SYNTHETIC)
        || method.flags.contains(AccessFlags::SYNTHETIC) && !is_lambda(method.name)
        || method.name == "<clinit>" && listing.view.parent() == "java/lang/Enum"
        || listing.lines.len() <= 1 && is_default_constructor
        || listing.lines.values().all(|&line| Some(line) == declaration)
}

/// The instruction that loads or stores a local: `family` is the opcode for an `int`.
fn local(family: u8, of: Type, slot: u16) -> Vec<u8> {
    match (family + of.family_index(), slot.to_be_bytes()) {
        (opcode, [0, low]) => vec![opcode, low],
        (opcode, [high, low]) => vec![WIDE, opcode, high, low],
    }
}

fn can_overflow(instruction: &Instruction) -> bool {
    matches!(instruction.opcode(), opcode @ IADD..=LMUL if (opcode - IADD) % 4 < 2)
        || matches!(access(instruction), Some((_, Access::Add(_))))
}

fn duplicate(of: Type) -> Vec<u8> {
    vec![if of.slots() == 2 { DUP2 } else { DUP }]
}

impl Prober<'_, '_> {
    /// `None` if the constant pool is full.
    fn insertions(&mut self) -> Option<Insertions> {
        let code = self.listing.code;
        let mut all = Insertions {
            entry: self.entry()?,
            stack: STACK,
            locals: LOCALS,
            ..Insertions::default()
        };
        let stores =
            |one: &Instruction| matches!(one.opcode(), IASTORE..=SASTORE | PUTFIELD | PUTSTATIC);
        let targets = if code.instructions.iter().any(stores) {
            targets(&self.listing)
        } else {
            Targets::new()
        };
        // A loop that shares its line with other code has no entry of its own in the line table.
        let bare_loops = self
            .listing
            .loops()
            .filter(|turn| self.listing.lines.range(turn.clone()).next().is_none());
        let starts: BTreeSet<_> =
            self.listing.lines.keys().copied().chain(bare_loops.map(|turn| turn.start)).collect();
        let hashing = OnceCell::new();
        for (index, instruction) in code.instructions.iter().enumerate() {
            let (offset, mut before, mut after) = (instruction.offset, Vec::new(), Vec::new());
            if self.stepping && code.handlers.iter().any(|handler| handler.target == offset) {
                before.extend(self.at(offset, Kind::Caught)?);
            }
            if starts.contains(&offset) {
                before.extend([self.variables(offset)?, self.at(offset, Kind::Line)?].concat());
            }
            if can_overflow(instruction)
                && !hashing
                    .get_or_init(|| self.hashing_lines())
                    .contains(&self.listing.line_at(offset))
            {
                before.extend(self.arithmetic(instruction)?);
            }
            self.effects(&code.instructions[index..], &targets, &mut before, &mut after)?;
            all.before.extend((!before.is_empty()).then_some((offset, before)));
            all.after.extend((!after.is_empty()).then_some((offset, after)));
        }
        Some(all)
    }

    fn call_on(
        &mut self,
        line: u32,
        offset: usize,
        kind: Kind,
        probe: &'static str,
        descriptor: &'static str,
    ) -> Option<Vec<u8>> {
        let number = self.sites.len().try_into().ok()?;
        self.sites.push(Site { line, method: self.name.clone(), offset: offset as u32, kind });
        Some([self.rewriter.push(number)?, self.rewriter.call(PROBE, probe, descriptor)?].concat())
    }

    fn call(
        &mut self,
        offset: usize,
        kind: Kind,
        probe: &'static str,
        descriptor: &'static str,
    ) -> Option<Vec<u8>> {
        self.call_on(self.listing.line_at(offset), offset, kind, probe, descriptor)
    }

    fn at(&mut self, offset: usize, kind: Kind) -> Option<Vec<u8>> {
        self.call(offset, kind, "at", "(I)V")
    }

    /// Passes the value that `load` puts on the stack to a site of `kind`.
    fn pass_on(
        &mut self,
        line: u32,
        offset: usize,
        load: Vec<u8>,
        of: Type,
        kind: Kind,
    ) -> Option<Vec<u8>> {
        let (widen, descriptor) = match of {
            Type::Boolean | Type::Char | Type::Int => (Some(I2L), "(JI)V"),
            Type::Long => (None, "(JI)V"),
            Type::Float => (Some(F2D), "(DI)V"),
            Type::Double => (None, "(DI)V"),
            Type::Object => (None, "(Ljava/lang/Object;I)V"),
        };
        let probe = if of == Type::Object && matches!(kind, Kind::Variable { .. }) {
            "variable"
        } else {
            "value"
        };
        Some(
            load.into_iter()
                .chain(widen)
                .chain(self.call_on(line, offset, kind, probe, descriptor)?)
                .collect(),
        )
    }

    fn value(&mut self, offset: usize, load: Vec<u8>, name: &str, of: Type) -> Option<Vec<u8>> {
        let Some(name) = written(name) else { return Some(Vec::new()) };
        let kind = Kind::Value { name: name.to_owned(), of, parameter: false };
        self.pass_on(self.listing.line_at(offset), offset, load, of, kind)
    }

    fn variable(&mut self, offset: usize, load: Vec<u8>, name: &str, of: Type) -> Option<Vec<u8>> {
        let Some(name) = written(name).filter(|name| !name.is_empty()) else {
            return Some(Vec::new());
        };
        self.pass_on(
            self.listing.line_at(offset),
            offset,
            load,
            of,
            Kind::Variable { name: name.to_owned(), of },
        )
    }

    /// Each local in scope at `offset`: its name, type and slot.
    fn in_scope(&self, offset: usize) -> Vec<(String, Type, u16)> {
        let locals = self.listing.locals.iter().filter(|local| local.scope.contains(&offset));
        locals
            .map(|local| (local.name.to_owned(), Type::of(local.descriptor), local.slot))
            .collect()
    }

    fn entry(&mut self) -> Option<Vec<u8>> {
        let first = self.listing.line_at(0);
        let line = self.landmarks.header(self.method.name, first).unwrap_or(first);
        let mut code = self.call_on(line, 0, Kind::Entry, "at", "(I)V")?;
        for (name, of, slot) in self.in_scope(0) {
            if let Some(name) =
                written(&name).filter(|name| *name != "this" && self.method.name != "main")
            {
                let kind = Kind::Value { name: name.to_owned(), of, parameter: true };
                code.extend(self.pass_on(line, 0, local(ILOAD, of, slot), of, kind)?);
            }
        }
        Some(code)
    }

    /// When stepping, passes every variable that a step shows.
    fn variables(&mut self, offset: usize) -> Option<Vec<u8>> {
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

    /// The lines on which overflow is meant, going by their names and their operations.
    fn hashing_lines(&self) -> BTreeSet<u32> {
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
    fn arithmetic(&mut self, instruction: &Instruction) -> Option<Vec<u8>> {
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

    /// Probes what the first instruction of `rest` assigns, returns, compares or reads.
    fn effects(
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
