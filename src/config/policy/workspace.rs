//! The one folder that a policy lets the editor and programs work in.
//!
//! A program can write anything there. So nothing that decides what jlive or a login runs may be
//! in it, or be reached by way of it.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::config::Config;
use crate::sys::route::Route;
use crate::sys::{self, folders};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Workspace(PathBuf);

#[derive(Debug, thiserror::Error)]
#[error("{} is outside the workspace {}", .path.display(), .workspace.display())]
pub struct Outside {
    path: PathBuf,
    workspace: PathBuf,
}

impl Workspace {
    /// Makes `folder` the workspace of the policy in the file `policy`, if that is safe.
    pub(super) fn establish(folder: &Path, policy: &Path) -> anyhow::Result<Self> {
        sys::can_confine().context("the kernel cannot keep programs inside a workspace")?;
        let cannot_make = || format!("cannot make the workspace {}", folder.display());
        let Route { steps, end } = Route::to(folder);
        let workspace = Self(end.with_context(cannot_make)?);
        ensure!(
            !workspace.is_entered_by(&steps),
            "the way to the workspace {} leads through itself",
            folder.display()
        );
        // A login's shell and sshd obey files in the home folder.
        let around = [("the home folder", env::home_dir()), ("TMPDIR", Some(env::temp_dir()))];
        for (what, path) in around {
            path.map_or(Ok(()), |path| workspace.keep_from_holding(what, &path).map(drop))?;
        }
        for (what, path) in [
            ("the policy", Some(policy.to_owned())),
            ("jlive itself", env::current_exe().ok()),
            ("jlive's config folder", folders::config()),
            ("jlive's config", Config::path()),
            ("jlive's cache", folders::cache()),
            ("jlive's state folder", folders::state()),
        ] {
            path.map_or(Ok(()), |path| workspace.keep_out(what, &path))?;
        }
        folders::create_private(&workspace.0).with_context(cannot_make)?;
        Ok(workspace)
    }

    /// Absolute, and with no link in it.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether `path`, which need not exist, is inside once every link has been followed.
    ///
    /// A confined program cannot make links, so it cannot slip one in after this has answered.
    pub fn admit(&self, path: &Path) -> Result<(), Outside> {
        match Route::to(path).end {
            Ok(end) if end.starts_with(&self.0) => Ok(()),
            _ => Err(Outside { path: path.to_owned(), workspace: self.0.clone() }),
        }
    }

    /// `folder` if that is inside, and otherwise the workspace.
    pub fn or_inside(&self, folder: PathBuf) -> PathBuf {
        self.admit(&folder).map_or_else(|_| self.0.clone(), |()| folder)
    }

    /// Fails if a program could change what is at `path` or under it. `what` names that.
    pub fn keep_out(&self, what: &str, path: &Path) -> anyhow::Result<()> {
        let end = self.keep_from_holding(what, path)?;
        ensure!(
            !self.0.starts_with(end),
            "the workspace {} is inside {what} ({}), which programs could then change",
            self.0.display(),
            path.display()
        );
        Ok(())
    }

    /// Returns where `path` leads.
    fn keep_from_holding(&self, what: &str, path: &Path) -> anyhow::Result<PathBuf> {
        let Route { steps, end } = Route::to(path);
        let end = end.with_context(|| format!("cannot find {}", path.display()))?;
        ensure!(
            !end.starts_with(&self.0) && !self.is_entered_by(&steps),
            "the workspace {} holds {what} ({}), which programs could then change; \
             give them a folder of their own, such as ~/java",
            self.0.display(),
            path.display()
        );
        Ok(end)
    }

    /// Merely passing the workspace's own name, as `..` does, depends on nothing in it.
    fn is_entered_by(&self, steps: &[PathBuf]) -> bool {
        steps.iter().any(|step| step.starts_with(&self.0) && *step != self.0)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    fn workspace_with_links() -> (tempfile::TempDir, PathBuf, Workspace) {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        for folder in ["java/sub", "java2", "other"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        for (link, target) in [
            ("java/out", "../other"),
            ("java/dangling", "../other/new"),
            ("java/in", "./sub/."),
            ("java/loop", "loop"),
            ("door", "java"),
            ("detour", "java/out"),
        ] {
            symlink(target, root.join(link)).unwrap();
        }
        let workspace = Workspace(root.join("java"));
        (scratch, root, workspace)
    }

    #[test]
    fn a_path_is_inside_if_it_ends_there() {
        let (_scratch, root, workspace) = workspace_with_links();
        for path in ["java", "java/new/er/A.java", "java/in/A", "door/A", "java/out/../java/A"] {
            assert!(workspace.admit(&root.join(path)).is_ok(), "{path}");
        }
        for path in [
            "java2/A",
            "java/../A",
            "java/out/A",
            "java/out/../A",
            "java/dangling",
            "java/loop",
            "other/new/../../java/A",
        ] {
            assert!(workspace.admit(&root.join(path)).is_err(), "{path}");
        }
    }

    #[test]
    fn nothing_trusted_is_in_it_or_around_it_or_reached_through_it() {
        let (_scratch, root, workspace) = workspace_with_links();
        for path in ["java", "java/new", "door/new", "detour/file", "java/sub/../../other", ""] {
            assert!(workspace.keep_out("it", &root.join(path)).is_err(), "{path}");
        }
        for path in ["other/file", "java2", "java/../other"] {
            assert!(workspace.keep_out("it", &root.join(path)).is_ok(), "{path}");
        }
    }
}
