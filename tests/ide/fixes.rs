//! Explanations, causes, folded errors and the menu of quick fixes.

use crate::terminal::key::*;
use crate::*;

#[test]
fn a_fix_is_chosen_from_any_line_and_undone_in_one_step() {
    on_each_jdk(|sandbox| {
        let body = "BigInteger ten = BigInteger.TEN;\nSystem.out.println(ten);";
        let mut ide = open_at(sandbox, &format!("$0{}", program(body)), 110, 40);
        ide.wait_for("Ctrl+K fix").ctrl('k').wait_for("▸Import").expect_cursor("4:9");
        ide.send(ENTER).expect_output("10");
        expect_saved(
            &mut ide,
            sandbox,
            &format!("import java.math.BigInteger;\n{}", program(body)),
        );
        expect_saved(ide.ctrl('z').wait_for_no("import java.math"), sandbox, &program(body));
    });
}

#[test]
fn the_menu_is_for_the_text_just_typed_and_other_keys_pass_through_it() {
    let sandbox = sandbox();
    let mut ide = open_at(&sandbox, &program("int total = 3;\n$0"), 110, 40);
    ide.ctrl('k').expect_status("no compile error");
    ide.send("System.out.println(totl);").ctrl('k').wait_for("Enter fix").send(" ");
    ide.wait_for_no("Enter fix").ctrl('k').wait_for("Enter fix").send(ENTER).expect_output("3");
    expect_saved(&mut ide, &sandbox, &program("int total = 3;\nSystem.out.println(total); "));
}

#[test]
fn a_slip_is_marked_where_it_was_made() {
    let sandbox = sandbox();
    let body = "if (args.length > 0) {\n    return;\nint a = 1;\nint b = 2;\nint c = 3;";
    let mut ide = open_at(&sandbox, &format!("$0{}", program(body)), 110, 40);
    ide.expect_problem("reached end of file while parsing · noticed at line 10");
    ide.send(F8).expect_cursor("6:1");
    assert!(ide.shows("✗  6") && !ide.shows("✗ 10"), "{}", ide.text());
    ide.rewrite("int totl = 0;\ntotal++;\ntotal++;")
        .expect_problem("line 4:13  cannot find symbol");
}

#[test]
fn errors_that_follow_are_folded_and_the_cursors_line_is_explained() {
    let sandbox = sandbox();
    let body = "int total = 0; total++;\ntotl++;\ntotl++;\ntotl++;\nint half = 0.5;";
    let mut ide = open_at(&sandbox, &format!("$0{}", program(body)), 110, 40);
    ide.expect_problem("causes 2 more errors").expect_status("2 errors").expect_problem("`totl`");
    ide.send(F8).ctrl('e').wait_for("line 7: cannot find symbol").escape();
    ide.ctrl('g').enter("8").expect_problem("`double`");
    assert!(!ide.problems().contains("`totl`"), "{}", ide.text());
}
