//! A build that is kept on the disk is used only while nothing that went into it has changed.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use crate::support::{Sandbox, program, sandbox};

/// A sandbox whose builds are its own.
struct Folder(Sandbox);

impl Folder {
    /// A file that was saved long ago, as a build is not kept while one of its files is brand new.
    fn write(&self, name: &str, text: &str) {
        age(self.0.write(name, text));
    }

    fn builds(&self) -> Vec<PathBuf> {
        let kept = fs::read_dir(self.0.home().join(".cache/jlive/builds")).unwrap();
        kept.map(|entry| entry.unwrap().path()).collect()
    }

    /// The program's output, and whether a compiler was started for it.
    fn run(&self, options: &[&str]) -> (String, bool) {
        let mut command = self.0.jlive();
        command.env_remove("XDG_CACHE_HOME").arg("run").args(options).arg("Main.java");
        let ended = command.output().unwrap();
        assert!(ended.status.success(), "{ended:?}");
        let printed = String::from_utf8(ended.stdout).unwrap();
        let (output, workers) = printed.split_once(' ').unwrap();
        (output.to_owned(), workers != "1")
    }
}

fn age(path: PathBuf) {
    File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

fn main_printing(value: &str) -> String {
    let workers = "ProcessHandle.current().parent().get().children().count()";
    program(&format!("System.out.print({value} + \" \" + {workers});"))
}

#[test]
fn a_kept_build_is_used_until_anything_that_went_into_it_changes() {
    let folder = Folder(sandbox());
    let library = |value| {
        let source = format!("public class Lib {{ public static final int N = {value}; }}");
        age(folder.0.jar("lib/one.jar", &[("Lib.java", &source)], &[]));
    };
    let compiles_once = |options: &[&str], output: &str| {
        assert_eq!(folder.run(options), (output.to_owned(), true));
        assert_eq!(folder.run(options), (output.to_owned(), false));
    };
    library(100);
    folder.write("Helper.java", "class Helper { static final int N = 10; }");
    folder.write("Main.java", &main_printing("Lib.N + Helper.N + Math.abs(-1)"));
    compiles_once(&[], "111");

    folder.write("Helper.java", "class Helper { static final int N = 20; }");
    compiles_once(&[], "121");
    library(300);
    compiles_once(&[], "321");
    folder.write("Math.java", "class Math { static int abs(int n) { return 4; } }");
    compiles_once(&[], "324");
    compiles_once(&["--enable-preview"], "324");
    folder.write("Main.java", &main_printing("Lib.N"));
    compiles_once(&[], "300");

    for kept in folder.builds() {
        let mut bytes = fs::read(&kept).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(kept, bytes).unwrap();
    }
    compiles_once(&[], "300");
}
