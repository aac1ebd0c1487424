//! Decides which top-level `var`s cannot stay locals of `main`.
//!
//! A field needs its type spelled out, which costs a second compile and which some types do not
//! allow. So a `var` becomes one only where a local would behave differently.

use std::collections::HashSet;

use super::item::{Form, Item};
use super::script::Script;

const ASSIGNMENTS: [&str; 14] =
    ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", ">>>=", "++", "--"];

/// The names that a method or class mentions, that an inner scope declares again, or that are both
/// assigned and perhaps captured.
pub fn needing_fields<'a>(script: &Script<'a>, items: &[Item]) -> HashSet<&'a str> {
    let [mut names, mut assigned, mut captured] = [(); 3].map(|()| HashSet::new());
    for item in items.iter().filter(|item| item.form != Form::Import) {
        let is_member = matches!(item.form, Form::Class { .. } | Form::Method { .. });
        let (mut captures, mut creates) = (false, false);
        for at in item.tokens.clone() {
            creates |= script.at(at) == "new";
            captures |= script.spells(at, "->") || script.at(at) == "class";
            captures |= creates && script.at(at) == "{";
            if !script.is_simple_name(at) || item.form == (Form::Variables { first_name: at }) {
                continue;
            }
            let name = script.at(at);
            names.extend((is_member || is_declared(script, at)).then_some(name));
            assigned.extend(is_assigned(script, at).then_some(name));
            captured.extend(captures.then_some(name));
        }
    }
    names.extend(assigned.intersection(&captured));
    names
}

/// Whether a name seems to follow a type, or to be a lambda's parameter.
fn is_declared(script: &Script, at: usize) -> bool {
    /// Keeps a long list of names from taking quadratic time.
    const MOST_PARAMETERS: usize = 16;
    let after_type = at > 0 && script.is_name(at - 1) && !script.starts_line(at);
    let after_brackets = matches!(script.before(at), ">" | "]" | ",")
        && matches!(script.at(at + 1), "=" | ":" | ";")
        && !script.spells(at + 1, "==");
    let last = (at..).step_by(2).take(MOST_PARAMETERS).find(|name| script.at(name + 1) != ",");
    let arrow = last.map(|last| last + 1 + usize::from(script.at(last + 1) == ")"));
    after_type || after_brackets || arrow.is_some_and(|arrow| script.spells(arrow, "->"))
}

fn is_assigned(script: &Script, at: usize) -> bool {
    let stepped = at >= 2 && (script.spells(at - 2, "++") || script.spells(at - 2, "--"));
    let assigns = ASSIGNMENTS.iter().any(|operator| script.spells(at + 1, operator));
    stepped || (assigns && !script.spells(at + 1, "=="))
}

/// A type that can be written down and that holds any value of `inferred`, which may have
/// intersections such as `A&B`, or classes such as `<anonymous A>`, anywhere in it.
pub fn denotable(inferred: &str) -> String {
    const ANONYMOUS: &str = "<anonymous ";
    if !inferred.contains('&') && !inferred.contains(ANONYMOUS) {
        return inferred.to_owned();
    }
    let raw = inferred.trim_start_matches(ANONYMOUS).split(['<', '>', '&', '[']).next();
    raw.unwrap_or_default().to_owned() + &inferred[inferred.trim_end_matches("[]").len()..]
}
