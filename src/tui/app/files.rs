//! Opening files, moving between them, and what the disk thread reports.

use std::path::PathBuf;
use std::time::Instant;

use super::App;
use crate::text::Position;
use crate::tui::disk::{DiskEvent, Job, Opened};
use crate::tui::document::Document;
use crate::tui::layout::Pane;
use crate::tui::tone::Tone;

impl App {
    pub fn on_disk_event(&mut self, event: DiskEvent, now: Instant) {
        use DiskEvent::{AlreadyOpen, Failed, Files, Folder, Opened, Themes};
        let was_awaited = matches!(
            event,
            Opened(..) | AlreadyOpen(..) | Failed(_) | Folder(_) | Files(..) | Themes(_)
        );
        let has_opened = matches!(event, Opened(..) | AlreadyOpen(..) | Failed(_));
        match event {
            DiskEvent::Opened(opened, at) => self.add_document(*opened, at),
            DiskEvent::AlreadyOpen(id, at) => {
                self.index_of(id).inspect(|index| self.show(*index, at));
            }
            DiskEvent::Saved(id, text, result) => self.on_saved(id, text, result),
            DiskEvent::Moved(id, file) => self.adopt_file(id, file),
            DiskEvent::Changed(id, theirs) => self.on_changed(id, theirs),
            DiskEvent::SourceChanged => self.source_changed(now),
            DiskEvent::Files(folder, files) => self.list_files(&folder, &files),
            DiskEvent::Folder(folder) => self.pick_file(folder),
            DiskEvent::Themes(themes) => self.pick_theme(themes),
            DiskEvent::Settings(program, settings) => {
                self.learn_settings(program, settings);
                self.runs.is_wanted = true;
            }
            DiskEvent::Failed(why) => {
                self.leaving = None;
                self.complain("Cannot open the file", why);
            }
            DiskEvent::CaseMade(case, made) => self.on_case_made(&case, made),
            DiskEvent::Warning(text) => self.say(Tone::Warning, text),
        }
        self.notice_edits(false, now);
        let is_renaming = has_opened && self.go_on_renaming();
        if was_awaited && !is_renaming {
            self.release_typeahead(now);
        }
    }

    /// Acts on every buffer whose text has changed, and says whether any has.
    pub(super) fn notice_edits(&mut self, by_user: bool, now: Instant) -> bool {
        let (mut edited, mut affects_program) = (false, false);
        for document in &mut self.documents {
            let buffer = &document.text.buffer;
            let since = std::mem::replace(&mut document.noticed, buffer.revision());
            if since != buffer.revision() {
                (edited, document.needs_draft, document.is_trusted) = (true, true, by_user);
                if document.is_source {
                    self.problems.edited(document.path(), |at| buffer.follow(at, since));
                    self.values.edited(document.path(), |at| buffer.follow(at, since));
                    affects_program = true;
                }
            }
        }
        if affects_program {
            self.program_changed(now);
        }
        edited
    }

    /// Hands the engine and the disk thread what the last events have left for them.
    pub fn flush(&mut self) {
        self.flush_cases();
        self.follow_exercise();
        self.submit_if_wanted();
        self.ask_if_wanted();
        for document in &mut self.documents {
            if !document.has_offer && std::mem::take(&mut document.needs_draft) {
                let unsaved = document.is_modified().then(|| document.text.buffer.text());
                self.disk.send(Job::Draft(document.id, unsaved));
            }
        }
    }

    /// Shows a place in a file, which is opened if need be.
    pub(super) fn go_to(&mut self, file: PathBuf, at: Position) {
        match self.index_of_file(&file) {
            Some(index) => self.show(index, Some(at)),
            None => self.await_disk(Job::Open(file, Some(at))),
        }
    }

    fn show(&mut self, index: usize, at: Option<Position>) {
        self.activate(index);
        at.inspect(|at| self.document_mut().text.jump(*at));
    }

    pub fn activate(&mut self, index: usize) {
        self.active = index;
        self.focus_on(Pane::Editor);
        let document = &self.documents[index];
        self.disk.send(Job::Check(document.id));
        if document.is_source {
            self.look_at(document.id);
        }
    }

    fn add_document(&mut self, mut opened: Opened, at: Option<Position>) {
        let mut document = Document::new(&opened, self.indentation);
        self.adopt_exercise(&mut document, &mut opened);
        if let Some(draft) = opened.draft {
            self.offer_draft(&mut document, draft);
        }
        if opened.file.is_read_only() {
            self.say(Tone::Warning, format!("{} is read-only", document.name()));
        }
        self.learn_settings(document.program.clone(), opened.settings);
        self.documents.push(document);
        self.show(self.documents.len() - 1, at);
        self.go_on_leaving();
    }
}
