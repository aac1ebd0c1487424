//! Makes a live run's unseeded random numbers follow from one seed.

use anyhow::Context;
use jni::Env;
use jni::errors::Result;
use jni::objects::{JByteArray, JObject};

use crate::bytecode::{Reference, redirect_call};
use crate::worker::inspect;
use crate::worker::java::Calls;

const RANDOM: &str = "java/util/Random";

/// Takes the clock out of `new Random()`, which leaves only a counter that [`roll`] can set.
pub fn load(env: &mut Env) -> anyhow::Result<()> {
    let (class, name) = (env.class(RANDOM)?, env.new_string("Random.class")?);
    let signature = "(Ljava/lang/String;)Ljava/io/InputStream;";
    let stream = env.call(&class, "getResourceAsStream", signature, &[(&name).into()])?.l()?;
    let bytes = env.call(&stream, "readAllBytes", "()[B", &[])?.l()?;
    let bytes = env.cast_local::<JByteArray>(bytes)?;
    let clock = Reference { class: "java/lang/System", member: Some("nanoTime") };
    let counter = Reference { class: RANDOM, member: Some("seedUniquifier") };
    let steady = redirect_call(&env.convert_byte_array(bytes)?, clock, counter);
    inspect::redefine(
        env,
        &[(class.into(), steady.context("java.util.Random is not as expected")?)],
    )
}

/// Seeds every source of random numbers but `SecureRandom`.
pub fn roll(env: &mut Env, dice: u64) -> Result<()> {
    let mut seeds = blake3::Hasher::new().update(&dice.to_le_bytes()).finalize_xof();
    let mut seed = || {
        let mut bytes = [0; 8];
        seeds.fill(&mut bytes);
        // The counter of `Random` is only ever multiplied, so it must be odd.
        i64::from_le_bytes(bytes) | 1
    };
    for holder in [
        "java/lang/Math$RandomNumberGeneratorHolder",
        "java/lang/StrictMath$RandomNumberGeneratorHolder",
    ] {
        let random =
            env.static_field(holder, "randomNumberGenerator", "Ljava/util/Random;")?.l()?;
        env.call(&random, "setSeed", "(J)V", &[seed().into()])?;
    }
    env.set_static("java/util/Collections", "r", "Ljava/util/Random;", (&JObject::null()).into())?;
    // `Random` comes last, as the first use of the classes above moves its counter.
    let counters = [
        ("java/util/concurrent/ThreadLocalRandom", "seeder"),
        ("java/util/SplittableRandom", "defaultGen"),
        (RANDOM, "seedUniquifier"),
    ];
    for (class, field) in counters {
        let counter =
            env.static_field(class, field, "Ljava/util/concurrent/atomic/AtomicLong;")?.l()?;
        env.call(&counter, "set", "(J)V", &[seed().into()])?;
    }
    Ok(())
}
