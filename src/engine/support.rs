//! `java-support`, compiled by the user's own JDK on first use and kept in the cache.
//!
//! So building jlive needs no JDK, and javac's internal API is linked against the javac that runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;

use anyhow::{Context, bail};

use super::launch::{NO_CLASS_PATH, OPTION_VARIABLES, fitting_options};
use super::{archive, cache};
use crate::jdk::Jdk;
use crate::protocol::{JAVAC_INTERNALS, Support};
use crate::sys;

macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../java-support/jlive/", $name)))),*]
    };
}

const SOURCES: &[(&str, &str)] = &sources![
    "assist/Analysis.java",
    "assist/Calls.java",
    "assist/ClassFiles.java",
    "assist/Completer.java",
    "assist/Describer.java",
    "assist/Expectation.java",
    "assist/Families.java",
    "assist/JdkSources.java",
    "assist/Members.java",
    "assist/Mention.java",
    "assist/Query.java",
    "assist/Spelling.java",
    "support/ClassFile.java",
    "support/Compiler.java",
    "support/Facts.java",
    "support/Loader.java",
    "support/MemoryFiles.java",
    "support/Probe.java",
    "support/Rehearsal.java",
    "support/Show.java",
    "support/SourceFile.java",
    "support/Swapped.java",
    "support/SystemModule.java"
];
const CLASSES: &str = "classes";
/// How many JDKs and builds of jlive keep their entry.
const ENTRIES: usize = 8;

pub struct Prepared {
    pub classes: Arc<Support>,
    pub archive: Option<PathBuf>,
}

/// The folder that holds what was prepared for `jdk`, if the user has a cache folder.
pub fn cache_folder(jdk: &Jdk) -> Option<PathBuf> {
    // The library's time tells a JDK that was upgraded in place.
    let changed = fs::metadata(jdk.library()).and_then(|library| library.modified()).ok();
    let key = cache::key(&(jdk, changed, env!("CARGO_PKG_VERSION"), SOURCES))?;
    Some(sys::folders::cache()?.join("support").join(key))
}

/// What an earlier start prepared, unless it is missing or damaged.
pub fn cached(jdk: &Jdk) -> Option<Prepared> {
    let folder = cache_folder(jdk)?;
    let classes: Support = cache::read(&folder.join(CLASSES))?;
    Some(Prepared { classes: classes.into(), archive: archive::find(&folder) })
}

/// Compiles the sources, and keeps the result if the cache can be written.
pub fn build(jdk: &Jdk) -> anyhow::Result<Prepared> {
    let in_cache = cache_folder(jdk).and_then(|folder| {
        sys::folders::create_private(&folder).ok()?;
        let classes = compile(jdk, tempfile::tempdir_in(&folder).ok()?.path()).ok()?;
        cache::write(&folder.join(CLASSES), &classes);
        folder.parent().inspect(|entries| cache::prune(entries, ENTRIES, u64::MAX));
        Some(classes)
    });
    let aside =
        || tempfile::tempdir().context("neither the cache nor the temporary folder can be written");
    let classes = in_cache.map_or_else(|| compile(jdk, aside()?.path()), Ok)?;
    Ok(Prepared { classes: classes.into(), archive: None })
}

/// Runs javac in `folder`.
fn compile(jdk: &Jdk, folder: &Path) -> anyhow::Result<Support> {
    for (name, text) in SOURCES {
        fs::write(folder.join(file_name(name)), text)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
    }
    let mut java = Command::new(jdk.home.join("bin/java"));
    java.current_dir(folder).args([
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
    ]);
    java.args(fitting_options());
    java.args([NO_CLASS_PATH, "com.sun.tools.javac.Main", "-g", "-proc:none", "-d", "."]);
    // JDK 17 would go by the locale.
    java.args(["-encoding", "UTF-8"]);
    java.args(
        JAVAC_INTERNALS.map(|package| format!("--add-exports=jdk.compiler/{package}=ALL-UNNAMED")),
    );
    java.args(
        ["misc", "vm.annotation"]
            .map(|part| format!("--add-exports=java.base/jdk.internal.{part}=ALL-UNNAMED")),
    );
    for variable in OPTION_VARIABLES {
        java.env_remove(variable);
    }
    let java = sys::worker::die_with_this_thread(
        java.args(SOURCES.iter().map(|(name, _)| file_name(name))),
    );
    let java = java.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let java = java.spawn().context("cannot start java")?;
    let pid = java.id();
    thread::Builder::new().spawn(move || sys::worker::keep_going(pid))?;
    let output = java.wait_with_output()?;
    if !output.status.success() {
        let said = [output.stderr, output.stdout].concat();
        let said = String::from_utf8_lossy(&said);
        bail!(sys::limits::blame(format!("java failed ({}): {}", output.status, said.trim())));
    }
    let mut classes = Vec::new();
    for package in ["assist", "support"] {
        for entry in fs::read_dir(folder.join("jlive").join(package))? {
            let path = entry?.path();
            let name =
                format!("jlive.{package}.{}", path.file_stem().unwrap_or_default().display());
            classes.push((name, fs::read(&path)?.into()));
        }
    }
    Ok(Support(classes))
}

fn file_name(source: &str) -> &str {
    source.rsplit('/').next().unwrap_or(source)
}
