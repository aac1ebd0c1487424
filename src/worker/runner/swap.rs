//! Changes a full run's code while it runs.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use jni::objects::{JClass, JObject, JString};
use jni::refs::Global;
use jni::strings::JNIStr;
use jni::{AttachConfig, Env, EnvUnowned, JavaVM, jni_str};
use parking_lot::Mutex;

use super::{classes, libraries, link, virtual_threads};
use crate::bytecode::{Changed, Obstacle, Versions, lift_literals, mark_calls, plan_swap};
use crate::program::{Build, Class, Swap};
use crate::protocol::FromRunner;
use crate::worker::inspect;
use crate::worker::java::{self, Calls};

const SWAPPED: &str = "jlive/support/Swapped";
/// How long calls of changed methods that are under way get to return.
const RETURNING: Duration = Duration::from_secs(2);
/// The JVM frees old versions of classes only in a full collection, which a program may never need.
const SWAPS_PER_COLLECTION: i32 = 50;
/// The names that code has used stay in its class for good, and cost memory with the square of
/// their number. With two new ones in every swap, that is some 45 MB by this many.
const MOST_SWAPS: i32 = 2000;
const POLLING: Duration = Duration::from_millis(2);

static LOADER: OnceLock<Global<JObject<'static>>> = OnceLock::new();
static STATE: Mutex<State> = Mutex::new(State::FIRST);
/// The classes that have been swapped, as they were loaded.
static FIRST_VERSIONS: Mutex<BTreeMap<String, Arc<[u8]>>> = Mutex::new(BTreeMap::new());

/// The last swap.
struct State {
    number: i32,
    /// Changed classes that were not loaded. Their loading counts as a call.
    unloaded: BTreeSet<String>,
    called: bool,
    answered: bool,
}

/// A class that was loaded, and the bytes that it should have now.
struct Loaded {
    name: String,
    old: Arc<[u8]>,
    new: Arc<[u8]>,
}

impl State {
    const FIRST: Self =
        Self { number: 0, unloaded: BTreeSet::new(), called: false, answered: false };

    fn next(&self, unloaded: BTreeSet<String>) -> Self {
        Self { number: self.number + 1, unloaded, called: false, answered: false }
    }

    fn room_for_another(&self) -> Result<(), Obstacle> {
        let full = || Obstacle(format!("the JVM is full of old code after {MOST_SWAPS} swaps"));
        (self.number < MOST_SWAPS).then_some(()).ok_or_else(full)
    }
}

pub fn bind(env: &mut Env) -> jni::errors::Result<()> {
    // SAFETY: `first_call` has the JNI form of this signature.
    unsafe { java::bind(env, SWAPPED, &[("firstCall", "()V", first_call as _)]) }
}

/// From now on, the classes of `loader` can be swapped.
pub fn begin(env: &mut Env, loader: &JObject) -> jni::errors::Result<()> {
    let loader = env.new_global_ref(loader)?;
    LOADER.get_or_init(|| loader);
    Ok(())
}

/// Swaps `build` in if that can be done, and tells the engine.
pub fn swap(vm: &JavaVM, build: &Build) {
    let config = || AttachConfig::new().thread_name(jni_str!("jlive")).scoped(true);
    let result = vm.attach_current_thread_with_config(config, Some(64), |env| attempt(env, build));
    let mut state = STATE.lock();
    state.answered = true;
    link::send(&FromRunner::Swapped(match result {
        Ok(changed) if changed.is_empty() => Swap::Unchanged,
        Ok(changed) => {
            let labels: BTreeSet<_> = changed.iter().map(Changed::label).collect();
            Swap::Done { methods: labels.into_iter().collect(), called: state.called }
        }
        Err(why) => Swap::Refused(why.to_string()),
    }));
}

/// Notes that the run is loading this class.
pub fn loading(name: &str) {
    if STATE.lock().unloaded.contains(name) {
        note_call();
    }
}

extern "system" fn first_call(_: EnvUnowned, _: JClass) {
    note_call();
}

fn note_call() {
    let mut state = STATE.lock();
    if !std::mem::replace(&mut state.called, true) && state.answered {
        link::send(&FromRunner::Called);
    }
}

fn attempt(env: &mut Env, build: &Build) -> anyhow::Result<Vec<Changed>> {
    let loader = LOADER.get().ok_or(Obstacle("the program was still starting".to_owned()))?;
    STATE.lock().room_for_another()?;
    // Nothing is loaded meanwhile, so no class can come in with old code unseen.
    let loading = env.lock_obj(loader)?;
    let new_path = libraries::open(env, &build.class_path)?;
    let loaded = loaded(env, build, &new_path)?;
    let old_classes = classes::all();
    let unloaded =
        old_classes.iter().filter(|old| loaded.iter().all(|class| class.name != old.name));
    let unloaded = unloaded.filter_map(|old| {
        Some(Versions {
            name: &old.name,
            old: &old.bytes,
            new: &class_named(build, &old.name)?.bytes,
            loaded: false,
        })
    });
    let versions = loaded.iter().map(|class| Versions {
        name: &class.name,
        old: &class.old,
        new: &class.new,
        loaded: true,
    });
    let changed = plan_swap(&versions.chain(unloaded).collect::<Vec<_>>())?;
    if let Some(stuck) =
        under_way(env, &changed, false)?.find(|(one, is_main)| one.endless || *is_main)
    {
        let why = if stuck.0.endless {
            "never returns"
        } else {
            "is running and will not be called again"
        };
        return Err(Obstacle(format!("{} {why}", stuck.0.label())).into());
    }

    // The JVM may load classes to verify the new code, and those must be the new ones.
    classes::replace(build.classes.clone());
    let old_path = libraries::replace(env, loader, &new_path)?;
    let redefined = redefine(env, loader, &loaded, &changed);
    if redefined.is_err() {
        classes::replace(old_classes.iter().map(|class| Class::clone(class)).collect());
        libraries::replace(env, loader, &old_path)?;
    }
    redefined?;
    libraries::close(env, &old_path)?;
    drop(loading);

    let deadline = Instant::now() + RETURNING;
    while let Some((old, _)) = under_way(env, &changed, true)?.next() {
        if Instant::now() > deadline {
            return Err(Obstacle(format!("{} is still running its old code", old.label())).into());
        }
        thread::sleep(POLLING);
    }
    Ok(changed)
}

fn class_named<'a>(build: &'a Build, name: &str) -> Option<&'a Class> {
    build.classes.iter().find(|class| class.name == name)
}

fn loaded(env: &mut Env, build: &Build, path: &JObject) -> anyhow::Result<Vec<Loaded>> {
    let version = |(name, old): (String, Arc<[u8]>)| {
        let new = match class_named(build, &name) {
            Some(class) => Some(class.bytes.as_slice().into()),
            None => libraries::class_bytes(env, path, &name)?,
        };
        let new = new.ok_or_else(|| Obstacle(format!("the class {name} was removed")))?;
        Ok(Loaded { name, old, new })
    };
    classes::defined().into_iter().map(version).collect()
}

fn redefine(
    env: &mut Env,
    loader: &JObject,
    loaded: &[Loaded],
    changed: &[Changed],
) -> anyhow::Result<()> {
    let mut state = STATE.lock();
    // With no change but to line numbers, the last swap's code may still not have run.
    if !changed.is_empty() {
        let unloaded = changed.iter().map(|one| one.class.clone());
        let unloaded =
            unloaded.filter(|name| loaded.iter().all(|class| class.name != *name)).collect();
        *state = state.next(unloaded);
    }
    let number = state.number;
    drop(state);
    env.set_static(SWAPPED, "awaited", "I", number.into())?;
    let (mut definitions, mut now_defined) = (Vec::new(), BTreeMap::new());
    for Loaded { name, old, new } in loaded.iter().filter(|class| class.old != class.new) {
        let text = env.new_string(name)?;
        let class = env
            .call(
                loader,
                "findLoadedClass",
                "(Ljava/lang/String;)Ljava/lang/Class;",
                &[(&text).into()],
            )?
            .l()?;
        // One that failed to load will be read again if it is asked for again.
        if !class.is_null() {
            let marked = mark_calls(new, changed, [SWAPPED, "called"], number)?;
            let first = FIRST_VERSIONS.lock().entry(name.clone()).or_insert(old.clone()).clone();
            let lifted = lift_literals(&marked, &first, SWAPPED, &mut |text| keep(env, text));
            definitions.push((class, lifted.unwrap_or(marked)));
        }
        now_defined.insert(name.clone(), new.clone());
    }
    inspect::redefine(env, &definitions)?;
    classes::note_defined(now_defined);
    if number % SWAPS_PER_COLLECTION == 0 && !changed.is_empty() {
        inspect::collect_garbage(env);
    }
    Ok(())
}

/// Keeps a string for the new code, and returns its number.
fn keep(env: &mut Env, text: &[u8]) -> Option<i32> {
    let text = CString::new(text).ok()?;
    let text = JNIStr::from_cstr(&text)?;
    let number = env.with_local_frame(4, |env| {
        let text = JString::from_jni_str(env, text)?;
        env.call_static(SWAPPED, "keep", "(Ljava/lang/String;)I", &[(&text).into()])?.i()
    });
    number.inspect_err(|_| env.exception_clear()).ok()
}

/// The changed methods that some thread is in, with `only_old` those that are in code from before
/// the swap. Each comes with whether it is the `main` that started the program.
fn under_way<'a>(
    env: &mut Env,
    changed: &'a [Changed],
    only_old: bool,
) -> jni::errors::Result<impl Iterator<Item = (&'a Changed, bool)> + use<'a>> {
    let stacks = env.with_local_frame(64, |env| -> jni::errors::Result<_> {
        let mut threads = virtual_threads::all(env)?;
        threads.extend(inspect::threads(env).into_iter().map(|thread| thread.object));
        Ok(threads.iter().map(|thread| inspect::whole_stack(env, thread)).collect::<Vec<_>>())
    })?;
    let frames = stacks.into_iter().flat_map(|stack| stack.into_iter().rev().enumerate());
    Ok(frames.filter(move |(_, frame)| frame.is_old || !only_old).filter_map(|(depth, frame)| {
        let one =
            changed.iter().find(|one| one.class == frame.class && one.method == frame.method)?;
        Some((one, depth == 0 && frame.method == "main"))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_takes_as_many_swaps_as_the_manual_says() {
        let states = std::iter::successors(Some(State::FIRST), |it| Some(it.next(BTreeSet::new())));
        let taken = states.take(9999).take_while(|state| state.room_for_another().is_ok()).count();
        let promise = format!("restarted after {},{:03} swaps", taken / 1000, taken % 1000);
        assert!(include_str!("../../../docs/watch.md").contains(&promise), "{promise}");
    }
}
