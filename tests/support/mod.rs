//! What every test of the real binary needs: the machine's JDKs, and a place to run in.
#![allow(dead_code, reason = "each test target uses its own part")]
#![allow(clippy::expect_used, reason = "a failed set-up is a failed test")]

pub mod crowd;
pub mod kernel;
pub mod processes;
pub mod selection;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const JLIVE: &str = env!("CARGO_BIN_EXE_jlive");

#[derive(Clone, Debug)]
pub struct Jdk {
    pub home: PathBuf,
    pub version: u32,
}

/// One JDK of each version that the machine has, oldest first.
pub fn jdks() -> Vec<Jdk> {
    let mut found: Vec<_> =
        jlive::jdk::installed().map(|jdk| Jdk { home: jdk.home, version: jdk.feature }).collect();
    found.sort_by_key(|jdk| jdk.version);
    found.dedup_by_key(|jdk| jdk.version);
    assert!(!found.is_empty(), "the tests need a JDK; scripts/test installs one");
    found
}

/// Runs `test` in a new sandbox for each JDK.
pub fn on_each_jdk(test: impl Fn(&Sandbox)) {
    for jdk in jdks() {
        println!("on JDK {}", jdk.version);
        test(&Sandbox::new(&jdk));
    }
}

/// For what no JDK does differently.
pub fn sandbox() -> Sandbox {
    Sandbox::new(&jdks()[0])
}

/// A class `Main` whose `main` has `body`, which starts on line 3.
pub fn program(body: &str) -> String {
    let imports = "import java.io.*; import java.net.*; import java.nio.file.*; import java.util.*; \
                   import java.nio.file.attribute.*; import java.util.concurrent.*;";
    format!(
        "{imports}\npublic class Main {{ public static void main(String[] args) throws Throwable {{\n{body}\n}} }}\n"
    )
}

/// What `XDG_CACHE_HOME` is for every test.
pub fn shared_cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

/// A scratch working folder with a home, config and state of its own. All share one cache.
pub struct Sandbox {
    root: tempfile::TempDir,
    pub jdk: Jdk,
}

impl Sandbox {
    pub fn new(jdk: &Jdk) -> Self {
        let root = tempfile::tempdir().expect("a scratch folder");
        let sandbox = Self { root, jdk: jdk.clone() };
        for folder in [sandbox.folder(), sandbox.home()] {
            fs::create_dir(folder).expect("a scratch folder");
        }
        sandbox
    }

    /// The working folder.
    pub fn folder(&self) -> PathBuf {
        self.root.path().join("work")
    }

    /// The home folder, which holds `.config` and `.local/state`.
    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder().join(name)
    }

    /// Writes a file in the working folder, creating its parents.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a writable folder");
        fs::write(&path, contents).expect("a writable file");
        path
    }

    /// Writes a policy, outside the working and the home folder.
    pub fn policy(&self, text: &str) -> PathBuf {
        self.write(self.root.path().join("policy.toml"), text)
    }

    /// Writes a policy whose workspace is the working folder.
    pub fn workspace_policy(&self, more: &str) -> PathBuf {
        self.policy(&format!("workspace = {:?}\n{more}", self.folder()))
    }

    /// The whole environment that jlive is started with.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        vec![
            ("HOME", self.home().into()),
            ("XDG_CACHE_HOME", shared_cache().into()),
            ("JAVA_HOME", self.jdk.home.clone().into()),
            ("PATH", "/usr/bin:/bin".into()),
            ("LANG", "C.UTF-8".into()),
        ]
    }

    /// `program`, set to start in the sandbox.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().envs(self.environment()).current_dir(self.folder());
        command
    }

    pub fn jlive(&self) -> Command {
        self.command(JLIVE)
    }

    /// Compiles `sources` into the jar `name`, with `resources` beside the classes.
    pub fn jar(&self, name: &str, sources: &[(&str, &str)], resources: &[(&str, &str)]) -> PathBuf {
        let build = tempfile::tempdir_in(self.home()).expect("a scratch folder");
        let (classes, jar) = (build.path().join("classes"), self.write(name, ""));
        let sources = sources.iter().map(|(file, text)| self.write(build.path().join(file), text));
        let compiled = self.tool("javac").arg("-d").arg(&classes).args(sources).status();
        assert!(compiled.expect("javac").success());
        resources.iter().for_each(|(file, text)| drop(self.write(classes.join(file), text)));
        let packed = self.tool("jar").arg("cf").arg(&jar).arg("-C").arg(&classes).arg(".").status();
        assert!(packed.expect("jar").success());
        jar
    }

    /// One of the JDK's own tools, such as `javac`.
    pub fn tool(&self, name: &str) -> Command {
        self.command(self.jdk.home.join("bin").join(name))
    }
}
