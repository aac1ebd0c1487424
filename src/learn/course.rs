//! A course and its exercises, as plain data.

use std::path::{Path, PathBuf};

use super::Check;
use crate::cases::Case;
use crate::text::tokens::code_tokens;

/// The file that a student writes each exercise in.
const SOURCE_FILE: &str = "Main.java";

#[derive(Debug)]
pub struct Course {
    /// Names the student's progress and the folder of their code, wherever the course is.
    pub id: String,
    pub title: String,
    /// In order, and never empty.
    pub exercises: Vec<Exercise>,
}

#[derive(Debug)]
pub struct Exercise {
    /// Its folder's name. Progress and code are kept under it, so the order is free to change.
    pub name: String,
    pub topic: String,
    pub title: String,
    /// Markdown, as each hint is.
    pub lesson: String,
    pub hints: Vec<String>,
    pub starter: String,
    pub solution: String,
    /// Pieces of Java that the student's code has to contain.
    pub uses: Vec<String>,
    /// Never empty.
    pub checks: Vec<Check>,
}

impl Exercise {
    /// The student's file, given the folder of their code for the course.
    pub fn file(&self, folder: &Path) -> PathBuf {
        folder.join(&self.name).join(SOURCE_FILE)
    }

    /// One for each check, to be run on [`Self::harness`].
    pub fn cases(&self) -> Vec<Case> {
        self.checks.iter().enumerate().map(|(number, check)| check.case(number)).collect()
    }

    /// What `source` still has to use: of `a or b`, the first. Comments, strings and imports do not
    /// count.
    pub fn unused(&self, source: &str) -> Option<&str> {
        let texts = |java| code_tokens(java).map(|token| token.text).collect::<Vec<_>>();
        let source = texts(source);
        let code = source.split_inclusive(|text| *text == ";").filter(|it| it[0] != "import");
        let code = code.collect::<Vec<_>>().concat();
        let is_used = |wanted| {
            let wanted = texts(wanted);
            wanted.is_empty() || code.windows(wanted.len()).any(|run| run == wanted)
        };
        self.uses.iter().find(|ways| !ways.split(" or ").any(is_used))?.split(" or ").next()
    }

    /// Whether one fixed text would pass every check.
    pub fn expects_one_text(&self) -> bool {
        self.checks.array_windows().all(|[a, b]| a.expected().trim() == b.expected().trim())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_counts_as_a_use() {
        let course = Course::built_in().unwrap();
        let lambdas = course.exercises.iter().find(|exercise| exercise.name == "lambdas").unwrap();
        assert_eq!(lambdas.unused("// n -> n\nString s = \"->\";"), Some("->"));
        assert_eq!(lambdas.unused("return n->n > limit;"), None);
        let streams = course.exercises.iter().find(|exercise| exercise.name == "streams").unwrap();
        assert_eq!(streams.unused("import java.util.stream.*; class Main {}"), Some("stream"));
        assert_eq!(streams.unused("import java.util.stream.*; IntStream.of(1);"), None);
    }

    /// At 80 columns the editor has room for 43 characters of code.
    #[test]
    fn our_exercises_are_complete_and_fit_a_small_terminal() {
        let course = Course::built_in().unwrap();
        assert!(course.exercises.len() >= 30);
        for exercise in course.exercises {
            let Exercise { name, starter, solution, checks, hints, .. } = &exercise;
            assert!(checks.len() >= 3 && !exercise.expects_one_text(), "{name}: its checks");
            assert!(hints.len() >= 2 && exercise.lesson.contains("## Your task"), "{name}");
            let wide = starter.lines().chain(solution.lines()).find(|line| line.len() > 43);
            assert_eq!(wide, None, "{name}");
        }
    }
}
