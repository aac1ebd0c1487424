//! Renames a name wherever the program uses it, unless that would change what any name means.
//!
//! javac resolves each use of the old and the new name before the change and after it. The uses
//! must fall into the same groups both times, and there must be no new error.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Context;
use jni::Env;

use super::Assistant;
use super::cursor::Cursor;
use super::query::{Answer, Query, byte_of, java_byte, text_byte};
use crate::program::{FileEdits, Help, Rename, Snapshot};
use crate::text::tokens::code_tokens;
use crate::text::{LineIndex, Position, TextEdit};
use crate::worker::compiler::sources::stem;
use crate::worker::compiler::users::dependants;

/// Every use of two names, by file and by byte of its Java.
struct Survey {
    uses: BTreeMap<(PathBuf, usize), Use>,
    answer: Answer,
}

#[derive(Clone)]
struct Use {
    /// Uses that must be spelt alike have the same, such as a method and those that override it.
    family: String,
    /// One of the words that `Families.reach` gives.
    reach: String,
    declares: bool,
}

/// Why a name cannot be changed.
type Refusal = String;

impl Assistant {
    pub(super) fn rename(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        at: Position,
        new: &str,
    ) -> anyhow::Result<Help> {
        Ok(self.try_rename(env, snapshot, at, new)?.map_or_else(Help::Refused, Help::Rename))
    }

    fn try_rename(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        at: Position,
        new: &str,
    ) -> anyhow::Result<Result<Rename, Refusal>> {
        let cursor = Cursor::new(snapshot, at).context("the file is not open")?;
        let old = &cursor.text[cursor.word.clone()];
        let mut files = Vec::new();
        let (before, target) = loop {
            let survey = self.survey(env, snapshot, &files, [old, new])?;
            let target = match survey.target(&snapshot.focus, &cursor, new) {
                Ok(target) => target,
                Err(refusal) => return Ok(Err(refusal)),
            };
            // A file that joins may show that the name belongs to a further class too.
            let mut wider: BTreeSet<_> = files.iter().cloned().collect();
            if target.reach != "private" {
                wider.extend(self.possible_users(snapshot, &survey, &target, old));
            }
            if wider.len() == files.len() {
                break (survey, target);
            }
            files = wider.into_iter().collect();
        };
        let rename = match before.rename(&target, old, new) {
            Ok(rename) => rename,
            Err(refusal) => return Ok(Err(refusal)),
        };
        // A renamed class is no longer found by the name of its file.
        let files: Vec<_> = before.answer.units.keys().cloned().collect();
        let after = self.survey(env, &renamed(snapshot, &rename), &files, [old, new])?;
        Ok(match before.change(&after, new) {
            Some(change) => Err(format!("{old} cannot become {new}: {change}")),
            None => Ok(rename),
        })
    }

    fn survey(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        also: &[PathBuf],
        names: [&str; 2],
    ) -> anyhow::Result<Survey> {
        let text = snapshot.text_of(&snapshot.focus).context("the file is not open")?;
        let focus = self.unit(env, snapshot, text.clone())?;
        let query = Query { kind: "uses", focus, places: &[], words: &names, also };
        let answer = self.query(env, snapshot, &query)?;
        let mut uses = BTreeMap::new();
        for (path, unit) in &answer.units {
            let java = unit.java();
            let index = LineIndex::new(&java);
            for [file, offset, family, reach, declares] in answer.records("use") {
                if Path::new(file) == path {
                    let (family, reach) = (family.to_owned(), reach.to_owned());
                    let found = Use { family, reach, declares: declares == "true" };
                    uses.insert((path.clone(), byte_of(&index, offset)?), found);
                }
            }
        }
        Ok(Survey { uses, answer })
    }

    /// The sources that have the word `name` and depend on one that declares `target`.
    fn possible_users(
        &mut self,
        snapshot: &Snapshot,
        survey: &Survey,
        target: &Use,
        name: &str,
    ) -> Vec<PathBuf> {
        let (mut sources, _) = self.compiler.sources(snapshot, &snapshot.focus);
        let declaring = survey.family(target).filter(|(_, found)| found.declares);
        let mut files = Vec::new();
        for home in declaring.map(|((file, _), _)| file).collect::<BTreeSet<_>>() {
            let outline = &sources.neighbour(home).outline;
            files.extend(dependants(&mut sources, home, outline).into_iter().map(|it| it.path));
        }
        files.retain(|file| sources.neighbour(file).words.contains(name));
        self.compiler.disk = Some(sources.disk);
        files
    }
}

impl Survey {
    /// The use at the cursor, if it can be given the name `new`.
    fn target(&self, focus: &Path, cursor: &Cursor, new: &str) -> Result<Use, Refusal> {
        let old = &cursor.text[cursor.word.clone()];
        let byte = self.answer.units.get(focus).and_then(|it| java_byte(it, cursor.word.start));
        let target = byte.and_then(|byte| self.uses.get(&(focus.to_owned(), byte)));
        let Some(target) = target.filter(|_| !matches!(old, "" | "this" | "super" | "class"))
        else {
            return Err("There is no name at the cursor that javac knows".into());
        };
        match &target.reach[..] {
            _ if self.answer.field("valid") != Some("true") => {
                Err(format!("\"{new}\" is not a name that Java allows"))
            }
            _ if old == new => Err(format!("It is already called {new}")),
            "entry" => Err("main is where the program starts, and needs that name".into()),
            "package" => Err(format!("{old} is a package, whose folders would have to move")),
            reach if reach == "library" || !self.family(target).any(|(_, it)| it.declares) => {
                Err(format!("{old} gets its name from the JDK or a library"))
            }
            _ => Ok(target.clone()),
        }
    }

    fn family(&self, target: &Use) -> impl Iterator<Item = (&(PathBuf, usize), &Use)> {
        self.uses.iter().filter(|(_, found)| found.family == target.family)
    }

    fn rename(&self, target: &Use, old: &str, new: &str) -> Result<Rename, Refusal> {
        let mut rename = Rename { old_name: old.to_owned(), files: Vec::new(), moved: None };
        for (file, unit) in &self.answer.units {
            let own: Vec<_> = self.family(target).filter(|((path, _), _)| path == file).collect();
            if target.reach == "private" && own.is_empty() {
                continue;
            }
            let (java, index) = (unit.java(), LineIndex::new(&unit.text));
            let mut words = code_tokens(&java).filter(|token| token.text == old);
            if let Some(lost) = words.find(|it| !self.uses.contains_key(&(file.clone(), it.start)))
            {
                let (line, file) =
                    (index.position(text_byte(unit, lost.start)).line, name_of(file));
                return Err(format!(
                    "javac cannot tell what {old} means on line {line} of {file}; fix that first"
                ));
            }
            // Wrapping a snippet reorders its text, and copies some of it.
            let bytes: BTreeSet<_> = own.iter().map(|((_, at), _)| text_byte(unit, *at)).collect();
            if !bytes.iter().all(|&byte| unit.text[byte..].starts_with(old)) {
                return Err(format!("{old} is not declared in this snippet"));
            }
            let edit = |byte: usize| TextEdit {
                start: index.position(byte),
                end: index.position(byte + old.len()),
                text: new.to_owned(),
            };
            if !bytes.is_empty() {
                let edits = bytes.into_iter().map(edit).collect();
                rename.files.push(FileEdits {
                    file: file.clone(),
                    before: unit.text.clone(),
                    edits,
                });
            }
            if target.reach == "top" && stem(file) == old && own.iter().any(|(_, it)| it.declares) {
                let moved = file.with_file_name(new).with_extension("java");
                if moved.exists() {
                    return Err(format!("There is already a file {}", name_of(&moved)));
                }
                rename.moved = Some((file.clone(), moved));
            }
        }
        Ok(rename)
    }

    /// What the renaming that led to `after` has broken, if anything.
    fn change(&self, after: &Self, new: &str) -> Option<String> {
        let mut known: Vec<_> = self.answer.errors.iter().map(|error| &error.code).collect();
        for error in &after.answer.errors {
            match known.iter().position(|code| **code == error.code) {
                Some(index) => drop(known.swap_remove(index)),
                None => return error.message.lines().next().map(String::from),
            }
        }
        let (groups, new_groups) = (self.groups(), after.groups());
        let changed = groups.iter().zip(&new_groups).position(|(before, after)| before != after);
        if changed.is_none() && groups.len() == new_groups.len() {
            return None;
        }
        let place = changed.and_then(|index| {
            let (file, byte) = after.uses.keys().nth(index)?;
            let unit = after.answer.units.get(file)?;
            let line = LineIndex::new(&unit.text).position(text_byte(unit, *byte)).line;
            Some(format!(" on line {line} of {}", name_of(file)))
        });
        Some(format!("it would be confused with another {new}{}", place.unwrap_or_default()))
    }

    /// For each use, the first that is of its family, and whether that is a library's.
    fn groups(&self) -> Vec<(usize, bool)> {
        let mut firsts = HashMap::new();
        let uses = self.uses.values().enumerate();
        uses.map(|(index, it)| (*firsts.entry(&it.family).or_insert(index), it.reach == "library"))
            .collect()
    }
}

fn renamed(snapshot: &Snapshot, rename: &Rename) -> Snapshot {
    let mut renamed = snapshot.clone();
    for FileEdits { file, before, edits } in &rename.files {
        renamed.put(file, TextEdit::apply(before, edits).into());
    }
    renamed
}

fn name_of(file: &Path) -> impl std::fmt::Display {
    file.file_name().unwrap_or_default().display()
}
