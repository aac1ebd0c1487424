//! Ctrl+R: the real thing, on a terminal of its own.

use crate::*;

#[test]
fn it_runs_the_unsaved_buffer_for_real_and_keys_after_it_do_not_spill() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, "");
        let body = "String line = new Scanner(System.in).nextLine();\n\
                    java.nio.file.Files.writeString(java.nio.file.Path.of(\"out.txt\"), line);";
        ide.rewrite(body).ctrl('r').enter("typed ahead").expect_status("full run: finished");
        assert_eq!(read(sandbox, "out.txt"), "typed ahead");
        assert_eq!(read(sandbox, "Main.java"), program(""));
        ide.enter("spill").send("x").expect_status("Nothing is reading input").save();
        assert_eq!(read(sandbox, "Main.java"), program(body));
    });
}

#[test]
fn it_owns_the_output_until_it_has_ended_and_the_text_is_edited_again() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(
            sandbox,
            "System.out.print(\"? \");\nSystem.in.read();\nSystem.out.println(\"done\");",
        );
        ide.ctrl('r').expect_status("full run: waiting for input").escape();
        ide.rewrite("missing();").expect_problem("cannot find symbol");
        ide.rewrite("System.out.println(\"live\");").wait_for_no("cannot find symbol");
        assert_eq!(ide.output(), "?");
        ide.ctrl('w').enter("go").expect_status("full run: finished").wait_for("full run · older");
        ide.expect_output("? go\ndone").escape().send(" ").expect_output("live");
    });
}

#[test]
fn the_program_has_a_terminal() {
    on_each_jdk(|sandbox| {
        let body = r#"System.out.print("gone\n\033[H\033[2J10%\r100%\n\033[1;31mred\033[0m\n");
char[] secret = System.console().readPassword("Password: ");
System.out.println(secret.length);"#;
        let mut ide = open_program(sandbox, body);
        ide.ctrl('r').expect_status("full run: waiting").expect_output("100%\nred\nPassword:");
        let (x, y) = ide.find("Output").unwrap();
        let red = ide.screen().cell(y + 2, x).unwrap();
        assert_eq!((red.fgcolor(), red.bold()), (vt100::Color::Idx(1), true));
        ide.send("hunter2").expect_output("100%\nred\nPassword: •••••••");
        ide.enter("").expect_output("100%\nred\nPassword:\n7");
    });
}

#[test]
fn ctrl_c_stops_it_and_its_hooks_run() {
    on_each_jdk(|sandbox| {
        // The live run is held before it prints.
        let body = "new java.io.File(\"real\").mkdir();\n\
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(\"bye\")));\n\
                    System.out.println(\"hi\");\nThread.sleep(999999);";
        let mut ide = open_program(sandbox, body);
        ide.ctrl('r').expect_status("full run: running").expect_output("hi");
        ide.ctrl('c').expect_output("hi\nbye").expect_status("full run: stopped");
    });
}

#[test]
fn a_program_that_does_not_compile_leaves_the_keyboard_in_the_editor() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, "");
        ide.ctrl('a').paste(&program("System.out.println(7)")).ctrl('g').enter("4:99");
        ide.ctrl('r')
            .expect_status("Not run")
            .expect_problem("';' expected")
            .send(";")
            .expect_output("7");
    });
}

#[test]
fn arguments_and_the_working_folder_are_set_and_remembered() {
    on_each_jdk(|sandbox| {
        sandbox.write("data/in.txt", "found");
        let body =
            "System.out.println(List.of(args) + new Scanner(new java.io.File(\"in.txt\")).next());";
        let mut ide = open_program(sandbox, body);
        ide.expect_in_output("in.txt was not found in the working folder");
        ide.expect_in_output(&sandbox.folder().display().to_string());
        ide.command("working folder").enter("data").expect_output("[]found");
        ide.command("arguments").enter("a \"b c").expect_status("quote").enter("a \"b c\" $HOME");
        ide.expect_output("[a, b c, $HOME]found").quit();

        let mut ide = open(sandbox, "Main.java");
        ide.ctrl('r').expect_status("full run: finished").expect_output("[a, b c, $HOME]found");
    });
}
