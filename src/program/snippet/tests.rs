//! What needs no JDK. The scripts in `tests/programs` are compared with the real jshell.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::item::Form;
use super::*;
use crate::program::Severity;
use crate::text::tokens::{Kind, code_tokens};

fn items(text: &str) -> Vec<&str> {
    let script = Script::read(text);
    split::items(&script).into_iter().map(|item| &text[script.bytes(item.tokens)]).collect()
}

fn printing() -> Hints {
    Hints { print_value: true, ..Hints::default() }
}

#[test]
fn a_line_end_stands_for_a_semicolon() {
    assert_eq!(items("x\ny\ni++\n-i\n(1)"), ["x", "y", "i++", "-i", "(1)"]);
    assert_eq!(items("import a.*\nint x\nf()\n{ }"), ["import a.*", "int x", "f()", "{ }"]);
    assert_eq!(items("f()\n<T> void g() {} g()"), ["f()", "<T> void g() {}", "g()"]);
}

#[test]
fn an_item_goes_on_while_it_must() {
    for text in [
        "1 +\n2",
        "\"a\"\n + \"b\"",
        "list\n.stream()\n.count()",
        "if (a)\nf();\nelse if (b) {}\nelse\ng()",
        "do\ndo f(); while (a);\nwhile (b)",
        "try (var a = f(); var b = g()) {}\ncatch (E e) {}\nfinally {}",
        "outer:\nfor (;;)\n{}",
        "Runnable r = new Runnable()\n{ }",
        "@Deprecated\npublic\nint f()\nthrows E\n{ }",
    ] {
        assert_eq!(items(&format!("{text}\nnext")), [text, "next"]);
    }
}

#[test]
fn an_unclosed_parenthesis_ends_with_its_statement() {
    assert_eq!(items("f(g(1);\nint x"), ["f(g(1)", "int x"]);
}

#[test]
fn a_missing_body_is_not_an_empty_one() {
    let form = |text| split::items(&Script::read(text))[0].form;
    assert_eq!(form("while (true)"), Form::Fragment);
    assert_eq!(form("if (a) f(); else\n"), Form::Fragment);
    assert_eq!(form("while (f());"), Form::Statement);
}

#[test]
fn command_lines_are_not_java() {
    let text = "#!/usr/bin/env jlive\n/env -class-path lib/*\nf(4\n/two)\n /exit\nnever";
    assert_eq!(items(text), ["f(4\n/two)"]);
}

#[test]
fn a_command_that_is_not_followed_is_an_error_if_the_script_would_differ() {
    let severity = |line| {
        let found = Snippet::wrap(line, &Hints::default()).diagnostics("a.jsh".as_ref());
        found.first().map(|diagnostic| diagnostic.severity)
    };
    for line in ["/open lib.jsh", "/o TOOLING", "/reset", "/drop x", "/reload", "/!", "/typo"] {
        assert_eq!(severity(line), Some(Severity::Error), "{line}");
    }
    for line in ["/open Lib.java", "/open JAVASE", "/env -class-path lib/*"] {
        assert_eq!(severity(line), Some(Severity::Warning), "{line}");
    }
    for line in ["/open PRINTING", "/open DEFAULT", "/set feedback silent", "/v", "/ex\n/reset"] {
        assert_eq!(severity(line), None, "{line}");
    }
}

#[test]
fn comparisons_are_not_declarations() {
    let form = |text| Form::at(&Script::read(text), 0).0;
    assert_eq!(form("a < b"), Form::Expression);
    assert_eq!(form("a instanceof B"), Form::Expression);
    assert_eq!(form("record.size()"), Form::Expression);
    assert_eq!(form("a.B<c, d[]>[] e"), Form::Variables { first_name: 12 });
}

#[test]
fn only_a_final_call_or_switch_can_be_void() {
    let blames = |text, hints: &Hints| {
        let snippet = Snippet::wrap(text, hints);
        snippet.blames_void(snippet.java().find("last").unwrap())
    };
    for text in ["last()", "new A<>(1).<B>last()", "((A) a[0]).last()", "switch (last) {}"] {
        assert!(blames(text, &printing()), "{text}");
        assert!(!blames(text, &Hints { last_is_void: true, ..printing() }), "{text}");
        assert!(!blames(text, &Hints::default()), "{text}");
    }
    for text in ["last();", "last()\n1", "1 + last()", "(int) last()", "-last()", "(A) (last())"] {
        assert!(!blames(text, &printing()), "{text}");
    }
}

#[test]
fn a_var_needs_a_type_only_where_a_local_would_differ() {
    let untyped = |rest| {
        Snippet::wrap(&format!("var n = 0\n{rest}"), &Hints::default()).untyped_vars().join(" ")
    };
    for rest in ["int f() { return n; }", "f(() -> n++)", "f((n, m) -> 1)", "for (int n : a) {}"] {
        assert_eq!(untyped(rest), "n", "{rest}");
    }
    for rest in ["n++", "f(() -> n == 1)", "int f() { return a.n; }", "var n = \"\""] {
        assert_eq!(untyped(rest), "", "{rest}");
    }
    let hints = Hints { var_types: [("n".into(), "int".into())].into(), ..Hints::default() };
    let typed = Snippet::wrap("var n = 0\nint f() { return n; }", &hints);
    assert!(typed.untyped_vars().is_empty() && !typed.java().contains("var"));
}

#[test]
fn a_type_that_no_source_can_spell_is_widened() {
    assert_eq!(locals::denotable("a.Map<K, ? extends V>[]"), "a.Map<K, ? extends V>[]");
    assert_eq!(locals::denotable("a.List<a.A&a.B<? extends a.A&a.B<?>>>[]"), "a.List[]");
    assert_eq!(locals::denotable("a.A&a.B<?>"), "a.A");
    assert_eq!(locals::denotable("<anonymous a.Task<a.B>>"), "a.Task");
}

#[test]
fn positions_are_the_scripts_own() {
    let text =
        "f(\"é\"); int x = 1,\n  y = wrong;\nvoid f(String s) {\n  missing();\n}\nimport a.B";
    let snippet = Snippet::wrap(text, &Hints::default());
    for (word, line) in [("wrong", 2), ("missing", 4), ("a.B", 6)] {
        let (at, original) = (snippet.java().find(word).unwrap(), text.find(word).unwrap());
        assert_eq!(snippet.original_byte(at), original);
        assert_eq!(snippet.original_byte(at + word.len()), original + word.len());
        assert_eq!(snippet.original_line(LineIndex::new(snippet.java()).position(at).line), line);
    }
}

#[test]
fn a_semicolon_maps_to_the_users_own() {
    let snippet = Snippet::wrap("int x = ;", &Hints::default());
    assert_eq!(snippet.original_byte(snippet.java().find("=\n;").unwrap() + 2), 8);
}

fn broken_text() -> impl Strategy<Value = String> {
    let parts = "int |var |x |y |f|é|main|class |record |enum |import |static |final |void |new |if |\
        else |do |while |for |try |switch |non-sealed |@|(|)|{|}|[|]|<|>|,|.|...|;|=|:|->|+|1|\"|'|\
        \"\"\"|/*|*/|//|\n|\n|\n/exit |\n/x|#!|int x = 1\n|long x\n|void f() {}|class x {}";
    let part = prop::sample::select(parts.split('|').collect::<Vec<_>>());
    prop::collection::vec(part, 0..24).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_maps_back_into_itself(text in broken_text()) {
        let snippet = Snippet::wrap(&text, &printing());
        let (original, generated) = (LineIndex::new(&text), LineIndex::new(snippet.java()));
        prop_assert!(snippet.original_byte(usize::MAX) <= text.len());
        for token in code_tokens(snippet.java()) {
            let byte = snippet.original_byte(token.start);
            prop_assert!(text.is_char_boundary(byte));
            let line = snippet.original_line(generated.position(token.start).line);
            prop_assert_eq!(line, original.position(byte).line);
            if token.kind == Kind::Word && token.text == "é" {
                prop_assert!(text[byte..].starts_with('é'));
            }
        }
    }
}
