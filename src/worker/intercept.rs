//! Puts functions of ours in the place of the JDK's native methods, as the JVM links them.
//!
//! Everything that Java code does to the world passes through a native method, whichever class or
//! library it started in. Replacing those needs no change to the JDK's classes.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use jni::{Env, JavaVM};
use jvmti_bindings::sys::jni::{JNIEnv, jmethodID, jthread};
use jvmti_bindings::sys::jvmti::{jvmtiEnv, jvmtiEventCallbacks};

use super::inspect;
use super::java::Calls;

/// One native method to replace. Several hooks on one method are chained, the last outermost.
pub struct Hook {
    /// Binary names: a method may be in different classes in different JDKs.
    classes: &'static [&'static str],
    method: &'static str,
    replacement: AtomicPtr<c_void>,
    original: &'static Original,
}

/// The function that a hook replaced.
pub struct Original(AtomicPtr<c_void>);

static HOOKS: OnceLock<Vec<Hook>> = OnceLock::new();

/// The classes with hooked methods that booting may have linked already.
const LINKED_AT_BOOT: [&str; 5] = [
    "java/io/FileInputStream",
    "java/io/FileOutputStream",
    "java/io/RandomAccessFile",
    "java/io/UnixFileSystem",
    "java/lang/Throwable",
];

impl Hook {
    /// # Safety
    /// `replacement` must be callable as each method that this names, and `original` must serve
    /// only methods that are all one C function.
    pub unsafe fn new(
        classes: &'static [&'static str],
        method: &'static str,
        replacement: *const (),
        original: &'static Original,
    ) -> Self {
        Self { classes, method, replacement: AtomicPtr::new(replacement as *mut c_void), original }
    }
}

impl Original {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()))
    }

    /// # Safety
    /// Only its hook's replacement may call this, and `F` must be the method's function type.
    pub unsafe fn get<F: Copy>(&self) -> F {
        // SAFETY: the address was stored before the replacement could first be called.
        unsafe { std::mem::transmute_copy(&self.0.load(Ordering::Acquire)) }
    }
}

/// Whether `name` is `method`. The JDK adds a `0` to a native's name when it gains a wrapper.
pub fn is_named(name: &str, method: &str) -> bool {
    name.trim_suffix('0') == method
}

/// Switches on `hooks` and `callbacks`. It must come straight after boot, before other Java runs.
pub fn install(
    vm: &JavaVM,
    env: &mut Env,
    hooks: Vec<Hook>,
    mut callbacks: jvmtiEventCallbacks,
) -> anyhow::Result<()> {
    HOOKS.get_or_init(|| hooks);
    callbacks.NativeMethodBind = Some(linking);
    inspect::connect(vm, callbacks)?;
    for class in LINKED_AT_BOOT {
        let class = env.class(class)?;
        env.unregister_native_methods(class)?;
    }
    Ok(())
}

unsafe extern "system" fn linking(
    _: *mut jvmtiEnv,
    _: *mut JNIEnv,
    _: jthread,
    method: jmethodID,
    mut address: *mut c_void,
    new_address: *mut *mut c_void,
) {
    // SAFETY: the JVM is linking the method, so its class is loaded.
    let Some((class, name)) = (unsafe { inspect::method_name(method) }) else { return };
    for hook in HOOKS.get().into_iter().flatten() {
        if is_named(&name, hook.method) && hook.classes.contains(&class.as_str()) {
            hook.original.0.store(address, Ordering::Release);
            address = hook.replacement.load(Ordering::Relaxed);
        }
    }
    // SAFETY: the JVM passes a place for the address to link.
    unsafe { *new_address = address };
}
