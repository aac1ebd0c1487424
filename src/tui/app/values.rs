//! Takes a live run's values and warnings to their lines.

use std::time::Instant;

use super::runs::Sent;
use super::{App, Redraw};
use crate::engine::RunId;
use crate::program::{Ending, LineValues, Place, Values, Warning};
use crate::text::{LineIndex, Position};
use crate::tui::action::Action;
use crate::tui::place::start_of_code;
use crate::tui::popup::{Dialog, Popup};
use crate::tui::problems::{Problem, Site};
use crate::tui::tone::Tone;
use crate::tui::values::{Annotation, Extent, in_full};

impl App {
    pub(super) fn on_values(&mut self, id: RunId, values: Values) -> Redraw {
        if let Some(stepper) = self.stepper.as_mut().filter(|stepper| stepper.run == Some(id)) {
            stepper.is_cut = values.truncated;
        }
        let Some(run) = self.run_mut(id) else { return Redraw::No };
        (run.values, run.has_values) = (Some(values), true);
        // A quick run's values wait for its end, so that they change only once.
        if run.is_waiting || run.is_over || self.output.is_slow() {
            self.show_values();
            return Redraw::Now;
        }
        Redraw::No
    }

    /// Shows what the run has sent, as it stands now that the run waits, has ended or is slow.
    pub(super) fn show_values(&mut self) {
        let Some(run) = &mut self.runs.run else { return };
        let ending = run.finish.as_ref().map(|finish| finish.outcome.ending);
        let extent = match ending {
            None => Extent::SoFar,
            Some(Ending::Stopped(_) | Ending::Crashed(_)) => Extent::Cut,
            Some(_) => Extent::Whole,
        };
        let (values, has_values, request) =
            (run.values.take(), run.has_values, run.request.clone());
        match values.zip(request).filter(|_| !self.values.is_hidden) {
            Some((values, request)) => self.place_values(values, extent, &request),
            None if !has_values && ending.is_some() => self.clear_values(),
            None if has_values && self.values.extent == Extent::SoFar => {
                self.values.extent = extent
            }
            None => {}
        }
    }

    fn place_values(&mut self, values: Values, extent: Extent, request: &Sent) {
        let texts: Vec<_> = request
            .texts
            .iter()
            .map(|source| (&source.path, LineIndex::new(&source.text)))
            .collect();
        let locate = |Place { file, line }: &Place| {
            let (_, lines) = texts.iter().find(|(path, _)| *path == file)?;
            let code = lines.line(*line)?;
            Some((self.place_now(file, start_of_code(*line, code), Some(request)), code))
        };
        let annotate = |values: LineValues| {
            let (at, code) = locate(&values.place)?;
            Some(Annotation { at, code: code.trim().to_owned(), values })
        };
        let warn = |Warning { place, message, .. }| {
            let at = locate(&place).map_or(Position { line: place.line, column: 1 }, |(at, _)| at);
            let site = Some(Site { file: place.file, at, span: None });
            Problem::new(Tone::Warning, site, message)
        };
        let lines = values.lines.into_iter().filter_map(annotate).collect();
        self.problems.run_warnings = values.warnings.into_iter().map(warn).collect();
        let extent = if values.truncated { Extent::Cut } else { extent };
        self.values.replace(lines, extent, request.revision >= self.runs.current_from);
    }

    pub(super) fn clear_values(&mut self) {
        self.values.clear();
        self.problems.run_warnings.clear();
    }

    pub(super) fn tick_values(&mut self, now: Instant) {
        self.values.tick(now);
        if self.output.is_slow() {
            self.show_values();
        }
    }

    pub(super) fn toggle_values(&mut self) {
        self.values.is_hidden = !self.values.is_hidden;
        self.clear_values();
        self.runs.is_wanted = true;
        if self.values.is_hidden {
            self.say_values_are_hidden();
        }
    }

    fn say_values_are_hidden(&mut self) {
        let key = self.keymap.mention(Action::ToggleValues);
        self.say(Tone::Quiet, format!("Values are hidden; {key} shows them"));
    }

    /// What is known of a line of the file on screen. A step shows its own moment instead.
    pub fn annotation(&self, line: u32) -> Option<&Annotation> {
        let document = self.document();
        let text = document.text.buffer.line(line);
        self.values.on_line(document.path(), line, text).filter(|_| self.stepper.is_none())
    }

    /// What the editor's title says of the values in it.
    pub fn values_remark(&self) -> Option<&'static str> {
        if self.stepper.is_some() || !self.values.has_any(self.document().path()) {
            return None;
        }
        match self.values.extent {
            _ if self.values.is_older() => Some("~ older values"),
            Extent::Cut => Some("recording stopped early: + marks a count so far"),
            Extent::SoFar => Some("values so far"),
            Extent::Whole => None,
        }
    }

    pub(super) fn open_values(&mut self) {
        if self.stepper.is_some() {
            return self.open_variables();
        }
        let line = self.buffer().cursor().line;
        let Some(annotation) = self.annotation(line) else {
            return match self.values.is_hidden {
                true => self.say_values_are_hidden(),
                false => self.say(Tone::Quiet, format!("Nothing is recorded for line {line}")),
            };
        };
        let older = if self.values.is_older() { ", from an older run" } else { "" };
        let text = [Tone::Plain.note(&annotation.code)].into_iter();
        let text = text.chain(in_full(&annotation.values, self.values.extent));
        self.popups.push(Popup::Dialog(Dialog::new(format!("Line {line}{older}"), text)));
    }
}
