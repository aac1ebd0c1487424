//! Automatic indentation and closing.

use super::{Buffer, Edit, buffer, check, marked, press, type_text};
use crate::config::{Indent, Indentation};

#[test]
fn brackets_and_quotes_close_and_are_typed_over() {
    check("|", "f(a[\"", "f(a[\"|\"])");
    check("|", "f(a[\"x\"])", "f(a[\"x\"])|");
    check("|", "\"(\\\"", "\"(\\\"|\"");
    check("|", "'\\\\'", "'\\\\'|");
    check("|", "// it's (", "// it's (|");
    check("|", "\"\"\"", "\"\"\"|");
    check("|x", "(", "(|x");
    check("f(|)", ")", "f()|)");
    check("|", "f(<bs>", "f|");
    check("|", "f(ab<bs><left><right>)", "f(a)|");
    check("|", "((<del>)", "(()|)");
    check("|", "{\na;\n}", "{\n    a;\n}|");
    check("if (a) |\n  b;\n}", "{", "if (a) {|\n  b;\n}");
}

#[test]
fn indentation_follows_the_file() {
    check("a {\n\tb {|}\n}", "\n", "a {\n\tb {\n\t\t|\n\t}\n}");
    check("/**\n * x\n */\na {\n  b {|", "\n", "/**\n * x\n */\na {\n  b {\n    |");
    check("a {\n  b;|", "\n\n", "a {\n  b;\n\n  |");
    check("a {\n  b; |  c;", "\n", "a {\n  b; \n  |c;");
    check("a {\n|  b;", "\n", "a {\n\n|  b;");
    check("a {\n  b;\n  |", "}", "a {\n  b;\n}|");
    check("a {\n  b;|", "\n\t\tc;\nd;", "a {\n  b;\n    c;\n    d;|");
    check("a {\n  b|;", "\t", "a {\n  b |;");
    check("|", "1 + 2\n3 +\n4", "1 + 2\n3 +\n    4|");
}

#[test]
fn the_settings_apply_where_the_file_has_no_style() {
    let settings = Indentation { indent: Some(Indent::Spaces(3)), tab_width: 8, auto_close: false };
    let mut buffer = Buffer::new("", settings);
    press(&mut buffer, "{\n(\t");
    assert_eq!(marked(&buffer), "{\n   (  |");
    assert_eq!(Buffer::new("{\n\ta", settings).indent(), Indent::Tabs);
}

const TIDY: &str = r#"@SuppressWarnings("all")
class A {
    enum Suit {
        HEARTS,
        SPADES
    }

    @Override
    public void f(int a,
        int b) {
        int[][] grid = {
            {1, 2},
            {3, 4}
        };
        outer:
        for (;;)
            if (a > b)
                break outer;
        if (a == '{')
        {
            a = 1 +
                2;
        }
        else
            a--;
        switch (a) {
            case 1:
                // }
                break;
            default:
                run(() -> {
                    b();
                });
        }
        switch (a) {
            case 1 -> f(a > 0 ? 1 : 2);
            default -> {
                g();
            }
        }
    }
}
"#;

fn flat(text: &str) -> String {
    text.lines().map(|line| format!("{}\n", line.trim_start())).collect()
}

#[test]
fn a_program_typed_with_no_margins_is_indented() {
    let mut buffer = buffer("|");
    type_text(&mut buffer, &flat(TIDY));
    assert_eq!(&*buffer.text(), TIDY);
}

#[test]
fn reindenting() {
    let mut buffer = Buffer::new(&flat(TIDY), Indentation::default());
    buffer.edit(Edit::Reindent);
    assert_eq!(&*buffer.text(), TIDY);
    check("|{\n/*\n* a\n*/\n \n\t\tb;\n}", "<reindent>", "|{\n\t/*\n\t * a\n\t */\n\n\tb;\n}");
    check("|{\ns = \"\"\"\n  a\n \"\"\";\n}", "<reindent>", "|{\n  s = \"\"\"\n  a\n \"\"\";\n}");
    check(
        "|{\n  if (a)\nif (b)\nx;\nelse\ny;\nelse\nz;\nw;\n}",
        "<reindent>",
        "|{\n  if (a)\n    if (b)\n      x;\n    else\n      y;\n  else\n    z;\n  w;\n}",
    );
    check("|/****\n* a *\n****/", "<reindent>", "|/****\n* a *\n****/");
    check("|{\n  a;\nfoo(1,\n    2);\n}", "<reindent>", "|{\n  a;\n  foo(1,\n      2);\n}");
}
