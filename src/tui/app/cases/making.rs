//! Makes a case of the present input, and sets how cases are judged.

use std::path::PathBuf;

use crate::cases::{Case, parse_tolerance};
use crate::engine::{Event, RunKind};
use crate::program::Stream;
use crate::tui::app::App;
use crate::tui::disk::Job;
use crate::tui::popup::{Popup, Purpose};
use crate::tui::tone::Tone;

/// The most output that is offered as a new case's answer.
const OFFERED_OUTPUT: usize = 1 << 20;

impl App {
    /// Keeps a live run's standard output apart from the echo of its input and from its errors.
    pub(in crate::tui::app) fn keep_printed(&mut self, event: &Event) {
        let printed = &mut self.cases.printed;
        match event {
            Event::Started { kind, .. } => *printed = (*kind == RunKind::Live).then(Vec::new),
            Event::Output { stream: Stream::Stdout, bytes, .. } => {
                printed.take_if(|printed| printed.len() + bytes.len() > OFFERED_OUTPUT);
                printed.iter_mut().for_each(|printed| printed.extend(bytes));
            }
            _ => {}
        }
    }

    /// Whether the program can have cases, and its input is not one already.
    pub(in crate::tui::app) fn takes_new_case(&self) -> bool {
        self.cases.sought.is_some() && self.program().is_some_and(|program| program.case.is_none())
    }

    pub(super) fn ask_for_case(&mut self) {
        if self.cases.sought.is_none() {
            return self.say(Tone::Warning, "Only a program that has a file name can have cases");
        }
        let is_whole = !self.output.is_outdated()
            && self.runs.run.as_ref().is_some_and(|run| run.is_waiting || run.is_over);
        let printed = self.cases.printed.as_deref().filter(|_| is_whole).unwrap_or_default();
        let mut prompt = Popup::prompt(Purpose::CaseAnswer, &String::from_utf8_lossy(printed));
        prompt.text().into_iter().for_each(|text| text.buffer.select_all());
        self.popups.push(prompt);
    }

    pub(in crate::tui::app) fn make_case(&mut self, answer: &str) {
        let Some(program) = self.cases.sought.clone() else { return };
        let lines = self.answers().into_iter().flat_map(|answers| &answers.lines);
        let input: String = lines.flat_map(|line| [line, "\n"]).collect();
        let answer: String = answer.lines().flat_map(|line| [line, "\n"]).collect();
        let case = Case {
            input: input.as_bytes().into(),
            answer: answer.as_bytes().into(),
            ..Case::default()
        };
        let last = self.cases.board.as_ref().and_then(|board| board.rows.last());
        self.disk.send(Job::MakeCase(program, last.map(|row| row.files.clone()), case));
    }

    /// `made` is the new input's file, or why there is none.
    pub(in crate::tui::app) fn on_case_made(&mut self, case: &Case, made: Result<PathBuf, String>) {
        match made {
            Ok(input) => {
                self.say(Tone::Success, format!("The new case is {}", self.short_path(&input)));
                self.cases.awaited = Some(input);
                self.seek_cases();
            }
            Err(why) => {
                self.refuse(Purpose::CaseAnswer, &String::from_utf8_lossy(&case.answer), &why);
            }
        }
    }

    pub(super) fn ask_for_tolerance(&mut self) {
        let tolerance = self.program().and_then(|program| program.settings.tolerance);
        let text = tolerance.map_or_default(|tolerance| format!("{tolerance:e}"));
        self.popups.push(Popup::prompt(Purpose::Tolerance, &text));
    }

    pub(in crate::tui::app) fn set_tolerance(&mut self, text: &str) {
        match (!text.trim().is_empty()).then(|| parse_tolerance(text)).transpose() {
            Ok(tolerance) => self.change_settings(|settings| settings.tolerance = tolerance),
            Err(why) => self.refuse(Purpose::Tolerance, text, &format!("Not a tolerance: {why}")),
        }
    }
}
