//! Repairs of a name that javac does not know: import it, or spell it otherwise.

use super::Problem;
use crate::explain::repair::Repair;
use crate::explain::spelling::{Distance, distance};
use crate::explain::table::simple_name;
use crate::explain::unknown::Unknown;
use crate::program::Diagnostic;

/// How many spellings, and how many classes, are tried.
const MOST: usize = 8;

pub struct Names<'a> {
    pub problem: &'a Problem<'a>,
    pub unknown: Unknown<'a>,
    /// All the diagnostics of its file.
    pub of_file: &'a [Diagnostic],
    /// The full name of each class that can be imported, likeliest first.
    pub classes: Vec<String>,
}

impl Names<'_> {
    pub fn repairs(&self) -> Vec<Repair> {
        let Self { problem, unknown, .. } = self;
        let mut spellings = self.spellings();
        let known = spellings.first().map(|(distance, _)| *distance);
        // A usual class is meant even if it is misused, as in `new List<>()`, where `JList` compiles.
        if unknown.import().is_none() {
            spellings.extend(self.other_classes(known));
        }
        spellings.sort_by_key(|(distance, _)| *distance);
        let spellings = spellings.into_iter().map(|(_, repair)| repair);

        let mut repairs = Vec::from_iter(self.import_all());
        if unknown.is_in_import() || unknown.is_in_missing_package() {
            repairs.extend(self.other_packages());
        } else if unknown.lacks_new() {
            let title = format!("Insert `new` before `{}`", unknown.name);
            repairs.push(Repair::insert(title, problem.code.start(unknown.token), "new "));
        }
        repairs.extend(self.imports());
        repairs.extend(spellings);
        repairs
    }

    fn imports(&self) -> Vec<Repair> {
        let Self { problem, unknown, classes, .. } = self;
        let is_named =
            |class: &&String| unknown.may_be_class() && simple_name(class) == unknown.name;
        let mut named: Vec<_> = classes.iter().filter(is_named).collect();
        named.sort_by_key(|class| Some(class.as_str()) != unknown.import());
        let import =
            |class: &&String| problem.importing(Repair::new(format!("Import `{class}`")), &[class]);
        named.iter().take(MOST).map(import).collect()
    }

    /// Imports each usual class that the file lacks, if this is one of several.
    fn import_all(&self) -> Option<Repair> {
        let Self { problem, unknown, of_file, .. } = self;
        let leaders = of_file.iter().filter(|other| other.follows.is_none());
        let mut all: Vec<_> =
            leaders.filter_map(|other| Unknown::of(problem.code, other)?.import()).collect();
        all.sort_unstable();
        let names: Vec<_> = all.iter().map(|class| simple_name(class)).collect();
        let repair = Repair::new(format!("Import `{}`", names.join("`, `")));
        let is_one_of_several = all.len() > 1 && unknown.import().is_some();
        is_one_of_several.then(|| problem.importing(repair, &all))
    }

    fn spellings(&self) -> Vec<(Distance, Repair)> {
        let Self { problem: Problem { code, .. }, unknown, .. } = self;
        let mut spellings = Vec::new();
        for likeness in unknown.likenesses().iter().take(MOST) {
            if let Some(declaration) = unknown.misspelt_declaration(likeness) {
                let (line, name) = (code.line_of(code.start(declaration)), unknown.name);
                let title = format!("Change `{}` on line {line} to `{name}`", likeness.name);
                let repair = Repair::replace(title, code.range(declaration), name);
                spellings.push((likeness.distance, repair));
            }
            let drops_brackets = unknown.is_call() && !likeness.is_method;
            spellings.push((
                likeness.distance,
                self.respell(&unknown.respelt(likeness), drops_brackets),
            ));
        }
        spellings
    }

    /// The classes from other packages whose names are nearer than `known`.
    fn other_classes(&self, known: Option<Distance>) -> Vec<(Distance, Repair)> {
        let Self { problem, unknown, classes, .. } = self;
        let measured = classes
            .iter()
            .filter_map(|class| Some((distance(unknown.name, simple_name(class))?, class)));
        let is_nearer = |distance| distance != (0, 0) && known.is_none_or(|known| distance < known);
        let mut near: Vec<_> = measured
            .filter(|(distance, _)| unknown.may_be_class() && is_nearer(*distance))
            .collect();
        near.sort_by_key(|(distance, _)| *distance);
        let repair = |&(distance, class): &(Distance, &String)| {
            let mut repair = self.respell(simple_name(class), false);
            if !problem.is_visible(class) {
                repair.title += &format!(" and import `{class}`");
                repair = problem.importing(repair, &[class]);
            }
            (distance, repair)
        };
        near.iter().take(MOST / 2).map(repair).collect()
    }

    /// Corrects the same slip wherever it was made.
    fn respell(&self, spelling: &str, drops_brackets: bool) -> Repair {
        let Self { problem: Problem { code, error, .. }, unknown, of_file, .. } = self;
        let followers = of_file.iter().filter(|other| other.follows == Some(error.at));
        let others = followers.filter_map(|other| Unknown::of(code, other));
        let same = others.chain([*unknown]).filter(|other| other.name == unknown.name);
        let mut tokens: Vec<_> = same.map(|other| other.token).collect();
        tokens.sort_unstable();
        tokens.dedup();
        let edit = |token: usize| {
            let has_empty_brackets = [code.word(token + 1), code.word(token + 2)] == ["(", ")"];
            let last = if drops_brackets && has_empty_brackets { token + 2 } else { token };
            (code.start(token)..code.range(last).end, spelling.to_owned())
        };
        Repair {
            title: format!("Change to `{spelling}`"),
            edits: tokens.into_iter().map(edit).collect(),
        }
    }

    /// Corrects the package before a class, or before the `*` of an import.
    fn other_packages(&self) -> Vec<Repair> {
        let Self { problem: Problem { code, .. }, unknown, classes, .. } = self;
        let mut first = unknown.token;
        while first >= 2 && code.back(first, 1) == "." && code.is_name(first - 2) {
            first -= 2;
        }
        let range = code.start(first)
            ..code.gap_start(unknown.token.saturating_sub(1)).max(code.start(first));
        let written = &code.text[range.clone()];
        let measured = classes.iter().filter_map(|class| {
            let (package, name) = class.rsplit_once('.')?;
            let slips = distance(written, package);
            let is_meant = name == unknown.name || unknown.name == "*" && slips.is_some();
            is_meant.then_some((slips.unwrap_or((usize::MAX, 0)), package))
        });
        let mut found: Vec<_> = measured.collect();
        found.sort_by_key(|(slips, _)| *slips);
        found.dedup();
        let repair = |(_, package): &(Distance, &str)| {
            Repair::replace(
                format!("Change to `{package}.{}`", unknown.name),
                range.clone(),
                *package,
            )
        };
        found.iter().take(MOST).map(repair).collect()
    }
}
