//! Finding a JDK, without starting one.

mod advice;

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// The oldest Java that jlive works with.
const OLDEST: u32 = 17;

/// A JDK that has a compiler and is new enough.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Jdk {
    pub home: PathBuf,
    /// Such as `17.0.15`.
    pub version: String,
    /// Such as 17.
    pub feature: u32,
}

/// Why there is no JDK to use. It is shown with the command that installs one.
#[derive(Debug, thiserror::Error)]
#[error("{cause}. {}", advice::install())]
pub struct NoJdk {
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("no JDK was found in JAVA_HOME, PATH or the usual folders")]
    NotFound,
    #[error("{} is not a JDK: it has no {}", .0.display(), .1)]
    NotJava(PathBuf, String),
    #[error("{} is only a Java runtime (JRE), with no compiler", .0.display())]
    OnlyRuntime(PathBuf),
    #[error("{} is Java {}, and jlive needs {OLDEST} or later", .0.display(), .1)]
    TooOld(PathBuf, u32),
}

impl Jdk {
    /// The JDK in `chosen`; with none, the first usable one of `JAVA_HOME`, `PATH` and the usual
    /// install folders.
    pub fn find(chosen: Option<&Path>) -> Result<Self, NoJdk> {
        match chosen {
            Some(home) => Self::at(home),
            None => first_usable(candidates()),
        }
        .map_err(|cause| NoJdk { cause })
    }

    /// The shared library that holds the JVM.
    pub fn library(&self) -> PathBuf {
        self.home.join(library_name())
    }

    /// Fails if what was prepared for it no longer suits what its folder holds. An update within
    /// one version of Java does no harm.
    pub fn check_in_place(&self) -> Result<(), String> {
        let change = match release(&self.home) {
            Some((_, feature)) if feature == self.feature => return Ok(()),
            Some((_, feature)) => format!("is now Java {feature}"),
            None => "has been removed".to_owned(),
        };
        Err(format!("the JDK {change}, so start jlive again ({})", self.home.display()))
    }

    fn at(home: &Path) -> Result<Self, Cause> {
        let home = fs::canonicalize(home).unwrap_or_else(|_| home.to_owned());
        let Some((version, feature)) = release(&home) else {
            // Java 8 as Debian ships it has no `release` file.
            let old = ["lib/rt.jar", "jre/lib/rt.jar"].iter().any(|jar| home.join(jar).exists());
            return Err(match old {
                true => Cause::TooOld(home, 8),
                false => Cause::NotJava(home, "release file".into()),
            });
        };
        if feature < OLDEST {
            Err(Cause::TooOld(home, feature))
        } else if !home.join("bin/javac").exists() {
            Err(Cause::OnlyRuntime(home))
        } else if !home.join(library_name()).exists() {
            Err(Cause::NotJava(home, library_name()))
        } else {
            Ok(Self { home, version, feature })
        }
    }
}

/// Every usable JDK on the machine, in the order of preference. One may come more than once.
pub fn installed() -> impl Iterator<Item = Jdk> {
    candidates().filter_map(|home| Jdk::at(&home).ok())
}

fn library_name() -> String {
    format!("lib/server/libjvm{}", env::consts::DLL_SUFFIX)
}

/// The first usable JDK, or what is wrong with the first folder that holds some Java.
fn first_usable(homes: impl Iterator<Item = PathBuf>) -> Result<Jdk, Cause> {
    let mut cause = Cause::NotFound;
    for home in homes {
        match (Jdk::at(&home), &cause) {
            (Ok(jdk), _) => return Ok(jdk),
            (Err(Cause::NotJava(..)), _) => {}
            (Err(found), Cause::NotFound) => cause = found,
            _ => {}
        }
    }
    Err(cause)
}

fn candidates() -> impl Iterator<Item = PathBuf> {
    let path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    // A relative entry would let a project's folder pick the JDK.
    let on_path = path.into_iter().filter(|folder| folder.is_absolute()).filter_map(|folder| {
        Some(fs::canonicalize(folder.join("java")).ok()?.parent()?.parent()?.to_owned())
    });
    let usual = std::iter::once_with(usual_homes).flatten();
    env::var_os("JAVA_HOME").map(PathBuf::from).into_iter().chain(on_path).chain(usual)
}

/// What package managers have installed, newest first.
fn usual_homes() -> Vec<PathBuf> {
    let folders = crate::sys::folders::jdk_parents();
    let entries = folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
    let mut homes: Vec<_> =
        entries.flat_map(|entry| [entry.path(), entry.path().join("Contents/Home")]).collect();
    homes.sort_by_cached_key(|home| std::cmp::Reverse(release(home).map(|release| release.1)));
    homes
}

/// The version and feature number in a JDK's `release` file.
fn release(home: &Path) -> Option<(String, u32)> {
    let text = fs::read_to_string(home.join("release")).ok()?;
    let version = text.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?;
    let version = version.trim_matches('"');
    let modern = version.trim_prefix("1.");
    let feature = modern.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some((version.to_owned(), feature))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn java(root: &Path, version: &str, files: &[&str]) -> PathBuf {
        let home = root.join(version);
        for file in files.iter().chain(&[library_name().as_str()]) {
            fs::create_dir_all(home.join(file)).unwrap();
        }
        fs::write(home.join("release"), format!("JAVA_VERSION=\"{version}\"\n")).unwrap();
        home
    }

    #[test]
    fn unusable_javas_are_passed_over_or_named() {
        let root = tempfile::tempdir().unwrap();
        let old = java(root.path(), "1.8.0_402", &["bin/javac"]);
        let runtime = java(root.path(), "21.0.1", &[]);
        let good = java(root.path(), "26-ea", &["bin/javac"]);
        let first = |homes: &[&Path]| first_usable(homes.iter().map(PathBuf::from));
        assert_eq!(first(&[&old, &runtime, &good]).unwrap().feature, 26);
        assert!(matches!(first(&[root.path(), &old, &runtime]), Err(Cause::TooOld(_, 8))));
        assert!(matches!(first(&[&runtime]), Err(Cause::OnlyRuntime(_))));
        assert!(matches!(first(&[root.path()]), Err(Cause::NotFound)));
    }
}
