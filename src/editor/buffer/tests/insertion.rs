//! What the cursor is in, and text that is written for the user.

use super::{buffer, check_with, press};
use crate::editor::Buffer;
use crate::text::{Position, TextEdit};

fn insertion(line: u32, column: u32, text: &str) -> TextEdit {
    let at = Position { line, column };
    TextEdit { start: at, end: at, text: text.into() }
}

/// Expands the word at the cursor, and then presses `keys`.
fn expand(buffer: &mut Buffer, pattern: &str, also: Option<TextEdit>, keys: &str) -> usize {
    let range = buffer.word().unwrap().start..buffer.cursor();
    let fields = buffer.expand(range, pattern, also.as_ref());
    press(buffer, keys);
    fields.len()
}

#[test]
fn a_word_is_only_found_in_code() {
    let word = |text| buffer(text).word().map(|word| (word.typed.to_owned(), word.is_qualified));
    assert_eq!(word("x = é$1|y"), Some(("é$1".into(), false)));
    assert_eq!(word("\"a\".le|"), Some(("le".into(), true)));
    assert_eq!(word("a1.|"), Some(("".into(), true)));
    assert_eq!(word("String::|"), Some(("".into(), true)));
    assert_eq!(word("f(int...|"), Some(("".into(), false)));
    for text in ["\"a.|\"", "'a|", "// a.|", "/*\na.|", "\"\"\"\na.|", "3.|", "0x1|", "^a|"] {
        assert_eq!(word(text), None, "{text}");
    }
}

#[test]
fn a_call_is_the_innermost_bracket_after_a_name() {
    let call = |text| buffer(text).call().map(|call| (call.open.column, call.commas));
    assert_eq!(call("f(a, \",\", (b + c[|"), Some((2, 2)));
    assert_eq!(call("f(g(1), new A<>(|"), Some((16, 0)));
    for text in ["f()|", "if (|", "f(() -> { |", "x = (|"] {
        assert_eq!(call(text), None, "{text}");
    }
}

#[test]
fn a_statement_starts_after_another_or_as_a_body() {
    let headers = |text| buffer(text).headers_around_statement();
    assert_eq!(headers("class A\n{\nvoid f() {\nx();\nso|").unwrap(), ["void f() ", "class A\n"]);
    for text in
        ["so|", "x = 1\nso|", "if (a) so|", "else so|", "f(x -> so|", "switch (a) { case 1: so|"]
    {
        assert!(headers(text).is_some(), "{text}");
    }
    for text in ["int so|", "void\nmain|", "f(so|", "a.so|", "for (;so|", "enum E { A, so|"] {
        assert!(headers(text).is_none(), "{text}");
    }
}

#[test]
fn a_pattern_takes_the_files_indentation_and_selects_its_first_field() {
    let looped = |buffer: &mut Buffer| expand(buffer, "for (‹n›) {\n\t‹›\n}", None, "");
    assert_eq!(check_with("{\n  f|\n}", looped, "{\n  for (^n|) {\n    \n  }\n}"), 1);
    check_with("{\n\tf|\n}", looped, "{\n\tfor (^n|) {\n\t\t\n\t}\n}");
}

#[test]
fn a_patterns_closers_are_typed_over() {
    check_with("so|", |buffer| expand(buffer, "p(‹›);", None, "f(1));"), "p(f(1));|");
}

#[test]
fn an_import_is_undone_with_its_name() {
    let import = || Some(insertion(1, 1, "import A;\n"));
    check_with("Li|", |buffer| expand(buffer, "List", import(), ""), "import A;\nList|");
    check_with("Li|", |buffer| expand(buffer, "List", import(), "<undo>"), "Li|");
}

#[test]
fn edits_are_one_step_and_the_cursor_stays_with_its_text() {
    let edits = [insertion(1, 1, "a\n"), insertion(1, 3, ")"), insertion(1, 3, ";")];
    check_with("é|x", |buffer| buffer.apply_edits(&edits), "a\né|x);");
    let undone = |buffer: &mut Buffer| {
        buffer.apply_edits(&edits);
        press(buffer, "<undo>");
    };
    check_with("é|x", undone, "é|x");
}
