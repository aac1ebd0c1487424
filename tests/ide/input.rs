//! Programs that read standard input.

use crate::terminal::key::*;
use crate::*;

const NAME: &str = "Scanner in = new Scanner(System.in);\nSystem.out.print(\"Name? \");\nString name = in.nextLine();\n";
const AGE: &str = "System.out.print(\"Age? \");\nString age = in.nextLine();\n";

fn greeter(greeting: &str) -> String {
    format!("{NAME}{AGE}System.out.println({greeting});")
}

/// Answers the greeter, and goes back to the editor.
fn answered(sandbox: &Sandbox) -> Terminal {
    let mut ide = open_program(sandbox, &greeter("name + age"));
    ide.expect_output("Name?").send(F6).enter("Ada").expect_output("Name? Ada\nAge?");
    ide.enter("ten").expect_output("Name? Ada\nAge? ten\nAdaten").escape();
    ide
}

#[test]
fn a_live_run_waits_without_taking_the_keyboard() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, &greeter("name"));
        ide.expect_output("Name?").expect_status("waiting for input · F6 to answer");
        ide.send("/**/").wait_for("/**/Scanner").send(F6);
        ide.send(["Adx", BACKSPACE, "a", HOME, "Ms "].concat()).expect_output("Name? Ms Ada");
        ide.send(ENTER).expect_output("Name? Ms Ada\nAge?");
    });
}

#[test]
fn answers_are_replayed_and_a_new_question_waits_for_its_own() {
    on_each_jdk(|sandbox| {
        let mut ide = answered(sandbox);
        ide.rewrite(&greeter("age + name")).expect_output("Name? Ada\nAge? ten\ntenAda");
        let town = "System.out.print(\"Town? \");\nString town = in.nextLine();\n";
        ide.rewrite(&format!("{NAME}{town}{AGE}System.out.println(town + age);"));
        ide.expect_output("Name? Ada\nTown?").send(F6).enter("Oslo");
        ide.expect_output("Name? Ada\nTown? Oslo\nAge? ten\nOsloten");
    });
}

#[test]
fn an_exception_on_replayed_input_offers_to_answer_again_or_start_over() {
    on_each_jdk(|sandbox| {
        let mut ide = answered(sandbox);
        ide.rewrite(&greeter("Integer.parseInt(age) + 1"));
        ide.expect_in_output("replayed input \"ten\". F4 answers again from there; F5 starts over");
        ide.send(F4)
            .expect_output("Name? Ada\nAge?")
            .enter("10")
            .expect_output("Name? Ada\nAge? 10\n11");
        ide.send(F5).expect_output("Name?");
    });
}

#[test]
fn answers_can_be_edited_and_given_to_a_full_run() {
    on_each_jdk(|sandbox| {
        let mut ide = answered(sandbox);
        ide.command("edit the remembered").wait_for("Remembered input").send([END, " (L"].concat());
        ide.ctrl('s').expect_output("Name? Ada (L\nAge? ten\nAda (Lten");
        ide.send("\x1br").expect_status("full run: finished").expect_in_output("Ada (Lten");
    });
}

#[test]
fn answers_reach_the_disk_only_when_kept() {
    on_each_jdk(|sandbox| {
        let mut ide = answered(sandbox);
        ide.command("arguments").enter("any").wait_for("arguments: any").quit();
        assert_eq!(stored(sandbox, "Ada"), [] as [PathBuf; 0]);

        answered(sandbox).command("keep the input").quit();
        let mut ide = open(sandbox, "Main.java");
        ide.expect_output("Name? Ada\nAge? ten\nAdaten").command("keep the input").quit();
        assert_eq!(stored(sandbox, "Ada"), [] as [PathBuf; 0]);
    });
}

fn counter(label: &str) -> String {
    format!(
        "Scanner in = new Scanner(System.in);\nlong lines = 0, length = 0;\n\
         for (; in.hasNextLine(); lines++) length += in.nextLine().length();\n\
         System.out.println(\"{label} \" + lines + \" \" + length);"
    )
}

#[test]
fn a_long_paste_and_the_end_of_input_work_in_both_kinds_of_run() {
    on_each_jdk(|sandbox| {
        let text = format!("a\n{}\nbc", "x".repeat(20_000));
        let mut ide = open_program(sandbox, &counter("read"));
        ide.expect_status("waiting")
            .send(F6)
            .paste(&text)
            .ctrl('d')
            .expect_in_output("read 3 20003");
        ide.escape().rewrite(&counter("again")).expect_in_output("again 3 20003");
        ide.ctrl('r').paste(&format!("d\n{text}")).ctrl('d').expect_in_output("again 4 20004");
    });
}

#[test]
fn input_that_comes_before_the_run_is_kept_for_it() {
    let sandbox = sandbox();
    let early = |source: &str| format!("\x1b[200~{source}\x1b[201~{F6}\x1b[200~a\rbc\x1b[201~\x04");
    // In one write, the input is there before the edit has even been compiled.
    let mut ide = open_program(&sandbox, "");
    ide.send(ctrl('a') + &early(&program(&counter("read")))).expect_output("a\nbc\nread 2 3");
    ide.save().quit();

    let mut ide = open_program(&sandbox, "");
    ide.send(ctrl('a') + &early("class {")).expect_status("error").escape();
    ide.rewrite(&counter("mended")).expect_output("a\nbc\nmended 2 3");
}

#[test]
fn a_file_supplies_the_input() {
    on_each_jdk(|sandbox| {
        sandbox.write("Main.java", program(&counter("read")));
        sandbox.write("in.txt", "ab\r\ncde\n");
        let mut ide = start(sandbox.jlive().args(["--input", "in.txt", "Main.java"]));
        ide.expect_output("ab\ncde\nread 2 5").ctrl('r').expect_status("full run: finished");
        ide.expect_in_output("read 2 5");
    });
}

#[test]
fn live_runs_roll_the_same_dice_until_new_ones_are_asked_for() {
    on_each_jdk(|sandbox| {
        let roll = |label| format!("System.out.println(\"{label} \" + new Random().nextLong());");
        let mut ide = open_program(sandbox, &roll("first"));
        let second = ide
            .expect_in_output("first")
            .expect_status("finished")
            .output()
            .replace("first", "second");
        ide.rewrite(&roll("second")).expect_output(&second).send(F7);
        ide.wait_until("other dice", |ide| {
            ide.output().starts_with("second ") && ide.output() != second
        });
    });
}
