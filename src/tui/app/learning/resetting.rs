//! Starts an exercise again. The code that this replaces is kept, and can be brought back.

use super::select_todo;
use crate::learn::Change;
use crate::tui::action::{Action, Study};
use crate::tui::app::App;
use crate::tui::popup::{Dialog, Item, Picker, Popup, Reply};
use crate::tui::tone::{Tone, count};

impl App {
    pub(super) fn ask_to_reset(&mut self) {
        if self.learning.as_ref().is_some_and(|learning| learning.is_file_broken) {
            return self.say(Tone::Error, "No reset: the progress file cannot keep your code");
        }
        let way_back = self.keymap.mention(Action::Study(Study::BringBack));
        let question =
            format!("Start again from the starter code?\nYour code is kept: {way_back} has it.");
        let dialog = Dialog::new("Reset the exercise", [Tone::Plain.note(question)])
            .choice('N', "Cancel", Reply::Nothing)
            .choice('Y', "Reset", Reply::Reset);
        self.popups.push(Popup::Dialog(dialog));
    }

    pub(in crate::tui::app) fn reset_exercise(&mut self) {
        let Some(learning) = &self.learning else { return };
        if self.replace_code(&learning.exercise().starter.clone()) {
            self.record(Change::Reset);
            self.learning.iter_mut().for_each(|learning| learning.write_lesson(false));
        }
    }

    pub(super) fn list_set_aside(&mut self) {
        let Some(learning) = &self.learning else { return };
        let set_aside = learning.progress.of(learning.exercise()).set_aside.iter().enumerate();
        let items = set_aside.rev().map(|(index, code)| Item {
            label: format!("Attempt {}", index + 1),
            detail: count(code.lines().count(), "line"),
            reply: Reply::BringBack(code.clone()),
        });
        let items: Vec<_> = items.collect();
        if items.is_empty() {
            return self.say(Tone::Plain, "No reset has set any code aside in this exercise");
        }
        self.popups.push(Popup::Picker(Picker::new("Earlier code", Some(items)).into()));
    }

    /// Sets the present code aside first. Says whether the exercise's file is open.
    pub(in crate::tui::app) fn replace_code(&mut self, code: &str) -> bool {
        let index = self.exercise_document().and_then(|document| self.index_of(document.id));
        let Some((index, learning)) = index.zip(self.learning.as_ref()) else {
            self.say(Tone::Warning, "Open the exercise from the list first");
            return false;
        };
        let present = self.documents[index].text.buffer.text();
        let starter = learning.exercise().starter.clone();
        if *present != *starter {
            self.record(Change::SetAside(present.to_string()));
        }
        self.activate(index);
        self.documents[index].text.buffer.set_text(code);
        select_todo(&mut self.documents[index].text, &starter);
        true
    }
}
