//! The thread that does the IDE's disk work, so that the keyboard never waits for it.

mod listing;
mod store;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender};

pub use store::Store;

use crate::cases::{Case, CaseFiles};
use crate::config::ProgramSettings;
use crate::editor::{DiskFile, Draft, FileError};
use crate::learn::{Change, ProgressFile};
use crate::program::Seen;
use crate::text::Position;
use crate::tui::theme::{ColorDepth, Theme};

/// Dropping it waits until every job is done and every draft is written.
pub struct Disk {
    jobs: Sender<Job>,
    thread: Option<JoinHandle<()>>,
}

/// Stays with an open file when that is saved under another name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DocumentId(u32);

pub enum Job {
    Open(PathBuf, Option<Position>),
    OpenScratch,
    Save(DocumentId, Arc<str>, Destination),
    /// Give the document another name. Its file follows when it is next saved.
    Move(DocumentId, PathBuf),
    /// The document's unsaved text, or `None` now that it has none.
    Draft(DocumentId, Option<Arc<str>>),
    /// Leave the draft that was offered for the document to a later start.
    ReleaseDraft(DocumentId),
    /// The user has seen this state of the file, so a save may replace it.
    Accept(DocumentId, DiskFile),
    /// Look at the file now: network mounts report no changes.
    Check(DocumentId),
    /// Forget the document and its draft.
    Close(DocumentId),
    /// The sources that the program was compiled from, and the disk as that compile saw it.
    Watch(Vec<PathBuf>, Arc<Seen>),
    ListFiles(PathBuf),
    ListThemes(ColorDepth),
    SaveTheme(String),
    LoadSettings(PathBuf),
    SaveSettings(PathBuf, ProgramSettings),
    /// A program, the last case that it has, and a new one.
    MakeCase(PathBuf, Option<CaseFiles>, Case),
    /// Progress in the exercise of this name.
    Record(ProgressFile, String, Change),
    Finish,
}

pub enum Destination {
    Same,
    /// A new name, unless a file has it.
    New(PathBuf),
    /// Over this file, as the user has seen it.
    Over(DiskFile),
}

pub enum DiskEvent {
    Opened(Box<Opened>, Option<Position>),
    /// The path names a file that is open, perhaps through a link.
    AlreadyOpen(DocumentId, Option<Position>),
    /// The path names a folder.
    Folder(PathBuf),
    Saved(DocumentId, Arc<str>, Result<DiskFile, FileError>),
    Moved(DocumentId, DiskFile),
    Changed(DocumentId, DiskFile),
    /// A source that is not open has changed.
    SourceChanged,
    /// A folder, and the files under it.
    Files(PathBuf, Vec<PathBuf>),
    Themes(Vec<Result<Theme, String>>),
    Settings(PathBuf, ProgramSettings),
    /// With its input's file.
    CaseMade(Case, Result<PathBuf, String>),
    /// Something that the user asked for failed.
    Failed(String),
    /// Something that jlive does unasked failed.
    Warning(String),
}

pub struct Opened {
    pub id: DocumentId,
    pub file: DiskFile,
    pub is_scratch: bool,
    /// Text that an earlier jlive left unsaved.
    pub draft: Option<Draft>,
    pub settings: ProgramSettings,
}

impl Disk {
    pub fn start(store: Store) -> std::io::Result<Self> {
        let (jobs, queue): (_, Receiver<Job>) = crossbeam_channel::unbounded();
        let thread = std::thread::Builder::new().name("disk".into());
        Ok(Self { jobs, thread: Some(thread.spawn(move || store.serve(&queue))?) })
    }

    pub fn send(&self, job: Job) {
        // The thread ends early only by a panic, which ends the IDE too.
        let _ = self.jobs.send(job);
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.send(Job::Finish);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
