//! What the disk thread knows of the open files, and how it opens and saves them.

mod drafting;
mod serving;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};
use encoding_rs::Encoding;

use super::{Destination, DiskEvent, DocumentId, Opened};
use crate::config::{Outside, ProgramSettings, Workspace};
use crate::editor::{DiskFile, Drafts, FileError, scratch_path};
use crate::program::Seen;
use crate::text::Position;
use crate::tui::document::file_name;
use crate::watch::{Subject, Watcher};

pub struct Store {
    encoding: &'static Encoding,
    /// No file outside it is opened, listed or saved.
    workspace: Option<Workspace>,
    events: Sender<DiskEvent>,
    drafts: io::Result<Drafts>,
    /// A course's files. Their unsaved text follows the student to the newest login, as the jlive
    /// of a connection that has gone silent lives on for a while.
    exercises: Vec<PathBuf>,
    /// Whether the user knows that drafts are failing.
    warned: bool,
    files: BTreeMap<DocumentId, Tracked>,
    last_id: u32,
    sources: Vec<PathBuf>,
    /// What their compile saw, until they are watched.
    unwatched: Option<Arc<Seen>>,
    watcher: Option<Watcher>,
}

struct Tracked {
    /// What a save may replace.
    accepted: DiskFile,
    /// What the IDE was last told of.
    seen: DiskFile,
    /// A draft that is yet to be written.
    unsaved: Option<Arc<str>>,
    /// The file under its old name, if the next save is to move it.
    former: Option<DiskFile>,
}

impl Tracked {
    fn new(file: &DiskFile) -> Self {
        Self { accepted: file.clone(), seen: file.clone(), unsaved: None, former: None }
    }
}

impl Store {
    pub fn new(
        encoding: &'static Encoding,
        workspace: Option<Workspace>,
        exercises: Vec<PathBuf>,
    ) -> (Self, Receiver<DiskEvent>) {
        let (events, receiver) = crossbeam_channel::unbounded();
        let (files, sources, drafts) = (BTreeMap::new(), Vec::new(), Drafts::open());
        let store = Self {
            encoding,
            workspace,
            events,
            drafts,
            exercises,
            warned: false,
            files,
            last_id: 0,
            sources,
            unwatched: None,
            watcher: None,
        };
        (store, receiver)
    }

    pub fn open(&mut self, path: &Path, at: Option<Position>) -> Result<DiskEvent, FileError> {
        self.admit(path)?;
        let file = DiskFile::open(&in_real_folder(path), self.encoding)?;
        if let Some(id) = self.find(file.path()) {
            return Ok(DiskEvent::AlreadyOpen(id, at));
        }
        self.last_id += 1;
        let id = DocumentId(self.last_id);
        self.files.insert(id, Tracked::new(&file));
        self.watch();
        let opened = Opened {
            id,
            is_scratch: scratch_path().is_ok_and(|scratch| in_real_folder(&scratch) == file.path()),
            draft: self.recover(&file),
            settings: self.settings(file.path()),
            file,
        };
        Ok(DiskEvent::Opened(Box::new(opened), at))
    }

    /// Where the home folder cannot keep it, `Main.java` in the present folder stands in.
    /// With a workspace it is the `Main.java` there.
    pub fn open_scratch(&mut self) -> Result<DiskEvent, FileError> {
        if let Some(workspace) = &self.workspace {
            return self.open(&workspace.path().join("Main.java"), None);
        }
        let path = scratch_path().unwrap_or_else(|error| {
            self.warn_of("keep a scratch program", Err(error));
            "Main.java".into()
        });
        self.open(&path, None)
    }

    fn save(&mut self, id: DocumentId, text: Arc<str>, destination: Destination) {
        let Some(file) = self.files.get(&id) else { return };
        let target = match &destination {
            Destination::Same => file.accepted.path(),
            Destination::New(path) => path,
            Destination::Over(theirs) => theirs.path(),
        };
        if let Err(outside) = self.admit(target) {
            return self.send(DiskEvent::Saved(id, text, Err(outside.into())));
        }
        let Some(Tracked { accepted, former, .. }) = self.files.get_mut(&id) else { return };
        if let (Some(old), Destination::Same) = (&former, &destination) {
            match old.move_to(accepted.path()) {
                Ok(moved) => (*accepted, *former) = (moved, None),
                Err(error) => return self.send(DiskEvent::Saved(id, text, Err(error))),
            }
        }
        let saved = match &destination {
            Destination::Same => accepted.save(&text),
            Destination::New(path) => accepted.save_as(&in_real_folder(path), &text),
            Destination::Over(theirs) => theirs.save(&text),
        };
        if let Ok(file) = &saved {
            self.remove_draft(id);
            self.files.insert(id, Tracked::new(file));
            self.watch();
        }
        self.send(DiskEvent::Saved(id, text, saved));
    }

    fn rename(&mut self, id: DocumentId, path: &Path) {
        let Some(Tracked { accepted, former, .. }) = self.files.get(&id) else { return };
        let on_disk = former.as_ref().unwrap_or(accepted).clone();
        let (file, former) = match on_disk.unwritten_at(path) {
            _ if on_disk.path() == path => (on_disk, None),
            Ok(file) if self.find(path).is_none() => (file, Some(on_disk)),
            _ => {
                let [old, new] = [accepted.path(), path].map(file_name);
                return self
                    .send(DiskEvent::Warning(format!("{old} keeps its name: {new} exists")));
            }
        };
        self.remove_draft(id);
        self.files.insert(id, Tracked { former, ..Tracked::new(&file) });
        self.watch();
        self.send(DiskEvent::Moved(id, file));
    }

    fn watch(&self) {
        let open = self.files.values().map(|file| file.seen.path());
        if let Some(watcher) = &self.watcher {
            let files = open.map(Path::to_owned).chain(self.sources.iter().cloned());
            watcher.watch(files.map(Subject::All).collect());
        }
    }

    fn check(&mut self, paths: &BTreeSet<PathBuf>) {
        for path in paths {
            match self.find(path) {
                Some(id) => self.check_file(id),
                None => self.send(DiskEvent::SourceChanged),
            }
        }
    }

    fn check_file(&mut self, id: DocumentId) {
        if let Some(Err(outside)) = self.files.get(&id).map(|file| self.admit(file.seen.path())) {
            return self.send(DiskEvent::Warning(outside.to_string()));
        }
        let Some(file) = self.files.get_mut(&id) else { return };
        match file.seen.changed() {
            Ok(Some(now)) => {
                file.seen = now.clone();
                self.send(DiskEvent::Changed(id, now));
            }
            Ok(None) => {}
            Err(error) => self.send(DiskEvent::Warning(error.to_string())),
        }
    }

    pub fn admit(&self, path: &Path) -> Result<(), Outside> {
        self.workspace.as_ref().map_or(Ok(()), |workspace| workspace.admit(path))
    }

    fn find(&self, path: &Path) -> Option<DocumentId> {
        let real = path.canonicalize().ok();
        let is_same =
            |other: &Path| other == path || real.is_some() && other.canonicalize().ok() == real;
        self.files.iter().find(|(_, file)| is_same(file.seen.path())).map(|(id, _)| *id)
    }

    fn settings(&self, program: &Path) -> ProgramSettings {
        ProgramSettings::load(program).unwrap_or_else(|error| {
            self.warn_of("read the program's settings", Err(error));
            ProgramSettings::default()
        })
    }

    fn warn_of(&self, task: &str, result: io::Result<()>) {
        if let Err(error) = result {
            self.send(DiskEvent::Warning(format!("Cannot {task}: {error}")));
        }
    }

    fn send(&self, event: DiskEvent) {
        // Nobody listens any more while the last drafts are written.
        let _ = self.events.send(event);
    }
}

/// `path` as the compiler names it: the file may be a link, but no folder on the way is.
fn in_real_folder(path: &Path) -> PathBuf {
    let real = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    real().unwrap_or_else(|| path.to_owned())
}
