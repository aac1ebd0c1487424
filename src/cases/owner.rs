//! Decides which of a folder's programs a case belongs to.

use std::cell::OnceCell;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::program::Source;
use crate::sys;
use crate::text::MAX_SOURCE_BYTES;
use crate::text::tokens::code_tokens;

/// The sources in a program's folder.
pub struct Neighbours<'a> {
    program: &'a Path,
    /// Each with whether it is a program, once that has mattered.
    others: Vec<(PathBuf, OnceCell<bool>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Program,
    Another,
    Unnamed,
}

/// The program that gets the cases that are named after none.
const DEFAULT_PROGRAM: &str = "Main";
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

impl<'a> Neighbours<'a> {
    pub fn of(program: &'a Path, checker: Option<&Path>) -> Self {
        let entries = program.parent().and_then(|folder| fs::read_dir(folder).ok());
        let checker = checker.and_then(|checker| checker.canonicalize().ok());
        let is_other = |file: &PathBuf| {
            Source::is_java(file) && file != program && Some(file) != checker.as_ref()
        };
        let files = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        Self {
            program,
            others: files.filter(is_other).map(|file| (file, OnceCell::new())).collect(),
        }
    }

    /// The program that a file or a folder is named after. `A1.in` is `A1.java`'s, if there is one,
    /// and otherwise `A.java`'s.
    pub fn owner(&self, name: &str) -> Owner {
        let length = |source: &Path| after(name, stem(source)).map(|_| stem(source).len());
        let other = self.programs(|other| length(other).is_some()).filter_map(length).max();
        match length(self.program) {
            None if other.is_none() => Owner::Unnamed,
            own if own >= other => Owner::Program,
            _ => Owner::Another,
        }
    }

    /// `name` without the program's own, if anything is left of it then.
    pub fn shorten<'n>(&self, name: &'n str) -> &'n str {
        let rest = after(name, stem(self.program)).unwrap_or(name).trim_start_matches(SEPARATORS);
        if rest.is_empty() { name } else { rest }
    }

    /// Another program, which the cases that are named after none may as well be meant for.
    pub fn rival(&self) -> Option<&Path> {
        self.programs(|_| stem(self.program) != DEFAULT_PROGRAM).next()
    }

    /// The other programs. Only the sources that are `wanted` are read.
    fn programs(&self, wanted: impl Fn(&Path) -> bool) -> impl Iterator<Item = &Path> {
        let others = self.others.iter().map(|(other, known)| (other.as_path(), known));
        others
            .filter(move |(other, known)| wanted(other) && *known.get_or_init(|| is_program(other)))
            .map(|(other, _)| other)
    }
}

pub fn stem(source: &Path) -> &str {
    source.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// What follows `stem` in `name`, if that starts with it as a whole word or number.
fn after<'n>(name: &'n str, stem: &str) -> Option<&'n str> {
    let (start, rest) = name.split_at_checked(stem.len())?;
    let ends_in_digit = stem.ends_with(|c: char| c.is_ascii_digit());
    let goes_on = rest.starts_with(|c: char| c.is_alphabetic() || ends_in_digit && c.is_numeric());
    (start.eq_ignore_ascii_case(stem) && !goes_on).then_some(rest)
}

fn is_program(source: &Path) -> bool {
    let mut bytes = Vec::new();
    // One that cannot be read cannot be run either.
    let _ = sys::files::open(source)
        .and_then(|file| file.take(MAX_SOURCE_BYTES as u64).read_to_end(&mut bytes));
    let text = String::from_utf8_lossy(&bytes);
    let tokens: Vec<_> = code_tokens(&text).map(|token| token.text).collect();
    Source::is_snippet(source) || tokens.windows(3).any(|three| three == ["void", "main", "("])
}
