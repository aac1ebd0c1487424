//! The keywords that can stand at a place.

use super::cursor::Cursor;
use crate::program::{Completion, Holds, NameKind, Site};
use crate::text::keywords::{MODIFIERS, PRIMITIVES};

const CLASSES: [&str; 4] = ["class", "enum", "interface", "record"];
const VALUES: [&str; 5] = ["false", "new", "null", "switch", "true"];
const STATEMENTS: [&str; 14] = [
    "assert",
    "class",
    "do",
    "final",
    "for",
    "if",
    "new",
    "record",
    "return",
    "switch",
    "synchronized",
    "throw",
    "try",
    "while",
];

/// Those that go on a declaration, where nothing else can: after a class's name or a method's
/// parameters.
pub fn in_header(cursor: &Cursor) -> Option<Vec<Completion>> {
    let among_members = match cursor.around().next() {
        Some(bracket) => bracket.holds == Holds::Members,
        None => !cursor.is_snippet,
    };
    let words: &[&str] = match cursor.back(1) {
        _ if cursor.back(2) == "." => return None,
        "class" => &["extends", "implements", "permits"],
        "interface" => &["extends", "permits"],
        "enum" => &["implements"],
        "extends" if cursor.back(3) == "class" => &["implements"],
        _ if among_members && cursor.back(0) == ")" && cursor.site() == Site::Other => {
            &["throws", "implements"]
        }
        _ => return None,
    };
    (cursor.back(0) != ".").then(|| completions(words))
}

/// Those for a name that is not qualified. `takes_value` tells an expression from a type.
pub fn at(cursor: &Cursor, site: Site, takes_value: bool) -> Vec<Completion> {
    let within = |headers: &[&str]| cursor.block_headers().any(|it| headers.contains(&it));
    let mut words = PRIMITIVES.to_vec();
    match site {
        Site::Statement => {
            words.extend(STATEMENTS.iter().chain(&["var"]));
            let in_loop = within(&["for", "while", "do"]);
            let in_switch = within(&["switch"]);
            let follows = matches!(cursor.back(0), "}" | ";");
            let at_top = cursor.is_snippet && cursor.around().next().is_none();
            for (more, is_possible) in [
                (&["continue"][..], in_loop),
                (&["break"], in_loop || in_switch),
                (&["case", "default", "yield"], in_switch),
                (&["else"], follows),
                (&["catch", "finally"], cursor.back(0) == "}"),
                (&["import", "void", "enum", "interface"], at_top),
            ] {
                words.extend(more.iter().filter(|_| is_possible));
            }
        }
        Site::Member | Site::TopLevel => {
            words.extend(MODIFIERS.iter().chain(&CLASSES).chain(&["default", "void"]));
            words.extend(["import", "package"].iter().filter(|_| site == Site::TopLevel));
        }
        _ if cursor.back(0) == "@" => words = vec!["interface"],
        Site::Other | Site::Qualified => {
            words.extend(VALUES.iter().filter(|_| takes_value));
            let declares = cursor.back(0) == "final" || matches!(cursor.back(1), "for" | "try");
            words.extend(declares.then_some("var"));
        }
    }
    completions(&words)
}

pub fn completions(words: &[&str]) -> Vec<Completion> {
    words.iter().map(|word| Completion::plain(word, NameKind::Keyword)).collect()
}
