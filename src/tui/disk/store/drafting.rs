//! Keeps the open files' unsaved text, and finds what other jlives have left.

use std::io;
use std::path::PathBuf;

use super::Store;
use crate::editor::{DiskFile, Draft, Drafts};
use crate::tui::disk::{DiskEvent, DocumentId};
use crate::tui::document::file_name;

impl Store {
    /// The files for which an earlier jlive left unsaved text. An exercise's comes back by itself.
    pub fn abandoned(&self) -> Vec<PathBuf> {
        let mut files = self.drafts.as_ref().map_or_default(Drafts::abandoned);
        files.retain(|file| self.admit(file).is_ok() && !self.exercises.contains(file));
        files
    }

    pub(super) fn recover(&mut self, file: &DiskFile) -> Option<Draft> {
        let (drafts, path) = (self.drafts.as_ref().ok()?, file.path());
        if self.exercises.iter().any(|exercise| exercise == path) {
            self.warn_of("take over another login's unsaved text", drafts.wrest(path));
        } else if drafts.is_held(path) {
            self.send(DiskEvent::Warning(format!(
                "Another jlive has unsaved text of {}, which is kept if that one is ended",
                file_name(path)
            )));
        }
        self.drafts.as_mut().ok()?.recover(file)
    }

    pub(super) fn release_draft(&mut self, id: DocumentId) {
        if let (Some(file), Ok(drafts)) = (self.files.get(&id), &mut self.drafts) {
            drafts.release(file.accepted.path());
        }
    }

    pub(super) fn write_drafts(&mut self) {
        let mut failure = None;
        for file in self.files.values_mut() {
            let Some(text) = file.unsaved.take() else { continue };
            let written = match &mut self.drafts {
                Ok(drafts) => drafts.write(&file.accepted, &text),
                Err(error) => Err(io::Error::other(error.to_string())),
            };
            failure = written.err().or(failure);
        }
        if !std::mem::replace(&mut self.warned, failure.is_some()) {
            self.warn_of("keep a draft of the unsaved text", failure.map_or(Ok(()), Err));
        }
    }

    pub(super) fn remove_draft(&mut self, id: DocumentId) {
        if let (Some(file), Ok(drafts)) = (self.files.get_mut(&id), &mut self.drafts) {
            file.unsaved = None;
            let removed = drafts.remove(file.accepted.path());
            self.warn_of("remove a draft", removed);
        }
    }
}
