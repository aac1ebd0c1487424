//! The present run's classes: what its loader is given, and which frames are the user's.

use std::collections::BTreeMap;
use std::sync::Arc;

use jni::objects::{JByteArray, JClass, JObject, JString};
use jni::{Env, EnvUnowned};
use parking_lot::{Condvar, Mutex};

use super::link;
use crate::program::{Class, Place};
use crate::protocol::FromRunner;
use crate::worker::inspect::{self, Frame};
use crate::worker::java::{self, Calls, native};

pub const LOADER: &str = "jlive/support/Loader";

struct Table {
    classes: BTreeMap<String, Arc<Class>>,
    /// The engine has not answered the last request for a class yet.
    asking: bool,
}

static TABLE: Mutex<Table> = Mutex::new(Table { classes: BTreeMap::new(), asking: false });
static ANSWERED: Condvar = Condvar::new();

pub fn bind(env: &mut Env) -> jni::errors::Result<()> {
    // SAFETY: `class_bytes` has the JNI form of this signature.
    unsafe {
        java::bind(env, LOADER, &[("classBytes", "(Ljava/lang/String;Z)[B", class_bytes as _)])
    }
}

/// Forgets the last run's classes and takes these.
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
        let class = table.classes.get(&name).cloned();
        drop(table);
        class.map_or(Ok(JByteArray::default()), |class| env.byte_array_from_slice(&class.bytes))
    })
}
