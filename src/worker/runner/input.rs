//! A live run's standard input: what the engine has sent, and the threads that wait for more.

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::link;
use super::supervise::{self, Notice};
use crate::program::Place;
use crate::protocol::FromRunner;

struct Input {
    bytes: VecDeque<u8>,
    ended: bool,
    cancelled: bool,
    piped: bool,
    /// A password is being read.
    secret: bool,
    /// The engine has been asked for more, and has not answered yet.
    asked: bool,
    readers: usize,
}

/// The run has been superseded, and its reads must fail.
pub struct Cancelled;

static INPUT: Mutex<Input> = Mutex::new(Input::new(false));
static CHANGED: Condvar = Condvar::new();

/// How long `available()` gives the engine to hand over what it already has.
const PEEKING: Duration = Duration::from_millis(200);

impl Input {
    const fn new(piped: bool) -> Self {
        Self {
            bytes: VecDeque::new(),
            ended: false,
            cancelled: false,
            piped,
            secret: false,
            asked: false,
            readers: 0,
        }
    }

    fn is_empty(&self) -> bool {
        self.bytes.is_empty() && !self.ended && !self.cancelled
    }

    fn ask(&mut self, stack: Vec<Place>) {
        self.asked = true;
        link::send(&FromRunner::WantsInput(stack));
    }
}

pub fn reset(piped: bool) {
    *INPUT.lock() = Input::new(piped);
}

pub fn give(bytes: Vec<u8>) {
    change(|input| {
        link::count_echo(if input.piped || input.secret { 0 } else { bytes.len() });
        input.bytes.extend(bytes);
    });
}

pub fn end() {
    change(|input| input.ended = true);
}

pub fn cancel() {
    change(|input| input.cancelled = true);
}

pub fn is_piped() -> bool {
    INPUT.lock().piped
}

/// Returns what it was.
pub fn set_secret(secret: bool) -> bool {
    link::send(&FromRunner::Secret(secret));
    std::mem::replace(&mut INPUT.lock().secret, secret)
}

pub fn is_cancelled() -> bool {
    INPUT.lock().cancelled
}

fn change(how: impl FnOnce(&mut Input)) {
    let mut input = INPUT.lock();
    how(&mut input);
    input.asked = false;
    CHANGED.notify_all();
}

/// How many threads wait for input that has not come.
pub fn starved_readers() -> usize {
    let input = INPUT.lock();
    if input.is_empty() { input.readers } else { 0 }
}

/// Up to `count` bytes, waiting for at least one; none at the end of the input.
pub fn take(count: usize, stack: impl Fn() -> Vec<Place>) -> Result<Vec<u8>, Cancelled> {
    let mut input = INPUT.lock();
    while input.is_empty() {
        if !input.asked {
            input.ask(stack());
        }
        input.readers += 1;
        supervise::notify(Notice::Stirred);
        CHANGED.wait(&mut input);
        input.readers = input.readers.saturating_sub(1);
    }
    if input.cancelled {
        return Err(Cancelled);
    }
    let count = count.min(input.bytes.len());
    Ok(input.bytes.drain(..count).collect())
}

/// How many bytes a read would get at once. `polled_from` gives the user's frames if the program
/// itself wants to know. The JDK asks too after each read, which must not take the next answer.
pub fn available(polled_from: impl FnOnce() -> Option<Vec<Place>>) -> usize {
    let mut input = INPUT.lock();
    if input.is_empty()
        && !input.asked
        && let Some(stack) = polled_from()
    {
        input.ask(stack);
        CHANGED.wait_while_for(&mut input, |input| input.asked, PEEKING);
    }
    input.bytes.len()
}
