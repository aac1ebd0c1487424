//! Carries out a program's escape codes on its transcript. None goes further than this.

use ratatui::style::{Color, Modifier};

use super::line::Pen;
use super::transcript::Transcript;
use crate::program::Stream;
use crate::tui::terminal::ATTRIBUTES;
use crate::tui::theme::SIXTEEN;

/// How long a control string may be; the rest of it is ignored.
const CONTROL_STRING_BYTES: usize = 1 << 16;

pub struct Interpreter {
    /// One for each stream, since a character or a code can be split between two writes.
    parsers: [vte::Parser; 3],
    /// Bytes taken since any had an effect.
    swallowed: usize,
    printer: Printer,
}

struct Printer {
    transcript: Transcript,
    pen: Pen,
    saved: (usize, usize),
    acted: bool,
}

impl Interpreter {
    pub fn new(rows: usize) -> Self {
        let transcript = Transcript::new(rows);
        let printer = Printer { transcript, pen: Pen::PLAIN, saved: (0, 0), acted: false };
        Self { parsers: Default::default(), swallowed: 0, printer }
    }

    pub fn transcript(&self) -> &Transcript {
        &self.printer.transcript
    }

    pub fn set_rows(&mut self, rows: usize) {
        self.printer.transcript.set_rows(rows);
    }

    pub fn feed(&mut self, stream: Stream, bytes: &[u8]) {
        let parser = &mut self.parsers[stream as usize];
        (self.printer.pen.stream, self.printer.acted) = (stream, false);
        parser.advance(&mut self.printer, bytes);
        // vte would hoard an unclosed control string for ever.
        self.swallowed = if self.printer.acted { 0 } else { self.swallowed + bytes.len() };
        if self.swallowed > CONTROL_STRING_BYTES {
            (*parser, self.swallowed) = Default::default();
        }
    }
}

impl vte::Perform for Printer {
    fn print(&mut self, c: char) {
        self.acted = true;
        if !c.is_control() {
            self.transcript.put(c, self.pen);
        }
    }

    fn execute(&mut self, byte: u8) {
        self.acted = true;
        let transcript = &mut self.transcript;
        match byte {
            b'\n' | 0x0b | 0x0c => transcript.new_line(),
            b'\r' => transcript.move_to_column(0),
            b'\t' => transcript.tab(),
            0x08 => transcript.move_to_column(transcript.place().1.saturating_sub(1)),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _ignore: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'7') => self.saved = self.transcript.place(),
            ([], b'8') => self.transcript.move_to(self.saved.0, self.saved.1),
            ([], b'c') => {
                self.transcript.clear();
                self.select_graphics([0].into_iter());
            }
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &vte::Params, intermediates: &[u8], _: bool, action: char) {
        self.acted = true;
        let number = |index| params.iter().nth(index).map_or(0, |group| usize::from(group[0]));
        let (first, count) = (number(0), number(0).max(1));
        let transcript = &mut self.transcript;
        let (row, column) = transcript.place();
        match (intermediates, action) {
            ([], 'm') => self.select_graphics(params.iter().flat_map(without_colour_space)),
            ([], 'A') => transcript.move_to(row.saturating_sub(count), column),
            ([], 'B') => transcript.move_to(row + count, column),
            ([], 'C') => transcript.move_to_column(column + count),
            ([], 'D') => transcript.move_to_column(column.saturating_sub(count)),
            ([], 'E') => transcript.move_to(row + count, 0),
            ([], 'F') => transcript.move_to(row.saturating_sub(count), 0),
            ([], 'G') => transcript.move_to_column(count - 1),
            ([], 'd') => transcript.move_to(count - 1, column),
            ([], 'H' | 'f') => transcript.move_to(count - 1, number(1).saturating_sub(1)),
            ([], 'J') if first == 0 => transcript.erase_below(),
            ([], 'J') if first == 2 => transcript.clear(),
            ([], 'K') => {
                if first != 1 {
                    transcript.erase_rest_of_line();
                }
                if first != 0 {
                    transcript.erase_start_of_line();
                }
            }
            ([], 's') => self.saved = (row, column),
            ([], 'u') => transcript.move_to(self.saved.0, self.saved.1),
            // The alternate screen starts out blank.
            ([b'?'], 'h') if first == 1049 => transcript.clear(),
            _ => {}
        }
    }
}

/// The numbers of one SGR parameter, in the form that they have with semicolons.
fn without_colour_space(group: &[u16]) -> impl Iterator<Item = u16> {
    let (start, rest) = match group {
        [38 | 48, 2, _, rest @ ..] if rest.len() == 3 => (&group[..2], rest),
        [38 | 48, ..] => (group, &[][..]),
        _ => (&group[..1], &[][..]),
    };
    start.iter().chain(rest).copied()
}

impl Printer {
    fn select_graphics(&mut self, mut codes: impl Iterator<Item = u16>) {
        let pen = &mut self.pen;
        let attribute = |code| ATTRIBUTES.iter().filter(move |on| on.0 == code).map(|on| on.1);
        while let Some(code) = codes.next() {
            let basic = SIXTEEN[usize::from(code % 10 % 8) + if code >= 90 { 8 } else { 0 }];
            match code {
                0 => *pen = Pen { stream: pen.stream, ..Pen::PLAIN },
                1..=9 => pen.modifier.extend(attribute(code)),
                22 => pen.modifier -= Modifier::BOLD | Modifier::DIM,
                23..=29 => pen.modifier -= attribute(code - 20).collect(),
                30..=37 | 90..=97 => pen.fg = basic,
                40..=47 | 100..=107 => pen.bg = basic,
                38 => pen.fg = extended_colour(&mut codes).unwrap_or(pen.fg),
                48 => pen.bg = extended_colour(&mut codes).unwrap_or(pen.bg),
                39 => pen.fg = Color::Reset,
                49 => pen.bg = Color::Reset,
                _ => {}
            }
        }
    }
}

fn extended_colour(codes: &mut impl Iterator<Item = u16>) -> Option<Color> {
    let mut next = || u8::try_from(codes.next()?).ok();
    match next()? {
        5 => Some(Color::Indexed(next()?)),
        2 => Some(Color::Rgb(next()?, next()?, next()?)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn interpreted(bytes: &[u8]) -> Interpreter {
        let mut interpreter = Interpreter::new(5);
        bytes.chunks(3).for_each(|chunk| interpreter.feed(Stream::Stdout, chunk));
        interpreter
    }

    fn shown(text: &str) -> String {
        let interpreter = interpreted(text.as_bytes());
        interpreter.transcript().lines().map(|line| line.text()).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn the_cursor_moves_as_on_a_terminal() {
        assert_eq!(shown("10%\r100%\r\ndone"), "100%|done");
        assert_eq!(shown("long line\rab\x1b[K"), "ab");
        assert_eq!(shown("a\tb\x08c\n你好\tx"), "a       c|你好    x");
        assert_eq!(shown("你好\ra"), "a 好");
        assert_eq!(shown("a\nb\n\x1b[2A\x1b[2Kx\n\x1b[3Cy"), "x|b  y|");
        assert_eq!(shown("\x1b[3;2Hx\x1b[Hy"), "y|| x");
    }

    #[test]
    fn each_way_to_clear_the_screen_works() {
        for clear in ["\x1b[H\x1b[2J", "\x1b[2J\x1b[H", "\x1b[H\x1b[J", "\x1bc"] {
            assert_eq!(shown(&format!("{}{clear}new", "old\n".repeat(9))), "new");
        }
    }

    #[test]
    fn other_codes_leave_no_trace() {
        assert_eq!(shown("a\x1b]52;c;aGk=\x07\x1b[?1000h\x1bPq\x1b\\\x07\x7f\u{9b}b"), "ab");
    }

    #[test]
    fn colours_stay_with_their_characters() {
        let interpreter =
            interpreted(b"a\x1b[1;91mb\x1b[22;38:2::1:2:3;48;5;7mc\x1b[md\r\x1b[32mA");
        let line = interpreter.transcript().line(0).unwrap();
        let pens: Vec<_> = (0..4).map(|byte| line.pen(byte)).collect();
        assert_eq!(pens[0], Pen { fg: Color::Green, ..Pen::PLAIN });
        assert_eq!(pens[1], Pen { fg: Color::LightRed, modifier: Modifier::BOLD, ..Pen::PLAIN });
        assert_eq!(pens[2], Pen { fg: Color::Rgb(1, 2, 3), bg: Color::Indexed(7), ..Pen::PLAIN });
        assert_eq!(pens[3], Pen::PLAIN);
    }

    #[test]
    fn a_flood_keeps_its_beginning_and_its_end() {
        let text: String = (0..50_000).map(|n| format!("{n}\n")).collect();
        let interpreter = interpreted(text.as_bytes());
        let transcript = interpreter.transcript();
        let (at, dropped) = transcript.gap().unwrap();
        let number = |index| transcript.line(index).unwrap().text().parse::<usize>().unwrap();
        assert_eq!((number(0), number(at - 1), number(at)), (0, at - 1, at + dropped));
        assert_eq!(number(transcript.len() - 2), 49_999);
        assert!(transcript.len() < 15_000);
    }

    #[test]
    fn a_line_without_end_is_bounded_too() {
        let mut interpreter = Interpreter::new(5);
        interpreter.feed(Stream::Stdout, &vec![b'x'; 3 << 20]);
        let kept: usize = interpreter.transcript().lines().map(|line| line.text().len()).sum();
        assert!((1 << 20..3 << 19).contains(&kept), "{kept}");
    }

    proptest! {
        #![proptest_config(crate::editor::seeded(256))]

        #[test]
        fn no_control_character_is_ever_kept(
            text in "(\x1b\\[[0-9;]{0,3}[A-HJKdmsu]|[\r\n\t\x08\x1ba你\u{301}\u{9b}]){0,60}"
        ) {
            prop_assert!(!shown(&text).contains(char::is_control));
        }
    }
}
