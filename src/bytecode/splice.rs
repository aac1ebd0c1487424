//! Puts one newly compiled method into a class that was compiled before.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use noak::AccessFlags;

use super::meaning::Meaning;
use super::references::reference_at;
use super::rewrite::Rewriter;
use super::transplant::Transplant;
use super::view::{ClassView, Method};
use super::{is_lambda, is_numbered, opcodes};

/// `old`, with the code that `new` has for the method `name` on `lines`, and for its lambdas.
///
/// `None` if `new` has no such method, or if compiling the whole class could change more than that.
/// That is so wherever javac numbers things across a class, or adds members as they are needed.
pub fn splice(old: &[u8], new: &[u8], name: &str, lines: &RangeInclusive<u32>) -> Option<Vec<u8>> {
    let (old, new) = (ClassView::new(old).ok()?, ClassView::new(new).ok()?);
    let [method] = declared(&new, name, lines)[..] else { return None };
    let named = || old.methods.iter().filter(|one| one.name == name && !is_synthetic(one));
    let replaced = named().find(|one| one.descriptor == method.descriptor)?;
    let (old_lambdas, new_lambdas) = (lambdas(&old, name)?, lambdas(&new, name)?);
    let has_lambdas = !new_lambdas.is_empty();
    if is_numbered(old.name)
        || old_lambdas.len() != new_lambdas.len()
        || has_lambdas && named().count() > 1
    {
        return None;
    }
    if generated(&old, replaced, &old_lambdas)? != generated(&new, method, &new_lambdas)? {
        return None;
    }
    let names = new_lambdas.iter().zip(&old_lambdas).map(|(new, old)| (new.name, old.name));
    let mut rewriter = Rewriter::sharing(&old)?;
    let mut transplant = Transplant::new(&new, &mut rewriter, names.collect())?;
    let mut parts = vec![(replaced.code.as_ref()?.span.clone(), transplant.code(method)?)];
    for (lambda, replaced) in new_lambdas.iter().zip(&old_lambdas) {
        parts.push((old.span_of(replaced)?, transplant.lambda(lambda)?));
    }
    parts.into_iter().for_each(|(span, bytes)| rewriter.replace(span, bytes));
    Some(rewriter.finish())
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
                let code = if method.code.is_some() { transplant.code(method)? } else { vec![] };
                methods.push((method.name, method.descriptor, method.flags, code));
            }
            Some((head, fields, constants, methods))
        };
        Some(describe(&views[0])? == describe(&views[1])?)
    };
    one == other || compare() == Some(true)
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
fn generated<'a>(
    class: &ClassView<'a>,
    method: &Method,
    lambdas: &[&Method],
) -> Option<BTreeSet<(&'a str, &'a str)>> {
    let mut fields = BTreeSet::new();
    let code = lambdas.iter().chain([&method]).flat_map(|one| &one.code);
    for instruction in code.flat_map(|code| &code.instructions) {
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
