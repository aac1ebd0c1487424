//! Chooses the `main` that a compiled program starts in.

use std::path::Path;

use super::diagnostics::COMPACT_SOURCES;
use super::sources::stem;
use crate::bytecode::{MainRules, main_method};
use crate::program::{Class, Entry, MainMethod, Outline, join_name, split_name};

/// A program that has compiled.
pub struct Program<'a> {
    pub file: &'a Path,
    pub outline: &'a Outline,
    pub classes: &'a [Class],
    pub rules: MainRules,
}

impl Program<'_> {
    /// The `main` of the class that the user `chose`, by its binary, dotted or simple name.
    pub fn chosen_entry(&self, chose: &str) -> Option<(Entry, Option<MainMethod>)> {
        let is_chosen = |class: &&Class| {
            format!(".{}", class.name.replace('$', "."))
                .ends_with(&format!(".{}", chose.replace('$', ".")))
        };
        let mut chosen = self.classes.iter().filter(is_chosen);
        chosen
            .find_map(|class| main_method(class, self.classes, self.rules))
            .map(|main| self.start(main))
    }

    /// The `main` of the class that the file is named after, or of its first class as `java` has
    /// it, or else its only one.
    pub fn entry(&self) -> (Entry, Option<MainMethod>) {
        let preferred = [
            Some(self.outline.public_class(stem(self.file))),
            self.outline.types.first().map(String::as_str),
        ];
        let preferred = preferred.into_iter().flatten().find_map(|name| {
            let name = join_name(&self.outline.package, name);
            main_method(self.own().find(|class| class.name == name)?, self.classes, self.rules)
        });
        let mut declared = self.declared(self.rules);
        match preferred.or_else(|| declared.pop().filter(|_| declared.is_empty())) {
            Some(main) => self.start(main),
            None if declared.is_empty() => (Entry::Missing(self.why_missing()), None),
            None => (Entry::Ambiguous(self.choices()), None),
        }
    }

    fn start(&self, main: MainMethod) -> (Entry, Option<MainMethod>) {
        (Entry::Main { class: main.class.clone(), choices: self.choices() }, Some(main))
    }

    fn own(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().filter(|class| class.source == self.file)
    }

    fn declared(&self, rules: MainRules) -> Vec<MainMethod> {
        self.own().filter_map(|class| main_method(class, &[], rules)).collect()
    }

    fn choices(&self) -> Vec<String> {
        self.declared(self.rules).into_iter().map(|main| main.class).collect()
    }

    fn why_missing(&self) -> String {
        const CLASSIC: &str = "public static void main(String[] args)";
        match self.declared(MainRules::Flexible).first() {
            Some(main) => format!(
                "the main method of {} needs Java {COMPACT_SOURCES} or later; this JDK starts only `{CLASSIC}`",
                split_name(&main.class).1
            ),
            None => format!("there is no main method to run; add `{CLASSIC}`"),
        }
    }
}
