//! The IDE on a pty, with the cursor in a program's literal.

use std::time::{Duration, Instant};

use crate::program::Program;
use crate::support::{Jdk, Sandbox};
use crate::terminal::{Terminal, key};

pub struct Ide {
    // Declared first, so that jlive ends before its folders go.
    terminal: Terminal,
    _sandbox: Option<Sandbox>,
    /// From starting the process until the source was on the screen.
    pub first_frame: Duration,
    /// What has been typed into the literal.
    typed: String,
    /// Picks the letters, so that each round of typing is a new text.
    dice: u64,
}

/// What one key cost.
pub struct Key {
    pub time: Duration,
    /// All that was sent to the terminal before the next key.
    pub bytes: usize,
}

impl Ide {
    /// Returns at the first frame.
    pub fn open(jdk: &Jdk, program: &Program) -> Self {
        let sandbox = Sandbox::new(jdk);
        program.write(&sandbox);
        let mut command = sandbox.jlive();
        command.arg(program.place());
        let start = Instant::now();
        let mut terminal = Terminal::start(&command, 160, 50);
        terminal.wait_for(&Program::literal(""));
        Self { first_frame: start.elapsed(), _sandbox: Some(sandbox), ..Self::on(terminal) }
    }

    /// One that is open already.
    pub fn on(terminal: Terminal) -> Self {
        Self {
            first_frame: Duration::ZERO,
            terminal,
            _sandbox: None,
            typed: String::new(),
            dice: 1,
        }
    }

    pub fn idle_until(&mut self, end: Instant) {
        self.terminal.read_until(end);
    }

    /// Returns two seconds after the program's first result.
    pub fn running(jdk: &Jdk, program: &Program) -> Self {
        let mut ide = Self::open(jdk, program);
        ide.terminal.wait_for(&Program::result(""));
        ide.terminal.read_until(Instant::now() + Duration::from_secs(2));
        ide
    }

    /// Types a letter, and times it until `awaited` of the literal's text is on the screen. The
    /// next key is due `pace` after this one.
    pub fn type_letter(&mut self, awaited: fn(&str) -> String, pace: Duration) -> Key {
        self.dice = self.dice * 48_271 % 0x7fff_ffff;
        let letter = b'a' + (self.dice % 26) as u8;
        self.typed.push(letter.into());
        let awaited = awaited(&self.typed);
        assert!(!self.terminal.shows(&awaited), "{awaited} was there before its key");
        self.press([letter], |terminal| terminal.shows(&awaited), pace)
    }

    /// Waits until `awaited` of the literal's text is on the screen.
    pub fn wait_for(&mut self, awaited: fn(&str) -> String) {
        self.terminal.wait_for(&awaited(&self.typed));
    }

    /// Sends `keys`, and times them until `done`. The next key is due `pace` after them.
    pub fn press(
        &mut self,
        keys: impl AsRef<[u8]>,
        done: impl FnMut(&Terminal) -> bool,
        pace: Duration,
    ) -> Key {
        let (received, start) = (self.terminal.received().len(), Instant::now());
        self.terminal.send(keys).wait_until("what the key does", done);
        let time = start.elapsed();
        self.terminal.read_until(start + pace);
        Key { time, bytes: self.terminal.received().len() - received }
    }

    /// The cursor's line and column, as the status line gives them.
    pub fn place(&self) -> Option<String> {
        Self::place_on(&self.terminal)
    }

    pub fn place_on(terminal: &Terminal) -> Option<String> {
        Some(terminal.rows().iter().nth_back(1)?.rsplit(' ').next()?.to_owned())
    }

    /// Returns two seconds later, so that the run without values is over.
    pub fn hide_values(&mut self) {
        self.terminal.send("\x1bv").wait_for("Values are hidden");
        self.terminal.read_until(Instant::now() + Duration::from_secs(2));
    }

    /// Empties the literal, and waits for the program to have run with it.
    pub fn erase(&mut self) {
        self.terminal.send(key::BACKSPACE.repeat(self.typed.len()));
        self.terminal.wait_for(&Program::literal("")).wait_for(&Program::result(""));
        self.typed.clear();
    }
}
