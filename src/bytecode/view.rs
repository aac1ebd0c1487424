//! A class file's methods and their instructions, as slices of its bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use noak::AccessFlags;
use noak::reader::{self, AttributeContent, cpool};

use super::{DecodeError, name};

pub struct ClassView<'a> {
    pub bytes: &'a [u8],
    pub class: reader::Class<'a>,
    /// As in `java/lang/String`.
    pub name: &'a str,
    pub methods: Vec<Method<'a>>,
}

pub struct Method<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    pub flags: AccessFlags,
    pub code: Option<Code<'a>>,
    pub attributes: Vec<Attribute<'a>>,
}

pub struct Code<'a> {
    /// Where the `Code` attribute's length and contents are in the file.
    pub span: Range<usize>,
    pub max_stack: u16,
    pub max_locals: u16,
    pub instructions: Vec<Instruction<'a>>,
    pub handlers: Vec<Handler>,
    pub attributes: Vec<Attribute<'a>>,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub offset: usize,
    /// Never empty: the opcode, then its operands.
    pub bytes: &'a [u8],
}

pub struct Handler {
    pub covers: Range<usize>,
    pub target: usize,
    /// The index of the class that it catches, or 0 for any.
    pub catches: u16,
}

pub struct Attribute<'a> {
    pub name_index: u16,
    pub name: &'a str,
    pub content: &'a [u8],
}

pub const BOOTSTRAPS: &str = "BootstrapMethods";
/// The bytes of a `Code` attribute before its instructions.
const CODE_HEADER: usize = 8;
/// The bytes of an attribute before its content, and of a method before its attributes.
pub const ATTRIBUTE_HEADER: usize = 6;
const METHOD_HEADER: usize = 8;
/// The bytes of a class file before its constants.
pub const POOL: usize = 10;

impl<'a> ClassView<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let class = reader::Class::new(bytes)?;
        let pool = class.pool();
        let mut methods = Vec::new();
        for method in class.methods() {
            let method = method?;
            let mut code = None;
            for attribute in method.attributes() {
                let attribute = attribute?;
                if name(pool.retrieve(attribute.name())?) == "Code"
                    && let AttributeContent::Code(read) = attribute.read_content(pool)?
                {
                    code = Some(Code::new(bytes, attribute.content(), &read, pool)?);
                }
            }
            let (method_name, descriptor) =
                (pool.retrieve(method.name())?, pool.retrieve(method.descriptor())?);
            methods.push(Method {
                name: name(method_name),
                descriptor: name(descriptor),
                flags: method.access_flags(),
                code,
                attributes: Attribute::all(method.attributes(), pool)?,
            });
        }
        Ok(Self { bytes, name: name(pool.retrieve(class.this_class())?.name), class, methods })
    }

    /// Its superclass, named as it is.
    pub fn parent(&self) -> &'a str {
        let parent =
            self.class.super_class().and_then(|parent| self.class.pool().retrieve(parent).ok());
        parent.map_or("", |parent| name(parent.name))
    }

    pub fn constant(&self, index: u16) -> Result<&cpool::Item<'a>, DecodeError> {
        self.class.pool().get(cpool::Index::new(index)?)
    }

    /// The bytes of each constant by its index. Those of an index that is not used are empty.
    pub fn raw_constants(&self) -> Vec<&'a [u8]> {
        use cpool::Item;
        let (mut constants, mut at) = (vec![&self.bytes[..0]], POOL);
        for item in self.class.pool().iter() {
            let size = match item {
                Item::Utf8(text) => 3 + text.content.len(),
                Item::Long(_) | Item::Double(_) => 9,
                Item::MethodHandle(_) => 4,
                Item::Class(_)
                | Item::String(_)
                | Item::MethodType(_)
                | Item::Module(_)
                | Item::Package(_) => 3,
                _ => 5,
            };
            constants.push(&self.bytes[at..at + size]);
            constants.extend(
                matches!(item, Item::Long(_) | Item::Double(_)).then_some(&self.bytes[..0]),
            );
            at += size;
        }
        constants
    }

    pub fn attributes(&self) -> Option<Vec<Attribute<'a>>> {
        Attribute::all(self.class.attributes(), self.class.pool()).ok()
    }

    /// Those of each of its fields.
    pub fn field_attributes(&self) -> Option<Vec<Vec<Attribute<'a>>>> {
        let fields = self.class.fields().into_iter();
        fields.map(|it| Attribute::all(it.ok()?.attributes(), self.class.pool()).ok()).collect()
    }

    /// The bytes of each bootstrap method: its handle, the count of its arguments, and those.
    pub fn raw_bootstraps(&self) -> Option<Vec<&'a [u8]>> {
        let table = self.attributes()?.into_iter().find(|one| one.name == BOOTSTRAPS);
        let (mut rest, mut bootstraps) =
            (table.and_then(|it| it.content.get(2..)).unwrap_or_default(), Vec::new());
        while let [_, _, high, low, ..] = *rest {
            bootstraps
                .push(rest.split_off(..4 + 2 * usize::from(u16::from_be_bytes([high, low])))?);
        }
        Some(bootstraps)
    }

    /// Where a method that has attributes is in the file.
    pub fn span_of(&self, method: &Method) -> Option<Range<usize>> {
        let span = |attribute: &Attribute| span_in(self.bytes, attribute.content);
        let start = span(method.attributes.first()?).start - ATTRIBUTE_HEADER - METHOD_HEADER;
        Some(start..span(method.attributes.last()?).end)
    }
}

/// The indices of the handle and the arguments in one of [`ClassView::raw_bootstraps`].
pub fn bootstrap_constants(raw: &[u8]) -> impl Iterator<Item = u16> {
    let numbers = raw.as_chunks().0.iter().copied().map(u16::from_be_bytes);
    numbers.enumerate().filter(|(at, _)| *at != 1).map(|(_, index)| index)
}

/// Where `part`, a slice of `file`, is in it.
pub fn span_in(file: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - file.as_ptr().addr();
    start..start + part.len()
}

impl<'a> Code<'a> {
    /// The line that starts at each offset.
    pub fn lines(&self) -> BTreeMap<usize, u32> {
        self.entries("LineNumberTable").map(|[offset, line]| (offset.into(), line.into())).collect()
    }

    /// The entries of its tables of this name.
    pub fn entries<const N: usize>(&self, name: &str) -> impl Iterator<Item = [u16; N]> {
        self.attributes.iter().filter(move |table| table.name == name).flat_map(Attribute::entries)
    }

    fn new(
        file: &[u8],
        content: &'a [u8],
        read: &reader::attributes::Code<'a>,
        pool: &cpool::ConstantPool<'a>,
    ) -> Result<Self, DecodeError> {
        // The decoder has checked that the length is there, and that as many bytes follow.
        let length = u32::from_be_bytes([content[4], content[5], content[6], content[7]]) as usize;
        let code = &content[CODE_HEADER..CODE_HEADER + length];
        let starts =
            read.raw_instructions().map(|instruction| Ok(instruction?.0.as_u32() as usize));
        let bounds = starts.chain([Ok(length)]).collect::<Result<Vec<_>, DecodeError>>()?;
        let handler = |handler: reader::attributes::ExceptionHandler| Handler {
            covers: handler.start().as_u32() as usize..handler.end().as_u32() as usize,
            target: handler.handler().as_u32() as usize,
            catches: handler.catch_type().map_or(0, cpool::Index::as_u16),
        };
        let Range { start, end } = span_in(file, content);
        Ok(Self {
            span: start - 4..end,
            max_stack: read.max_stack(),
            max_locals: read.max_locals(),
            instructions: bounds
                .array_windows()
                .map(|&[offset, end]| Instruction { offset, bytes: &code[offset..end] })
                .collect(),
            handlers: read.exception_handlers().map(handler).collect(),
            attributes: Attribute::all(read.attributes(), pool)?,
        })
    }
}

impl<'a> Attribute<'a> {
    fn all(
        attributes: impl IntoIterator<Item = Result<reader::Attribute<'a>, DecodeError>>,
        pool: &cpool::ConstantPool<'a>,
    ) -> Result<Vec<Self>, DecodeError> {
        let read = |attribute: reader::Attribute<'a>| {
            let index = attribute.name();
            Ok(Self {
                name_index: index.as_u16(),
                name: name(pool.retrieve(index)?),
                content: attribute.content(),
            })
        };
        attributes.into_iter().map(|attribute| read(attribute?)).collect()
    }

    /// The entries of a table such as `LineNumberTable`, each of `N` 16-bit numbers.
    pub fn entries<const N: usize>(&self) -> impl Iterator<Item = [u16; N]> {
        let entries = self.content.get(2..).unwrap_or_default().chunks_exact(2 * N);
        entries.map(|entry| {
            std::array::from_fn(|at| u16::from_be_bytes([entry[2 * at], entry[2 * at + 1]]))
        })
    }
}

impl Instruction<'_> {
    pub fn opcode(&self) -> u8 {
        self.bytes[0]
    }

    /// The index of the constant that it uses, if it uses one.
    pub fn constant(&self) -> Option<u16> {
        use super::opcodes::*;
        match *self.bytes {
            [LDC, index] => Some(index.into()),
            [
                LDC_W
                | LDC2_W
                | GETSTATIC..=NEW
                | ANEWARRAY
                | CHECKCAST
                | INSTANCEOF
                | MULTIANEWARRAY,
                high,
                low,
                ..,
            ] => Some(u16::from_be_bytes([high, low])),
            _ => None,
        }
    }
}
