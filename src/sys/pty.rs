//! The terminal that a full run gets.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::{Mode, OFlags};
use rustix::io::FdFlags;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, Winsize};

/// jlive's end of a pty.
pub struct Pty(File);

/// Ends the input; after part of a line, only hands that part over.
const END: u8 = 0x04;
/// Makes the next byte plain text.
const LITERAL: u8 = 0x16;
/// Fewer bytes than one line of a terminal can hold. JDK 17's `Console` takes a read that does not
/// fill its 1,024 characters for the end of a line.
const LINE_PART: usize = if cfg!(target_os = "linux") { 3 * 1024 } else { 1000 };

impl Pty {
    /// A new pty, and the end for the program.
    pub fn open() -> io::Result<(Self, OwnedFd)> {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
        pty::grantpt(&ours)?;
        pty::unlockpt(&ours)?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs = rustix::fs::open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
        let mut modes = termios::tcgetattr(&theirs)?;
        modes.input_modes |= InputModes::IUTF8;
        termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
        Ok((Self(ours.into()), theirs))
    }

    /// A handle that reads the program's output and writes its input.
    pub fn stream(&self) -> io::Result<File> {
        self.0.try_clone()
    }

    pub fn resize(&self, rows: u16, columns: u16) -> io::Result<()> {
        let size = Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        Ok(termios::tcsetwinsize(&self.0, size)?)
    }

    /// Whether the program has turned the echo off, as it does to read a password.
    pub fn hides_input(&self) -> bool {
        termios::tcgetattr(&self.0).is_ok_and(|modes| !modes.local_modes.contains(LocalModes::ECHO))
    }

    /// The keys that make the program read exactly `bytes`, however long their lines are.
    pub fn keys_for(bytes: &[u8]) -> Vec<u8> {
        let mut keys = Vec::with_capacity(bytes.len());
        let mut held = 0;
        for &byte in bytes {
            if held == LINE_PART {
                keys.push(END);
                held = 0;
            }
            if byte.is_ascii_control() && !matches!(byte, b'\n' | b'\t') {
                keys.push(LITERAL);
            }
            keys.push(byte);
            held = if byte == b'\n' { 0 } else { held + 1 };
        }
        keys
    }

    /// The key that ends the input.
    pub fn end_of_input() -> Vec<u8> {
        vec![END]
    }
}
