//! What a source declares, read from its tokens so that broken text has an outline too.

use crate::text::tokens::{Kind, code_tokens};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// Empty for the unnamed package.
    pub package: String,
    /// The top-level classes, in order.
    pub types: Vec<String>,
    pub public_types: Vec<String>,
    pub has_main: bool,
    /// Its `main` is in no class: it is a compact source file.
    pub compact: bool,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut outline = Self::default();
        let (mut depth, mut public, mut in_package) = (0usize, false, false);
        let mut before = ["", ""];
        for token in code_tokens(text) {
            match (before, token.text) {
                (_, ";") => (in_package, public) = (false, false),
                _ if in_package => outline.package.push_str(token.text),
                (["void", "main"], "(") => {
                    outline.has_main = true;
                    outline.compact |= depth == 0;
                    depth += 1;
                }
                (_, "{" | "(") => depth += 1,
                (_, "}" | ")") => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                (_, "package") => in_package = outline.package.is_empty(),
                (_, "public") => public = true,
                ([dot, "class" | "interface" | "enum" | "record"], name)
                    if token.kind == Kind::Word && dot != "." =>
                {
                    outline.types.push(name.to_owned());
                    if std::mem::take(&mut public) {
                        outline.public_types.push(name.to_owned());
                    }
                }
                _ => {}
            }
            before = [before[1], token.text];
        }
        outline
    }

    /// Whether it has the top-level class of this binary name.
    pub fn declares(&self, binary_name: &str) -> bool {
        let (package, name) = split_name(binary_name);
        self.package == package && self.types.iter().any(|declared| declared == name)
    }

    /// The class that the file should be named after, given that it is named `stem`.
    pub fn public_class<'a>(&'a self, stem: &'a str) -> &'a str {
        match self.public_types.first() {
            Some(first) if !self.public_types.iter().any(|name| name == stem) => first,
            _ => stem,
        }
    }
}

/// A binary name's package and the rest.
pub fn split_name(binary_name: &str) -> (&str, &str) {
    binary_name.rsplit_once('.').unwrap_or(("", binary_name))
}

pub fn join_name(package: &str, name: &str) -> String {
    if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") }
}

/// The binary name of the top-level class that holds this one.
pub fn outermost(binary_name: &str) -> &str {
    binary_name.split('$').next().unwrap_or(binary_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_declarations_count() {
        let outline = Outline::of(
            "// class No\npackage a . b; import x.record; @A(B.class) class First { class In {} }\n\
             public @Deprecated(since = \"1\") record Second(int x) { static void main(String[] a) {",
        );
        assert_eq!(outline.package, "a.b");
        assert_eq!(outline.types, ["First", "Second"]);
        assert_eq!(outline.public_class("any"), "Second");
        assert!(outline.declares("a.b.First") && !outline.declares("First"));
        assert!(outline.has_main && !outline.compact);
        assert!(Outline::of("int x; void main() {}").compact);
    }
}
