//! The compiler's lane: one job running, and the newest waiting.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::launch::Launcher;
use super::worker::Worker;
use super::{Request, RunId, Then};
use crate::program::{Diagnostic, Snapshot};
use crate::protocol::{Compilation, FromJavac, ToCompiler, ToJavac};

#[derive(Default)]
pub struct CompileLane {
    worker: Option<Worker<ToJavac, FromJavac>>,
    /// The worker has answered at least once.
    proven: bool,
    running: Option<Running>,
    waiting: VecDeque<Job>,
    /// How long the last job took.
    usual: Duration,
}

pub enum Job {
    /// With the classes that the last run asked for by name.
    Compile(Request, Vec<String>),
    /// A class that a run asks for by name.
    Find { run: RunId, snapshot: Snapshot, class: String },
}

struct Running {
    job: Job,
    since: Instant,
    is_retry: bool,
}

pub struct Done {
    pub job: Job,
    /// Or why the compiler could not be run.
    pub result: Result<Compilation, String>,
    pub elapsed: Duration,
}

/// The longest that javac may take.
const LIMIT: Duration = Duration::from_secs(60);
/// A compile that a newer edit waits behind is given up after this long, or a few usual ones.
const PATIENCE: Duration = Duration::from_secs(3);

impl Job {
    /// Whether a newer edit makes this one pointless.
    fn is_edit(&self) -> bool {
        matches!(self, Self::Compile(Request { then: Then::Nothing | Then::Live(_), .. }, _))
    }

    fn snapshot(&self) -> &Snapshot {
        match self {
            Self::Compile(Request { snapshot, .. }, _) | Self::Find { snapshot, .. } => snapshot,
        }
    }
}

impl CompileLane {
    pub fn replies(&self) -> Option<&Receiver<FromJavac>> {
        self.worker.as_ref().map(|worker| &worker.replies)
    }

    pub fn push(&mut self, job: Job) {
        if matches!(job, Job::Compile(..)) {
            self.waiting.retain(|waiting| !waiting.is_edit());
        }
        self.waiting.push_back(job);
    }

    /// Keeps the full runs that are not started yet from ever starting.
    pub fn cancel_full_runs(&mut self) {
        for job in self.running.iter_mut().map(|running| &mut running.job).chain(&mut self.waiting)
        {
            if let Job::Compile(Request { then: then @ Then::Full(_), .. }, _) = job {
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
        self.run(launcher, job, false)
    }

    pub fn boot(&mut self, launcher: &Launcher) -> std::io::Result<&Worker<ToJavac, FromJavac>> {
        let worker = match self.worker.take() {
            Some(worker) => worker,
            None => {
                self.proven = false;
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
            let Running { job, since, .. } = self.running.take()?;
            (self.proven, self.usual) = (true, since.elapsed());
            return Some(Done { job, result: Ok(compilation), elapsed: self.usual });
        }
        let cause = self.worker.take()?.cause_of_death();
        if !self.proven {
            launcher.discard_archive();
        }
        match self.running.take()? {
            Running { job, is_retry: false, .. } => self.run(launcher, job, true),
            Running { job, .. } => Some(failed(job, &cause)),
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        let running = self.running.as_ref()?;
        let overtaken = self.proven && running.job.is_edit() && !self.waiting.is_empty();
        Some(
            running.since + if overtaken { PATIENCE.max(3 * self.usual).min(LIMIT) } else { LIMIT },
        )
    }

    /// Gives up on the running job, and on the worker that is stuck in it.
    pub fn expire(&mut self) -> Option<Done> {
        self.worker = None;
        let Running { job, since, .. } = self.running.take()?;
        let (file, elapsed) = (job.snapshot().focus.clone(), since.elapsed());
        let message = format!("javac did not finish this source in {} s", elapsed.as_secs());
        let diagnostics = vec![Diagnostic::of_file(&file, "jlive.javac.timeout", &message)];
        Some(Done { job, result: Ok(Compilation::broken(file, diagnostics, Vec::new())), elapsed })
    }

    fn run(&mut self, launcher: &Launcher, job: Job, is_retry: bool) -> Option<Done> {
        let snapshot = job.snapshot().clone();
        if let Some(odd) = snapshot.buffers.iter().find(|buffer| buffer.path.to_str().is_none()) {
            return Some(failed(
                job,
                &format!("the name {} is not valid UTF-8", odd.path.display()),
            ));
        }
        let request = match &job {
            Job::Compile(_, also) => ToCompiler::Compile(snapshot, also.clone()),
            Job::Find { class, .. } => ToCompiler::Find(snapshot, class.clone()),
        };
        match self.boot(launcher) {
            Ok(worker) => worker.send(ToJavac::Compile(request)),
            Err(error) => return Some(failed(job, &error.to_string())),
        }
        self.running = Some(Running { job, since: Instant::now(), is_retry });
        None
    }
}

fn failed(job: Job, cause: &str) -> Done {
    Done { job, result: Err(format!("cannot run the compiler: {cause}")), elapsed: Duration::ZERO }
}
