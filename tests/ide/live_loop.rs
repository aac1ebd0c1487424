//! Typing, and seeing the program run.

use std::fs;

use crate::terminal::key::*;
use crate::*;

const LIBRARY: &str = r#"import java.util.*;
import java.util.stream.*;

public class Library {
    enum Genre { NOVEL, SCIENCE, POETRY }

    record Book(String title, Genre genre, int year, int pages) {
        boolean isLong() {
            return pages > 300;
        }
    }

    static List<Book> shelf() {
        return List.of(
            new Book("Dunes", Genre.NOVEL, 1965, 412),
            new Book("Cosmos {2}", Genre.SCIENCE, 1980, 365),
            new Book("Odes", Genre.POETRY, 1819, 40),
            new Book("It's \"Emma\"", Genre.NOVEL, 1815, 474));
    }

    static String label(Genre genre) {
        return switch (genre) {
            case NOVEL -> "novels";
            case SCIENCE -> "science";
            default -> "poems";
        };
    }

    /* Prints a line for each genre (in order). */
    public static void main(String[] args) {
        Map<Genre, Integer> pages = shelf().stream()
            .collect(Collectors.groupingBy(Book::genre, TreeMap::new,
                Collectors.summingInt(Book::pages)));
        for (var entry : pages.entrySet()) {
            System.out.println(label(entry.getKey()) + ": " + entry.getValue());
        }
        int[] years = shelf().stream().mapToInt(Book::year).sorted().toArray();
        int i = 0;
        while (i < years.length && years[i] < 1900) {
            i++;
        }
        if (i > 0) {
            System.out.printf("%d old, first %d%n", i, years[0]);
        } else {
            System.out.println('-');
        }
        // The long ones.
        shelf().stream().filter(b -> b.isLong()).map(Book::title).forEach(System.out::println);
    }
}"#;

#[test]
fn a_program_typed_key_by_key_ends_with_its_output() {
    on_each_jdk(|sandbox| {
        sandbox.write("Library.java", "");
        let mut ide = open(sandbox, "Library.java");
        ide.expect_in_output("Not run");
        for key in LIBRARY.replace('\n', ENTER).chars() {
            // Each key moves the cursor, so each is answered by a frame.
            let before = ide.received().len();
            ide.send(key.to_string()).wait_until("an echo", |ide| ide.received().len() > before);
        }
        ide.expect_output(
            "novels: 886\nscience: 365\npoems: 40\n2 old, first 1815\nDunes\nCosmos {2}\nIt's \"Emma\"",
        );
        ide.save();
        assert_eq!(read(sandbox, "Library.java"), LIBRARY);
        assert_eq!(LIBRARY.lines().count(), 50);
    });
}

#[test]
fn each_key_changes_the_output() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, "int n = 1;\nSystem.out.println(n * 2);");
        ide.expect_output("2").expect_status("finished in").send([END, LEFT].concat());
        for (key, output) in [("2", "24"), ("3", "246"), (BACKSPACE, "24"), ("0", "240")] {
            ide.send(key).expect_output(output);
        }
        assert_eq!(read(sandbox, "Main.java"), program("int n = 1;\nSystem.out.println(n * 2);"));
    });
}

#[test]
fn typing_a_line_that_deletes_a_folder_leaves_it_whole() {
    on_each_jdk(|sandbox| {
        let kept = ["backup/notes.txt", "backup/old/a.txt"].map(|name| sandbox.write(name, "mine"));
        fs::create_dir(sandbox.path("b")).unwrap();
        let delete = "if (new java.io.File(dir).exists()) \
                      for (var p : java.nio.file.Files.walk(java.nio.file.Path.of(dir)) \
                      .sorted(Comparator.reverseOrder()).toList()) \
                      try { java.nio.file.Files.delete(p); } catch (Throwable t) {}";
        let mut ide = open_program(sandbox, "\nSystem.out.println(\"end\");");
        ide.expect_output("end").send(r#"String dir = "./"; System.out.println(dir + "|"); "#);
        ide.send(delete).expect_in_output("line 4 would delete");
        ide.ctrl('g').enter("4:25");
        let mut typed = String::from("./");
        for key in "backup/old".chars() {
            typed.push(key);
            ide.send(key.to_string()).expect_in_output(&format!("{typed}|"));
        }
        ide.expect_in_output("line 4 would delete").expect_in_output("Ctrl+R runs it for real");
        ide.expect_problem("line 4  would delete").expect_status("held");
        assert!(kept.iter().all(|file| file.exists()) && sandbox.path("b").exists());

        ide.ctrl('r').expect_output("./backup/old|\nend");
        assert!(kept[0].exists() && !sandbox.path("backup/old").exists());
    });
}

#[test]
fn an_error_is_underlined_and_listed_and_the_list_leads_to_it() {
    on_each_jdk(|sandbox| {
        let mut ide =
            open_program(sandbox, "int a = 1;\nString s = \"你好😀\t\" + totl;\nint b = \"\";");
        ide.expect_problem("line 5:29  cannot find symbol").expect_status("2 errors");
        let (x, y) = ide.find("totl").unwrap();
        let underlined: Vec<_> =
            (x - 1..x + 5).map(|x| ide.screen().cell(y, x).unwrap().underline()).collect();
        assert_eq!(underlined, [false, true, true, true, true, false]);

        ide.send([F6, F6, DOWN, ENTER].concat()).expect_cursor("6:17");
        ide.send(F8).expect_cursor("5:29").click("line 6:17").expect_cursor("6:17");
        ide.click("line 5:29").expect_cursor("5:29");
    });
}

#[test]
fn a_half_typed_line_keeps_the_old_output_and_its_errors_come_later() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, "\nSystem.out.println(\"steady\");");
        ide.expect_output("steady");
        // On a busy machine a compile can outlast the pause, and then there is no mark to see.
        let was_quiet = (0..10).any(|_| {
            ide.rewrite("\nSystem.out.println(\"steady\");")
                .ctrl('g')
                .enter("4:9")
                .expect_cursor("4:9");
            ide.wait_for_no("incompatible").send("int x =").wait_until("the error", |ide| {
                assert_eq!(ide.output(), "steady");
                ide.shows("·  4 ") || ide.shows("incompatible")
            });
            !ide.shows("incompatible")
        });
        assert!(was_quiet);
        ide.expect_problem("incompatible types").wait_for("Output · older");
        assert_eq!(ide.output(), "steady");
        ide.send(" 1;").wait_for_no("older").wait_for_no("incompatible");
    });
}

#[test]
fn a_comment_restarts_nothing_and_line_numbers_follow_it() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(
            sandbox,
            "System.out.println(System.nanoTime());\nint x = 1 / args.length;",
        );
        ide.expect_in_output("(Main.java:5)")
            .expect_problem("line 5  ArithmeticException: / by zero");
        let before = ide.output();
        ide.enter("// note").expect_output(&before.replace("java:5", "java:6"));
        ide.expect_problem("line 6  ArithmeticException");
    });
}

#[test]
fn editing_a_helper_reruns_the_program_that_uses_it() {
    on_each_jdk(|sandbox| {
        sandbox.write("Helper.java", "class Helper { static int n = 1; }");
        let mut ide = open_program(sandbox, "System.out.println(Helper.n);");
        ide.expect_output("1");
        sandbox.write("Helper.java", "class Helper { static int n = 5; }");
        ide.expect_output("5").ctrl('o').wait_for("Helper.java").enter("help");
        ide.wait_for("class Helper").ctrl('g').enter("1:32").send("7");
        ide.expect_output("57").wait_for("Output · Main.java");
    });
}

#[test]
fn live_runs_can_be_paused() {
    on_each_jdk(|sandbox| {
        let mut ide = open_program(sandbox, "System.out.println(1);");
        ide.expect_output("1").send(F9).rewrite("System.out.println(2);");
        ide.wait_for("paused · older").expect_status("F9 resumes");
        assert_eq!(ide.output(), "1");
        ide.send(F9).expect_output("2");
    });
}

#[test]
fn one_of_several_mains_is_chosen_and_remembered() {
    on_each_jdk(|sandbox| {
        let class = |name| {
            format!(
                "class {name} {{ public static void main(String[] a) {{ System.out.println(\"in {name}\"); }} }}\n"
            )
        };
        sandbox.write("Both.java", class("Alpha") + &class("Beta"));
        let mut ide = open(sandbox, "Both.java");
        ide.wait_until("a compile", |ide| !ide.output().is_empty());
        ide.command("main class")
            .wait_for("Main class")
            .enter("beta")
            .expect_output("in Beta")
            .quit();
        open(sandbox, "Both.java").expect_output("in Beta");
        start(sandbox.jlive().args(["--main", "Alpha", "Both.java"])).expect_output("in Alpha");
    });
}

#[test]
fn without_a_jdk_the_editor_works_and_says_why_nothing_runs() {
    let sandbox = sandbox();
    let mut ide = start(sandbox.jlive().args(["--jdk", "nowhere", "New.java"]));
    ide.expect_in_output("nowhere").expect_status("cannot run").send("// typed").save();
    assert!(read(&sandbox, "New.java").contains("// typed"));
}

#[test]
fn without_the_kernels_guard_a_file_waits_for_an_edit_or_ctrl_r() {
    support::kernel::without_kernel_guard(|| {
        on_each_jdk(|sandbox| {
            let opened = || {
                let mut ide = open_program(sandbox, "System.out.println(6 * 7);");
                ide.expect_in_output("Not run: this kernel cannot guard a live run");
                ide
            };
            opened().ctrl('r').expect_output("42");
            let mut ide = opened();
            ide.send(" ").expect_output("42").save();
            sandbox.write("Main.java", program("System.out.println(1);"));
            ide.wait_for("Output · older").send(LEFT).expect_status("cannot guard");
            assert_eq!(ide.output(), "42");
        });
    });
}

#[test]
fn a_data_file_is_not_compiled_and_saving_it_reruns_the_program() {
    on_each_jdk(|sandbox| {
        sandbox.write("numbers", "1");
        let body = "System.out.println(new Scanner(new java.io.File(\"numbers\")).nextInt());";
        let mut ide = open_program(sandbox, body);
        ide.expect_output("1")
            .ctrl('o')
            .enter("numbers")
            .wait_for("[numbers]")
            .send("2")
            .save()
            .expect_output("21");
        assert_eq!(ide.problems(), "");
    });
}
