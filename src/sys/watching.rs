//! What the file system says about a file having changed, and whether it says so by itself.

use std::fs::Metadata;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io};

/// Differs after any write to a file or replacement of it, even one that keeps its time and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Stamp {
    /// The device and the inode.
    identity: (u64, u64),
    length: u64,
    times: [i64; 4],
}

/// Whether the end of a write is among the events that the kernel reports.
pub const REPORTS_CLOSING: bool = cfg!(target_os = "linux");

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self {
            identity: (file.dev(), file.ino()),
            length: file.len(),
            times: [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()],
        }
    }

    /// `None` where there is no file.
    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|file| Self::of(&file))
    }

    /// The part that tells one file from another, for a folder whose contents do not matter.
    pub fn identity(self) -> Self {
        Self { length: 0, times: [0; 4], ..self }
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.identity == other.identity
    }

    pub fn is_older_than(&self, time: SystemTime) -> bool {
        let [seconds, nanoseconds, ..] = self.times;
        SystemTime::UNIX_EPOCH + Duration::new(seconds.max(0) as u64, nanoseconds as u32) < time
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }
}

/// What this process's standard output and standard error go to.
pub fn own_streams() -> Vec<Stamp> {
    let streams =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let files = streams.into_iter().flatten().flat_map(|stream| fs::File::from(stream).metadata());
    files.map(|file| Stamp::of(&file)).collect()
}

/// Returns once standard output is a pipe or a terminal that nobody reads any more.
pub fn wait_for_reader_to_go() -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    let output = rustix::stdio::stdout();
    // Errors and hang-ups are reported without being asked for.
    let mut waited_on = [PollFd::new(&output, PollFlags::empty())];
    rustix::io::retry_on_intr(|| poll(&mut waited_on, None))?;
    Ok(())
}

/// Whether `folder` is on a mount that accepts a watch, but stays silent about others' changes.
#[cfg(target_os = "linux")]
pub fn is_remote(folder: &Path) -> bool {
    const REMOTE: [u32; 14] = [
        0x0000_6969, // NFS
        0x0000_517b, // SMB
        0xfe53_4d42, // SMB2
        0xff53_4d42, // CIFS
        0x0102_1997, // 9P: WSL 2's drives, and virtual machines' shares
        0x5346_4846, // WSL 1
        0x6573_5546, // FUSE: sshfs, virtiofs, Docker Desktop's shares
        0x00c3_6400, // Ceph
        0x5346_414f, // OpenAFS
        0x6b41_4653, // kAFS
        0x0bd0_0bd0, // Lustre
        0x4750_4653, // GPFS
        0x786f_4256, // VirtualBox
        0x7c7c_6673, // Parallels
    ];
    rustix::fs::statfs(folder).is_ok_and(|mount| REMOTE.contains(&(mount.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub fn is_remote(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|mount| mount.f_flags as u64 & libc::MNT_LOCAL as u64 == 0)
}
