//! A class's members with their constants spelt out, so that two compiles can be compared even
//! though one edit renumbers the whole constant pool.

use std::collections::BTreeMap;
use std::fmt::Write;

use noak::reader::attributes::ConstantValue;
use noak::reader::cpool::Item;

use super::opcodes::{IRETURN, LDC, RETURN};
use super::view::{ClassView, Code};
use super::{DecodeError, name};

pub struct Meaning<'a> {
    /// Its flags and supertypes.
    pub head: String,
    /// Each field's name, with its flags and type, in order.
    pub fields: Vec<(&'a str, String)>,
    /// The value of each field that is a compile-time constant.
    pub constants: BTreeMap<&'a str, String>,
    /// By name and descriptor.
    pub methods: BTreeMap<(&'a str, &'a str), Body>,
}

#[derive(PartialEq)]
pub struct Body {
    pub flags: u16,
    /// Its instructions and handlers. Each name in it stands between two spaces.
    pub code: String,
    pub can_return: bool,
}

struct Speller<'a> {
    view: &'a ClassView<'a>,
    /// The method and arguments of each `invokedynamic`'s bootstrap.
    bootstraps: Vec<Vec<u16>>,
}

/// How deep constants may refer to others. Only a malformed class goes deeper.
const DEPTH: u32 = 12;

impl<'a> Meaning<'a> {
    pub fn of(view: &'a ClassView<'a>) -> Result<Self, DecodeError> {
        let (class, pool) = (&view.class, view.class.pool());
        let speller = Speller::new(view);
        let mut head = format!("{:?}", class.access_flags());
        for parent in class.super_class().map(Ok).into_iter().chain(class.interfaces()) {
            speller.spell(parent?.as_u16(), DEPTH, &mut head)?;
        }
        let (mut fields, mut constants) = (Vec::new(), BTreeMap::new());
        for field in class.fields() {
            let field = field?;
            let field_name = name(pool.retrieve(field.name())?);
            fields.push((
                field_name,
                format!("{:?} {}", field.access_flags(), name(pool.retrieve(field.descriptor())?)),
            ));
            if let Some(value) = field.attributes().find_attribute::<ConstantValue>(pool)? {
                speller.spell(
                    value.value().as_u16(),
                    DEPTH,
                    constants.entry(field_name).or_default(),
                )?;
            }
        }
        let mut methods = BTreeMap::new();
        for method in &view.methods {
            let code = method
                .code
                .as_ref()
                .map(|code| speller.code(code))
                .transpose()?
                .unwrap_or_default();
            let mut instructions = method.code.iter().flat_map(|code| &code.instructions);
            let can_return =
                instructions.any(|instruction| (IRETURN..=RETURN).contains(&instruction.opcode()));
            methods.insert(
                (method.name, method.descriptor),
                Body { flags: method.flags.bits(), code, can_return },
            );
        }
        Ok(Self { head, fields, constants, methods })
    }
}

impl<'a> Speller<'a> {
    fn new(view: &'a ClassView<'a>) -> Self {
        // Its method, the count of its arguments, and those.
        let indices = |raw: &[u8]| {
            let numbers = raw.as_chunks().0.iter().copied().map(u16::from_be_bytes);
            numbers.enumerate().filter(|(at, _)| *at != 1).map(|(_, index)| index).collect()
        };
        let bootstraps = view.raw_bootstraps().into_iter().flatten().map(indices).collect();
        Self { view, bootstraps }
    }

    fn code(&self, code: &Code) -> Result<String, DecodeError> {
        let mut out = String::new();
        for instruction in &code.instructions {
            let index_bytes = match instruction.constant() {
                Some(index) => {
                    self.spell(index, DEPTH, &mut out)?;
                    if instruction.opcode() == LDC { 1 } else { 2 }
                }
                None => 0,
            };
            let _ =
                write!(out, "{}{:?}", instruction.opcode(), &instruction.bytes[1 + index_bytes..]);
        }
        for handler in &code.handlers {
            let _ = write!(out, "{:?}{}", handler.covers, handler.target);
            if handler.catches != 0 {
                self.spell(handler.catches, DEPTH, &mut out)?;
            }
        }
        Ok(out)
    }

    fn spell(&self, index: u16, depth: u32, out: &mut String) -> Result<(), DecodeError> {
        let bootstrap = |index: u16, member: u16| {
            self.bootstraps
                .get(usize::from(index))
                .into_iter()
                .flatten()
                .copied()
                .chain([member])
                .collect()
        };
        let (own, parts): (String, Vec<u16>) = match self.view.constant(index)? {
            Item::Utf8(text) => (
                format!("{} {} ", text.content.len(), text.content.as_bytes().escape_ascii()),
                vec![],
            ),
            Item::Integer(number) => (format!("I{}", number.value), vec![]),
            Item::Long(number) => (format!("J{}", number.value), vec![]),
            Item::Float(number) => (format!("F{}", number.value.to_bits()), vec![]),
            Item::Double(number) => (format!("D{}", number.value.to_bits()), vec![]),
            Item::Class(class) => ("class".into(), vec![class.name.as_u16()]),
            Item::String(string) => ("string".into(), vec![string.string.as_u16()]),
            Item::MethodType(kind) => ("type".into(), vec![kind.descriptor.as_u16()]),
            Item::NameAndType(pair) => {
                (String::new(), vec![pair.name.as_u16(), pair.descriptor.as_u16()])
            }
            Item::FieldRef(it) => {
                (String::new(), vec![it.class.as_u16(), it.name_and_type.as_u16()])
            }
            Item::MethodRef(it) => {
                (String::new(), vec![it.class.as_u16(), it.name_and_type.as_u16()])
            }
            Item::InterfaceMethodRef(it) => {
                (String::new(), vec![it.class.as_u16(), it.name_and_type.as_u16()])
            }
            Item::MethodHandle(handle) => {
                (format!("{:?}", handle.kind), vec![handle.reference.as_u16()])
            }
            Item::Dynamic(it) => {
                (String::new(), bootstrap(it.bootstrap_method_attr, it.name_and_type.as_u16()))
            }
            Item::InvokeDynamic(it) => {
                (String::new(), bootstrap(it.bootstrap_method_attr, it.name_and_type.as_u16()))
            }
            Item::Module(_) | Item::Package(_) => Default::default(),
        };
        let _ = write!(out, "({own}");
        parts
            .into_iter()
            .filter(|_| depth > 0)
            .try_for_each(|part| self.spell(part, depth - 1, out))?;
        out.push(')');
        Ok(())
    }
}
