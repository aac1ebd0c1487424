//! A live runner: a guarded JVM that makes one run after another for as long as it stays clean.

use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Duration;

use crossbeam_channel::Receiver;
use jni::objects::JObject;
use jni::refs::Global;
use jni::{AttachConfig, Env, JavaVM, jni_str};

use super::launch::{self, Ended};
use super::reset::{self, ThreadIds};
use super::supervise::{self, Notice, Supervisor};
use super::{
    classes, console, descriptors, dice, exit, garbage, guard, input, link, observe, record,
    rehearsal, reuse, streams,
};
use crate::program::{Ending, Outcome};
use crate::protocol::{AFTER_OPENING, Boot, FromRunner, Run, TYPING_PAUSE, ToRunner};
use crate::worker::java::{self, Calls};
use crate::worker::warm_up::WarmUp;
use crate::worker::{inspect, intercept, listen, rest_until};

struct Runner<'a> {
    boot: &'a Boot,
    vm: &'a JavaVM,
    supervisor: Supervisor,
    ids: Ids,
    warm_up: WarmUp,
    /// How many runs and rehearsals have left their classes behind.
    uncollected: u32,
}

/// What to set the counter to so that `main`, and the first thread that it starts, get the ids that
/// they have under `java`.
#[derive(Clone, Copy)]
struct Ids {
    counter: ThreadIds,
    main: i64,
    first: i64,
}

enum Job {
    Run(Run),
    Rehearse(Duration),
}

/// An id for the supervising thread that no thread of a program will reach.
const SUPERVISOR_ID: i64 = 1 << 40;
/// Only a full collection frees the classes of past runs, and the JVM would let them pile up.
const RUNS_PER_COLLECTION: u32 = 40;

pub fn serve(boot: &Boot, socket: UnixStream) -> anyhow::Result<()> {
    let (sender, jobs) = crossbeam_channel::unbounded();
    listen(&socket, move |message| drop(deliver(message).map(|job| sender.send(job))))?;
    link::open(socket);
    link::start_flushing()?;
    let vm = java::boot(boot)?;
    let (ids, group) = vm.attach_current_thread(|env| prepare(&vm, env, boot))?;
    // Each run gets a new thread called `main`, and this one moves out of its sight.
    vm.detach_current_thread()?;
    let config = || AttachConfig::new().thread_name(jni_str!("jlive")).group(&group);
    vm.attach_current_thread_with_config(config, Some(16), |env| {
        let supervisor = Supervisor::new(env)?;
        // Attaching a thread uses up an id before its own in some JDKs.
        let thread = launch::current_thread(env)?;
        let skipped = env.field(&thread, "tid", "J")?.j()? - SUPERVISOR_ID;
        let ids = Ids { main: ids.main - skipped, ..ids };
        let mut runner =
            Runner { boot, vm: &vm, supervisor, ids, warm_up: WarmUp::default(), uncollected: 0 };
        // The first run opens a file, and the user reads before typing.
        let mut gaps = [Duration::ZERO, AFTER_OPENING].into_iter();
        while env.with_local_frame(64, |env| {
            runner.serve_one(env, &jobs, gaps.next().unwrap_or(TYPING_PAUSE))
        })? {}
        Ok(())
    })
}

/// Acts on a message at once, unless it is a job for the thread that is attached to the JVM.
fn deliver(message: ToRunner) -> Option<Job> {
    match message {
        ToRunner::Run(run) => {
            // Here, so that input which follows at once is not lost.
            input::reset(run.piped);
            garbage::reset();
            return Some(Job::Run(run));
        }
        ToRunner::Rehearse(time) => return Some(Job::Rehearse(time)),
        ToRunner::Input(bytes) => input::give(bytes),
        ToRunner::EndOfInput => input::end(),
        ToRunner::Classes(found) => classes::add(found),
        ToRunner::Swap(_) => {}
        ToRunner::Cancel => input::cancel(),
        ToRunner::Overdue(time) if garbage::took_most_of(time) => {
            let message = "it was all but out of heap space, and only collected garbage";
            link::end_process(Outcome::new(Ending::OutOfMemory, message))
        }
        ToRunner::Overdue(_) => supervise::notify(Notice::Locate),
    }
    supervise::notify(Notice::Stirred);
    None
}

/// Guards the JVM. Returns the ids for runs, and the thread group that is above `main`'s.
fn prepare(
    vm: &JavaVM,
    env: &mut Env,
    boot: &Boot,
) -> anyhow::Result<(Ids, Global<JObject<'static>>)> {
    let hooks = [
        observe::missing_files(),
        guard::hooks(),
        streams::hooks(),
        console::hooks(),
        exit::hooks(),
    ];
    intercept::install(vm, env, hooks.into_iter().flatten().collect(), supervise::callbacks())?;
    guard::watch_for_windows(env)?;
    descriptors::look_up(env)?;
    java::define_support(env, boot, |name| name.ends_with(".Loader"))?;
    classes::bind(env)?;
    dice::load(env)?;
    record::install(env, boot)?;
    exit::bind(env)?;
    // Its thread starts on first use in some JDKs, and would be taken for one that a run left.
    env.class("jdk/internal/ref/CleanerFactory")?;
    let thread = launch::current_thread(env)?;
    let counter = ThreadIds::find(env, boot.feature)?;
    let ids = Ids {
        counter,
        main: env.field(&thread, "tid", "J")?.j()?,
        first: counter.replace_next(env, SUPERVISOR_ID)?,
    };
    let group = env.call(&thread, "getThreadGroup", "()Ljava/lang/ThreadGroup;", &[])?.l()?;
    let group = env.call(&group, "getParent", "()Ljava/lang/ThreadGroup;", &[])?.l()?;
    Ok((ids, env.new_global_ref(group)?))
}

impl Runner<'_> {
    /// Gets ready and makes one run. Returns whether the JVM is fit for another.
    fn serve_one(
        &mut self,
        env: &mut Env,
        jobs: &Receiver<Job>,
        gap: Duration,
    ) -> anyhow::Result<bool> {
        reset::reset(env, self.boot.feature)?;
        link::send(&FromRunner::Ready);
        // The thread is made ahead of its run, which then does not have to wait for it.
        self.ids.counter.replace_next(env, self.ids.main)?;
        let (vm, ids, (start, started)) =
            (self.vm.clone(), self.ids, crossbeam_channel::bounded(1));
        thread::Builder::new().stack_size(self.boot.stack_size).spawn(move || {
            supervise::notify(Notice::MainEnded(main_thread(&vm, ids, &started)));
        })?;
        let run = self.rehearse_until_run(env, jobs, gap)?;
        link::send(&FromRunner::Begun);
        link::set_muted(false);
        // If the thread has failed, it has told the supervisor why.
        let _ = start.send(run);
        let ended = self.supervisor.until_ended(env)?;
        if !reuse::is_allowed() {
            // Runs the shutdown hooks. With a full heap that fails, as it would under `java`.
            let _ = env.call_static("java/lang/Shutdown", "shutdown", "()V", &[]);
            record::report(env);
            link::end_process(ended.outcome);
        }
        record::report(env);
        link::set_muted(true);
        link::send(&FromRunner::Ended(ended.outcome));
        Ok(!inspect::has_broken_class(env))
    }

    fn rehearse_until_run(
        &mut self,
        env: &mut Env,
        jobs: &Receiver<Job>,
        mut gap: Duration,
    ) -> anyhow::Result<Run> {
        loop {
            let is_cluttered = self.uncollected >= RUNS_PER_COLLECTION;
            let has_work = is_cluttered || !self.warm_up.is_over();
            let pause = self.warm_up.pause(gap);
            match if has_work { jobs.recv_timeout(pause).ok() } else { Some(rest_until(jobs)?) } {
                Some(Job::Run(run)) => {
                    self.uncollected += 1;
                    return Ok(run);
                }
                Some(Job::Rehearse(time)) => self.warm_up = WarmUp::of(time),
                None if is_cluttered => {
                    inspect::collect_garbage(env);
                    self.uncollected = 0;
                }
                None => {
                    self.warm_up.round(|| rehearsal::rehearse(env, self.boot))?;
                    (self.uncollected, gap) = (self.uncollected + 1, Duration::ZERO);
                }
            }
        }
    }
}

fn main_thread(vm: &JavaVM, ids: Ids, start: &Receiver<Run>) -> anyhow::Result<Ended> {
    let config = || AttachConfig::new().thread_name(jni_str!("main")).scoped(true);
    vm.attach_current_thread_with_config(config, Some(64), |env| {
        let run = &start.recv()?;
        ids.counter.replace_next(env, ids.first)?;
        dice::roll(env, run.dice)?;
        classes::set_probed(exit::begin(&run.build, record::begin(env, &run.build, run.probes)?));
        let loader = launch::load(env, run)?;
        let ended = launch::run_main(env, &loader, run)?;
        link::flush();
        if ended.by_error {
            reuse::forbid();
        }
        Ok(ended)
    })
}
