//! `jlive run` stands in for `java FILE`.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::Signal;
use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

use crate::shell::{feed, jlive, on_each_jdk, prints, sandbox};
use crate::support::crowd::Crowd;
use crate::support::processes::{children, is_running, signal, wait_until};
use crate::support::program;

#[test]
fn output_status_and_traces_are_javas() {
    on_each_jdk(|sandbox, _| {
        sandbox.write(
            "Main.java",
            program(
                r#"Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                System.out.println(List.of(args) + new Scanner(System.in).nextLine() + Thread.currentThread().getName());
                try { Object o = new Main(); String s = (String) o; } catch (Exception e) { e.printStackTrace(); }
                if (args.length == 0) System.exit(300);
                int[] none = null; Runnable late = () -> none[0]++; late.run();"#,
            ),
        );
        assert_eq!(
            feed(sandbox.tool("javac").args(["-g", "-d", "classes", "Main.java"]), "").status,
            0
        );
        for arguments in [&[][..], &["-cp", "two words", "--live"]] {
            let java = feed(
                sandbox.tool("java").args(["-cp", "classes", "Main"]).args(arguments),
                "line\n",
            );
            for run in [&["run"][..], &["run", "--live"]] {
                let mut ran =
                    feed(sandbox.jlive().args(run).arg("Main.java").args(arguments), "line\n");
                // A live run adds the variables of the line that threw, and an explanation.
                if run.contains(&"--live") {
                    ran.err.truncate(ran.err.find("jlive: Main.java:7: ").unwrap_or(ran.err.len()));
                }
                assert_eq!(ran, java);
            }
        }
    });
}

#[test]
fn options_reach_the_program() {
    on_each_jdk(|sandbox, _| {
        sandbox.write("data/name.txt", "Ada");
        sandbox.write("in.txt", "1\n2\n");
        let body = r#"boolean on = false; assert on = true; var in = new BufferedReader(new InputStreamReader(System.in));
            while (in.ready()) System.out.print(in.readLine());
            System.out.print(on + System.getProperty("k") + Files.readString(Path.of("name.txt")));"#;
        sandbox.write("Main.java", program(body));
        assert_eq!(
            prints(sandbox, &["-ea", "-Dk=a b", "--cwd", "data", "--input", "in.txt", "Main.java"]),
            "12truea bAda"
        );
        let folder = sandbox.folder().display().to_string();
        jlive(sandbox, &["run", "Main.java"])
            .fails(1, &format!("name.txt was not found in the working folder {folder}"));
    });
}

#[test]
fn a_stack_overflow_names_the_option_that_cures_it() {
    on_each_jdk(|sandbox, _| {
        let deep = "int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); } down(1_000_000)";
        jlive(sandbox, &["run", "-e", deep]).fails(1, "-Xss256m");
        assert_eq!(prints(sandbox, &["-Xss256m", "-e", deep]), "1000000\n");
    });
}

#[test]
fn each_ending_has_its_status() {
    let sandbox = sandbox();
    let run = |options: &[&str], code: &str| {
        jlive(&sandbox, &[&["run"], options, &["-e", code]].concat())
    };
    run(&[], "int x = ;")
        .fails(1, "snippet.jsh:1:9: error: illegal start of expression\nint x = ;\n        ^\n");
    run(&["--timeout", "0.5"], "while (true) {}").fails(124, "still running after 0.5 s");
    run(&["--live", "--timeout", "2"], "\nwhile (true) {}")
        .fails(124, "snippet.jsh:2: this loop was still running");
    run(&["--live"], "\nnew PrintWriter(\"out.txt\");").fails(125, "line 2 would write out.txt");
    run(&["--max-memory", "16M"], "var all = new long[9_000_000];").fails(1, "OutOfMemoryError");
    run(&["--cwd", "nowhere"], "1").fails(2, "nowhere does not exist");
    run(&["--input", "nothing"], "1").fails(2, "cannot read the input nothing");
    run(&["--live", "--max-memory", "1k"], "1").fails(2, "heap");
    jlive(&sandbox, &["run", "Absent.java"]).fails(2, "cannot read Absent.java: No such file");
    jlive(&sandbox, &["run"]).fails(2, "Usage");
    assert!(!sandbox.path("out.txt").exists());
    assert_eq!(run(&[], "new PrintWriter(\"out.txt\");").status, 0);
    assert!(sandbox.path("out.txt").exists());
}

#[test]
fn code_comes_from_an_option_a_snippet_or_a_pipe() {
    on_each_jdk(|sandbox, _| {
        assert_eq!(prints(sandbox, &["-e", "-IntStream.range(0, 4).sum()"]), "-6\n");
        assert_eq!(prints(sandbox, &["-e", "System.out.print(args[0])", "word"]), "word");
        sandbox.write(
            "a.jsh",
            "var names = new ArrayList<String>()\nvoid fail() {\n  names.get(0);\n}\nfail()\n",
        );
        let failed = jlive(sandbox, &["run", "a.jsh"]);
        failed.fails(1, ".fail(a.jsh:3)\n");
        failed.fails(1, ".main(a.jsh:5)\n");
        let opening = jlive(sandbox, &["run", "-e", "System.out.print(1)\n/open a.jsh"]);
        opening.fails(1, "snippet.jsh:2:1: error: jlive does not follow /open: ");
        assert_eq!(opening.out, "");
        assert_eq!(
            feed(sandbox.jlive().args(["run", "-", "x"]), &program("System.out.print(args[0]);"))
                .out,
            "x"
        );
    });
}

#[test]
fn signals_reach_the_program_and_no_worker_outlives_jlive() {
    let sandbox = sandbox();
    let code = r#"Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print("hook")));
        System.out.println("up"); Thread.sleep(999999);"#;
    for (run, sent, status, rest) in [
        (&["run"][..], Signal::TERM, Some(143), "hook"),
        (&["run"], Signal::KILL, None, ""),
        (&["run", "--live"], Signal::INT, Some(130), ""),
        (&["run", "--live"], Signal::KILL, None, ""),
    ] {
        // A source that has been run before would need no compiler.
        let code = format!("{code} // {run:?} {sent:?}");
        let mut child =
            sandbox.jlive().args(run).args(["-e", &code]).stdout(Stdio::piped()).spawn().unwrap();
        let (mut out, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        out.read_line(&mut text).unwrap();
        let workers = children(child.id());
        assert!(workers.len() >= 2, "{workers:?}");
        signal(child.id(), sent);
        out.read_to_string(&mut text).unwrap();
        let ended = child.wait().unwrap();
        assert_eq!((ended.code(), text), (status, format!("up\n{rest}")), "{:?}", ended.signal());
        wait_until("the workers have gone", || !workers.iter().any(|&pid| is_running(pid)));
    }
}

#[test]
fn a_live_run_is_not_charged_for_the_time_that_others_have_the_processor() {
    let sandbox = sandbox();
    let body = "long start = System.nanoTime(); while (System.nanoTime() - start < 4e9) {}";
    sandbox.write("Main.java", program(body));
    assert_eq!(jlive(&sandbox, &["check", "Main.java"]).status, 0);
    // The crowd and jlive inherit this.
    let mut one = CpuSet::new();
    one.set(sched_getcpu());
    sched_setaffinity(None, &one).unwrap();
    let _crowd = Crowd::of(2, 0);
    let ran = jlive(&sandbox, &["run", "--live", "--timeout", "3", "Main.java"]);
    assert_eq!((ran.status, &*ran.err), (0, ""));
}

#[test]
fn a_closed_pipe_ends_a_live_run_quietly() {
    let sandbox = sandbox();
    let flood = ["run", "--live", "--timeout", "999", "-e", "while (true) System.out.println(1);"];
    let mut child =
        sandbox.jlive().args(flood).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(141), Vec::new()));
}

#[test]
fn plain_errors_are_explained_in_lines_that_an_error_list_reads() {
    let sandbox = sandbox();
    sandbox.write("A.java", "class A {\n  Scanner a;\n  Scanner b;\n}");
    let expected = "A.java:2:3: error: cannot find symbol\n  Scanner a;\n  ^\n  \
        symbol:   class Scanner\n  location: class A\n  \
        `Scanner` is a class of the JDK that has to be imported: `import java.util.Scanner;`.\n\
        A.java:1:1: note: the cause is most likely here\n\
        A.java:3:3: error: cannot find symbol [follows from line 2]\n";
    assert_eq!(jlive(&sandbox, &["check", "A.java"]).err, expected);
}

#[test]
fn a_script_finds_only_what_java_would_print_after_a_full_run() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program("if (true);\nint n = 1 / args.length;"));
    let trace = "Exception in thread \"main\" java.lang.ArithmeticException: / by zero\n\
        \tat Main.main(Main.java:4)\n";
    assert_eq!(jlive(&sandbox, &["run", "Main.java"]).err, trace);
    let live = jlive(&sandbox, &["run", "--live", "Main.java"]).err;
    assert!(live.starts_with("Main.java:3:10: warning: "), "{live}");
    assert!(
        live.contains(&format!("{trace}jlive: Main.java:4: A whole number was divided")),
        "{live}"
    );
}
