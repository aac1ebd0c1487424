//! Which file descriptor a Java stream stands for. Every `print` asks, so this is raw JNI.

use std::sync::OnceLock;

use jni::errors::Result;
use jni::ids::JFieldID;
use jni::sys::{JNIEnv, jobject};
use jni::{Env, jni_sig, jni_str};

pub const INPUT_STREAM: &[&str] = &["java.io.FileInputStream"];
pub const OUTPUT_STREAM: &[&str] = &["java.io.FileOutputStream"];
/// What `java.nio.file` calls the system through.
pub const UNIX_FILES: &[&str] = &["sun.nio.fs.UnixNativeDispatcher"];
/// What file channels read and write through.
pub const CHANNELS: &[&str] =
    &["sun.nio.ch.FileDispatcherImpl", "sun.nio.ch.UnixFileDispatcherImpl"];

#[derive(Clone, Copy)]
pub enum Direction {
    In,
    Out,
}

struct Fields {
    /// The `FileDescriptor` of a stream, by [`Direction`].
    of_stream: [JFieldID; 2],
    number: JFieldID,
}

static FIELDS: OnceLock<Fields> = OnceLock::new();

/// Until this is called, no stream counts as a standard one.
pub fn look_up(env: &mut Env) -> Result<()> {
    let (name, descriptor) = (jni_str!("fd"), jni_sig!("Ljava/io/FileDescriptor;"));
    let input = env.get_field_id(jni_str!("java/io/FileInputStream"), name, &descriptor)?;
    let output = env.get_field_id(jni_str!("java/io/FileOutputStream"), name, &descriptor)?;
    let number = env.get_field_id(jni_str!("java/io/FileDescriptor"), name, jni_sig!("I"))?;
    FIELDS.get_or_init(|| Fields { of_stream: [input, output], number });
    Ok(())
}

/// The number behind a stream, or -1.
///
/// # Safety
/// `raw` must be the present thread's, and `stream` a file stream that goes in `direction`.
pub unsafe fn of_stream(raw: *mut JNIEnv, stream: jobject, direction: Direction) -> i32 {
    let Some(fields) = FIELDS.get() else { return -1 };
    let field = fields.of_stream[direction as usize].into_raw();
    // SAFETY: the caller vouches that the stream has this field, which holds a `FileDescriptor`.
    unsafe { number(raw, ((**raw).v1_1.GetObjectField)(raw, stream, field)) }
}

/// The number in a `FileDescriptor`, or -1.
///
/// # Safety
/// `raw` must be the present thread's, and `descriptor` a `FileDescriptor` or null.
pub unsafe fn number(raw: *mut JNIEnv, descriptor: jobject) -> i32 {
    match FIELDS.get().filter(|_| !descriptor.is_null()) {
        // SAFETY: the caller vouches that the object has this field.
        Some(fields) => unsafe {
            ((**raw).v1_1.GetIntField)(raw, descriptor, fields.number.into_raw())
        },
        None => -1,
    }
}
