//! Keeps keys for the file or list that is being read, so that they do not go into the last one.

use std::time::{Duration, Instant};

use super::App;
use crate::tui::action::ENTER;
use crate::tui::disk::Job;
use crate::tui::popup::Popup;
use crate::tui::terminal::Gesture;

/// A disk that takes longer than this does not get to hold up the keyboard.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Typeahead {
    pub until: Instant,
    gestures: Vec<Gesture>,
}

impl Typeahead {
    fn new(now: Instant) -> Self {
        Self { until: now + PATIENCE, gestures: Vec::new() }
    }
}

impl App {
    pub fn on_gesture(&mut self, gesture: Gesture, now: Instant) {
        let is_loading =
            matches!(self.popups.last(), Some(Popup::Picker(picker)) if picker.is_loading());
        if is_loading
            && matches!(gesture, Gesture::Key(key) if self.keymap.action(key, false) == Some(ENTER))
        {
            self.typeahead.get_or_insert_with(|| Typeahead::new(now));
        }
        match &mut self.typeahead {
            Some(typeahead) => typeahead.gestures.push(gesture),
            None => self.take_gesture(gesture, now),
        }
    }

    /// Sends a job whose result will take the keyboard.
    pub(super) fn await_disk(&mut self, job: Job) {
        self.disk.send(job);
        self.typeahead.get_or_insert_with(|| Typeahead::new(Instant::now()));
    }

    /// The result has come, or has taken too long.
    pub(super) fn release_typeahead(&mut self, now: Instant) {
        let Some(Typeahead { gestures, until }) = self.typeahead.take() else { return };
        for gesture in gestures {
            match until <= now && self.typeahead.is_none() {
                true => self.take_gesture(gesture, now),
                false => self.on_gesture(gesture, now),
            }
        }
    }
}
