//! The completions for one word, narrowed as more of it is typed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::menu::{Menu, Row};
use crate::assist::{Ranked, rank};
use crate::editor::Syntax;
use crate::program::{Completion, NameKind};

pub struct Suggestions {
    /// The overloads of a method are one item.
    items: Vec<Completion>,
    /// How many overloads each item stands for.
    overloads: Vec<usize>,
    typed: String,
    matches: Vec<Ranked>,
}

impl Suggestions {
    pub fn new(all: impl IntoIterator<Item = Completion>, typed: &str) -> Self {
        let (mut items, mut overloads) = (Vec::<Completion>::new(), Vec::new());
        let mut methods = HashMap::new();
        for item in all {
            let method = (item.kind == NameKind::Method).then(|| methods.entry(item.name.clone()));
            if let Some(Entry::Occupied(known)) = method {
                let index: usize = *known.get();
                overloads[index] += 1;
                if plainness(&item) < plainness(&items[index]) {
                    items[index] = item;
                }
            } else {
                method.map(|method| method.or_insert(items.len()));
                items.push(item);
                overloads.push(1);
            }
        }
        Self { matches: rank(&items, typed), items, overloads, typed: typed.into() }
    }

    pub fn narrow(&mut self, typed: &str) {
        if self.typed != typed {
            (self.matches, self.typed) = (rank(&self.items, typed), typed.into());
        }
    }

    pub fn len(&self) -> usize {
        self.matches.len()
    }

    /// Whether choosing one could do more than the user has done already.
    pub fn has_news(&self) -> bool {
        self.matches.iter().map(|found| &self.items[found.index]).any(|item| {
            item.name != self.typed
                || item.import.is_some()
                || matches!(item.kind, NameKind::Method | NameKind::Template)
        })
    }

    /// The match at `index`, and whether a call of it can have arguments.
    pub fn get(&self, index: usize) -> Option<(&Completion, bool)> {
        let index = self.matches.get(index)?.index;
        let item = &self.items[index];
        let has_parameters = item.parameters.as_ref().is_some_and(|list| !list.is_empty());
        Some((item, has_parameters || self.overloads[index] > 1))
    }

    pub fn menu(&self, selected: Option<usize>) -> Menu {
        Menu::new(self.len(), selected, |index| self.row(&self.matches[index]))
    }

    fn row(&self, Ranked { index, .. }: &Ranked) -> Row {
        let item = &self.items[*index];
        let more = match self.overloads[*index] - 1 {
            0 => String::new(),
            others => format!(" +{others}"),
        };
        let suffix = match &item.parameters {
            Some(parameters) => format!("({parameters}){more}"),
            None => more,
        };
        let syntax = match item.kind {
            NameKind::Method => Some(Syntax::Function),
            NameKind::Class | NameKind::Interface | NameKind::Enum => Some(Syntax::Type),
            NameKind::Keyword | NameKind::Template => Some(Syntax::Keyword),
            NameKind::Constant => Some(Syntax::Constant),
            NameKind::Variable | NameKind::Field | NameKind::Package => None,
        };
        let detail = match item.import {
            Some(_) => format!("import {}", item.detail),
            None => item.detail.clone(),
        };
        Row { name: item.name.clone(), syntax, suffix, detail }
    }
}

/// The overload that stands for the others is the least by this.
fn plainness(item: &Completion) -> impl Ord {
    let parameters = item.parameters.as_deref().unwrap_or_default();
    (!item.fits, item.nearness, parameters.split_terminator(',').count())
}
