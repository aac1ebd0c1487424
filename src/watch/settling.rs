//! How long to wait before a changed file is taken to have its final contents.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::survey::extension;
use crate::bytecode;
use crate::sys::watching::Stamp;

/// The silence after which a lone file is taken as saved.
pub const BRIEF: Duration = Duration::from_millis(3);
/// javac writes the class files of one source one by one.
const BETWEEN_CLASSES: Duration = Duration::from_millis(10);
/// Where several files have changed, a tool is at work, and more may follow. It also leaves time to
/// learn that a file is the program's own output.
const BETWEEN_FILES: Duration = Duration::from_millis(50);

/// The longest waits for a save that is visibly unfinished.
const FOR_CONTENTS: Duration = Duration::from_secs(1);
const FOR_CLOSING: Duration = Duration::from_secs(2);
const FOR_TOOLS: Duration = Duration::from_secs(5);

/// How long the disk must have been silent before `changed` is reported.
pub fn silence(changed: &BTreeSet<PathBuf>) -> Duration {
    match changed.first().filter(|_| changed.len() == 1).map(|file| extension(file)) {
        Some("java" | "jsh" | "jar") => BRIEF,
        Some("class") => BETWEEN_CLASSES,
        _ => BETWEEN_FILES,
    }
}

/// Whether a save that began `waited` ago is unfinished, and worth waiting for any longer. `open`
/// holds the real paths of the files that are being written.
pub fn is_unfinished(
    changed: &BTreeSet<PathBuf>,
    open: &BTreeSet<PathBuf>,
    waited: Duration,
) -> bool {
    let is_hollow = |file: &PathBuf| Stamp::at(file).is_none_or(|stamp| stamp.is_empty());
    let is_open = |file: &PathBuf| file.canonicalize().is_ok_and(|real| open.contains(&real));
    let folders: BTreeSet<_> = changed.iter().flat_map(|file| file.ancestors().skip(1)).collect();
    waited < FOR_CONTENTS && changed.iter().any(is_hollow)
        || waited < FOR_CLOSING && !open.is_empty() && changed.iter().any(is_open)
        || waited < FOR_TOOLS
            && (folders.into_iter().any(git_is_at_work) || changed.iter().any(|f| is_cut_short(f)))
}

fn is_cut_short(file: &Path) -> bool {
    match extension(file) {
        "jar" => {
            File::open(file).is_ok_and(|jar| zip::ZipArchive::new(BufReader::new(jar)).is_err())
        }
        "class" => fs::read(file).is_ok_and(|class| bytecode::source_file(&class).is_err()),
        _ => false,
    }
}

/// Whether git is changing the work tree at `folder`. An old lock is one that a crash has left, or
/// that of a commit whose message is being written.
fn git_is_at_work(folder: &Path) -> bool {
    let git = folder.join(".git");
    // In a linked work tree or a submodule, it is a file that names the real folder.
    let link = fs::read_to_string(&git).unwrap_or_default();
    let git = link.strip_prefix("gitdir: ").map_or(git, |real| folder.join(real.trim_end()));
    let locked = fs::metadata(git.join("index.lock")).and_then(|lock| lock.modified());
    locked.is_ok_and(|time| time.elapsed().unwrap_or_default() < FOR_TOOLS)
}
