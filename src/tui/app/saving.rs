//! Saving, leaving, and changes that others make to an open file. No text is lost unasked.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{App, Effect};
use crate::editor::{DiskFile, FileError};
use crate::tui::action::Action;
use crate::tui::disk::{Destination, DocumentId, Job};
use crate::tui::document::{Document, file_name};
use crate::tui::popup::{Dialog, Leave, Popup, Purpose, Reply};
use crate::tui::tone::Tone;

/// A question that nobody asked for waits for this long a pause, or typing would answer it.
const PAUSE_BEFORE_ASKING: Duration = Duration::from_millis(700);

impl App {
    pub(super) fn save_active(&mut self) {
        self.problems.reveal();
        self.save(self.document().id, Destination::Same);
    }

    pub(super) fn save_all(&mut self) {
        self.problems.reveal();
        if self.unsaved(Leave::Quit).next().is_none() {
            self.say(Tone::Quiet, "Every file is saved");
        }
        self.save_unsaved(Leave::Quit);
    }

    pub(super) fn save(&mut self, id: DocumentId, destination: Destination) {
        if let Some(index) = self.index_of(id) {
            self.saves_under_way += 1;
            self.disk.send(Job::Save(id, self.documents[index].text.buffer.text(), destination));
        }
    }

    pub(super) fn ask_for_new_name(&mut self) {
        let document = self.document();
        let name = match document.is_scratch {
            true => file_name(document.path()),
            false => self.short_path(document.path()),
        };
        self.popups.push(Popup::prompt(Purpose::SaveAs, &name));
    }

    pub(super) fn on_saved(
        &mut self,
        id: DocumentId,
        text: Arc<str>,
        result: Result<DiskFile, FileError>,
    ) {
        self.saves_under_way -= 1;
        let Some(index) = self.index_of(id) else { return };
        let document = &mut self.documents[index];
        (document.save_failed, document.conflict) = (result.is_err(), None);
        match result {
            Ok(file) => {
                document.text.buffer.mark_saved(text.clone());
                self.adopt_file(id, file);
                if self.documents[index].is_source {
                    self.swap_in(id, &text);
                } else {
                    self.data_changed();
                }
                self.cases_may_have_changed(index);
                let saved = match &self.documents[index] {
                    Document { is_scratch: true, .. } => {
                        format!(
                            "Saved the scratch program. {} gives it a name",
                            self.keymap.mention(Action::SaveAs)
                        )
                    }
                    Document { is_exercise: true, .. } => "Your code is saved".into(),
                    document => format!("Saved {}", self.short_path(document.path())),
                };
                // An exercise that has been left is no news on the screen of the next.
                if index == self.active || !self.documents[index].is_exercise {
                    self.say(Tone::Success, saved);
                }
                return self.go_on_leaving();
            }
            Err(FileError::Changed(theirs)) => self.ask_to_overwrite(index, *theirs),
            Err(error) => {
                self.complain("Not saved", format!("{error}\n\nYour text is still here."))
            }
        }
        self.leaving = None;
    }

    /// The document has been saved to `file`, or is to be. That may be a new name for it.
    pub(super) fn adopt_file(&mut self, id: DocumentId, file: DiskFile) {
        let Some(index) = self.index_of(id) else { return };
        let document = &mut self.documents[index];
        let old = std::mem::replace(&mut document.file, file);
        // The draft has been taken away, but typing may have gone on.
        document.needs_draft = true;
        if old.path() != document.path() {
            document.rename();
            let new = document.program.clone();
            self.move_settings(old.path(), new);
        }
    }

    fn ask_to_overwrite(&mut self, index: usize, theirs: DiskFile) {
        let document = &self.documents[index];
        let is_own = theirs.path() == document.path();
        let how = if is_own { "has changed on disk" } else { "exists" };
        let title = format!("{} {how}", file_name(theirs.path()));
        let question = "Saving would replace what is on the disk. Overwrite it?";
        let mut dialog =
            Dialog::about_difference(title, question, &theirs.text(), &document.text.buffer.text())
                .choice('N', "Cancel", Reply::Nothing)
                .choice('Y', "Overwrite", Reply::Overwrite(document.id, theirs.clone()));
        if is_own {
            dialog = dialog.choice('R', "Reload from disk", Reply::TakeTheirs(document.id, theirs));
        }
        self.popups.push(Popup::Dialog(dialog));
    }

    pub(super) fn on_changed(&mut self, id: DocumentId, theirs: DiskFile) {
        let Some(index) = self.index_of(id) else { return };
        let document = &mut self.documents[index];
        let (name, text) = (document.name(), document.text.buffer.text());
        if !theirs.exists() {
            // The buffer is now the only copy, so it counts as unsaved.
            document.text.buffer.mark_saved(theirs.text());
            (document.needs_draft, document.conflict) = (true, None);
            self.disk.send(Job::Accept(id, theirs));
            self.say(Tone::Warning, format!("{name} was deleted on disk. Saving writes it again"));
        } else if !document.is_modified() || text == document.file.text() || text == theirs.text() {
            self.take_theirs(id, theirs);
            self.say(Tone::Plain, format!("Reloaded {name}, which changed on disk"));
        } else if theirs.text() == document.file.text() {
            self.keep_mine(id, theirs);
        } else {
            document.conflict = Some(theirs);
        }
    }

    pub(super) fn take_theirs(&mut self, id: DocumentId, theirs: DiskFile) {
        if let Some(index) = self.index_of(id) {
            self.documents[index].text.buffer.reload(theirs.text());
            self.keep_mine(id, theirs);
        }
    }

    /// Makes `theirs` the file that the buffer differs from, and that the next save replaces.
    pub(super) fn keep_mine(&mut self, id: DocumentId, theirs: DiskFile) {
        if let Some(index) = self.index_of(id) {
            let document = &mut self.documents[index];
            document.text.buffer.mark_saved(theirs.text());
            (document.file, document.conflict, document.needs_draft) = (theirs.clone(), None, true);
            self.disk.send(Job::Accept(id, theirs));
        }
    }

    pub(super) fn conflict_due(&self) -> Option<Instant> {
        let has_conflict = self.documents.iter().any(|document| document.conflict.is_some());
        (has_conflict && self.popups.is_empty()).then(|| self.last_gesture + PAUSE_BEFORE_ASKING)
    }

    pub(super) fn ask_about_conflict(&mut self) {
        let mut documents = self.documents.iter_mut();
        let Some((theirs, document)) = documents.find_map(|d| Some((d.conflict.take()?, d))) else {
            return;
        };
        let title = format!("{} has changed on disk", document.name());
        let question = "You have unsaved edits too. Reloading can be undone.";
        let dialog =
            Dialog::about_difference(title, question, &theirs.text(), &document.text.buffer.text())
                .choice('L', "Decide later", Reply::Nothing)
                .choice('K', "Keep my text", Reply::KeepMine(document.id, theirs.clone()))
                .choice('R', "Reload from disk", Reply::TakeTheirs(document.id, theirs));
        self.popups.push(Popup::Dialog(dialog));
    }

    /// Quits or closes a file, after asking about what is unsaved.
    pub(super) fn leave(&mut self, leave: Leave) {
        self.leaving = Some(leave);
        if self.saves_under_way > 0 {
            return;
        }
        let names: Vec<_> =
            self.unsaved(leave).filter(|d| needs_asking(d)).map(Document::name).collect();
        if !names.is_empty() {
            self.leaving = None;
            let question = format!("Save the changes to {}?", names.join(", "));
            let dialog = Dialog::new("Unsaved changes", [Tone::Plain.note(question)])
                .choice('Y', "Save", Reply::SaveAnd(leave))
                .choice('N', "Don't save", Reply::DiscardAnd(leave))
                .choice('C', "Cancel", Reply::Nothing);
            return self.popups.push(Popup::Dialog(dialog));
        }
        match leave {
            _ if self.unsaved(leave).next().is_some() => self.save_and(leave),
            Leave::Quit => self.effects.push(Effect::Quit),
            Leave::Close(id) => self.close(id),
        }
    }

    pub(super) fn go_on_leaving(&mut self) {
        self.leaving.take().inspect(|leave| self.leave(*leave));
    }

    pub(super) fn save_and(&mut self, leave: Leave) {
        self.save_unsaved(leave);
        self.leave(leave);
    }

    /// Saves what `leave` would lose.
    fn save_unsaved(&mut self, leave: Leave) {
        for id in self.unsaved(leave).map(|document| document.id).collect::<Vec<_>>() {
            self.save(id, Destination::Same);
        }
    }

    pub(super) fn discard_and(&mut self, leave: Leave) {
        for document in self.documents.iter_mut().filter(|d| concerns(leave, d) && needs_asking(d))
        {
            document.text.buffer.reload(document.file.text());
            document.needs_draft = true;
        }
        self.leave(leave);
    }

    fn unsaved(&self, leave: Leave) -> impl Iterator<Item = &Document> {
        self.documents
            .iter()
            .filter(move |document| concerns(leave, document) && document.is_modified())
    }

    fn close(&mut self, id: DocumentId) {
        if let [only] = &self.documents[..]
            && !only.is_scratch
        {
            // The scratch program takes its place, and then it is closed.
            return self.await_disk(Job::OpenScratch);
        }
        self.leaving = None;
        if let Some(index) = self.index_of(id).filter(|_| self.documents.len() > 1) {
            self.documents.remove(index);
            self.active -= usize::from(index < self.active);
            self.disk.send(Job::Close(id));
            self.runs.is_wanted = true;
            self.activate(self.active.min(self.documents.len() - 1));
        }
    }
}

fn concerns(leave: Leave, document: &Document) -> bool {
    leave == Leave::Quit || leave == Leave::Close(document.id)
}

/// The scratch program and exercises are kept without asking, as long as that works.
fn needs_asking(document: &Document) -> bool {
    !(document.is_scratch || document.is_exercise) || document.save_failed
}
