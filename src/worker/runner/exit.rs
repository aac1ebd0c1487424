//! How a live run calls `System.exit`. That ends the JVM, unless an exception can take its place
//! without the program being able to tell. Then the next run needs no new one.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jni::errors::Result;
use jni::objects::{JClass, JObject};
use jni::sys::{JNIEnv, jobject};
use jni::{Env, EnvUnowned};

use super::{classes, link, record, reuse, supervise};
use crate::bytecode::{PROBE, lets_all_through, redirect_exits};
use crate::program::{Build, Ending, Outcome};
use crate::worker::inspect;
use crate::worker::intercept::{Hook, Original};
use crate::worker::java::{self, native};

/// Looking through a deeper stack could take longer than a new JVM does.
const DEEPEST: i32 = 2000;

static HALT: Original = Original::new();

thread_local! {
    static IS_MAIN: Cell<bool> = const { Cell::new(false) };
    static STATUS: Cell<Option<i32>> = const { Cell::new(None) };
}

pub fn hooks() -> Vec<Hook> {
    // SAFETY: `halt` has the JNI form of its method.
    vec![unsafe { Hook::new(&["java.lang.Shutdown"], "halt", halt as _, &HALT) }]
}

pub fn bind(env: &mut Env) -> Result<()> {
    // SAFETY: the function has the JNI form of its signature.
    unsafe { java::bind(env, PROBE, &[("mayUnwind", "(I)Z", may_unwind as _)]) }
}

/// Takes the present thread for the run's `main`. Returns the classes that are `probed`, and those
/// of the build that call `System.exit`, as they are to be loaded.
pub fn begin(build: &Build, probed: Vec<(String, Arc<[u8]>)>) -> Vec<(String, Arc<[u8]>)> {
    IS_MAIN.set(true);
    let mut loaded = BTreeMap::from_iter(probed);
    for class in &build.classes {
        let bytes = loaded.get(&class.name).map_or(&class.bytes[..], |probed| probed);
        if let Some(redirected) = redirect_exits(bytes, PROBE) {
            loaded.insert(class.name.clone(), redirected.into());
        }
    }
    loaded.into_iter().collect()
}

/// The status, if the exception that has ended the present thread's `main` stood for an exit.
pub fn status() -> Option<i32> {
    STATUS.get()
}

extern "system" fn may_unwind(env: EnvUnowned, _: JClass, status: i32) -> bool {
    native(env, |env| {
        // A JVM that can be used again has no shutdown hooks.
        let may = IS_MAIN.get() && reuse::is_allowed() && supervise::is_alone(env) && is_bare(env);
        STATUS.set(may.then_some(status));
        Ok(may)
    })
}

/// Whether all calls on the stack are of the user's methods, and would let an exception through.
fn is_bare(env: &Env) -> bool {
    if inspect::depth(env, &JObject::null()) > DEEPEST {
        return false;
    }
    let stack = inspect::whole_stack(env, &JObject::null());
    let calls = stack.iter().skip_while(|frame| frame.class.replace('.', "/") == PROBE);
    let calls = BTreeSet::from_iter(calls.map(|frame| (&frame.class, &frame.method, frame.line)));
    !calls.is_empty()
        && calls.into_iter().all(|(class, method, line)| {
            let found = classes::get(class).zip(line);
            found.is_some_and(|(class, line)| lets_all_through(&class.bytes, method, line))
        })
}

/// Any other `System.exit`, once the shutdown hooks have run, and `Runtime.halt` both end here.
unsafe extern "system" fn halt(raw: *mut JNIEnv, _: jobject, status: i32) {
    // SAFETY: it is what the JVM passed.
    unsafe {
        java::with_env(raw, |env| {
            record::report(env);
            Ok(())
        })
    };
    link::end_process(Outcome::new(Ending::Exited(status), ""));
}
