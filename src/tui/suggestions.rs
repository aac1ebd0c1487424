//! The completions for one word, narrowed as more of it is typed.

use std::collections::HashMap;

use super::menu::{Menu, Row};
use crate::assist::{Ranked, rank};
use crate::editor::Syntax;
use crate::program::{Completion, NameKind};

pub struct Suggestions {
    /// The overloads of a method are one item. Classes come last.
    items: Vec<Completion>,
    /// How many overloads each item stands for, up to the first class.
    overloads: Vec<usize>,
    typed: String,
    matches: Vec<Ranked>,
}

impl Suggestions {
    pub fn new(all: impl IntoIterator<Item = Completion>, typed: &str) -> Self {
        let (mut items, mut overloads, mut classes) = (Vec::new(), Vec::new(), Vec::new());
        let mut methods = HashMap::new();
        for item in all {
            let index = match item.kind {
                NameKind::Class | NameKind::Interface | NameKind::Enum => {
                    classes.push(item);
                    continue;
                }
                NameKind::Method => *methods.entry(item.name.clone()).or_insert(items.len()),
                _ => items.len(),
            };
            if index == items.len() {
                items.push(item);
                overloads.push(1);
            } else {
                overloads[index] += 1;
                if plainness(&item) < plainness(&items[index]) {
                    items[index] = item;
                }
            }
        }
        items.append(&mut classes);
        let mut suggestions = Self { items, overloads, typed: String::new(), matches: Vec::new() };
        suggestions.narrow(typed);
        suggestions
    }

    /// A word in small letters is taken for the start of a class only when it can be nothing else.
    pub fn narrow(&mut self, typed: &str) {
        let is_small = typed.starts_with(char::is_lowercase);
        let candidates = if is_small { self.overloads.len() } else { self.items.len() };
        self.matches = rank(&self.items[..candidates], typed);
        if is_small && self.matches.is_empty() {
            self.matches = rank(&self.items, typed);
            self.matches.retain(|found| found.matched.iter().zip(0..).all(|(at, n)| *at == n));
        }
        self.typed = typed.into();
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

    /// The match at `index`, and whether a call of it is likely to have arguments: `println()` is,
    /// for all that its row shows none, and `nextInt()` is not.
    pub fn get(&self, index: usize) -> Option<(&Completion, bool)> {
        let index = self.matches.get(index)?.index;
        let item = &self.items[index];
        let has_parameters = item.parameters.as_ref().is_some_and(|list| !list.is_empty());
        Some((item, has_parameters || item.detail == "void" && self.other_overloads(index) > 0))
    }

    pub fn menu(&self, selected: Option<usize>) -> Menu {
        Menu::new(self.len(), selected, |index| self.row(&self.matches[index]))
    }

    fn other_overloads(&self, index: usize) -> usize {
        self.overloads.get(index).map_or(0, |overloads| overloads - 1)
    }

    fn row(&self, Ranked { index, matched }: &Ranked) -> Row {
        let item = &self.items[*index];
        let more = match self.other_overloads(*index) {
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
        Row { name: item.name.clone(), matched: matched.clone(), syntax, suffix, detail }
    }
}

/// The overload that stands for the others is the least by this.
fn plainness(item: &Completion) -> impl Ord {
    let parameters = item.parameters.as_deref().unwrap_or_default();
    (!item.fits, item.nearness, parameters.split_terminator(',').count())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(typed: &str) -> Vec<String> {
        let method = |parameters: &str| Completion {
            parameters: Some(parameters.into()),
            ..Completion::plain("scale", NameKind::Method)
        };
        let class = |name| Completion::plain(name, NameKind::Class);
        let all = [class("Scanner"), method("int x, int y"), class("SomeCannon"), method("int by")];
        let menu = Suggestions::new(all, typed).menu(None);
        menu.rows.into_iter().map(|row| row.name + &row.suffix).collect()
    }

    #[test]
    fn overloads_share_a_row_and_small_letters_seldom_mean_a_class() {
        assert_eq!(rows("sca"), ["scale(int by) +1"]);
        assert_eq!(rows("scan"), ["Scanner"]);
        assert_eq!(rows("Scan"), ["Scanner", "SomeCannon"]);
    }
}
