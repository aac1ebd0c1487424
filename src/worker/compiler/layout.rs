//! Where a program's other sources, libraries and resources are, going by where it is itself.

use std::path::{Path, PathBuf};

use super::disk::Disk;
use crate::program::CompileOptions;

#[derive(Debug)]
pub struct Layout {
    folder: PathBuf,
    package: String,
    /// The folder that the unnamed package would be in.
    pub root: PathBuf,
    /// The folder that holds `src`, if there is one.
    project: Option<PathBuf>,
    other_roots: Vec<PathBuf>,
}

impl Layout {
    /// The layout around `file`, which declares `package`.
    pub fn of(file: &Path, package: &str, options: &CompileOptions) -> Self {
        let folder = file.parent().unwrap_or(file);
        let inside = |name: &str| folder.ancestors().find(|folder| folder.ends_with(name));
        let maven = inside("src/main/java").or_else(|| inside("src/test/java"));
        let package_path = package_path(package);
        let matching = folder.ancestors().nth(package_path.components().count());
        let root = matching.filter(|_| folder.ends_with(&package_path)).unwrap_or(folder);
        let project = match maven {
            Some(sources) => sources.ancestors().nth(3),
            None => root.parent().filter(|_| root.ends_with("src")),
        };
        let main = maven.and(project).map(|project| project.join("src/main/java"));
        Self {
            folder: folder.to_owned(),
            package: package.to_owned(),
            root: root.to_owned(),
            project: project.map(Path::to_owned),
            other_roots: main.into_iter().chain(options.source_path.clone()).collect(),
        }
    }

    /// The folders that packages are under.
    pub fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.root).chain(&self.other_roots)
    }

    /// The folders that may hold the sources of `package`, nearest first.
    pub fn folders(&self, package: &str) -> Vec<PathBuf> {
        let own = (package == self.package).then(|| self.folder.clone());
        let mut folders: Vec<_> =
            own.into_iter().chain(self.roots().map(|r| in_package(r, package))).collect();
        folders.dedup();
        folders
    }

    /// The user's class path, then the project's jars and resources, then the source root.
    pub fn class_path(&self, options: &CompileOptions, disk: &mut Disk) -> Vec<PathBuf> {
        let homes = std::iter::once(&self.root).chain(&self.project);
        let libraries = homes.map(|home| home.join("lib/*"));
        let resources = self.project.iter().map(|project| project.join("src/main/resources"));
        let mut class_path = Vec::new();
        for entry in options.class_path.iter().cloned().chain(libraries).chain(resources) {
            match entry.parent().filter(|_| entry.ends_with("*")) {
                Some(folder) => class_path.extend(disk.files(folder, "jar")),
                None => class_path.push(entry),
            }
        }
        class_path.push(self.root.clone());
        class_path
    }
}

/// The folder of `package` under `root`.
pub fn in_package(root: &Path, package: &str) -> PathBuf {
    root.components().chain(package_path(package).components()).collect()
}

fn package_path(package: &str) -> PathBuf {
    package.split('.').filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(file: &str, own: &str, package: &str) -> Vec<PathBuf> {
        Layout::of(Path::new(file), own, &CompileOptions::default()).folders(package)
    }

    #[test]
    fn packages_are_found_whether_or_not_the_folders_match() {
        assert_eq!(folders("/p/A.java", "", ""), [Path::new("/p")]);
        assert_eq!(folders("/p/a/b/A.java", "a.b", "c"), [Path::new("/p/c")]);
        assert_eq!(folders("/p/A.java", "a.b", "a.b"), [Path::new("/p"), Path::new("/p/a/b")]);
        assert_eq!(
            folders("/p/src/test/java/a/T.java", "a", "a"),
            [Path::new("/p/src/test/java/a"), Path::new("/p/src/main/java/a")]
        );
    }
}
