//! What the screen looks like.

use std::collections::BTreeSet;

use vt100::Color;

use crate::terminal::key::*;
use crate::*;

const SQUARES: &str = "int[] squares = new int[3];\nfor (int i = 0; i <= 3; i++) {\n    \
                       squares[i] = i * i;\n    System.out.println(i + \" → \" + squares[i]);\n}";

fn at_size(sandbox: &Sandbox, body: &str, columns: u16, rows: u16) -> Terminal {
    sandbox.write("Main.java", program(body));
    Terminal::start(sandbox.jlive().arg("Main.java"), columns, rows)
}

/// The screen without its status line, which holds the JDK's version and a time.
fn picture(ide: &Terminal) -> String {
    let mut rows = ide.rows();
    rows.remove(rows.len() - 2);
    rows.join("\n")
}

#[test]
fn small() {
    let sandbox = sandbox();
    let mut ide = at_size(&sandbox, SQUARES, 80, 24);
    insta::assert_snapshot!("stacked", picture(ide.wait_for("F8 problem")));
    insta::assert_snapshot!(
        "palette",
        picture(ide.ctrl('p').send("input").wait_for("› input").wait_for("Esc close"))
    );
    insta::assert_snapshot!("help", picture(ide.escape().send(F1).wait_for("PageDown more")));
}

#[test]
fn help_at_the_cursor() {
    let sandbox = sandbox();
    let source = "class Main {\n    record Dog(String name, int age) {\n        \
                  String bark(int times, boolean loudly) { return name; }\n    }\n    \
                  static void greet(String who, int times) {}\n    \
                  public static void main(String[] args) {\n        \
                  Dog dog = new Dog(\"Rex\", 3);\n        $0\n    }\n}\n";
    let mut ide = open_at(&sandbox, source, 80, 24);
    // The rest of the screen settles once the half-typed line's errors are shown.
    ide.send("greet(dog.a").wait_for("Down choose").wait_for("↳").wait_for("F8 problem");
    insta::assert_snapshot!("completion", picture(ide.send(DOWN).wait_for("Enter accept")));

    let mut ide = at_size(&sandbox, "int total = 0;\nSystem.out.println(totl);", 80, 24);
    ide.wait_for("F8 problem").wait_for("Not run").ctrl('k').wait_for("Enter fix");
    insta::assert_snapshot!("fixes", picture(&ide));
}

#[test]
fn wide() {
    let sandbox = sandbox();
    let mut ide =
        at_size(&sandbox, "int total = 0;\nSystem.out.println(totl);\nString s = total;", 200, 50);
    insta::assert_snapshot!(
        "side_by_side",
        picture(ide.wait_for("F8 problem").wait_for("Not run"))
    );
}

#[test]
fn panes_are_resized_and_zoomed() {
    let sandbox = sandbox();
    let mut ide = open(&sandbox, "A.java");
    let row = |ide: &Terminal| ide.find(" Output ").map(|(_, y)| y);
    let first = row(&ide).unwrap();
    ide.send("\x1b=").wait_until("a larger editor", |ide| row(ide) == Some(first + 2));
    ide.drag((50, first + 2), (50, 10)).wait_until("a smaller editor", |ide| row(ide) == Some(10));
    ide.send([F6, "\x1bOQ"].concat()).wait_until("only the output", |ide| row(ide) == Some(0));
    assert!(!ide.shows("Problems"));
}

/// Every colour on the screen.
fn colours(ide: &Terminal) -> BTreeSet<&'static str> {
    let cells = (0..40).flat_map(|y| (0..110).filter_map(move |x| ide.screen().cell(y, x)));
    let kind = |colour| match colour {
        Color::Default => None,
        Color::Idx(0..16) => Some("16"),
        Color::Idx(_) => Some("256"),
        Color::Rgb(..) => Some("true"),
    };
    cells.flat_map(|cell| [cell.fgcolor(), cell.bgcolor()]).filter_map(kind).collect()
}

#[test]
fn colours_suit_the_terminal() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program(r#"System.out.println("\033[38;2;200;90;10m" + 6 * 7);"#));
    let terminals = [
        ("COLORTERM", "truecolor", Some("true")),
        ("TERM", "xterm-256color", Some("256")),
        ("TERM", "xterm", Some("16")),
        ("NO_COLOR", "1", None),
    ];
    for (variable, value, kind) in terminals {
        let mut ide = start(sandbox.jlive().arg("Main.java").env(variable, value));
        assert_eq!(colours(ide.expect_output("42")), BTreeSet::from_iter(kind), "{value}");
    }
}

#[test]
fn a_theme_is_previewed_and_then_kept_or_dropped() {
    let sandbox = sandbox();
    let background = |ide: &Terminal| ide.screen().cell(1, 109).unwrap().bgcolor();
    let mut ide = open(&sandbox, "A.java");
    let dark = background(&ide);
    ide.command("theme").wait_for("in use").send("light").wait_for("▸ light");
    let light = background(&ide);
    assert_ne!(light, dark);
    ide.escape().wait_until("the old theme", |ide| background(ide) == dark);
    ide.command("theme").wait_for("in use").enter("light").quit();
    assert_eq!(background(&open(&sandbox, "A.java")), light);
}
