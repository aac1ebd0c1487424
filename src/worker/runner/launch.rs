//! Starts a program as the `java` launcher does: straight from native code, so that no frame of
//! ours is ever on its stack.

use std::env::join_paths;

use anyhow::Context;
use jni::errors::Result;
use jni::objects::JObject;
use jni::strings::JNIString;
use jni::sys::jvalue;
use jni::{Env, JValue};

use super::{classes, exit, input, record};
use crate::explain;
use crate::program::{Ending, MainMethod, Outcome};
use crate::protocol::Run;
use crate::sys::limits::{NO_THREAD, blame};
use crate::worker::inspect::Frame;
use crate::worker::java::Calls;

/// How `main` ended.
pub struct Ended {
    pub outcome: Outcome,
    /// It threw an `Error`, after which the JVM cannot be trusted.
    pub by_error: bool,
}

/// The most bytes of an exception's message that are passed on. The program prints it whole.
const MESSAGE_LIMIT: usize = 2000;

/// Makes a loader for `run` that stands in for the application's class loader.
pub fn load<'l>(env: &mut Env<'l>, run: &Run) -> anyhow::Result<JObject<'l>> {
    const CLASS_LOADER: &str = "Ljava/lang/ClassLoader;";
    classes::replace(run.build.classes.clone());
    let loader = classes::new_loader(env, &run.build.class_path)?;
    // This is the name in the JVM's own messages, such as a ClassCastException's.
    let name = env.new_string("'app'")?;
    env.set(&loader, "nameAndId", "Ljava/lang/String;", (&name).into())?;
    env.set_static("java/lang/ClassLoader", "scl", CLASS_LOADER, (&loader).into())?;
    let thread = current_thread(env)?;
    env.set(&thread, "contextClassLoader", CLASS_LOADER, (&loader).into())?;
    let class_path = join_paths(&run.build.class_path).unwrap_or_default();
    let (key, value) =
        (env.new_string("java.class.path")?, env.new_string(class_path.to_string_lossy())?);
    let signature = "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;";
    env.call_static(
        "java/lang/System",
        "setProperty",
        signature,
        &[(&key).into(), (&value).into()],
    )?;
    Ok(loader)
}

pub fn current_thread<'l>(env: &mut Env<'l>) -> Result<JObject<'l>> {
    env.call_static("java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", &[])?.l()
}

/// Runs `main` on the present thread, and gives an exception to the thread's handler.
pub fn run_main(env: &mut Env, loader: &JObject, run: &Run) -> anyhow::Result<Ended> {
    let main = run.build.main.as_ref().context("the program has no main")?;
    // Looked up beforehand, as afterwards the heap may be full.
    let (error, out_of_memory) =
        (env.class("java/lang/Error")?, env.class("java/lang/OutOfMemoryError")?);
    let (thread, arguments) = (current_thread(env)?, env.strings(&run.arguments)?);
    if let Ok(class) = classes::load(env, loader, &main.class) {
        call_main(env, &class, main, &arguments);
    }
    let Some(thrown) = env.exception_occurred() else {
        return Ok(Ended { outcome: Outcome::new(Ending::Exited(0), ""), by_error: false });
    };
    env.exception_clear();
    let cancelled = input::is_cancelled().then_some(Ending::Stopped(libc::SIGKILL));
    if let Some(ending) = exit::status().map(Ending::Exited).or(cancelled) {
        return Ok(Ended { outcome: Outcome::new(ending, ""), by_error: false });
    }
    let ending = if env.is_instance_of(&thrown, &out_of_memory)? {
        Ending::OutOfMemory
    } else {
        Ending::Threw
    };
    let by_error = env.is_instance_of(&thrown, &error)?;
    // Like the JVM, ignore what the handler, or the exception's own methods, throw in turn.
    let _ = env.call(
        &thread,
        "dispatchUncaughtException",
        "(Ljava/lang/Throwable;)V",
        &[JValue::Object(&thrown)],
    );
    env.exception_clear();
    let outcome = describe(env, &thrown, ending).unwrap_or_else(|_| Outcome::new(ending, ""));
    env.exception_clear();
    Ok(Ended { outcome, by_error })
}

/// Leaves what is thrown pending. The `jni` crate would swallow a failure of the class's initialiser.
fn call_main(env: &Env, class: &JObject, main: &MainMethod, arguments: &JObject) {
    let (name, constructor) = (JNIString::new("main"), JNIString::new("<init>"));
    let nothing = JNIString::new("()V");
    let signature =
        JNIString::new(if main.takes_arguments { "([Ljava/lang/String;)V" } else { "()V" });
    let (raw, class, arguments) =
        (env.get_raw(), class.as_raw(), [jvalue { l: arguments.as_raw() }]);
    // SAFETY: every reference is live, each method is called with the signature that it was looked
    // up by, and no call follows one that failed.
    unsafe {
        let jni = &(**raw).v1_1;
        if main.is_static {
            let method = (jni.GetStaticMethodID)(raw, class, name.as_ptr(), signature.as_ptr());
            if !method.is_null() {
                (jni.CallStaticVoidMethodA)(raw, class, method, arguments.as_ptr());
            }
            return;
        }
        let create = (jni.GetMethodID)(raw, class, constructor.as_ptr(), nothing.as_ptr());
        if create.is_null() {
            return;
        }
        let method = (jni.GetMethodID)(raw, class, name.as_ptr(), signature.as_ptr());
        if method.is_null() {
            return;
        }
        let instance = (jni.NewObjectA)(raw, class, create, arguments.as_ptr());
        if !instance.is_null() {
            (jni.CallVoidMethodA)(raw, instance, method, arguments.as_ptr());
        }
    }
}

/// An exception's class and message, and the user's line that it came from.
fn describe(env: &mut Env, thrown: &JObject, ending: Ending) -> Result<Outcome> {
    let mut message = env.text_from(thrown, "toString")?;
    message.truncate(message.floor_char_boundary(MESSAGE_LIMIT));
    if ending == Ending::OutOfMemory && message.contains(NO_THREAD) {
        message = blame(message);
    }
    let mut origin = env.new_local_ref(thrown)?;
    let mut frames = user_frames(env, thrown)?;
    // A failed initialiser is reported from outside the user's code.
    if frames.is_empty() {
        origin = env.call(thrown, "getCause", "()Ljava/lang/Throwable;", &[])?.l()?;
        frames = if origin.is_null() { frames } else { user_frames(env, &origin)? };
    }
    let (place, evidence) =
        (frames.first().and_then(classes::place), record::of_exception(env, &origin, &frames));
    let explanation = if origin.is_null() { None } else { explanation(env, &origin)? };
    Ok(Outcome { place, evidence, explanation, ..Outcome::new(ending, message) })
}

fn explanation(env: &mut Env, thrown: &JObject) -> Result<Option<String>> {
    let class = env.get_object_class(thrown)?;
    let (class, mut message) =
        (env.text_from(&class, "getName")?, env.text_from(thrown, "getMessage")?);
    message.truncate(message.floor_char_boundary(MESSAGE_LIMIT));
    let inside = frames(env, thrown)?;
    let called = inside.iter().take_while(|frame| classes::place(frame).is_none()).last();
    let called = called.map(|frame| (frame.class.as_str(), frame.method.as_str()));
    Ok(explain::exception(&class, &message, called))
}

fn user_frames(env: &mut Env, thrown: &JObject) -> Result<Vec<Frame>> {
    let mut frames = frames(env, thrown)?;
    frames.retain(|frame| classes::place(frame).is_some());
    Ok(frames)
}

fn frames(env: &mut Env, thrown: &JObject) -> Result<Vec<Frame>> {
    /// Enough to tell which calls repeat.
    const MOST: usize = 200;
    let trace = env.call(thrown, "getStackTrace", "()[Ljava/lang/StackTraceElement;", &[])?.l()?;
    let mut frames = Vec::new();
    for element in env.elements(trace)?.iter().take(MOST) {
        let line = env.call(element, "getLineNumber", "()I", &[])?.i()?.try_into().ok();
        let (class, method) =
            (env.text_from(element, "getClassName")?, env.text_from(element, "getMethodName")?);
        frames.push(Frame { class, method, line, is_old: false });
    }
    Ok(frames)
}
