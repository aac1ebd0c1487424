//! What each key does on the screen.

use super::screen::{Mode, Run, Screen};
use crate::editor::{Edit, Find, Motion, Search};
use crate::engine::Input;
use crate::sys::terminal::INTERRUPT;
use crate::tui::action::{Action, ENTER, TAB};
use crate::tui::exit::Exit;
use crate::tui::layout::{Pane, split_title};
use crate::tui::popup::{Dialog, Popup};
use crate::tui::terminal::{Gesture, Mouse, MouseKind};
use crate::tui::text_area::TextArea;
use crate::tui::tone::Tone;
use crate::watch::Kind;

/// The help, which `docs/watch.md` repeats.
const KEYS: [(&str, &str); 13] = [
    ("q", "quit; so does Ctrl+C"),
    ("r", "restart, and forget what was typed"),
    ("R", "restart, and replay what was typed from now on"),
    ("p", "pause: the program goes on, and changes wait"),
    ("i", "give the keyboard to the program; Ctrl+D ends its input"),
    ("Esc", "take the keyboard back, or end a search"),
    ("/", "search the output"),
    ("n N", "next and previous match"),
    ("j k", "scroll; so do the arrows and the wheel"),
    ("Space", "a page down; PageUp and PageDown work too"),
    ("g G", "to the start, and to the end; so do Home and End"),
    ("Tab", "switch between the output and the problems"),
    ("?", "this help"),
];

impl Screen {
    pub fn on_gesture(&mut self, gesture: Gesture) {
        let query = self.query.value().to_owned();
        match gesture {
            Gesture::Key(key) => {
                self.notice = None;
                let action = self.keymap.action(key, true);
                action.into_iter().for_each(|action| self.perform(action));
            }
            Gesture::Paste(text) => self.paste(&text),
            Gesture::Mouse(Mouse { kind: MouseKind::Wheel(rows), at, .. }) => {
                match &mut self.help {
                    Some(help) => help.scroll(rows),
                    None if self.areas.problems.contains(at) => {
                        self.scroll(Pane::Problems, rows.signum())
                    }
                    None => self.scroll(Pane::Output, rows),
                }
            }
            Gesture::Mouse(_) | Gesture::Unknown => {}
        }
        if self.query.value() != query {
            self.find(Find::Here);
        }
    }

    /// What to highlight.
    pub fn search(&self) -> Option<Search> {
        Some(self.query.value()).filter(|query| !query.is_empty()).map(Search::new)
    }

    fn perform(&mut self, action: Action) {
        let page = match self.focus {
            Pane::Problems => split_title(self.areas.problems).1.height,
            _ => self.output.size().height,
        };
        match (action, &self.help, self.mode) {
            (Action::CopyOrStop, ..) => self.exit = Some(Exit::Signal(INTERRUPT)),
            (Action::Quit, ..) => self.exit = Some(Exit::Quit),
            (Action::Edit(Edit::Type('q' | '?')) | Action::Help, Some(_), _) => self.help = None,
            (_, Some(_), _) => drop(self.help.take_if(|help| help.perform(action).is_some())),
            (Action::Help, ..) => self.command('?'),
            (Action::Run, ..) => self.command('r'),
            (Action::Back, _, Mode::Input) | (ENTER, _, Mode::Search) => self.mode = Mode::Commands,
            (Action::Back, ..) => {
                (self.mode, self.focus, self.query) =
                    (Mode::Commands, Pane::Output, TextArea::field(""));
                self.output.follow_end();
            }
            (Action::Move(Motion::Down), _, Mode::Search) => self.find(Find::Next),
            (Action::Move(Motion::Up), _, Mode::Search) => self.find(Find::Previous),
            (_, _, Mode::Search) => drop(self.query.perform(action)),
            _ if action.rows(page.into()).is_some() => {
                self.scroll(self.focus, action.rows(page.into()).unwrap_or_default());
            }
            (_, _, Mode::Input) => self.type_input(action),
            (Action::Edit(Edit::Type(letter)), ..) => self.command(letter),
            (Action::Find, ..) => self.command('/'),
            (Action::Move(Motion::Home), ..) => self.command('g'),
            (Action::Move(Motion::End), ..) => self.command('G'),
            (TAB | Action::NextPane, ..) => {
                self.focus = if self.focus == Pane::Output { Pane::Problems } else { Pane::Output };
            }
            _ => {}
        }
    }

    fn command(&mut self, letter: char) {
        match letter {
            'q' => self.exit = Some(Exit::Quit),
            'r' | 'R' => {
                self.replays = letter == 'R' && self.kind != Kind::Live && !self.has_input_file;
                self.session.restart(letter == 'R');
            }
            'p' => {
                (self.is_paused, self.has_changes_waiting) = (!self.is_paused, false);
                self.session.pause(self.is_paused);
            }
            'i' if self.has_input_file => self.refuse("the program's input is the --input file"),
            'i' if !self.is_running() => self.refuse("the program is not running; r restarts it"),
            'i' => {
                (self.mode, self.focus) = (Mode::Input, Pane::Output);
                self.output.follow_end();
            }
            '/' => {
                (self.mode, self.focus, self.query) =
                    (Mode::Search, Pane::Output, TextArea::field(""))
            }
            'n' => self.find(Find::Next),
            'N' => self.find(Find::Previous),
            'j' => self.scroll(self.focus, 1),
            'k' => self.scroll(self.focus, -1),
            ' ' => self.perform(Action::Move(Motion::PageDown(0))),
            'g' => self.scroll(self.focus, isize::MIN),
            'G' => self.scroll(self.focus, isize::MAX),
            '?' | 'h' => {
                let lines =
                    KEYS.map(|(keys, effect)| Tone::Plain.note(format!("{keys:<7}{effect}")));
                self.help = Some(Popup::Dialog(Dialog::new("Keys", lines)));
            }
            _ if self.run == Run::Waiting => self.refuse("i gives the keyboard to the program"),
            _ => {}
        }
    }

    fn refuse(&mut self, why: &str) {
        self.notice = Some(Tone::Accent.note(why));
    }

    fn scroll(&mut self, pane: Pane, rows: isize) {
        match pane {
            Pane::Problems => {
                self.problems.select(self.problems.selected().saturating_add_signed(rows))
            }
            _ => self.output.scroll(rows),
        }
    }

    fn find(&mut self, direction: Find) {
        match self.search() {
            Some(search) => self.matches = self.output.find(&search, direction),
            None => self.output.clear_selection(),
        }
    }

    fn type_input(&mut self, action: Action) {
        match action {
            ENTER => {
                let line = self.output.take_line();
                self.give(vec![line]);
            }
            Action::EndInput => {
                let last = self.output.end_input();
                self.give(last);
                self.mode = Mode::Commands;
            }
            _ => drop(self.output.input.perform(action)),
        }
        self.output.follow_end();
    }

    fn give(&mut self, inputs: Vec<Input>) {
        for input in inputs {
            self.session.input(input);
            self.run = Run::Running;
        }
    }

    fn paste(&mut self, text: &str) {
        match self.mode {
            Mode::Commands => self.refuse("i gives the keyboard to the program"),
            Mode::Search => self.query.paste(text),
            Mode::Input => {
                let lines = self.output.paste_input(text);
                self.give(lines);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_every_key() {
        let manual = include_str!("../../../docs/watch.md");
        for (keys, effect) in super::KEYS {
            let row = format!("| `{}` | {effect} |", keys.replace(' ', "`, `"));
            assert!(manual.contains(&row), "docs/watch.md lacks {row}");
        }
    }
}
