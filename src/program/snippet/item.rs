//! The top-level parts of a script, and how the first tokens of one tell what it is.

use std::ops::Range;

use super::script::Script;
use crate::text::keywords::{MODIFIERS, is_type};

/// All positions are indexes of tokens.
#[derive(Debug)]
pub struct Item {
    pub form: Form,
    /// Never empty. A final semicolon is left out.
    pub tokens: Range<usize>,
    /// The first token after its modifiers and annotations.
    pub after_modifiers: usize,
    pub has_semicolon: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Import,
    Class {
        name: usize,
    },
    Method {
        name: usize,
    },
    Variables {
        first_name: usize,
    },
    Statement,
    Expression,
    /// A `}` that closes nothing, or a statement whose body is missing.
    Fragment,
}

/// One variable of a declaration, as in `b[] = {1}` of `int a, b[] = {1}`.
#[derive(Debug)]
pub struct Declarator {
    pub name: usize,
    /// Its `=`, or its end if it has no initialiser.
    pub equals: usize,
    pub end: usize,
}

impl Form {
    /// The form of the item that starts at `start`, and the first token after its modifiers.
    pub fn at(script: &Script, start: usize) -> (Self, usize) {
        let head = after_modifiers(script, start);
        let form = match (script.at(head), script.at(head + 2)) {
            ("import", _) => Self::Import,
            ("}", _) if head == start => Self::Fragment,
            ("class" | "interface" | "enum", _) => Self::Class { name: head + 1 },
            ("record", "(" | "<") if script.is_name(head + 1) => Self::Class { name: head + 1 },
            ("@", _) => Self::Class { name: head + 2 },
            (
                "{" | "assert" | "break" | "catch" | "continue" | "do" | "else" | "finally" | "for"
                | "if" | "package" | "return" | "switch" | "synchronized" | "throw" | "try"
                | "while",
                _,
            ) => Self::Statement,
            _ if is_label(script, head) => Self::Statement,
            _ => match declared_name(script, head, head > start) {
                Some(name) if script.at(name + 1) == "(" => Self::Method { name },
                Some(first_name) => Self::Variables { first_name },
                None => Self::Expression,
            },
        };
        (form, head)
    }
}

impl Item {
    /// The variables that it declares.
    pub fn declarators(&self, script: &Script) -> Vec<Declarator> {
        let Form::Variables { first_name } = self.form else { return Vec::new() };
        let mut declarators = Vec::new();
        let (mut name, mut equals, mut at) = (first_name, None, first_name);
        loop {
            let separates = script.at(at) == "," && at + 1 < self.tokens.end;
            if at >= self.tokens.end || (separates && script.is_name(at + 1)) {
                let end = at.min(self.tokens.end);
                declarators.push(Declarator { name, equals: equals.unwrap_or(end), end });
                if end == self.tokens.end {
                    return declarators;
                }
                (name, equals) = (at + 1, None);
            } else if script.at(at) == "=" {
                equals = equals.or(Some(at));
            }
            at = script.after_type_arguments(at).unwrap_or(script.skip(at));
        }
    }

    /// The tokens of the type that its variables share.
    pub fn variable_type(&self) -> Range<usize> {
        match self.form {
            Form::Variables { first_name } => self.after_modifiers..first_name,
            _ => 0..0,
        }
    }

    /// Whether it is a method call and nothing more: the only expression that can be void.
    pub fn is_call(&self, script: &Script) -> bool {
        let (mut at, mut last) = (self.tokens.start, self.tokens.start);
        while at < self.tokens.end {
            let generic = script.after_type_arguments(at);
            let chained = match script.at(at) {
                "." | "[" | "{" => true,
                "(" => script.before(at) != ")",
                "<" => generic.is_some(),
                _ => at == self.tokens.start || matches!(script.before(at), "." | "new" | ">"),
            };
            let operator = script.at(at).starts_with(['-', '+', '!', '~']);
            if !chained || operator {
                return false;
            }
            (last, at) = (at, generic.unwrap_or(script.skip(at)));
        }
        last > self.tokens.start && script.at(last) == "("
    }
}

pub fn is_label(script: &Script, at: usize) -> bool {
    script.is_name(at) && script.at(at + 1) == ":" && script.at(at + 2) != ":"
}

fn after_modifiers(script: &Script, mut at: usize) -> usize {
    loop {
        if script.at(at) == "@" && script.at(at + 1) != "interface" {
            at += 2;
            while script.at(at) == "." {
                at += 2;
            }
            at = if script.at(at) == "(" { script.skip(at) } else { at };
        } else if script.spells(at, "non-sealed") {
            at += 3;
        } else if MODIFIERS.contains(&script.at(at))
            && (script.is_name(at + 1) || matches!(script.at(at + 1), "<" | "@"))
        {
            at += 1;
        } else {
            return at.min(script.tokens.len());
        }
    }
}

/// The name that follows a type at `start`, if both are there.
fn declared_name(script: &Script, start: usize, has_modifiers: bool) -> Option<usize> {
    let mut at = script.after_type_arguments(start).unwrap_or(start);
    loop {
        script.is_name(at).then_some(())?;
        at = script.after_type_arguments(at + 1).unwrap_or(at + 1);
        if script.at(at) != "." {
            break;
        }
        at += 1;
    }
    while script.at(at) == "[" && script.at(at + 1) == "]" {
        at += 2;
    }
    // A name at the end of a line is a whole expression.
    let last = script.before(at);
    let only_a_type = is_type(last) || matches!(last, "]" | ">");
    (script.is_name(at) && (has_modifiers || only_a_type || !script.starts_line(at))).then_some(at)
}
