//! The compiler's lane: one job running, and the newest waiting.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::builds::{self, Unsaved};
use super::launch::Launcher;
use super::losses::Losses;
use super::worker::{Worker, killed_by};
use super::{Request, RunId, Then};
use crate::program::{Diagnostic, Made, Snapshot};
use crate::protocol::{AFTER_OPENING, Compilation, FromJavac, TYPING_PAUSE, ToCompiler, ToJavac};
use crate::sys::limits;

#[derive(Default)]
pub struct CompileLane {
    worker: Option<Worker<ToJavac, FromJavac>>,
    /// The worker has answered at least once.
    proven: bool,
    /// Its JIT compilers give way to its compiles.
    is_demoted: bool,
    running: Option<Running>,
    waiting: VecDeque<Job>,
    /// How long the last whole compile took.
    whole: Duration,
    /// The job that checks the last result, which was spliced, and when it is due.
    confirmation: Option<(Job, Instant)>,
    /// The behaviour of the last result, if that came from the disk.
    recalled: Option<[u8; 32]>,
    /// The last result that is fit for the disk.
    unsaved: Option<Unsaved>,
}

pub enum Job {
    /// With the classes that the last run asked for by name.
    Compile(Request, Vec<String>),
    /// Compiles all of a text whose result was spliced.
    Confirm(Request, Vec<String>),
    /// A class that a run asks for by name.
    Find { run: RunId, snapshot: Snapshot, class: String },
}

struct Running {
    job: Job,
    since: Instant,
    losses: Losses,
    /// The processor time that the worker had used before it.
    used_before: Duration,
    /// How long it is known to have waited for a processor.
    kept_waiting: Duration,
    /// Someone is typing, and waits for it.
    is_urgent: bool,
}

pub struct Done {
    pub job: Job,
    /// Or why the compiler could not be run.
    pub result: Result<Compilation, String>,
    pub elapsed: Duration,
}

/// The longest that javac may take.
const LIMIT: Duration = Duration::from_secs(60);
/// The same for an edit while the user waits, unless whole compiles are known to take long.
const EDIT_LIMIT: Duration = Duration::from_secs(10);
/// A compile that a newer edit waits behind is given up after this long, or a few whole ones.
const PATIENCE: Duration = Duration::from_secs(3);
/// Waiting for a processor for less than this is not worth making up for.
const MOMENT: Duration = Duration::from_millis(200);

impl Job {
    /// Whether a newer edit makes this one pointless.
    fn is_edit(&self) -> bool {
        matches!(
            self,
            Self::Confirm(..)
                | Self::Compile(
                    Request { then: Then::Nothing | Then::Live(_) | Then::Trials(_), .. },
                    _
                )
        )
    }

    fn is_for_trials(&self) -> bool {
        matches!(self, Self::Compile(Request { then: Then::Trials(_), .. }, _))
    }

    pub fn snapshot(&self) -> &Snapshot {
        match self {
            Self::Compile(request, _) | Self::Confirm(request, _) => &request.snapshot,
            Self::Find { snapshot, .. } => snapshot,
        }
    }
}

impl CompileLane {
    pub fn replies(&self) -> Option<&Receiver<FromJavac>> {
        self.worker.as_ref().map(|worker| &worker.replies)
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || !self.waiting.is_empty()
    }

    pub fn push(&mut self, job: Job) {
        if job.is_for_trials() {
            self.waiting.retain(|waiting| !waiting.is_for_trials());
        } else if matches!(job, Job::Compile(..)) {
            self.waiting.retain(|waiting| !waiting.is_edit());
            self.confirmation = None;
        } else if let Job::Find { run, .. } = job {
            // An honest runner asks for one class at a time.
            self.waiting.retain(|it| !matches!(it, Job::Find { run: other, .. } if *other == run));
        }
        self.waiting.push_back(job);
    }

    /// Keeps the full runs that are not started yet from ever starting, and a confirmation from
    /// starting one again.
    pub fn cancel_runs(&mut self) {
        let running = self.running.iter_mut().map(|running| &mut running.job);
        let due = self.confirmation.iter_mut().map(|(job, _)| job);
        for job in running.chain(due).chain(&mut self.waiting) {
            if let Job::Compile(Request { then: then @ Then::Full(_), .. }, _)
            | Job::Confirm(Request { then, .. }, _) = job
            {
                *then = Then::Nothing;
            }
        }
    }

    /// Starts the next job if none is running. A result means that it could not be started.
    pub fn advance(&mut self, launcher: &Launcher) -> Option<Done> {
        if self.running.is_some() {
            return None;
        }
        let job = self.waiting.pop_front()?;
        // A warm compiler is as quick as the disk, and knows what has changed since its last job.
        if let Job::Compile(request, also) = &job
            && also.is_empty()
            && !((self.proven || job.is_for_trials()) && launcher.settings.interactive)
            && let Some(mut kept) = builds::recall(launcher, &request.snapshot)
        {
            kept.reused = self.recalled.replace(kept.behaviour) == Some(kept.behaviour);
            if launcher.settings.interactive {
                // This gives the compiler something to splice into, and to warm up on.
                let is_live = matches!(request.then, Then::Live(_));
                let then = if is_live { request.then.clone() } else { Then::Nothing };
                let request = Request { then, ..request.clone() };
                self.confirmation =
                    Some((Job::Confirm(request, Vec::new()), Instant::now() + AFTER_OPENING));
            }
            return Some(Done { job, result: Ok(kept), elapsed: Duration::ZERO });
        }
        self.run(launcher, job, Losses::default())
    }

    /// Writes the last build to the disk. An interactive engine leaves that until it ends.
    pub fn save(&mut self) {
        self.unsaved.take().into_iter().for_each(Unsaved::save);
    }

    pub fn boot(&mut self, launcher: &Launcher) -> std::io::Result<&Worker<ToJavac, FromJavac>> {
        let worker = match self.worker.take() {
            Some(worker) => worker,
            None => {
                (self.proven, self.is_demoted) = (false, false);
                launcher.spawn_guarded(&launcher.compiler())?
            }
        };
        Ok(self.worker.insert(worker))
    }

    /// Ends the worker, which then shows as the end of its replies.
    pub fn kill(&mut self) {
        self.worker.iter_mut().for_each(|worker| worker.signal(libc::SIGKILL));
    }

    /// Takes a reply, or `None` for the worker's end.
    pub fn take(&mut self, launcher: &mut Launcher, reply: Option<Compilation>) -> Option<Done> {
        if let Some(compilation) = reply {
            return self.running.take().map(|running| self.finish(launcher, running, compilation));
        }
        let cause = self.worker.take()?.cause_of_death();
        let has_excuse = cause == killed_by(libc::SIGKILL) || limits::address_space().is_some();
        if !self.proven && !has_excuse {
            launcher.discard_archive();
        }
        let Running { job, mut losses, .. } = self.running.take()?;
        if losses.bear(&cause) {
            self.run(launcher, job, losses)
        } else {
            Some(failed(job, &cause))
        }
    }

    fn finish(
        &mut self,
        launcher: &Launcher,
        running: Running,
        mut compilation: Compilation,
    ) -> Done {
        let (job, elapsed, recalled) = (running.job, running.since.elapsed(), self.recalled.take());
        self.proven = true;
        match &job {
            Job::Find { .. } => {}
            Job::Compile(request, also) if compilation.made == Made::Spliced => {
                let due = Instant::now() + TYPING_PAUSE.max(4 * self.whole.min(PATIENCE));
                let is_newest = self
                    .waiting
                    .iter()
                    .all(|job| matches!(job, Job::Find { .. }) || job.is_for_trials());
                self.confirmation =
                    is_newest.then(|| (Job::Confirm(request.clone(), also.clone()), due));
            }
            Job::Confirm(..) if recalled == Some(compilation.behaviour) => {
                (compilation.made, self.whole) = (Made::Confirmed, elapsed);
            }
            Job::Compile(request, also) | Job::Confirm(request, also) if !compilation.reused => {
                self.whole = elapsed;
                let fit = Unsaved::of(launcher, &request.snapshot, &compilation)
                    .filter(|_| also.is_empty());
                self.unsaved = fit.or(self.unsaved.take());
            }
            Job::Compile(..) | Job::Confirm(..) => {}
        }
        Done { job, result: Ok(compilation), elapsed }
    }

    pub fn deadline(&self) -> Option<Instant> {
        let Some(running) = &self.running else {
            return self.confirmation.as_ref().map(|(_, due)| *due);
        };
        let limit = match (running.is_urgent, self.waiting.is_empty()) {
            (false, _) => LIMIT,
            (true, true) => EDIT_LIMIT,
            (true, false) => PATIENCE,
        };
        // A new worker has to boot, and to load javac.
        let limit = limit.max(3 * self.whole) * if self.proven { 1 } else { 2 };
        Some(running.since + LIMIT.min(limit + running.kept_waiting))
    }

    /// Gives up on the running job, and on the worker that is stuck in it. With none running, it
    /// is time to confirm the last.
    pub fn expire(&mut self) -> Option<Done> {
        let Some(running) = &mut self.running else {
            self.waiting.extend(self.confirmation.take().map(|(job, _)| job));
            return None;
        };
        // On a busy machine, only the time that it has had counts.
        if let Some(used) =
            self.worker.as_ref().filter(|it| it.wants_processor()).and_then(Worker::time_used)
        {
            let elapsed = running.since.elapsed();
            let waited = elapsed.saturating_sub(used.saturating_sub(running.used_before));
            if elapsed < LIMIT && waited > running.kept_waiting + MOMENT {
                running.kept_waiting = waited;
                return None;
            }
        }
        self.worker = None;
        let Running { job, since, .. } = self.running.take()?;
        let (file, elapsed) = (job.snapshot().focus.clone(), since.elapsed());
        let message = format!("javac did not finish this source in {} s", elapsed.as_secs());
        let diagnostics = vec![Diagnostic::of_file(&file, "jlive.javac.timeout", &message)];
        Some(Done { job, result: Ok(Compilation::broken(file, diagnostics, Vec::new())), elapsed })
    }

    fn run(&mut self, launcher: &Launcher, job: Job, losses: Losses) -> Option<Done> {
        let snapshot = job.snapshot().clone();
        if let Some(odd) = snapshot.buffers.iter().find(|buffer| buffer.path.to_str().is_none()) {
            return Some(failed(
                job,
                &format!("the name {} is not valid UTF-8", odd.path.display()),
            ));
        }
        let request = match &job {
            Job::Compile(_, also) | Job::Confirm(_, also) => {
                let may_splice =
                    job.is_edit() && !job.is_for_trials() && !matches!(job, Job::Confirm(..));
                ToCompiler::Compile { snapshot, also: also.clone(), may_splice }
            }
            Job::Find { class, .. } => ToCompiler::Find(snapshot, class.clone()),
        };
        // Not before the first change: on a busy machine, warming up would starve them, and leave
        // all their work to the first keys.
        let is_change = self.proven && matches!(job, Job::Compile(..)) && !job.is_for_trials();
        if is_change
            && launcher.settings.interactive
            && !std::mem::replace(&mut self.is_demoted, true)
        {
            self.worker.iter().for_each(Worker::demote_compilers);
        }
        match self.boot(launcher) {
            Ok(worker) => worker.send(ToJavac::Compile(request)),
            Err(error) => return Some(failed(job, &error.to_string())),
        }
        self.running = Some(Running {
            since: Instant::now(),
            losses,
            used_before: self.worker.as_ref().and_then(Worker::time_used).unwrap_or_default(),
            kept_waiting: Duration::ZERO,
            is_urgent: launcher.settings.interactive && job.is_edit(),
            job,
        });
        None
    }
}

fn failed(job: Job, cause: &str) -> Done {
    Done { job, result: Err(format!("cannot run the compiler: {cause}")), elapsed: Duration::ZERO }
}
