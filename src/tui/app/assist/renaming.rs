//! Renames a name in all of the program's files, and undoes that in all of them at once.
//!
//! Files that were not open are opened, and nothing on the disk changes until it is saved.

use std::path::PathBuf;
use std::time::Instant;

use super::App;
use crate::editor::{Edit, StepId};
use crate::program::{Ask, FileEdits, Rename};
use crate::text::tokens::is_word_char;
use crate::tui::action::Action;
use crate::tui::disk::{DocumentId, Job};
use crate::tui::document::file_name;
use crate::tui::popup::{Popup, Purpose};
use crate::tui::tone::{Tone, count};

#[derive(Default)]
pub struct Renames {
    pending: Option<Pending>,
    done: Vec<Done>,
}

/// A rename that waits for its files to be opened.
struct Pending {
    rename: Rename,
    new_name: String,
    origin: DocumentId,
    unopened: usize,
}

struct Done {
    steps: Vec<(DocumentId, StepId)>,
    /// The file that was named after the class, with its old path and its new one.
    moved: Option<(DocumentId, PathBuf, PathBuf)>,
}

impl App {
    pub(super) fn ask_for_new_spelling(&mut self) {
        let name = self.buffer().selected_text().or_else(|| {
            let word = self.buffer().word()?;
            Some(
                word.typed
                    .chars()
                    .chain(word.after.chars().take_while(|c| is_word_char(*c)))
                    .collect(),
            )
        });
        match name.filter(|name| !name.is_empty() && name.chars().all(is_word_char)) {
            Some(name) => self.popups.push(Popup::prompt(Purpose::Rename, &name)),
            None => self.say(Tone::Quiet, "Put the cursor on the name to rename"),
        }
    }

    pub(in crate::tui::app) fn rename_to(&mut self, new_name: &str) {
        self.look_up(Ask::Rename(new_name.to_owned()));
    }

    pub(super) fn rename(&mut self, rename: Rename, new_name: &str) {
        let files = rename.files.iter().map(|edits| &edits.file);
        let unopened: Vec<_> =
            files.filter(|file| self.document_of(file).is_none()).cloned().collect();
        let origin = self.document().id;
        let pending =
            Pending { rename, new_name: new_name.into(), origin, unopened: unopened.len() };
        if unopened.is_empty() {
            return self.apply_rename(pending);
        }
        self.assist.renames.pending = Some(pending);
        unopened.into_iter().for_each(|file| self.await_disk(Job::Open(file, None)));
    }

    /// A file has been opened, or could not be. Says whether a rename waits for more of them.
    pub(in crate::tui::app) fn go_on_renaming(&mut self) -> bool {
        let pending = &mut self.assist.renames.pending;
        pending.iter_mut().for_each(|pending| pending.unopened -= 1);
        if let Some(ready) = pending.take_if(|pending| pending.unopened == 0) {
            self.index_of(ready.origin).inspect(|index| self.activate(*index));
            self.apply_rename(ready);
            self.notice_edits(true, Instant::now());
        }
        self.assist.renames.pending.is_some()
    }

    fn apply_rename(&mut self, Pending { rename, new_name, .. }: Pending) {
        let Rename { old_name, files, moved } = rename;
        let mut indices = Vec::new();
        for FileEdits { file, before, .. } in &files {
            let index = self.index_of_file(file);
            let Some(index) =
                index.filter(|index| self.documents[*index].text.buffer.text() == *before)
            else {
                let why = format!("Not renamed: {} is not as it was. Try again", file_name(file));
                return self.say(Tone::Error, why);
            };
            indices.push(index);
        }
        let mut steps = Vec::new();
        for (index, FileEdits { before, edits, .. }) in indices.into_iter().zip(&files) {
            let document = &mut self.documents[index];
            let buffer = &mut document.text.buffer;
            buffer.apply_edits(edits);
            let step = buffer.steps(false).next().filter(|_| buffer.text() != *before);
            steps.extend(step.map(|step| (document.id, step)));
        }
        let moved = moved.and_then(|(from, to)| {
            let document = self.document_of(&from).filter(|document| !document.is_scratch)?;
            Some((document.id, from, to))
        });
        moved.iter().for_each(|(id, _, to)| self.disk.send(Job::Move(*id, to.clone())));

        let places = count(files.iter().map(|file| file.edits.len()).sum(), "place");
        let spread = match files.len() {
            0 | 1 => String::new(),
            many => {
                format!(" of {many} files · {} saves all", self.keymap.mention(Action::SaveAll))
            }
        };
        self.say(Tone::Success, format!("Renamed {old_name} to {new_name} in {places}{spread}"));
        self.assist.renames.done.push(Done { steps, moved });
    }

    /// If undoing or redoing meets a rename, does it in each file, and says so.
    pub(super) fn undo_rename(&mut self, action: Action) -> bool {
        let Action::Edit(edit @ (Edit::Undo | Edit::Redo)) = action else { return false };
        let redo = edit == Edit::Redo;
        let next = self.buffer().steps(redo).next().map(|step| (self.document().id, step));
        let is_next = |done: &&Done| next.is_some_and(|next| done.steps.contains(&next));
        let Some(Done { steps, moved }) = self.assist.renames.done.iter().find(is_next) else {
            return false;
        };
        let mut left = Vec::new();
        for document in &mut self.documents {
            let Some((_, step)) = steps.iter().find(|(id, _)| *id == document.id) else { continue };
            let later_steps = document.text.buffer.steps(redo).position(|other| other == *step);
            match later_steps {
                Some(0) => {
                    document.text.perform(action);
                    if let Some((id, old, new)) =
                        moved.as_ref().filter(|(id, ..)| *id == document.id)
                    {
                        self.disk.send(Job::Move(*id, if redo { new } else { old }.clone()));
                    }
                }
                Some(_) => left.push(document.name()),
                None => {}
            }
        }
        if !left.is_empty() {
            let why = format!("{} changed after the rename, and stays as it is", left.join(", "));
            self.say(Tone::Warning, why);
        }
        true
    }
}
