//! Files in the cache folder. Any of them may be missing or damaged, and none has to be written.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sys;

/// A file name that stands for `identity`.
pub fn key(identity: &impl Serialize) -> Option<String> {
    Some(blake3::hash(&postcard::to_vec(identity).ok()?).to_hex()[..32].to_owned())
}

/// What [`write`] stored, which from now on counts as recently used.
pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let file = fs::read(path).ok()?;
    let (hash, body) = file.split_at_checked(blake3::OUT_LEN)?;
    let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
    postcard::from_bytes(Some(body).filter(|body| blake3::hash(body) == *hash)?).ok()
}

/// The file is made aside and then renamed, so that several processes can write it at once.
pub fn write(path: &Path, value: &impl Serialize) -> Option<()> {
    let (folder, body) = (path.parent()?, postcard::to_vec(value).ok()?);
    sys::folders::create_private(folder).ok()?;
    let mut aside = tempfile::NamedTempFile::new_in(folder).ok()?;
    aside.write_all(&[blake3::hash(&body).as_bytes(), &body[..]].concat()).ok()?;
    aside.persist(path).ok().map(drop)
}

/// Removes all but the newest `count` entries of `folder`, and as many more as exceed `bytes`.
pub fn prune(folder: &Path, count: usize, bytes: u64) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
    entries.sort_by_key(|(about, _)| about.modified().ok());
    let mut total = 0;
    for (newer, (about, path)) in entries.iter().rev().enumerate() {
        total += about.len();
        if newer >= count || total > bytes {
            let _ = if about.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn pruning_keeps_what_was_used_last() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b", "c", "d"].map(|name| folder.path().join(name));
        for (path, age) in paths.iter().zip(0..) {
            write(path, &[0u8; 8]).unwrap();
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(age);
            File::open(path).unwrap().set_modified(time).unwrap();
        }
        assert_eq!(read(&paths[0]), Some([0u8; 8]));
        prune(folder.path(), 3, u64::MAX);
        assert_eq!(paths.each_ref().map(|path| path.exists()), [true, false, true, true]);
        prune(folder.path(), 3, 2 * (8 + blake3::OUT_LEN as u64));
        assert_eq!(paths.each_ref().map(|path| path.exists()), [true, false, false, true]);
    }
}
