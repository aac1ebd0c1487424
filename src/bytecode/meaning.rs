//! A class's members with their constants spelt out, so that two compiles can be compared even
//! though one edit renumbers the whole constant pool.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Write;

use noak::AccessFlags;
use noak::reader::attributes::ConstantValue;
use noak::reader::cpool::Item;

use super::heading::parents;
use super::opcodes::{IRETURN, LDC, RETURN};
use super::view::{Attribute, ClassView, Code, bootstrap_constants};
use super::{DEEPEST_CONSTANT, name};

pub struct Meaning<'a> {
    /// Its flags and supertypes.
    pub head: String,
    /// Each field's name, with its flags and type, in order.
    pub fields: Vec<(&'a str, (AccessFlags, &'a str))>,
    /// The value of each field that is a compile-time constant.
    pub constants: BTreeMap<&'a str, String>,
    /// By name and descriptor.
    pub methods: BTreeMap<(&'a str, &'a str), Body>,
    /// The annotations that a program can read: the class's own, and then each field's.
    pub annotations: Vec<String>,
}

#[derive(PartialEq)]
pub struct Body {
    pub flags: u16,
    /// Its instructions and handlers. Each name in it stands between two spaces.
    pub code: String,
    pub can_return: bool,
    pub annotations: String,
}

struct Speller<'a> {
    view: &'a ClassView<'a>,
    bootstraps: Vec<&'a [u8]>,
    /// How many more bytes may be spelt.
    room: Cell<usize>,
}

/// How many times its own size a class may take when spelt out. Only a malformed one needs more.
const GROWTH: usize = 256;
const DEEPEST_ANNOTATION: u32 = 64;

impl<'a> Meaning<'a> {
    /// `None` for a class that is malformed.
    pub fn of(view: &'a ClassView<'a>) -> Option<Self> {
        let (class, pool) = (&view.class, view.class.pool());
        let room = Cell::new(GROWTH * view.bytes.len());
        let speller = Speller { view, bootstraps: view.raw_bootstraps()?, room };
        let head = format!("{:?} {:?}", class.access_flags(), parents(class).ok()?);
        let (mut fields, mut constants) = (Vec::new(), BTreeMap::new());
        for field in class.fields() {
            let field = field.ok()?;
            let [field_name, descriptor] =
                [field.name(), field.descriptor()].map(|text| pool.retrieve(text).ok().map(name));
            fields.push((field_name?, (field.access_flags(), descriptor?)));
            if let Some(value) = field.attributes().find_attribute::<ConstantValue>(pool).ok()? {
                speller.spell(
                    value.value().as_u16(),
                    0,
                    constants.entry(field_name?).or_default(),
                )?;
            }
        }
        let mut methods = BTreeMap::new();
        for method in &view.methods {
            let code =
                method.code.as_ref().map_or(Some(String::new()), |code| speller.code(code))?;
            let mut instructions = method.code.iter().flat_map(|code| &code.instructions);
            let can_return =
                instructions.any(|instruction| (IRETURN..=RETURN).contains(&instruction.opcode()));
            let annotations = speller.annotations(&method.attributes)?;
            methods.insert(
                (method.name, method.descriptor),
                Body { flags: method.flags.bits(), code, can_return, annotations },
            );
        }
        let annotated = [view.attributes()?].into_iter().chain(view.field_attributes()?);
        let annotations = annotated.map(|all| speller.annotations(&all)).collect::<Option<_>>()?;
        Some(Self { head, fields, constants, methods, annotations })
    }
}

impl Speller<'_> {
    fn code(&self, code: &Code) -> Option<String> {
        let mut out = String::new();
        for instruction in &code.instructions {
            let index_bytes = match instruction.constant() {
                Some(index) => {
                    self.spell(index, 0, &mut out)?;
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
                self.spell(handler.catches, 0, &mut out)?;
            }
        }
        Some(out)
    }

    fn annotations(&self, attributes: &[Attribute]) -> Option<String> {
        let mut out = String::new();
        for Attribute { name, content, .. } in attributes {
            let rest = &mut &content[..];
            let lists = match *name {
                "RuntimeVisibleAnnotations" => 1,
                "RuntimeVisibleParameterAnnotations" => *rest.split_off_first()?,
                "AnnotationDefault" => {
                    self.element(*rest.split_off_first()?, rest, 0, &mut out)?;
                    0
                }
                _ => 0,
            };
            for _ in 0..lists {
                (0..number(rest)?).try_for_each(|_| self.element(b'@', rest, 0, &mut out))?;
                out.push(';');
            }
        }
        Some(out)
    }

    /// Takes an annotation, or a value in one, of the kind that `tag` names off `rest`.
    fn element(&self, tag: u8, rest: &mut &[u8], depth: u32, out: &mut String) -> Option<()> {
        let depth = Some(depth + 1).filter(|depth| *depth <= DEEPEST_ANNOTATION)?;
        let constants = match tag {
            b'[' => 0,
            b'e' => 2,
            _ => 1,
        };
        (0..constants).try_for_each(|_| self.spell(number(rest)?, 0, out))?;
        for _ in 0..if matches!(tag, b'@' | b'[') { number(rest)? } else { 0 } {
            if tag == b'@' {
                self.spell(number(rest)?, 0, out)?;
            }
            self.element(*rest.split_off_first()?, rest, depth, out)?;
        }
        out.push(tag.into());
        Some(())
    }

    fn spell(&self, index: u16, depth: u32, out: &mut String) -> Option<()> {
        let bootstrap = |index: u16, member: u16| {
            let raw = self.bootstraps.get(usize::from(index)).copied().unwrap_or_default();
            bootstrap_constants(raw).chain([member]).collect()
        };
        let (own, parts): (String, Vec<u16>) = match self.view.constant(index).ok()? {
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
        self.room.set(self.room.get().checked_sub(own.len() + "()".len())?);
        let _ = write!(out, "({own}");
        let depth = Some(depth + 1).filter(|depth| *depth <= DEEPEST_CONSTANT)?;
        parts.into_iter().try_for_each(|part| self.spell(part, depth, out))?;
        out.push(')');
        Some(())
    }
}

fn number(rest: &mut &[u8]) -> Option<u16> {
    rest.split_off(..2)?.try_into().ok().map(u16::from_be_bytes)
}
