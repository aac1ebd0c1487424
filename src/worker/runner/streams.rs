//! Hooks that connect a live run's descriptors 0, 1 and 2 to the engine.
//!
//! They sit below `System.out` and its twins on `FileDescriptor.out`, so all of those keep one
//! order, and buffer, close and fail exactly as they do under `java`.

use std::ffi::{CStr, c_char};

use jni::objects::JObject;
use jni::sys::{JNIEnv, jobject};
use jni::{Env, jni_str};

use super::descriptors::{self, CHANNELS, Direction, INPUT_STREAM, OUTPUT_STREAM, UNIX_FILES};
use super::{classes, input, link, reuse};
use crate::program::{Place, Stream};
use crate::worker::inspect;
use crate::worker::intercept::{Hook, Original};
use crate::worker::java::{Calls, with_env};

const END_OF_INPUT: i32 = -1;

static ORIGINALS: [Original; 10] = [const { Original::new() }; 10];

/// The index of each hook's original.
#[derive(Clone, Copy)]
enum Native {
    Write,
    WriteBytes,
    Read,
    ReadBytes,
    Available,
    ChannelRead,
    ChannelWrite,
    OpenInput,
    OpenOutput,
    OpenChannel,
}

impl Native {
    fn original(self) -> &'static Original {
        &ORIGINALS[self as usize]
    }
}

pub fn hooks() -> Vec<Hook> {
    let hooks: [(_, _, *const (), _); 10] = [
        (OUTPUT_STREAM, "write", write as _, Native::Write),
        (OUTPUT_STREAM, "writeBytes", write_bytes as _, Native::WriteBytes),
        (INPUT_STREAM, "read", read as _, Native::Read),
        (INPUT_STREAM, "readBytes", read_bytes as _, Native::ReadBytes),
        (INPUT_STREAM, "available", available as _, Native::Available),
        (CHANNELS, "read", channel_read as _, Native::ChannelRead),
        (CHANNELS, "write", channel_write as _, Native::ChannelWrite),
        (INPUT_STREAM, "open", open_input as _, Native::OpenInput),
        (OUTPUT_STREAM, "open", open_output as _, Native::OpenOutput),
        (UNIX_FILES, "open", open_channel as _, Native::OpenChannel),
    ];
    // SAFETY: each function has the JNI form of its method.
    let hook = |(classes, method, function, native): (_, _, _, Native)| unsafe {
        Hook::new(classes, method, function, native.original())
    };
    hooks.map(hook).into()
}

fn output_stream(descriptor: i32) -> Option<Stream> {
    match descriptor {
        libc::STDOUT_FILENO => Some(Stream::Stdout),
        libc::STDERR_FILENO => Some(Stream::Stderr),
        _ => None,
    }
}

/// Reads up to `count` bytes into `store`, and returns what a read returns.
///
/// # Safety
/// `raw` must be what the JVM passed to the present native method.
unsafe fn take_input(raw: *mut JNIEnv, count: usize, store: impl FnOnce(&[u8])) -> i32 {
    let take = |env: &mut Env| match input::take(count, || classes::user_stack(env)) {
        Ok(bytes) if bytes.is_empty() => Ok(END_OF_INPUT),
        Ok(bytes) => {
            store(&bytes);
            Ok(bytes.len() as i32)
        }
        // Not an exception: `Scanner`, and the usual `catch (Exception e)`, must let it pass.
        Err(input::Cancelled) => {
            env.throw_new(jni_str!("java/lang/Error"), jni_str!("cancelled")).map(|()| 0)
        }
    };
    // SAFETY: the caller vouches for it.
    unsafe { with_env(raw, take) }
}

/// Whether a part of an array holds something. The JDK's own code deals with any other.
///
/// # Safety
/// `raw` must be the present thread's, and `array` an array or null.
unsafe fn is_part_of(raw: *mut JNIEnv, array: jobject, at: i32, count: i32) -> bool {
    // SAFETY: the caller vouches for both.
    !array.is_null()
        && at >= 0
        && count > 0
        && unsafe { ((**raw).v1_1.GetArrayLength)(raw, array) } - at >= count
}

unsafe extern "system" fn write(raw: *mut JNIEnv, this: jobject, byte: i32, append: u8) {
    // SAFETY: the arguments are the JVM's, and the original has this function's type.
    unsafe {
        match output_stream(descriptors::of_stream(raw, this, Direction::Out)) {
            Some(stream) => link::output(stream, &[byte as u8]),
            None => Native::Write.original().get::<unsafe extern "system" fn(_, _, _, _)>()(
                raw, this, byte, append,
            ),
        }
    }
}

unsafe extern "system" fn write_bytes(
    raw: *mut JNIEnv,
    this: jobject,
    from: jobject,
    at: i32,
    count: i32,
    append: u8,
) {
    // SAFETY: the arguments are the JVM's, the part lies within the array and fits `bytes`, and
    // the original has this function's type.
    unsafe {
        match output_stream(descriptors::of_stream(raw, this, Direction::Out)) {
            Some(stream) if is_part_of(raw, from, at, count) => {
                let mut bytes = vec![0u8; count as usize];
                ((**raw).v1_1.GetByteArrayRegion)(raw, from, at, count, bytes.as_mut_ptr().cast());
                link::output(stream, &bytes);
            }
            _ => {
                Native::WriteBytes.original().get::<unsafe extern "system" fn(_, _, _, _, _, _)>()(
                    raw, this, from, at, count, append,
                )
            }
        }
    }
}

unsafe extern "system" fn read(raw: *mut JNIEnv, this: jobject) -> i32 {
    // SAFETY: the arguments are the JVM's, and the original has this function's type.
    unsafe {
        if descriptors::of_stream(raw, this, Direction::In) != libc::STDIN_FILENO {
            return Native::Read.original().get::<unsafe extern "system" fn(_, _) -> i32>()(
                raw, this,
            );
        }
        let mut byte = END_OF_INPUT;
        take_input(raw, 1, |bytes| byte = bytes[0].into());
        byte
    }
}

unsafe extern "system" fn read_bytes(
    raw: *mut JNIEnv,
    this: jobject,
    into: jobject,
    at: i32,
    count: i32,
) -> i32 {
    // SAFETY: the arguments are the JVM's, no more is stored than the part holds, and the original
    // has this function's type.
    unsafe {
        if descriptors::of_stream(raw, this, Direction::In) != libc::STDIN_FILENO
            || !is_part_of(raw, into, at, count)
        {
            return Native::ReadBytes
                .original()
                .get::<unsafe extern "system" fn(_, _, _, _, _) -> i32>()(
                raw, this, into, at, count,
            );
        }
        take_input(raw, count as usize, |bytes| {
            ((**raw).v1_1.SetByteArrayRegion)(
                raw,
                into,
                at,
                bytes.len() as i32,
                bytes.as_ptr().cast(),
            );
        })
    }
}

/// The user's frames, unless the present call comes from within one of the JDK's reads.
fn polled_from(env: &Env) -> Option<Vec<Place>> {
    let stack = inspect::frames(env, &JObject::null());
    let mut jdk_part = stack.iter().take_while(|frame| classes::place(frame).is_none());
    let is_reading =
        jdk_part.any(|frame| frame.method != "ready" && frame.method.starts_with("read"));
    (!is_reading).then(|| stack.iter().filter_map(classes::place).collect())
}

unsafe extern "system" fn available(raw: *mut JNIEnv, this: jobject) -> i32 {
    // SAFETY: the arguments are the JVM's, and the original has this function's type.
    unsafe {
        match descriptors::of_stream(raw, this, Direction::In) {
            libc::STDIN_FILENO => input::available(|| with_env(raw, |env| Ok(polled_from(env))))
                .try_into()
                .unwrap_or(i32::MAX),
            _ => Native::Available.original().get::<unsafe extern "system" fn(_, _) -> i32>()(
                raw, this,
            ),
        }
    }
}

type ChannelFn = unsafe extern "system" fn(*mut JNIEnv, jobject, jobject, *mut u8, i32) -> i32;

unsafe extern "system" fn channel_read(
    raw: *mut JNIEnv,
    class: jobject,
    file: jobject,
    into: *mut u8,
    count: i32,
) -> i32 {
    // SAFETY: the JDK passes room for `count` bytes, and the original has this function's type.
    unsafe {
        if descriptors::number(raw, file) != libc::STDIN_FILENO || count <= 0 {
            return Native::ChannelRead.original().get::<ChannelFn>()(
                raw, class, file, into, count,
            );
        }
        take_input(raw, count as usize, |bytes| into.copy_from(bytes.as_ptr(), bytes.len()))
    }
}

unsafe extern "system" fn channel_write(
    raw: *mut JNIEnv,
    class: jobject,
    file: jobject,
    from: *mut u8,
    count: i32,
) -> i32 {
    // SAFETY: the JDK passes `count` bytes, and the original has this function's type.
    unsafe {
        match output_stream(descriptors::number(raw, file)).filter(|_| count > 0) {
            Some(stream) => link::output(stream, std::slice::from_raw_parts(from, count as usize)),
            None => {
                return Native::ChannelWrite.original().get::<ChannelFn>()(
                    raw, class, file, from, count,
                );
            }
        }
    }
    count
}

/// The descriptor that a name such as `/dev/stdin` stands for.
fn standard_descriptor(name: &str) -> Option<i32> {
    let descriptor =
        ["/dev/stdin", "/dev/stdout", "/dev/stderr"].iter().position(|known| *known == name)?;
    // The JDK will close it as it does any file's.
    reuse::forbid();
    Some(descriptor as i32)
}

/// Points `stream` at the standard descriptor that `name` stands for, if any.
///
/// # Safety
/// The arguments must be those of a file stream's `open0`.
unsafe fn open_standard(raw: *mut JNIEnv, stream: jobject, name: jobject) -> bool {
    // SAFETY: the caller vouches for all three.
    unsafe {
        with_env(raw, |env| {
            let (stream, name) = (JObject::from_raw(env, stream), JObject::from_raw(env, name));
            let Some(number) = standard_descriptor(&env.text(&name)?) else { return Ok(false) };
            let descriptor = env.field(&stream, "fd", "Ljava/io/FileDescriptor;")?.l()?;
            env.set(&descriptor, "fd", "I", number.into()).map(|()| true)
        })
    }
}

unsafe extern "system" fn open_input(raw: *mut JNIEnv, this: jobject, name: jobject) {
    // SAFETY: the arguments are the JVM's, and the original has this function's type.
    unsafe {
        if !open_standard(raw, this, name) {
            Native::OpenInput.original().get::<unsafe extern "system" fn(_, _, _)>()(
                raw, this, name,
            );
        }
    }
}

unsafe extern "system" fn open_output(raw: *mut JNIEnv, this: jobject, name: jobject, append: u8) {
    // SAFETY: the arguments are the JVM's, and the original has this function's type.
    unsafe {
        if !open_standard(raw, this, name) {
            Native::OpenOutput.original().get::<unsafe extern "system" fn(_, _, _, _)>()(
                raw, this, name, append,
            );
        }
    }
}

unsafe extern "system" fn open_channel(
    raw: *mut JNIEnv,
    class: jobject,
    path: *const c_char,
    flags: i32,
    mode: i32,
) -> i32 {
    // SAFETY: the JDK passes the address of a C string, and the original has this function's type.
    unsafe {
        standard_descriptor(&CStr::from_ptr(path).to_string_lossy()).unwrap_or_else(|| {
            Native::OpenChannel.original().get::<unsafe extern "system" fn(_, _, _, _, _) -> i32>()(
                raw, class, path, flags, mode,
            )
        })
    }
}
