//! Puts one newly compiled method into a class that was compiled before.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use noak::AccessFlags;

use super::insertions::Insertions;
use super::kept::{is_straight, old_instructions, restoring};
use super::meaning::Meaning;
use super::probes::listing::Listing;
use super::references::reference_at;
use super::rewrite::Rewriter;
use super::transplant::Transplant;
use super::view::{ClassView, Instruction, Method};
use super::{is_lambda, is_numbered, opcodes};
use crate::program::Kept;

/// Its place in a `Code` attribute, after the length.
const MAX_STACK: Range<usize> = 4..6;

/// `old`, with the code that `new` has for the method `name` on `lines`, and for its lambdas. `new`
/// has only stubs for the statements that are `kept`.
///
/// `None` if `new` has no such method, or if compiling the whole class could change more than that.
/// That is so wherever javac numbers things across a class, or adds members as they are needed.
pub fn splice(
    old: &[u8],
    new: &[u8],
    name: &str,
    lines: &RangeInclusive<u32>,
    kept: &[Kept],
) -> Option<Vec<u8>> {
    let (old, new) = (ClassView::new(old).ok()?, ClassView::new(new).ok()?);
    let [method] = declared(&new, name, lines)[..] else { return None };
    let named = || old.methods.iter().filter(|one| one.name == name && !is_synthetic(one));
    let replaced = named().find(|one| one.descriptor == method.descriptor)?;
    let (all_lambdas, new_lambdas) = (lambdas(&old, name)?, lambdas(&new, name)?);
    let keeper =
        |lambda: &Method| kept.iter().find(|it| it.old_lines.contains(&first_line(lambda)));
    let (kept_lambdas, old_lambdas): (Vec<_>, Vec<_>) =
        all_lambdas.iter().copied().partition(|lambda| keeper(lambda).is_some());
    // Each keeps its number only if as many come before it as did.
    let before = |all: &[&Method], lines: &RangeInclusive<u32>| {
        all.iter().filter(|lambda| first_line(lambda) < *lines.start()).count()
    };
    if is_numbered(old.name)
        || old_lambdas.len() != new_lambdas.len()
        || kept
            .iter()
            .any(|it| before(&old_lambdas, &it.old_lines) != before(&new_lambdas, &it.lines))
        || !all_lambdas.is_empty() && named().count() > 1
    {
        return None;
    }
    let (old_code, new_code) = (replaced.code.as_ref()?, method.code.as_ref()?);
    let mut needed = generated(&new, &new_code.instructions, &new_lambdas)?;
    needed.extend(generated(&old, old_instructions(&old, old_code, kept), &kept_lambdas)?);
    if needed != generated(&old, &old_code.instructions, &all_lambdas)? {
        return None;
    }
    let restored = restoring([(&old, old_code), (&new, new_code)], kept)?;
    let names = new_lambdas.iter().zip(&old_lambdas).map(|(new, old)| (new.name, old.name));
    let mut rewriter = Rewriter::sharing(&old)?;
    let mut transplant = Transplant::new(&new, &mut rewriter, names.collect())?;
    let mut parts = vec![(old_code.span.clone(), transplant.code_with(method, &restored)?)];
    for (lambda, replaced) in new_lambdas.iter().zip(&old_lambdas) {
        parts.push((old.span_of(replaced)?, transplant.lambda(lambda)?));
    }
    for lambda in kept_lambdas {
        let (code, statement) = (lambda.code.as_ref()?, keeper(lambda)?);
        let lines =
            code.lines().into_iter().map(|(at, line)| (at, vec![(0, statement.moved(line))]));
        rewriter.insert(code, &Insertions { lines: lines.collect(), ..Insertions::default() })?;
    }
    parts.into_iter().for_each(|(span, bytes)| rewriter.replace(span, bytes));
    Some(rewriter.finish())
}

/// Those of the `statements` of the class's method `name` on `lines` that [`splice`] can keep.
pub fn keepable(
    class: &[u8],
    name: &str,
    lines: &RangeInclusive<u32>,
    statements: &[Kept],
) -> Vec<Kept> {
    let Ok(class) = ClassView::new(class) else { return Vec::new() };
    let [Method { code: Some(code), .. }] = declared(&class, name, lines)[..] else {
        return Vec::new();
    };
    let listing = Listing::new(&class, code);
    statements.iter().filter(|it| is_straight(&listing, it)).cloned().collect()
}

/// Whether the class has a method `name` with code on `lines`.
pub fn has_method(class: &[u8], name: &str, lines: &RangeInclusive<u32>) -> bool {
    ClassView::new(class).is_ok_and(|class| !declared(&class, name, lines).is_empty())
}

/// Whether two classes have the same members, code, lines and variables, however they are laid out.
pub fn agree(one: &[u8], other: &[u8]) -> bool {
    let compare = || {
        let views = [ClassView::new(one).ok()?, ClassView::new(other).ok()?];
        let mut rewriter = Rewriter::sharing(&views[0])?;
        // Code that has been moved into the same class is equal if it means the same.
        let mut describe = |view| {
            let Meaning { head, fields, constants, .. } = Meaning::of(view)?;
            let mut transplant = Transplant::new(view, &mut rewriter, Vec::new())?;
            let mut methods = Vec::new();
            for method in &view.methods {
                let mut code =
                    if method.code.is_some() { transplant.code(method)? } else { vec![] };
                // A splice may allow for more stack than its code needs.
                code.get_mut(MAX_STACK).into_iter().for_each(|size| size.fill(0));
                methods.push((method.name, method.descriptor, method.flags, code));
            }
            Some((head, fields, constants, methods))
        };
        Some(describe(&views[0])? == describe(&views[1])?)
    };
    one == other || compare() == Some(true)
}

fn first_line(method: &Method) -> u32 {
    let mut lines = method.code.iter().flat_map(|code| code.entries("LineNumberTable"));
    lines.next().map_or(0, |[_, line]| line.into())
}

fn is_synthetic(method: &Method) -> bool {
    method.flags.contains(AccessFlags::SYNTHETIC)
}

fn declared<'a>(
    class: &'a ClassView,
    name: &str,
    lines: &RangeInclusive<u32>,
) -> Vec<&'a Method<'a>> {
    let is_there = |method: &&Method| {
        method.code.iter().any(|code| code.lines().values().any(|line| lines.contains(line)))
    };
    let named = class.methods.iter().filter(|one| one.name == name && !is_synthetic(one));
    named.filter(is_there).collect()
}

/// The lambdas in methods of this name, as javac numbered them. A serializable one has a second
/// number, and a method for the whole class that knows of it.
fn lambdas<'a>(class: &'a ClassView, method: &str) -> Option<Vec<&'a Method<'a>>> {
    let prefix = format!("lambda${method}$");
    let own = class.methods.iter().filter_map(|one| Some((one.name.strip_prefix(&prefix)?, one)));
    let numbered = own.map(|(number, one)| Some((number.parse::<u32>().ok()?, one)));
    let mut numbered = numbered.collect::<Option<Vec<_>>>()?;
    numbered.sort_by_key(|(number, _)| *number);
    let is_serializable = class.methods.iter().any(|one| one.name == "$deserializeLambda$");
    (!is_serializable).then(|| numbered.into_iter().map(|(_, one)| one).collect())
}

/// The fields that javac added for this code's sake, such as `this$0` and `$assertionsDisabled`.
/// `None` if it uses a numbered class or method, such as `Main$1` or `access$000`.
fn generated<'a, 'b>(
    class: &ClassView<'a>,
    code: impl IntoIterator<Item = &'b Instruction<'b>>,
    lambdas: &[&'b Method],
) -> Option<BTreeSet<(&'a str, &'a str)>> {
    let mut fields = BTreeSet::new();
    let in_lambdas = lambdas.iter().flat_map(|one| &one.code).flat_map(|code| &code.instructions);
    for instruction in in_lambdas.chain(code) {
        let Some(index) = instruction.constant() else { continue };
        let Some(used) = reference_at(class, index).ok()? else { continue };
        let is_field = (opcodes::GETSTATIC..=opcodes::PUTFIELD).contains(&instruction.opcode());
        match used.member.filter(|member| member.contains('$') && !is_lambda(member)) {
            _ if is_numbered(used.class) => return None,
            Some(field) if is_field => drop(fields.insert((used.class, field))),
            Some(_) => return None,
            None => {}
        }
    }
    Some(fields)
}
