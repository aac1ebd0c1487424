//! Messages that are well formed, and that no honest runner would send.

use std::path::PathBuf;

use fastrand::Rng;
use jlive::program::{
    Ending, LineValues, Outcome, Place, Recording, Series, Step, Stream, Swap, TextId, Values,
    Variable, Warning,
};
use jlive::protocol::{FromRunner, Rest};

use crate::pick;

pub struct Absurd {
    pub dice: Rng,
    /// The program's source.
    pub file: PathBuf,
}

impl Absurd {
    /// Any but those that end a run.
    pub fn message(&mut self) -> FromRunner {
        match self.dice.usize(..16) {
            0 => pick(&mut self.dice, &[|| FromRunner::Ready, || FromRunner::Begun])(),
            1 => FromRunner::Output(
                pick(&mut self.dice, &[Stream::Stdout, Stream::Stderr, Stream::Stdin]),
                self.text().into(),
            ),
            2 => FromRunner::WantsInput(self.some(Self::place)),
            3 if self.dice.bool() => FromRunner::Secret(self.dice.bool()),
            3 => FromRunner::Resting(pick(
                &mut self.dice,
                &[None, Some(Rest::Sleep), Some(Rest::Input)],
            )),
            4..7 => {
                let naming = [FromRunner::WantsClass, FromRunner::Missing, FromRunner::Wrote];
                pick(&mut self.dice, &naming)(self.text())
            }
            7 => FromRunner::Located {
                place: Some(self.place()),
                main_ended: true,
                condition: Some(self.some(Self::text)),
            },
            8 => FromRunner::Swapped(Swap::Done { methods: self.some(Self::text), called: true }),
            9 => FromRunner::Called,
            10..13 => FromRunner::Values(Values {
                lines: self.some(Self::line),
                warnings: self.some(|it| Warning {
                    place: it.place(),
                    code: it.text(),
                    message: it.text(),
                }),
                truncated: self.dice.bool(),
            }),
            _ => self.steps(),
        }
    }

    pub fn steps(&mut self) -> FromRunner {
        let steps = [vec![self.step()], self.some(Self::step)].concat();
        let texts = [vec![self.file.display().to_string()], self.some(Self::text)].concat();
        FromRunner::Steps(Recording { steps, texts })
    }

    pub fn end(&mut self) -> FromRunner {
        let number = pick(&mut self.dice, &[i32::MIN, -1, 0, i32::MAX]);
        let numbered = [Ending::Exited, Ending::Stopped, Ending::Crashed].map(|it| it(number));
        let plain = [Ending::Threw, Ending::CompileError, Ending::Held, Ending::Timeout];
        FromRunner::Ended(Outcome {
            ending: pick(&mut self.dice, &[&numbered[..], &plain].concat()),
            place: Some(self.place()),
            message: self.text(),
            evidence: self.some(Self::text),
            explanation: Some(self.text()),
            held_files: self.some(Self::text),
        })
    }

    fn some<T>(&mut self, one: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.dice.usize(..6)).map(|_| one(self)).collect()
    }

    fn number(&mut self) -> u32 {
        pick(&mut self.dice, &[0, 0, 1, 2, 12, 12, 1 << 16, u32::MAX])
    }

    fn count(&mut self) -> u64 {
        pick(&mut self.dice, &[0, 1, 7, u64::MAX])
    }

    fn text(&mut self) -> String {
        let texts = ["", "return", ".", "../", "`", "你\u{301}", "\n", "\0", "\x1b]0;forged\x07"];
        pick(&mut self.dice, &texts).repeat(pick(&mut self.dice, &[1, 1, 300]))
    }

    fn id(&mut self) -> TextId {
        TextId(self.number())
    }

    fn place(&mut self) -> Place {
        // None of these can be opened, so the program stays on screen.
        let other = pick(&mut self.dice, &["/", "..", "\0", "/dev/null/\x1b]0;forged\x07"]);
        let file = if self.dice.usize(..4) > 0 { self.file.clone() } else { other.into() };
        Place { file, line: self.number() }
    }

    fn line(&mut self) -> LineValues {
        let series = self.some(|it| Series {
            name: it.text(),
            parameter_of: Some(it.text()),
            count: it.count(),
            first: it.some(Self::text),
            last: it.some(Self::text),
        });
        LineValues { place: self.place(), hits: self.count(), series }
    }

    fn step(&mut self) -> Step {
        Step {
            file: self.id(),
            line: self.number(),
            method: self.id(),
            thread: self.id(),
            call: self.number(),
            caller: Some(self.number()),
            printed: self.count(),
            variables: self.some(|it| Variable {
                name: it.id(),
                value: it.id(),
                object: it.number(),
            }),
            offset: self.number(),
        }
    }
}
