//! Watches a live run's threads: when they have all ended, when they only rest, and how many there are.

use std::ffi::{c_char, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use jni::Env;
use jni::errors::Result;
use jni::objects::JObject;
use jni::refs::Global;
use jni::sys::JNIEnv;
use jvmti_bindings::sys::{jni as raw, jvmti};

use super::launch::Ended;
use super::{classes, garbage, input, link, record, reuse};
use crate::program::{Ending, Outcome, THREAD_LIMIT};
use crate::protocol::{FromRunner, Rest};
use crate::worker::inspect::{self, Activity, Thread};
use crate::worker::java::with_env;

/// Something that the supervising thread should look at.
pub enum Notice {
    /// `main` has returned or thrown, and its thread has ended.
    MainEnded(anyhow::Result<Ended>),
    /// Input has come, or a thread is about to end.
    Stirred,
    Locate,
}

pub struct Supervisor {
    notices: Receiver<Notice>,
}

static NOTICES: OnceLock<Sender<Notice>> = OnceLock::new();
/// The JVM's own threads, and the supervising one.
static RESIDENTS: OnceLock<Vec<Global<JObject<'static>>>> = OnceLock::new();
/// Threads started, less threads ended, since boot.
static THREADS: AtomicIsize = AtomicIsize::new(0);

/// How often threads are sampled.
const SAMPLING: Duration = Duration::from_millis(20);
/// How often the values of a program that sleeps are reported.
const REPORTING: Duration = Duration::from_millis(250);
/// How soon they are after something has stirred.
const SOON: Duration = Duration::from_micros(200);

pub fn notify(notice: Notice) {
    let _ = NOTICES.get().map(|notices| notices.send(notice).is_ok());
}

pub fn callbacks() -> jvmti::jvmtiEventCallbacks {
    let mut callbacks = jvmti::jvmtiEventCallbacks::default();
    callbacks.ThreadStart = Some(thread_started);
    callbacks.ThreadEnd = Some(thread_ending);
    callbacks.GarbageCollectionStart = Some(garbage::collection_started);
    callbacks.GarbageCollectionFinish = Some(garbage::collection_finished);
    callbacks.ResourceExhausted = Some(exhausted);
    callbacks
}

impl Supervisor {
    /// Takes every thread that is alive now as not the program's.
    pub fn new(env: &mut Env) -> Result<Self> {
        let (sender, notices) = crossbeam_channel::unbounded();
        NOTICES.get_or_init(|| sender);
        let residents =
            inspect::threads(env).into_iter().map(|thread| env.new_global_ref(thread.object));
        let residents = residents.collect::<Result<_>>()?;
        RESIDENTS.get_or_init(|| residents);
        Ok(Self { notices })
    }

    /// Waits until `main` and every other thread that is not a daemon has ended.
    pub fn until_ended(&self, env: &mut Env) -> anyhow::Result<Ended> {
        let (mut main, mut resting, mut pause) = (None, None, Some(SAMPLING));
        let mut reported = None::<Instant>;
        loop {
            let notice = match pause {
                Some(pause) => self.notices.recv_timeout(pause).ok(),
                None => Some(self.notices.recv()?),
            };
            let locate = matches!(notice, Some(Notice::Locate));
            pause = Some(match notice {
                Some(Notice::MainEnded(ended)) => {
                    main = Some(ended?);
                    SOON
                }
                Some(_) => SOON,
                None => pause.map_or(SAMPLING, |pause| SAMPLING.min(pause * 2)),
            });
            let ended = env.with_local_frame(64, |env| -> Result<_> {
                let threads = program_threads(env);
                if main.is_some() && threads.iter().all(|thread| thread.daemon) {
                    if !threads.is_empty() {
                        reuse::forbid();
                    }
                    return Ok(main.take());
                }
                if locate {
                    record::report(env);
                    link::send(&located(env, &threads, main.is_some()));
                }
                let count = |activity| threads.iter().filter(|t| t.activity == activity).count();
                let (readers, sleepers) = (input::starved_readers(), count(Activity::Sleeping));
                // A thread that waits for input is in native code, which counts as running.
                let rests = count(Activity::Running) <= readers && readers + sleepers > 0;
                let rest = rests.then_some(if sleepers > 0 { Rest::Sleep } else { Rest::Input });
                if std::mem::replace(&mut resting, rest) != rest {
                    link::send(&FromRunner::Resting(rest));
                }
                let is_settled = rests && sleepers == 0 && pause == Some(SAMPLING);
                if is_settled || rests && reported.is_none_or(|at| at.elapsed() > REPORTING) {
                    reported = Some(Instant::now());
                    record::report(env);
                }
                // With no thread that wakes by itself, there is nothing to sample.
                pause = pause.filter(|_| !is_settled);
                Ok(None)
            })?;
            if let Some(ended) = ended {
                return Ok(ended);
            }
        }
    }
}

/// Whether the present thread is the program's only one.
pub fn is_alone(env: &mut Env) -> bool {
    program_threads(env).len() == 1
}

fn program_threads<'l>(env: &mut Env<'l>) -> Vec<Thread<'l>> {
    let mut threads = inspect::threads(env);
    threads.retain(|thread| {
        let mut residents = RESIDENTS.get().into_iter().flatten();
        !residents.any(|resident| env.is_same_object(resident, &thread.object).unwrap_or(false))
    });
    threads
}

/// Where a run that is out of time is: in which loop or, failing that, on which line.
fn located(env: &mut Env, threads: &[Thread], main_ended: bool) -> FromRunner {
    let mut running = threads.iter().filter(|thread| thread.activity == Activity::Running);
    match running.find_map(|thread| record::of_timeout(env, &thread.object)) {
        Some((place, variables)) => {
            FromRunner::Located { place: Some(place), main_ended, condition: Some(variables) }
        }
        None => {
            FromRunner::Located { place: busy_place(env, threads), main_ended, condition: None }
        }
    }
}

/// The user's line that a running thread is on or, failing that, any thread.
fn busy_place(env: &Env, threads: &[Thread]) -> Option<crate::program::Place> {
    let running = threads.iter().filter(|thread| thread.activity == Activity::Running);
    running
        .chain(threads)
        .find_map(|thread| inspect::frames(env, &thread.object).iter().find_map(classes::place))
}

unsafe extern "system" fn thread_started(
    _: *mut jvmti::jvmtiEnv,
    env: *mut raw::JNIEnv,
    _: raw::jthread,
) {
    if THREADS.fetch_add(1, Ordering::Relaxed) >= THREAD_LIMIT as isize {
        // SAFETY: the JVM passes the present thread's environment.
        let place = unsafe {
            with_env(env.cast::<JNIEnv>(), |env| {
                let threads = inspect::threads(env);
                Ok(busy_place(env, &threads))
            })
        };
        let message =
            format!("it started more than {THREAD_LIMIT} threads, the limit of a live run");
        link::end_process(Outcome { place, ..Outcome::new(Ending::OutOfMemory, message) });
    }
}

unsafe extern "system" fn thread_ending(
    _: *mut jvmti::jvmtiEnv,
    _: *mut raw::JNIEnv,
    _: raw::jthread,
) {
    THREADS.fetch_sub(1, Ordering::Relaxed);
    notify(Notice::Stirred);
}

/// A program that caught this error would go on to do what it does not do under `java`, whose heap
/// is larger. So the run ends here.
unsafe extern "system" fn exhausted(
    _: *mut jvmti::jvmtiEnv,
    env: *mut raw::JNIEnv,
    what: i32,
    _: *const c_void,
    _: *const c_char,
) {
    static ENDING: AtomicBool = AtomicBool::new(false);
    reuse::forbid();
    // Reporting may find the heap full again.
    if what & jvmti::JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP == 0 || ENDING.swap(true, Ordering::Relaxed)
    {
        return;
    }
    let end = |env: &mut Env| {
        record::report(env);
        let outcome = Outcome::new(Ending::OutOfMemory, "it ran out of heap space");
        link::end_process(Outcome { place: classes::user_stack(env).into_iter().next(), ..outcome })
    };
    // SAFETY: the JVM passes the present thread's environment.
    unsafe { with_env::<()>(env.cast(), end) }
}
