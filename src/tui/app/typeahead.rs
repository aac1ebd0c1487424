//! Keeps keys for the file or list that is on its way, so that they do not go into the last one.

use std::time::{Duration, Instant};

use super::App;
use crate::tui::action::ENTER;
use crate::tui::disk::Job;
use crate::tui::popup::Popup;
use crate::tui::terminal::Gesture;

/// A disk or a compiler that takes longer than this does not get to hold up the keyboard.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Typeahead {
    pub until: Instant,
    gestures: Vec<Gesture>,
    /// It waits for the engine, and not for the disk.
    is_for_help: bool,
}

impl Typeahead {
    fn new(now: Instant) -> Self {
        Self { until: now + PATIENCE, gestures: Vec::new(), is_for_help: false }
    }
}

impl App {
    pub fn on_gesture(&mut self, gesture: Gesture, now: Instant) {
        let is_loading =
            matches!(self.popups.last(), Some(Popup::Picker(picker)) if picker.is_loading());
        let action =
            if let Gesture::Key(key) = gesture { self.keymap.action(key, false) } else { None };
        if is_loading && action == Some(ENTER) {
            self.typeahead.get_or_insert_with(|| Typeahead::new(now));
        } else if action.is_some_and(|action| self.is_early_choice(action)) {
            self.hold_keys_for_help();
        }
        match &mut self.typeahead {
            Some(typeahead) => typeahead.gestures.push(gesture),
            None => self.take_gesture(gesture, now),
        }
    }

    /// Sends a job whose result will take the keyboard.
    pub(super) fn await_disk(&mut self, job: Job) {
        self.disk.send(job);
        self.typeahead.get_or_insert_with(|| Typeahead::new(Instant::now())).is_for_help = false;
    }

    /// The user has asked the engine for something that will take the keyboard.
    pub(super) fn hold_keys_for_help(&mut self) {
        let held = || Typeahead { is_for_help: true, ..Typeahead::new(Instant::now()) };
        self.typeahead.get_or_insert_with(held);
    }

    pub(super) fn release_keys_held_for_help(&mut self, now: Instant) {
        if self.typeahead.as_ref().is_some_and(|typeahead| typeahead.is_for_help) {
            self.release_typeahead(now);
        }
    }

    /// The result has come, or has taken too long.
    pub(super) fn release_typeahead(&mut self, now: Instant) {
        let Some(Typeahead { gestures, until, .. }) = self.typeahead.take() else { return };
        for gesture in gestures {
            match until <= now && self.typeahead.is_none() {
                true => self.take_gesture(gesture, now),
                false => self.on_gesture(gesture, now),
            }
        }
    }
}
