//! What can be asked about a place in a program, and the answers.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Diagnostic, Fix, Snapshot};
use crate::text::{Position, TextEdit};

/// A question about the place `at` in the focus of `snapshot`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub snapshot: Snapshot,
    pub at: Position,
    pub ask: Ask,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ask {
    /// All that can stand where the word at the cursor is, whatever has been typed of it.
    Completions,
    /// The methods that the call around the cursor may mean.
    Signatures,
    /// The declaration and documentation of the name at the cursor.
    Description,
    Definition,
    /// Give the name at the cursor this new spelling.
    Rename(String),
    /// The fixes for the compile error that is at this place, or has its cause there.
    Fixes,
    /// The fixes for every diagnostic of the program, wherever the cursor is.
    AllFixes,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Help {
    Completions(Completions),
    Signatures(Signatures),
    Description(Description),
    Definition(Definition),
    Rename(Rename),
    /// The likeliest first.
    Fixes(Vec<Fix>),
    /// The program's diagnostics, with their fixes.
    AllFixes(Vec<Diagnostic>),
    /// There is nothing to say at that place.
    Nothing,
    /// Why it cannot be done, in words for the user.
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completions {
    /// Where the word that they replace starts. They hold for any word that starts there.
    pub start: Position,
    pub site: Site,
    /// In no order.
    pub items: Vec<Completion>,
}

/// What kind of place is being completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Site {
    /// The start of a statement.
    Statement,
    /// The start of a declaration in a class.
    Member,
    /// The start of a declaration in no class.
    TopLevel,
    /// After a dot or `::`, or in an import.
    Qualified,
    /// Within an expression or a type.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// What is matched, and inserted.
    pub name: String,
    pub kind: NameKind,
    /// Where the name is to be called, its parameters, as in `int index, String element`.
    pub parameters: Option<String>,
    /// A variable's type, a method's result, or a class's package.
    pub detail: String,
    /// The class to import when this is chosen: see [`super::import_edit`].
    pub import: Option<String>,
    pub nearness: Nearness,
    /// It has the type that the place needs.
    pub fits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NameKind {
    /// A local or a parameter.
    Variable,
    Field,
    /// A constant of an enum, or a field that is static and final.
    Constant,
    Method,
    /// A class, a record or a type variable.
    Class,
    Interface,
    Enum,
    Package,
    Keyword,
    /// A short name for a whole statement or method. The IDE adds these itself.
    Template,
}

/// How near to the cursor a name is declared, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Nearness {
    Local,
    /// In the class at hand, or in one around it.
    Own,
    Inherited,
    /// A keyword, or a class of the program, or one that is imported by name.
    Program,
    /// A class that needs no import here.
    Visible,
    /// A class that needs an import.
    Library,
    /// A member of `Object`, or something deprecated or seldom wanted.
    Remote,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signatures {
    /// The call's opening bracket.
    pub open: Position,
    /// Never empty. Those with the fewest parameters come first.
    pub overloads: Vec<Signature>,
    /// The overload that best fits the arguments so far.
    pub best: usize,
    /// The argument that the cursor is in, from 0.
    pub argument: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    /// Each as in `int index`, or only the type where the name is not known.
    pub parameters: Vec<String>,
    /// Empty for a constructor.
    pub result: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    /// As in `String get(int index)`, with the types that it has at this place.
    pub declaration: String,
    /// The class or the package that it is in. Empty for a local.
    pub owner: String,
    /// Its Javadoc as plain text, not wrapped. Empty if there is none.
    pub documentation: String,
}

/// Where a name is declared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    pub file: PathBuf,
    pub at: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rename {
    pub old_name: String,
    pub files: Vec<FileEdits>,
    /// A file that is named after the renamed class, and the name that it now needs.
    pub moved: Option<(PathBuf, PathBuf)>,
}

/// Changes to one file. They are in order, do not overlap, and all count in `before`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEdits {
    pub file: PathBuf,
    /// The text that they were made for.
    pub before: Arc<str>,
    pub edits: Vec<TextEdit>,
}

impl Completion {
    /// A name of the program that is not called, with nothing more to say about it.
    pub fn plain(name: &str, kind: NameKind) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            parameters: None,
            detail: String::new(),
            import: None,
            nearness: Nearness::Program,
            fits: false,
        }
    }
}

impl Signature {
    /// The parameter that takes this argument.
    pub fn parameter_for(&self, argument: usize) -> Option<usize> {
        let last = self.parameters.len().checked_sub(1)?;
        (argument <= last || self.parameters[last].contains("...")).then(|| argument.min(last))
    }
}
