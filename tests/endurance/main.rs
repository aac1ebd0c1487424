//! Abuse that jlive has to survive. Each test is short and seeded; `docs/testing.md` says how to
//! make it long.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a failed set-up is a failed test")]

#[path = "../support/mod.rs"]
mod support;
#[path = "../support/terminal.rs"]
mod terminal;

mod edits;
mod ide;
mod javac;
mod keys;
mod model;
mod surroundings;
mod untrusted;
mod workers;

use fastrand::Rng;
use support::Jdk;

fn number(variable: &str) -> Option<usize> {
    let text = std::env::var(variable).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{variable} must be a number, not {text:?}")))
}

/// How many rounds a test makes: `ENDURE_SIZE`, or else `usual`.
fn size(usual: usize) -> usize {
    number("ENDURE_SIZE").unwrap_or(usual)
}

fn dice() -> Rng {
    Rng::with_seed(number("ENDURE_SEED").unwrap_or(1) as u64)
}

fn pick<T: Copy>(dice: &mut Rng, items: &[T]) -> T {
    items[dice.usize(..items.len())]
}

/// Overwrites, drops or repeats a few of the bytes.
fn damage(dice: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..dice.usize(1..4) {
        let at = dice.usize(..=bytes.len());
        let span = at..bytes.len().min(at + dice.usize(1..5));
        match dice.usize(..20) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
            3..7 => bytes[span].fill(pick(dice, &[0, 0x7f, 0x80, 0xff])),
            _ => bytes[at..].iter_mut().take(1).for_each(|byte| *byte = dice.u8(..)),
        }
    }
}

/// The JDK of the version `ENDURE_JDK`, or else the oldest.
fn jdk() -> Jdk {
    let is_wanted = |jdk: &Jdk| number("ENDURE_JDK").is_none_or(|it| it == jdk.version as usize);
    let found = support::jdks().into_iter().find(is_wanted);
    found.unwrap_or_else(|| panic!("this machine has no JDK of the version in ENDURE_JDK"))
}
