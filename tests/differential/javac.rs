//! Compiles a program with the real `javac`, after filing its sources where `javac` wants them.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::behaviour::{Build, End, ErrorPlace};
use crate::bounded::{self, PATIENCE};
use crate::collection::{self, Program, files, has_extension, lossy_text, stem};
use crate::outline::Outline;

/// Makes one of the JDK's tools start sooner.
pub const CHEAP_JVM: [&str; 3] =
    ["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"];

/// The sources that a program can refer to, by their place in a tree that `javac` accepts.
struct Tree {
    focus: PathBuf,
    sources: BTreeMap<PathBuf, Filed>,
}

struct Filed {
    /// From the project's folder.
    original: PathBuf,
    outline: Outline,
}

/// Compiles `program` into `classes`, using `stage` for its renamed sources.
pub fn compile(jdk: &Path, program: &Program, stage: &Path, classes: &Path) -> Result<Build> {
    let tree = Tree::file(program, stage)?;
    let mut named = vec![&tree.focus];
    named.extend(program.outline.loaded_by_name.iter().filter_map(|class| tree.declaring(class)));
    loop {
        collection::empty_folder(classes)?;
        let mut javac = Command::new(jdk.join("bin/javac"));
        javac.args(CHEAP_JVM);
        javac.args(["-g", "-proc:none", "-encoding", "UTF-8", "-XDrawDiagnostics"]);
        javac.args(["-Xprefer:source", "-sourcepath", ".", "-d"]).arg(classes);
        javac.arg("-cp").arg(class_path(program, &program.project, classes)?);
        javac.args(named.iter().map(|path| Path::new(".").join(path)));
        let run = bounded::run(&mut javac, stage, b"", PATIENCE)?;
        if run.stderr.contains("compiler.err.unmappable.char") {
            return Ok(Build::Undecodable);
        } else if run.end == End::Status(0) {
            return Ok(Build::Compiled);
        }
        // A class inside a neighbour of another name is found only once that file is named.
        let unresolved = run.stderr.lines().filter(|line| line.contains("err.cant.resolve"));
        let mut neighbours = unresolved.filter_map(|line| tree.declaring(line.split(", ").nth(1)?));
        if let Some(neighbour) = neighbours.find(|path| !named.contains(path)) {
            named.push(neighbour);
            continue;
        }
        let mut errors: Vec<_> =
            run.stderr.lines().filter_map(|line| tree.error(program, line)).collect();
        ensure!(!errors.is_empty(), "javac ended with {:?}: {}", run.end, run.stderr);
        errors.sort();
        return Ok(Build::Errors(errors));
    }
}

/// `classes`, then the folders and jars of the copy of `program` that is in `project`.
pub fn class_path(program: &Program, project: &Path, classes: &Path) -> Result<OsString> {
    let root = project.join(&program.source_root);
    let mut entries = vec![classes.to_owned(), root, project.join("src/main/resources")];
    let jars = files(project)?.into_iter().filter(|file| has_extension(file, "jar"));
    entries.extend(jars.filter(|jar| jar.starts_with("lib")).map(|jar| project.join(jar)));
    Ok(env::join_paths(entries)?)
}

impl Tree {
    /// Copies each source to the folder of its package, named after its public class.
    fn file(program: &Program, stage: &Path) -> Result<Self> {
        let mut candidates = Vec::new();
        for original in files(&program.project)? {
            if !has_extension(&original, "java") {
                continue;
            }
            let outline = Outline::of(&lossy_text(&program.project.join(&original))?);
            let package: PathBuf = outline.package.iter().collect();
            let place = package.join(outline.public.clone().unwrap_or(stem(&original)) + ".java");
            let home = program.source_root.join(&package);
            if [program.file.parent(), Some(&home)].contains(&original.parent()) {
                // Of two that want one place, the program wins, and then the well-named one.
                let rank = (original != program.file, original.file_name() != place.file_name());
                candidates.push((rank, place, Filed { original, outline }));
            }
        }
        candidates.sort_by_key(|(rank, ..)| *rank);
        let mut tree = Self { focus: candidates[0].1.clone(), sources: BTreeMap::new() };
        for (_, place, filed) in candidates {
            tree.sources.entry(place).or_insert(filed);
        }
        collection::empty_folder(stage)?;
        for (place, filed) in &tree.sources {
            let bytes = fs::read(program.project.join(&filed.original))?;
            // jlive takes a byte order mark and a shebang line, and `javac` takes neither.
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            let commented = bytes.strip_prefix(b"#!").map(|rest| [b"//", rest].concat());
            collection::write(&stage.join(place), commented.as_deref().unwrap_or(bytes))?;
        }
        Ok(tree)
    }

    /// The source in the program's package that declares `class`.
    fn declaring(&self, class: &str) -> Option<&PathBuf> {
        let mut beside = self.sources.iter().filter(|(at, _)| at.parent() == self.focus.parent());
        beside.find(|(_, filed)| filed.outline.classes.iter().any(|own| own == class)).map(|f| f.0)
    }

    /// Reads a line such as `A.java:3:9: compiler.err.expected: ';'`.
    fn error(&self, program: &Program, report: &str) -> Option<ErrorPlace> {
        let mut fields = report.split(':').map(str::trim);
        let (name, line, cells) = (fields.next()?, fields.next()?, fields.next()?);
        let code = fields.next().filter(|code| code.starts_with("compiler.err."))?.to_owned();
        let mut places = std::iter::once(&self.focus).chain(self.sources.keys());
        let file = self.sources[places.find(|place| place.ends_with(name))?].original.clone();
        let text = jlive::text::unix_lines(&lossy_text(&program.project.join(&file)).ok()?);
        let line: u32 = line.parse().ok()?;
        let text = text.trim_start_matches('\u{feff}').split('\n').nth(line as usize - 1)?;
        Some(ErrorPlace { file, line, column: characters(text, cells.parse().ok()?), code })
    }
}

/// The column in characters of one of `javac`'s, which counts UTF-16 units and expands tabs.
fn characters(line: &str, javac_column: usize) -> u32 {
    let mut next = 0;
    let before = line.chars().take_while(|c| {
        next = if *c == '\t' { next / 8 * 8 + 8 } else { next + c.len_utf16() };
        next < javac_column
    });
    before.count() as u32 + 1
}
