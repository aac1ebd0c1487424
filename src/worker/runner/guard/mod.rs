//! The guard's upper layer: it stops a live run before its first side effect, and names the line.
//!
//! A hold ends the process from native code. Nothing is thrown, so there is nothing to catch.

mod effects;

use std::ffi::{CStr, c_char};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use jni::errors::Result;
use jni::objects::{JByteArray, JClass, JObject, JThrowable};
use jni::refs::Global;
use jni::sys::{JNIEnv, jobject};
use jni::{Env, jni_str};

use self::effects::{EFFECTS, Effect, Subject};
use super::{classes, link, record};
use crate::program::{Ending, Outcome};
use crate::protocol::FromRunner;
use crate::worker::inspect;
use crate::worker::intercept::{Hook, Original, is_named};
use crate::worker::java::{Calls, with_env};

/// The first arguments of any native method that takes no floating-point number. Each of these
/// arrives in a register of its own, so one function can stand in for all such methods: it uses
/// only those that the method has, and only as many bits as each has.
type Arguments = [usize; 4];
type AnyNative =
    unsafe extern "system" fn(*mut JNIEnv, jobject, usize, usize, usize, usize) -> usize;

static ORIGINALS: [Original; EFFECTS.len()] = [const { Original::new() }; EFFECTS.len()];
static ONLY_REPORTING: AtomicBool = AtomicBool::new(false);
static FILL_IN_STACK_TRACE: Original = Original::new();
static HEADLESS_EXCEPTION: OnceLock<Global<JClass<'static>>> = OnceLock::new();

/// Parts of the JDK that try an effect on their own account and do as well without it: drawing
/// text caches its fonts, and seeding a `SecureRandom` lists the network's interfaces.
const DO_WITHOUT: [&str; 3] = [
    "sun.awt.FontConfiguration",
    "sun.font.FcFontConfiguration",
    "sun.security.provider.SeedGenerator",
];

pub fn hooks() -> Vec<Hook> {
    let replacement = fill_in_stack_trace as _;
    // SAFETY: the function has the JNI form of its method.
    let window = unsafe {
        Hook::new(&["java.lang.Throwable"], "fillInStackTrace", replacement, &FILL_IN_STACK_TRACE)
    };
    effect_hooks(|_| true).chain([window]).collect()
}

/// Hooks for a full run, which hold nothing and only tell the engine of the files that it changes.
pub fn reporting_hooks() -> Vec<Hook> {
    ONLY_REPORTING.store(true, Ordering::Relaxed);
    effect_hooks(Effect::changes_contents).collect()
}

fn effect_hooks(wanted: fn(&Effect) -> bool) -> impl Iterator<Item = Hook> {
    let effects = EFFECTS.iter().zip(&ORIGINALS).filter(move |(effect, _)| wanted(effect));
    // SAFETY: `guarded` suits every effect, as `Arguments` explains, and it calls the original
    // only of those that are one function.
    effects.map(|(effect, original)| unsafe {
        Hook::new(effect.classes, effect.method, guarded as _, original)
    })
}

/// A live JVM is headless, so opening a window shows as the making of a `HeadlessException`.
pub fn watch_for_windows(env: &mut Env) -> Result<()> {
    // A JDK without the desktop module has no windows.
    if let Ok(class) = env.class("java/awt/HeadlessException") {
        let class = env.new_global_ref(class)?;
        HEADLESS_EXCEPTION.get_or_init(|| class);
    }
    Ok(())
}

fn hold(env: &mut Env, would: &str, held_files: Vec<String>) -> ! {
    record::report(env);
    let place = classes::user_stack(env).into_iter().next();
    link::end_process(Outcome {
        place,
        held_files,
        ..Outcome::new(Ending::Held, format!("would {would}"))
    })
}

unsafe extern "system" fn fill_in_stack_trace(
    raw: *mut JNIEnv,
    this: jobject,
    unused: i32,
) -> jobject {
    // SAFETY: the arguments are the JVM's, and the original has this function's type.
    unsafe {
        if HEADLESS_EXCEPTION
            .get()
            .is_some_and(|class| ((**raw).v1_1.IsInstanceOf)(raw, this, class.as_raw()))
        {
            with_env::<()>(raw, |env| hold(env, "open a window", Vec::new()));
        }
        with_env(raw, |env| {
            let exception = JObject::from_raw(env, this);
            record::thrown(env, &exception);
            Ok(())
        });
        FILL_IN_STACK_TRACE.get::<unsafe extern "system" fn(_, _, _) -> jobject>()(
            raw, this, unused,
        )
    }
}

unsafe extern "system" fn guarded(
    raw: *mut JNIEnv,
    this: jobject,
    a: usize,
    b: usize,
    c: usize,
    d: usize,
) -> usize {
    // SAFETY: the arguments are the JVM's, and those that pass have at most four.
    unsafe {
        match with_env(raw, |env| judge(env, [a, b, c, d])) {
            Some(index) => ORIGINALS[index].get::<AnyNative>()(raw, this, a, b, c, d),
            // Nothing, null or false, with an exception pending if the method fails by throwing.
            None => 0,
        }
    }
}

/// The index of the present method's effect if this call of it is harmless, or `None` if it is to
/// fail quietly. Otherwise this does not return.
///
/// # Safety
/// `arguments` must be those of the native method that the present thread is in.
unsafe fn judge(env: &mut Env, arguments: Arguments) -> Result<Option<usize>> {
    let (class, method) = inspect::present_method(env).unwrap_or_default();
    let is_present = |effect: &Effect| {
        is_named(&method, effect.method) && effect.classes.contains(&class.as_str())
    };
    let Some(index) = EFFECTS.iter().position(is_present) else {
        hold(env, "have a side effect", Vec::new())
    };
    let effect = &EFFECTS[index];
    if effect.only_with.is_some_and(|(argument, flags)| arguments[argument] as i32 & flags == 0) {
        return Ok(Some(index));
    }
    // SAFETY: the table says which argument has which type.
    let mut name = |which| unsafe { subject(env, which, arguments) }.unwrap_or_default();
    let (subject, destination) = (name(effect.subject), name(effect.destination));
    let is_file = |name: &String| effect.changes_contents() && !name.is_empty();
    let files = [subject.clone(), destination].into_iter().filter(is_file);
    if ONLY_REPORTING.load(Ordering::Relaxed) {
        files.for_each(|name| link::send(&FromRunner::Wrote(name)));
        return Ok(Some(index));
    }
    if effect.method == "open" && subject == "/dev/null" {
        return Ok(Some(index));
    }
    // Making sure that a folder exists changes nothing if it does, and fails as it would have.
    if effect.creates_folder() && Path::new(&subject).exists() {
        if class != "java.io.UnixFileSystem" {
            let exists = env.create("sun/nio/fs/UnixException", "(I)V", &[libc::EEXIST.into()])?;
            let exists = env.cast_local::<JThrowable>(exists)?;
            env.throw(exists)?;
        }
        return Ok(None);
    }
    let stack = inspect::frames(env, &JObject::null());
    let mut jdk_part = stack.iter().take_while(|frame| classes::place(frame).is_none());
    if !jdk_part.any(|frame| DO_WITHOUT.contains(&frame.class.as_str())) {
        hold(env, &effect.words.replace("{}", &subject), files.collect());
    }
    // They all catch this kind of `IOException`. The methods of `File` fail by returning false.
    if class != "java.io.UnixFileSystem" {
        env.throw_new(jni_str!("java/net/UnknownHostException"), jni_str!("not in a live run"))?;
    }
    Ok(None)
}

/// # Safety
/// `subject` must be true of `arguments`.
unsafe fn subject(env: &mut Env, subject: Subject, arguments: Arguments) -> Result<String> {
    const LONGEST: usize = 4096;
    // SAFETY: the caller vouches for each argument's type.
    let mut text = unsafe {
        match subject {
            Subject::Nothing => String::new(),
            Subject::Text(index) => {
                env.text(&JObject::from_raw(env, arguments[index] as jobject))?
            }
            Subject::File(index) => {
                let file = JObject::from_raw(env, arguments[index] as jobject);
                let path = env.field(&file, "path", "Ljava/lang/String;")?.l()?;
                env.text(&path)?
            }
            Subject::Address(index) => {
                CStr::from_ptr(arguments[index] as *const c_char).to_string_lossy().into()
            }
            Subject::Bytes(index) => {
                let bytes =
                    env.convert_byte_array(JByteArray::from_raw(env, arguments[index] as jobject))?;
                String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned()
            }
            Subject::Descriptor(index) => file_behind(arguments[index] as i32),
            Subject::Number(index) => (arguments[index] as i32).to_string(),
        }
    };
    text.truncate(text.floor_char_boundary(LONGEST));
    Ok(text)
}

fn file_behind(descriptor: i32) -> String {
    let Ok(path) = Path::new("/dev/fd").join(descriptor.to_string()).read_link() else {
        return "a file".to_owned();
    };
    let folder = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(folder).unwrap_or(&path).display().to_string()
}
