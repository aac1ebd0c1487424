//! Writes a class file anew, with more constants and with some of its parts replaced.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::insertions::{Insertions, rewritten};
use super::opcodes::{INVOKESTATIC, LDC_W, SIPUSH};
use super::tags::{CLASS, DOUBLE, INTEGER, LONG, METHOD_REF, NAME_AND_TYPE, UTF8};
use super::view::{ATTRIBUTE_HEADER, Attribute, BOOTSTRAPS, ClassView, Code, POOL, span_in};

pub struct Rewriter<'a> {
    view: &'a ClassView<'a>,
    /// How many unused constants come before those that are added.
    gap: u16,
    /// The constants that are added.
    constants: Vec<u8>,
    /// The index of each constant that may be used again, by its bytes.
    indices: HashMap<Cow<'a, [u8]>, u16>,
    /// The calls that have been made so far, of which there are a handful.
    calls: Vec<([&'a str; 3], [u8; 3])>,
    /// The index that the next constant gets, which is also the pool's count.
    next_index: u16,
    pool_end: usize,
    /// All bootstrap methods, and the index of their table's name once one has been added.
    bootstraps: Vec<Cow<'a, [u8]>>,
    bootstraps_name: Option<u16>,
    replaced: Vec<(Range<usize>, Vec<u8>)>,
}

/// How far the adding of constants has got.
#[derive(Clone, Copy)]
pub struct Added {
    first_index: u16,
    next_index: u16,
    bytes: usize,
}

/// The bytes before the pool's count.
const POOL_COUNT: usize = 8;

fn own_count(view: &ClassView) -> u16 {
    u16::from_be_bytes([view.bytes[POOL_COUNT], view.bytes[POOL_COUNT + 1]])
}

impl<'a> Rewriter<'a> {
    pub fn new(view: &'a ClassView<'a>) -> Self {
        Self {
            view,
            gap: 0,
            constants: Vec::new(),
            indices: HashMap::new(),
            calls: Vec::new(),
            next_index: own_count(view),
            pool_end: POOL + view.raw_constants().iter().map(|raw| raw.len()).sum::<usize>(),
            bootstraps: Vec::new(),
            bootstraps_name: None,
            replaced: Vec::new(),
        }
    }

    /// One that leaves `room` for the class's own constants to grow, so that [`Self::resuming`] can.
    pub fn with_room(view: &'a ClassView<'a>, room: u16) -> Self {
        let new = Self::new(view);
        let gap = if new.next_index < u16::MAX / 2 { room } else { 0 };
        Self { gap, next_index: new.next_index + gap, ..new }
    }

    /// One in which the constants that were `added` to an earlier version of the class keep their
    /// indices. `None` if the class's own have grown into them.
    pub fn resuming(view: &'a ClassView<'a>, constants: &[u8], added: Added) -> Option<Self> {
        let new = Self::new(view);
        let gap = added.first_index.checked_sub(new.next_index)?;
        let constants = constants.get(..added.bytes)?.to_vec();
        Some(Self { gap, constants, next_index: added.next_index, ..new })
    }

    pub fn added(&self) -> Added {
        let first_index = own_count(self.view) + self.gap;
        Added { first_index, next_index: self.next_index, bytes: self.constants.len() }
    }

    pub fn added_constants(&self) -> &[u8] {
        &self.constants
    }

    /// One that adds no constant or bootstrap method that the class already has.
    pub fn sharing(view: &'a ClassView<'a>) -> Option<Self> {
        Some(Self {
            indices: view.raw_constants().into_iter().map(Cow::from).zip(0..=u16::MAX).collect(),
            bootstraps: view.raw_bootstraps()?.into_iter().map(Cow::from).collect(),
            ..Self::new(view)
        })
    }

    /// The instruction that calls a static method. `None` if the pool is full.
    pub fn call(
        &mut self,
        class: &'a str,
        method: &'a str,
        descriptor: &'a str,
    ) -> Option<[u8; 3]> {
        let names = [class, method, descriptor];
        if let Some((_, call)) = self.calls.iter().find(|(known, _)| *known == names) {
            return Some(*call);
        }
        let (class, method, descriptor) =
            (self.text(class)?, self.text(method)?, self.text(descriptor)?);
        let class = self.constant([vec![CLASS], numbers([class])].concat())?;
        let member =
            self.constant([vec![NAME_AND_TYPE], numbers([method, descriptor])].concat())?;
        let [high, low] =
            self.constant([vec![METHOD_REF], numbers([class, member])].concat())?.to_be_bytes();
        self.calls.push((names, [INVOKESTATIC, high, low]));
        Some([INVOKESTATIC, high, low])
    }

    /// The instruction that pushes `value`. `None` if the pool is full.
    pub fn push(&mut self, value: i32) -> Option<[u8; 3]> {
        let (opcode, [high, low]) = match i16::try_from(value) {
            Ok(short) => (SIPUSH, short.to_be_bytes()),
            Err(_) => (
                LDC_W,
                self.constant([&[INTEGER], &value.to_be_bytes()[..]].concat())?.to_be_bytes(),
            ),
        };
        Some([opcode, high, low])
    }

    /// Makes the insertions into one of the class's methods. `None` means that it would be too
    /// large, and stays as it is.
    pub fn insert(&mut self, code: &Code, insertions: &Insertions) -> Option<()> {
        rewritten(code, insertions).map(|bytes| self.replace(code.span.clone(), bytes))
    }

    /// Replaces a part of the file that lies after the constants.
    pub fn replace(&mut self, span: Range<usize>, bytes: Vec<u8>) {
        self.replaced.push((span, bytes));
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bootstraps_name.and_then(|name| self.write_bootstraps(name));
        self.replaced.sort_by_key(|(span, _)| span.start);
        let bytes = self.view.bytes;
        let count = self.next_index.to_be_bytes();
        let (own, gap) =
            (&bytes[POOL..self.pool_end], [INTEGER, 0, 0, 0, 0].repeat(self.gap.into()));
        let mut out = [&bytes[..POOL_COUNT], &count, own, &gap, &self.constants].concat();
        let mut from = self.pool_end;
        for (span, code) in self.replaced {
            out.extend(&bytes[from..span.start]);
            out.extend(code);
            from = span.end;
        }
        out.extend(&bytes[from..]);
        out
    }

    /// The index of a name, which must not hold a NUL or a character past U+FFFF.
    pub fn text(&mut self, text: &str) -> Option<u16> {
        let length = u16::try_from(text.len()).ok()?.to_be_bytes();
        self.constant([&[UTF8], &length[..], text.as_bytes()].concat())
    }

    /// The index of the constant with these bytes. `None` if the pool is full.
    pub fn constant(&mut self, entry: Vec<u8>) -> Option<u16> {
        if let Some(index) = self.indices.get(&entry[..]) {
            return Some(*index);
        }
        let index = self.next_index;
        self.next_index =
            index.checked_add(if matches!(entry[0], LONG | DOUBLE) { 2 } else { 1 })?;
        self.constants.extend(&entry);
        self.indices.insert(entry.into(), index);
        Some(index)
    }

    /// The index of the bootstrap method with these bytes, for one made by [`Self::sharing`].
    pub fn bootstrap(&mut self, entry: Vec<u8>) -> Option<u16> {
        let known = self.bootstraps.iter().position(|known| **known == entry);
        if known.is_none() {
            self.bootstraps_name = Some(self.text(BOOTSTRAPS)?);
            self.bootstraps.push(entry.into());
        }
        known.unwrap_or(self.bootstraps.len() - 1).try_into().ok()
    }

    fn write_bootstraps(&mut self, name: u16) -> Option<()> {
        let (bytes, attributes) = (self.view.bytes, self.view.attributes()?);
        let table = [numbers([self.bootstraps.len() as u16]), self.bootstraps.concat()].concat();
        let table = [numbers([name]), sized(&table)].concat();
        let span = |attribute: &Attribute| {
            let content = span_in(bytes, attribute.content);
            content.start - ATTRIBUTE_HEADER..content.end
        };
        if let Some(old) = attributes.iter().find(|attribute| attribute.name == BOOTSTRAPS) {
            self.replace(span(old), table);
        } else {
            let first = attributes.first().map_or(bytes.len(), |first| span(first).start);
            self.replace(
                first - 2..first,
                [numbers([u16::try_from(attributes.len() + 1).ok()?]), table].concat(),
            );
        }
        Some(())
    }
}

pub fn numbers<const N: usize>(numbers: [u16; N]) -> Vec<u8> {
    numbers.into_iter().flat_map(u16::to_be_bytes).collect()
}

/// An attribute's length, then its content.
pub fn sized(content: &[u8]) -> Vec<u8> {
    [&(content.len() as u32).to_be_bytes(), content].concat()
}
