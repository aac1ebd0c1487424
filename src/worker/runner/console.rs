//! Hooks that give a live run a `System.console()` when the user is at a keyboard. The console
//! reads and writes through the standard descriptors, which `streams` has connected.

use jni::sys::{JNIEnv, jobject};

use super::input;
use crate::worker::intercept::{Hook, Original};

/// These are never called.
static ORIGINAL: Original = Original::new();

pub fn hooks() -> Vec<Hook> {
    const CONSOLES: &[&str] = &["java.io.Console", "jdk.internal.io.JdkConsoleImpl"];
    let hooks =
        [("istty", is_terminal as _), ("ttyStatus", terminals as _), ("echo", set_echo as _)];
    // SAFETY: each function has the JNI form of its method.
    hooks
        .map(|(method, function)| unsafe { Hook::new(CONSOLES, method, function, &ORIGINAL) })
        .into()
}

extern "system" fn is_terminal(_: *mut JNIEnv, _: jobject) -> bool {
    !input::is_piped()
}

/// Newer JDKs ask about each of the three streams, with a bit for each.
extern "system" fn terminals(_: *mut JNIEnv, _: jobject) -> i32 {
    if input::is_piped() { 0 } else { 0b111 }
}

/// Returns what it was.
extern "system" fn set_echo(_: *mut JNIEnv, _: jobject, on: bool) -> bool {
    !input::set_secret(!on)
}
