//! A program and a series of real edits to one of its lines, each giving a source not seen before.

use std::time::{Duration, Instant};

use crate::program::Program;
use crate::support::{Jdk, Sandbox};
use crate::terminal::{Terminal, key};

pub struct Script {
    program: Program,
    /// The source around the edited line.
    before: String,
    after: String,
    /// That line after so many edits, and the number that it gives.
    line: fn(usize) -> (String, usize),
}

/// The IDE on a pty, with the cursor on the edited line.
pub struct Editing<'a> {
    // Declared first, so that jlive ends before its folders go.
    pub terminal: Terminal,
    _sandbox: Sandbox,
    script: &'a Script,
    made: usize,
}

const LITERAL: &str = "String text = \"#\";";
const SHIFT_LEFT: &str = "\x1b[1;2D";

impl Script {
    /// In turn a new statement, another name and another operator, in `main`.
    pub fn inside_method(program: Program) -> Self {
        Self::replacing(program, LITERAL, "", |edits| {
            let amount = 1000 * (edits / 3 + 1);
            let statement = match edits / 3 % 3 {
                0 => format!("x += {amount};"),
                1 => format!("if (x > 0) x = {amount} + x;"),
                _ => format!("for (int i = 0; i < 2; i++) x += {};", amount / 2),
            };
            let (name, value) =
                if edits.div_ceil(3).is_multiple_of(2) { ('a', 3) } else { ('b', 7) };
            let (sign, x) = if ((edits + 1) / 3).is_multiple_of(2) {
                ('+', 500 + value)
            } else {
                ('-', 500 - value)
            };
            let line = format!(
                "int a = 3, b = 7, x = 500 {sign} {name}; {statement} String text = \"#\" + x;"
            );
            (line, x + amount)
        })
    }

    /// A new method each time, in the place of the last.
    pub fn new_methods(program: Program) -> Self {
        let program = program.with(LITERAL, "String text = \"#\" + fresh();");
        let header = "public static void main";
        Self::replacing(program, header, &format!("\n    {header}"), |n| {
            (
                format!(
                    "static int fresh() {{ return new{n}(); }} static int new{n}() {{ return {n}; }}"
                ),
                n,
            )
        })
    }

    fn replacing(
        program: Program,
        old: &str,
        then: &str,
        line: fn(usize) -> (String, usize),
    ) -> Self {
        let (before, after) = program.text().split_once(old).unwrap_or_default();
        let (before, after) = (before.to_owned(), format!("{then}{after}"));
        Self { program, before, after, line }
    }

    /// The program after so many edits, and what only it prints.
    pub fn after(&self, edits: usize) -> (Program, String) {
        let (line, number) = (self.line)(edits);
        let source = [&*self.before, &line, &self.after].concat();
        (
            self.program.clone().with(self.program.text(), &source),
            Program::result(&number.to_string()),
        )
    }

    /// Returns two seconds after the program's first result.
    pub fn open(&self, jdk: &Jdk) -> Editing<'_> {
        let (sandbox, (program, result)) = (Sandbox::new(jdk), self.after(0));
        let place =
            format!("{}:{}", program.write(&sandbox).display(), self.before.split('\n').count());
        let mut terminal = Terminal::start(sandbox.jlive().arg(place), 160, 50);
        terminal.wait_for(&result).read_until(Instant::now() + Duration::from_secs(2));
        Editing { terminal, _sandbox: sandbox, script: self, made: 0 }
    }
}

impl Editing<'_> {
    /// Selects what the next edit replaces, waits for `pause`, and times the key or the paste that
    /// replaces it until the program's new output is on the screen.
    pub fn edit(&mut self, pause: Duration) -> Duration {
        let (old, new) = ((self.script.line)(self.made).0, (self.script.line)(self.made + 1));
        let result = Program::result(&new.1.to_string());
        let (old, new) = (old.as_bytes(), new.0.as_bytes());
        self.made += 1;
        let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        // Something is always typed, and something replaced.
        let ends = old[start + 1..].iter().rev().zip(new[start + 1..].iter().rev());
        let end = ends.take_while(|(old, new)| old == new).count();
        let select =
            [key::END, &key::LEFT.repeat(end), &SHIFT_LEFT.repeat(old.len() - end - start)];
        self.terminal.send(select.concat()).read_until(Instant::now() + pause);
        assert!(!self.terminal.shows(&result), "{result} was there before its edit");
        let (typed, since) =
            (String::from_utf8_lossy(&new[start..new.len() - end]), Instant::now());
        if typed.len() == 1 { self.terminal.send(&*typed) } else { self.terminal.paste(&typed) }
            .wait_for(&result);
        since.elapsed()
    }
}
