//! Keeps the compiler's heap in proportion to what it holds. JDK 25's serial collector would grow
//! it to its limit before it cleared out what past compiles have left.

use jni::Env;
use jni::errors::Result;

use crate::worker::java::Calls;

pub struct Heap {
    /// The bytes in use after the last full collection.
    live: i64,
}

/// About what a warm javac holds.
const FIRST_LIVE: i64 = 16 << 20;
/// Room for the young objects that the JVM collects by itself.
const YOUNG: i64 = 8 << 20;

impl Heap {
    pub fn new() -> Self {
        Self { live: FIRST_LIVE }
    }

    /// Collects if over half of it may be garbage.
    pub fn trim(&mut self, env: &mut Env) -> Result<()> {
        if used(env)? > 2 * self.live + YOUNG {
            env.call_static("java/lang/System", "gc", "()V", &[])?;
            self.live = used(env)?.max(FIRST_LIVE);
        }
        Ok(())
    }
}

fn used(env: &mut Env) -> Result<i64> {
    let runtime =
        env.call_static("java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;", &[])?.l()?;
    let mut bytes = |method| env.call(&runtime, method, "()J", &[])?.j();
    Ok(bytes("totalMemory")? - bytes("freeMemory")?)
}
