//! A case's verdict as text for people.

use crate::cases::{Difference, Judgement, Verdict};
use crate::text::{cells, printable};

/// The last lines of a failed case's standard error that are shown.
const ERROR_LINES: usize = 8;
/// The most cells that the column of names takes.
const WIDEST_NAME: usize = 40;

/// A line for the verdict, and then what went wrong. `place` is where the run ended, if anywhere.
pub fn lines(
    name: &str,
    widest: usize,
    judgement: &Judgement,
    place: Option<String>,
) -> Vec<String> {
    let Judgement { verdict, elapsed, message, difference, errors, .. } = judgement;
    let (widest, milliseconds) = (widest.min(WIDEST_NAME), elapsed.as_millis());
    let sign = if *verdict == Verdict::Accepted { '✓' } else { '✗' };
    let mut lines =
        vec![format!("{sign} {name:widest$}  {:13} {milliseconds:>5} ms", verdict.words())];
    if *verdict != Verdict::Accepted {
        let mut details = vec![place.map_or_default(|place| place + ": ") + message];
        details.extend(difference.iter().flat_map(diff));
        let errors: Vec<_> = errors.lines().collect();
        let last = &errors[errors.len().saturating_sub(ERROR_LINES)..];
        details.extend(last.iter().map(|line| format!("{:>8} │ {line}", "stderr")));
        lines.extend(details.iter().map(|line| format!("    {line}")));
    }
    lines.iter().map(|line| printable(line)).collect()
}

fn diff(difference: &Difference) -> Vec<String> {
    let Difference { line, expected, printed, printed_at, before, .. } = difference;
    let shown = Difference::visible;
    let right = (line - before.len()..).zip(before);
    let mut lines: Vec<_> =
        right.map(|(line, text)| format!("{line:>8} │ {}", shown(text))).collect();
    for (label, text) in [("expected", expected), ("printed", printed)] {
        lines.push(match text {
            Some(text) => format!("{label:>8} │ {}", shown(text)),
            None => format!("{label:>8} └ (the end)"),
        });
    }
    if let (Some(_), Some(printed)) = (expected, printed) {
        let blank = " ".repeat(cells::width(&printed[..*printed_at], 1));
        lines.push(format!("{:8} │ {blank}^", ""));
    }
    lines
}
