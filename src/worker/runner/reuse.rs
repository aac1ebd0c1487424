//! Decides whether a JVM can run another program without that one seeing what the last one did.
//!
//! It can only if the last program used nothing but parts of the JDK that are known to keep no
//! state, or whose state `reset` puts back. Being wrong the other way costs only a spare.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use super::classes;
use crate::bytecode::{Reference, references};

static FORBIDDEN: AtomicBool = AtomicBool::new(false);

#[rustfmt::skip]
const KNOWN_PACKAGES: [&str; 19] = [
    "java/io", "java/lang", "java/lang/annotation", "java/lang/runtime", "java/math", "java/nio",
    "java/nio/charset", "java/nio/file", "java/text", "java/time", "java/time/format",
    "java/time/temporal", "java/util", "java/util/concurrent", "java/util/concurrent/atomic",
    "java/util/concurrent/locks", "java/util/function", "java/util/regex", "java/util/stream",
];

/// What javac itself calls.
const BOOTSTRAPS: [&str; 3] = [
    "java/lang/invoke/ConstantBootstraps",
    "java/lang/invoke/LambdaMetafactory",
    "java/lang/invoke/StringConcatFactory",
];

/// Classes in the known packages that keep state. Naming an `Error` suggests catching one.
#[rustfmt::skip]
const STATEFUL_CLASSES: [&str; 12] = [
    "java/io/ObjectInputFilter$Config", "java/io/ObjectInputStream", "java/lang/ClassLoader",
    "java/lang/Error", "java/lang/Module", "java/lang/StackOverflowError", "java/lang/ThreadGroup",
    "java/lang/VirtualMachineError", "java/nio/file/FileSystems", "java/util/ServiceLoader",
    "java/util/Timer", "java/util/concurrent/ForkJoinPool",
];

/// Members that change or expose state. They count in any class, as a subclass inherits them.
#[rustfmt::skip]
const STATEFUL_MEMBERS: [&str; 18] = [
    "addShutdownHook", "clearProperty", "console", "deleteOnExit", "getAllStackTraces", "getLogger",
    "getProperties", "inheritedChannel", "intern", "load", "loadLibrary", "newInstance",
    "newWorkStealingPool", "setDefault", "setDefaultUncaughtExceptionHandler", "setProperties",
    "setProperty", "setSecurityManager",
];

/// Notes that the present run is this JVM's last.
pub fn forbid() {
    FORBIDDEN.store(true, Ordering::Relaxed);
}

/// Whether nothing that the present run did, or that its classes could do, stands in the way.
pub fn is_allowed() -> bool {
    let classes = classes::all();
    let own: HashSet<_> = classes.iter().map(|class| class.name.replace('.', "/")).collect();
    let is_own = |name: &str| own.contains(name);
    let is_clean = |bytes: &[u8]| {
        // A finalizer would run during some later program.
        let may_finalize = bytes.windows(b"finalize".len()).any(|name| name == b"finalize");
        !may_finalize
            && references(bytes).is_ok_and(|all| all.iter().all(|one| is_stateless(one, is_own)))
    };
    !FORBIDDEN.load(Ordering::Relaxed) && classes.iter().all(|class| is_clean(&class.bytes))
}

fn is_stateless(reference: &Reference, is_own: impl Fn(&str) -> bool) -> bool {
    let Reference { class, member } = *reference;
    let package = class.rsplit_once('/').map_or("", |(package, _)| package);
    let known = KNOWN_PACKAGES.contains(&package) && !STATEFUL_CLASSES.contains(&class);
    match member {
        Some(member) if STATEFUL_MEMBERS.contains(&member) => false,
        _ if known || class.starts_with('[') || BOOTSTRAPS.contains(&class) => true,
        // Every class with a lambda names `MethodHandles.Lookup`, and calls nothing in it.
        None if package == "java/lang/invoke" => true,
        _ => is_own(class),
    }
}
