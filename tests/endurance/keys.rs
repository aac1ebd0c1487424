//! Random keys, mouse events, pastes and resizes.

use std::fs;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::ide::ESCAPE;
use crate::model::{Model, Motion, cells};
use crate::support::Sandbox;
use crate::terminal::Terminal;
use crate::terminal::key::*;
use crate::{dice, ide, jdk, pick, size};

const LETTERS: [char; 14] = ['a', 'b', 'c', '1', '_', ';', '+', '.', '(', ')', '{', '"', 'é', '你'];
/// What may stand before a line's number.
const SIGNS: [char; 5] = [' ', '✗', '!', '·', '○'];
/// Each with the digit and the letter of its key's sequence that follow `CSI 1;`.
const MOTIONS: [(Motion, u8, char); 8] = [
    (Motion::Left, 1, 'D'),
    (Motion::Right, 1, 'C'),
    (Motion::Up, 1, 'A'),
    (Motion::Down, 1, 'B'),
    (Motion::Home, 1, 'H'),
    (Motion::End, 1, 'F'),
    (Motion::Top, 5, 'H'),
    (Motion::Bottom, 5, 'F'),
];

#[rustfmt::skip]
const FRAGMENTS: [&str; 16] = [
    "show(1);\n", "for (int i = 0; i < 9; i++) show(i);\n", "System.in.read();\n", "deeper(0);\n",
    "System.out.print(\"\\033[2J\\033[9;9H你\\r\\t\");\n", "String.", "/*", "\"\"\"", "{{{\n\n", "}",
    "\t\t", "e\u{301}\u{200d}👩‍👩‍👧", "\x1b[31m\0\x07", "\u{202e}\u{feff}", "../", "99999999999999999999",
];

struct Pair {
    ide: Terminal,
    model: Model,
    dice: Rng,
    /// Where the mouse was last pressed. The same cell again would be a double click.
    pressed: (u16, u16),
}

#[test]
fn the_buffer_equals_a_model() {
    let sandbox = Sandbox::new(&jdk());
    let config = "[editor]\nauto-close = false\nauto-suggest = false\n";
    sandbox.write(sandbox.home().join(".config/jlive/config.toml"), config);
    let file = sandbox.write("Main.java", "");
    let mut ide = Terminal::start(sandbox.jlive().arg("Main.java"), 100, 30);
    ide.wait_for("Problems");
    let mut pair = Pair { ide, model: Model::default(), dice: dice(), pressed: (0, 0) };
    let expect_saved = |ide: &mut Terminal, text: &str| {
        let is_saved = |_: &Terminal| fs::read_to_string(&file).is_ok_and(|it| it == text);
        ide.send(ctrl('s')).wait_until(&format!("the text {text:?}"), is_saved);
    };
    let gestures = size(1500);
    for gesture in 1..=gestures {
        pair.gesture();
        if gesture % 50 == 0 {
            // What is said of a text with no class leaves no room for the place.
            let place = format!(" {}\n", pair.model.place());
            let is_right = |ide: &Terminal| ide.text().contains(&place) || ide.shows("no main");
            pair.ide.catch_up().wait_until(&place, is_right);
            expect_saved(&mut pair.ide, &pair.model.text());
        }
    }
    for (key, text) in [('z', String::new()), ('y', pair.model.text())] {
        // A write to a pty that is full would wait, and nothing would read meanwhile.
        for _ in 0..(3 * gestures).div_ceil(500) {
            (0..500).for_each(|_| send(&mut pair.ide, ctrl(key)));
            pair.ide.catch_up();
        }
        expect_saved(&mut pair.ide, &text);
    }
}

/// A workspace keeps whatever the keys open, save or run inside the sandbox.
#[test]
fn no_gesture_makes_it_panic() {
    let (mut dice, gestures) = (dice(), size(1500));
    for _ in 0..gestures.div_ceil(500) {
        let sandbox = Sandbox::new(&jdk());
        let policy = sandbox.workspace_policy("");
        let mut ide = ide::open(&sandbox, sandbox.jlive().arg("--policy").arg(policy));
        for _ in 0..gestures.min(500) {
            any_gesture(&mut ide, &mut dice);
        }
        // The gestures may have quit it already.
        let status = ide.signal(rustix::process::Signal::TERM).wait_for_exit();
        assert!(status.success() || status.signal() == Some("Terminated"), "{}", ide.text());
    }
}

fn any_gesture(ide: &mut Terminal, dice: &mut Rng) {
    let (rows, columns) = ide.screen().size();
    let modifier = pick(dice, &[1, 1, 1, 2, 3, 5, 6]);
    let bytes = match dice.usize(..100) {
        ..20 => dice.char(' '..='~').to_string(),
        20..30 => pick(dice, &[ENTER, BACKSPACE, "\t", "\x1b[Z", ESCAPE, ESCAPE]).to_owned(),
        30..42 => dice.char('\0'..' ').to_string().replace(&ctrl('q'), ""),
        42..50 => {
            format!("\x1b{}", dice.char(','..='z')).replace(['[', ']', '^', '_', 'P', 'X'], "o")
        }
        50..65 => format!("\x1b[1;{modifier}{}", char::from(pick(dice, b"ABCDHFPQRS"))),
        65..72 => format!("\x1b[{};{modifier}~", dice.usize(2..25)),
        72..88 => {
            let (button, end) =
                (pick(dice, &[0, 0, 0, 2, 4, 32, 64, 65]), pick(dice, &['M', 'M', 'm']));
            let (x, y) = (dice.u16(..columns.get() + 3), dice.u16(..rows.get() + 3));
            format!("\x1b[<{button};{x};{y}{end}")
        }
        88..94 => format!("\x1b[200~{}\x1b[201~", pick(dice, &FRAGMENTS)),
        94..96 => return send(ide, Vec::from_iter((0..8).map(|_| dice.u8(0x80..)))),
        96..98 => {
            let most = pick(dice, &[4, 30, 200]);
            ide.resize(dice.u16(2..most), dice.u16(2..most.min(60)));
            return;
        }
        // Time for answers to come.
        _ => return ide.read_until(Instant::now() + Duration::from_millis(dice.u64(..60))),
    };
    send(ide, bytes);
    // Keys that come together are drawn together, and most screens would go undrawn.
    ide.read(Duration::from_millis(2));
}

/// Takes what has come meanwhile too, or both sides would end up waiting to write.
fn send(ide: &mut Terminal, bytes: impl AsRef<[u8]>) {
    ide.send(bytes);
    while ide.read(Duration::ZERO) {}
}

impl Pair {
    fn gesture(&mut self) {
        let Self { ide, model, dice, .. } = self;
        let (keys, written) = match dice.usize(..100) {
            ..35 => {
                let letter = pick(dice, &LETTERS).to_string();
                (letter.clone(), letter)
            }
            // A space takes the place of the margin that is offered.
            35..42 => (format!("{ENTER} {BACKSPACE}"), "\n".into()),
            42..48 => {
                let letter = |_| if dice.usize(..5) == 0 { '\n' } else { pick(dice, &LETTERS) };
                let text: String = (0..30).map(letter).collect();
                (format!("\x1b[200~{}\x1b[201~", text.replace('\n', "\r")), text)
            }
            48..52 if !model.selected().is_empty() => {
                ([ctrl('x'), ctrl('v'), ctrl('v')].concat(), model.selected().repeat(2))
            }
            48..60 => {
                let (key, motion) =
                    pick(dice, &[(BACKSPACE, Motion::Left), (DELETE, Motion::Right)]);
                model.erase(motion);
                return send(ide, key);
            }
            60..92 => {
                let ((motion, plain, letter), selects) =
                    (pick(dice, &MOTIONS), dice.usize(..4) == 0);
                model.go(motion, selects);
                return send(ide, format!("\x1b[1;{}{letter}", plain + u8::from(selects)));
            }
            92..95 => return send(ide, format!("\x1b[<{};9;4M", dice.usize(64..=65))),
            95..98 => return self.drag(),
            _ => return self.resize(),
        };
        model.write(&written);
        send(ide, keys);
    }

    /// From one place in the text on screen to another.
    fn drag(&mut self) {
        let (rows, mut places) = (self.ide.catch_up().rows(), Vec::new());
        for (line, number) in self.model.lines().into_iter().zip(1..) {
            let gutter = format!("{number} ");
            let shown = format!("{gutter}{}", String::from_iter(self.model.slice(line.clone())));
            let is_it = |row: &String| row.trim_start_matches(SIGNS).starts_with(&shown);
            let Some(y) = rows.iter().position(is_it) else { continue };
            let left = rows[y].chars().take_while(|c| SIGNS.contains(c)).count() + gutter.len();
            let x = |at| (left + cells(self.model.slice(line.start..at))) as u16;
            places.extend(line.clone().map(|at| (at, (x(at), y as u16))));
        }
        places.retain(|(_, cell)| *cell != self.pressed);
        let [from, to] = [(); 2].map(|()| self.dice.choice(&places).copied());
        let Some((from, to)) = from.zip(to) else { return };
        self.model.go_to(from.0, false);
        self.model.go_to(to.0, true);
        self.pressed = from.1;
        self.ide.drag(from.1, to.1);
    }

    fn resize(&mut self) {
        const CLEAR: &[u8] = b"\x1b[2J";
        let (rows, columns) = (self.dice.u16(12..50), self.dice.u16(60..160));
        let columns = columns + u16::from(columns == self.ide.screen().size().1.get());
        let before = self.ide.received().len();
        self.ide.resize(columns, rows).wait_until("a new frame", |ide| {
            ide.received()[before..].windows(CLEAR.len()).any(|bytes| bytes == CLEAR)
        });
    }
}
