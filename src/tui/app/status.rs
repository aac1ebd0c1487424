//! What the status line and the output's title say.

use super::App;
use super::runs::Full;
use crate::program::Entry;
use crate::tui::action::Action;
use crate::tui::document::file_name;
use crate::tui::layout::Pane;
use crate::tui::tone::{Note, Tone, count};

impl App {
    /// The state of the run. It changes only for what lasts long enough to be read.
    pub fn status(&self) -> Note {
        if let Some(stepper) = &self.stepper {
            return self.step_status(stepper);
        }
        let runs = &self.runs;
        let errors = self.problems.errors();
        let cannot_start = matches!(runs.entry, Some(Entry::Missing(_) | Entry::Ambiguous(_)));
        let is_held_back = runs.entry.is_some() && (runs.is_paused || self.awaits_trust());
        let of_run = || match runs.active() {
            Some(run) if run.is_waiting && self.focus != Pane::Output => {
                let key = self.keymap.mention(Action::NextPane);
                Tone::Accent.note(format!("waiting for input · {key} to answer"))
            }
            Some(run) if !run.is_waiting && (self.output.is_slow() || runs.full != Full::No) => {
                Tone::Accent.note("running…")
            }
            _ => runs.verdict.clone(),
        };
        match runs.full {
            Full::Asked { .. } => Tone::Accent.note("full run: starting…"),
            Full::Running | Full::Ended => {
                let Note { tone, text } = of_run();
                match self.swap_note() {
                    Some(swap) if runs.is_waiting() => {
                        swap.tone.note(format!("{} · {text}", swap.text))
                    }
                    Some(swap) => swap,
                    None => tone.note(format!("full run: {text}")),
                }
            }
            Full::No if self.subject().is_none() => Tone::Quiet.note("no Java file is open"),
            Full::No if errors > 0 => Tone::Error.note(count(errors, "error")),
            Full::No if is_held_back && runs.entry != Some(Entry::Broken) => self.why_not_run(),
            Full::No if cannot_start && !self.problems.is_typing() => self.why_not_run(),
            Full::No if self.output.is_outdated() && runs.run.is_some() => Tone::Quiet
                .note(if self.problems.is_typing() { "typing…" } else { "compiling…" }),
            Full::No => of_run(),
        }
    }

    /// What is worth knowing about the output on show.
    pub fn output_remarks(&self) -> Vec<String> {
        if let Some(tape) = &self.output.tape {
            let extent = if self.focus == Pane::Output { "of the whole run" } else { "so far" };
            let partial = tape.is_partial().then_some("its end only");
            return [extent].into_iter().chain(partial).map(String::from).collect();
        }
        let is_full = self.runs.full != Full::No;
        let is_edited =
            self.runs.shown_request().is_some_and(|sent| sent.revision < self.runs.current_from);
        let mut remarks = Vec::new();
        if let Some(run) =
            self.runs.run.as_ref().filter(|run| run.program != self.document().path())
        {
            remarks.push(file_name(&run.program));
        }
        let case = self.cases.board.as_ref().and_then(|board| board.rows.get(board.chosen?));
        remarks.extend(case.filter(|_| !is_full).map(|row| format!("case {}", row.case.name)));
        let flags = [
            (is_full, "full run"),
            (self.program().is_some_and(|program| program.settings.input.is_some()), "input kept"),
            (!is_full && self.runs.is_paused, "paused"),
            (self.output.is_dimmed() && self.runs.run.is_some() || is_full && is_edited, "older"),
        ];
        remarks.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_string()));
        let arguments = self.program().map(|program| &program.settings.arguments);
        if let Some(arguments) = arguments.filter(|arguments| !arguments.is_empty()) {
            remarks.push(format!("arguments: {}", shell_words::join(arguments)));
        }
        remarks
    }
}
