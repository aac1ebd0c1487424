//! Follows the operand stack through a method, to name what each store is to: `grid[i][j]`, `p.x`.

use std::collections::HashMap;
use std::rc::Rc;

use super::Type;
use super::listing::{Access, Listing, access, target};
use crate::bytecode::opcodes::*;
use crate::bytecode::view::Instruction;

/// One slot of the stack, and the source text and descriptor of what is in it, if they are known.
#[derive(Clone, Default, PartialEq)]
struct Slot<'a> {
    text: Option<Rc<str>>,
    descriptor: &'a str,
}

/// The name and type of what the field or array store at each offset assigns. An array that has no
/// name, as in an initialiser, has no entry.
pub type Targets = HashMap<usize, (Rc<str>, Type)>;

struct Machine<'a> {
    listing: &'a Listing<'a>,
    stack: Vec<Slot<'a>>,
    targets: Targets,
}

/// Longer texts are of no use as names, and would grow without bound in a long expression.
const LONGEST: usize = 60;
/// Slots further down are forgotten, as each jump keeps a copy of the stack.
const DEEPEST: usize = 64;

pub fn targets(listing: &Listing) -> Targets {
    let mut machine = Machine { listing, stack: Vec::new(), targets: Targets::new() };
    let mut at_jumps: HashMap<_, _> = listing
        .code
        .handlers
        .iter()
        .map(|handler| (handler.target, vec![Slot::default()]))
        .collect();
    let mut falls_through = true;
    for instruction in &listing.code.instructions {
        match at_jumps.remove(&instruction.offset) {
            Some(other) if falls_through => {
                let differing =
                    machine.stack.iter_mut().zip(other).filter(|(one, other)| *one != other);
                differing.for_each(|(slot, _)| *slot = Slot::default());
            }
            Some(other) => machine.stack = other,
            // After a switch, whose cases all start with the stack that it left.
            None => {}
        }
        machine.execute(instruction);
        machine.stack.drain(..machine.stack.len().saturating_sub(DEEPEST));
        if let Some(target) = target(instruction) {
            at_jumps.entry(target).or_insert_with(|| machine.stack.clone());
        }
        falls_through = !matches!(instruction.opcode(), GOTO | GOTO_W | IRETURN..=RETURN | ATHROW);
    }
    machine.targets
}

impl<'a> Machine<'a> {
    /// Takes `count` slots, and returns the lowest.
    fn pop(&mut self, count: usize) -> Slot<'a> {
        self.stack.drain(self.stack.len().saturating_sub(count)..).next().unwrap_or_default()
    }

    fn push(&mut self, slots: usize, text: Option<String>, descriptor: &'a str) {
        let slot =
            Slot { text: text.filter(|text| text.len() <= LONGEST).map(Into::into), descriptor };
        self.stack.extend(std::iter::repeat_n(slot, slots));
    }

    /// Takes an array and an index, and returns the element.
    fn element(&mut self) -> (Option<String>, &'a str) {
        let (index, array) = (self.pop(1), self.pop(1));
        let text =
            array.text.map(|array| format!("{array}[{}]", index.text.as_deref().unwrap_or("…")));
        (text, array.descriptor.strip_prefix('[').unwrap_or_default())
    }

    fn execute(&mut self, instruction: &Instruction) {
        let opcode = instruction.opcode();
        match (opcode, access(instruction)) {
            (_, Some((slot, Access::Load(of)))) => {
                let local = self.listing.local_at(slot, instruction.offset);
                self.push(
                    of.slots(),
                    local.map(|local| local.name.to_owned()),
                    local.map_or("", |local| local.descriptor),
                );
            }
            (_, Some((_, Access::Store(of)))) => drop(self.pop(of.slots())),
            (_, Some((_, Access::Add(_)))) | (CHECKCAST, _) => {}
            (ICONST_M1..=ICONST_5, _) => {
                self.push(1, Some((i32::from(opcode - ICONST_M1) - 1).to_string()), "")
            }
            (BIPUSH, _) => self.push(1, Some((instruction.bytes[1] as i8).to_string()), ""),
            (IALOAD..=SALOAD, _) => {
                let (text, descriptor) = self.element();
                self.push(Type::in_family(opcode - IALOAD).slots(), text, descriptor);
            }
            (IASTORE..=SASTORE, _) => {
                let of = Type::in_family(opcode - IASTORE);
                self.pop(of.slots());
                if let (Some(text), descriptor) = self.element() {
                    // One instruction serves arrays of bytes and of booleans.
                    let of = if of == Type::Int && descriptor == "Z" { Type::Boolean } else { of };
                    self.targets.insert(instruction.offset, (text.into(), of));
                }
            }
            (DUP..=DUP2_X2, _) => {
                let (count, below) =
                    (usize::from((opcode - DUP) / 3 + 1), usize::from((opcode - DUP) % 3));
                let copy = self.stack[self.stack.len().saturating_sub(count)..].to_vec();
                let at = self.stack.len().saturating_sub(count + below);
                self.stack.splice(at..at, copy);
            }
            (IADD..=DREM, _) => {
                let slots = Type::in_family((opcode - IADD) % 4).slots();
                let (right, left) = (self.pop(slots).text, self.pop(slots).text);
                let operator = ['+', '-', '*', '/', '%'][usize::from((opcode - IADD) / 4)];
                // A part that has an operator of its own may need brackets, unless it comes first in a sum.
                let is_plain = |(left, right): &(Rc<str>, Rc<str>)| {
                    !right.contains(' ') && (matches!(operator, '+' | '-') || !left.contains(' '))
                };
                self.push(
                    slots,
                    left.zip(right)
                        .filter(is_plain)
                        .map(|(left, right)| format!("{left} {operator} {right}")),
                    "",
                );
            }
            (ARRAYLENGTH, _) => {
                let array = self.pop(1).text;
                self.push(1, array.map(|array| format!("{array}.length")), "");
            }
            (GETSTATIC..=PUTFIELD, _) => self.field(instruction),
            (INVOKEVIRTUAL..=INVOKEDYNAMIC, _) => {
                let descriptor =
                    self.listing.member(instruction).map_or("()V", |method| method.descriptor);
                let (arguments, result) = slots_of_call(descriptor);
                self.pop(arguments + usize::from(!matches!(opcode, INVOKESTATIC | INVOKEDYNAMIC)));
                self.push(result, None, "");
            }
            _ => {
                let (pops, pushes) = effect(instruction);
                self.pop(pops);
                self.push(pushes, None, "");
            }
        }
    }

    fn field(&mut self, instruction: &Instruction) {
        let Some(field) = self.listing.member(instruction) else { return };
        let (opcode, of) = (instruction.opcode(), Type::of(field.descriptor));
        let is_store = matches!(opcode, PUTSTATIC | PUTFIELD);
        self.pop(if is_store { of.slots() } else { 0 });
        let owner = self.pop(usize::from(matches!(opcode, GETFIELD | PUTFIELD))).text;
        // A name with a `$` is the enclosing object, or a captured variable such as `val$total`.
        let owner = owner.filter(|owner| &**owner != "this" && !owner.contains('$'));
        let name = field.name.strip_prefix("val$").filter(|_| !is_store).unwrap_or(field.name);
        let text = owner.map_or_else(|| name.to_owned(), |owner| format!("{owner}.{name}"));
        if is_store {
            self.targets.insert(instruction.offset, (text.into(), of));
        } else {
            self.push(of.slots(), Some(text), field.descriptor);
        }
    }
}

/// The slots that the arguments in a method's descriptor take, and its result.
fn slots_of_call(descriptor: &str) -> (usize, usize) {
    let (mut rest, result) = descriptor.trim_start_matches('(').split_once(')').unwrap_or_default();
    let mut arguments = 0;
    while !rest.is_empty() {
        arguments += Type::of(rest).slots();
        let element = rest.trim_start_matches('[');
        rest = if element.starts_with('L') {
            element.split_once(';').map_or("", |(_, rest)| rest)
        } else {
            element.get(1..).unwrap_or_default()
        };
    }
    (arguments, if result == "V" { 0 } else { Type::of(result).slots() })
}

/// The slots that any other instruction takes and leaves.
fn effect(instruction: &Instruction) -> (usize, usize) {
    /// From `i2l` to `i2s`, and then the five comparisons.
    #[rustfmt::skip]
    const CONVERSIONS: [(usize, usize); 20] = [
        (1, 2), (1, 1), (1, 2), (2, 1), (2, 1), (2, 2), (1, 1), (1, 2), (1, 2), (2, 1), (2, 2), (2, 1),
        (1, 1), (1, 1), (1, 1), (4, 1), (2, 1), (2, 1), (4, 1), (4, 1),
    ];
    let opcode = instruction.opcode();
    // Among the operators, those for longs and doubles have the odd opcodes.
    let slots = usize::from(opcode % 2) + 1;
    match opcode {
        0x09 | 0x0a | 0x0e | 0x0f | LDC2_W => (0, 2),
        0x01..=LDC_W | NEW => (0, 1),
        SWAP => (2, 2),
        0x74..ISHL => (slots, slots),
        ISHL..=LUSHR => (slots + 1, slots),
        0x7e..=LXOR => (2 * slots, slots),
        I2L..IFEQ => CONVERSIONS[usize::from(opcode - I2L)],
        POP2 | 0x9f..=IF_ACMPNE => (2, 0),
        POP
        | IFEQ..0x9f
        | TABLESWITCH
        | LOOKUPSWITCH
        | ATHROW
        | 0xc2
        | 0xc3
        | IFNULL
        | IFNONNULL => (1, 0),
        IRETURN..RETURN => (Type::in_family(opcode - IRETURN).slots(), 0),
        0xbc | ANEWARRAY | INSTANCEOF => (1, 1),
        MULTIANEWARRAY => (instruction.bytes[3].into(), 1),
        _ => (0, 0),
    }
}
