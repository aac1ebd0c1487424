//! What a user sees at a glance in a source: its package, its classes, and where `main` is.
//!
//! This is worked out apart from jlive's own search, so that each is a check on the other.

use jlive::text::tokens::{Kind, code_tokens};

#[derive(Debug, Default)]
pub struct Outline {
    pub package: Vec<String>,
    /// The top-level classes.
    pub classes: Vec<String>,
    pub public: Option<String>,
    /// Each class with a `main`, as `Outer$Inner`. That of a compact file has an empty name.
    pub mains: Vec<String>,
    /// The simple names that are given to `Class.forName`.
    pub loaded_by_name: Vec<String>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let tokens: Vec<_> = code_tokens(text).collect();
        let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
        let mut outline = Self::default();
        // For each open brace, the class whose body it is.
        let mut open: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut public) = (None, false);
        for at in 0..words.len() {
            match words[at..] {
                ["package", ..] if open.is_empty() => {
                    let name = words[at + 1..].iter().take_while(|word| **word != ";");
                    outline.package = name.step_by(2).map(|word| word.to_string()).collect();
                }
                ["public", ..] => public = true,
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                    if tokens[at + 1].kind == Kind::Word =>
                {
                    declared = Some(name);
                    if open.is_empty() {
                        outline.classes.push(name.to_owned());
                        outline.public = outline.public.or(public.then(|| name.to_owned()));
                    }
                }
                ["void", "main", "(", ..] => {
                    let classes: Option<Vec<_>> = open.iter().copied().collect();
                    outline.mains.extend(classes.map(|names| names.join("$")));
                }
                ["forName", "(", name, ..] => {
                    let simple = name.trim_matches('"').rsplit('.').next();
                    outline.loaded_by_name.extend(simple.map(str::to_owned));
                }
                ["{", ..] => open.push(declared.take()),
                ["}", ..] => (_, public) = (open.pop(), false),
                [";", ..] => public = false,
                _ => {}
            }
        }
        outline.mains.dedup();
        outline
    }
}
