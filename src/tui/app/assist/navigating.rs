//! Looks up the name at the cursor: what it is, and where it is declared.

use std::path::PathBuf;

use super::{App, Here};
use crate::program::{Ask, Definition, Description, Help};
use crate::tui::action::{Action, Assistance};
use crate::tui::popup::{Dialog, Popup};
use crate::tui::problems::Problem;
use crate::tui::tone::{Note, Tone};

const NO_NAME: &str = "There is no known name at the cursor";

/// Where a jump to a definition started.
pub struct Bookmark {
    file: PathBuf,
    place: Here,
}

impl App {
    pub(super) fn look_up(&mut self, ask: Ask) {
        self.drop_stale_help();
        self.problems.reveal();
        self.assist.completing = None;
        // On a selected name the cursor is past its end, where another may start.
        let at = self.buffer().selection().map_or(self.buffer().cursor(), |range| range.start);
        self.assist.lookup = Some((self.ask(ask.clone(), at), ask));
        self.hold_keys_for_help();
    }

    pub(super) fn take_lookup(&mut self, ask: &Ask, help: Help) {
        match (ask, help) {
            (Ask::Description, help) => self.describe(help),
            (_, Help::Definition(definition)) => self.go_to_definition(definition),
            (Ask::Rename(new_name), Help::Rename(rename)) => self.rename(rename, new_name),
            (_, help) => self.say_no_help(help, NO_NAME),
        }
    }

    /// Shows the problems of the cursor's line in full, and then the name.
    fn describe(&mut self, help: Help) {
        let (file, line) = (self.document().path(), self.buffer().cursor().line);
        let problems = self.problems.list().filter(|problem| problem.line_in(file) == Some(line));
        let mut sections: Vec<Vec<Note>> = problems.map(Problem::in_full).collect();
        let mut title = format!("Line {line}");
        match help {
            Help::Description(Description { declaration, owner, documentation }) => {
                if sections.is_empty() && !owner.is_empty() {
                    title = owner;
                }
                sections.push(vec![Tone::Accent.note(declaration)]);
                let text = documentation.replace('\t', "    ");
                sections.extend((!text.is_empty()).then(|| vec![Tone::Plain.note(text)]));
            }
            _ if sections.is_empty() => return self.say_no_help(help, NO_NAME),
            _ => {}
        }
        self.popups.push(Popup::Dialog(Dialog::new(title, sections.join(&Tone::Plain.note("")))));
    }

    fn go_to_definition(&mut self, Definition { file, at }: Definition) {
        let from = self.document().path().to_owned();
        self.assist.way_back.extend(self.here().map(|place| Bookmark { file: from, place }));
        let back = self.keymap.mention(Action::Assist(Assistance::GoBack));
        self.say(Tone::Quiet, format!("{back} goes back"));
        self.go_to(file, at);
    }

    pub(super) fn go_back(&mut self) {
        let Some(Bookmark { file, place }) = self.assist.way_back.pop() else {
            return self.say(Tone::Quiet, "There is no jump to go back from");
        };
        match self.index_of(place.document).map(|index| &self.documents[index]) {
            Some(open) => {
                let at = open.text.buffer.follow(place.cursor, place.revision);
                self.go_to(open.path().to_owned(), at);
            }
            None => self.go_to(file, place.cursor),
        }
    }
}
