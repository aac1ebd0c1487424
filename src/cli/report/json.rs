//! One JSON object a line. `docs/json.md` describes each.

use std::io::{self, Write};

use encoding_rs::{Decoder, UTF_8};
use serde::Serialize;

use super::{Names, Reload, Report};
use crate::cases::Judgement;
use crate::program::{self, Diagnostic, Ending, Outcome, Stream, Values};
use crate::text::{Position, TextEdit};

pub struct Json {
    names: Names,
    /// A character may be split between two pieces of standard output, or of standard error.
    decoders: [(&'static str, Decoder); 2],
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event<'a> {
    Diagnostic {
        file: String,
        line: u32,
        column: u32,
        end_line: u32,
        end_column: u32,
        severity: &'a str,
        code: &'a str,
        message: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        explanation: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        cause: Option<Position>,
        #[serde(skip_serializing_if = "Option::is_none")]
        follows: Option<Position>,
        fixes: Vec<Fix<'a>>,
    },
    Output {
        stream: &'a str,
        text: &'a str,
    },
    Compiled {
        errors: usize,
    },
    Reloaded {
        how: &'a str,
        reason: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        called: Option<bool>,
    },
    Called,
    Unchanged,
    Line {
        file: String,
        line: u32,
        hits: u64,
        values: Vec<Latest<'a>>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        truncated: bool,
    },
    Case {
        name: &'a str,
        verdict: &'a str,
        time_ms: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        line: Option<u32>,
        #[serde(skip_serializing_if = "str::is_empty")]
        message: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        difference: Option<Difference<'a>>,
    },
    Finished {
        outcome: &'a str,
        exit_code: u8,
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        line: Option<u32>,
        #[serde(skip_serializing_if = "str::is_empty")]
        message: &'a str,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        evidence: &'a [String],
        #[serde(skip_serializing_if = "Option::is_none")]
        explanation: Option<&'a str>,
    },
}

#[derive(Serialize)]
struct Difference<'a> {
    line: usize,
    column: usize,
    expected: Option<&'a str>,
    printed: Option<&'a str>,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    text: &'a str,
}

#[derive(Serialize)]
struct Latest<'a> {
    name: &'a str,
    value: &'a str,
}

impl Json {
    pub fn new(names: Names) -> Self {
        Self { names, decoders: decoders() }
    }
}

impl<'a> From<&'a program::Fix> for Fix<'a> {
    fn from(fix: &'a program::Fix) -> Self {
        let edits = fix.edits.iter().map(|TextEdit { start, end, text }| Edit {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            text,
        });
        Self { title: &fix.title, edits: edits.collect() }
    }
}

fn decoders() -> [(&'static str, Decoder); 2] {
    ["stdout", "stderr"].map(|name| (name, UTF_8.new_decoder_without_bom_handling()))
}

pub fn print(event: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(event)?;
    line.push(b'\n');
    io::stdout().write_all(&line)
}

fn print_output(
    (stream, decoder): &mut (&str, Decoder),
    bytes: &[u8],
    last: bool,
) -> io::Result<()> {
    let mut text =
        String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
    let _ = decoder.decode_to_string(bytes, &mut text, last);
    if text.is_empty() { Ok(()) } else { print(&Event::Output { stream, text: &text }) }
}

impl Report for Json {
    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        print(&Event::Diagnostic {
            file: self.names.of(&diagnostic.file),
            line: diagnostic.at.line,
            column: diagnostic.at.column,
            end_line: diagnostic.end.line,
            end_column: diagnostic.end.column,
            severity: diagnostic.severity.name(),
            code: &diagnostic.code,
            message: &diagnostic.message,
            explanation: diagnostic.explanation.as_deref(),
            cause: diagnostic.cause,
            follows: diagnostic.follows,
            fixes: diagnostic.fixes.iter().map(Fix::from).collect(),
        })
    }

    fn output(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Stdout => print_output(&mut self.decoders[0], bytes, false),
            Stream::Stderr => print_output(&mut self.decoders[1], bytes, false),
            Stream::Stdin => Ok(()),
        }
    }

    fn values(&mut self, values: &Values) -> io::Result<()> {
        values.warnings.iter().try_for_each(|warning| self.diagnostic(&warning.diagnostic()))?;
        values.lines.iter().try_for_each(|line| {
            print(&Event::Line {
                file: self.names.of(&line.place.file),
                line: line.place.line,
                hits: line.hits,
                values: line
                    .series
                    .iter()
                    .map(|series| Latest { name: &series.name, value: series.latest() })
                    .collect(),
                truncated: values.truncated,
            })
        })
    }

    fn finished(&mut self, outcome: &Outcome) -> io::Result<()> {
        // A decoder that has been given the end takes no more, and another run may follow.
        let mut spent = std::mem::replace(&mut self.decoders, decoders());
        spent.iter_mut().try_for_each(|decoder| print_output(decoder, &[], true))?;
        print(&Event::Finished {
            outcome: outcome.ending.name(),
            exit_code: outcome.ending.exit_status(),
            file: outcome.place.as_ref().map(|place| self.names.of(&place.file)),
            line: outcome.place.as_ref().map(|place| place.line),
            message: &outcome.message,
            evidence: &outcome.evidence,
            explanation: outcome.explanation.as_deref(),
        })
    }

    fn case(&mut self, name: &str, _: usize, judgement: &Judgement) -> io::Result<()> {
        let place = judgement.outcome.place.as_ref();
        print(&Event::Case {
            name,
            verdict: judgement.verdict.name(),
            time_ms: judgement.elapsed.as_micros() as f64 / 1000.0,
            file: place.map(|place| self.names.of(&place.file)),
            line: place.map(|place| place.line),
            message: &judgement.message,
            difference: judgement.difference.as_ref().map(|found| Difference {
                line: found.line,
                column: found.column,
                expected: found.expected.as_deref(),
                printed: found.printed.as_deref(),
            }),
        })
    }

    fn tested(&mut self, accepted: usize, cases: usize) -> io::Result<()> {
        let ending = Ending::Exited((accepted < cases).into());
        self.finished(&Outcome::new(ending, format!("{accepted} of {cases} accepted")))
    }

    fn reload(&mut self, reload: Reload) -> io::Result<()> {
        match reload {
            Reload::Compiled { errors, .. } => print(&Event::Compiled { errors }),
            Reload::Restarted { reason } => {
                print(&Event::Reloaded { how: "restarted", reason, called: None })
            }
            Reload::Swapped { reason, called } => {
                print(&Event::Reloaded { how: "swapped", reason, called: Some(called) })
            }
            Reload::Called => print(&Event::Called),
            Reload::Unchanged => print(&Event::Unchanged),
            Reload::Idle(_) => Ok(()),
        }
    }
}
