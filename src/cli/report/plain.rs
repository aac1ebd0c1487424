//! Text in the form that compilers print, and that editors' error lists read.

use std::io::{self, Write};

use super::{Names, Reload, Report, verdicts};
use crate::cases::Judgement;
use crate::program::{Diagnostic, Ending, Outcome, Stream, Values};
use crate::text::cells;
use crate::text::{Position, printable, printable_lines};

pub struct Plain {
    pub names: Names,
}

/// The most characters of a source line that are shown on each side of the caret.
const CONTEXT: usize = 120;

impl Report for Plain {
    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> io::Result<()> {
        let Diagnostic { file, at, severity, message, explanation, source_line, .. } = diagnostic;
        let (summary, details) = message.split_once('\n').unwrap_or((message, ""));
        let name = printable(&self.names.of(file));
        let headline = format!("{name}:{}:{}: {}: {summary}", at.line, at.column, severity.name());
        if let Some(leader) = diagnostic.follows {
            return writeln!(
                io::stderr(),
                "{} [follows from line {}]",
                printable(&headline),
                leader.line
            );
        }
        let mut lines = vec![headline];
        if !source_line.is_empty() {
            lines.extend(with_caret(source_line, at.column as usize - 1));
        }
        lines.extend(details.lines().map(String::from));
        lines.extend(explanation.iter().map(|explanation| format!("  {explanation}")));
        lines.extend(diagnostic.cause.map(|Position { line, column }| {
            format!("{name}:{line}:{column}: note: the cause is most likely here")
        }));
        writeln!(io::stderr(), "{}", printable_lines(&lines.join("\n")))
    }

    fn output(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Stderr => io::stderr().write_all(bytes),
            Stream::Stdin => Ok(()),
        }
    }

    fn values(&mut self, values: &Values) -> io::Result<()> {
        values.warnings.iter().try_for_each(|warning| self.diagnostic(&warning.diagnostic()))
    }

    fn finished(&mut self, outcome: &Outcome) -> io::Result<()> {
        let Outcome { ending, place, message, evidence, explanation, .. } = outcome;
        let words = match (ending, place) {
            (Ending::Held, Some(place)) => {
                format!("line {} {}", place.line, outcome.held_words("without --live it runs"))
            }
            (Ending::Held, None) => {
                format!("the program {}", outcome.held_words("without --live it runs"))
            }
            // The program has printed its exception, but that does not say what to do.
            (Ending::Threw, _) if message.contains("-Xss") => message.clone(),
            (Ending::Timeout | Ending::OutOfMemory | Ending::Crashed(_), _) => message.clone(),
            _ => String::new(),
        };
        let place =
            place.as_ref().map(|place| format!("{}:{}: ", self.names.of(&place.file), place.line));
        let say = |words: &str| {
            let place = place.as_deref().unwrap_or_default();
            writeln!(io::stderr(), "jlive: {}", printable(&format!("{place}{words}")))
        };
        explanation.as_deref().map_or(Ok(()), say)?;
        let words = match (words.is_empty(), evidence.join(", ")) {
            (true, evidence) if evidence.is_empty() => return Ok(()),
            (true, evidence) => evidence,
            (false, evidence) if evidence.is_empty() => words,
            (false, evidence) => format!("{words}: {evidence}"),
        };
        say(&words)
    }

    fn case(&mut self, name: &str, widest: usize, judgement: &Judgement) -> io::Result<()> {
        let place = judgement.outcome.place.as_ref();
        let place = place.map(|place| format!("{}:{}", self.names.of(&place.file), place.line));
        writeln!(io::stdout(), "{}", verdicts::lines(name, widest, judgement, place).join("\n"))
    }

    fn tested(&mut self, accepted: usize, cases: usize) -> io::Result<()> {
        writeln!(io::stdout(), "{accepted} of {cases} accepted")
    }

    fn reload(&mut self, reload: Reload) -> io::Result<()> {
        let words = match reload {
            Reload::Compiled { errors: 1.., is_running: true } => {
                "not reloaded; the program goes on as it was".to_owned()
            }
            Reload::Compiled { .. } => return Ok(()),
            Reload::Restarted { reason } => format!("restarted: {reason}"),
            Reload::Swapped { reason, .. } => format!("swapped: {reason}"),
            Reload::Called => "the new code has been called".to_owned(),
            Reload::Unchanged => "the code is the same, so the program goes on".to_owned(),
            Reload::Idle(Ending::CompileError | Ending::Refused) => {
                "not run; waiting for a change".to_owned()
            }
            Reload::Idle(ending) => {
                format!("ended with status {}; waiting for a change", ending.exit_status())
            }
        };
        writeln!(io::stderr(), "jlive: {}", printable(&words))
    }
}

/// A source line, and a line with a caret under its character `index`.
fn with_caret(line: &str, index: usize) -> [String; 2] {
    let skipped = index.saturating_sub(CONTEXT);
    let shown: String = line.chars().skip(skipped).take(index - skipped + CONTEXT).collect();
    let before: String = shown.chars().take(index - skipped).collect();
    // Tabs are repeated, so that the caret is right however wide the terminal makes them.
    let blanks: Vec<_> = before.split('\t').map(|part| " ".repeat(cells::width(part, 1))).collect();
    [shown, blanks.join("\t") + "^"]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_caret_stays_under_its_character() {
        assert_eq!(super::with_caret("\t\"你😀\" x", 6), ["\t\"你😀\" x", "\t       ^"]);
    }
}
