//! Quick fixes: proposes repairs for an error, and keeps those that a trial compile bears out.

mod flow;
mod names;
mod punctuation;
mod types;
mod verdict;

use std::collections::HashSet;

use self::names::Names;
use self::verdict::Standing;
use super::code::Code;
use super::repair::Repair;
use super::table::{Facts, simple_name};
use super::unknown::Unknown;
use super::{facts, syntax};
use crate::program::{Diagnostic, Fix, import_edit};
use crate::text::TextEdit;
use crate::text::tokens::code_tokens;

/// What fixes need of a compiler.
pub trait TrialCompiler {
    /// The diagnostics of the whole program, were the error's file to hold `text`.
    fn compile(&mut self, text: &str) -> anyhow::Result<Vec<Diagnostic>>;
    /// The full name of each class that can be imported, likeliest first.
    fn classes(&mut self) -> anyhow::Result<Vec<String>>;
    /// Whether there is no time for another trial.
    fn is_late(&self) -> bool;
}

const MOST_FIXES: usize = 4;
/// Punctuation has one right place, and the next best is only worth a look.
const MOST_SYNTAX_FIXES: usize = 2;

/// An error and its surroundings.
struct Problem<'a> {
    code: &'a Code<'a>,
    error: &'a Diagnostic,
    facts: Facts,
    /// The first token at or after the caret.
    caret: usize,
}

/// The fixes for `error`, likeliest first. It is one of `all`, which one compile gave.
pub fn fixes(
    error: &Diagnostic,
    all: &[Diagnostic],
    compiler: &mut dyn TrialCompiler,
) -> anyhow::Result<Vec<Fix>> {
    let code = Code::new(&error.finding.text);
    let most = if error.finding.is_syntax { MOST_SYNTAX_FIXES } else { MOST_FIXES };
    let (mut tried, mut good) = (HashSet::new(), Vec::<(Standing, Fix)>::new());
    for repair in propose(&code, error, all, compiler)? {
        if good.iter().filter(|(left, _)| left.errors == 0).count() == most || compiler.is_late() {
            break;
        }
        let fix = repair.to_fix(&code.index);
        let text = TextEdit::apply(code.text, &fix.edits);
        // Repairs that differ only in their spaces are one.
        let tokens: Vec<_> = code_tokens(&text).map(|token| token.text).collect();
        if tried.insert(blake3::hash(tokens.join("\n").as_bytes())) {
            let standing = verdict::judge(error, &repair, all, &compiler.compile(&text)?);
            good.extend(standing.map(|standing| (standing, fix)));
        }
    }
    good.sort_by_key(|(standing, _)| *standing);
    // A symbol in the wrong place may well parse, and then shows only by the errors that it adds.
    if let Some(&(best, _)) = good.first().filter(|_| error.finding.is_syntax) {
        good.retain(|(standing, _)| *standing == best);
    }
    Ok(good.into_iter().take(most).map(|(_, fix)| fix).collect())
}

/// Likeliest first.
fn propose(
    code: &Code,
    error: &Diagnostic,
    all: &[Diagnostic],
    compiler: &mut dyn TrialCompiler,
) -> anyhow::Result<Vec<Repair>> {
    let caret = code.token_from(error.finding.at);
    let problem = Problem { code, error, facts: facts::arguments(error), caret };
    let of_file: Vec<_> = all.iter().filter(|other| other.file == error.file).cloned().collect();
    let index = of_file.iter().position(|other| other.at == error.at && other.code == error.code);
    let slip = index.and_then(|index| syntax::slips(code, &of_file).remove(&index));
    let mut repairs = slip.map_or_default(|slip| slip.repairs);
    repairs.extend(punctuation::certain(&problem));
    if let Some(unknown) = Unknown::of(code, error) {
        let needs_classes =
            unknown.may_be_class() || unknown.is_in_import() || unknown.is_in_missing_package();
        let classes = if needs_classes { compiler.classes()? } else { Vec::new() };
        repairs.extend(Names { problem: &problem, unknown, of_file: &of_file, classes }.repairs());
    }
    repairs.extend(punctuation::guessed(&problem));
    repairs.extend(types::repairs(&problem));
    repairs.extend(flow::repairs(&problem));
    Ok(repairs)
}

impl Problem<'_> {
    fn fact(&self, name: &str) -> &str {
        self.facts.get(name).map_or("", String::as_str)
    }

    /// Adds the imports of `classes`, which are in order, to `repair`.
    fn importing(&self, mut repair: Repair, classes: &[&str]) -> Repair {
        let edits: Vec<_> =
            classes.iter().map(|class| import_edit(self.code.text, class)).collect();
        for together in edits.chunk_by(|a, b| a.start == b.start) {
            // Each comes with the empty line that a file's first import needs, and one will do.
            let text: String = together.iter().map(|edit| edit.text.as_str()).collect();
            let text = text.replace(";\n\nimport", ";\nimport");
            repair = repair.and_insert(self.code.index.byte(together[0].start), text);
        }
        repair
    }

    /// Whether the file can call this class by its simple name as it is.
    fn is_visible(&self, class: &str) -> bool {
        let code = self.code;
        let Some((package, name)) = class.rsplit_once('.') else { return true };
        let covers = |keyword: usize| {
            let words = (keyword + 1..code.tokens.len()).map(|token| code.word(token));
            let path: String = words.take_while(|word| *word != ";").collect();
            path == class || path.trim_end_matches(".*") == package
        };
        package == "java.lang"
            || code.occurrences("import").chain(code.occurrences("package")).any(covers)
            || code.occurrences(name).any(|token| code.declares_class(token))
    }

    /// Adds to `repair` the imports that the classes in its new text need.
    fn with_imports(&self, repair: Repair) -> Repair {
        let written: Vec<_> = repair.edits.iter().map(|(_, text)| text.clone()).collect();
        let is_written =
            |name| written.iter().any(|text| code_tokens(text).any(|t| t.text == name));
        let classes =
            self.error.finding.facts.get("classes").into_iter().flat_map(|all| all.split(' '));
        let needed =
            classes.filter(|class| is_written(simple_name(class)) && !self.is_visible(class));
        self.importing(repair, &needed.collect::<Vec<_>>())
    }
}
