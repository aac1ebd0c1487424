//! The list of completions.
//!
//! A list that opens by itself has no selection, and takes no key but Down. Enter and Tab choose
//! only once the user has stepped into the list, or asked for it. So whatever is typed without
//! looking comes out the same, with or without a list, and however soon the engine answers.

use super::{App, Offer, is_choice};
use crate::assist::templates::Template;
use crate::editor::{Edit, Motion};
use crate::program::{Ask, Help, NameKind, import_edit};
use crate::text::Position;
use crate::text::tokens::is_word_char;
use crate::tui::action::{Action, ENTER, TAB};
use crate::tui::menu::Menu;
use crate::tui::suggestions::Suggestions;
use crate::tui::target::Target;
use crate::tui::tone::Tone;

const DOWN: Action = Action::Move(Motion::Down);
/// A name is asked about at its first letter, but so few say too little for a list to be of use.
const LETTERS_TO_OPEN: usize = 2;

pub struct Completing {
    start: Position,
    pub question: Option<u64>,
    suggestions: Option<Suggestions>,
    selected: Option<usize>,
    cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Typing,
    Request,
    /// The user has closed it, and it stays shut for the rest of the word.
    Dismissed,
}

impl Completing {
    fn new(start: Position, cause: Cause) -> Self {
        let selected = (cause == Cause::Request).then_some(0);
        Self { start, question: None, suggestions: None, selected, cause }
    }

    pub fn is_awaited(&self) -> bool {
        self.cause == Cause::Request && self.suggestions.is_none()
    }
}

impl App {
    pub(super) fn complete(&mut self) {
        self.stop_stepping();
        let Some(start) = self.buffer().word().map(|word| word.start) else {
            return self.say(Tone::Quiet, "There is nothing to complete here");
        };
        let has_matches = |completing: &Completing| {
            completing.suggestions.as_ref().is_none_or(|suggestions| suggestions.len() > 0)
        };
        self.assist.completing = Some(match self.assist.completing.take().filter(has_matches) {
            Some(open) => Completing { cause: Cause::Request, selected: Some(0), ..open },
            None => Completing::new(start, Cause::Request),
        });
    }

    /// The cursor has moved, or the text has changed. `typed` may open a list.
    pub(super) fn follow_word(&mut self, action: Option<Action>, typed: Option<char>) {
        let open = self.assist.completing.take();
        if open.is_none() && typed.is_none() {
            return;
        }
        let Some(word) = self.documents[self.active].text.buffer.word() else { return };
        let has_begun = word.is_qualified || !word.typed.is_empty();
        let is_typing = matches!(action, Some(Action::Edit(Edit::Type(_) | Edit::Backspace)));
        self.assist.completing = match open.filter(|open| open.start == word.start && is_typing) {
            Some(mut open) if has_begun || open.cause == Cause::Request => {
                open.selected = (open.cause == Cause::Request).then_some(0);
                open.suggestions.iter_mut().for_each(|suggestions| suggestions.narrow(word.typed));
                Some(open)
            }
            _ => (typed.is_some() && has_begun && !word.after.starts_with(is_word_char))
                .then(|| Completing::new(word.start, Cause::Typing)),
        };
    }

    pub(super) fn ask_for_completions(&mut self) {
        if let Some(unasked) = self.assist.completing.take_if(|open| open.question.is_none()) {
            let question = Some(self.ask(Ask::Completions, self.buffer().cursor()));
            self.assist.completing = Some(Completing { question, ..unasked });
        }
    }

    pub(super) fn take_completions(&mut self, mut help: Help) {
        let Some(mut open) = self.assist.completing.take() else { return };
        let items = match &mut help {
            Help::Completions(found) if found.start == open.start => {
                std::mem::take(&mut found.items)
            }
            _ => Vec::new(),
        };
        let templates = self.templates();
        let all = templates.iter().map(Template::completion).chain(items);
        let suggestions = Suggestions::new(all, self.buffer().word().map_or("", |word| word.typed));
        if suggestions.len() == 0 && open.cause == Cause::Request {
            self.say_no_help(help, "No completions");
        }
        open.suggestions = Some(suggestions);
        self.assist.completing = Some(open);
    }

    pub(super) fn completions_action(&mut self, action: Action) -> bool {
        let total = self.shown_suggestions().map(Suggestions::len);
        let Some(open) = &mut self.assist.completing else { return false };
        let moved = open.selected.zip(total).and_then(|(at, total)| Menu::moved(at, total, action));
        // Down is for the list only if the user can have seen that.
        let is_drawn = !self.targets.area(Target::Menu).is_empty();
        match (open.selected, total) {
            _ if action == Action::Back => (open.cause, open.selected) = (Cause::Dismissed, None),
            (Some(_), Some(_)) if moved.is_some() => open.selected = moved,
            (Some(index), Some(_)) if is_choice(action) => self.accept_completion(index),
            (None, Some(_)) if action == DOWN && is_drawn => open.selected = Some(0),
            _ => return false,
        }
        total.is_some()
    }

    pub(super) fn accept_completion(&mut self, index: usize) {
        let open = self.assist.completing.take();
        let chosen = open.as_ref().and_then(|open| open.suggestions.as_ref()?.get(index));
        let Some(((item, takes_arguments), word)) = chosen.zip(self.buffer().word()) else {
            return;
        };
        if item.kind == NameKind::Template {
            let template = self.templates().into_iter().find(|t| t.name == item.name);
            return template.into_iter().for_each(|template| self.expand_template(&template));
        }
        // What follows the cursor is replaced only where it is the end of the chosen name.
        let beyond = word.after.trim_start_matches(is_word_char);
        let tail = &word.after[..word.after.len() - beyond.len()];
        let (tail, after) =
            if item.name.ends_with(tail) { (tail, beyond) } else { ("", word.after) };
        let is_call = item.parameters.is_some() && !after.starts_with(['(', '<']);
        let brackets = match (is_call, takes_arguments) {
            (false, _) => "",
            (true, false) => "()",
            (true, true) => "(‹›)",
        };
        let cursor = self.buffer().cursor();
        let range =
            word.start..Position { column: cursor.column + tail.chars().count() as u32, ..cursor };
        let import = item.import.as_ref().map(|class| import_edit(&self.buffer().text(), class));
        let pattern = format!("{}{brackets}", item.name);
        self.document_mut().text.buffer.expand(range, &pattern, import.as_ref());
        if is_call && takes_arguments {
            self.follow_call(None, (!self.assist.is_on_request).then_some('('));
        }
        self.settle_help();
    }

    pub(super) fn completions_offer(&self) -> Option<Offer> {
        let (open, suggestions) = (self.assist.completing.as_ref()?, self.shown_suggestions()?);
        let advice = match open.selected {
            Some(_) => (ENTER, "accept"),
            None if self.typed_template().is_some() => (TAB, "expand"),
            None => (DOWN, "choose"),
        };
        Some(Offer { menu: suggestions.menu(open.selected), at: open.start, advice: Some(advice) })
    }

    pub(super) fn shown_suggestions(&self) -> Option<&Suggestions> {
        let open = self.assist.completing.as_ref()?;
        let (suggestions, word) = (open.suggestions.as_ref()?, self.buffer().word()?);
        let is_begun = word.is_qualified || word.typed.chars().count() >= LETTERS_TO_OPEN;
        let is_shown = match open.cause {
            Cause::Typing => is_begun && suggestions.has_news(),
            Cause::Request => suggestions.len() > 0,
            Cause::Dismissed => false,
        };
        is_shown.then_some(suggestions)
    }
}
