//! The class path of a run whose code can be swapped.
//!
//! The JVM reads a jar bit by bit for as long as it runs, so one that is overwritten in place would
//! give it garbage. Here each jar is copied as it is opened, and the JVM reads the copy.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, OwnedFd};
use std::path::PathBuf;
use std::sync::Arc;

use jni::Env;
use jni::errors::Result;
use jni::objects::{JByteArray, JObject};
use jni::sys::{JNIEnv, jobject};
use parking_lot::Mutex;

use super::{classes, descriptors};
use crate::worker::intercept::{Hook, Original};
use crate::worker::java::{Calls, with_env};

const PATH: &str = "Ljdk/internal/loader/URLClassPath;";

/// The jars that are being opened as part of the class path.
static OPENING: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static OPEN: Original = Original::new();

pub fn hook() -> Hook {
    // SAFETY: `open_file` has the JNI form of its method.
    unsafe { Hook::new(&["java.io.RandomAccessFile"], "open", open_file as _, &OPEN) }
}

/// The JDK's own object for a class path, with each of its jars as it is now.
pub fn open<'l>(env: &mut Env<'l>, class_path: &[PathBuf]) -> Result<JObject<'l>> {
    let loader = classes::new_loader(env, class_path)?;
    *OPENING.lock() = class_path.iter().filter(|entry| entry.is_file()).cloned().collect();
    // Looking for what no jar has makes the JDK open them all.
    let nothing = env.new_string("jlive/nothing")?;
    let looked = env.call(
        &loader,
        "findResource",
        "(Ljava/lang/String;)Ljava/net/URL;",
        &[(&nothing).into()],
    );
    OPENING.lock().clear();
    looked?;
    of(env, &loader)
}

pub fn of<'l>(env: &mut Env<'l>, loader: &JObject) -> Result<JObject<'l>> {
    env.field(loader, "ucp", PATH)?.l()
}

/// Gives `loader` another class path, and returns the one that it had.
pub fn replace<'l>(env: &mut Env<'l>, loader: &JObject, path: &JObject) -> Result<JObject<'l>> {
    let old = of(env, loader)?;
    env.set(loader, "ucp", PATH, path.into()).map(|()| old)
}

pub fn close(env: &mut Env, path: &JObject) -> Result<()> {
    env.call(path, "closeLoaders", "()Ljava/util/List;", &[]).map(drop)
}

/// The class of this binary name on a class path.
pub fn class_bytes(env: &mut Env, path: &JObject, name: &str) -> Result<Option<Arc<[u8]>>> {
    env.with_local_frame(8, |env| {
        let file = env.new_string(name.replace('.', "/") + ".class")?;
        let signature = "(Ljava/lang/String;)Ljdk/internal/loader/Resource;";
        let resource = env.call(path, "getResource", signature, &[(&file).into()])?.l()?;
        if resource.is_null() {
            return Ok(None);
        }
        let bytes = env.call(&resource, "getBytes", "()[B", &[])?.l()?;
        let bytes = env.cast_local::<JByteArray>(bytes)?;
        Ok(Some(env.convert_byte_array(bytes)?.into()))
    })
}

unsafe extern "system" fn open_file(raw: *mut JNIEnv, this: jobject, name: jobject, mode: i32) {
    // SAFETY: the arguments are the JVM's, the original has this function's type, and the
    // descriptor is open, stays the file's, and is not used by anything else yet.
    unsafe {
        OPEN.get::<unsafe extern "system" fn(_, _, _, _)>()(raw, this, name, mode);
        if OPENING.lock().is_empty() || ((**raw).v1_2.ExceptionCheck)(raw) {
            return;
        }
        with_env(raw, |env| {
            let name = PathBuf::from(env.text(&JObject::from_raw(env, name))?);
            let descriptor =
                env.field(&JObject::from_raw(env, this), "fd", "Ljava/io/FileDescriptor;")?.l()?;
            let number = descriptors::number(raw, descriptor.as_raw());
            if number >= 0 && OPENING.lock().contains(&name) {
                // With no room for a copy, the jar itself serves until it is overwritten.
                let _ = point_at_copy(&name, &mut ManuallyDrop::new(OwnedFd::from_raw_fd(number)));
            }
            Ok(())
        });
    }
}

fn point_at_copy(jar: &std::path::Path, descriptor: &mut OwnedFd) -> io::Result<()> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut File::open(jar)?, &mut copy)?;
    io::Seek::rewind(&mut copy)?;
    Ok(rustix::io::dup2(copy, descriptor)?)
}
