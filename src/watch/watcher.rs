//! Says which files' contents have changed, once for each save.
//!
//! An event only marks a subject as worth a look. What changed is found by comparing surveys, so
//! polling is the same thing on a timer.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender, at, never, select_biased};

use super::kernel::Kernel;
use super::own_files::OwnFiles;
use super::settling::{self, BRIEF};
use super::survey::{Subject, Survey};
use crate::sys::watching::Stamp;

/// A handle to the thread that watches, which ends when this is dropped.
pub struct Watcher {
    subjects: Sender<BTreeSet<Subject>>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Sighting {
    /// These files are new, gone or different, and have settled.
    Changed(BTreeSet<PathBuf>),
    /// The answer to [`Watcher::watch`]: no later change will be missed.
    Watching,
    /// The kernel's events cannot be relied on, for this reason, so files are polled from now on.
    Polling(String),
}

struct Lookout {
    kernel: Kernel,
    watched: BTreeMap<Subject, Watched>,
    own: OwnFiles,
    /// The activity that has yet to be reported on.
    burst: Option<Burst>,
    next_poll: Option<Instant>,
    /// When to take in what the program itself has written.
    next_tidy: Option<Instant>,
    sightings: Sender<Sighting>,
}

#[derive(Default)]
struct Watched {
    /// The disk as it was last reported, while that differs from `latest`.
    reported: Option<Survey>,
    latest: Survey,
    is_dirty: bool,
}

#[derive(Clone, Copy)]
struct Burst {
    first: Instant,
    last: Instant,
    next_look: Instant,
    /// How many more surveys to take if they keep being overtaken by writes.
    tries: u32,
}

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// Polling takes at most one part in this many of the time.
const POLL_SHARE: u32 = 20;
/// Polls do not see a file being open, so it must stay the same for this long.
const POLLED_SILENCE: Duration = Duration::from_millis(50);
/// How often an unfinished save is looked at again.
const RETRY: Duration = Duration::from_millis(10);
/// The longest that activity which never pauses puts off a look, or a report.
const LONGEST_NOISE: Duration = Duration::from_secs(1);
const TRIES: u32 = 5;

impl Watcher {
    /// With `poll`, the kernel is not asked for events. Changes to `own` files are passed over.
    pub fn start(poll: bool, own: OwnFiles) -> io::Result<(Self, Receiver<Sighting>)> {
        let (subjects, inbox) = crossbeam_channel::unbounded();
        let (sightings, receiver) = crossbeam_channel::unbounded();
        thread::Builder::new().name("watcher".into()).spawn(move || {
            let (kernel, events) = if poll { Kernel::unused() } else { Kernel::new() };
            let (watched, next_poll) = (BTreeMap::new(), poll.then(Instant::now));
            let (burst, next_tidy) = (None, None);
            Lookout { kernel, watched, own, burst, next_poll, next_tidy, sightings }
                .run(&inbox, events);
        })?;
        Ok((Self { subjects }, receiver))
    }

    /// Replaces what is watched. The files of a new subject count as unchanged as they are now.
    pub fn watch(&self, subjects: BTreeSet<Subject>) {
        // The thread ends early only by a panic.
        let _ = self.subjects.send(subjects);
    }
}

impl Lookout {
    fn run(mut self, inbox: &Receiver<BTreeSet<Subject>>, mut events: Receiver<notify::Event>) {
        loop {
            let look = self.burst.map(|burst| burst.next_look);
            select_biased! {
                recv(inbox) -> subjects => match subjects {
                    Ok(subjects) => self.replace(subjects),
                    Err(_) => return,
                },
                recv(look.map_or_else(never, at)) -> _ => self.look(&events),
                recv(self.next_poll.map_or_else(never, at)) -> _ => self.poll(),
                recv(self.next_tidy.map_or_else(never, at)) -> _ => {
                    self.next_tidy = None;
                    self.catch_up();
                }
                recv(events) -> event => match event {
                    Ok(event) => self.take(&event),
                    Err(_) => events = never(),
                },
            }
        }
    }

    fn replace(&mut self, subjects: BTreeSet<Subject>) {
        self.watched.retain(|subject, _| subjects.contains(subject));
        for subject in subjects {
            self.watched.entry(subject).or_insert_with_key(|subject| Watched {
                latest: Survey::take(subject, &Survey::default()),
                is_dirty: true,
                reported: None,
            });
        }
        self.arm();
        // What happened between the first surveys and the watches has brought no event.
        self.catch_up();
        self.tell(Sighting::Watching);
    }

    fn take(&mut self, event: &notify::Event) {
        let mut is_concerned = false;
        for (subject, Watched { latest, is_dirty, .. }) in &mut self.watched {
            if event.need_rescan() || event.paths.iter().any(|p| latest.depends_on(subject, p)) {
                (*is_dirty, is_concerned) = (true, true);
            }
        }
        if !is_concerned {
            return;
        }
        self.kernel.note(event);
        if event.need_rescan() || !event.paths.iter().all(|path| self.own.holds(path)) {
            self.stir();
        } else {
            // A log that is written all the time must neither hold up a save nor keep this busy.
            self.next_tidy.get_or_insert_with(|| Instant::now() + POLL_INTERVAL);
        }
    }

    /// Something has just happened on the disk.
    fn stir(&mut self) {
        let now = Instant::now();
        let burst =
            self.burst.get_or_insert(Burst { first: now, last: now, next_look: now, tries: TRIES });
        burst.last = now;
        if now < burst.first + LONGEST_NOISE {
            burst.next_look = now + BRIEF;
        }
    }

    /// Scans with no event to say that a save is under way.
    fn catch_up(&mut self) {
        if self.scan() {
            self.stir();
        }
    }

    fn poll(&mut self) {
        let start = Instant::now();
        self.watched.values_mut().for_each(|watched| watched.is_dirty = true);
        self.catch_up();
        self.next_poll = Some(Instant::now() + POLL_INTERVAL.max(start.elapsed() * POLL_SHARE));
    }

    /// Reports what has changed, unless more is likely to follow.
    fn look(&mut self, events: &Receiver<notify::Event>) {
        let is_polled = self.next_poll.is_some();
        if is_polled {
            self.poll();
        } else {
            self.scan();
        }
        let scanned = Instant::now();
        events.try_iter().take(events.len()).for_each(|event| self.take(&event));
        let Some(Burst { first, last, mut tries, .. }) = self.burst else { return };

        let changes = self.watched.values().flat_map(|watched| {
            watched.reported.iter().flat_map(|reported| watched.latest.changes(reported))
        });
        let changed: BTreeSet<_> = changes.filter(|file| !self.own.holds(file)).cloned().collect();
        let silence = match is_polled {
            true => POLLED_SILENCE,
            false if changed.is_empty() => BRIEF,
            false => settling::silence(&changed),
        };
        let next_look = if scanned < last + silence && scanned < first + LONGEST_NOISE {
            last + silence
        } else if settling::is_unfinished(&changed, &self.kernel.open, scanned - first) {
            Instant::now() + RETRY
        } else if last < scanned && self.is_current(&changed) || tries == 0 {
            return self.report(changed, last >= scanned);
        } else {
            // A save that has ended just now has more in it than the survey saw.
            self.watched.values_mut().for_each(|watched| watched.is_dirty = true);
            tries -= 1;
            Instant::now() + BRIEF
        };
        self.burst = Some(Burst { first, last, next_look, tries });
    }

    /// Whether the disk still has what the latest surveys say of these files.
    fn is_current(&self, files: &BTreeSet<PathBuf>) -> bool {
        files.iter().all(|file| {
            let surveyed = self.watched.values().find_map(|watched| watched.latest.files.get(file));
            surveyed.map(|contents| contents.stamp) == Stamp::at(file)
        })
    }

    fn report(&mut self, changed: BTreeSet<PathBuf>, has_more: bool) {
        self.watched.values_mut().for_each(|watched| watched.reported = None);
        self.burst = None;
        if has_more {
            self.stir();
        }
        if !changed.is_empty() {
            self.tell(Sighting::Changed(changed));
        }
    }

    /// Surveys the dirty subjects, and says whether that showed anything new.
    fn scan(&mut self) -> bool {
        let mut has_news = false;
        loop {
            let dirty = self.watched.iter_mut().filter(|(_, watched)| watched.is_dirty);
            for (subject, watched) in dirty {
                let survey = Survey::take(subject, &watched.latest);
                let before = std::mem::replace(&mut watched.latest, survey);
                if watched.latest.changes(&before).any(|file| !self.own.holds(file)) {
                    has_news = true;
                    watched.reported.get_or_insert(before);
                }
            }
            // A folder that has just got its watch may have changed since it was listed.
            if !self.arm() {
                break;
            }
        }
        self.watched.values_mut().for_each(|watched| watched.is_dirty = false);
        has_news
    }

    /// Says whether any folder is newly watched.
    fn arm(&mut self) -> bool {
        let folders = self.watched.values().flat_map(|watched| watched.latest.folders());
        let has_more = self.kernel.watch(&folders.collect());
        if let Some(doubt) = self.kernel.doubt.clone().filter(|_| self.next_poll.is_none()) {
            self.next_poll = Some(Instant::now() + POLL_INTERVAL);
            self.tell(Sighting::Polling(doubt));
        }
        has_more
    }

    fn tell(&self, sighting: Sighting) {
        // Nobody listens any more once the handle is on its way out.
        let _ = self.sightings.send(sighting);
    }
}
