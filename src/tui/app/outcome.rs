//! Puts a run's end into words: below the output, and among the problems.

use super::App;
use super::runs::Run;
use crate::engine::RunKind;
use crate::program::{Ending, Outcome, Place, missing_file};
use crate::tui::action::Action;
use crate::tui::document::file_name;
use crate::tui::place::start_of_code;
use crate::tui::problems::{Problem, Site};
use crate::tui::tone::{Note, Tone};

impl App {
    /// Words the run on show, which waits or has ended.
    pub(super) fn describe_run(&mut self) {
        let Some(run) = &self.runs.run else { return };
        let mut notes: Vec<_> = run
            .missing_files
            .iter()
            .map(|(name, folder)| Tone::Warning.note(missing_file(name, folder)))
            .collect();
        let mut problem = None;
        let mut verdict = Tone::Accent.note("waiting for input");
        if let Some(finish) = &run.finish {
            verdict = finish.verdict();
            let place = finish.outcome.place.as_ref().map(|Place { file, line }| Place {
                file: file.clone(),
                line: run.moved.get(file, *line),
            });
            let cause = self.cause(run, &finish.outcome).map(|cause| verdict.tone.note(cause));
            // An exception's own trace is in the output already.
            if finish.outcome.ending != Ending::Threw {
                notes.extend(
                    cause
                        .as_ref()
                        .map(|cause| located(run, &finish.outcome, place.as_ref(), cause)),
                );
            }
            notes.extend(finish.failed_on().map(|index| self.replay_advice(index)));
            problem = cause.map(|cause| self.run_problem(cause, place, &finish.outcome));
        }
        self.output.set_notes(&notes);
        (self.runs.verdict, self.problems.of_run) = (verdict, problem);
    }

    /// What went wrong, if anything did.
    fn cause(&self, run: &Run, outcome: &Outcome) -> Option<String> {
        let (Outcome { ending, message, .. }, most) = (outcome, self.runs.most);
        let full_run = self.keymap.mention(Action::Run);
        // A policy's limit holds for a full run too.
        let is_lifted = match ending {
            Ending::Timeout => most.time.is_none(),
            Ending::OutOfMemory => most.memory.is_none(),
            _ => false,
        };
        Some(match ending {
            Ending::Exited(_) | Ending::Stopped(_) | Ending::CompileError => return None,
            Ending::Held => outcome.held_words(&format!("{full_run} runs it")),
            _ if is_lifted && run.kind == RunKind::Live && !message.is_empty() => {
                format!("{message}; {full_run} runs it without the live limits")
            }
            _ if message.is_empty() => return None,
            _ => message.clone(),
        })
    }

    fn replay_advice(&self, index: usize) -> Note {
        let line = self.answers().and_then(|answers| answers.lines.get(index));
        let line: String = line.map_or_default(|line| line.chars().take(40).collect());
        let [again, over] =
            [Action::AnswerAgain, Action::StartOver].map(|a| self.keymap.mention(a));
        Tone::Accent.note(format!(
            "This came after the replayed input \"{line}\". {again} answers again from there; {over} starts over."
        ))
    }

    fn run_problem(&self, cause: Note, place: Option<Place>, outcome: &Outcome) -> Problem {
        let site = place.map(|Place { file, line }| {
            let text = self.document_of(&file).map_or("", |open| open.text.buffer.line(line));
            let at = start_of_code(line, text);
            Site { at: self.place_now(&file, at, self.runs.shown_request()), file, span: None }
        });
        let headline = cause.text.lines().next().unwrap_or_default();
        // Exceptions are known by their simple names.
        let class_end = headline.find([':', ' ']).unwrap_or(headline.len());
        let package_end = headline[..class_end].rfind('.').map_or(0, |dot| dot + 1);
        let headline = headline[package_end..].chars().take(MAX_HEADLINE).collect();
        let (details, explanation) = (outcome.evidence.join(", "), outcome.explanation.clone());
        Problem { details, explanation, ..Problem::new(cause.tone, site, headline) }
    }
}

/// An exception's message can be of any length; the output has all of it.
const MAX_HEADLINE: usize = 300;

/// `cause` with its place in front: "line 12 would write out.txt".
fn located(run: &Run, outcome: &Outcome, place: Option<&Place>, cause: &Note) -> Note {
    let is_predicate = outcome.ending == Ending::Held;
    let subject = match place {
        Some(Place { file, line }) if *file == run.program => format!("line {line}"),
        Some(Place { file, line }) => format!("{} line {line}", file_name(file)),
        None if is_predicate => "the program".into(),
        None => return cause.clone(),
    };
    cause.tone.note(format!("{subject}{} {}", if is_predicate { "" } else { ":" }, cause.text))
}
