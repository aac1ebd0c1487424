//! A list that is narrowed by typing: the palette, files, themes and main classes.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use ratatui::layout::Size;

use super::Reply;
use crate::tui::action::{Action, ENTER};
use crate::tui::text_area::TextArea;

const MAX_ROWS: usize = 14;

pub struct Picker {
    pub title: String,
    pub query: TextArea,
    pub dismissal: Reply,
    /// Where files are being picked, the folder that they are in. Any path can then be typed.
    pub folder: Option<PathBuf>,
    /// `None` until they have been read from the disk.
    all: Option<Vec<Item>>,
    /// The query that `matches` is for, as indices into `all`, best first.
    matched: Option<String>,
    matches: Vec<usize>,
    typed_path: Option<Item>,
    selected: usize,
    top: usize,
    height: usize,
}

pub struct Item {
    pub label: String,
    /// Shown at the right, and not searched.
    pub detail: String,
    pub reply: Reply,
}

impl Picker {
    pub fn new(title: impl Into<String>, items: Option<Vec<Item>>) -> Self {
        Self {
            title: title.into(),
            query: TextArea::field(""),
            dismissal: Reply::Nothing,
            folder: None,
            all: items,
            matched: None,
            matches: Vec::new(),
            typed_path: None,
            selected: 0,
            top: 0,
            height: 0,
        }
    }

    pub fn is_loading(&self) -> bool {
        self.all.is_none()
    }

    pub fn load(&mut self, items: Vec<Item>) {
        (self.all, self.matched) = (Some(items), None);
    }

    /// The items that match, best first.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        let all = self.all.as_deref().unwrap_or_default();
        self.matches.iter().filter_map(|index| all.get(*index)).chain(&self.typed_path)
    }

    /// The items on view, each with its index and whether it is selected.
    pub fn rows(&self) -> impl Iterator<Item = (usize, &Item, bool)> {
        let rows = self.items().enumerate().skip(self.top).take(self.height);
        rows.map(|(index, item)| (index, item, index == self.selected))
    }

    pub fn selected(&self) -> Option<&Item> {
        self.items().nth(self.selected)
    }

    pub fn perform(&mut self, action: Action) -> Option<Reply> {
        if action == ENTER {
            self.filter();
            return self.selected().map(|item| item.reply.clone());
        }
        if let Some(rows) = action.rows(self.height) {
            self.move_by(rows);
        } else {
            self.query.perform(action);
        }
        None
    }

    pub fn move_by(&mut self, rows: isize) {
        self.filter();
        let last = self.items().count().saturating_sub(1);
        self.selected = self.selected.saturating_add_signed(rows).min(last);
    }

    /// The same whatever is typed, so that the window holds still.
    pub(super) fn rows_wanted(&self) -> usize {
        let items = self.all.as_ref().filter(|_| self.folder.is_none()).map_or(MAX_ROWS, Vec::len);
        items.clamp(1, MAX_ROWS) + 2
    }

    pub(super) fn fit(&mut self, size: Size) {
        self.filter();
        self.query.fit(Size::new(size.width.saturating_sub(2), 1));
        self.height = usize::from(size.height).saturating_sub(2);
        self.top = self.top.max((self.selected + 1).saturating_sub(self.height)).min(self.selected);
    }

    fn filter(&mut self) {
        let query = self.query.value().trim();
        if self.matched.as_deref() == Some(query) {
            return;
        }
        let config = Config::DEFAULT;
        let mut matcher =
            Matcher::new(if self.folder.is_some() { config.match_paths() } else { config });
        let pattern =
            Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let mut characters = Vec::new();
        let scored = self.all.iter().flatten().enumerate().filter_map(|(index, item)| {
            let score = pattern.score(Utf32Str::new(&item.label, &mut characters), &mut matcher)?;
            Some((!item.label.eq_ignore_ascii_case(query), Reverse(score), index))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_unstable();
        let is_listed = scored.first().is_some_and(|(differs, ..)| !differs);
        self.typed_path =
            self.folder.as_deref().filter(|_| !query.is_empty() && !is_listed).map(|folder| {
                let reply = Reply::Open(typed_path(folder, query));
                Item { label: query.to_owned(), detail: "this path".into(), reply }
            });
        self.matches = scored.into_iter().map(|(.., index)| index).collect();
        (self.matched, self.selected) = (Some(query.to_owned()), 0);
    }
}

/// The file that a user means by `text`, which may start with `~`.
pub fn typed_path(folder: &Path, text: &str) -> PathBuf {
    let in_home = Path::new(text).strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| folder.join(text), |(rest, home)| home.join(rest))
}
