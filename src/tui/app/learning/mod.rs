//! A course in the IDE: which exercise is open, its lesson and hints, and the student's progress.

mod checking;
mod resetting;

use std::path::{Path, PathBuf};

use ratatui::layout::Size;

use super::App;
use crate::engine::Answers;
use crate::learn::{Change, Course, Exercise, Progress, ProgressFile, State};
use crate::program::MainMethod;
use crate::text::Position;
use crate::tui::action::{Action, Study};
use crate::tui::checks::Checks;
use crate::tui::disk::{Job, Opened};
use crate::tui::document::Document;
use crate::tui::layout::{Layout, Pane, split_title};
use crate::tui::lesson::Lesson;
use crate::tui::place::start_of_code;
use crate::tui::popup::{Dialog, Item, Leave, Picker, Popup, Reply};
use crate::tui::text_area::TextArea;
use crate::tui::tone::Tone;

pub struct Learning {
    pub course: Course,
    pub progress: Progress,
    /// The index of the exercise that `lesson` and `checks` belong to.
    pub current: usize,
    pub lesson: Lesson,
    pub checks: Checks,
    pub folder: PathBuf,
    file: ProgressFile,
    /// The file could not be read, so nothing will be added to it.
    is_file_broken: bool,
    /// Grows with each exercise and each edit, to tell the engine's answers apart.
    revision: u64,
    /// The method that started the exercise's code when that was last compiled.
    main: Option<MainMethod>,
    /// The engine has this exercise's checks as its trials.
    has_sent_trials: bool,
}

/// A course, and where this student's work on it is kept.
pub struct Enrolment {
    pub course: Course,
    /// Holds a folder of code for each exercise.
    pub folder: PathBuf,
    pub file: ProgressFile,
}

impl Learning {
    /// Progress that cannot be read is described in `mistakes`, and keeps nobody from working.
    pub fn new(Enrolment { course, folder, file }: Enrolment, mistakes: &mut Vec<String>) -> Self {
        let opened = file.open();
        let is_file_broken = opened.is_err();
        let (progress, mistake) =
            opened.unwrap_or_else(|why| (Progress::default(), Some(format!("{why:#}"))));
        mistakes.extend(mistake);
        let current = progress.resume(&course);
        let (lesson, checks) = (Lesson::default(), Checks::new(&course.exercises[current]));
        Self {
            course,
            progress,
            current,
            lesson,
            checks,
            folder,
            file,
            is_file_broken,
            revision: 0,
            main: None,
            has_sent_trials: false,
        }
    }

    pub fn exercise(&self) -> &Exercise {
        &self.course.exercises[self.current]
    }

    /// The student's file for the present exercise.
    pub fn path(&self) -> PathBuf {
        self.exercise().file(&self.folder)
    }

    /// The student's file for each exercise.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.course.exercises.iter().map(|exercise| exercise.file(&self.folder)).collect()
    }

    fn index_of(&self, path: &Path) -> Option<usize> {
        self.course.exercises.iter().position(|exercise| exercise.file(&self.folder) == path)
    }

    fn hints_shown(&self) -> usize {
        self.progress.of(self.exercise()).hints.min(self.exercise().hints.len())
    }

    fn is_done(&self) -> bool {
        self.progress.of(self.exercise()).state == State::Done
    }

    /// The lesson, followed by the hints that have been asked for.
    fn write_lesson(&mut self, show_last: bool) {
        let (exercise, mut lesson) = (self.exercise(), Lesson::default());
        lesson.append(&exercise.lesson, false);
        for (number, hint) in (1..).zip(&exercise.hints[..self.hints_shown()]) {
            let total = exercise.hints.len();
            lesson.append(&format!("## Hint {number} of {total}\n{hint}"), show_last);
        }
        self.lesson = lesson;
    }
}

impl App {
    /// Call it before any file is opened.
    pub fn enrol(&mut self, learning: Learning) {
        let current = learning.current;
        (self.learning, self.layout) = (Some(learning), Layout::for_course());
        self.keymap.enter_course();
        self.turn_to_exercise(current);
    }

    /// Gives an exercise's file its starter, its first input, and any text that was not saved.
    pub(super) fn adopt_exercise(&mut self, document: &mut Document, opened: &mut Opened) {
        let Some(learning) = &self.learning else { return };
        let Some(index) = learning.index_of(document.path()) else { return };
        let exercise = &learning.course.exercises[index];
        document.is_exercise = true;
        if !document.file.exists() {
            document.text = TextArea::code(&exercise.starter, self.indentation);
            document.noticed = document.text.buffer.revision();
        }
        if let Some(draft) = opened.draft.take_if(|draft| !draft.file_changed) {
            document.text.buffer.set_text(&draft.text);
        }
        go_to_own_code(&mut document.text, &exercise.starter);
        select_todo(&mut document.text, &exercise.starter);
        let lines = exercise.checks.iter().take(1).flat_map(|check| check.input.lines());
        let answers = Answers { lines: lines.map(Into::into).collect(), ended: false };
        if !answers.lines.is_empty() && opened.settings.input.is_none() {
            self.learn_settings(document.program.clone(), opened.settings.clone());
            self.runs.engine.set_answers(document.program.clone(), answers.clone());
            self.on_answers(document.program.clone(), answers);
        }
    }

    /// The lesson follows the file on screen, however the user came to it. Any other exercise is
    /// saved and closed.
    pub(super) fn follow_exercise(&mut self) {
        let Some(learning) = &self.learning else { return };
        let Some(index) = learning.index_of(self.document().path()) else { return };
        if index != learning.current {
            self.turn_to_exercise(index);
        }
        let mut others = self.documents.iter().filter(|other| other.id != self.document().id);
        let left = others.find(|other| other.is_exercise && !other.save_failed);
        if let Some(left) = left.filter(|_| self.leaving.is_none()) {
            self.leave(Leave::Close(left.id));
        }
    }

    fn turn_to_exercise(&mut self, index: usize) {
        let Some(learning) = &mut self.learning else { return };
        learning.current = index;
        learning.write_lesson(false);
        self.start_checks();
        self.record(Change::Opened);
    }

    pub(super) fn open_exercise(&mut self, index: usize) {
        let Some(learning) = &self.learning else { return };
        let path = learning.course.exercises[index].file(&learning.folder);
        self.await_disk(Job::Open(path, None));
    }

    fn exercise_document(&self) -> Option<&Document> {
        self.document_of(&self.learning.as_ref()?.path())
    }

    fn record(&mut self, change: Change) {
        let Some(learning) = &mut self.learning else { return };
        let name = learning.exercise().name.clone();
        learning.progress.apply(&name, change.clone());
        self.disk.send(Job::Record(learning.file.clone(), name, change));
    }

    pub(super) fn study(&mut self, what: Study) {
        let Some(learning) = &mut self.learning else {
            return self.say(Tone::Quiet, "That is for courses, which `jlive learn` opens");
        };
        let (current, total) = (learning.current, learning.course.exercises.len());
        match what {
            Study::Next if current + 1 < total => self.open_exercise(current + 1),
            Study::Previous if current > 0 => self.open_exercise(current - 1),
            Study::Next | Study::Previous | Study::List => self.list_exercises(),
            Study::Hint => self.show_hint(),
            Study::PageDown => learning.lesson.turn(1),
            Study::PageUp => learning.lesson.turn(-1),
            Study::ToggleLesson => self.layout.has_lesson = !self.layout.has_lesson,
            Study::Checks => {
                self.popups.push(Popup::Dialog(Dialog::new("Checks", learning.checks.in_full())));
            }
            Study::Solution if learning.is_done() => {
                let solution = Tone::Plain.note(learning.exercise().solution.trim_end());
                self.popups.push(Popup::Dialog(Dialog::new("One solution", [solution])));
            }
            Study::Solution => self.say(Tone::Plain, "Pass the checks first; then you can compare"),
            Study::Reset => self.ask_to_reset(),
            Study::BringBack => self.list_set_aside(),
        }
    }

    fn show_hint(&mut self) {
        let Some(learning) = &self.learning else { return };
        match (learning.hints_shown(), learning.exercise().hints.len()) {
            (_, 0) => return self.say(Tone::Plain, "This exercise has no hints"),
            (shown, total) if shown == total => self.say(Tone::Plain, "That was the last hint"),
            (shown, _) => self.record(Change::Hints(shown + 1)),
        }
        self.stop_stepping();
        (self.layout.has_lesson, self.layout.is_zoomed) = (true, false);
        self.learning.iter_mut().for_each(|learning| learning.write_lesson(true));
    }

    fn list_exercises(&mut self) {
        let Some(Learning { course, progress, current, .. }) = &self.learning else { return };
        let items = course.exercises.iter().enumerate().map(|(index, exercise)| {
            let sign = match progress.of(exercise).state {
                State::Done => Tone::Success.sign(),
                State::Started => "…",
                State::New => " ",
            };
            let label = format!("{sign} {:>2}  {}", index + 1, exercise.title);
            Item { label, detail: exercise.topic.clone(), reply: Reply::Exercise(index) }
        });
        let (done, total) = (progress.count_done(course), course.exercises.len());
        let title = format!("{}: {done} of {total} done", course.title);
        let mut picker = Picker::new(title, Some(items.collect()));
        picker.move_by(*current as isize);
        self.popups.push(Popup::Picker(picker.into()));
    }

    pub(super) fn fit_lesson(&mut self) {
        let (_, body) = split_title(self.areas.lesson);
        if let Some(learning) = &mut self.learning {
            learning.lesson.fit(Size::new(body.width.saturating_sub(2), body.height));
        }
    }

    /// Whether a course's key means `action` now. Paging is the lesson's only if it can scroll.
    pub(super) fn course_takes(&self, action: Action) -> bool {
        let Some(learning) = self.learning.as_ref().filter(|_| self.popups.is_empty()) else {
            return false;
        };
        !matches!(action, Action::Study(Study::PageDown | Study::PageUp))
            || self.pane_has_keyboard(Pane::Editor)
                && !self.areas.lesson.is_empty()
                && learning.lesson.has_more() != (false, false)
    }
}

/// Puts the cursor at the end of the first line that is not the starter's.
fn go_to_own_code(text: &mut TextArea, starter: &str) {
    let mut lines = (1..).zip(starter.lines());
    if let Some((line, _)) = lines.find(|(line, given)| text.buffer.line(*line) != *given) {
        text.jump(Position { line, column: u32::MAX });
    }
}

/// Selects the first `TODO` line that is still the starter's, so that typing takes its place.
fn select_todo(text: &mut TextArea, starter: &str) {
    let buffer = &mut text.buffer;
    let is_given = |line: &str| {
        line.contains("// TODO") && starter.lines().any(|given| given.trim() == line.trim())
    };
    let Some(line) = (1..=buffer.line_count()).find(|line| is_given(buffer.line(*line))) else {
        return;
    };
    buffer.select(start_of_code(line, buffer.line(line))..Position { line, column: u32::MAX });
}
