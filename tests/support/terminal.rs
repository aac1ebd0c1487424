//! A real pty with a program on one side and a terminal emulator on the other.
//!
//! Nothing is read in the background: the screen advances inside the `wait` methods, so the
//! moment one returns is the moment that the awaited bytes arrived.
#![allow(dead_code, reason = "each test target uses its own part")]
#![allow(clippy::expect_used, clippy::panic, reason = "a failed wait is a failed test")]

use std::fs::File;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::os::unix::fs::OpenOptionsExt;
use std::process::Command;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal};

/// Long enough for a first start on a busy machine. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// How often a condition that is not on the screen is looked at.
const RECHECK: Duration = Duration::from_millis(10);

/// What an xterm sends.
pub mod key {
    pub const ENTER: &str = "\r";
    pub const ESC: &str = "\x1b";
    pub const BACKSPACE: &str = "\x7f";
    pub const DELETE: &str = "\x1b[3~";
    pub const UP: &str = "\x1b[A";
    pub const DOWN: &str = "\x1b[B";
    pub const RIGHT: &str = "\x1b[C";
    pub const LEFT: &str = "\x1b[D";
    pub const HOME: &str = "\x1b[H";
    pub const END: &str = "\x1b[F";
    pub const CTRL_HOME: &str = "\x1b[1;5H";
    pub const CTRL_END: &str = "\x1b[1;5F";
    pub const SHIFT_END: &str = "\x1b[1;2F";
    pub const PAGE_UP: &str = "\x1b[5~";
    pub const PAGE_DOWN: &str = "\x1b[6~";
    pub const F1: &str = "\x1bOP";
    pub const F4: &str = "\x1bOS";
    pub const F5: &str = "\x1b[15~";
    pub const F6: &str = "\x1b[17~";
    pub const F7: &str = "\x1b[18~";
    pub const F8: &str = "\x1b[19~";
    pub const F9: &str = "\x1b[20~";
    pub const F12: &str = "\x1b[24~";
    pub const SHIFT_F12: &str = "\x1b[24;2~";
    pub const CTRL_SPACE: &str = "\0";

    pub fn ctrl(letter: char) -> String {
        char::from(letter as u8 & 0x1f).to_string()
    }
}

/// Dropping it kills the program.
pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    /// `None` once the connection has been dropped.
    link: Option<Link>,
    parser: vt100::Parser,
    received: Vec<u8>,
}

struct Link {
    master: Box<dyn MasterPty + Send>,
    reader: Box<dyn Read + Send>,
    writer: Box<dyn Write + Send>,
}

impl Terminal {
    /// Starts `command` with only the variables that were set on it, and `TERM` unless it is one.
    pub fn start(command: &Command, columns: u16, rows: u16) -> Self {
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.env_clear();
        builder.env("TERM", "xterm-256color");
        for (name, value) in command.get_envs() {
            value.inspect(|value| builder.env(name, value));
        }
        command.get_current_dir().inspect(|folder| builder.cwd(folder));

        let pair = native_pty_system().openpty(pty_size(columns, rows)).expect("a pty");
        let child = pair.slave.spawn_command(builder).expect("the program starts");
        let reader = pair.master.try_clone_reader().expect("a readable pty");
        let writer = pair.master.take_writer().expect("a writable pty");
        Self {
            child,
            link: Some(Link { master: pair.master, reader, writer }),
            parser: vt100::Parser::new(non_zero(rows), non_zero(columns), 0),
            received: Vec::new(),
        }
    }

    /// Sends bytes as if they were typed, in one write.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.link().writer.write_all(bytes.as_ref()).expect("a writable pty");
        self
    }

    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send(format!("\x1b[200~{}\x1b[201~", text.replace('\n', "\r")))
    }

    /// Presses the left button at one cell and releases it at another. Cells count from 0.
    pub fn drag(&mut self, from: (u16, u16), to: (u16, u16)) -> &mut Self {
        let report =
            |button, (x, y): (u16, u16), end| format!("\x1b[<{button};{};{}{end}", x + 1, y + 1);
        let motion = if from == to { String::new() } else { report(32, to, 'M') };
        self.send([report(0, from, 'M'), motion, report(0, to, 'm')].concat())
    }

    /// Clicks on the first cell of `text`.
    pub fn click(&mut self, text: &str) -> &mut Self {
        let cell = self.wait_for(text).find(text).expect("the text is on screen");
        self.drag(cell, cell)
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.parser.screen_mut().set_size(non_zero(rows), non_zero(columns));
        self.link().master.resize(pty_size(columns, rows)).expect("a pty that resizes");
        self
    }

    /// Reads until `done` holds. It is also tried while nothing arrives, so it may look at files.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut done: impl FnMut(&Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}:\n{}", self.text());
            self.read(RECHECK);
        }
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("{text:?}"), |terminal| terminal.shows(text))
    }

    #[track_caller]
    pub fn wait_for_no(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("{text:?} to go"), |terminal| !terminal.shows(text))
    }

    /// Waits for the program to end, and reads all that it wrote.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let start = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait().expect("a child") {
                while self.read(Duration::ZERO) {}
                return status;
            }
            assert!(start.elapsed() < PATIENCE, "the program did not end:\n{}", self.text());
            self.read(RECHECK);
        }
    }

    /// Takes what arrives within `timeout`, and says whether anything did.
    pub fn read(&mut self, timeout: Duration) -> bool {
        let mut bytes = [0; 1 << 14];
        let count = self.link.as_mut().map_or(Some(0), |link| link.read(&mut bytes, timeout));
        if count == Some(0) {
            // The other side is closed, so there is nothing to block on.
            std::thread::sleep(timeout);
        }
        let bytes = &bytes[..count.unwrap_or(0)];
        self.parser.process(bytes);
        self.received.extend_from_slice(bytes);
        !bytes.is_empty()
    }

    /// Goes on reading, as a real terminal does between keys.
    pub fn read_until(&mut self, end: Instant) {
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            // A wait of under a millisecond would spin, and take a core from jlive.
            self.read(left.max(Duration::from_millis(1)));
        }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// The screen's rows, without their trailing blanks.
    pub fn rows(&self) -> Vec<String> {
        let rows = self.screen().rows(0, self.screen().size().1.get());
        rows.map(|row| row.trim_end().to_owned()).collect()
    }

    pub fn text(&self) -> String {
        self.rows().join("\n")
    }

    pub fn shows(&self, text: &str) -> bool {
        self.text().contains(text)
    }

    /// The column and row at which `text` first starts.
    pub fn find(&self, text: &str) -> Option<(u16, u16)> {
        self.rows().iter().zip(0..).find_map(|(row, y)| {
            let before = &row[..row.find(text)?];
            Some((unicode_width::UnicodeWidthStr::width(before) as u16, y))
        })
    }

    /// Every byte that the program has written so far.
    pub fn received(&self) -> &[u8] {
        &self.received
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().expect("a process id")
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        let pid = Pid::from_raw(self.pid() as i32).expect("a process id");
        rustix::process::kill_process(pid, signal).expect("a running program");
        self
    }

    /// Closes the pty, as a lost SSH connection does.
    pub fn hang_up(&mut self) -> &mut Self {
        // The writer types Enter and Ctrl+D as it is dropped, unless the end-of-file key is unset.
        let name = self.link().master.tty_name().expect("a named pty");
        let slave = File::options().read(true).custom_flags(libc::O_NOCTTY).open(name);
        let slave = slave.expect("the pty's other side");
        let mut modes = rustix::termios::tcgetattr(&slave).expect("a terminal");
        modes.special_codes[rustix::termios::SpecialCodeIndex::VEOF] = 0;
        rustix::termios::tcsetattr(&slave, rustix::termios::OptionalActions::Now, &modes)
            .expect("a terminal");
        self.link = None;
        self
    }

    /// Whether the pty is in the state that a shell expects.
    pub fn is_restored(&mut self) -> bool {
        let modes = self.link().master.get_termios().expect("a terminal");
        let cooked = libc::ICANON | libc::ECHO;
        let screen = self.screen();
        modes.local_flags.bits() & cooked == cooked
            && !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }

    fn link(&mut self) -> &mut Link {
        self.link.as_mut().expect("a connected terminal")
    }
}

impl Link {
    /// `None` if nothing arrived in time.
    #[allow(unsafe_code, reason = "portable-pty gives only a raw descriptor to wait on")]
    fn read(&mut self, bytes: &mut [u8], timeout: Duration) -> Option<usize> {
        let mut poll =
            libc::pollfd { fd: self.master.as_raw_fd()?, events: libc::POLLIN, revents: 0 };
        // SAFETY: `poll` is one valid entry, and its descriptor is open while `master` lives.
        let ready = unsafe { libc::poll(&mut poll, 1, timeout.as_millis() as i32) };
        (ready > 0).then(|| self.reader.read(bytes).unwrap_or(0))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal(Signal::KILL);
            let _ = self.child.wait();
        }
    }
}

fn pty_size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

fn non_zero(size: u16) -> NonZeroU16 {
    NonZeroU16::new(size).expect("a size of at least 1")
}
