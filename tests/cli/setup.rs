//! The JDK, the cache and `doctor`.

use std::fs;

use crate::shell::{Ran, feed, jlive, on_each_jdk, sandbox};
use crate::support::Sandbox;
use crate::support::kernel::without_kernel_guard;

#[test]
fn an_unusable_java_is_named_with_the_command_that_installs_one() {
    let sandbox = sandbox();
    sandbox.write("jre/release", "JAVA_VERSION=\"21.0.1\"");
    sandbox.write("old/release", "JAVA_VERSION=\"11.0.2\"");
    for (home, cause) in [
        ("jre", "only a Java runtime (JRE)"),
        ("old", "is Java 11, and jlive needs 17"),
        ("none", "is not a JDK"),
    ] {
        let ran = jlive(&sandbox, &["run", "--jdk", home, "-e", "1"]);
        ran.fails(2, cause);
        ran.fails(2, "Install a JDK with `");
        let doctor = jlive(&sandbox, &["doctor", "--jdk", home]);
        assert!(doctor.status == 2 && doctor.out.contains(cause), "{doctor:?}");
    }
}

#[test]
fn doctor_says_what_the_guard_enforces() {
    on_each_jdk(|sandbox, jdk| {
        let Ran { status, out, .. } = jlive(sandbox, &["doctor"]);
        assert!(status == 0 && out.contains(&format!("Java {}", jdk.version)), "{out}");
        assert!(
            out.contains("on: a trial run was held") && out.contains("on: Landlock and seccomp"),
            "{out}"
        );
    });
    without_kernel_guard(|| {
        let out = jlive(&sandbox(), &["doctor"]).out;
        assert!(
            out.contains("on: a trial run was held")
                && out.contains("missing: Landlock is not available"),
            "{out}"
        );
    });
}

fn works_with_cache(sandbox: &Sandbox, cache: &str) {
    let ran = feed(
        sandbox.jlive().env("XDG_CACHE_HOME", sandbox.path(cache)).args(["run", "-e", "6 * 7"]),
        "",
    );
    assert_eq!(ran, Ran { status: 0, out: "42\n".into(), err: String::new() });
}

#[test]
fn two_first_starts_at_once_and_no_cache_at_all_work() {
    on_each_jdk(|sandbox, _| {
        std::thread::scope(|scope| {
            scope.spawn(|| works_with_cache(sandbox, "cache"));
            works_with_cache(sandbox, "cache");
        });
        let entry = fs::read_dir(sandbox.path("cache/jlive/support"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        assert!(entry.join("classes").exists());
        sandbox.write("a file", "");
        works_with_cache(sandbox, "a file/cache");
    });
}
