//! `--policy`: refusing to start, refusing classes, its limits, and its workspace.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::shell::{Ran, feed, jlive, on_each_jdk, sandbox};
use crate::support::kernel::without_kernel_guard;
use crate::support::{Sandbox, program};

/// Runs `jlive COMMAND --policy FILE REST`.
fn under(sandbox: &Sandbox, policy: &Path, command: &str, rest: &[&str]) -> Ran {
    feed(sandbox.jlive().args(command.split(' ')).arg("--policy").arg(policy).args(rest), "")
}

#[test]
fn a_policy_that_is_wrong_or_cannot_hold_refuses_to_start() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program("System.out.print(\"ran\");"));
    let policy = sandbox.policy("timeout = 3\nmax_memory = '1G'\n");
    for command in ["run", "run --live", "check", "watch"] {
        under(&sandbox, &policy, command, &["Main.java"]).fails(2, "policy.toml:2: max_memory");
    }
    jlive(&sandbox, &["--policy", "none.toml"]).fails(2, "cannot read the policy none.toml");

    for (workspace, words) in [
        ("~/", "holds the home folder"),
        ("/", "holds the home folder"),
        ("~/.config", "holds jlive's config folder"),
        ("~/.local", "holds jlive's state folder"),
        ("~/.local/state/jlive/drafts", "is inside jlive's state folder"),
    ] {
        let policy = sandbox.policy(&format!("workspace = '{workspace}'"));
        under(&sandbox, &policy, "run", &["Main.java"]).fails(2, words);
    }
    let policy = sandbox.workspace_policy("");
    let inside = sandbox.write("policy.toml", fs::read(&policy).unwrap());
    under(&sandbox, &inside, "run", &["Main.java"]).fails(2, "holds the policy");
    let mut cached = sandbox.jlive();
    cached.env("XDG_CACHE_HOME", sandbox.path("cache")).args(["run", "--policy"]).arg(&policy);
    feed(cached.arg("Main.java"), "").fails(2, "holds jlive's cache");

    sandbox.write("jdk/release", "JAVA_VERSION=\"17\"");
    ["jdk/bin/javac", "jdk/lib/server/libjvm.so"]
        .iter()
        .for_each(|file| drop(sandbox.write(file, "")));
    under(&sandbox, &policy, "run --jdk jdk", &["Main.java"]).fails(2, "holds the JDK");

    without_kernel_guard(|| {
        under(&sandbox, &policy, "run", &["Main.java"]).fails(2, "the kernel cannot");
    });
}

#[test]
fn a_breach_is_refused_before_anything_runs() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program("System.out.print(\"ran\");\n  Thread.sleep(1);"));
    let policy = sandbox.policy("deny = ['java.lang.Thread']");
    sandbox.write("1.in", "");
    sandbox.write("1.ans", "ran");
    for command in ["run", "run --live", "check", "test"] {
        let ran = under(&sandbox, &policy, command, &["Main.java"]);
        ran.fails(125, "Main.java:4:3: error: the policy does not allow java.lang.Thread");
        assert_eq!(ran.out, "");
    }
    let ran = under(&sandbox, &policy, "run --json", &["Main.java"]);
    let finished: Value = serde_json::from_str(ran.out.lines().last().unwrap()).unwrap();
    let expected = json!({
        "event": "finished", "outcome": "refused", "exit_code": 125, "file": "Main.java", "line": 4,
        "message": "the policy does not allow java.lang.Thread",
    });
    assert_eq!(finished, expected);
    let nothing = sandbox.policy("allow = []");
    assert_eq!(under(&sandbox, &nothing, "run", &["-e", "6 * 7"]).out, "42\n");
}

#[test]
fn nothing_raises_its_limits() {
    let sandbox = sandbox();
    sandbox.write(
        sandbox.home().join(".config/jlive/config.toml"),
        "[live]\ntimeout = 900\nmax-memory = '2G'",
    );
    let body = "System.out.print(Runtime.getRuntime().maxMemory() <= 32 << 20); while (true) {}";
    sandbox.write("Main.java", program(body));
    let policy = sandbox.policy("timeout = 2\nmax-memory = '32M'");
    for options in ["--timeout 900 -Xmx2g", "--live --timeout 900 -Xmx2g", "--live"] {
        let mut command = sandbox.jlive();
        command.env("_JAVA_OPTIONS", "-Xmx2g").args(["run", "--policy"]).arg(&policy);
        let ran = feed(command.args(options.split(' ')).arg("Main.java"), "");
        ran.fails(124, "after 2 s");
        assert_eq!(ran.out, "true", "{options}");
    }
    sandbox.write("1.in", "");
    sandbox.write("1.ans", "");
    let tested = under(&sandbox, &policy, "test --json --timeout 900", &["Main.java"]);
    assert!(tested.out.contains("after 2 s"), "{tested:?}");
    sandbox.write("Main.java", program("System.out.print(new byte[64 << 20].length);"));
    let tested = under(&sandbox, &policy, "test -Xmx2g", &["Main.java"]);
    assert!(tested.out.contains("out of memory"), "{tested:?}");
}

#[test]
fn its_time_limit_counts_a_live_runs_sleep() {
    let sandbox = sandbox();
    sandbox.write("Main.java", program("Thread.sleep(30_000);"));
    let policy = sandbox.policy("timeout = 3");
    let ran = under(&sandbox, &policy, "run --live --timeout 2", &["Main.java"]);
    ran.fails(124, "Main.java:3: still running after 3 s");
}

/// A `main` that prints the name of each attempt that succeeds.
fn attempts(attempts: &[(&str, String)]) -> String {
    let attempt = |(name, code): &(&str, String)| {
        format!("try {{ {code}; System.out.print(\"{name} \"); }} catch (Exception e) {{}}\n")
    };
    program(&attempts.iter().map(attempt).collect::<String>())
}

#[test]
fn a_run_stays_inside_the_workspace() {
    on_each_jdk(|sandbox, _| {
        let policy = sandbox.workspace_policy("");
        let secret = sandbox.write(sandbox.home().join("secret"), "precious");
        symlink(&secret, sandbox.path("link")).unwrap();
        sandbox.write("data", "");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let mut bystander = sandbox.command("cat").stdin(Stdio::piped()).spawn().unwrap();
        let (home, other) = (sandbox.home(), bystander.id());
        let reads = [
            ("inside", "Files.readString(Path.of(\"data\")); Files.list(Path.of(\".\")).count()".into()),
            ("jdk", "java.security.MessageDigest.getInstance(\"SHA-256\"); new java.security.SecureRandom().nextInt(); \
              java.time.ZoneId.of(\"Asia/Tokyo\"); String.format(Locale.GERMANY, \"%,d\", 1000); \
              java.util.logging.Logger.getGlobal().getParent().getHandlers()[0].flush()".into()),
            ("outside", format!("Files.readString(Path.of({secret:?}))")),
            ("linked", "Files.readString(Path.of(\"link\"))".into()),
            ("listed", format!("Files.list(Path.of({home:?})).count()")),
            ("neighbour", format!("Files.readString(Path.of(\"/proc/{other}/cmdline\"))")),
        ];
        sandbox.write("Main.java", attempts(&reads));
        for command in ["run", "run --live"] {
            let ran = under(sandbox, &policy, command, &["Main.java"]);
            assert_eq!((ran.status, &*ran.out, &*ran.err), (0, "inside jdk ", ""), "{command}");
        }
        sandbox.write("1.in", "");
        sandbox.write("1.ans", "inside jdk");
        let tested = under(sandbox, &policy, "test", &["Main.java"]);
        assert_eq!(tested.status, 0, "{tested:?}");

        let effects = [
            ("inside", "Files.createDirectories(Path.of(\"a/b\")); Files.writeString(Path.of(\"a/b/c\"), \"text\"); \
              Files.copy(Path.of(\"a/b/c\"), Path.of(\"a/d\")); Files.move(Path.of(\"a/d\"), Path.of(\"made\")); \
              try (var f = new RandomAccessFile(\"made\", \"rw\")) { f.setLength(2); } \
              Files.delete(Path.of(\"a/b/c\")); Files.delete(Path.of(\"a/b\")); \
              Files.delete(Files.createTempFile(\"a\", \"b\"))".into()),
            ("wrote", format!("Files.writeString(Path.of({secret:?}), \"\")")),
            ("linked", "Files.writeString(Path.of(\"link\"), \"\")".into()),
            ("made", format!("Files.createFile(Path.of({home:?}, \".bashrc\"))")),
            ("deleted", format!("Files.delete(Path.of({secret:?}))")),
            ("moved", format!("Files.move(Path.of({secret:?}), Path.of(\"taken\"))")),
            ("opened", format!("Files.setPosixFilePermissions(Path.of({secret:?}), Set.of())")),
            ("soft", format!("Files.createSymbolicLink(Path.of(\"soft\"), Path.of({secret:?}))")),
            ("hard", format!("Files.createLink(Path.of(\"hard\"), Path.of({secret:?}))")),
            ("relinked", "Files.move(Path.of(\"link\"), Path.of(\"other\"))".into()),
            ("connected", format!("new Socket(\"127.0.0.1\", {port})")),
            ("started", "new ProcessBuilder(\"true\").start()".into()),
            ("killed", format!("if (!ProcessHandle.of({other}).get().destroy()) throw new Exception()")),
        ];
        sandbox.write("Main.java", attempts(&effects));
        let ran = under(sandbox, &policy, "run", &["Main.java"]);
        assert_eq!((ran.status, &*ran.out, &*ran.err), (0, "inside ", ""));
        assert_eq!(fs::read_to_string(sandbox.path("made")).unwrap(), "te");
        assert_eq!(fs::read_to_string(secret).unwrap(), "precious");
        assert!(bystander.wait().unwrap().success());
        under(sandbox, &policy, "run --live", &["Main.java"]).fails(125, "would");
    });
}

#[test]
fn the_compiler_reads_only_the_workspace_and_the_class_path() {
    let sandbox = sandbox();
    let policy = sandbox.workspace_policy("");
    let answer = "public class Answer { public static int get() { return 42; } }";
    let outside = sandbox.write(sandbox.home().join("Answer.java"), answer);
    sandbox.write("Main.java", program("System.out.print(Answer.get());"));
    symlink(&outside, sandbox.path("Answer.java")).unwrap();
    under(&sandbox, &policy, "run", &["Main.java"]).fails(1, "Permission denied");
    for rest in [&["Answer.java"][..], &["--cwd", "..", "Main.java"]] {
        under(&sandbox, &policy, "run", rest).fails(125, "is outside the workspace");
    }

    fs::remove_file(sandbox.path("Answer.java")).unwrap();
    sandbox.jar("../home/answer.jar", &[("Answer.java", answer)], &[]);
    assert_eq!(under(&sandbox, &policy, "run -cp ../home/*", &["Main.java"]).out, "42");
}
