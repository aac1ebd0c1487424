//! Puts back the state that ordinary programs change in a JVM. `reuse` deals with the rest.

use jni::Env;
use jni::errors::Result;
use jni::objects::JObject;

use crate::worker::java::Calls;

const THREAD: &str = "java/lang/Thread";
const SYSTEM: &str = "java/lang/System";

/// The first Java with virtual threads, which moved the counters behind threads' ids and names.
const VIRTUAL_THREADS: u32 = 19;
/// The first Java with `java.lang.IO`.
const LANG_IO: u32 = 25;

/// The counter that gives each new thread its id.
#[derive(Clone, Copy)]
pub struct ThreadIds {
    /// Where it lives outside the heap, in the JDKs that keep it there.
    address: Option<usize>,
}

/// Gives the next run new standard streams, and the counters of a JVM that has just booted.
pub fn reset(env: &mut Env, feature: u32) -> Result<()> {
    let null = JObject::null();
    let file = standard_descriptor(env, "in", libc::STDIN_FILENO)?;
    let file =
        env.create("java/io/FileInputStream", "(Ljava/io/FileDescriptor;)V", &[(&file).into()])?;
    let stream =
        env.create("java/io/BufferedInputStream", "(Ljava/io/InputStream;)V", &[(&file).into()])?;
    env.call_static(SYSTEM, "setIn", "(Ljava/io/InputStream;)V", &[(&stream).into()])?;
    for (name, number, setter) in
        [("out", libc::STDOUT_FILENO, "setOut"), ("err", libc::STDERR_FILENO, "setErr")]
    {
        // As `System` makes them.
        let file = standard_descriptor(env, name, number)?;
        let file = env.create(
            "java/io/FileOutputStream",
            "(Ljava/io/FileDescriptor;)V",
            &[(&file).into()],
        )?;
        let buffer = env.create(
            "java/io/BufferedOutputStream",
            "(Ljava/io/OutputStream;I)V",
            &[(&file).into(), 128.into()],
        )?;
        let stream = env.create(
            "java/io/PrintStream",
            "(Ljava/io/OutputStream;Z)V",
            &[(&buffer).into(), true.into()],
        )?;
        env.call_static(SYSTEM, setter, "(Ljava/io/PrintStream;)V", &[(&stream).into()])?;
    }
    if feature >= LANG_IO {
        env.set_static("java/lang/IO", "br", "Ljava/io/BufferedReader;", (&null).into())?;
    }
    if feature >= VIRTUAL_THREADS {
        env.set_static("java/lang/Thread$ThreadNumbering", "next", "I", 0.into())?;
    } else {
        env.set_static(THREAD, "threadInitNumber", "I", 0.into())?;
    }
    let factory = "java/util/concurrent/Executors$DefaultThreadFactory";
    let pools = env
        .static_field(factory, "poolNumber", "Ljava/util/concurrent/atomic/AtomicInteger;")?
        .l()?;
    env.call(&pools, "set", "(I)V", &[1.into()])?.v()
}

/// `FileDescriptor.in`, `out` or `err`, open again and with no streams attached.
fn standard_descriptor<'l>(env: &mut Env<'l>, name: &str, number: i32) -> Result<JObject<'l>> {
    let descriptor =
        env.static_field("java/io/FileDescriptor", name, "Ljava/io/FileDescriptor;")?.l()?;
    env.set(&descriptor, "fd", "I", number.into())?;
    env.set(&descriptor, "closed", "Z", false.into())?;
    env.set(&descriptor, "parent", "Ljava/io/Closeable;", (&JObject::null()).into())?;
    env.set(&descriptor, "otherParents", "Ljava/util/List;", (&JObject::null()).into())?;
    Ok(descriptor)
}

impl ThreadIds {
    pub fn find(env: &mut Env, feature: u32) -> Result<Self> {
        let address = (feature >= VIRTUAL_THREADS)
            .then(|| env.call_static(THREAD, "getNextThreadIdOffset", "()J", &[])?.j());
        Ok(Self { address: address.transpose()?.map(|address| address as usize) })
    }

    /// Makes `id` the next thread's, and returns what that would have been. No other thread may be
    /// making threads, and no live thread may have an id that the counter will reach.
    pub fn replace_next(self, env: &mut Env, id: i64) -> Result<i64> {
        if let Some(address) = self.address {
            // SAFETY: the JVM gave this as the address of the counter, which it updates atomically.
            let counter = unsafe { std::sync::atomic::AtomicI64::from_ptr(address as *mut i64) };
            return Ok(counter.swap(id, std::sync::atomic::Ordering::SeqCst));
        }
        let last = env.static_field(THREAD, "threadSeqNumber", "J")?.j()?;
        env.set_static(THREAD, "threadSeqNumber", "J", (id - 1).into())?;
        Ok(last + 1)
    }
}
