//! The find bar, which searches the source or the output.

use ratatui::layout::{Rect, Size};

use super::App;
use crate::editor::{Edit, Find, Matches, Motion, Search};
use crate::tui::action::{Action, ENTER, TAB};
use crate::tui::layout::{Pane, split_columns};
use crate::tui::text_area::TextArea;
use crate::tui::tone::Tone;

/// The cells of a field's label, and of the match count.
const LABEL: u16 = 10;
const COUNT: u16 = 16;

/// It takes the status line's place, so that no pane resizes. Its texts outlast its closing.
pub struct FindBar {
    pub is_open: bool,
    pub query: TextArea,
    pub replacement: TextArea,
    /// The replacement has the keyboard.
    pub is_replacing: bool,
    pub matches: Matches,
    /// The query that `matches` is for.
    searched: String,
}

impl Default for FindBar {
    fn default() -> Self {
        Self {
            is_open: false,
            query: TextArea::field(""),
            replacement: TextArea::field(""),
            is_replacing: false,
            matches: Matches::default(),
            searched: String::new(),
        }
    }
}

impl FindBar {
    pub(super) fn field(&mut self) -> &mut TextArea {
        if self.is_replacing { &mut self.replacement } else { &mut self.query }
    }

    /// What to highlight.
    pub fn search(&self) -> Option<Search> {
        (self.is_open && !self.query.value().is_empty()).then(|| Search::new(self.query.value()))
    }

    /// Where in `bar` the query's label and field, the count, and the replacement's label and
    /// field go.
    pub fn parts(bar: Rect) -> [Rect; 5] {
        let field = bar.width.saturating_sub(2 * LABEL - 3 + COUNT + 1) / 2;
        let mut rest = bar;
        [LABEL - 3, field, COUNT, LABEL, field].map(|width| {
            let part;
            (part, rest) = split_columns(rest, width);
            part
        })
    }
}

impl App {
    pub(super) fn open_find_bar(&mut self) {
        if self.focus == Pane::Problems {
            self.focus_on(Pane::Editor);
        }
        let selected = match self.focus {
            Pane::Output => self.output.selected_text(),
            _ => self.buffer().selected_text(),
        };
        let selected = selected.filter(|text| !self.find.is_open && !text.contains('\n'));
        self.find.query = TextArea::field(selected.as_deref().unwrap_or(self.find.query.value()));
        (self.find.is_open, self.find.is_replacing) = (true, false);
        self.search(Find::Here);
    }

    /// Says whether the bar took `action`.
    pub(super) fn find_action(&mut self, action: Action) -> bool {
        match action {
            Action::Back => self.find.is_open = false,
            ENTER if self.find.is_replacing => {
                let search = Search::new(self.find.query.value());
                let buffer = &mut self.documents[self.active].text.buffer;
                buffer.replace_match(&search, self.find.replacement.value());
                self.find.matches = buffer.count_matches(&search);
            }
            ENTER | Action::Move(Motion::Down) => self.search(Find::Next),
            Action::Move(Motion::Up) => self.search(Find::Previous),
            TAB | Action::Edit(Edit::Outdent) => {
                self.find.is_replacing = !self.find.is_replacing && self.focus == Pane::Editor;
                self.find.field().buffer.select_all();
            }
            // What the user wants back is the text that was replaced.
            Action::Edit(Edit::Undo | Edit::Redo) => return false,
            _ => return self.find.field().perform(action),
        }
        true
    }

    /// Searches as the query is typed.
    pub(super) fn follow_query(&mut self) {
        if self.find.is_open && self.find.searched != self.find.query.value() {
            self.search(Find::Here);
        }
    }

    pub(super) fn find_again(&mut self, direction: Find) {
        if self.find.query.value().is_empty() {
            return self.open_find_bar();
        }
        self.search(direction);
        if !self.find.is_open {
            self.say(Tone::Plain, format!("{}: {}", self.find.searched, self.match_count()));
        }
    }

    pub(super) fn replace_all(&mut self) {
        if !self.find.is_open || self.focus != Pane::Editor {
            self.focus_on(Pane::Editor);
            return self.open_find_bar();
        }
        let search = Search::new(self.find.query.value());
        let buffer = &mut self.documents[self.active].text.buffer;
        let replaced = buffer.replace_all(&search, self.find.replacement.value());
        self.find.is_open = false;
        self.say(Tone::Success, format!("Replaced {replaced}"));
    }

    pub fn match_count(&self) -> String {
        if self.find.searched.is_empty() { String::new() } else { self.find.matches.to_string() }
    }

    pub(super) fn fit_find_bar(&mut self) {
        let size = Size::new(FindBar::parts(self.areas.status)[1].width, 1);
        self.find.query.fit(size);
        self.find.replacement.fit(size);
    }

    fn search(&mut self, direction: Find) {
        self.find.searched = self.find.query.value().to_owned();
        let search = Search::new(&self.find.searched);
        self.find.matches = if self.focus == Pane::Output {
            self.output.find(&search, direction)
        } else {
            let buffer = &mut self.document_mut().text.buffer;
            buffer.find(&search, direction);
            buffer.count_matches(&search)
        };
    }
}
