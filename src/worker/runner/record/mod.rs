//! What a live run's probes report, kept until the engine is told.

mod evidence;
mod stepping;
mod tally;

use std::sync::Arc;

use jni::errors::Result;
use jni::objects::{JClass, JClassLoader, JObject, JString};
use jni::strings::JNIString;
use jni::sys::{JNIEnv, jobject};
use jni::{Env, EnvUnowned};
use parking_lot::Mutex;

pub use self::evidence::{of_exception, of_timeout, thrown};
use self::stepping::Stepper;
use self::tally::{Tally, Value};
use super::link;
use crate::bytecode::{Kind, PROBE, Probed, Site};
use crate::program::{Build, Probes, STEP_LIMIT};
use crate::protocol::{Boot, FromRunner};
use crate::worker::java::{self, Calls, native, with_env};

const SHOW: &str = "jlive/support/Show";

struct Recorder {
    probed: Probed,
    tally: Tally,
    stepper: Option<Stepper>,
    steps: u64,
}

static RECORDER: Mutex<Option<Recorder>> = Mutex::new(None);

/// Defines `Probe` and `Show` in the boot loader, and lets them use what the JDK itself does.
pub fn install(env: &mut Env, boot: &Boot) -> Result<()> {
    let is_wanted =
        |name: &str| [PROBE, SHOW].iter().any(|class| name.replace('.', "/").starts_with(class));
    let mut defined = JClass::default();
    for (_, bytes) in boot.support.0.iter().filter(|(name, _)| is_wanted(name)) {
        defined = env.define_class(None::<JNIString>, JClassLoader::default(), bytes)?;
    }
    let object = env.class("java/lang/Object")?;
    let mut module = |class| env.call(class, "getModule", "()Ljava/lang/Module;", &[])?.l();
    let (base, own) = (module(&object)?, module(&defined)?);
    let package = env.new_string("jdk.internal.misc")?;
    env.call(
        &base,
        "implAddExports",
        "(Ljava/lang/String;Ljava/lang/Module;)V",
        &[(&package).into(), (&own).into()],
    )?;
    let natives = [
        ("takeNumbers", "(IJJ)Z", take_numbers as _),
        ("takeText", "(ILjava/lang/String;I)Z", take_text as _),
    ];
    // SAFETY: each function has the JNI form of its signature.
    unsafe { java::bind(env, PROBE, &natives) }
}

/// Starts a new record, and returns the bytes of each of the build's classes with its probes.
pub fn begin(
    env: &mut Env,
    build: &Arc<Build>,
    probes: Probes,
) -> anyhow::Result<Vec<(String, Arc<[u8]>)>> {
    evidence::forget();
    let last = RECORDER.lock().take();
    if probes == Probes::Off {
        return Ok(Vec::new());
    }
    let (stepping, mut probed) = (probes == Probes::Steps, last.map_or_default(|last| last.probed));
    probed.update(build, stepping)?;
    let (tally, stepper, classes) =
        (Tally::new(&probed.sites), stepping.then(Stepper::default), probed.classes());
    *RECORDER.lock() = Some(Recorder { probed, tally, stepper, steps: 0 });
    // So many characters of values are shown at the first length, and the rest at the second.
    let limits = if stepping { [20_000_000, 400, 80] } else { [100_000, 2000, 120] };
    env.call_static(PROBE, "begin", "(III)V", &limits.map(Into::into))?;
    Ok(classes)
}

/// Tells the engine all that has been recorded so far.
pub fn report(env: &mut Env) {
    // `Probe` stops by itself when it runs out of stack or memory.
    let recording = env.static_field(PROBE, "recording", "Z").and_then(|recording| recording.z());
    env.exception_clear();
    if let Some(recorder) = &mut *RECORDER.lock() {
        recorder.report(!recording.unwrap_or(false));
    }
}

impl Recorder {
    fn report(&mut self, stopped: bool) {
        self.stepper.iter_mut().for_each(Stepper::flush);
        link::send(&FromRunner::Values(
            self.tally.values(&self.probed.sites, stopped || self.steps > STEP_LIMIT),
        ));
    }

    /// Returns whether to go on. `depth` counts the present thread's calls of the site's method.
    fn take(
        &mut self,
        number: usize,
        value: Value,
        second: i64,
        depth: impl FnOnce(&Site) -> usize,
    ) -> bool {
        let Some(site) = self.probed.sites.get(number).filter(|_| self.steps <= STEP_LIMIT) else {
            return false;
        };
        self.steps += u64::from(matches!(site.kind, Kind::Line));
        if self.steps > STEP_LIMIT {
            self.report(true);
            return false;
        }
        match (&mut self.stepper, &site.kind) {
            (Some(stepper), Kind::Variable { name, of }) => {
                stepper.variable(name, &value.text(*of), second as u32)
            }
            (Some(stepper), Kind::Caught) => stepper.caught(site, depth(site)),
            (Some(stepper), _) => stepper.pass(site),
            (None, _) => {}
        }
        self.tally.take(number, site, value, second);
        true
    }
}

fn take(number: i32, value: Value, second: i64, depth: impl FnOnce(&Site) -> usize) -> bool {
    RECORDER
        .lock()
        .as_mut()
        .is_some_and(|recorder| recorder.take(number as usize, value, second, depth))
}

unsafe extern "system" fn take_numbers(
    raw: *mut JNIEnv,
    _: jobject,
    site: i32,
    first: i64,
    second: i64,
) -> bool {
    // SAFETY: it is what the JVM passed. It is only wrapped when needed, as that takes time.
    let with = |work: &dyn Fn(&mut Env) -> usize| unsafe { with_env(raw, |env| Ok(work(env))) };
    // SAFETY: as above.
    stepping::name_thread(|| unsafe {
        with_env(raw, |env| Ok(crate::worker::inspect::thread_name(env)))
    });
    take(site, Value::Bits(first), second, |site| with(&|env| stepping::calls_of(env, site)))
}

extern "system" fn take_text(
    env: EnvUnowned,
    _: JClass,
    site: i32,
    text: JString,
    object: i32,
) -> bool {
    native(env, |env| Ok(take(site, Value::Text(text.try_to_string(env)?), object.into(), |_| 0)))
}

/// The text of `value`, as a probe would record it.
fn show(env: &mut Env, value: &JObject, limit: i32) -> Result<String> {
    let text = env
        .call_static(
            SHOW,
            "of",
            "(Ljava/lang/Object;I)Ljava/lang/String;",
            &[value.into(), limit.into()],
        )?
        .l()?;
    env.text(&text)
}
