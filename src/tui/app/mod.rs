//! The IDE's state. Each of the other files here updates it for one kind of event.

mod answers;
mod assist;
mod cases;
mod clipboard;
mod drafts;
mod files;
mod find;
mod gestures;
mod hints;
mod learning;
mod mouse;
mod outcome;
mod popups;
mod programs;
mod requests;
mod run_events;
mod runs;
mod saving;
mod status;
mod stepping;
mod swapping;
mod typeahead;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use ratatui::layout::{Rect, Size};

pub use assist::{Hint, Offer};
pub use find::FindBar;
pub use learning::{Enrolment, Learning};
pub use programs::Overrides;
use programs::Program;
pub use runs::Runs;

use super::disk::{Disk, DocumentId};
use super::document::Document;
use super::keymap::Keymap;
use super::layout::{Areas, Layout, Pane, split_title};
use super::output::{self, OutputPane};
use super::pacing::Redraw;
use super::popup::{Leave, Popup};
use super::problems::{Problem, Problems};
use super::steps::Stepper;
use super::target::Targets;
use super::theme::{ColorDepth, Theme};
use super::tone::{Note, Tone};
use super::values::Annotations;
use crate::config::Indentation;
use crate::editor::Buffer;
use crate::engine::Engine;
use crate::program::Limits;

pub struct App {
    /// Never empty.
    pub documents: Vec<Document>,
    pub active: usize,
    pub focus: Pane,
    pub layout: Layout,
    pub areas: Areas,
    pub output: OutputPane,
    pub problems: Problems,
    pub values: Annotations,
    pub stepper: Option<Stepper>,
    pub learning: Option<Learning>,
    pub find: FindBar,
    /// The last one has the keyboard.
    pub popups: Vec<Popup>,
    /// Takes the status line until the next key.
    pub notice: Option<Note>,
    pub keymap: Keymap,
    pub theme: Theme,
    pub depth: ColorDepth,
    pub runs: Runs,
    pub cases: cases::Cases,
    /// Those of the frame on screen.
    pub targets: Targets,
    /// What the terminal is yet to be asked for.
    pub effects: Vec<Effect>,
    /// The panes are put away until the next key.
    pub shows_plain_text: bool,
    assist: assist::Assist,
    programs: BTreeMap<PathBuf, Program>,
    disk: Disk,
    indentation: Indentation,
    /// The folder that jlive was started in, and the one that the file picker lists.
    start_folder: PathBuf,
    listed_folder: PathBuf,
    clipboard: clipboard::Clipboard,
    pointer: mouse::Pointer,
    last_gesture: Instant,
    typeahead: Option<typeahead::Typeahead>,
    saves_under_way: usize,
    /// What the user has asked for, once the disk thread has done its part.
    leaving: Option<Leave>,
}

pub enum Effect {
    Copy(String),
    ShowPlainText(String),
    Quit,
}

/// What an [`App`] is made from.
pub struct Parts {
    pub engine: Engine,
    pub most: Limits,
    pub disk: Disk,
    pub keymap: Keymap,
    pub theme: Theme,
    pub depth: ColorDepth,
    pub indentation: Indentation,
    pub helps_on_request: bool,
    pub mistakes: Vec<String>,
    pub start_folder: PathBuf,
}

impl App {
    /// It is ready for events once it has been told of an opened file.
    pub fn new(parts: Parts) -> Self {
        let mistake = |headline| Problem::new(Tone::Warning, None, headline);
        let mut problems = Problems::default();
        problems.standing = parts.mistakes.into_iter().map(mistake).collect();
        Self {
            documents: Vec::new(),
            active: 0,
            focus: Pane::Editor,
            layout: Layout::default(),
            areas: Areas::default(),
            output: OutputPane::default(),
            problems,
            values: Annotations::default(),
            stepper: None,
            learning: None,
            find: FindBar::default(),
            popups: Vec::new(),
            notice: None,
            keymap: parts.keymap,
            theme: parts.theme,
            depth: parts.depth,
            runs: Runs::new(parts.engine, parts.most),
            cases: cases::Cases::default(),
            targets: Targets::default(),
            effects: Vec::new(),
            shows_plain_text: false,
            assist: assist::Assist::new(parts.helps_on_request),
            programs: BTreeMap::new(),
            disk: parts.disk,
            indentation: parts.indentation,
            listed_folder: parts.start_folder.clone(),
            start_folder: parts.start_folder,
            clipboard: clipboard::Clipboard::default(),
            pointer: mouse::Pointer::default(),
            last_gesture: Instant::now(),
            typeahead: None,
            saves_under_way: 0,
            leaving: None,
        }
    }

    pub fn document(&self) -> &Document {
        &self.documents[self.active]
    }

    fn document_mut(&mut self) -> &mut Document {
        &mut self.documents[self.active]
    }

    fn index_of(&self, id: DocumentId) -> Option<usize> {
        self.documents.iter().position(|document| document.id == id)
    }

    fn index_of_file(&self, file: &Path) -> Option<usize> {
        self.documents.iter().position(|document| document.path() == file)
    }

    fn document_of(&self, file: &Path) -> Option<&Document> {
        self.index_of_file(file).map(|index| &self.documents[index])
    }

    fn buffer(&self) -> &Buffer {
        &self.document().text.buffer
    }

    fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.notice = Some(tone.note(text));
    }

    /// When [`Self::tick`] is next needed. An idle IDE has no deadline.
    pub fn deadline(&self) -> Option<Instant> {
        let typeahead = self.typeahead.as_ref().map(|typeahead| typeahead.until);
        [
            self.output.deadline(),
            self.values.deadline(),
            self.problems.deadline(),
            self.learning.as_ref().and_then(|learning| learning.checks.deadline()),
            self.conflict_due(),
            self.cases.grace.deadline(),
            typeahead,
        ]
        .into_iter()
        .flatten()
        .min()
    }

    pub fn tick(&mut self, now: Instant) {
        self.output.tick(now);
        self.tick_values(now);
        self.problems.tick(now);
        self.tick_cases(now);
        self.learning.iter_mut().for_each(|learning| learning.checks.tick(now));
        if self.typeahead.as_ref().is_some_and(|typeahead| typeahead.until <= now) {
            self.release_typeahead(now);
        }
        if self.conflict_due().is_some_and(|due| due <= now) {
            self.ask_about_conflict();
        }
    }

    /// Sizes and scrolls everything for `screen`. Returns false if colouring has more to do.
    pub fn fit(&mut self, screen: Rect) -> bool {
        self.layout.has_cases = self.cases.board.is_some() && self.stepper.is_none();
        self.areas = self.layout.areas(screen, self.focus);
        let size = output::text_size(self.layout.output_size(screen));
        if size != self.output.size() {
            self.runs.engine.resize(size.height, size.width);
        }
        self.output.fit(size);
        self.output.is_typing = self.is_answering();
        self.wind_output();
        self.fit_find_bar();
        self.fit_lesson();
        self.fit_popup();
        self.drop_stale_help();
        if self.focus == Pane::Editor {
            let document = &self.documents[self.active];
            self.problems.follow_cursor(document.path(), document.text.buffer.cursor().line);
        }

        let (_, body) = split_title(self.areas.editor);
        let document = &mut self.documents[self.active];
        // Beside a lesson there is little room, and a beginner should see the whole program.
        document.text.wraps = self.learning.is_some();
        if body.is_empty() {
            return true;
        }
        document
            .text
            .fit(Size::new(body.width.saturating_sub(document.gutter_width()), body.height));
        let visible = document.text.top..document.text.top + u32::from(body.height);
        !document.is_source || document.highlighter.update(&document.text.buffer, visible)
    }
}
