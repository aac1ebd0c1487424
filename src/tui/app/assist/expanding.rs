//! Expands templates, and takes the cursor through their fields.

use std::collections::VecDeque;
use std::ops::Range;

use super::{App, is_choice};
use crate::assist::templates::{self, Template};
use crate::editor::Edit;
use crate::text::Position;
use crate::text::tokens::{code_tokens, is_word_char};
use crate::tui::action::{Action, TAB};

/// The rest of a template that is being filled in.
pub struct Fields {
    /// Where the cursor was put. Leaving that line ends the filling in.
    current: Position,
    next: VecDeque<Range<Position>>,
    /// The revision that these places are in.
    since: u64,
}

impl App {
    /// Those that fit where the word at the cursor is.
    pub(super) fn templates(&self) -> Vec<Template> {
        let headers = self.buffer().headers_around_statement();
        headers.map_or_default(|headers| templates::fitting(&headers))
    }

    /// The template that Tab would expand. A program that uses the name itself keeps its Tab.
    pub(super) fn typed_template(&self) -> Option<Template> {
        let word = self.buffer().word().filter(|word| !word.after.starts_with(is_word_char))?;
        let template = self.templates().into_iter().find(|template| template.name == word.typed)?;
        let text = self.buffer().text();
        let mut uses = code_tokens(&text).filter(|token| token.text == word.typed);
        uses.nth(1).is_none().then_some(template)
    }

    pub(super) fn template_action(&mut self, action: Action) -> bool {
        if action == Action::Back || action == Action::Edit(Edit::Undo) {
            self.assist.fields = None;
        }
        if let Some(mut fields) = self.assist.fields.take_if(|_| is_choice(action))
            && let Some(field) = fields.next.pop_front()
        {
            let buffer = &mut self.document_mut().text.buffer;
            let [start, end] = [field.start, field.end].map(|at| buffer.follow(at, fields.since));
            buffer.select(start..end);
            self.assist.fields = Some(Fields { current: field.start, ..fields });
            return true;
        }
        let template = (action == TAB).then(|| self.typed_template()).flatten();
        template.inspect(|template| self.expand_template(template)).is_some()
    }

    pub(super) fn expand_template(&mut self, template: &Template) {
        let Some(start) = self.buffer().word().map(|word| word.start) else { return };
        let buffer = &mut self.document_mut().text.buffer;
        let next = buffer.expand(start..buffer.cursor(), &template.pattern, None).into();
        let fields = Fields { current: buffer.cursor(), next, since: buffer.revision() };
        (self.assist.fields, self.assist.completing) = (Some(fields), None);
        self.settle_help();
    }

    pub(super) fn follow_fields(&mut self) {
        let buffer = &self.documents[self.active].text.buffer;
        self.assist.fields.take_if(|fields| {
            buffer.follow(fields.current, fields.since).line != buffer.cursor().line
        });
    }

    /// Whether Tab goes on to another field.
    pub(in crate::tui::app) fn has_next_field(&self) -> bool {
        self.assist.fields.as_ref().is_some_and(|fields| !fields.next.is_empty())
    }
}
