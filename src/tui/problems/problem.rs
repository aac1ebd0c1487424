//! One problem, and how a diagnostic is worded as one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::program::{Diagnostic, Severity};
use crate::text::Position;
use crate::tui::tone::{Note, Tone, count};

const UNKNOWN_NAMES: [&str; 2] = ["compiler.err.cant.resolve", "compiler.err.doesnt.exist"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub tone: Tone,
    pub site: Option<Site>,
    pub headline: String,
    pub details: String,
    /// The same in plain words.
    pub explanation: Option<String>,
    /// The site is where the slip is, and the headline was said of a later place.
    pub is_at_cause: bool,
    /// The errors that only follow from this one.
    pub folded: Vec<String>,
}

/// Where a problem is, and the text to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub file: PathBuf,
    pub at: Position,
    /// `None` where the problem is the whole line's.
    pub span: Option<(Position, Position)>,
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        // A missing import belongs at the start of a line that has nothing wrong with it.
        let is_unknown_name = UNKNOWN_NAMES.iter().any(|code| diagnostic.code.starts_with(code));
        let cause = diagnostic.cause.filter(|cause| !is_unknown_name || cause.column > 1);
        let Diagnostic { file, at, start, end, severity, message, explanation, .. } = diagnostic;
        let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut lines = message.lines().map(squeeze);
        let site = match cause {
            Some(cause) => Site { file, at: cause, span: Some((cause, cause)) },
            None => Site { file, at, span: Some((start, end)) },
        };
        let tone = if severity == Severity::Error { Tone::Error } else { Tone::Warning };
        let problem = Self::new(tone, Some(site), lines.next().unwrap_or_default());
        let noticed = cause.map(|_| format!("noticed at line {}", at.line));
        let details = noticed.into_iter().chain(lines).collect::<Vec<_>>().join(" · ");
        Self { details, explanation, is_at_cause: cause.is_some(), ..problem }
    }
}

impl Problem {
    pub fn new(tone: Tone, site: Option<Site>, headline: String) -> Self {
        let (details, folded) = Default::default();
        Self { tone, site, headline, details, explanation: None, is_at_cause: false, folded }
    }

    /// Words each diagnostic, but folds those that follow from another into that one.
    pub fn folding(diagnostics: Vec<Diagnostic>, word: impl Fn(Diagnostic) -> Self) -> Vec<Self> {
        let (mut problems, mut leaders) = (Vec::<Self>::new(), HashMap::new());
        for diagnostic in diagnostics {
            let Diagnostic { file, at, follows, message, .. } = &diagnostic;
            if let Some(&leader) = follows.and_then(|at| leaders.get(&(file.clone(), at))) {
                let Self { folded, .. } = &mut problems[leader];
                folded.push(format!(
                    "line {}: {}",
                    at.line,
                    message.lines().next().unwrap_or_default()
                ));
            } else {
                leaders.entry((file.clone(), *at)).or_insert(problems.len());
                problems.push(word(diagnostic));
            }
        }
        problems
    }

    /// Its line, if it is in `file`.
    pub fn line_in(&self, file: &Path) -> Option<u32> {
        self.site.as_ref().filter(|site| site.file == file).map(|site| site.at.line)
    }

    /// Follows the text of `file` to where it has moved.
    pub fn relocate(&mut self, file: &Path, follow: impl Fn(Position) -> Position) {
        if let Some(site) = self.site.as_mut().filter(|site| site.file == file) {
            site.at = follow(site.at);
            site.span = site.span.map(|(start, end)| (follow(start), follow(end)));
        }
    }

    /// What is said at the end of its line.
    pub fn remark(&self) -> &str {
        self.explanation.as_ref().filter(|_| self.is_at_cause).unwrap_or(&self.headline)
    }

    /// Empty if nothing is folded into it.
    pub fn folded_count(&self) -> String {
        match self.folded.len() {
            0 => String::new(),
            folded => format!("causes {}", count(folded, "more error")),
        }
    }

    /// All that is known of it, a paragraph to a note.
    pub fn in_full(&self) -> Vec<Note> {
        let mut notes = vec![self.tone.note(format!("{} {}", self.tone.sign(), self.headline))];
        notes.extend((!self.details.is_empty()).then(|| Tone::Quiet.note(&self.details)));
        notes.extend(self.explanation.iter().map(|words| Tone::Plain.note(words)));
        if !self.folded.is_empty() {
            notes.push(Tone::Quiet.note(format!("It most likely {}:", self.folded_count())));
            notes.extend(self.folded.iter().map(|error| Tone::Quiet.note(format!("  {error}"))));
        }
        notes
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let same_line = |site: &Site| other.line_in(&site.file) == Some(site.at.line);
        self.headline == other.headline && self.site.as_ref().is_some_and(same_line)
    }
}
