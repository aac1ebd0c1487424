//! Finds the `main` that the `java` launcher would call.

use noak::AccessFlags;
use noak::reader;

use super::heading::Heading;
use super::{DecodeError, name};
use crate::program::{Class, MainMethod};

/// Which methods count as `main`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MainRules {
    /// Only `public static void main(String[])`.
    Classic,
    /// Java 25's: any that is not private, with or without arguments, static or not.
    Flexible,
}

/// The `main` that `class` declares or, with `others` to look in, inherits.
pub fn main_method(class: &Class, others: &[Class], rules: MainRules) -> Option<MainMethod> {
    let mut found = Vec::new();
    let (mut lineage, mut unvisited) = (vec![class], Vec::from_iter(others));
    while let Some(ancestor) = lineage.pop() {
        let (mains, parents) = declared(&ancestor.bytes).ok()?;
        found.extend(mains);
        lineage.extend(unvisited.extract_if(.., |other| parents.contains(&other.name)));
    }
    found.retain(|&(flags, takes_arguments)| match rules {
        MainRules::Classic => {
            takes_arguments && flags.contains(AccessFlags::PUBLIC | AccessFlags::STATIC)
        }
        MainRules::Flexible => !flags.contains(AccessFlags::PRIVATE),
    });
    let &(flags, takes_arguments) = found.iter().find(|main| main.1).or(found.first())?;
    let is_static = flags.contains(AccessFlags::STATIC);
    Some(MainMethod { class: class.name.clone(), is_static, takes_arguments })
}

/// A `main`'s flags, and whether it takes arguments.
type Declared = (AccessFlags, bool);

/// The `main` methods that a class declares, and the binary names of its direct supertypes.
fn declared(bytes: &[u8]) -> Result<(Vec<Declared>, Vec<String>), DecodeError> {
    let class = reader::Class::new(bytes)?;
    let pool = class.pool();
    let mut mains = Vec::new();
    for method in class.methods() {
        let method = method?;
        match (name(pool.retrieve(method.name())?), name(pool.retrieve(method.descriptor())?)) {
            ("main", "([Ljava/lang/String;)V") => mains.push((method.access_flags(), true)),
            ("main", "()V") => mains.push((method.access_flags(), false)),
            _ => {}
        }
    }
    Ok((mains, Heading::of(bytes)?.parents))
}
