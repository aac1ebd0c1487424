//! Turns the terminal's bytes into keys, mouse reports and pastes.
//!
//! crossterm's reader is not used: it types the text of control strings, loses keys after a
//! private sequence that it does not know, and spins when the terminal goes away.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyModifiers};
use ratatui::layout::Position;

use crate::tui::key::Key;

/// One thing that the user did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gesture {
    Key(Key),
    Mouse(Mouse),
    /// With `\n` line ends.
    Paste(String),
    /// A sequence that means nothing to jlive.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mouse {
    pub kind: MouseKind,
    pub at: Position,
    pub shift: bool,
}

/// Presses, drags and releases are the left button's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseKind {
    Press,
    Drag,
    Release,
    /// Down is positive.
    Wheel(isize),
}

const ESC: u8 = 0x1b;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
const WHEEL_ROWS: isize = 3;

/// Holds the start of a sequence until the rest arrives.
#[derive(Default)]
pub struct Decoder {
    pending: Vec<u8>,
    /// How much of an unfinished paste has been searched for its end.
    searched: usize,
}

impl Decoder {
    /// How long to wait for the rest of a sequence, if one is unfinished.
    pub fn patience(&self) -> Option<Duration> {
        match self.pending.as_slice() {
            [] => None,
            [ESC] | [ESC, b'O' | b'P' | b'X' | b']' | b'_' | b'^'] => {
                Some(Duration::from_millis(25))
            }
            bytes if bytes.starts_with(PASTE_START) => Some(Duration::from_secs(10)),
            _ => Some(Duration::from_millis(500)),
        }
    }

    /// Hands each gesture that `bytes` complete to `take`, with the bytes that made it.
    pub fn feed(&mut self, bytes: &[u8], mut take: impl FnMut(Gesture, &[u8])) {
        self.pending.extend_from_slice(bytes);
        let mut rest = self.pending.as_slice();
        loop {
            let found = match rest.strip_prefix(PASTE_START) {
                Some(body) => finished_paste(body, &mut self.searched),
                None => first(rest),
            };
            let Some((gesture, length)) = found else { break };
            take(gesture, &rest[..length]);
            rest = &rest[length..];
        }
        self.pending.drain(..self.pending.len() - rest.len());
    }

    /// Settles an unfinished sequence whose rest never came.
    pub fn give_up(&mut self, take: impl FnOnce(Gesture, &[u8])) {
        let Self { pending, .. } = std::mem::take(self);
        let gesture = match pending.as_slice() {
            [ESC] => key(KeyCode::Esc, KeyModifiers::NONE),
            // Some keys, with Alt, start as longer sequences do.
            [ESC, letter @ (b'O' | b'P' | b'X' | b']' | b'_' | b'^')] => {
                key(KeyCode::Char((*letter).into()), KeyModifiers::ALT)
            }
            bytes => bytes.strip_prefix(PASTE_START).map_or(Gesture::Unknown, paste),
        };
        take(gesture, &pending);
    }
}

fn finished_paste(body: &[u8], searched: &mut usize) -> Option<(Gesture, usize)> {
    let from = std::mem::replace(searched, body.len().saturating_sub(PASTE_END.len()));
    let end = from + body[from..].windows(PASTE_END.len()).position(|bytes| bytes == PASTE_END)?;
    *searched = 0;
    Some((paste(&body[..end]), PASTE_START.len() + end + PASTE_END.len()))
}

fn paste(body: &[u8]) -> Gesture {
    Gesture::Paste(crate::text::unix_lines(&String::from_utf8_lossy(body)))
}

fn key(code: KeyCode, modifiers: KeyModifiers) -> Gesture {
    Gesture::Key(Key::new(code, modifiers))
}

/// The gesture that `bytes` start with and its length, or `None` if it is unfinished.
fn first(bytes: &[u8]) -> Option<(Gesture, usize)> {
    match bytes {
        [] | [ESC] | [ESC, b'[', b'['] => None,
        [ESC, ESC, ..] => Some((key(KeyCode::Esc, KeyModifiers::NONE), 1)),
        // The Linux console's F1 to F5.
        [ESC, b'[', b'[', letter @ b'A'..=b'E', ..] => {
            Some((key(KeyCode::F(letter - b'A' + 1), KeyModifiers::NONE), 4))
        }
        // The mouse report of terminals without the SGR form.
        [ESC, b'[', b'M', report @ ..] => {
            let [button, x, y] = report.first_chunk()?.map(|byte| byte.saturating_sub(32).into());
            Some((mouse(button, x, y, button & 3 == 3).unwrap_or(Gesture::Unknown), 6))
        }
        [ESC, b'[' | b'O', body @ ..] => {
            let end = body.iter().position(|byte| !(0x20..0x40).contains(byte))?;
            let known = sequence(&String::from_utf8_lossy(&body[..end]), body[end]);
            // A control character cuts a sequence short, and is a key of its own.
            let length = 2 + end + usize::from(body[end].is_ascii_graphic());
            Some((known.unwrap_or(Gesture::Unknown), length))
        }
        // Control strings, such as a terminal's answers to another program's questions.
        [ESC, b']' | b'P' | b'_' | b'^' | b'X', body @ ..] => {
            let end = body.iter().position(|byte| matches!(*byte, 0x07 | ESC))?;
            let closed = body[end] == 0x07 || *body.get(end + 1)? == b'\\';
            let closer = if body[end] == ESC { 2 * usize::from(closed) } else { 1 };
            Some((Gesture::Unknown, 2 + end + closer))
        }
        [ESC, rest @ ..] => character(rest, KeyModifiers::ALT).map(|(key, n)| (key, n + 1)),
        _ => character(bytes, KeyModifiers::NONE),
    }
}

fn character(bytes: &[u8], modifiers: KeyModifiers) -> Option<(Gesture, usize)> {
    let start = &bytes[..bytes.len().min(4)];
    let Some(c) = start.utf8_chunks().next()?.valid().chars().next() else {
        return Some((Gesture::Unknown, str::from_utf8(start).err()?.error_len()?));
    };
    let control = |c| key(KeyCode::Char(c), modifiers | KeyModifiers::CONTROL);
    let gesture = match c {
        '\r' | '\n' => key(KeyCode::Enter, modifiers),
        '\t' => key(KeyCode::Tab, modifiers),
        '\x08' | '\x7f' => key(KeyCode::Backspace, modifiers),
        '\0' => control(' '),
        '\x1f' => control('/'),
        '\x01'..='\x1e' => control(char::from(c as u8 + b'@').to_ascii_lowercase()),
        _ if c.is_control() => Gesture::Unknown,
        _ => key(KeyCode::Char(c), modifiers),
    };
    Some((gesture, c.len_utf8()))
}

/// What a CSI or SS3 sequence with these parameters and this last byte means.
fn sequence(parameters: &str, last: u8) -> Option<Gesture> {
    let numbers = |text: &str| -> Option<Vec<u16>> {
        text.split_terminator(';').map(|number| number.parse().ok()).collect()
    };
    if let Some(report) = parameters.strip_prefix('<') {
        let [button, x, y] = numbers(report)?.try_into().ok()?;
        return matches!(last, b'M' | b'm').then(|| mouse(button, x, y, last == b'm'))?;
    }
    let (number, held) = match numbers(parameters)?[..] {
        [] => (1, 0),
        [number] => (number, 0),
        [number, held] => (number, held.checked_sub(1)?),
        _ => return None,
    };
    let bits = [(1, KeyModifiers::SHIFT), (2 | 8, KeyModifiers::ALT), (4, KeyModifiers::CONTROL)];
    let modifiers = bits.into_iter().filter(|(bit, _)| held & bit != 0).map(|(_, flag)| flag);
    let code = match (last, number) {
        (b'A', 1) => KeyCode::Up,
        (b'B', 1) => KeyCode::Down,
        (b'C', 1) => KeyCode::Right,
        (b'D', 1) => KeyCode::Left,
        (b'H', 1) | (b'~', 1 | 7) => KeyCode::Home,
        (b'F', 1) | (b'~', 4 | 8) => KeyCode::End,
        (b'M', 1) => KeyCode::Enter,
        (b'Z', 1) => return Some(key(KeyCode::Tab, KeyModifiers::SHIFT)),
        (b'P'..=b'S', 1) => KeyCode::F(last - b'P' + 1),
        (b'~', 2) => KeyCode::Insert,
        (b'~', 3) => KeyCode::Delete,
        (b'~', 5) => KeyCode::PageUp,
        (b'~', 6) => KeyCode::PageDown,
        (b'~', 11..=15) => KeyCode::F(number as u8 - 10),
        (b'~', 17..=21) => KeyCode::F(number as u8 - 11),
        (b'~', 23..=24) => KeyCode::F(number as u8 - 12),
        _ => return None,
    };
    Some(key(code, modifiers.collect()))
}

fn mouse(button: u16, x: u16, y: u16, released: bool) -> Option<Gesture> {
    const MODIFIERS: u16 = 4 | 8 | 16;
    let kind = match button & !MODIFIERS {
        0 | 3 if released => MouseKind::Release,
        0 => MouseKind::Press,
        32 => MouseKind::Drag,
        64 => MouseKind::Wheel(-WHEEL_ROWS),
        65 => MouseKind::Wheel(WHEEL_ROWS),
        _ => return None,
    };
    let at = Position::new(x.saturating_sub(1), y.saturating_sub(1));
    Some(Gesture::Mouse(Mouse { kind, at, shift: button & 4 != 0 }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The gestures in `bytes`, which must not depend on how the bytes are split into reads.
    fn decoded(bytes: &[u8]) -> String {
        let read_by = |size: usize| {
            let (mut decoder, mut names) = (Decoder::default(), Vec::new());
            let mut take = |gesture, _: &[u8]| {
                names.push(match gesture {
                    Gesture::Key(key) => key.to_string(),
                    Gesture::Mouse(Mouse { kind, at, .. }) => format!("{kind:?}@{},{}", at.x, at.y),
                    Gesture::Paste(text) => format!("{text:?}"),
                    Gesture::Unknown => "?".to_owned(),
                });
            };
            bytes.chunks(size).for_each(|chunk| decoder.feed(chunk, &mut take));
            if decoder.patience().is_some() {
                decoder.give_up(take);
            }
            names.join(" ")
        };
        assert_eq!(read_by(1), read_by(usize::MAX));
        read_by(1)
    }

    #[test]
    fn keys_of_common_terminals() {
        assert_eq!(decoded("é你\r\x08\x7f".as_bytes()), "é 你 Enter Backspace Backspace");
        assert_eq!(decoded(b"\x13\0\x1f\x1bz\x1b"), "Ctrl+S Ctrl+Space Ctrl+/ Alt+Z Esc");
        assert_eq!(decoded(b"\x1b[1;6C\x1bOH\x1b[4~\x1b[Z"), "Ctrl+Shift+Right Home End Shift+Tab");
        assert_eq!(
            decoded(b"\x1bOP\x1b[[E\x1b[19;2~\x1b[24~\x1b[1;2R"),
            "F1 F5 Shift+F8 F12 Shift+F3"
        );
        assert_eq!(decoded(b"\x1b\x1b[A"), "Esc Up");
        assert_eq!([b"\x1bO", b"\x1bP", b"\x1bX"].map(|b| decoded(b)), ["Alt+O", "Alt+P", "Alt+X"]);
        for key in b"OPX]_^" {
            let waiting = Decoder { pending: vec![ESC, *key], searched: 0 };
            assert_eq!(waiting.patience(), Some(Duration::from_millis(25)));
        }
    }

    #[test]
    fn mouse_reports() {
        assert_eq!(
            decoded(b"\x1b[<0;3;2M\x1b[<32;0;0M\x1b[<0;3;2m"),
            "Press@2,1 Drag@0,0 Release@2,1"
        );
        assert_eq!(decoded(b"\x1b[<65;1;1M\x1b[M #\""), "Wheel(3)@0,0 Press@2,1");
    }

    #[test]
    fn a_paste_is_one_gesture_whatever_it_holds() {
        assert_eq!(decoded(b"\x1b[200~a\r\n\x1b[A\x11\x1b[201~b"), r#""a\n\u{1b}[A\u{11}" b"#);
        assert_eq!(decoded(b"\x1b[200~cut off"), r#""cut off""#);
    }

    #[test]
    fn unknown_sequences_type_nothing_and_swallow_nothing() {
        let sequences: [&[u8]; 9] = [
            b"\x1b[?2026;2$y",
            b"\x1b[>0;276;0c",
            b"\x1b[12;40R",
            b"\x1b[99999999~",
            b"\x1b]11;rgb:00/00/00\x07",
            b"\x1bP>|tmux 3.4\x1b\\",
            b"\x1b_Gi=1;OK\x1b\\",
            b"\x1bOz",
            b"\xff",
        ];
        for sequence in sequences {
            assert_eq!(decoded(&[b"a", sequence, b"b"].concat()), "a ? b");
        }
    }
}
