//! Where a class's code uses other classes, going by its instructions.

use noak::AccessFlags;
use noak::reader::cpool::Item;

use super::heading::parents;
use super::opcodes::NEW;
use super::references::{Reference, reference_at};
use super::view::{ClassView, Instruction, bootstrap_constants};
use super::{DecodeError, is_lambda};
use crate::program::Snippet;

/// One use of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage<'a> {
    pub of: Reference<'a>,
    pub line: u32,
    pub kind: UsageKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UsageKind {
    /// Only the source can have asked for it.
    Written,
    /// javac generates the like, so only the source tells whose it is.
    Doubtful,
    /// A supertype, which has no line: this is the first that has code.
    Inherited,
}

/// What a class, a record, an enum and an annotation extend without saying so.
const IMPLICIT_PARENTS: [&str; 4] =
    ["java/lang/Object", "java/lang/Record", "java/lang/Enum", "java/lang/annotation/Annotation"];

/// What javac makes instances of, for switches, assertions and Java 8's concatenation.
const MADE_BY_JAVAC: [&str; 5] = [
    "java/lang/MatchException",
    "java/lang/IncompatibleClassChangeError",
    "java/lang/AssertionError",
    "java/lang/StringBuilder",
    "java/lang/NullPointerException",
];

/// The uses that the class in `bytes` makes of the classes that are `wanted`.
pub fn usages<'a>(
    bytes: &'a [u8],
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Usage<'a>>, DecodeError> {
    let class = ClassView::new(bytes)?;
    if class.class.access_flags().contains(AccessFlags::SYNTHETIC) {
        return Ok(Vec::new());
    }
    let bootstraps = class.raw_bootstraps().unwrap_or_default();
    let (mut usages, mut first_line) = (Vec::new(), None);
    let methods = class.methods.iter();
    let written =
        methods.filter(|m| !m.flags.contains(AccessFlags::SYNTHETIC) || is_lambda(m.name));
    for code in written.filter_map(|method| method.code.as_ref()) {
        let lines = code.lines();
        first_line = lines.values().copied().chain(first_line).min();
        let mut note = |index, offset, is_new| -> Result<(), DecodeError> {
            let of = reference_at(&class, index)?.and_then(without_arrays);
            if let Some(of) = of.filter(|of| wanted(of.class)) {
                let line = lines.range(..=offset).next_back().map_or(1, |(_, line)| *line);
                let is_wrapping = class.name == Snippet::CLASS && prints_value(of);
                let kind = if is_wrapping || is_doubtful(of, is_new) {
                    UsageKind::Doubtful
                } else {
                    UsageKind::Written
                };
                usages.push(Usage { of, line, kind });
            }
            Ok(())
        };
        for instruction in &code.instructions {
            let Instruction { offset, .. } = *instruction;
            let Some(index) = instruction.constant() else { continue };
            match class.constant(index)? {
                // The bootstrap method is javac's choice. Its arguments hold method references.
                Item::InvokeDynamic(call) => {
                    let bootstrap = bootstraps.get(usize::from(call.bootstrap_method_attr));
                    for argument in
                        bootstrap_constants(bootstrap.copied().unwrap_or_default()).skip(1)
                    {
                        if let Item::MethodHandle(handle) = class.constant(argument)? {
                            note(handle.reference.as_u16(), offset, false)?;
                        }
                    }
                }
                // A constructor's call follows a `new`, or is that of a supertype.
                _ if reference_at(&class, index)?.is_some_and(is_constructor) => {}
                _ => note(index, offset, instruction.opcode() == NEW)?,
            }
        }
        for handler in code.handlers.iter().filter(|handler| handler.catches != 0) {
            note(handler.catches, handler.target, false)?;
        }
    }
    let mut parents = parents(&class.class)?;
    parents.retain(|parent| !IMPLICIT_PARENTS.contains(parent));
    usages.extend(parents.into_iter().filter(|parent| wanted(parent)).map(|class| Usage {
        of: Reference { class, member: None },
        line: first_line.unwrap_or(1),
        kind: UsageKind::Inherited,
    }));
    Ok(usages)
}

fn is_constructor(reference: Reference) -> bool {
    reference.member == Some("<init>")
}

/// An array type stands for its elements' class. Its one method, `clone`, is part of the language.
fn without_arrays(reference: Reference) -> Option<Reference> {
    if !reference.class.starts_with('[') {
        return Some(reference);
    }
    let class = reference.class.trim_start_matches('[').strip_circumfix('L', ';')?;
    reference.member.is_none().then_some(Reference { class, member: None })
}

/// Whether the code that prints a snippet's value makes such a use.
fn prints_value(Reference { class, member }: Reference) -> bool {
    matches!(
        (class, member.unwrap_or_default()),
        ("java/util/Arrays", "deepToString")
            | ("java/lang/System", "out")
            | ("java/io/PrintStream", "println")
            | ("java/lang/String", "substring" | "length")
    )
}

/// Whether javac makes such a use unasked.
fn is_doubtful(Reference { class, member }: Reference, is_new: bool) -> bool {
    let Some(member) = member else {
        // Generic results are cast, variable arguments get an array, and resources a handler.
        return !is_new || MADE_BY_JAVAC.contains(&class);
    };
    match (class.trim_prefix("java/lang/"), member) {
        // For-each loops, resources and switches on enums call these on any class.
        (_, "iterator" | "close" | "ordinal") | ("java/util/Iterator", "hasNext" | "next") => true,
        ("java/util/Objects", "requireNonNull")
        | ("Object", "getClass" | "toString" | "equals" | "hashCode")
        | ("String", "valueOf" | "equals" | "hashCode")
        | ("StringBuilder", "append" | "toString")
        | ("Throwable", "addSuppressed" | "toString")
        | ("Class", "desiredAssertionStatus")
        | ("Enum", "valueOf") => true,
        // Boxing, and `int.class`.
        (
            "Boolean" | "Byte" | "Short" | "Character" | "Integer" | "Long" | "Float" | "Double"
            | "Number" | "Void",
            _,
        ) => matches!(member, "valueOf" | "TYPE") || member.ends_with("Value"),
        _ => false,
    }
}
