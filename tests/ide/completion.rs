//! Completions, templates and parameter hints.

use crate::terminal::key::*;
use crate::*;

/// On the border of a list that has no selection, and of one that has.
const UNCHOSEN: &str = "Down choose";
const CHOSEN: &str = "Enter accept";

fn open_body(sandbox: &Sandbox, body: &str) -> Terminal {
    open_at(sandbox, &program(body), 110, 40)
}

#[test]
fn members_are_listed_narrowed_and_accepted() {
    on_each_jdk(|sandbox| {
        let names = "List<String> names = List.of(\"ada\");\n";
        let mut ide = open_body(sandbox, &format!("{names}$0"));
        ide.send("System.out.println(names.").wait_for(UNCHOSEN).send("ge").wait_for(" get(int");
        ide.send(DOWN).wait_for("▸get(int").send(ENTER).wait_for("names.get())");
        ide.send("0).tUC").wait_for("toUpperCase() +1").send([DOWN, "\t"].concat());
        ide.send(");").expect_output("ADA");
        let line = "System.out.println(names.get(0).toUpperCase());";
        expect_saved(&mut ide, sandbox, &program(&format!("{names}{line}")));
    });
}

#[test]
fn the_cursor_goes_between_the_brackets_only_where_an_argument_is_likely() {
    let sandbox = sandbox();
    let mut ide = open_body(&sandbox, "$0");
    ide.send("System.out.printl").wait_for(" println() +").send([DOWN, ENTER].concat());
    ide.send("new Random(1).nextIn")
        .wait_for(" nextInt() +")
        .send([DOWN, ENTER, " % 2);"].concat());
    expect_saved(&mut ide, &sandbox, &program("System.out.println(new Random(1).nextInt() % 2);"));
}

#[test]
fn a_class_comes_with_its_import_and_both_are_undone_at_once() {
    let sandbox = sandbox();
    let mut ide = open_body(&sandbox, "$0");
    ide.send("BigInte").wait_for("import java.math").click("BigInteger");
    let imported = format!("import java.math.BigInteger;\n{}", program("BigInteger"));
    expect_saved(&mut ide, &sandbox, &imported);
    expect_saved(ide.ctrl('z').wait_for_no("java.math"), &sandbox, &program("BigInte"));
}

#[test]
fn a_list_that_is_asked_for_has_its_first_row_selected() {
    let sandbox = sandbox();
    let mut ide = open_body(&sandbox, "int total = 7;\nSystem.out.println(to$0tal);");
    ide.send(CTRL_SPACE).wait_for("▸total").wait_for(CHOSEN).send(ENTER).wait_for_no(CHOSEN);
    ide.send(" + tot").wait_for(UNCHOSEN).escape().wait_for_no(UNCHOSEN);
    ide.send([CTRL_SPACE, ENTER].concat()).expect_output("14");
}

/// Each piece ends with a list on the screen, and the next starts with the key that could be taken.
#[test]
fn an_open_list_takes_no_key_of_a_program() {
    let pieces = [
        "class Main\n{\nint totalSum;\nstatic Str",
        "ing name;\nvoid f() {\ntotal",
        "\t= 1;\nthis.to",
        "\n= name.",
        "\nlength();\nname.",
        "\ttrim();\ntotal",
        ".toString();\ntotal",
        "++;\nto",
        "();\nto",
        " = total",
        ";\nint sout;\nsout",
        "\t= 2;\n}\nInteger total, to;\nvoid to() {}\n}",
    ];
    let sandbox = sandbox();
    let config = "[editor]\nindent = \"tabs\"\n";
    sandbox.write(sandbox.home().join(".config/jlive/config.toml"), config);
    let mut ide = open_at(&sandbox, "$0", 110, 40);
    let mut typed = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        typed += piece;
        let place = typed.split('\n').count();
        ide.send(piece.replace('\n', ENTER)).wait_until("the piece, and a list", |ide| {
            let line = typed.rsplit('\n').next().unwrap().replace('\t', "");
            let row = ide.rows()[place].replace(' ', "");
            let has_list = ide.shows(UNCHOSEN) || index == pieces.len() - 1;
            row.contains(&line.replace(' ', "")) && has_list
        });
    }
    ide.save();
    let unindented = |text: &str| text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
    assert_eq!(unindented(&read(&sandbox, "Main.java")), unindented(&typed));
}

/// Each key waits for its echo, so lists open and close between the keys as they do for a person.
#[test]
fn a_program_typed_without_looking_comes_out_exactly() {
    let source = "import java.util.List;\n\npublic class Main\n{\n\tstatic int\tcount\t= 0;\n\n\t\
                  public static void\n\tmain\t(String[] args)\n\t{\n\t\tfor\t(String word : List\n\t\t\t\
                  .of(\"a.b\", \"c\"))\n\t\t\tif (word.\n\t\t\t\tisEmpty())\n\t\t\t\tcount--;\n\t\t\telse\n\
                  \t\t\t\tcount\t+= word.length();\t// so.on\n\t\tSystem.out.println(count);\n\t}\n}\n";
    let sandbox = sandbox();
    let mut ide = open_at(&sandbox, "$0", 110, 40);
    for key in source.replace('\n', ENTER).chars() {
        let before = ide.received().len();
        ide.send(key.to_string()).wait_until("an echo", |ide| ide.received().len() > before);
    }
    expect_saved(ide.expect_output("4"), &sandbox, source);
}

#[test]
fn strings_and_comments_get_no_list() {
    let sandbox = sandbox();
    let mut ide = open_body(&sandbox, "$0");
    ide.send("args.").wait_for(UNCHOSEN).send("clone(); // args.").send(CTRL_SPACE);
    ide.expect_status("nothing to complete");
    assert!(!ide.shows("╭"), "{}", ide.text());
    ide.enter("").send("System.out.print(\"args.").wait_for("(\"args.\"").send(CTRL_SPACE);
    ide.expect_status("nothing to complete");
    assert!(!ide.shows("╭") && !ide.shows("↳"), "{}", ide.text());
}

#[test]
fn lists_can_be_left_to_their_key() {
    let sandbox = sandbox();
    let config = "[editor]\nauto-suggest = false\n";
    sandbox.write(sandbox.home().join(".config/jlive/config.toml"), config);
    let mut ide = open_body(&sandbox, "$0");
    // The error is shown only after a pause, by which time a list would have come.
    ide.send("args.le").expect_status("error");
    assert!(!ide.shows("╭"), "{}", ide.text());
    ide.send(CTRL_SPACE).wait_for("▸length");
}

#[test]
fn templates_expand_on_tab_and_lead_through_their_fields() {
    let sandbox = sandbox();
    let mut ide = open_at(&sandbox, "class Main {\n  $0\n}\n", 110, 40);
    ide.send("main\tfori\t2\tfor").wait_for("forr").send("i").wait_for("Tab expand");
    ide.send("\t").wait_for("next field").enter("1").send("sout\ti + j);").expect_output("0\n1");
    let expected = "class Main {\n  public static void main(String[] args) {\n    \
                    for (int i = 0; i < 2; i++) {\n      for (int j = 0; j < 1; j++) {\n        \
                    System.out.println(i + j);\n      }\n    }\n  }\n}\n";
    expect_saved(&mut ide, &sandbox, expected);
}

#[test]
fn a_hint_follows_the_cursor_through_a_call() {
    let underlined = |ide: &Terminal| -> String {
        let Some((_, y)) = ide.find("↳") else { return String::new() };
        let cells = (0..110).filter_map(|x| ide.screen().cell(y, x));
        cells.filter(|cell| cell.underline()).map(|cell| cell.contents()).collect()
    };
    let source = "class Main {\n    static String pad(String text, int width) { return text; }\n    \
                  static int twice(int number) { return number; }\n    \
                  public static void main(String[] args) {\n        $0\n    }\n}\n";
    let sandbox = sandbox();
    let mut ide = open_at(&sandbox, source, 110, 40);
    for (keys, parameter) in [
        ("pad(", "String text"),
        ("\"a,b\", ", "int width"),
        ("twice(", "int number"),
        ("1)", "int width"),
    ] {
        ide.send(keys).wait_until(parameter, |ide| underlined(ide) == parameter);
    }
    ide.wait_for("↳ pad(String text, int width) → String").send(")").wait_for_no("↳");
    ide.send(".substring(").wait_for("1 more: Alt+P").send("\x1bp");
    ide.wait_until("both overloads", |ide| ide.text().matches("↳ substring(").count() == 2);
    ide.escape().wait_for_no("↳");
}
