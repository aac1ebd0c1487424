//! Each way of saving gives exactly one reload, with the final contents.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::support::{JLIVE, Sandbox};
use crate::watched::{Watched, dawdle};
use crate::{on_each_jdk, printing, sandbox, worker};

type Save = fn(&Path, &str);

const STYLES: [(&str, Save); 5] = [
    ("in place", |file, text| fs::write(file, text).unwrap()),
    ("Vim", |file, text| {
        let (probe, backup) = (file.with_file_name("4913"), file.with_extension("java~"));
        fs::write(&probe, "").and_then(|()| fs::remove_file(probe)).unwrap();
        fs::rename(file, &backup).unwrap();
        fs::write(file, text).and_then(|()| fs::remove_file(backup)).unwrap();
    }),
    ("JetBrains", |file, text| {
        let [new, old] = ["java___jb_tmp___", "java___jb_old___"].map(|e| file.with_extension(e));
        fs::write(&new, text).and_then(|()| fs::rename(file, &old)).unwrap();
        fs::rename(new, file).and_then(|()| fs::remove_file(old)).unwrap();
    }),
    ("truncate then write", |file, text| {
        File::create(file).unwrap();
        dawdle();
        fs::write(file, text).unwrap();
    }),
    ("delete then create", |file, text| {
        fs::remove_file(file).unwrap();
        dawdle();
        fs::write(file, text).unwrap();
    }),
];

/// Starts a program in `folder` that prints its own version and its helper's.
fn start(sandbox: &Sandbox, folder: &str, options: &[&str]) -> Watched {
    write_program(sandbox, folder, 0);
    let file = format!("{folder}/Main.java");
    let mut watched = Watched::start(sandbox, &[options, &[&file]].concat());
    watched.runs("main 0 worker 0");
    watched
}

fn main_source(version: usize) -> String {
    printing(&format!("\"main {version} \" + Worker.doit()"))
}

fn write_program(sandbox: &Sandbox, folder: &str, version: usize) {
    sandbox.write(format!("{folder}/Main.java"), main_source(version));
    sandbox.write(format!("{folder}/Worker.java"), worker(&format!("worker {version}")));
}

fn try_every_style(sandbox: &Sandbox, options: &[&str]) {
    let mut watched = start(sandbox, ".", options);
    for (before, (style, save)) in STYLES.iter().enumerate() {
        println!("{style}");
        let now = before + 1;
        save(&sandbox.path("Main.java"), &main_source(now));
        let reload = watched.reruns(&format!("main {now} worker {before}"));
        assert_eq!(reload, "restarted: Main.java changed");
        save(&sandbox.path("Worker.java"), &worker(&format!("worker {now}")));
        let reload = watched.reruns(&format!("main {now} worker {now}"));
        assert_eq!(reload, "restarted: Worker.java changed");
    }
}

#[test]
fn every_editors_style() {
    on_each_jdk(|sandbox| try_every_style(sandbox, &[]));
}

#[test]
fn every_editors_style_when_polling() {
    try_every_style(&sandbox(), &["--poll"]);
}

#[test]
fn a_replacement_of_the_same_size_and_time() {
    let sandbox = sandbox();
    let mut watched = start(&sandbox, ".", &[]);
    let (old, new) = (sandbox.path("Worker.java"), sandbox.write("new", worker("worker 1")));
    let time = fs::metadata(&old).unwrap().modified().unwrap();
    File::open(&new).unwrap().set_modified(time).unwrap();
    fs::rename(new, old).unwrap();
    watched.reruns("main 0 worker 1");
}

#[test]
fn a_file_that_is_written_slowly() {
    on_each_jdk(|sandbox| {
        let mut watched = start(sandbox, ".", &[]);
        let mut file = File::create(sandbox.path("Main.java")).unwrap();
        for part in main_source(1).as_bytes().chunks(100) {
            file.write_all(part).unwrap();
            dawdle();
        }
        drop(file);
        watched.reruns("main 1 worker 0");
    });
}

#[test]
fn a_checkout_of_many_files() {
    on_each_jdk(|sandbox| {
        let git = |words: &str| {
            let mut git = sandbox.command("git");
            git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
            assert!(git.args(words.split(' ')).output().unwrap().status.success(), "git {words}");
        };
        git("init");
        for version in [1, 0] {
            write_program(sandbox, ".", version);
            for n in 0..300 {
                sandbox
                    .write(format!("Other{n}.java"), format!("class Other{n} {{}} // {version}"));
            }
            git("add .");
            git("commit -m version");
        }
        let mut watched = start(sandbox, ".", &[]);
        git("checkout HEAD~");
        watched.reruns("main 1 worker 1");

        // A checkout that is slow between two files.
        let lock = sandbox.write(".git/index.lock", "");
        sandbox.write("Main.java", main_source(2));
        dawdle();
        sandbox.write("Worker.java", worker("worker 2"));
        fs::remove_file(lock).unwrap();
        watched.reruns("main 2 worker 2");
    });
}

#[test]
fn a_replaced_folder() {
    on_each_jdk(|sandbox| {
        let mut watched = start(sandbox, "top/app", &[]);
        write_program(sandbox, "new/app", 1);
        fs::rename(sandbox.path("top"), sandbox.path("old")).unwrap();
        fs::rename(sandbox.path("new"), sandbox.path("top")).unwrap();
        watched.reruns("main 1 worker 1");

        fs::remove_dir_all(sandbox.path("top/app")).unwrap();
        dawdle();
        write_program(sandbox, "top/app", 2);
        watched.reruns("main 2 worker 2");

        write_program(sandbox, "old/app", 9);
        sandbox.write("top/app/Worker.java", worker("worker 3"));
        watched.reruns("main 2 worker 3");
    });
}

#[test]
fn a_replaced_working_folder() {
    let sandbox = sandbox();
    let mut watched = start(&sandbox, ".", &[]);
    // By now the next JVM has been booted, in the old folder.
    watched.stays_quiet();
    sandbox.write("../new/note.txt", "from the new folder");
    sandbox.write("../new/Main.java", printing(r#"Files.readString(Path.of("note.txt"))"#));
    fs::rename(sandbox.folder(), sandbox.home().join("old")).unwrap();
    fs::rename(sandbox.folder().with_file_name("new"), sandbox.folder()).unwrap();
    watched.reruns("from the new folder");
}

#[test]
fn a_linked_file_and_a_linked_folder() {
    on_each_jdk(|sandbox| {
        let relink = |target: &str, name: &str| {
            symlink(target, sandbox.path("next")).unwrap();
            fs::rename(sandbox.path("next"), sandbox.path(name)).unwrap();
        };
        write_program(sandbox, "real", 0);
        write_program(sandbox, "other", 2);
        fs::create_dir(sandbox.path("links")).unwrap();
        relink("../real/Main.java", "links/Main.java");
        relink("../real/Worker.java", "links/Worker.java");
        relink("links", "current");
        let mut watched = start(sandbox, "current", &[]);

        STYLES[2].1(&sandbox.path("real/Main.java"), &main_source(1));
        watched.reruns("main 1 worker 0");
        sandbox.write("real/Worker.java", worker("worker 1"));
        watched.reruns("main 1 worker 1");
        relink("../other/Main.java", "links/Main.java");
        watched.reruns("main 2 worker 1");
        relink("other", "current");
        watched.reruns("main 2 worker 2");
    });
}

#[test]
fn a_storm_of_saves_ends_with_the_last() {
    let sandbox = sandbox();
    let mut watched = start(&sandbox, ".", &[]);
    (1..=200).for_each(|version| write_program(&sandbox, ".", version));
    watched.line("main 200 worker 200");
}

#[test]
fn a_file_that_stays_away_is_watched_for() {
    let sandbox = sandbox();
    let mut watched = start(&sandbox, ".", &[]);
    fs::remove_file(sandbox.path("Worker.java")).unwrap();
    assert_eq!(watched.event("finished")["outcome"], "compile_error");
    sandbox.write("Worker.java", worker("worker 1"));
    watched.reruns("main 0 worker 1");
}

#[test]
fn with_no_watches_left_it_polls() {
    let sandbox = sandbox();
    // The limit of a new user namespace binds only the processes in it.
    let without_watches = || {
        let script = r#"echo 0 > /proc/sys/user/max_inotify_watches && exec "$@""#;
        let mut command = sandbox.command("unshare");
        command.args(["--map-root-user", "sh", "-c", script, "sh"]);
        command
    };
    if !without_watches().arg("true").status().is_ok_and(|status| status.success()) {
        return println!("skipped: this machine allows no user namespaces");
    }
    write_program(&sandbox, ".", 0);
    let mut watched = Watched::of(without_watches().args([JLIVE, "watch", "--json", "Main.java"]));
    watched.runs("main 0 worker 0");
    sandbox.write("Worker.java", worker("worker 1"));
    watched.reruns("main 0 worker 1");
}
