//! What each kind of worker may reach under a policy's workspace.

use std::path::PathBuf;

use walkdir::WalkDir;

use super::Settings;
use crate::jdk::Jdk;
use crate::protocol::Role;
use crate::sys::Bounds;

pub struct Reach {
    workspace: PathBuf,
    /// What every worker may read, the workspace among it.
    readable: Vec<PathBuf>,
}

impl Reach {
    /// `None` without a workspace. It fails if a program could change the JDK.
    pub fn of(settings: &Settings, jdk: &Jdk) -> anyhow::Result<Option<Self>> {
        let Some(workspace) = settings.workspace() else { return Ok(None) };
        workspace.keep_out("the JDK", &jdk.home)?;
        let mut readable = vec![workspace.path().to_owned(), jdk.home.clone()];
        // Distributions keep a JDK's configuration, certificates and sources elsewhere.
        let parts = ["lib", "conf"].map(|part| WalkDir::new(jdk.home.join(part)));
        for link in parts.into_iter().flatten().flatten().filter(|entry| entry.path_is_symlink()) {
            workspace.keep_out("a part of the JDK", link.path())?;
            readable.push(link.into_path());
        }
        let paths = settings.compile.class_path.iter().chain(&settings.compile.source_path);
        let folders = paths.map(|entry| match entry.parent() {
            Some(folder) if entry.ends_with("*") => folder,
            _ => entry,
        });
        readable.extend(folders.map(Into::into));
        Ok(Some(Self { workspace: workspace.path().to_owned(), readable }))
    }

    /// `cache` is the folder of what was prepared for the JDK.
    pub fn bounds(&self, role: &Role, cache: Option<PathBuf>) -> Bounds {
        Bounds {
            readable: self.readable.iter().cloned().chain(cache).collect(),
            writable: matches!(role, Role::Full { .. }).then(|| self.workspace.clone()),
        }
    }
}
