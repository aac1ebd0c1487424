//! The two files of a case: how they are named, read and made.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use encoding_rs::Encoding;

use super::{Case, owner};
use crate::config::{Outside, Workspace};
use crate::sys;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseFiles {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
}

/// A file's name, taken apart.
#[derive(Clone, Copy)]
pub(super) enum Naming<'a> {
    /// `1.in`, with `1.ans` or `1.out`.
    Extension { stem: &'a str },
    /// `Main_input0.txt`, with `Main_output0.txt`.
    Word { prefix: &'a str, number: &'a str },
}

impl CaseFiles {
    /// With a `workspace`, a file that is outside it is refused.
    pub fn load(&self, workspace: Option<&Workspace>) -> anyhow::Result<Case> {
        admit(workspace, [&self.input, &self.answer])?;
        let (input, answer) = (read(&self.input)?, read(&self.answer)?);
        Ok(Case { name: self.name.clone(), input, answer, arguments: Vec::new() })
    }

    /// Writes a new case for `program` beside the `last` that it has, or else in `tests`, and
    /// returns its input's file. No file is overwritten.
    pub fn create(
        program: &Path,
        last: Option<&Self>,
        case: &Case,
        workspace: Option<&Workspace>,
    ) -> anyhow::Result<PathBuf> {
        let tests = program.with_file_name("tests");
        let folder = last.and_then(|last| last.input.parent()).unwrap_or(&tests);
        let last_number = last.and_then(|last| last.name.parse::<u32>().ok());
        let is_bare = |last: &Self| last.input.file_stem().is_some_and(|stem| *stem == *last.name);
        let prefix = match last.is_some_and(is_bare) && last_number.is_some() {
            true => String::new(),
            false => format!("{}.", owner::stem(program)),
        };
        let files = |number: u64| {
            ["in", "ans", "out"].map(|end| folder.join(format!("{prefix}{number}.{end}")))
        };
        let is_free = |files: &[PathBuf; 3]| files.iter().all(|it| it.symlink_metadata().is_err());
        let numbers = last_number.map_or(1, |last| u64::from(last) + 1)..;
        let [input, answer, _] = numbers.map(files).find(is_free).unwrap_or_default();
        admit(workspace, [&input, &answer])?;
        for (file, text) in [(&input, &case.input), (&answer, &case.answer)] {
            let write = |()| File::create_new(file)?.write_all(text);
            fs::create_dir_all(folder)
                .and_then(write)
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(input)
    }
}

impl<'a> Naming<'a> {
    pub fn of_input(file: &'a Path) -> Option<Self> {
        Self::of(file, &[".in"], "input")
    }

    pub fn of_answer(file: &'a Path) -> Option<Self> {
        Self::of(file, &[".ans", ".out"], "output")
    }

    fn of(file: &'a Path, extensions: &[&str], word: &str) -> Option<Self> {
        let name = file.file_name()?.to_str()?;
        if let Some(stem) = extensions.iter().find_map(|extension| name.strip_suffix(extension)) {
            return Some(Self::Extension { stem });
        }
        // Without a number, `input.txt` and `output.txt` are more likely the program's own files.
        let (prefix, number) = name.strip_suffix(".txt")?.rsplit_once(word)?;
        number.ends_with(|c: char| c.is_ascii_digit()).then_some(Self::Word { prefix, number })
    }

    pub fn input(self) -> String {
        match self {
            Self::Extension { stem } => format!("{stem}.in"),
            Self::Word { prefix, number } => format!("{prefix}input{number}.txt"),
        }
    }

    /// The names that the answer may have, the likeliest first.
    pub fn answers(self) -> Vec<String> {
        match self {
            Self::Extension { stem } => vec![format!("{stem}.ans"), format!("{stem}.out")],
            Self::Word { prefix, number } => vec![format!("{prefix}output{number}.txt")],
        }
    }
}

fn admit(workspace: Option<&Workspace>, files: [&PathBuf; 2]) -> Result<(), Outside> {
    workspace.map_or(Ok(()), |workspace| files.iter().try_for_each(|file| workspace.admit(file)))
}

fn read(path: &Path) -> anyhow::Result<Arc<[u8]>> {
    let read = || {
        let (mut file, mut bytes) = (sys::files::open(path)?, Vec::new());
        ensure!(file.metadata()?.is_file(), "it is not a regular file");
        file.read_to_end(&mut bytes)?;
        // A mark that an editor has added is no part of the text. Without one, bytes stay as they are.
        Ok(match Encoding::for_bom(&bytes) {
            Some((encoding, _)) => encoding.decode(&bytes).0.as_bytes().into(),
            None => bytes.into(),
        })
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
