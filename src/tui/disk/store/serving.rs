//! The disk thread's loop: jobs, changes to watched files, and drafts that are due.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, at, never, select};

use super::{Store, Tracked};
use crate::cases::CaseFiles;
use crate::config::Config;
use crate::tui::disk::{DiskEvent, Job, listing};
use crate::tui::theme::Theme;
use crate::watch::{OwnFiles, Sighting, Watcher};

/// The most typing that a `kill -9` can take.
const DRAFT_DELAY: Duration = Duration::from_millis(300);

impl Store {
    pub(in crate::tui::disk) fn serve(mut self, jobs: &Receiver<Job>) {
        // Without a watcher, a change is still found at the next save.
        let (watcher, sightings) = Watcher::start(false, OwnFiles::default()).ok().unzip();
        let mut sightings = sightings.unwrap_or_else(never);
        self.watcher = watcher;
        self.watch();

        let mut drafts_due = None;
        loop {
            select! {
                recv(jobs) -> job => match job {
                    Ok(Job::Finish) | Err(_) => return self.write_drafts(),
                    Ok(job) => self.work(job),
                },
                recv(sightings) -> sighting => match sighting {
                    Ok(Sighting::Changed(paths)) => self.check(&paths),
                    // A file may have changed between being read and being watched.
                    Ok(Sighting::Watching) => {
                        let open = self.files.values().map(|file| file.seen.path().to_owned());
                        self.check(&open.collect());
                        if self.unwatched.take().is_some_and(|seen| !seen.is_unchanged()) {
                            self.send(DiskEvent::SourceChanged);
                        }
                    }
                    Ok(Sighting::Polling(_)) => {}
                    Err(_) => sightings = never(),
                },
                recv(drafts_due.map_or_else(never, at)) -> _ => {
                    drafts_due = None;
                    self.write_drafts();
                },
            }
            if self.files.values().any(|file| file.unsaved.is_some()) {
                drafts_due.get_or_insert_with(|| Instant::now() + DRAFT_DELAY);
            }
        }
    }

    fn work(&mut self, job: Job) {
        let failed = |error: &dyn std::fmt::Display| DiskEvent::Failed(error.to_string());
        if let Job::Open(path, _) | Job::Move(_, path) | Job::ListFiles(path) = &job
            && let Err(outside) = self.admit(path)
        {
            return self.send(failed(&outside));
        }
        match job {
            Job::Open(path, _) if path.is_dir() => self.send(DiskEvent::Folder(path)),
            Job::Open(path, at) => {
                let event = self.open(&path, at).unwrap_or_else(|error| failed(&error));
                self.send(event);
            }
            Job::OpenScratch => {
                let event = match self.open_scratch() {
                    Ok(DiskEvent::AlreadyOpen(..)) => {
                        failed(&"no scratch program can take this file's place")
                    }
                    opened => opened.unwrap_or_else(|error| failed(&error)),
                };
                self.send(event);
            }
            Job::Save(id, text, destination) => self.save(id, text, destination),
            Job::Move(id, path) => self.rename(id, &path),
            Job::Draft(id, Some(text)) => {
                self.files.entry(id).and_modify(|file| file.unsaved = Some(text));
            }
            Job::Draft(id, None) => self.remove_draft(id),
            Job::ReleaseDraft(id) => self.release_draft(id),
            Job::Accept(id, theirs) => {
                let accept = |it: &mut Tracked| (it.accepted, it.seen) = (theirs.clone(), theirs);
                self.files.entry(id).and_modify(accept);
                // It may have changed again while the user was making up their mind.
                self.check_file(id);
            }
            Job::Check(id) => self.check_file(id),
            Job::Close(id) => {
                self.remove_draft(id);
                self.files.remove(&id);
                self.watch();
            }
            Job::Watch(sources, seen) => {
                (self.sources, self.unwatched) = (sources, Some(seen));
                self.watch();
            }
            Job::ListFiles(folder) => {
                // A large folder takes long, and drafts must not wait for it.
                let events = self.events.clone();
                std::thread::spawn(move || {
                    let files = listing::files(&folder);
                    events.send(DiskEvent::Files(folder, files)).is_ok()
                });
            }
            Job::ListThemes(depth) => {
                let themes = Theme::names().iter().map(|name| Theme::load(name, depth)).collect();
                self.send(DiskEvent::Themes(themes));
            }
            Job::SaveTheme(name) => self.warn_of("remember the theme", Config::save_theme(&name)),
            Job::LoadSettings(program) => {
                self.send(DiskEvent::Settings(program.clone(), self.settings(&program)));
            }
            Job::SaveSettings(program, settings) => {
                self.warn_of("remember the program's settings", settings.save(&program));
            }
            Job::MakeCase(program, last, case) => {
                let made =
                    CaseFiles::create(&program, last.as_ref(), &case, self.workspace.as_ref());
                self.send(DiskEvent::CaseMade(case, made.map_err(|error| format!("{error:#}"))));
            }
            Job::Record(file, exercise, change) => {
                let failed = |error| Some(format!("Cannot keep your progress: {error:#}"));
                if let Some(words) = file.record(&exercise, change).unwrap_or_else(failed) {
                    self.send(DiskEvent::Warning(words));
                }
            }
            Job::Finish => {}
        }
    }
}
