//! Files as people really save them.

use crate::shell::{feed, jlive, on_each_jdk, prints, sandbox};
use crate::support::program;

#[test]
fn utf8_holds_in_any_locale_and_any_name() {
    on_each_jdk(|sandbox, _| {
        sandbox.write("данные 1/é.txt", "ü");
        let body = r#"System.out.print("你😀" + args[0] + new Scanner(System.in).next() + Files.readString(Path.of("данные 1/é.txt")));"#;
        sandbox.write("данные 1/练习.java", program(body));
        for (variable, locale) in [("LANG", "C"), ("LC_ALL", "POSIX"), ("LANG", "xx_YY.UTF-8")] {
            for run in [&["run"][..], &["run", "--live"]] {
                let ran = feed(
                    sandbox
                        .jlive()
                        .env(variable, locale)
                        .args(run)
                        .args(["данные 1/练习.java", "ñ"]),
                    "ø",
                );
                assert_eq!(ran.out, "你😀ñøü", "{locale}: {ran:?}");
            }
        }
    });
}

#[test]
fn line_ends_and_marks_change_no_position() {
    let sandbox = sandbox();
    let clean = "class A {\n\tString s = \"你😀\" + missing;\n}\n";
    let expected = "A.java:2:20: error: cannot find symbol\n\tString s = \"你😀\" + missing;\n\t                    ^\n";
    for text in [
        clean.into(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{}", clean.trim_end()),
    ] {
        sandbox.write("A.java", text);
        jlive(&sandbox, &["check", "A.java"]).fails(1, expected);
    }
}

#[test]
fn another_encoding_is_named_and_not_guessed() {
    let sandbox = sandbox();
    for (encoding, name, word) in
        [(encoding_rs::GBK, "GBK", "你好"), (encoding_rs::WINDOWS_1252, "Latin-1", "café")]
    {
        sandbox.write(
            "Main.java",
            encoding.encode(&program(&format!("System.out.print(\"{word}\" + Word.W);"))).0,
        );
        sandbox.write(
            "Word.java",
            encoding.encode(&format!("class Word {{\nstatic String W = \"{word}\"; }}")).0,
        );
        jlive(&sandbox, &["run", "Main.java"])
            .fails(2, "line 3 is not valid UTF-8; name the file's encoding with --encoding");
        jlive(&sandbox, &["run", "-e", "Word.W"])
            .fails(1, "Word.java:2:1: error: cannot read this source: line 2 is not valid UTF-8");
        assert_eq!(prints(&sandbox, &["--encoding", name, "Main.java"]), word.repeat(2));
    }
}

#[test]
fn what_is_no_source_is_refused() {
    let sandbox = sandbox();
    sandbox.write("Big.java", vec![b' '; (8 << 20) + 1]);
    sandbox.write("A.class", b"\xCA\xFE\xBA\xBE\0\0");
    jlive(&sandbox, &["run", "Big.java"]).fails(2, "larger than 8 MB");
    jlive(&sandbox, &["check", "A.class"]).fails(2, "a binary file");
    jlive(&sandbox, &["check", "."]).fails(2, "Is a directory");
}

#[test]
fn escape_codes_in_names_and_sources_stay_text() {
    let sandbox = sandbox();
    sandbox.write("a\x1b[2J\n.java", "class A { int x = \"\x1b[2J\"; }");
    let checked = jlive(&sandbox, &["check", "a\x1b[2J\n.java"]);
    checked.fails(1, "a␛[2J␊.java:1:19: error");
    let held = jlive(&sandbox, &["run", "--live", "-e", "new File(\"\\033[2J\").delete();"]);
    held.fails(125, "would delete ␛[2J");
    assert!(!(checked.err + &held.err).contains('\x1b'));
}
