//! Repairs of a name that javac does not know: import it, or spell it otherwise.

use super::{Problem, Trials};
use crate::explain::repair::Repair;
use crate::explain::table::simple_name;
use crate::explain::unknown::{Likeness, Unknown, distance};
use crate::program::Diagnostic;

/// How many spellings, and how many classes, are tried.
const MOST: usize = 8;

/// `of_file` holds all the diagnostics of its file.
pub fn repairs(
    problem: &Problem,
    unknown: &Unknown,
    of_file: &[Diagnostic],
    trials: &mut dyn Trials,
) -> anyhow::Result<Vec<Repair>> {
    let Problem { code, error, .. } = *problem;
    let needs_classes = unknown.may_be_class() || unknown.is_in_import();
    let classes = if needs_classes { trials.classes()? } else { Vec::new() };
    if unknown.is_in_import() && problem.fact("code") == "err.doesnt.exist" {
        return Ok(other_packages(problem, unknown, &classes));
    }
    // The same slip, wherever it was made.
    let others = of_file.iter().filter(|other| other.follows == Some(error.at));
    let others = others
        .filter_map(|other| Unknown::of(code, other))
        .filter(|other| other.name == unknown.name);
    let mut tokens: Vec<_> = others.map(|other| other.token).chain([unknown.token]).collect();
    tokens.sort_unstable();
    tokens.dedup();

    let mut exact: Vec<_> =
        classes.iter().filter(|class| simple_name(class) == unknown.name).collect();
    exact.sort_by_key(|class| Some(class.as_str()) != unknown.import());
    let imports = exact.into_iter().take(MOST).map(|class| match unknown.is_in_import() {
        true => whole_import(problem, unknown, class),
        false => problem
            .importing(Repair { title: format!("Import `{class}`"), edits: Vec::new() }, class),
    });
    let mut repairs: Vec<_> = imports.collect();
    if unknown.is_call() && unknown.name.starts_with(char::is_uppercase) && !unknown.is_qualified()
    {
        repairs.push(Repair::insert(
            format!("Insert `new` before `{}`", unknown.name),
            code.start(unknown.token),
            "new ",
        ));
    }

    let mut spellings = Vec::new();
    for likeness in unknown.likenesses().iter().take(MOST) {
        if let Some(declaration) = unknown.misspelt_declaration(likeness) {
            let (line, name) = (code.line_of(code.start(declaration)), unknown.name);
            let title = format!("Change `{}` on line {line} to `{name}`", likeness.name);
            spellings
                .push((likeness.distance, Repair::replace(title, code.range(declaration), name)));
        }
        spellings.push((likeness.distance, respell(problem, unknown, &tokens, likeness)));
    }
    let known = spellings.first().map(|(distance, _)| *distance);
    let mut far: Vec<_> = classes
        .iter()
        .filter(|_| unknown.may_be_class())
        .filter_map(|class| {
            let distance = distance(unknown.name, simple_name(class))?;
            (distance != (0, 0) && known.is_none_or(|known| distance < known))
                .then_some((distance, class))
        })
        .collect();
    far.sort_by_key(|(distance, _)| *distance);
    for (distance, class) in far.into_iter().take(MOST / 2) {
        let name = simple_name(class);
        let edits: Vec<_> =
            tokens.iter().map(|&token| (code.range(token), name.to_owned())).collect();
        // It may be imported already, along with its whole package.
        let plain = Repair { title: format!("Change to `{name}`"), edits };
        let title = format!("Change to `{name}` and import `{class}`");
        let imported = problem.importing(Repair { title, ..plain.clone() }, class);
        spellings.push((distance, if problem.is_visible(class) { plain } else { imported }));
    }
    spellings.sort_by_key(|(distance, _)| *distance);
    repairs.extend(spellings.into_iter().map(|(_, repair)| repair));
    Ok(repairs)
}

fn respell(problem: &Problem, unknown: &Unknown, tokens: &[usize], likeness: &Likeness) -> Repair {
    let code = problem.code;
    let brackets = if likeness.is_method && !unknown.is_call() { "()" } else { "" };
    let spelling = format!("{}{brackets}", likeness.name);
    let edit = |&token: &usize| {
        let drops_brackets =
            !likeness.is_method && unknown.is_call() && code.word(token + 2) == ")";
        let last = if drops_brackets { token + 2 } else { token };
        (code.start(token)..code.range(last).end, spelling.clone())
    };
    Repair { title: format!("Change to `{spelling}`"), edits: tokens.iter().map(edit).collect() }
}

/// Corrects an import from a package that does not exist.
fn other_packages(problem: &Problem, unknown: &Unknown, classes: &[String]) -> Vec<Repair> {
    let written = problem.fact("package");
    let mut found: Vec<_> = classes
        .iter()
        .filter_map(|class| {
            let (package, name) = class.rsplit_once('.')?;
            let slips = distance(written, package);
            let is_meant = name == unknown.name || unknown.name == "*" && slips.is_some();
            is_meant
                .then(|| (slips.unwrap_or((usize::MAX, 0)), format!("{package}.{}", unknown.name)))
        })
        .collect();
    found.sort_by_key(|(slips, _)| *slips);
    found.dedup();
    found.iter().take(MOST).map(|(_, import)| whole_import(problem, unknown, import)).collect()
}

fn whole_import(problem: &Problem, unknown: &Unknown, import: &str) -> Repair {
    let code = problem.code;
    let range = code.start(code.statement_start(unknown.token) + 1)..code.range(unknown.token).end;
    Repair::replace(format!("Change to `{import}`"), range, import)
}
