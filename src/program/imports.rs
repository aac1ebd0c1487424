//! What a source imports, and where a new import goes.

use crate::text::tokens::{Kind, code_tokens, tokens};
use crate::text::{LineIndex, TextEdit, line_end};

/// What a source imports all the classes of.
#[derive(Default)]
pub struct Imports {
    pub packages: Vec<String>,
    pub modules: Vec<String>,
}

impl Imports {
    pub fn of(text: &str) -> Self {
        let mut imports = Self::default();
        for Header { name, .. } in headers(text).iter().filter(|header| header.is_import) {
            imports.packages.extend(name.strip_suffix(".*").map(String::from));
            imports.modules.extend(name.strip_prefix("module ").map(String::from));
        }
        imports
    }
}

/// Adds the import of `class` to `text`: in order among the others, or else below the package.
pub fn import_edit(text: &str, class: &str) -> TextEdit {
    let line = format!("import {class};");
    let headers = headers(text);
    let later = headers.iter().find(|header| header.is_import && *header.name > *class);
    let (byte, addition) = match (later, headers.last()) {
        (Some(later), _) => (later.start, format!("{line}\n")),
        (None, Some(last)) if last.is_import => (last.end, format!("\n{line}")),
        (None, Some(package)) => (package.end, format!("\n\n{line}")),
        (None, None) if text.starts_with("#!") => (line_end(text, 0), format!("\n{line}")),
        (None, None) => match end_of_banner(text) {
            Some(end) => (end, format!("\n{line}")),
            None => (0, format!("{line}\n\n")),
        },
    };
    let at = LineIndex::new(text).position(byte);
    TextEdit { start: at, end: at, text: addition }
}

/// The end of the comments at the top that an empty line sets apart from the first declaration.
fn end_of_banner(text: &str) -> Option<usize> {
    let comments = tokens(text).take_while(|token| token.kind == Kind::Comment);
    let ends = comments.map(|comment| comment.end());
    ends.filter(|&end| text[end..].split('\n').take(2).all(|line| line.trim().is_empty())).last()
}

/// A `package` or an `import`.
struct Header {
    is_import: bool,
    name: String,
    start: usize,
    /// After it, and after any comment on the rest of its line.
    end: usize,
}

/// Those at the top of `text`. One that lacks its semicolon ends with its line.
fn headers(text: &str) -> Vec<Header> {
    let code = if text.starts_with("#!") { line_end(text, 0) } else { 0 };
    let (mut tokens, mut headers) = (code_tokens(&text[code..]).peekable(), Vec::new());
    while let Some(first) = tokens.next_if(|token| matches!(token.text, "package" | "import")) {
        let (start, mut name) = (code + first.start, String::new());
        let mut last = first;
        while let Some(token) = tokens.next_if(|token| {
            last.text != ";" && code + token.start < line_end(text, code + last.start)
        }) {
            if last != first && [last.kind, token.kind] == [Kind::Word; 2] {
                name.push(' ');
            }
            name.push_str(token.text.trim_end_matches(';'));
            last = token;
        }
        let end = code + last.end();
        let rest = text[end..line_end(text, end)].trim();
        let end = if rest.is_empty() || rest.starts_with("//") { line_end(text, end) } else { end };
        headers.push(Header { is_import: first.text == "import", name, start, end });
    }
    headers
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imported(text: &str) -> String {
        TextEdit::apply(text, &[import_edit(text, "b.B")])
    }

    #[test]
    fn an_import_goes_in_order_or_below_the_package() {
        assert_eq!(imported("class É {}"), "import b.B;\n\nclass É {}");
        assert_eq!(imported("package p; // é\n"), "package p; // é\n\nimport b.B;\n");
        assert_eq!(imported("import a.A\nint x;"), "import a.A\nimport b.B;\nint x;");
        assert_eq!(imported("import a.A;\nimport c.C;"), "import a.A;\nimport b.B;\nimport c.C;");
        assert_eq!(imported("import a.A; class C {}"), "import a.A;\nimport b.B; class C {}");
        assert_eq!(imported("// a\n\n// b\nint x;"), "// a\nimport b.B;\n\n// b\nint x;");
        assert_eq!(imported("#!java\nclass C {}"), "#!java\nimport b.B;\nclass C {}");
    }
}
