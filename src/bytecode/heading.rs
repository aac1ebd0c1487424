//! What the first line of a class's declaration would say, read from its class file.

use std::collections::HashSet;

use noak::AccessFlags;
use noak::reader::Class;

use super::{DecodeError, name};
use crate::program::NameKind;

pub struct Heading {
    /// As in `java.lang.String`.
    pub name: String,
    pub kind: NameKind,
    pub is_public: bool,
    pub is_abstract: bool,
    pub parents: Vec<String>,
}

impl Heading {
    pub fn of(bytes: &[u8]) -> Result<Self, DecodeError> {
        let class = Class::new(bytes)?;
        let flags = class.access_flags();
        Ok(Self {
            name: name(class.pool().retrieve(class.this_class())?.name).replace('/', "."),
            kind: match flags {
                _ if flags.contains(AccessFlags::INTERFACE) => NameKind::Interface,
                _ if flags.contains(AccessFlags::ENUM) => NameKind::Enum,
                _ => NameKind::Class,
            },
            is_public: flags.contains(AccessFlags::PUBLIC),
            is_abstract: flags.contains(AccessFlags::ABSTRACT),
            parents: parents(&class)?.iter().map(|parent| parent.replace('/', ".")).collect(),
        })
    }
}

/// The classes that `class` extends and implements, as in `java/lang/Object`.
pub fn parents<'a>(class: &Class<'a>) -> Result<Vec<&'a str>, DecodeError> {
    let parents = class.super_class().map(Ok).into_iter().chain(class.interfaces());
    let (mut names, mut seen) = (Vec::new(), HashSet::new());
    for parent in parents {
        // One long name, many times over, would take far more room than its class.
        let parent = name(class.pool().retrieve(parent?)?.name);
        names.extend(seen.insert(parent).then_some(parent));
    }
    Ok(names)
}
