//! Finds the virtual threads, which JVMTI does not list, in the containers that the JDK keeps them in.

use jni::Env;
use jni::errors::Result;
use jni::objects::JObject;

use crate::worker::java::Calls;

/// Those that are alive. A JDK that has none to offer has no containers either.
pub fn all<'l>(env: &mut Env<'l>) -> Result<Vec<JObject<'l>>> {
    const ROOT: &str = "()Ljdk/internal/vm/ThreadContainer;";
    let Ok(root) = env.call_static("jdk/internal/vm/ThreadContainers", "root", ROOT, &[]) else {
        env.exception_clear();
        return Ok(Vec::new());
    };
    let (mut containers, mut threads) = (vec![root.l()?], Vec::new());
    while let Some(container) = containers.pop() {
        containers.extend(listed(env, &container, "children")?);
        for thread in listed(env, &container, "threads")? {
            if env.call(&thread, "isVirtual", "()Z", &[])?.z()? {
                threads.push(thread);
            }
        }
    }
    Ok(threads)
}

fn listed<'l>(env: &mut Env<'l>, container: &JObject, method: &str) -> Result<Vec<JObject<'l>>> {
    let stream = env.call(container, method, "()Ljava/util/stream/Stream;", &[])?.l()?;
    let array = env.call(&stream, "toArray", "()[Ljava/lang/Object;", &[])?.l()?;
    env.elements(array)
}
