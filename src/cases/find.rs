//! Finds a program's cases, in the layouts that people already have.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use walkdir::WalkDir;

use super::CaseFiles;
use super::files::Naming;
use super::owner::{Neighbours, Owner, stem};

pub struct Finder<'a> {
    folder: &'a Path,
    neighbours: Neighbours<'a>,
}

#[derive(Debug, Default)]
pub struct Found {
    /// In the order in which people count.
    pub cases: Vec<CaseFiles>,
    /// The program's inputs that have no answer.
    unanswered: Vec<PathBuf>,
    /// An input that is named after no program, and another program that it may be meant for.
    disputed: Option<(PathBuf, PathBuf)>,
}

impl Found {
    /// Says of each input of `program` that has no answer that it is left out.
    pub fn why_unanswered(&self, program: &Path) -> impl Iterator<Item = String> {
        self.unanswered.iter().map(move |input| {
            format!("{} is left out, as it has no answer beside it", beside(program, input))
        })
    }

    /// Says which cases may not be those of `program`, and how to make them so.
    pub fn why_disputed(&self, program: &Path) -> Option<String> {
        let (input, rival) = self.disputed.as_ref()?;
        let [input, rival] = [input, rival].map(|file| beside(program, file));
        Some(format!(
            "cases such as {input} are left out, as they may be meant for {rival}; name them as \
             in {}.1.in",
            stem(program)
        ))
    }
}

fn beside(program: &Path, file: &Path) -> String {
    file.strip_prefix(program.parent().unwrap_or(program)).unwrap_or(file).display().to_string()
}

struct Candidate {
    name: String,
    input: PathBuf,
    owner: Owner,
}

/// The folders beside a program that hold its cases, and how deep those may be in them.
const FOLDERS: [&str; 4] = ["tests", "test", "samples", "data"];
const DEPTH: usize = 3;
/// Words before `input0.txt` that tell no case from another.
const NEUTRAL: [&str; 5] = ["", "sample", "test", "example", "case"];

impl<'a> Finder<'a> {
    /// `program` is absolute. A `checker` beside it is not taken for another program.
    pub fn new(program: &'a Path, checker: Option<&Path>) -> Self {
        let folder = program.parent().unwrap_or(program);
        Self { folder, neighbours: Neighbours::of(program, checker) }
    }

    /// The cases beside the program, and in the usual folders there.
    pub fn around(&self) -> Found {
        let mut candidates = self.search(self.folder, 1);
        for name in FOLDERS {
            candidates.extend(self.search(&self.folder.join(name), DEPTH));
        }
        let unnamed = candidates.iter().find(|candidate| candidate.owner == Owner::Unnamed);
        let disputed = unnamed
            .and_then(|unnamed| Some((unnamed.input.clone(), self.neighbours.rival()?.to_owned())));
        candidates.retain(|candidate| match candidate.owner {
            Owner::Unnamed => disputed.is_none(),
            owner => owner == Owner::Program,
        });
        Found { disputed, ..self.pair(candidates) }
    }

    /// The cases that `paths` name: each a folder, an input or an answer.
    pub fn at(&self, paths: &[PathBuf]) -> anyhow::Result<Found> {
        let mut candidates = Vec::new();
        for path in paths {
            let shown = path.display();
            if path.metadata().with_context(|| format!("cannot read {shown}"))?.is_dir() {
                let mut within = self.search(path, usize::MAX);
                // A folder of nothing but another program's cases is meant all the same.
                if within.iter().any(|candidate| candidate.owner != Owner::Another) {
                    within.retain(|candidate| candidate.owner != Owner::Another);
                }
                if within.is_empty() {
                    bail!("there is no case in {shown}");
                }
                candidates.extend(within);
                continue;
            }
            let Some(naming) = Naming::of_input(path).or(Naming::of_answer(path)) else {
                bail!("{shown} is not named as a case is, such as 1.in or Main_input0.txt");
            };
            let input = path.with_file_name(naming.input());
            if answer_of(&input).is_none() {
                bail!("{shown} has no answer: write it in {}", naming.answers().join(" or "));
            }
            candidates.extend(self.candidate(input, path.parent().unwrap_or(path)));
        }
        Ok(self.pair(candidates))
    }

    fn search(&self, root: &Path, depth: usize) -> Vec<Candidate> {
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let entries = WalkDir::new(root).max_depth(depth).into_iter().filter_entry(is_shown);
        let candidates = entries.flatten().filter_map(|it| self.candidate(it.into_path(), root));
        let mut candidates: Vec<_> = candidates.filter(|it| it.input.is_file()).collect();
        candidates.sort_by_cached_key(|it| (counting_order(&it.name), it.input.clone()));
        candidates
    }

    fn candidate(&self, input: PathBuf, root: &Path) -> Option<Candidate> {
        let (name, owner) = match Naming::of_input(&input)? {
            Naming::Extension { stem } => {
                (self.neighbours.shorten(stem).to_owned(), self.neighbours.owner(stem))
            }
            Naming::Word { prefix, number } => {
                let word = prefix.trim_end_matches(['_', '-', '.']);
                let number = number.trim_start_matches(['_', '-', '.']);
                let is_neutral = NEUTRAL.contains(&word.to_lowercase().as_str());
                match self.neighbours.owner(prefix) {
                    Owner::Unnamed if !is_neutral => {
                        let is_foreign = self.neighbours.has_foreign(word);
                        let owner = if is_foreign { Owner::Another } else { Owner::Unnamed };
                        (format!("{prefix}{number}"), owner)
                    }
                    owner => (number.to_owned(), owner),
                }
            }
        };
        let folders = input.parent()?.strip_prefix(root).ok()?.iter();
        let folders = folders.map(|folder| folder.to_string_lossy());
        let folders: Vec<_> = folders.map(|name| (self.neighbours.owner(&name), name)).collect();
        let mut owners = folders.iter().map(|(owner, _)| *owner);
        let owner = owners.find(|owner| *owner != Owner::Unnamed).unwrap_or(owner);
        let parts = folders.iter().filter(|(owner, _)| *owner != Owner::Program);
        let name = parts.map(|(_, name)| &**name).chain([&*name]).collect::<Vec<_>>().join("/");
        Some(Candidate { name, input, owner })
    }

    /// Gives each input its answer, and a name that no other has.
    fn pair(&self, mut candidates: Vec<Candidate>) -> Found {
        let mut seen = HashSet::new();
        candidates.retain(|candidate| seen.insert(std::path::absolute(&candidate.input).ok()));
        let mut found = Found::default();
        for Candidate { name, input, .. } in candidates {
            match answer_of(&input) {
                Some(answer) => found.cases.push(CaseFiles { name, input, answer }),
                None => found.unanswered.push(input),
            }
        }
        let mut uses = HashMap::<_, usize>::new();
        found.cases.iter().for_each(|case| *uses.entry(case.name.clone()).or_default() += 1);
        for case in found.cases.iter_mut().filter(|case| uses[&case.name] > 1) {
            let path = case.input.strip_prefix(self.folder).unwrap_or(&case.input);
            case.name = path.with_extension("").display().to_string();
        }
        found
    }
}

fn answer_of(input: &Path) -> Option<PathBuf> {
    let names = Naming::of_input(input)?.answers();
    names.into_iter().map(|name| input.with_file_name(name)).find(|answer| answer.is_file())
}

/// A key by which `2` comes before `10`.
fn counting_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        let digits: Vec<_> = run.iter().copied().skip_while(|&byte| byte == b'0').collect();
        (if run[0].is_ascii_digit() { digits.len() } else { usize::MAX }, digits)
    };
    runs.map(key).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::cases::Case;

    /// A folder with these files, and the answer of each input. A source whose name ends in
    /// `Helper` has no `main`, and `Empty.java` has nothing.
    fn folder(files: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for file in files.split(' ').map(|name| folder.path().join(name)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            let text = match file.to_str().unwrap() {
                name if name.ends_with("Helper.java") => "class H {} // void main(",
                name if name.ends_with("Empty.java") => "",
                _ => "void main() {}",
            };
            fs::write(&file, text).unwrap();
            if let Some(naming) = Naming::of_input(&file) {
                fs::write(file.with_file_name(naming.answers().pop().unwrap()), "").unwrap();
            }
        }
        folder
    }

    fn cases(folder: &tempfile::TempDir, program: &str) -> Vec<CaseFiles> {
        Finder::new(&folder.path().join(program), None).around().cases
    }

    /// The names of the cases of the first of `files`.
    fn names(files: &str) -> String {
        let cases = cases(&folder(files), files.split(' ').next().unwrap());
        cases.into_iter().map(|case| case.name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_layout_is_found_in_counting_order() {
        assert_eq!(names("A.java 10.in 2.in 01.in AHelper.java"), "01 2 10");
        assert_eq!(names("A.java tests/1.in samples/b.in data/secret/3.in"), "1 b secret/3");
        assert_eq!(names("A.java A_input0.txt tests/input_1.txt input.txt output.txt"), "0 1");
        assert_eq!(names("A.java 1.in tests/1.in other/2.in tests/.3.in"), "1 tests/1");
    }

    #[test]
    fn a_case_belongs_to_the_program_that_it_is_named_after() {
        let files =
            "A.1.in a2.in A1.in A1-7.in B_input3.txt Gone_input4.txt tests/A/5.in tests/B/6.in";
        assert_eq!(names(&format!("A.java A1.java B.java {files}")), "1 2 5");
        assert_eq!(names(&format!("A1.java A.java B.java {files}")), "7 A1");
        assert_eq!(names(&format!("B.java A.java A1.java {files}")), "3 6");
        assert_eq!(names("Main.java AHelper.java 1.in ahelper2.in"), "1 ahelper2");
        assert_eq!(names("A.java Empty.java 1.in Empty2.in"), "1");
    }

    #[test]
    fn a_case_that_is_named_after_none_is_the_only_programs_or_mains() {
        assert_eq!(names("A.java B.java 1.in Apple.in"), "");
        assert_eq!(names("Main.java B.java 1.in"), "1");
        assert_eq!(names("B.java Main.java 1.in"), "");
    }

    #[test]
    fn a_word_before_input_names_a_program_only_if_there_is_one_in_some_language() {
        assert_eq!(names("Main.java 1.in big_input1.txt sample_input2.txt"), "1 2 big_1");
        assert_eq!(names("B.java A.cpp A_input0.txt B_input1.txt"), "1");
    }

    #[test]
    fn a_new_case_is_found_as_its_programs_last() {
        for (files, expected) in [
            ("A.java B.java", "tests/A.1.in"),
            ("A.java 9.in 10.ans", "11.in"),
            ("A.java B.java A_input0.txt", "A.1.in"),
        ] {
            let folder = folder(files);
            let (program, last) = (folder.path().join("A.java"), cases(&folder, "A.java").pop());
            let case = Case { input: b"1".to_vec().into(), ..Case::default() };
            let input = CaseFiles::create(&program, last.as_ref(), &case, None).unwrap();
            assert_eq!(input, folder.path().join(expected));
            assert_eq!(
                cases(&folder, "A.java").pop().unwrap().load(None).unwrap().input,
                case.input
            );
        }
    }
}
