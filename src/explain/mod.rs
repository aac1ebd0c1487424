//! Errors in plain words: what javac or the JVM said goes in, and explanations, causes and fixes
//! come out. The words themselves are all in `explanations.toml`.
//!
//! All but [`fixes`] runs in every compile, so it reads only tokens and never asks javac again.

mod code;
mod facts;
mod fixes;
mod folding;
mod repair;
mod spelling;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod unknown;

pub use fixes::{TrialCompiler, fixes};

use self::code::Code;
use self::table::{Facts, TABLE};
use self::unknown::Unknown;
use crate::program::Diagnostic;

/// What explanations need to know beyond the text.
#[derive(Clone, Copy)]
pub struct Circumstances {
    /// The version of Java in force, if it is too old for compact source files.
    pub too_old: Option<u32>,
    /// Its `main` is in no class.
    pub is_compact: bool,
}

/// Gives each of one file's `diagnostics` its explanation and its cause, or its leader.
pub fn diagnostics(diagnostics: &mut [Diagnostic], text: &str, circumstances: Circumstances) {
    let code = Code::new(text);
    // javac checks an import of a whole package only after the names that depend on it.
    diagnostics.sort_by_key(|found| {
        let first = code.statement_start(code.token_from(found.finding.at));
        found.code != "compiler.err.doesnt.exist" || code.word(first) != "import"
    });
    let slips = syntax::slips(&code, diagnostics);
    let leaders = folding::leaders(&code, diagnostics, &slips);
    for (index, leader) in leaders.into_iter().enumerate() {
        if let Some(leader) = leader {
            diagnostics[index].follows = Some(diagnostics[leader].at);
            continue;
        }
        let diagnostic = &mut diagnostics[index];
        let mut facts = facts::of(&code, diagnostic, circumstances);
        let cause = match (slips.get(&index), Unknown::of(&code, diagnostic)) {
            (Some(slip), _) => slip.describe(&code, &mut facts),
            (None, Some(unknown)) => unknown.describe(&mut facts),
            (None, None) => None,
        };
        let cause = cause.map(|byte| code.index.position(byte));
        diagnostic.cause = cause.filter(|cause| cause.line != diagnostic.at.line);
        diagnostic.explanation = TABLE.explain_error(&facts);
    }
}

/// Explains an exception. `called` is the class and the method of the library that the user's line
/// had called, if it was thrown in there.
pub fn exception(class: &str, message: &str, called: Option<(&str, &str)>) -> Option<String> {
    let mut facts =
        Facts::from([("class".into(), class.into()), ("message".into(), message.into())]);
    if let Some((class, method)) = called {
        facts.insert("receiver".into(), table::simple_name(class).into());
        facts.insert("called".into(), method.into());
    }
    TABLE.explain_exception(&facts)
}
