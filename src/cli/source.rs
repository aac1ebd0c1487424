//! Reads the source that a headless command is given.

use std::fs::File;
use std::io;
use std::path::{self, Path};

use anyhow::Context;
use encoding_rs::Encoding;

use crate::config::Outside;
use crate::engine::Settings;
use crate::program::Source;
use crate::text::{DecodeError, decode_source, unix_lines};

/// The source in the file `name`, or on standard input if that is `-`.
pub fn read(name: &Path, encoding: &'static Encoding) -> anyhow::Result<Source> {
    if name == Path::new("-") {
        let text = decode_source(io::stdin(), encoding).context("cannot read standard input")?;
        return unsaved("stdin", &text);
    }
    let read = || -> Result<_, DecodeError> {
        let text = decode_source(File::open(name)?, encoding)?.into();
        // Only the folder is resolved: the packages around a linked file are those around the link.
        let absolute = path::absolute(name)?;
        let folder = absolute.parent().unwrap_or(&absolute).canonicalize()?;
        Ok(Source { path: folder.join(name.file_name().unwrap_or_default()), text })
    };
    read().with_context(|| format!("cannot read {}", name.display()))
}

/// Refuses a source that is outside the policy's workspace.
pub fn admit(name: &Path, settings: &Settings) -> Result<(), Outside> {
    if name == Path::new("-") { Ok(()) } else { settings.admit(name) }
}

/// A source that is in no file, as though it were in the present folder.
pub fn unsaved(name: &str, text: &str) -> anyhow::Result<Source> {
    let path = path::absolute(name).context("the working folder is gone")?;
    Ok(Source { path, text: unix_lines(text).into() })
}
