//! An installed binary has all that it needs inside it, and needs no privileges.

use std::collections::BTreeSet;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::support::{jdks, program};
use crate::terminal::Terminal;

const NOBODY: u32 = 65534;

/// A new user, with no locale, whose home holds a copy of the binary and nothing else.
struct Stranger(TempDir);

impl Stranger {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let binary = home.path().join("jlive");
        fs::copy(env::var_os("JLIVE_INSTALLED").unwrap(), &binary).unwrap();
        fs::set_permissions(binary, fs::Permissions::from_mode(0o755)).unwrap();
        if rustix::process::getuid().is_root() {
            chown(&home, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        Self(home)
    }

    fn jlive(&self, arguments: &[&str]) -> Command {
        let home = self.0.path();
        let mut command = Command::new("setpriv");
        if rustix::process::getuid().is_root() {
            command.args([format!("--reuid={NOBODY}"), format!("--regid={NOBODY}")]);
            command.arg("--clear-groups");
        }
        command.arg(home.join("jlive")).args(arguments).current_dir(home).env_clear();
        command.env("HOME", home).env("PATH", "/usr/bin:/bin").env("COLORTERM", "truecolor");
        command.env("JAVA_HOME", &jdks()[0].home);
        command
    }

    fn prints(&self, arguments: &[&str]) -> String {
        let output = self.jlive(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

#[test]
#[ignore = "scripts/test-install runs it on each binary that it installs"]
fn it_works_for_a_new_user() {
    let user = Stranger::new();
    assert_eq!(user.prints(&["run", "-e", "6 * 7"]), "42\n");
    assert_ne!(fs::metadata(user.0.path().join(".cache/jlive")).unwrap().uid(), 0);
    assert!(user.prints(&["doctor"]).contains("on: a trial run was held"));
    assert!(user.prints(&["learn", "--report"]).contains("Java from the start: 0 of"));

    fs::write(user.0.path().join("Main.java"), program("System.out.println(1234 * 2);")).unwrap();
    let themes = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/themes")).unwrap();
    let mut looks = BTreeSet::new();
    for theme in themes.map(|file| file.unwrap().path()) {
        let theme = theme.file_stem().unwrap().to_str().unwrap();
        let mut ide = Terminal::start(&user.jlive(&["--theme", theme, "Main.java"]), 100, 30);
        let colours = |ide: &Terminal, text| {
            let cell = ide.find(text).and_then(|(x, y)| ide.screen().cell(y, x)).unwrap();
            format!("{:?} on {:?}", cell.fgcolor(), cell.bgcolor())
        };
        ide.wait_for("2468").wait_until("the grammar's colours", |ide| {
            colours(ide, "1234") != colours(ide, "(1234")
        });
        assert!(looks.insert(colours(&ide, "1234")), "{theme} looks like another");
    }
}
