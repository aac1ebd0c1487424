//! A save during a full run changes that run's code. Unsaved text never does.

use std::sync::Arc;

use super::App;
use super::runs::Aim;
use crate::engine::Then;
use crate::program::Swap;
use crate::tui::action::Action;
use crate::tui::disk::DocumentId;
use crate::tui::tone::{Note, Tone};

impl App {
    /// `text` has just been saved from the document `saved`.
    pub(super) fn swap_in(&mut self, saved: DocumentId, text: &Arc<str>) {
        let is_under_way = self.runs.full.is_under_way();
        let Some(snapshot) = self.runs.in_full.as_mut().filter(|_| is_under_way) else { return };
        // A buffer with other unsaved edits keeps the text that the run already has.
        let mut is_on_screen = true;
        for document in self.documents.iter().filter(|document| document.is_source) {
            is_on_screen &= !document.is_modified();
            let text = match document.id == saved {
                true => text.clone(),
                false if document.is_modified() => continue,
                false => document.text.buffer.text(),
            };
            snapshot.put(document.path(), text);
        }
        let snapshot = snapshot.clone();
        self.send(snapshot, Then::Swap, Aim::Swap { is_on_screen });
        // The list of problems is about the text on screen.
        self.runs.is_wanted = true;
    }

    pub(super) fn on_swap(&mut self, revision: u64, result: Swap) {
        let request = self.runs.request(revision).cloned();
        let took_effect = matches!(result, Swap::Done { .. } | Swap::Unchanged);
        if took_effect
            && request.as_ref().is_some_and(|sent| sent.aim == Aim::Swap { is_on_screen: true })
        {
            self.stand_for(request);
        }
        if let Some(run) = &mut self.runs.run {
            run.swap = Some(result);
            self.notice = self.notice.take().filter(|notice| notice.tone != Tone::Success);
        }
    }

    /// What came of the last save, while the run goes on.
    pub(super) fn swap_note(&self) -> Option<Note> {
        Some(match self.runs.active()?.swap.as_ref()? {
            Swap::Done { methods, called } => {
                let what =
                    if methods.is_empty() { "the new code".into() } else { methods.join(", ") };
                let yet = if *called { "" } else { ", not called yet" };
                Tone::Success.note(format!("swapped {what}{yet}"))
            }
            Swap::Refused(why) => {
                let restart = self.keymap.mention(Action::Run);
                Tone::Warning.note(format!("not swapped: {why}; {restart} restarts"))
            }
            Swap::Unchanged | Swap::NotRunning => return None,
        })
    }
}
