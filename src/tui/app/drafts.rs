//! Offers the text that an earlier jlive left unsaved, and acts on the answer.

use super::App;
use crate::editor::{Draft, Edit};
use crate::tui::action::Action;
use crate::tui::disk::{DocumentId, Job};
use crate::tui::document::Document;
use crate::tui::popup::{Dialog, Popup, Reply};
use crate::tui::tone::Tone;

impl App {
    pub(super) fn offer_draft(&mut self, document: &mut Document, draft: Draft) {
        let Draft { text, file_changed } = draft;
        let changed = if file_changed { " The file has changed since." } else { "" };
        let question = format!("jlive ended before this text was saved.{changed} Restore it?");
        let title = format!("Unsaved text of {}", document.name());
        let mut dialog =
            Dialog::about_difference(title, &question, &document.text.buffer.text(), &text);
        let restore = Reply::Restore(document.id, text.clone());
        dialog.dismissal = restore.clone();
        // Some files are saved without asking, so no stray key may put older text in a newer one.
        if file_changed {
            dialog.dismissal = Reply::LeaveDraft(document.id);
            dialog = dialog.choice('L', "Decide later", Reply::LeaveDraft(document.id));
        }
        let discard = Reply::DropDraft(document.id, text);
        let dialog = dialog.choice('Y', "Restore", restore).choice('N', "Discard it", discard);
        document.has_offer = true;
        self.popups.push(Popup::Dialog(dialog));
    }

    pub(super) fn restore_draft(&mut self, id: DocumentId, draft: &str) {
        let Some(index) = self.index_of(id) else { return };
        self.documents[index].text.buffer.set_text(draft);
        self.documents[index].has_offer = false;
        self.activate(index);
    }

    pub(super) fn leave_draft(&mut self, id: DocumentId) {
        self.disk.send(Job::ReleaseDraft(id));
        self.index_of(id).inspect(|index| self.documents[*index].has_offer = false);
    }

    /// The draft passes through the undo history, as a user who types blind may have declined it.
    pub(super) fn drop_draft(&mut self, id: DocumentId, draft: &str) {
        let Some(index) = self.index_of(id) else { return };
        let document = &mut self.documents[index];
        let text = document.text.buffer.text();
        document.text.buffer.set_text(draft);
        document.text.buffer.set_text(&text);
        (document.needs_draft, document.has_offer) = (true, false);
        let undo = self.keymap.mention(Action::Edit(Edit::Undo));
        self.say(Tone::Plain, format!("Discarded the unsaved text. {undo} brings it back"));
    }
}
