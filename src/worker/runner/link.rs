//! The runner's way to the engine. It keeps output and every other message in one order.

use std::io;
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::program::{Outcome, Stream};
use crate::protocol::{self, FromRunner, OUTPUT_CHUNK};
use crate::sys;

struct Link {
    socket: Option<UnixStream>,
    stream: Stream,
    /// Output that is not sent yet. A message for each `print` would be many times slower.
    pending: Vec<u8>,
    muted: bool,
    /// The bytes of the present run's output, with the echo of its input.
    printed: u64,
}

static LINK: Mutex<Link> = Mutex::new(Link {
    socket: None,
    stream: Stream::Stdout,
    pending: Vec::new(),
    muted: true,
    printed: 0,
});
static HAS_PENDING: Condvar = Condvar::new();

/// The longest that output waits for more to join it.
const GATHERING: Duration = Duration::from_millis(2);

pub fn open(socket: UnixStream) {
    LINK.lock().socket = Some(socket);
}

/// Starts the thread that sends output which nothing else has pushed out.
pub fn start_flushing() -> io::Result<()> {
    let flusher = thread::Builder::new().spawn(|| {
        let mut link = LINK.lock();
        loop {
            HAS_PENDING.wait_while(&mut link, |link| link.pending.is_empty());
            MutexGuard::unlocked(&mut link, || thread::sleep(GATHERING));
            link.flush();
        }
    });
    flusher.map(drop)
}

/// While muted, output is discarded.
pub fn set_muted(muted: bool) {
    let mut link = LINK.lock();
    (link.muted, link.printed) = (muted, 0);
}

pub fn printed() -> u64 {
    LINK.lock().printed
}

/// Counts input that the engine has echoed as output.
pub fn count_echo(bytes: usize) {
    LINK.lock().printed += bytes as u64;
}

/// Takes some of the program's output. This blocks while the engine is behind.
pub fn output(stream: Stream, bytes: &[u8]) {
    let mut link = LINK.lock();
    if link.muted {
        return;
    }
    link.printed += bytes.len() as u64;
    for part in bytes.chunks(OUTPUT_CHUNK) {
        if link.stream != stream || link.pending.len() + part.len() > OUTPUT_CHUNK {
            link.flush();
        }
        link.stream = stream;
        link.pending.extend_from_slice(part);
    }
    HAS_PENDING.notify_one();
}

pub fn flush() {
    LINK.lock().flush();
}

pub fn send(message: &FromRunner) {
    LINK.lock().send(message);
}

/// Ends the run and the process, so that not one more instruction of the program has an effect.
pub fn end_process(outcome: Outcome) -> ! {
    let mut link = LINK.lock();
    link.send(&FromRunner::Ended(outcome));
    sys::worker::exit_now(0)
}

impl Link {
    fn send(&mut self, message: &FromRunner) {
        self.flush();
        self.write(message);
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            let bytes = std::mem::take(&mut self.pending);
            self.write(&FromRunner::Output(self.stream, bytes));
        }
    }

    fn write(&self, message: &FromRunner) {
        // If the engine has gone, the thread that listens to it ends the process.
        let _ = self.socket.as_ref().map(|socket| protocol::send(socket, message));
    }
}
