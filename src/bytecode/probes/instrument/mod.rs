//! Works out the probes of one method.

mod effects;
mod overflow;
mod steps;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use noak::AccessFlags;

use self::overflow::can_overflow;
use super::listing::{Listing, written};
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
}
