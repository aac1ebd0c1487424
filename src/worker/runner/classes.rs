//! The present run's classes: what its loader is given, and which frames are the user's.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use jni::errors::Result;
use jni::objects::{JByteArray, JClass, JObject, JString};
use jni::{Env, EnvUnowned};
use parking_lot::{Condvar, Mutex};

use super::{libraries, link, reuse, swap};
use crate::program::{Class, Place};
use crate::protocol::FromRunner;
use crate::worker::inspect::{self, Frame};
use crate::worker::java::{self, Calls, native};

const LOADER: &str = "jlive/support/Loader";

struct Table {
    classes: BTreeMap<String, Arc<Class>>,
    /// What is loaded in place of a class's own bytes.
    probed: BTreeMap<String, Arc<[u8]>>,
    /// The bytes of each class that has been loaded, if the run can be swapped.
    defined: Option<BTreeMap<String, Arc<[u8]>>>,
    /// The engine has not answered the last request for a class yet.
    asking: bool,
}

static TABLE: Mutex<Table> = Mutex::new(Table {
    classes: BTreeMap::new(),
    probed: BTreeMap::new(),
    defined: None,
    asking: false,
});
static ANSWERED: Condvar = Condvar::new();

pub fn bind(env: &mut Env) -> Result<()> {
    let natives = [
        ("classBytes", "(Ljava/lang/String;Z)[B", class_bytes as _),
        ("loadedFromClassPath", "(Ljava/lang/String;)V", loaded_from_class_path as _),
    ];
    // SAFETY: each function has the JNI form of its signature.
    unsafe { java::bind(env, LOADER, &natives) }
}

pub fn new_loader<'l>(env: &mut Env<'l>, class_path: &[PathBuf]) -> Result<JObject<'l>> {
    let entries = env.strings(class_path.iter().map(|entry| entry.to_string_lossy()))?;
    env.create(LOADER, "([Ljava/lang/String;)V", &[(&entries).into()])
}

pub fn load<'l>(env: &mut Env<'l>, loader: &JObject, name: &str) -> Result<JObject<'l>> {
    let name = env.new_string(name)?;
    env.call(loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", &[(&name).into()])?.l()
}

/// From now on, the bytes of each class that is loaded are kept.
pub fn keep_defined() {
    TABLE.lock().defined = Some(BTreeMap::new());
}

pub fn defined() -> BTreeMap<String, Arc<[u8]>> {
    TABLE.lock().defined.clone().unwrap_or_default()
}

pub fn note_defined(classes: impl IntoIterator<Item = (String, Arc<[u8]>)>) {
    if let Some(defined) = &mut TABLE.lock().defined {
        defined.extend(classes);
    }
}

/// Makes these the classes that are loaded from now on.
pub fn replace(classes: Vec<Class>) {
    TABLE.lock().classes.clear();
    add(classes);
}

/// Takes the engine's answer. A class that the run already has stays as it is.
pub fn add(classes: Vec<Class>) {
    let mut table = TABLE.lock();
    for class in classes {
        table.classes.entry(class.name.clone()).or_insert_with(|| class.into());
    }
    table.asking = false;
    ANSWERED.notify_all();
}

pub fn set_probed(classes: Vec<(String, Arc<[u8]>)>) {
    TABLE.lock().probed = classes.into_iter().collect();
}

pub fn get(name: &str) -> Option<Arc<Class>> {
    TABLE.lock().classes.get(name).cloned()
}

pub fn all() -> Vec<Arc<Class>> {
    TABLE.lock().classes.values().cloned().collect()
}

/// The frame's place, if it is in the user's code.
pub fn place(frame: &Frame) -> Option<Place> {
    Some(Place { file: TABLE.lock().classes.get(&frame.class)?.source.clone(), line: frame.line? })
}

/// The user's part of the present thread's stack, innermost first.
pub fn user_stack(env: &Env) -> Vec<Place> {
    inspect::frames(env, &JObject::null()).iter().filter_map(place).collect()
}

extern "system" fn class_bytes<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    name: JString,
    compile: bool,
) -> JByteArray<'l> {
    native(env, |env| {
        let name = env.text(&name)?;
        let mut table = TABLE.lock();
        if compile {
            ANSWERED.wait_while(&mut table, |table| table.asking);
            table.asking = true;
            link::send(&FromRunner::WantsClass(name.clone()));
            ANSWERED.wait_while(&mut table, |table| table.asking);
        }
        let (class, probed) = (table.classes.get(&name).cloned(), table.probed.get(&name).cloned());
        drop(table);
        note_defined(class.iter().map(|class| (name.clone(), class.bytes.as_slice().into())));
        swap::loading(&name);
        class.map_or(Ok(JByteArray::default()), |class| {
            env.byte_array_from_slice(probed.as_deref().unwrap_or(&class.bytes))
        })
    })
}

extern "system" fn loaded_from_class_path(env: EnvUnowned, loader: JObject, name: JString) {
    // Nothing is known of what a library's code leaves behind.
    reuse::forbid();
    if TABLE.lock().defined.is_some() {
        native(env, |env| {
            let (name, path) = (env.text(&name)?, libraries::of(env, &loader)?);
            let bytes = libraries::class_bytes(env, &path, &name)?;
            note_defined(bytes.map(|bytes| (name, bytes)));
            Ok(())
        });
    }
}
