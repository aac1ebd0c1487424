//! Writes files so that a failure part of the way leaves the old contents whole.

use std::fs::{self, File, OpenOptions, Permissions, TryLockError};
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::fs::{Access, OFlags, XattrFlags};
use tempfile::NamedTempFile;

use super::folders;

/// Makes `bytes` the contents of `path`, keeping its links, owner, permissions and attributes.
///
/// The file is replaced by a rename. Where a new file could not stand in for it (it has hard
/// links or another's ownership, is a mount point, or its folder is read-only), it is
/// overwritten in place instead.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = resolve(path);
    // A rename would get round the file's own permissions, so they are tried first.
    let old = match OpenOptions::new().read(true).write(true).open(&path) {
        Ok(old) => old,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return finish(temporary(&path, 0o666)?, &path, bytes).map(drop);
        }
        Err(error) => return Err(error),
    };
    if !is_writable(&path) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    if old.metadata()?.nlink() > 1 {
        return overwrite(&old, bytes);
    }
    use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    match stand_in(&old, &path).and_then(|new| finish(new, &path, bytes)) {
        Err(e) if matches!(e.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy) => {
            overwrite(&old, bytes)
        }
        replaced => replaced.map(drop),
    }
}

/// Writes a file that only the user can read, making its folder. From the moment that it has its
/// name until the returned handle is closed, [`claim`] refuses it.
pub fn save_private(path: &Path, bytes: &[u8]) -> io::Result<File> {
    folders::create_private(folder_of(path))?;
    let new = temporary(path, 0o600)?;
    try_lock(new.as_file());
    finish(new, path, bytes)
}

/// Opens and locks `path`, unless a living process holds it.
pub fn claim(path: &Path) -> Option<File> {
    let file = OpenOptions::new().read(true).write(true).open(path).ok()?;
    let locked = try_lock(&file);
    // The holder lets go of a file when it has put a newer one in its place.
    let current = file.metadata().ok()?.ino() == fs::metadata(path).ok()?.ino();
    (current && locked).then_some(file)
}

/// Opens `path` for reading without waiting for a writer, should it be a named pipe.
pub fn open(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).custom_flags(OFlags::NONBLOCK.bits() as i32).open(path)
}

/// The error of a user who has nowhere to keep jlive's own files.
pub fn no_home() -> io::Error {
    io::Error::other("there is no home folder; set HOME")
}

/// A file that is marked read-only is so for root as well.
pub fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, Access::WRITE_OK).is_ok()
        && fs::metadata(path).is_ok_and(|file| !file.permissions().readonly())
}

/// Keeps other jlives from saving beside `path` until the result is dropped. It gives up after a
/// while, so that one that is suspended cannot stop the rest.
pub fn take_turn(path: &Path) -> Option<File> {
    let folder = File::open(folder_of(&resolve(path))).ok()?;
    let deadline = Instant::now() + Duration::from_secs(2);
    while !try_lock(&folder) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(2));
    }
    Some(folder)
}

/// False only if another holds the lock: a file system with no locks must not stop a save.
fn try_lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// A file name that stands for `path`, by whichever symbolic links it is reached.
pub fn key(path: &Path) -> String {
    blake3::hash(resolve(path).as_os_str().as_encoded_bytes()).to_hex()[..32].to_owned()
}

/// The file that `path` leads to, which need not exist.
fn resolve(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    let end = chain.take(MOST_LINKS).last().unwrap_or_default();
    match (folder_of(&end).canonicalize(), end.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => end,
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn temporary(beside: &Path, mode: u32) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".jlive-").make_in(folder_of(beside), |path| {
        OpenOptions::new().read(true).write(true).create_new(true).mode(mode).open(path)
    })
}

/// An empty file that is like `old` in all but its name.
fn stand_in(old: &File, path: &Path) -> io::Result<NamedTempFile> {
    let new = temporary(path, 0o600)?;
    let (wanted, got) = (old.metadata()?, new.as_file().metadata()?);
    if (wanted.uid(), wanted.gid()) != (got.uid(), got.gid()) {
        fchown(&new, Some(wanted.uid()), Some(wanted.gid()))?;
    }
    copy_attributes(old, new.as_file());
    new.as_file().set_permissions(Permissions::from_mode(wanted.mode()))?;
    Ok(new)
}

/// Access control lists are among these. Those that only the system may set are left to it.
fn copy_attributes(old: &File, new: &File) {
    const MOST_BYTES: usize = 1 << 16;
    let (mut names, mut value) = (vec![0u8; MOST_BYTES], vec![0u8; MOST_BYTES]);
    let length = rustix::fs::flistxattr(old, &mut names[..]).unwrap_or(0);
    for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(length) = rustix::fs::fgetxattr(old, name, &mut value[..]) {
            let _ = rustix::fs::fsetxattr(new, name, &value[..length], XattrFlags::empty());
        }
    }
}

fn finish(new: NamedTempFile, path: &Path, bytes: &[u8]) -> io::Result<File> {
    new.as_file().write_all(bytes)?;
    new.as_file().sync_all()?;
    let file = new.persist(path)?;
    // The contents are safe by now, and some file systems cannot sync a folder.
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
    Ok(file)
}

/// Grows the file before it changes an old byte, so that a full disk stops it while it is whole.
fn overwrite(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    let mut old = Vec::new();
    file.read_to_end(&mut old)?;
    let (head, tail) = bytes.split_at(old.len().min(bytes.len()));
    let written = file
        .write_all_at(tail, head.len() as u64)
        .and_then(|()| file.sync_all())
        .and_then(|()| file.write_all_at(head, 0))
        .and_then(|()| file.set_len(bytes.len() as u64))
        .and_then(|()| file.sync_all());
    if written.is_err() {
        let _ = file.set_len(old.len() as u64).and_then(|()| file.write_all_at(&old, 0));
    }
    written
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn links_and_permissions_outlast_a_save() {
        let folder = tempfile::tempdir().unwrap();
        let [file, soft, hard] = ["file", "soft", "hard"].map(|name| folder.path().join(name));
        symlink("file", &soft).unwrap();
        save(&soft, b"through a dangling link").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o751)).unwrap();
        let before = fs::metadata(&file).unwrap();

        save(&soft, b"renamed").unwrap();
        let after = fs::metadata(&file).unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"renamed");
        assert_eq!(after.mode(), before.mode());
        assert_ne!(after.ino(), before.ino());
        assert!(soft.is_symlink());
        assert_eq!(key(&soft), key(&file));

        fs::hard_link(&file, &hard).unwrap();
        for bytes in [&b"longer than before"[..], b"short"] {
            save(&soft, bytes).unwrap();
            assert_eq!(fs::read(&hard).unwrap(), bytes);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    fn a_writable_file_in_a_read_only_folder_is_saved() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(0o500)).unwrap();
        let saved = save(&file, b"new");
        fs::set_permissions(&folder, Permissions::from_mode(0o700)).unwrap();
        saved.unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
    }

    #[test]
    fn a_private_file_is_private() {
        let state = tempfile::tempdir().unwrap();
        let file = state.path().join("drafts/file");
        save_private(&file, b"mine").unwrap();
        let mode = |path| fs::metadata(path).unwrap().mode() & 0o777;
        assert_eq!((mode(folder_of(&file)), mode(&file)), (0o700, 0o600));
    }
}
