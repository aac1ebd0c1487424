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
    /// Each is read only once its kind matters.
    others: Vec<(PathBuf, OnceCell<Kind>)>,
    /// The programs in other languages, which contest tools give cases in the same way.
    foreign: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Program,
    Another,
    Unnamed,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Program,
    Helper,
    /// It may yet become either.
    Empty,
}

/// The program that gets the cases that are named after none.
const DEFAULT_PROGRAM: &str = "Main";
const OTHER_LANGUAGES: [&str; 9] = ["c", "cc", "cpp", "cs", "go", "js", "kt", "py", "rs"];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

impl<'a> Neighbours<'a> {
    pub fn of(program: &'a Path, checker: Option<&Path>) -> Self {
        let entries = program.parent().and_then(|folder| fs::read_dir(folder).ok());
        let checker = checker.and_then(|checker| checker.canonicalize().ok());
        let is_other = |file: &PathBuf| {
            Source::is_java(file) && file != program && Some(file) != checker.as_ref()
        };
        let is_foreign = |file: &PathBuf| {
            file.extension().is_some_and(|it| OTHER_LANGUAGES.iter().any(|other| it == *other))
        };
        let files = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let (foreign, files): (_, Vec<_>) = files.partition(is_foreign);
        let others = files.into_iter().filter(is_other).map(|file| (file, OnceCell::new()));
        Self { program, others: others.collect(), foreign }
    }

    pub fn has_foreign(&self, name: &str) -> bool {
        self.foreign.iter().any(|file| stem(file).eq_ignore_ascii_case(name))
    }

    /// The program that a file or a folder is named after. `A1.in` is `A1.java`'s, if there is one,
    /// and otherwise `A.java`'s.
    pub fn owner(&self, name: &str) -> Owner {
        let length = |source: &Path| after(name, stem(source)).map(|_| stem(source).len());
        let named = self.kinds(|other| length(other).is_some()).filter(|it| it.1 != Kind::Helper);
        let other = named.filter_map(|(other, _)| length(other)).max();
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
        let mut others = self.kinds(|_| stem(self.program) != DEFAULT_PROGRAM);
        others.find(|(_, kind)| *kind == Kind::Program).map(|(other, _)| other)
    }

    fn kinds(&self, wanted: impl Fn(&Path) -> bool) -> impl Iterator<Item = (&Path, Kind)> {
        let others = self.others.iter().filter(move |(other, _)| wanted(other));
        others.map(|(other, known)| (other.as_path(), *known.get_or_init(|| kind(other))))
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

fn kind(source: &Path) -> Kind {
    let mut bytes = Vec::new();
    // One that cannot be read cannot be run either.
    let _ = sys::files::open(source)
        .and_then(|file| file.take(MAX_SOURCE_BYTES as u64).read_to_end(&mut bytes));
    let text = String::from_utf8_lossy(&bytes);
    let tokens: Vec<_> = code_tokens(&text).map(|token| token.text).collect();
    let has_main = tokens.windows(3).any(|three| three == ["void", "main", "("]);
    match has_main || Source::is_snippet(source) {
        true => Kind::Program,
        false if tokens.is_empty() => Kind::Empty,
        false => Kind::Helper,
    }
}
