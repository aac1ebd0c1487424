//! Hooks that only watch: files that the program does not find, and reads that will wait.

use std::ffi::{CStr, c_char};
use std::path::Path;

use jni::objects::JObject;
use jni::sys::{JNIEnv, jobject};

use super::descriptors::{Direction, INPUT_STREAM, UNIX_FILES, of_stream};
use super::{classes, link};
use crate::protocol::FromRunner;
use crate::sys;
use crate::worker::intercept::{Hook, Original};
use crate::worker::java::{Calls, with_env};

static STREAM_OPEN: Original = Original::new();
static CHANNEL_OPEN: Original = Original::new();
static READ: Original = Original::new();
static READ_BYTES: Original = Original::new();

pub fn missing_files() -> Vec<Hook> {
    // SAFETY: each function has the JNI form of its method.
    unsafe {
        vec![
            Hook::new(INPUT_STREAM, "open", stream_open as _, &STREAM_OPEN),
            Hook::new(UNIX_FILES, "open", channel_open as _, &CHANNEL_OPEN),
        ]
    }
}

pub fn terminal_reads() -> Vec<Hook> {
    // SAFETY: each function has the JNI form of its method.
    unsafe {
        vec![
            Hook::new(INPUT_STREAM, "read", read as _, &READ),
            Hook::new(INPUT_STREAM, "readBytes", read_bytes as _, &READ_BYTES),
        ]
    }
}

/// Only a relative name depends on the working folder, which is what the user may not expect.
fn opening(name: &str) {
    const LONGEST: usize = 4096;
    if name.len() <= LONGEST && Path::new(name).is_relative() && !Path::new(name).exists() {
        link::send(&FromRunner::Missing(name.to_owned()));
    }
}

unsafe extern "system" fn stream_open(raw: *mut JNIEnv, this: jobject, name: jobject) {
    // SAFETY: the arguments are the JVM's, and the original has this function's type.
    unsafe {
        with_env(raw, |env| env.text(&JObject::from_raw(env, name)).map(|name| opening(&name)));
        STREAM_OPEN.get::<unsafe extern "system" fn(_, _, _)>()(raw, this, name);
    }
}

unsafe extern "system" fn channel_open(
    raw: *mut JNIEnv,
    class: jobject,
    path: *const c_char,
    flags: i32,
    mode: i32,
) -> i32 {
    // SAFETY: the JDK passes the address of a C string, and the original has this function's type.
    unsafe {
        if flags & libc::O_CREAT == 0 {
            opening(&CStr::from_ptr(path).to_string_lossy());
        }
        CHANNEL_OPEN.get::<unsafe extern "system" fn(_, _, _, _, _) -> i32>()(
            raw, class, path, flags, mode,
        )
    }
}

/// # Safety
/// The arguments must be those of a native method of `FileInputStream`.
unsafe fn reading(raw: *mut JNIEnv, stream: jobject) {
    // SAFETY: the caller vouches for both.
    unsafe {
        if of_stream(raw, stream, Direction::In) == libc::STDIN_FILENO
            && !sys::terminal::is_readable(std::io::stdin())
        {
            with_env(raw, |env| {
                link::send(&FromRunner::WantsInput(classes::user_stack(env)));
                Ok(())
            });
        }
    }
}

unsafe extern "system" fn read(raw: *mut JNIEnv, this: jobject) -> i32 {
    // SAFETY: the arguments are the JVM's, and the original has this function's type.
    unsafe {
        reading(raw, this);
        READ.get::<unsafe extern "system" fn(_, _) -> i32>()(raw, this)
    }
}

unsafe extern "system" fn read_bytes(
    raw: *mut JNIEnv,
    this: jobject,
    into: jobject,
    at: i32,
    count: i32,
) -> i32 {
    // SAFETY: the arguments are the JVM's, and the original has this function's type.
    unsafe {
        reading(raw, this);
        READ_BYTES.get::<unsafe extern "system" fn(_, _, _, _, _) -> i32>()(
            raw, this, into, at, count,
        )
    }
}
