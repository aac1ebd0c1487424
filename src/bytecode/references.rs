//! What a class uses, as its constant pool says.

use noak::reader::Class;
use noak::reader::cpool::{self, ConstantPool, Index, Item};

use super::tags::METHOD_REF;
use super::view::ClassView;
use super::{DecodeError, name};

/// A class, or one of its fields or methods. Class names are spelt as in `java/lang/String`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    pub class: &'a str,
    pub member: Option<&'a str>,
}

pub fn references(bytes: &[u8]) -> Result<Vec<Reference<'_>>, DecodeError> {
    let class = Class::new(bytes)?;
    let pool = class.pool();
    pool.iter().filter_map(|item| reference(pool, item).transpose()).collect()
}

/// What the constant at `index` stands for, if that is a class or a member.
pub fn reference_at<'a>(
    class: &ClassView<'a>,
    index: u16,
) -> Result<Option<Reference<'a>>, DecodeError> {
    reference(class.class.pool(), class.constant(index)?)
}

fn reference<'a>(
    pool: &ConstantPool<'a>,
    item: &Item<'a>,
) -> Result<Option<Reference<'a>>, DecodeError> {
    let member = |class: Index<cpool::Class<'a>>, member: Index<cpool::NameAndType<'a>>| {
        let member = Some(name(pool.retrieve(member)?.name));
        Ok(Some(Reference { class: name(pool.retrieve(class)?.name), member }))
    };
    match item {
        Item::Class(class) => {
            Ok(Some(Reference { class: name(pool.retrieve(class.name)?), member: None }))
        }
        Item::FieldRef(field) => member(field.class, field.name_and_type),
        Item::MethodRef(method) => member(method.class, method.name_and_type),
        Item::InterfaceMethodRef(method) => member(method.class, method.name_and_type),
        _ => Ok(None),
    }
}

/// The class with its calls of `from` going to `to`, a static method of the same signature that
/// it also calls. `None` if it does not call both.
pub fn redirect_call(bytes: &[u8], from: Reference, to: Reference) -> Option<Vec<u8>> {
    let class = Class::new(bytes).ok()?;
    let entry = |wanted| {
        class.pool().iter().find_map(|item| match item {
            Item::MethodRef(method) if reference(class.pool(), item).ok()? == Some(wanted) => {
                let [a, b] = method.class.as_u16().to_be_bytes();
                let [c, d] = method.name_and_type.as_u16().to_be_bytes();
                Some([METHOD_REF, a, b, c, d])
            }
            _ => None,
        })
    };
    let (from, to) = (entry(from)?, entry(to)?);
    // The pool comes first in the file, and holds each entry once.
    let at = bytes.windows(from.len()).position(|window| window == from)?;
    let mut redirected = bytes.to_vec();
    redirected[at..at + to.len()].copy_from_slice(&to);
    Some(redirected)
}
