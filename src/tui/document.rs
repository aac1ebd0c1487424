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
    /// It is a student's code in a course, which is saved without asking.
    pub is_exercise: bool,
    /// It is Java rather than, say, a program's data.
    pub is_source: bool,
    /// The user has edited or run this text, so it may run where the kernel cannot guard it.
    pub is_trusted: bool,
    /// The buffer's revision when its changes were last acted on.
    pub noticed: u64,
    /// The drafts have yet to hear of its last change.
    pub needs_draft: bool,
    /// The user is being asked about an earlier jlive's draft, which must stay until they answer.
    pub has_offer: bool,
}

impl Document {
    pub fn new(opened: &Opened, indentation: Indentation) -> Self {
        let Opened { id, file, is_scratch, .. } = opened;
        let mut text = TextArea::code(&file.text(), indentation);
        if !file.exists() && is_source(file) {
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
            is_exercise: false,
            is_source: is_source(file),
            is_trusted: false,
            needs_draft: false,
            has_offer: false,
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

    /// Takes the name of a file that the text has been saved to.
    pub fn rename(&mut self) {
        (self.is_scratch, self.is_source) = (false, is_source(&self.file));
        (self.is_exercise, self.program) = (false, self.path().to_owned());
    }
}

/// A script has no extension, and a source that came by mail may end in `.txt`.
fn is_source(file: &DiskFile) -> bool {
    let extension = file.path().extension().map(|end| end.to_string_lossy().to_lowercase());
    match extension.as_deref() {
        Some("java" | "jsh") => true,
        None if !file.exists() => true,
        None | Some("txt") => file.text().contains("void main"),
        Some(_) => false,
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
