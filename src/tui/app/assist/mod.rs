//! Java help at the cursor: what is on offer there, and the questions that go to the engine.
//!
//! All of it belongs to one state of one text. It follows the user's own typing, and is dropped
//! when the text or the cursor changes in any other way.

mod completing;
mod expanding;
mod fixing;
mod hinting;
mod navigating;
mod renaming;

use std::time::Instant;

pub use hinting::Hint;

use self::completing::Completing;
use super::{App, Redraw};
use crate::editor::{Edit, Motion};
use crate::program::{Ask, Help, Question};
use crate::text::Position;
use crate::tui::action::{Action, Assistance, ENTER, TAB};
use crate::tui::disk::DocumentId;
use crate::tui::layout::Pane;
use crate::tui::menu::Menu;
use crate::tui::tone::Tone;

#[derive(Default)]
pub struct Assist {
    /// Completions and hints come only when they are asked for.
    is_on_request: bool,
    last_question: u64,
    /// What the help on offer is for.
    here: Option<Here>,
    completing: Option<Completing>,
    fields: Option<expanding::Fields>,
    hinting: Option<hinting::Hinting>,
    fixing: Option<fixing::Fixing>,
    /// The question about a name that is yet to be answered.
    lookup: Option<(u64, Ask)>,
    way_back: Vec<navigating::Bookmark>,
    renames: renaming::Renames,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Here {
    document: DocumentId,
    revision: u64,
    cursor: Position,
}

/// A menu, and where it goes.
pub struct Offer {
    pub menu: Menu,
    /// The place in the source that its rows start below.
    pub at: Position,
    /// The key that it is worked with, and what that does.
    pub advice: Option<(Action, &'static str)>,
}

impl Assist {
    pub fn new(is_on_request: bool) -> Self {
        Self { is_on_request, ..Self::default() }
    }
}

impl App {
    pub(super) fn assist(&mut self, what: Assistance) {
        if what == Assistance::GoBack {
            return self.go_back();
        }
        if !self.document().is_source {
            return self.say(Tone::Warning, "That works only in a Java file");
        }
        if self.runs.is_engine_gone {
            return self.say(Tone::Error, "That needs a JDK: the output pane says what is wrong");
        }
        if matches!(what, Assistance::Describe | Assistance::Fix) && self.focus == Pane::Problems {
            self.go_to_problem();
        }
        self.focus_on(Pane::Editor);
        self.drop_stale_help();
        self.assist.fixing = None;
        match what {
            Assistance::Complete => self.complete(),
            Assistance::Hints => self.show_overloads(),
            Assistance::Fix => self.offer_fixes(),
            Assistance::Describe => self.look_up(Ask::Description),
            Assistance::Definition => self.look_up(Ask::Definition),
            Assistance::Rename => self.ask_for_new_spelling(),
            Assistance::GoBack => {}
        }
    }

    /// Offers a key of the editor's to the help that is on show, and says whether that took it.
    pub(super) fn assist_action(&mut self, action: Action) -> bool {
        self.fixes_action(action)
            || self.completions_action(action)
            || self.template_action(action)
            || action == Action::Back && self.assist.hinting.take().is_some_and(|h| h.is_shown())
            || self.undo_rename(action)
    }

    /// Drops the help for a text that has changed behind the user's back.
    pub(super) fn drop_stale_help(&mut self) {
        if self.assist.here != self.here() {
            self.follow_gesture(None);
        }
    }

    /// Brings the help in step with what a key has done. Any other gesture has no `action`.
    pub(super) fn follow_gesture(&mut self, action: Option<Action>) {
        let here = self.here();
        let before = std::mem::replace(&mut self.assist.here, here);
        if here == before {
            return;
        }
        let assist = &mut self.assist;
        assist.fixing = None;
        // A rename checks for itself that its texts are still the same.
        assist.lookup.take_if(|(_, ask)| !matches!(ask, Ask::Rename(_)));
        let is_same_file = here.zip(before).is_some_and(|(a, b)| a.document == b.document);
        let action = action.filter(|_| is_same_file);
        if action.is_none() {
            (assist.completing, assist.hinting, assist.fields) = (None, None, None);
        }
        let typed = match action {
            Some(Action::Edit(Edit::Type(c))) if !assist.is_on_request => Some(c),
            _ => None,
        };
        self.follow_word(action, typed);
        self.follow_call(action, typed);
        self.follow_fields();
    }

    /// Asks what the last keys have made worth asking: once, however many they were.
    pub(super) fn ask_if_wanted(&mut self) {
        self.ask_for_completions();
        self.ask_for_signatures();
    }

    pub(super) fn on_helped(&mut self, id: u64, help: Help, now: Instant) -> Redraw {
        self.drop_stale_help();
        let assist = &mut self.assist;
        if assist.hinting.as_ref().is_some_and(|hinting| hinting.question == Some(id)) {
            self.take_signatures(help);
            return Redraw::Now;
        }
        if assist.completing.as_ref().is_some_and(|completing| completing.question == Some(id)) {
            let is_unasked = !assist.completing.as_ref().is_some_and(Completing::is_awaited);
            self.take_completions(help);
            if is_unasked && self.shown_suggestions().is_none() {
                return Redraw::No;
            }
        } else if assist.fixing.as_ref().is_some_and(|fixing| fixing.question == Some(id)) {
            self.take_fixes(help);
        } else if let Some((_, ask)) = assist.lookup.take_if(|(asked, _)| *asked == id) {
            self.take_lookup(&ask, help);
        } else {
            return Redraw::No;
        }
        self.notice_edits(true, now);
        self.release_keys_held_for_help(now);
        Redraw::Now
    }

    /// Whether `action` would choose from a menu that the user has asked for, but that is not there yet.
    pub(super) fn is_early_choice(&self, action: Action) -> bool {
        let Assist { completing, fixing, .. } = &self.assist;
        let is_awaited = completing.as_ref().is_some_and(Completing::is_awaited)
            || fixing.as_ref().is_some_and(fixing::Fixing::is_awaited);
        is_awaited && (is_choice(action) || Menu::moved(0, 1, action).is_some())
    }

    /// A click on a row of the menu.
    pub(super) fn choose_from_menu(&mut self, index: usize) {
        if self.assist.fixing.is_some() {
            self.apply_fix(index);
        } else {
            self.accept_completion(index);
        }
    }

    /// The wheel has been turned over the menu.
    pub(super) fn turn_menu(&mut self, rows: isize) {
        self.assist_action(Action::Move(if rows < 0 { Motion::Up } else { Motion::Down }));
    }

    pub fn offer(&self) -> Option<Offer> {
        self.fixes_offer().or_else(|| self.completions_offer())
    }

    /// `None` unless the keyboard is in a source.
    fn here(&self) -> Option<Here> {
        let (document, buffer) = (self.document(), self.buffer());
        (document.is_source && self.pane_has_keyboard(Pane::Editor)).then(|| Here {
            document: document.id,
            revision: buffer.revision(),
            cursor: buffer.cursor(),
        })
    }

    /// The help that is on offer is for the text and the cursor as they now are.
    fn settle_help(&mut self) {
        self.assist.here = self.here();
    }

    /// Asks about a place in the source on screen.
    fn ask(&mut self, ask: Ask, at: Position) -> u64 {
        self.assist.last_question += 1;
        let question = Question { snapshot: self.snapshot(self.document()), at, ask };
        self.runs.engine.ask(self.assist.last_question, question);
        self.assist.last_question
    }

    /// Says why an answer that the user asked for is of no use.
    fn say_no_help(&mut self, help: Help, otherwise: &str) {
        match help {
            Help::Refused(why) => self.say(Tone::Warning, why),
            _ => self.say(Tone::Quiet, otherwise),
        }
    }
}

fn is_choice(action: Action) -> bool {
    action == ENTER || action == TAB
}
