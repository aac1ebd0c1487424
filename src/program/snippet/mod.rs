//! Turns a script in jshell's dialect into one Java class, and maps positions back.
//!
//! Variables become static fields, methods and classes static members, and everything else goes
//! into `main` in order. Unlike jshell, a script compiles as a whole and ends at its first
//! uncaught exception.

mod command;
mod generate;
mod item;
mod locals;
mod mapped;
mod script;
mod split;
#[cfg(test)]
mod tests;
mod versions;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use self::command::Unfollowed;
use self::mapped::Mapped;
use self::script::Script;
use super::Diagnostic;
use crate::text::LineIndex;

/// A script as a compilation unit.
#[derive(Clone, Debug)]
pub struct Snippet {
    java: Mapped,
    untyped_vars: Vec<String>,
    /// The generated code that prints a final expression which may have no value.
    maybe_void: Range<usize>,
    unfollowed: Vec<Unfollowed>,
}

/// What the text alone does not tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hints {
    /// Print the value of a final expression that has no semicolon.
    pub print_value: bool,
    /// That expression has no value: see [`Snippet::blames_void`].
    pub last_is_void: bool,
    /// The types of [`Snippet::untyped_vars`], as javac prints them.
    pub var_types: BTreeMap<String, String>,
}

impl Snippet {
    /// The generated class, in the unnamed package. The name leaves `Snippet` to the user.
    pub const CLASS: &'static str = "Snippet_";

    /// Takes any text: what is wrong with it is left for javac to report.
    pub fn wrap(text: &str, hints: &Hints) -> Self {
        let script = Script::read(text);
        generate::snippet(&script, &split::items(&script), hints)
    }

    pub fn java(&self) -> &str {
        self.java.text()
    }

    /// One for each of jshell's commands that jlive does not follow. The script is in `file`.
    pub fn diagnostics(&self, file: &Path) -> Vec<Diagnostic> {
        let index = LineIndex::new(self.java.original());
        self.unfollowed.iter().map(|command| command.diagnostic(file, &index)).collect()
    }

    /// Where a byte of [`Self::java`] came from. Generated code maps to the text that it serves.
    pub fn original_byte(&self, generated_byte: usize) -> usize {
        self.java.original_byte(generated_byte)
    }

    /// Where a byte of the script first is in [`Self::java`], unless it was left out.
    pub fn generated_byte(&self, original_byte: usize) -> Option<usize> {
        self.java.generated_byte(original_byte)
    }

    /// The one line of the script that a line of [`Self::java`] came from. Both count from 1.
    pub fn original_line(&self, generated_line: u32) -> u32 {
        self.java.original_line(generated_line)
    }

    /// Top-level `var`s that have to be fields, as when a method mentions them. They are locals of
    /// `main`, by these names, until [`Hints::var_types`] has their types.
    pub fn untyped_vars(&self) -> &[String] {
        &self.untyped_vars
    }

    /// Whether an error here calls for another try with [`Hints::last_is_void`].
    pub fn blames_void(&self, generated_byte: usize) -> bool {
        self.maybe_void.contains(&generated_byte)
    }
}
