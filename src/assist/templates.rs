//! Short names that expand to whole statements and methods.

use crate::program::{Completion, NameKind};
use crate::text::tokens::code_tokens;

/// A template as it reads at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    pub name: &'static str,
    /// As [`crate::editor::Buffer::expand`] takes it.
    pub pattern: String,
}

const MAIN: &str = "public static void main(String[] args) {\n\t‹›\n}";

/// Tab expands these unasked, so no name here may be a keyword, or one that a variable would have.
/// `#` is a counter that no loop around the place uses.
const STATEMENTS: &[(&str, &str)] = &[
    ("sout", "System.out.println(‹›);"),
    ("souf", "System.out.printf(‹›);"),
    ("serr", "System.err.println(‹›);"),
    ("fori", "for (int # = 0; # < ‹10›; #++) {\n\t‹›\n}"),
    ("forr", "for (int # = ‹10›; # >= 0; #--) {\n\t‹›\n}"),
    ("foreach", "for (var ‹item› : ‹items›) {\n\t‹›\n}"),
    ("ifelse", "if (‹true›) {\n\t‹›\n} else {\n}"),
    ("dowhile", "do {\n\t‹›\n} while (false);"),
    ("trycatch", "try {\n\t‹›\n} catch (Exception e) {\n\te.printStackTrace();\n}"),
];
const MEMBERS: &[(&str, &str)] = &[("main", MAIN), ("psvm", MAIN)];
const COUNTERS: [&str; 5] = ["i", "j", "k", "m", "n"];

/// The templates for the start of a statement or declaration, given the headers of the blocks
/// around it, innermost first. Outside any block a snippet may have either.
pub fn fitting(headers: &[String]) -> Vec<Template> {
    let tables: &[_] = match headers.first() {
        None => &[STATEMENTS, MEMBERS],
        Some(header) if declares_type(header) => &[MEMBERS],
        Some(_) => &[STATEMENTS],
    };
    let is_free = |counter: &&str| {
        !headers.iter().flat_map(|header| code_tokens(header)).any(|token| token.text == *counter)
    };
    let counter = COUNTERS.into_iter().find(is_free).unwrap_or("index");
    let template =
        |&(name, pattern): &(_, &str)| Template { name, pattern: pattern.replace('#', counter) };
    tables.iter().copied().flatten().map(template).collect()
}

/// Whether the last declaration in `header` is that of a class, an interface, an enum or a record.
fn declares_type(header: &str) -> bool {
    let tokens: Vec<_> = code_tokens(header).map(|token| token.text).collect();
    let last = tokens.rsplit(|token| matches!(*token, "{" | "}" | ";")).next().unwrap_or_default();
    last.windows(2).any(|pair| {
        matches!(pair[0], "class" | "interface" | "enum" | "record")
            && pair[1].starts_with(char::is_alphabetic)
    })
}

impl Template {
    /// How it is listed among the completions.
    pub fn completion(&self) -> Completion {
        let text = self.pattern.replace("‹›", "…").replace(['‹', '›'], "");
        let detail = text.split_whitespace().collect::<Vec<_>>().join(" ");
        Completion { detail, ..Completion::plain(self.name, NameKind::Template) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(name: &str, headers: &[&str]) -> Option<String> {
        let headers: Vec<_> = headers.iter().map(|header| header.to_string()).collect();
        fitting(&headers).into_iter().find(|template| template.name == name).map(|t| t.pattern)
    }

    #[test]
    fn methods_go_in_classes_and_statements_in_methods() {
        let kinds = |headers: &[&str]| ["main", "sout"].map(|n| pattern(n, headers).is_some());
        assert_eq!(kinds(&[]), [true, true]);
        assert_eq!(kinds(&["record P(int x) "]), [true, false]);
        assert_eq!(kinds(&["class A { void f() ", "class A "]), [false, true]);
        assert_eq!(kinds(&["if (record == A.class) ", "void f() "]), [false, true]);
    }

    #[test]
    fn a_nested_loop_gets_the_next_counter() {
        let inner = pattern("fori", &["for (int i = 0; i < 3; i++) ", "void f(int j) "]).unwrap();
        assert!(inner.starts_with("for (int k = 0; k < ‹10›; k++)"), "{inner}");
    }

    #[test]
    fn the_manual_lists_every_template() {
        let manual = include_str!("../../docs/assistance.md");
        for template in fitting(&[]) {
            let row = format!("| `{}` | `{}` |", template.name, template.completion().detail);
            assert!(manual.contains(&row), "docs/assistance.md lacks {row}");
        }
    }
}
