//! Owns the real terminal: takes it over, sends it frames, and gives it back.

mod decode;
mod encode;
mod events;

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use anyhow::ensure;
use crossterm::clipboard::CopyToClipboard;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

pub use decode::{Gesture, Mouse, MouseKind};
pub use encode::ATTRIBUTES;
use encode::Encoder;
pub use events::{Keyboard, TerminalEvent, listen, signals};

use crate::sys::terminal::write;
use crate::text::printable_lines;

/// The alternate screen, no wrapping at the margin, bracketed paste, and the mouse's buttons and
/// drags. Bare mouse motion is not asked for: it would wake an idle jlive.
const TAKE: &str = "\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1002h\x1b[?1006h";
const GIVE_BACK: &str =
    "\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l";
const CLEAR: &str = "\x1b[0m\x1b[2J";

/// The terminal in raw mode. Dropping it restores the terminal.
pub struct Terminal {
    /// The user is to reach no other program, so jlive neither suspends itself nor runs tmux.
    pub has_no_shell: bool,
    shown: Buffer,
    next: Buffer,
    encoder: Encoder,
    /// Whether the alternate screen is up.
    taken: bool,
    /// What goes out in front of the next frame.
    prefix: String,
}

impl Terminal {
    /// Switches to raw mode. The screen is taken over by the first [`Self::draw`].
    pub fn open() -> anyhow::Result<Self> {
        ensure!(
            io::stdin().is_terminal() && io::stdout().is_terminal(),
            "this needs a terminal; without one, use `jlive run FILE`, and over SSH, `ssh -t`"
        );
        crossterm::terminal::enable_raw_mode()?;
        let mut terminal = Self {
            has_no_shell: false,
            shown: Buffer::default(),
            next: Buffer::default(),
            encoder: Encoder::default(),
            taken: false,
            prefix: String::new(),
        };
        terminal.measure();
        Ok(terminal)
    }

    pub fn area(&self) -> Rect {
        self.next.area
    }

    /// Takes the terminal's present size, and paints all of the next frame.
    pub fn measure(&mut self) {
        let size = crossterm::terminal::window_size().map(|size| (size.columns, size.rows));
        // A serial line or a bare pty has no size.
        let (width, height) = size.ok().filter(|size| size.0 > 0 && size.1 > 0).unwrap_or((80, 24));
        self.shown = Buffer::empty(Rect::new(0, 0, width, height));
        self.next = self.shown.clone();
        self.encoder = Encoder::default();
        self.prefix = CLEAR.into();
    }

    /// Shows what `paint` draws, with the cursor where it says, in one write or none. It is
    /// given an earlier frame, and must cover all of that.
    pub fn draw(&mut self, paint: impl FnOnce(&mut Buffer) -> Option<Position>) -> io::Result<()> {
        if !std::mem::replace(&mut self.taken, true) {
            self.measure();
            self.prefix.insert_str(0, TAKE);
        }
        let cursor = paint(&mut self.next);
        let changes = self.encoder.encode(&self.shown, &self.next, cursor);
        std::mem::swap(&mut self.shown, &mut self.next);
        write((std::mem::take(&mut self.prefix) + &changes).as_bytes())
    }

    /// Prints on the terminal's ordinary screen, which stays up until the next frame.
    pub fn print(&mut self, text: &str) -> io::Result<()> {
        let give_back = if std::mem::take(&mut self.taken) { GIVE_BACK } else { "" };
        write([give_back, &printable_lines(text).replace('\n', "\r\n")].concat().as_bytes())
    }

    /// Gives the terminal to the shell until the process is continued.
    pub fn suspend(&mut self) -> io::Result<()> {
        if self.has_no_shell {
            return Ok(());
        }
        self.print("")?;
        crossterm::terminal::disable_raw_mode()?;
        crate::sys::terminal::suspend()?;
        crossterm::terminal::enable_raw_mode()
    }

    /// Puts `text` on the clipboard of the machine that the user sits at.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        if !self.has_no_shell && std::env::var_os("TMUX").is_some() {
            let text = text.to_owned();
            std::thread::Builder::new().name("tmux".into()).spawn(move || copy_to_tmux(&text))?;
        }
        let mut sequence = Vec::new();
        crossterm::queue!(sequence, CopyToClipboard::to_clipboard_from(text))?;
        write(&sequence)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // A terminal that has gone away needs no restoring.
        let _ = self.print("");
        let _ = crossterm::terminal::disable_raw_mode();
    }
}

/// By default tmux ignores a program's OSC 52. `-w` has it pass the text on; tmux before 3.2
/// lacks that flag.
fn copy_to_tmux(text: &str) -> bool {
    let load = |arguments: &[&str]| -> io::Result<bool> {
        let mut command = Command::new("tmux");
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut tmux = command.spawn()?;
        let written =
            tmux.stdin.take().is_some_and(|mut pipe| pipe.write_all(text.as_bytes()).is_ok());
        Ok(tmux.wait()?.success() && written)
    };
    let forms: [&[&str]; 2] = [&["load-buffer", "-w", "-"], &["load-buffer", "-"]];
    forms.into_iter().any(|arguments| load(arguments).unwrap_or(false))
}
