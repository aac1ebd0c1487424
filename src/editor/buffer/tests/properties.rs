//! What holds for any keys and any program.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Buffer, EDITS, Edit, MOTIONS, Motion, buffer, type_text};
use crate::config::Indentation;
use crate::editor::{Search, seeded};

const TEXT: &str = "[a1 \t\n\n(){}\"'/*\\\\:;é你\u{301}]{0,40}";

#[derive(Clone, Debug)]
enum Act {
    Type(String),
    Edit(Edit),
    Go(Motion, bool),
    Paste(String),
    SetText(String),
    ReplaceAll(String),
}

fn act() -> impl Strategy<Value = Act> {
    prop_oneof![
        2 => TEXT.prop_map(Act::Type),
        8 => select(&EDITS[..]).prop_map(|edit| Act::Edit(edit.1)),
        6 => (select(&MOTIONS[..]), any::<bool>()).prop_map(|(go, select)| Act::Go(go.1, select)),
        1 => TEXT.prop_map(Act::Paste),
        1 => TEXT.prop_map(Act::SetText),
        1 => "[a\n]{0,2}".prop_map(Act::ReplaceAll),
    ]
}

/// In these, `→` is a level of indentation and `⇤` a line end with no margin after it.
const STATEMENTS: [&str; 20] = [
    "int[] a = {1, (2), b[3]};",
    "s = \"} \\\" ( \\\\\" + \"\";",
    "c = '\\'' + '\"' + '{' + '\\\\';",
    "f(a, // it's (\n→→b);",
    "f(\n→a,\n⇤\n→g(b)\n);",
    "x = y /* \" { */ + 1;\t// }  ",
    "/*\n * it's {\n⇤at the edge\n */",
    "s = \"\"\"\n→a \" \"\" } \\\"\"\"\n⇤(\n→\"\"\";",
    "f(\"\"\"\n→\t'x\"\"\");",
    "if (a)\n→b();\nelse\n→→c();",
    "switch (a) {\ncase 1:\n→break;\ndefault: { }\n}",
    "list.stream()\n→→.map(x -> { return x; })\n→→.toList();",
    "int[][] g = {{1,\n→2}, {\n}};",
    "List<Map<A, B>> 名 = new ArrayList<>();",
    "⇤// at the edge",
    "⇤atTheEdge();",
    "⇤",
    "",
    "void f() {}",
    "a(); b();",
];

const BLOCKS: [(&str, &str); 6] = [
    ("if (a[0] < f(\")\")) {", "}"),
    ("while (true)\n{", "}"),
    ("do { // it's\n", "} while (a);"),
    ("run(() -> {", "});"),
    ("for (;;)\n→{", "→}"),
    ("try { a();", "} finally { b(); }"),
];

fn indented(body: &[String]) -> String {
    body.join("\n").split('\n').map(|line| format!("→{line}\n")).collect()
}

fn program() -> impl Strategy<Value = String> {
    let statement = select(&STATEMENTS[..]).prop_map(String::from);
    let statement = statement.prop_recursive(3, 20, 4, |inner| {
        (select(&BLOCKS[..]), vec(inner, 1..5))
            .prop_map(|((open, close), body)| format!("{open}\n{}{close}", indented(&body)))
    });
    let level = select(&["\t", "  ", "   ", "    ", "        "][..]);
    (vec(statement, 1..5), level, select(&["", "\n"][..])).prop_map(|(body, level, end)| {
        let text =
            format!("/*\n * A\n */\nclass A {{\n→int a;\n→int b;\n{}}}{end}", indented(&body));
        let lines: Vec<_> = text.split('\n').filter_map(|line| line.rsplit('⇤').next()).collect();
        lines.join("\n").replace('→', level)
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_program_typed_key_by_key_is_that_program(program in program()) {
        let mut buffer = buffer("|");
        type_text(&mut buffer, &program);
        prop_assert_eq!(&*buffer.text(), program);
    }

    #[test]
    fn undoing_everything_restores_the_text(start in TEXT, acts in vec(act(), 1..40)) {
        let mut buffer = Buffer::new(&start, Indentation::default());
        for act in acts {
            match act {
                Act::Type(text) => type_text(&mut buffer, &text),
                Act::Edit(edit) => buffer.edit(edit),
                Act::Go(motion, select) => buffer.go(motion, select),
                Act::Paste(text) => buffer.paste(&text),
                Act::ReplaceAll(text) => drop(buffer.replace_all(&Search::new("a"), &text)),
                Act::SetText(text) => {
                    buffer.set_text(&text);
                    prop_assert_eq!(&*buffer.text(), text);
                }
            }
            prop_assert!(buffer.selection.range().end <= buffer.lines.end());
        }
        buffer.paste("end");
        let (end, most_steps) = (buffer.text(), buffer.revision());
        (0..most_steps).for_each(|_| buffer.edit(Edit::Undo));
        prop_assert_eq!((&*buffer.text(), buffer.is_modified()), (&*start, false));
        (0..most_steps).for_each(|_| buffer.edit(Edit::Redo));
        prop_assert_eq!(buffer.text(), end);
    }
}
