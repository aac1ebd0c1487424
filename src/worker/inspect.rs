//! Looks into the running JVM through JVMTI, without running any Java code.
//!
//! The references that JVMTI returns belong to the caller's JNI frame, which is why most functions
//! here ask for an [`Env`]: it shows that the thread is attached and has a frame to free them with.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use anyhow::anyhow;
use jni::objects::{JClass, JObject};
use jni::{Env, JValueOwned, JavaVM};
use jvmti_bindings::env::Jvmti;
use jvmti_bindings::sys::jni::jmethodID;
use jvmti_bindings::sys::jvmti::{self, jvmtiError, jvmtiEventCallbacks};

static ENVIRONMENT: AtomicPtr<jvmti::jvmtiEnv> = AtomicPtr::new(ptr::null_mut());

/// The most frames that are looked at, from the top of a stack.
const DEPTH: i32 = 256;

/// One call on a thread's stack.
#[derive(Default)]
pub struct Frame {
    /// The binary name, such as `java.util.Map$Entry`.
    pub class: String,
    pub method: String,
    pub line: Option<u32>,
    /// It runs code that has been swapped out since it was called.
    pub is_old: bool,
}

/// What a thread is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Running,
    /// It will wake by itself.
    Sleeping,
    /// It waits for another thread.
    Blocked,
}

pub struct Thread<'l> {
    pub object: JObject<'l>,
    pub daemon: bool,
    pub activity: Activity,
}

/// Connects to the JVM, and switches on the events that `callbacks` has.
pub fn connect(vm: &JavaVM, callbacks: jvmtiEventCallbacks) -> anyhow::Result<()> {
    // SAFETY: `vm` is the running JVM, and both crates bind the same C type.
    let tool = unsafe { Jvmti::from_java_vm_raw(vm.get_raw().cast()) };
    let tool = tool.map_err(|code| anyhow!("this JVM has no JVMTI (error {code})"))?;
    ENVIRONMENT.store(tool.raw(), Ordering::Release);
    let events = [
        (callbacks.NativeMethodBind.is_some(), jvmti::JVMTI_EVENT_NATIVE_METHOD_BIND),
        (callbacks.ThreadStart.is_some(), jvmti::JVMTI_EVENT_THREAD_START),
        (callbacks.GarbageCollectionStart.is_some(), jvmti::JVMTI_EVENT_GARBAGE_COLLECTION_START),
        (callbacks.GarbageCollectionFinish.is_some(), jvmti::JVMTI_EVENT_GARBAGE_COLLECTION_FINISH),
        (callbacks.ThreadEnd.is_some(), jvmti::JVMTI_EVENT_THREAD_END),
        (callbacks.ResourceExhausted.is_some(), jvmti::JVMTI_EVENT_RESOURCE_EXHAUSTED),
    ];
    let events: Vec<_> = events.into_iter().filter_map(|(on, event)| on.then_some(event)).collect();
    tool.add_capabilities_with(|can| {
        can.set_can_get_line_numbers(true);
        can.set_can_generate_garbage_collection_events(true);
        can.set_can_generate_native_method_bind_events(true);
        can.set_can_generate_resource_exhaustion_heap_events(true);
        can.set_can_generate_resource_exhaustion_threads_events(true);
    })
    .and_then(|_| tool.set_event_callbacks(callbacks))
    .and_then(|()| tool.enable_events_global(&events))
    .map_err(failure)
}

/// The JVM calls this as it boots, the only time at which it grants access to local variables. Once
/// granted, any connection can have it. `build.rs` exports the name.
#[unsafe(export_name = "Agent_OnLoad_jlive")]
unsafe extern "system" fn load_agent(
    vm: *mut c_void,
    _options: *mut c_void,
    _reserved: *mut c_void,
) -> i32 {
    // SAFETY: the JVM passes itself.
    let tool = unsafe { Jvmti::from_java_vm_raw(vm.cast()) };
    // Without it, failures are only reported without their variables.
    let _ =
        tool.map(|tool| tool.add_capabilities_with(|can| can.set_can_access_local_variables(true)));
    0
}

fn tool() -> Jvmti {
    // SAFETY: the environment lives as long as the JVM and serves every thread. Before `connect`
    // it is null, which the wrapper answers with an error.
    unsafe { Jvmti::from_raw(ENVIRONMENT.load(Ordering::Acquire)) }
}

fn failure(error: jvmtiError) -> anyhow::Error {
    anyhow!("JVMTI failed: {error:?}")
}

/// A method's class, as a binary name, and its own name.
///
/// # Safety
/// `method` must belong to a class that is loaded.
pub unsafe fn method_name(method: jmethodID) -> Option<(String, String)> {
    let tool = tool();
    // SAFETY: the caller vouches for the method, and its class is used at once.
    let (signature, name) = unsafe {
        let class = tool.get_method_declaring_class(method).ok()?;
        (tool.get_class_signature(class).ok()?.0, tool.get_method_name(method).ok()?.0)
    };
    Some((signature.strip_circumfix('L', ';')?.replace('/', "."), name))
}

/// The class and name of the native method that the present thread is in.
pub fn present_method(_: &Env) -> Option<(String, String)> {
    // SAFETY: null stands for the present thread, and a method that is running is loaded.
    unsafe { method_name(tool().get_frame_location(ptr::null_mut(), 0).ok()?.0) }
}

/// The top of the stack of `thread`, or of the present thread if that is null, innermost first.
pub fn frames(_: &Env, thread: &JObject) -> Vec<Frame> {
    stack(thread, DEPTH)
}

pub fn whole_stack(env: &Env, thread: &JObject) -> Vec<Frame> {
    // It may have grown since.
    stack(thread, depth(env, thread) + DEPTH)
}

/// How many frames the stack has.
pub fn depth(_: &Env, thread: &JObject) -> i32 {
    // SAFETY: `thread` is a live reference or null; JVMTI refuses one that is not a thread.
    unsafe { tool().get_frame_count(thread.as_raw().cast()) }.unwrap_or(0)
}

fn stack(thread: &JObject, depth: i32) -> Vec<Frame> {
    let tool = tool();
    // SAFETY: `thread` is a live reference or null; JVMTI refuses one that is not a thread.
    let frames = unsafe { tool.get_stack_trace(thread.as_raw().cast(), 0, depth) };
    let frame = |jvmti::jvmtiFrameInfo { method, location }| {
        // SAFETY: the method was on a stack just now, and HotSpot keeps its id valid for good.
        let (name, table, is_old) = unsafe {
            (
                method_name(method),
                tool.get_line_number_table(method),
                tool.is_method_obsolete(method),
            )
        };
        let started = table.into_iter().flatten().filter(|entry| entry.start_location <= location);
        let line =
            started.max_by_key(|entry| entry.start_location).map(|entry| entry.line_number as u32);
        let (class, method) = name?;
        Some(Frame { class, method, line, is_old: is_old.unwrap_or(false) })
    };
    frames.into_iter().flatten().filter_map(frame).collect()
}

/// Stops `thread` for good, so that its frames hold still.
pub fn suspend(_: &Env, thread: &JObject) {
    let tool = tool();
    // SAFETY: `thread` is a live reference. If this fails, reading the frames fails too.
    let _ = tool
        .add_capabilities_with(|can| can.set_can_suspend(true))
        .and_then(|_| unsafe { tool.suspend_thread(thread.as_raw().cast()) });
}

/// The local variable in `slot` of the frame at `depth`, if it has a value there. The thread must be
/// suspended, or null for the present one.
pub fn local<'l>(
    env: &mut Env<'l>,
    thread: &JObject,
    depth: usize,
    slot: u16,
    descriptor: &str,
) -> Option<JValueOwned<'l>> {
    let (tool, thread, depth, slot) = (tool(), thread.as_raw().cast(), depth as i32, slot.into());
    tool.add_capabilities_with(|can| can.set_can_access_local_variables(true)).ok()?;
    // SAFETY: `thread` is a live reference or null, and JVMTI checks the slot and its type.
    Some(unsafe {
        match descriptor.as_bytes().first()? {
            b'L' | b'[' => {
                JObject::from_raw(env, tool.get_local_object(thread, depth, slot).ok()?.cast())
                    .into()
            }
            b'J' => tool.get_local_long(thread, depth, slot).ok()?.into(),
            b'F' => tool.get_local_float(thread, depth, slot).ok()?.into(),
            b'D' => tool.get_local_double(thread, depth, slot).ok()?.into(),
            _ => tool.get_local_int(thread, depth, slot).ok()?.into(),
        }
    })
}

/// The class of the method in the frame at `depth`.
pub fn class_at<'l>(env: &mut Env<'l>, thread: &JObject, depth: usize) -> Option<JClass<'l>> {
    let tool = tool();
    // SAFETY: `thread` is a live reference or null, and JVMTI returns a local reference to a class.
    unsafe {
        let (method, _) = tool.get_frame_location(thread.as_raw().cast(), depth as i32).ok()?;
        Some(JClass::from_raw(env, tool.get_method_declaring_class(method).ok()?.cast()))
    }
}

pub fn thread_name(_: &Env) -> String {
    // SAFETY: null stands for the present thread.
    unsafe { tool().get_thread_info(ptr::null_mut()) }
        .ok()
        .and_then(|info| info.name)
        .unwrap_or_default()
}

/// Every live platform thread.
pub fn threads<'l>(env: &mut Env<'l>) -> Vec<Thread<'l>> {
    let tool = tool();
    let thread = |raw| {
        // SAFETY: JVMTI has just returned `raw` as a local reference to a thread.
        let (object, info, state) = unsafe {
            let object = JObject::from_raw(env, raw as jni::sys::jobject);
            (object, tool.get_thread_info(raw).ok()?, tool.get_thread_state(raw).ok()?)
        };
        let activity = match state {
            // The JDK's own helper for virtual threads waits inside the JVM, and so looks busy.
            _ if info.name.as_deref() == Some("VirtualThread-unblocker") => Activity::Blocked,
            _ if state & jvmti::JVMTI_THREAD_STATE_RUNNABLE != 0 => Activity::Running,
            _ if state & jvmti::JVMTI_THREAD_STATE_WAITING_WITH_TIMEOUT != 0 => Activity::Sleeping,
            _ => Activity::Blocked,
        };
        Some(Thread { object, daemon: info.is_daemon, activity })
    };
    tool.get_all_threads().into_iter().flatten().filter_map(thread).collect()
}

/// Whether the initialiser of some class has failed, which is for good.
pub fn has_broken_class(_: &Env) -> bool {
    let tool = tool();
    // SAFETY: JVMTI has just returned `class` as a local reference to a class.
    let broken = |&class: &_| unsafe {
        tool.get_class_status(class).is_ok_and(|s| s & jvmti::JVMTI_CLASS_STATUS_ERROR != 0)
    };
    tool.get_loaded_classes().map_or(true, |classes| classes.iter().any(broken))
}

pub fn collect_garbage(_: &Env) {
    // It can only fail before the JVM has booted.
    let _ = tool().force_garbage_collection();
}

/// Replaces the method bodies of some loaded classes: of all of them, or of none.
pub fn redefine(_: &Env, classes: &[(JObject, Vec<u8>)]) -> anyhow::Result<()> {
    let tool = tool();
    tool.add_capabilities_with(|can| can.set_can_redefine_classes(true)).map_err(failure)?;
    let definition = |(class, bytes): &(JObject, Vec<u8>)| jvmti::jvmtiClassDefinition {
        klass: class.as_raw().cast(),
        class_byte_count: bytes.len() as i32,
        class_bytes: bytes.as_ptr(),
    };
    let definitions: Vec<_> = classes.iter().map(definition).collect();
    // SAFETY: the classes and the bytes outlive the call.
    match if classes.is_empty() { Ok(()) } else { unsafe { tool.redefine_classes(&definitions) } } {
        Err(jvmtiError::UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) => {
            Err(anyhow!("a nested class was added or removed"))
        }
        other => other.map_err(|error| {
            anyhow!("the JVM refused the new code ({})", tool.error_to_string(error))
        }),
    }
}
