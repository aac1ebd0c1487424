//! The IDE. `app` holds the state and updates it, `view` draws it, and `event_loop` joins them.

mod action;
mod app;
mod cases;
mod checks;
mod disk;
mod document;
mod doorbell;
mod event_loop;
mod key;
mod keymap;
mod layout;
mod lesson;
mod menu;
mod output;
mod place;
mod popup;
mod problems;
mod show_keys;
mod start;
mod steps;
mod suggestions;
mod target;
mod terminal;
mod text_area;
mod theme;
mod tone;
mod values;
mod view;
mod watch;
mod wrap;

pub use app::Enrolment;
pub use show_keys::show_keys;
pub use start::{Options, run};
pub use watch::watch;
