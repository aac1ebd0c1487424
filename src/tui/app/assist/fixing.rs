//! The menu of quick fixes.

use std::time::Instant;

use super::{App, Offer, is_choice};
use crate::editor::Edit;
use crate::program::{Ask, Fix, Help};
use crate::text::Position;
use crate::tui::action::{Action, ENTER};
use crate::tui::app::Redraw;
use crate::tui::menu::{Menu, Row};
use crate::tui::tone::Tone;

#[derive(Default)]
pub struct Fixing {
    /// Where the problem is. That is known once the text on screen has been compiled.
    at: Option<Position>,
    pub question: Option<u64>,
    /// Empty until they have been found.
    fixes: Vec<Fix>,
    selected: usize,
}

impl Fixing {
    pub fn is_awaited(&self) -> bool {
        self.fixes.is_empty()
    }
}

impl App {
    pub(super) fn offer_fixes(&mut self) {
        self.stop_stepping();
        self.problems.reveal();
        (self.assist.fixing, self.assist.completing) = (Some(Fixing::default()), None);
        self.ask_for_fixes(Instant::now());
    }

    /// Asks about the compile error at the cursor, or else goes to the selected one.
    pub(in crate::tui::app) fn ask_for_fixes(&mut self, now: Instant) -> Redraw {
        let is_compiled = self.runs.entry.is_some() && self.problems.is_current();
        if self.assist.fixing.take_if(|fixing| fixing.at.is_none() && is_compiled).is_none() {
            return Redraw::No;
        }
        let (file, cursor) = (self.document().path().to_owned(), self.buffer().cursor());
        match self.problems.select_fixable(&file, cursor) {
            None => self.say(Tone::Success, "There is no compile error to fix"),
            Some(site) => {
                if (&site.file, site.at.line) != (&file, cursor.line) {
                    self.go_to(site.file.clone(), site.at);
                }
                // A file that has yet to be opened gets its menu at the next request.
                if self.document().path() == site.file {
                    self.drop_stale_help();
                    let question = Some(self.ask(Ask::Fixes, site.at));
                    self.assist.fixing =
                        Some(Fixing { at: Some(site.at), question, ..Fixing::default() });
                    return Redraw::Now;
                }
            }
        }
        self.release_keys_held_for_help(now);
        Redraw::Now
    }

    pub(super) fn take_fixes(&mut self, help: Help) {
        match (help, self.assist.fixing.take()) {
            (Help::Fixes(fixes), Some(fixing)) if !fixes.is_empty() => {
                self.assist.fixing = Some(Fixing { fixes, ..fixing });
            }
            (help, _) => self.say_no_help(help, "jlive has no fix for this one"),
        }
    }

    /// A key that means nothing to the menu closes it, and goes on to the editor.
    pub(super) fn fixes_action(&mut self, action: Action) -> bool {
        let Some(fixing) = &mut self.assist.fixing else { return false };
        match Menu::moved(fixing.selected, fixing.fixes.len().max(1), action) {
            Some(selected) => fixing.selected = selected,
            None if is_choice(action) && fixing.is_awaited() => {}
            None if is_choice(action) => {
                let selected = fixing.selected;
                self.apply_fix(selected);
            }
            None => {
                self.assist.fixing = None;
                return action == Action::Back;
            }
        }
        true
    }

    pub(super) fn apply_fix(&mut self, index: usize) {
        let fixing = self.assist.fixing.take();
        let Some(fix) = fixing.as_ref().and_then(|fixing| fixing.fixes.get(index)) else { return };
        self.document_mut().text.buffer.apply_edits(&fix.edits);
        let undo = self.keymap.mention(Action::Edit(Edit::Undo));
        self.say(Tone::Success, format!("{} · {undo} undoes it", fix.title));
    }

    pub(super) fn fixes_offer(&self) -> Option<Offer> {
        let fixing = self.assist.fixing.as_ref()?;
        let row = |index: usize| Row { name: fixing.fixes[index].title.clone(), ..Row::default() };
        let waiting = |_| Row { suffix: "Looking for fixes…".into(), ..Row::default() };
        let (menu, advice) = match fixing.fixes.len() {
            0 => (Menu::new(1, None, waiting), None),
            total => (Menu::new(total, Some(fixing.selected), row), Some((ENTER, "fix"))),
        };
        Some(Offer { menu, at: fixing.at.unwrap_or(self.buffer().cursor()), advice })
    }
}
