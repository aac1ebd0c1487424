//! The facts about a source that probes need and that its class files leave out.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::text::keywords::is_keyword;
use crate::text::line_breaks;
use crate::text::tokens::{Kind, code_tokens};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Landmarks {
    /// The line and name of each method's declaration, by line.
    pub headers: Vec<(u32, String)>,
    last_assignments: Vec<LastAssignment>,
}

/// An assignment that is the last statement of its block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastAssignment {
    lines: RangeInclusive<u32>,
    pub name: String,
    /// `Z` or `C`, if it declares a `boolean` or a `char`, which bytecode stores as it does an `int`.
    pub descriptor: Option<char>,
}

/// One pair of brackets that is open.
#[derive(Default)]
struct Level<'a> {
    /// The word before the bracket, and its line.
    after: Option<(u32, &'a str)>,
    /// The statement in it that is under way has assigned this.
    assignment: Option<LastAssignment>,
}

impl Landmarks {
    pub const NONE: Self = Self { headers: Vec::new(), last_assignments: Vec::new() };

    /// `own_line` takes a line of `java` to the user's.
    pub fn of(java: &str, own_line: impl Fn(u32) -> u32) -> Self {
        let (mut landmarks, mut levels) = (Self::default(), vec![Level::default()]);
        let (mut line, mut counted) = (1, 0);
        // The last two tokens, and what the last one closed or ended.
        let (mut before, mut closed, mut ended) = ([("", false); 2], None, None::<LastAssignment>);
        for token in code_tokens(java) {
            line += line_breaks(&java.as_bytes()[counted..token.start]) as u32;
            counted = token.start;
            let (just_closed, just_ended) = (closed.take(), ended.take());
            let word = before[1].1.then_some(before[1].0);
            if let ("{" | "throws", Some((line, name))) = (token.text, just_closed)
                && !is_keyword(name)
            {
                landmarks.headers.push((own_line(line), String::from(name)));
            }
            match (token.text, levels.last_mut(), word) {
                ("(" | "{" | "[", ..) => {
                    levels.push(Level { after: word.map(|word| (line, word)), assignment: None })
                }
                (")" | "}" | "]", ..) => {
                    closed =
                        levels.pop().and_then(|level| level.after).filter(|_| token.text == ")");
                    landmarks.last_assignments.extend(just_ended);
                }
                // The first `=` after a type or a comma; any other may be part of `==`.
                ("=", Some(level), Some(name))
                    if level.assignment.is_none() || before[0].0 == "," =>
                {
                    let descriptor = [("boolean", 'Z'), ("char", 'C')]
                        .into_iter()
                        .find(|(word, _)| *word == before[0].0);
                    let descriptor = descriptor
                        .map(|(_, letter)| letter)
                        .or(level.assignment.take().and_then(|first| first.descriptor));
                    level.assignment = Some(LastAssignment {
                        lines: own_line(line)..=0,
                        name: name.to_owned(),
                        descriptor,
                    });
                }
                (";", Some(level), _) => {
                    ended = level.assignment.take().map(|it| LastAssignment {
                        lines: *it.lines.start()..=own_line(line),
                        ..it
                    });
                }
                _ => {}
            }
            before = [before[1], (token.text, token.kind == Kind::Word)];
        }
        // Wrapping a snippet reorders its lines.
        landmarks.headers.sort_by_key(|(line, _)| *line);
        landmarks
    }

    /// The line that declares the method `name` whose code starts on `first_line`.
    pub fn header(&self, name: &str, first_line: u32) -> Option<u32> {
        let before = &self.headers[..self.headers.partition_point(|(line, _)| *line <= first_line)];
        before.iter().rfind(|(_, header)| header == name).map(|(line, _)| *line)
    }

    /// Lines that include all on which [`Self::last_assignment`] may differ from `other`'s.
    pub fn other_assignments(&self, other: &Self) -> RangeInclusive<u32> {
        let (own, other) = (&self.last_assignments, &other.last_assignments);
        let start = own.iter().zip(other).take_while(|(own, other)| own == other).count();
        let (own, other) = (own[start..].iter().rev(), other[start..].iter().rev());
        let end = own.clone().zip(other.clone()).take_while(|(own, other)| own == other).count();
        let lines = own.skip(end).chain(other.skip(end)).map(|it| &it.lines);
        let first = lines.clone().map(|it| *it.start()).min().unwrap_or(u32::MAX);
        first..=lines.map(|it| *it.end()).max().unwrap_or(0)
    }

    /// What probes take from here, apart from lines.
    pub fn names(&self) -> Vec<(&str, Option<char>)> {
        self.last_assignments.iter().map(|it| (&*it.name, it.descriptor)).collect()
    }

    pub fn last_assignment(&self, line: u32) -> Option<&LastAssignment> {
        self.last_assignments.iter().find(|assignment| assignment.lines.contains(&line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_and_last_assignments_are_found() {
        let java = "int f(int n)\nthrows E {\nif (n > f(1)) {\nint a = 1;\nboolean b = true, odd = a == g(x -> { y = 1; z(); },\n2);\n}\n}";
        let landmarks = Landmarks::of(java, |line| line);
        assert_eq!(landmarks.headers, [(1, "f".into())]);
        assert_eq!((landmarks.header("f", 3), landmarks.header("g", 9)), (Some(1), None));
        assert_eq!(
            landmarks.last_assignments,
            [LastAssignment { lines: 5..=6, name: "odd".into(), descriptor: Some('Z') }]
        );
    }
}
