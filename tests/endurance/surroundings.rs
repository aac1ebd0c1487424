//! Machines on which something is missing, full, limited or out of date.

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use crate::support::{JLIVE, Sandbox, jdks, program, shared_cache};
use crate::terminal::key::ctrl;
use crate::{damage, dice, ide, jdk, size};

const NO_SPACE: &str = "No space left on device";
const FULL: [&str; 3] = ["run", "-e", "6 * 7"];
const LIVE: [&str; 4] = ["run", "--live", "-e", "6 * 7"];

/// The run must print 42, or fail with words that hold `cause`. Returns whether it worked.
#[track_caller]
fn works_or_names(command: &mut Command, cause: &str) -> bool {
    let ran = command.stdin(Stdio::null()).output().unwrap();
    let [out, err] = [&ran.stdout, &ran.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let works = ran.status.success() && out.ends_with("42\n");
    let names = !ran.status.success() && err.contains(cause) && !err.contains("panicked");
    assert!(works || names, "{command:?}\n{}\n{out}\n{err}", ran.status);
    works
}

#[track_caller]
fn works(command: &mut Command) {
    let ran = command.stdin(Stdio::null()).output().unwrap();
    assert!(ran.status.success() && ran.stdout == b"42\n" && ran.stderr.is_empty(), "{ran:?}");
}

#[track_caller]
fn succeeds(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

/// A cache in the sandbox, with the JDK prepared in it.
fn own_cache(sandbox: &Sandbox) -> PathBuf {
    works(sandbox.jlive().args(FULL));
    let home = jlive::jdk::Jdk::find(Some(&jdk().home)).unwrap();
    let entry = jlive::engine::cache_folder(&home).unwrap();
    let entry = Path::new("jlive/support").join(entry.file_name().unwrap());
    let cache = sandbox.home().join("cache");
    fs::create_dir_all(cache.join(&entry)).unwrap();
    let files = fs::read_dir(shared_cache().join(&entry)).unwrap().flatten();
    // Another test may be at work there, in files that come and go.
    for file in files.filter(|file| file.path().is_file()) {
        let copy =
            sandbox.command("cp").arg("-p").arg(file.path()).arg(cache.join(&entry)).status();
        copy.unwrap();
    }
    cache
}

/// Root is above permissions and the limit on processes, so it gives the sandbox to `nobody`.
/// Returns what starts jlive as the sandbox's owner, with the given options of `prlimit`.
fn unprivileged(sandbox: &Sandbox) -> impl Fn(&[&str]) -> Command {
    let (binary, is_root) = (sandbox.path("jlive"), rustix::process::geteuid().is_root());
    // A process of its own, so that no other test's child inherits the open file.
    succeeds(sandbox.command("cp").arg(JLIVE).arg(&binary));
    if is_root {
        succeeds(sandbox.command("chown").args(["-R", "65534:65534", ".."]));
    }
    move |limits| {
        let mut command = sandbox.command(if is_root { "setpriv" } else { "env" });
        command
            .args(["--reuid=65534", "--regid=65534", "--clear-groups"].iter().filter(|_| is_root));
        command.arg("prlimit").args(limits).arg(&binary);
        command
    }
}

/// Starts jlive with `full` as a folder that has its old files, and no room for more. Where a file
/// system cannot be had for that, no file can grow. Returns the system's words for the failure too.
fn with_full_disk(sandbox: &Sandbox, full: &Path) -> (Command, &'static str) {
    const MOUNT: &str = r#"cd "$1" && mount -t tmpfs -o size=64k full "$1" && cp -R . "$1" &&
        { cat /dev/zero > "$1/filler" 2> /dev/null; shift; cd "$OLDPWD" && exec "$@"; }"#;
    let mounting = |program: &str| {
        let mut command = sandbox.command("unshare");
        command.args(["-rm", "sh", "-c", MOUNT, "sh"]).arg(full).arg(program);
        command
    };
    if mounting("true").output().is_ok_and(|ran| ran.status.success()) {
        return (mounting(JLIVE), NO_SPACE);
    }
    let mut command = sandbox.command("sh");
    command.args(["-c", r#"trap "" XFSZ; ulimit -f 0; exec "$@""#, "sh", JLIVE]);
    (command, "File too large")
}

#[test]
fn a_full_disk() {
    let sandbox = Sandbox::new(&jdk());
    works(sandbox.jlive().args(FULL));
    works(with_full_disk(&sandbox, &sandbox.home()).0.args(LIVE));
    // A first start has nowhere to prepare the JDK.
    let (mut first, cause) = with_full_disk(&sandbox, &sandbox.home());
    first.env("XDG_CACHE_HOME", sandbox.home()).env("TMPDIR", sandbox.home());
    assert!(!works_or_names(first.args(FULL), cause));

    let (mut jlive, cause) = with_full_disk(&sandbox, &sandbox.folder());
    let mut ide = ide::open(&sandbox, &mut jlive);
    let file = format!("/proc/{}/cwd/Main.java", ide.pid());
    let before = fs::read_to_string(&file).unwrap();
    ide.set_line(&format!("show(1);{}", " ".repeat(9000))).expect_shown(1);
    let cause = if cause == NO_SPACE { "the disk is full" } else { cause };
    ide.send(ctrl('s')).wait_for(cause).wait_for("Main.java ●");
    assert_eq!(fs::read_to_string(&file).unwrap(), before);
}

#[test]
fn a_home_that_is_read_only_or_missing() {
    let sandbox = Sandbox::new(&jdk());
    let cache = own_cache(&sandbox);
    let jlive = unprivileged(&sandbox);
    succeeds(sandbox.command("chmod").args(["-R", "a-w"]).arg(sandbox.home()));
    works(jlive(&[]).env("XDG_CACHE_HOME", &cache).args(LIVE));
    let missing = sandbox.home().join("missing");
    works(jlive(&[]).env("XDG_CACHE_HOME", "").env("HOME", &missing).args(FULL));
    for home in [sandbox.home(), missing] {
        let mut ide =
            ide::open(&sandbox, jlive(&[]).env("XDG_CACHE_HOME", &cache).env("HOME", home));
        ide.set_line("show(1);").wait_for("Permission denied").expect_shown(1);
    }
    succeeds(sandbox.command("chmod").args(["-R", "u+w"]).arg(sandbox.home()));
}

#[test]
fn a_damaged_cache() {
    let (sandbox, mut dice) = (Sandbox::new(&jdk()), dice());
    let cache = own_cache(&sandbox);
    let jlive = || {
        let mut command = sandbox.jlive();
        command.env("XDG_CACHE_HOME", &cache).args(FULL);
        command
    };
    works(&mut jlive());
    for _ in 0..size(1) {
        let files = WalkDir::new(&cache).into_iter().flatten().map(|entry| entry.into_path());
        for file in Vec::from_iter(files.filter(|path| path.is_file())) {
            let mut bytes = fs::read(&file).unwrap();
            let middle = bytes.len() / 2;
            bytes[middle..].fill(dice.u8(..));
            damage(&mut dice, &mut bytes);
            fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
            fs::write(&file, bytes).unwrap();
            works(&mut jlive());
        }
    }
}

#[test]
fn a_jdk_that_is_upgraded_in_place() {
    let (sandbox, all) = (Sandbox::new(&jdk()), jdks());
    let (old, new, home) = (&all[0], &all[all.len() - 1], sandbox.home().join("jdk"));
    let install = |from: &Path| {
        let _ = fs::remove_dir_all(&home);
        fs::create_dir(&home).unwrap();
        for part in fs::read_dir(from).unwrap().flatten() {
            symlink(part.path(), home.join(part.file_name())).unwrap();
        }
    };
    let open = || {
        let mut jlive = sandbox.jlive();
        ide::open(&sandbox, jlive.env("JAVA_HOME", &home).env("XDG_CACHE_HOME", sandbox.home()))
    };
    let version = "show(Runtime.version().feature()); System.exit(0);";
    install(&old.home);
    let mut ide = open();
    ide.set_line(version).expect_shown(old.version as usize);
    fs::remove_dir_all(&home).unwrap();
    ide.send(ctrl('r')).wait_for("has been removed");
    install(&new.home);
    if old.version != new.version {
        ide.escape().send(ctrl('r')).wait_for(&format!("is now Java {}", new.version));
    }
    ide.send(ctrl('z')).send(ctrl('q')).wait_for_exit();
    open().set_line(version).expect_shown(new.version as usize);
}

/// `ENDURE_SIZE` is the number of limits that are tried between the lowest and the highest.
fn under_limits(option: &str, [lowest, highest]: [u64; 2], cause: &str) {
    let (sandbox, mut dice) = (Sandbox::new(&jdk()), dice());
    let cache = own_cache(&sandbox);
    let jlive = unprivileged(&sandbox);
    let under = |limit: u64, run: &[&str]| {
        let mut command = jlive(&[&format!("{option}={limit}")]);
        // A build that was kept would need no compiler.
        let _ = fs::remove_dir_all(cache.join("jlive/builds"));
        works_or_names(command.env("XDG_CACHE_HOME", &cache).args(run), cause)
    };
    assert!(!under(lowest, &FULL));
    for round in 0..size(8) {
        under(dice.u64(lowest..highest), if round % 2 == 0 { &FULL } else { &LIVE });
    }
}

#[test]
fn a_low_limit_on_memory() {
    under_limits("--as", [100 << 20, 2500 << 20], "ulimit -v");
    let sandbox = Sandbox::new(&jdk());
    for run in [&FULL[..], &LIVE] {
        let mut limited = sandbox.command("prlimit");
        works(limited.args(["--as=2147483648", JLIVE]).args(run));
    }
}

#[test]
fn a_low_limit_on_processes() {
    under_limits("--nproc", [1, 60], "ulimit -u");
    let sandbox = Sandbox::new(&jdk());
    let cache = own_cache(&sandbox);
    let threads = "for (int i = 0; i < 500; i++) { var t = new Thread(java.util.concurrent.locks.\
        LockSupport::park); t.setDaemon(true); t.start(); }";
    let mut command = unprivileged(&sandbox)(&["--nproc=300"]);
    command.env("XDG_CACHE_HOME", cache).args(["run", "-e", threads]);
    assert!(!works_or_names(&mut command, "`ulimit -u` allows 300"));
}

#[test]
fn options_for_every_jvm() {
    let sandbox = Sandbox::new(&jdk());
    let with = |options: &str| {
        let mut command = sandbox.jlive();
        command.env("JAVA_TOOL_OPTIONS", options);
        command
    };
    for run in [&["run"][..], &["run", "--live"]] {
        let mut command = with("-XX:+UseG1GC -Dfrom=42");
        assert!(works_or_names(command.args(run).args(["-e", "Long.getLong(\"from\")"]), ""));
    }
    works(with("-XX:+Nonsense").args(LIVE));
    assert!(!works_or_names(with("-XX:+Nonsense").args(FULL), "JAVA_TOOL_OPTIONS: -XX:+Nonsense"));
}

#[test]
fn a_closed_pipe() {
    let sandbox = Sandbox::new(&jdk());
    sandbox.write("Main.java", program("while (true) System.out.println(1);"));
    for words in
        [&["run", "--live"][..], &["run", "--json"], &["watch", "--json"], &["watch", "--live"]]
    {
        let mut command = sandbox.jlive();
        command.args(words).arg("Main.java").stdin(Stdio::null());
        let mut jlive = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(jlive.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        crate::support::processes::wait_until("it ends", || jlive.try_wait().unwrap().is_some());
        assert_eq!(jlive.wait().unwrap().code(), Some(141), "{words:?}");
    }
    sandbox.write("Broken.java", "class Broken {");
    for words in [
        &["--help"][..],
        &["doctor"],
        &["check", "Broken.java"],
        &["check", "--json", "Broken.java"],
    ] {
        let closed = || std::io::pipe().unwrap().1;
        let status =
            sandbox.jlive().args(words).stdout(closed()).stderr(closed()).status().unwrap();
        assert!(status.signal().is_none() && status.code() != Some(101), "{words:?}: {status}");
    }
    // Output that is lost for any other reason must not go unnoticed.
    let mut command = sandbox.jlive();
    command.args(LIVE).stdout(File::options().write(true).open("/dev/full").unwrap());
    assert!(!works_or_names(&mut command, NO_SPACE));
}

#[test]
fn no_terminal() {
    let sandbox = Sandbox::new(&jdk());
    for words in [&[][..], &["Main.java"], &["learn"], &["doctor", "--keys"]] {
        assert!(!works_or_names(sandbox.jlive().args(words), "needs a terminal"));
    }
    works(sandbox.command("setsid").args(["--wait", JLIVE]).args(LIVE));
}
