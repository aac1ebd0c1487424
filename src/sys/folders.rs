//! Where jlive keeps its own files. Each is `None` for a user with no home folder.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

fn project() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "jlive")
}

/// The folder of `config.toml` and the user's themes.
pub fn config() -> Option<PathBuf> {
    project().map(|dirs| dirs.config_dir().to_owned())
}

/// The folder of drafts, the scratch program and each program's settings.
pub fn state() -> Option<PathBuf> {
    project().map(|dirs| dirs.state_dir().unwrap_or(dirs.data_dir()).to_owned())
}

/// The folder of everything that can be rebuilt.
pub fn cache() -> Option<PathBuf> {
    project().map(|dirs| dirs.cache_dir().to_owned())
}

/// Creates `folder` and its parents so that only the user can enter them.
pub fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// The folders that package managers and JDK installers put JDKs in.
pub fn jdk_parents() -> Vec<PathBuf> {
    let system =
        ["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/Library/Java/JavaVirtualMachines"];
    let home = std::env::home_dir().into_iter();
    let own = home.flat_map(|home| [home.join(".sdkman/candidates/java"), home.join(".jdks")]);
    system.into_iter().map(PathBuf::from).chain(own).collect()
}
