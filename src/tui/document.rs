//! An open file.

use std::path::{Path, PathBuf};

use super::disk::{DocumentId, Opened};
use super::text_area::TextArea;
use crate::config::Indentation;
use crate::editor::{DiskFile, Highlighter, starter};

pub struct Document {
    pub id: DocumentId,
    pub text: TextArea,
    pub highlighter: Highlighter,
    /// The file that the text was read from or last saved to.
    pub file: DiskFile,
    /// What is on the disk instead, until the user is asked to choose between the two.
    pub conflict: Option<DiskFile>,
    pub save_failed: bool,
    /// The file that its program starts in.
    pub program: PathBuf,
    pub is_scratch: bool,
    /// The user has edited or run this text, so it may run where the kernel cannot guard it.
    pub is_trusted: bool,
    /// The buffer's revision when its changes were last acted on.
    pub noticed: u64,
    /// The drafts have yet to hear of its last change.
    pub needs_draft: bool,
}

impl Document {
    pub fn new(opened: &Opened, indentation: Indentation) -> Self {
        let Opened { id, file, is_scratch, .. } = opened;
        let mut text = TextArea::code(&file.text(), indentation);
        if !file.exists() && is_source(file.path()) {
            let (source, cursor) = starter(file.path());
            text = TextArea::code(&source, indentation);
            text.jump(cursor);
        }
        Self {
            id: *id,
            noticed: text.buffer.revision(),
            text,
            highlighter: Highlighter::default(),
            file: file.clone(),
            conflict: None,
            save_failed: false,
            program: file.path().to_owned(),
            is_scratch: *is_scratch,
            is_trusted: false,
            needs_draft: false,
        }
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn name(&self) -> String {
        if self.is_scratch { "scratch".into() } else { file_name(self.path()) }
    }

    /// The cells in front of the text: a sign, the line's number and a space.
    pub fn gutter_width(&self) -> u16 {
        (self.text.buffer.line_count().max(100).ilog10() + 3) as u16
    }

    pub fn is_modified(&self) -> bool {
        self.text.buffer.is_modified()
    }

    pub fn is_source(&self) -> bool {
        is_source(self.path())
    }
}

/// Whether a file is Java rather than, say, a program's data. Scripts have no extension.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_none_or(|end| ["java", "jsh"].iter().any(|e| end.eq_ignore_ascii_case(e)))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
