//! Opens and saves a source, and never writes over a change that it has not seen.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use encoding_rs::Encoding;

use super::format::{Format, Lacking};
use crate::config::Outside;
use crate::sys::files;
use crate::sys::watching::Stamp;
use crate::text::{DecodeError, MAX_SOURCE_BYTES, decode, printable, read_source, unix_lines};

/// A file as it was last seen on the disk.
#[derive(Clone, Debug)]
pub struct DiskFile {
    path: PathBuf,
    text: Arc<str>,
    format: Arc<Format>,
    /// `None` if there is no such file.
    stored: Option<Stored>,
}

#[derive(Clone, Debug)]
struct Stored {
    bytes: Arc<[u8]>,
    /// `None` if it could already belong to other bytes.
    stamp: Option<Stamp>,
    is_read_only: bool,
}

/// After any of these, the file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// Holds what is on the disk now. Saving through that overwrites it.
    #[error("{} has changed on the disk", shown(.0.path()))]
    Changed(Box<DiskFile>),
    #[error("{}", printable(&.0.to_string()))]
    Outside(#[from] Outside),
    #[error("cannot read {}: {cause}", shown(path))]
    Read { path: PathBuf, cause: DecodeError },
    #[error("cannot save {}: {}", shown(path), advice(cause))]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "cannot save {}: line {line} has {character:?}, which {encoding} lacks; write it as {}",
        shown(path),
        java_escape(*character)
    )]
    Lacking { path: PathBuf, line: usize, character: char, encoding: &'static str },
}

impl DiskFile {
    /// A file that does not exist opens as an empty one.
    pub fn open(path: &Path, encoding: &'static Encoding) -> Result<Self, FileError> {
        let open = || Self::new(std::path::absolute(path)?, read(path)?, encoding);
        open().map_err(|cause| FileError::Read { path: path.into(), cause })
    }

    fn new(
        path: PathBuf,
        stored: Option<Stored>,
        encoding: &'static Encoding,
    ) -> Result<Self, DecodeError> {
        let bytes = stored.as_ref().map_or(&[][..], |stored| &stored.bytes);
        let (raw, encoding) = decode(bytes, encoding)?;
        let format = Format::of(bytes, &raw, encoding).into();
        Ok(Self { path, text: unix_lines(&raw).into(), format, stored })
    }

    /// Absolute.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// With `\n` line ends and no byte order mark.
    pub fn text(&self) -> Arc<str> {
        self.text.clone()
    }

    pub fn exists(&self) -> bool {
        self.stored.is_some()
    }

    pub fn is_read_only(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.is_read_only)
    }

    /// Such as `UTF-8` or `UTF-16LE BOM CRLF`.
    pub fn format(&self) -> String {
        self.format.name()
    }

    /// The file as it is now, if it has other bytes or is gone. An untouched file is not read.
    pub fn changed(&self) -> Result<Option<Self>, FileError> {
        let stamp = Stamp::at(&self.path);
        if stamp.is_some() && stamp == self.stored.as_ref().and_then(|stored| stored.stamp) {
            return Ok(None);
        }
        self.read_again()
    }

    fn read_again(&self) -> Result<Option<Self>, FileError> {
        let now = Self::open(&self.path, self.format.encoding())?;
        if now.bytes() == self.bytes() {
            return Ok(None);
        }
        // A file that is gone comes back in the format that it had.
        Ok(Some(if now.exists() { now } else { Self { format: self.format.clone(), ..now } }))
    }

    fn bytes(&self) -> Option<&[u8]> {
        self.stored.as_ref().map(|stored| &*stored.bytes)
    }

    /// Writes `text` in the file's own format, and returns the file as it then is.
    pub fn save(&self, text: &str) -> Result<Self, FileError> {
        let _turn = files::take_turn(&self.path);
        match self.read_again()? {
            Some(now) if *now.text == *text && now.exists() => Ok(now),
            Some(now) if now.exists() => Err(FileError::Changed(now.into())),
            _ => self.write(text),
        }
    }

    /// Like [`Self::save`], to another file, which counts as changed if it exists.
    pub fn save_as(&self, path: &Path, text: &str) -> Result<Self, FileError> {
        let path = std::path::absolute(path)
            .map_err(|cause| FileError::Write { path: path.into(), cause })?;
        let stored = self.stored.clone().filter(|_| files::key(&path) == files::key(&self.path));
        Self { path, stored, ..self.clone() }.save(text)
    }

    /// A file that is yet to be written, at `path` and in this one's format.
    pub fn unwritten_at(&self, path: &Path) -> Result<Self, FileError> {
        let cause = io::Error::new(io::ErrorKind::AlreadyExists, "there is such a file already");
        match path.symlink_metadata() {
            Ok(_) => Err(FileError::Write { path: path.into(), cause }),
            Err(_) => Ok(Self { path: path.into(), stored: None, ..self.clone() }),
        }
    }

    /// Gives the file on the disk a name that no other has. One that is gone just takes the name.
    pub fn move_to(&self, path: &Path) -> Result<Self, FileError> {
        let _turn = files::take_turn(path);
        let unwritten = self.unwritten_at(path)?;
        match fs::rename(&self.path, path) {
            Ok(()) => Ok(Self { stored: self.stored.clone(), ..unwritten }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(unwritten),
            Err(cause) => Err(FileError::Write { path: path.into(), cause }),
        }
    }

    fn write(&self, text: &str) -> Result<Self, FileError> {
        let (path, encoding) = (self.path.clone(), self.format.encoding());
        let bytes: Arc<[u8]> = match &self.stored {
            // Some encodings have two spellings for one character.
            Some(stored) if *self.text == *text => stored.bytes.clone(),
            _ => match self.format.encode(&self.text, text) {
                Ok(bytes) => bytes.into(),
                Err(Lacking { line, character }) => {
                    let encoding = encoding.name();
                    return Err(FileError::Lacking { path, line, character, encoding });
                }
            },
        };
        let write = || {
            // Refuse what could not be opened again.
            if bytes.len() > MAX_SOURCE_BYTES {
                return Err(io::Error::other(DecodeError::TooLarge));
            }
            let stored = Stored { bytes: bytes.clone(), stamp: None, is_read_only: false };
            let mut saved =
                Self::new(path.clone(), Some(stored), encoding).map_err(io::Error::other)?;
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            files::save(&path, &bytes)?;
            if let Ok(Some(stored)) = read(&path)
                && stored.bytes == bytes
            {
                saved.stored = Some(stored);
            }
            Ok(saved)
        };
        write().map_err(|cause| FileError::Write { path, cause })
    }
}

fn read(path: &Path) -> Result<Option<Stored>, DecodeError> {
    let file = match files::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => file?,
    };
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "not an ordinary file" };
        return Err(io::Error::other(format!("it is {kind}")).into());
    }
    let (stamp, is_read_only) = (Some(Stamp::of(&metadata)), !files::is_writable(path));
    Ok(Some(Stored { bytes: read_source(file)?.into(), stamp, is_read_only }))
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

fn advice(error: &io::Error) -> String {
    use io::ErrorKind::*;
    match error.kind() {
        StorageFull => "the disk is full; free some space, or save it elsewhere".into(),
        QuotaExceeded => "your disk quota is used up; free some space, or save it elsewhere".into(),
        PermissionDenied | ReadOnlyFilesystem => {
            "the file or its folder is read-only; save it elsewhere".into()
        }
        _ => error.to_string(),
    }
}

fn java_escape(character: char) -> String {
    character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
}
