//! What a call of javac amounts to: diagnostics, or a build with its entry and its behaviour.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use serde::Serialize;

use super::compile::Compiler;
use super::diagnostics;
use super::entry::Program;
use super::javac::Attempt;
use super::sources::Sources;
use crate::bytecode;
use crate::program::{Build, Diagnostic, Entry, Landmarks, Severity, Snapshot};
use crate::protocol::Compilation;
use crate::sys::limits;

impl Compiler {
    pub(super) fn conclude(
        &self,
        snapshot: &Snapshot,
        program: &Path,
        sources: &mut Sources,
        attempt: Attempt,
    ) -> anyhow::Result<Compilation> {
        let mut diagnostics =
            diagnostics::locate(&attempt.reported, sources, program, self.language);
        let has_errors = diagnostics.iter().any(|found| found.severity == Severity::Error);
        if let Some(crash) = attempt.crash.as_ref().filter(|_| !has_errors) {
            diagnostics.push(Diagnostic::of_file(
                program,
                "jlive.javac.failed",
                &crash_message(crash),
            ));
        }
        let mut compilation =
            Compilation::broken(program.to_owned(), diagnostics, sources.class_path.clone());
        let unreadable = sources.unreadable.iter().map(|(path, _)| path);
        compilation.sources = sources.read.keys().chain(unreadable).cloned().collect();
        if has_errors || attempt.crash.is_some() {
            return Ok(compilation);
        }
        let unit = sources.read.get(program).context("the program was not read")?;
        let mut classes = attempt.classes;
        classes.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some(snippet) = &unit.snippet {
            for class in classes.iter_mut().filter(|class| class.source == program) {
                bytecode::renumber(&mut class.bytes, |line| snippet.original_line(line))?;
            }
        }
        let compiled =
            Program { file: program, outline: &unit.outline, classes: &classes, rules: self.rules };
        let (entry, main) =
            match snapshot.main.as_ref().map(|name| (name, compiled.chosen_entry(name))) {
                Some((_, Some(chosen))) => chosen,
                // In the IDE, a choice that an edit has outdated must not stand in the way.
                Some((name, None)) if !snapshot.find_user => {
                    (Entry::Missing(format!("there is no class {name} with a main method")), None)
                }
                _ => compiled.entry(),
            };
        let landmarks =
            sources.read.iter().map(|(path, unit)| (path.clone(), unit.landmarks())).collect();
        let build =
            Arc::new(Build { classes, class_path: sources.class_path.clone(), main, landmarks });
        Ok(Compilation { entry, behaviour: behaviour(&build, sources)?, build, ..compilation })
    }
}

pub fn behaviour(build: &Build, sources: &mut Sources) -> anyhow::Result<[u8; 32]> {
    let names: Vec<_> = build.landmarks.values().map(Landmarks::names).collect();
    mixed(&bytecode::behaviour(&build.classes)?, (&build.main, sources.stamped_class_path(), names))
}

/// A hash that changes with either.
pub fn mixed(hash: &[u8; 32], more: impl Serialize) -> anyhow::Result<[u8; 32]> {
    Ok(blake3::keyed_hash(hash, &postcard::to_vec(&more)?).into())
}

fn crash_message(thrown: &str) -> String {
    match thrown.strip_prefix("java.lang.IllegalArgumentException: ") {
        Some(bad_option) => bad_option.trim_start_matches("error: ").to_owned(),
        None if thrown.contains("StackOverflowError") => {
            "this code is nested too deeply for javac".to_owned()
        }
        None if thrown.contains("OutOfMemoryError") => {
            limits::blame(format!("javac failed: {thrown}"))
        }
        None => format!("javac failed on this source: {thrown}"),
    }
}
