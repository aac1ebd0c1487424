//! What is remembered of each program: its arguments, folder, main class and input.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::App;
use crate::config::ProgramSettings;
use crate::engine::Answers;
use crate::program::Entry;
use crate::tui::disk::Job;
use crate::tui::popup::{Item, Picker, Popup, Purpose, Reply};
use crate::tui::tone::Tone;

#[derive(Clone, Default)]
pub struct Program {
    /// As in force, and as on the disk. They differ by what the command line said.
    pub settings: ProgramSettings,
    stored: ProgramSettings,
    pub answers: Answers,
    /// Its input came from a file, so full runs get it too.
    pub always_replays: bool,
    pub case: Option<super::cases::Chosen>,
}

/// What the command line says of the first program. It is not remembered.
pub struct Overrides {
    pub folder: Option<PathBuf>,
    pub main: Option<String>,
    pub input: Option<Answers>,
    pub tolerance: Option<f64>,
}

impl App {
    /// The file that the program on show starts in.
    pub(super) fn program_path(&self) -> Option<&Path> {
        Some(&self.subject()?.program)
    }

    pub(super) fn program(&self) -> Option<&Program> {
        self.programs.get(self.program_path()?)
    }

    fn program_mut(&mut self) -> Option<(PathBuf, &mut Program)> {
        let path = self.program_path()?.to_owned();
        Some((path.clone(), self.programs.entry(path).or_default()))
    }

    pub fn apply(&mut self, overrides: Overrides) {
        let Some((path, program)) = self.program_mut() else { return };
        let settings = &mut program.settings;
        settings.working_folder = overrides.folder.or(settings.working_folder.take());
        settings.main = overrides.main.or(settings.main.take());
        settings.tolerance = overrides.tolerance.or(settings.tolerance);
        if let Some(answers) = overrides.input {
            (program.always_replays, program.answers) = (true, answers.clone());
            self.runs.engine.set_answers(path, answers);
        }
    }

    pub(super) fn learn_settings(&mut self, path: PathBuf, settings: ProgramSettings) {
        if self.programs.contains_key(&path) {
            return;
        }
        let lines = settings.input.iter().flatten().map(|line| line.as_str().into()).collect();
        let answers = Answers { lines, ended: settings.input_ended };
        if settings.input.is_some() {
            self.runs.engine.set_answers(path.clone(), answers.clone());
        }
        let program = Program { stored: settings.clone(), settings, answers, ..Program::default() };
        self.programs.insert(path, program);
    }

    /// A file has been saved under a new name, and its program goes with it.
    pub(super) fn move_settings(&mut self, from: &Path, to: PathBuf) {
        let program = self.programs.get(from).cloned().unwrap_or_default();
        self.runs.engine.set_answers(to.clone(), program.answers.clone());
        if program.stored != ProgramSettings::default() {
            self.disk.send(Job::SaveSettings(to.clone(), program.stored.clone()));
        }
        self.programs.insert(to, program);
        self.activate(self.active);
        self.program_changed(Instant::now());
    }

    /// Changes how the program is started, now and in later sittings.
    pub(super) fn change_settings(&mut self, change: impl FnOnce(&mut ProgramSettings) + Clone) {
        if let Some(path) = self.program_path().map(Path::to_owned) {
            self.store_settings(path, change);
            self.program_changed(Instant::now());
        }
    }

    pub(super) fn store_settings(
        &mut self,
        path: PathBuf,
        change: impl FnOnce(&mut ProgramSettings) + Clone,
    ) {
        let program = self.programs.entry(path.clone()).or_default();
        change.clone()(&mut program.settings);
        change(&mut program.stored);
        self.disk.send(Job::SaveSettings(path, program.stored.clone()));
    }

    pub(super) fn ask_for_arguments(&mut self) {
        let arguments =
            self.program().map(|program| shell_words::join(&program.settings.arguments));
        self.popups.push(Popup::prompt(Purpose::Arguments, &arguments.unwrap_or_default()));
    }

    pub(super) fn ask_for_folder(&mut self) {
        let folder = self.program().and_then(|program| program.settings.working_folder.as_deref());
        let folder = folder.map_or_default(|folder| folder.display().to_string());
        self.popups.push(Popup::prompt(Purpose::Folder, &folder));
    }

    pub(super) fn pick_main(&mut self) {
        let chosen = self.program().and_then(|program| program.settings.main.as_ref());
        let (running, choices) = match &self.runs.entry {
            Some(Entry::Main { class, choices }) => (Some(class), &choices[..]),
            Some(Entry::Ambiguous(choices)) => (None, &choices[..]),
            _ => (None, &[][..]),
        };
        let item = |class: &String| Item {
            label: class.clone(),
            detail: if Some(class) == running { "runs now" } else { "" }.into(),
            reply: Reply::Main(Some(class.clone())),
        };
        let forget = chosen.map(|class| Item {
            label: format!("Forget the choice of {class}"),
            detail: String::new(),
            reply: Reply::Main(None),
        });
        let items: Vec<_> = choices.iter().map(item).chain(forget).collect();
        if items.is_empty() {
            return self.say(Tone::Warning, "There is no class with a main method that compiles");
        }
        self.popups.push(Popup::Picker(Picker::new("Main class", Some(items)).into()));
    }
}
