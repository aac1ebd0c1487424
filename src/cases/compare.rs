//! Compares what a program printed with the answer, and finds where they first differ.

use std::collections::VecDeque;

/// The first line on which the output and the answer differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub line: usize,
    /// In the printed line, in characters.
    pub column: usize,
    /// The part of each line around the difference. `None` where the text has ended before it.
    pub expected: Option<String>,
    pub printed: Option<String>,
    /// The byte of each part at which it differs.
    pub expected_at: usize,
    pub printed_at: usize,
    /// The beginnings of the last few lines that were right.
    pub before: Vec<String>,
}

const LINES_BEFORE: usize = 2;
/// The characters of a long line that are kept before a difference, and from it on.
const LEAD: usize = 30;
const TAIL: usize = 60;

impl Difference {
    /// White space at the end of a line or of a text does not count. With a `tolerance`, decimals
    /// may differ by that much, or by that part of the answer's.
    pub fn find(answer: &[u8], output: &[u8], tolerance: Option<f64>) -> Option<Self> {
        let (mut expected, mut printed) = (lines(answer), lines(output));
        let (mut before, mut line) = (VecDeque::new(), 0);
        loop {
            line += 1;
            let (expected, printed) = (expected.next(), printed.next());
            let places = match (expected, printed) {
                (None, None) => return None,
                (Some(expected), Some(printed)) => mismatch(expected, printed, tolerance),
                _ => Some((0, 0)),
            };
            let Some((in_expected, in_printed)) = places else {
                before.extend(printed);
                before.drain(..before.len().saturating_sub(LINES_BEFORE));
                continue;
            };
            let right = String::from_utf8_lossy(&printed.unwrap_or_default()[..in_printed]);
            let (expected, expected_at) = expected.map(|it| excerpt(it, in_expected)).unzip();
            let (printed, printed_at) = printed.map(|it| excerpt(it, in_printed)).unzip();
            return Some(Self {
                line,
                column: right.chars().count() + 1,
                expected,
                printed,
                expected_at: expected_at.unwrap_or(0),
                printed_at: printed_at.unwrap_or(0),
                before: before.into_iter().map(|line| excerpt(line, 0).0).collect(),
            });
        }
    }

    /// `text` with its tabs shown, as they are often the very difference.
    pub fn visible(text: &str) -> String {
        text.replace('\t', "→")
    }

    /// What is wrong, as a clause.
    pub fn summary(&self) -> String {
        match (&self.expected, &self.printed, self.line) {
            (_, None, 1) => "it printed nothing".to_owned(),
            (_, None, line) => format!("the output ends before line {line}"),
            (None, _, line) => format!("line {line} is one too many"),
            (_, _, line) => format!("line {line} differs at column {}", self.column),
        }
    }
}

pub fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    let tolerance = text.trim().parse::<f64>().ok();
    tolerance.filter(|it| it.is_finite() && *it >= 0.0).ok_or("give a number such as 1e-6")
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n');
    let lines = lines.map(|line| line.trim_suffix(b"\r\n"));
    lines.flat_map(|line| line.split(|&byte| byte == b'\r')).map(<[u8]>::trim_ascii_end)
}

/// The byte of each line at which they first differ.
fn mismatch(expected: &[u8], printed: &[u8], tolerance: Option<f64>) -> Option<(usize, usize)> {
    if expected == printed {
        return None;
    }
    let (mut at, mut words) = ((0, 0), [expected, printed].map(|it| it.split(|&b| b == b' ')));
    loop {
        match (words[0].next(), words[1].next()) {
            (None, None) => return None,
            (Some(a), Some(b)) if a == b || tolerance.is_some_and(|by| is_close(a, b, by)) => {
                at = (at.0 + a.len() + 1, at.1 + b.len() + 1);
            }
            (Some(a), Some(b)) => {
                let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
                // Not within a character.
                let whole = a[..same].utf8_chunks().last().map_or(0, |last| last.invalid().len());
                return Some((at.0 + same - whole, at.1 + same - whole));
            }
            _ => return Some((at.0 - 1, at.1 - 1)),
        }
    }
}

/// Two whole numbers are never close: a count that is off by one is wrong however large it is.
fn is_close(expected: &[u8], printed: &[u8], tolerance: f64) -> bool {
    let is_whole = |word: &[u8]| word.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'));
    let number = |word| str::from_utf8(word).ok()?.parse::<f64>().ok().filter(|it| it.is_finite());
    !(is_whole(expected) && is_whole(printed))
        && number(expected).zip(number(printed)).is_some_and(|(expected, printed)| {
            // Decimals that differ by exactly the tolerance may be a little further apart in binary.
            (expected - printed).abs() <= (tolerance + 4.0 * f64::EPSILON) * expected.abs().max(1.0)
        })
}

/// The part of `line` around its byte `at`, and where that byte is in the part.
fn excerpt(line: &[u8], at: usize) -> (String, usize) {
    let [head, tail] = [&line[..at], &line[at..]].map(String::from_utf8_lossy);
    let mut text = match head.char_indices().nth_back(LEAD - 1).filter(|(start, _)| *start > 0) {
        Some((start, _)) => format!("…{}", &head[start..]),
        None => head.into_owned(),
    };
    let at = text.len();
    match tail.char_indices().nth(TAIL) {
        Some((end, _)) => text.extend([&tail[..end], "…"]),
        None => text.push_str(&tail),
    }
    (text, at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(answer: &str, output: &str, tolerance: Option<f64>) -> Option<(usize, usize)> {
        Difference::find(answer.as_bytes(), output.as_bytes(), tolerance)
            .map(|found| (found.line, found.column))
    }

    #[test]
    fn only_white_space_at_ends_is_forgiven() {
        assert_eq!(place("1 2\n\n3\n", "1 2 \t\r\n \r\n3\n\n \n", None), None);
        assert_eq!(place("1 \r\r2\r\n3\r", "1\n\n2\n3", None), None);
        assert_eq!(place("\n", "", None), None);
        assert_eq!(place("1 2", "1  2", None), Some((1, 3)));
        assert_eq!(place("1 2", "1", None), Some((1, 2)));
        assert_eq!(place("1", " 1", None), Some((1, 1)));
        assert_eq!(place("1\n2", "1\n\n2", None), Some((2, 1)));
        assert_eq!(place("yes", "Yes", None), Some((1, 1)));
        assert_eq!(place("1.0", "1.00", None), Some((1, 4)));
        assert_eq!(place("né à", "né é", None), Some((1, 4)));
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_spares_whole_numbers() {
        let close = |answer, output| place(answer, output, Some(1e-3)).is_none();
        assert!(close("x 0.5 y", "x 0.5009 y") && close("0.5", "0.501") && close("0.0", "-0.0"));
        assert!(close("5000.0", "5004") && close("2", "2.0001") && close("10000000", "1.0E7"));
        assert!(!close("0.5", "0.5011") && !close("5000.0", "5006") && !close("5000", "5001"));
        assert!(!close("1.0", "NaN") && !close("Infinity", "1e999") && !close("1.0", "1.0 2"));
        assert_eq!(place("1.0 2.0", "1.00001 2.5", Some(1e-3)), Some((1, 11)));
    }

    #[test]
    fn a_difference_far_into_a_long_text_is_shown_with_what_is_around_it() {
        let text = |word| format!("a\nb\nc\n{}{word}{}", "é".repeat(500), "z".repeat(500));
        let found = Difference::find(text("1").as_bytes(), text("2").as_bytes(), None).unwrap();
        assert_eq!(
            (found.line, found.column, &found.before[..]),
            (4, 501, &["b", "c"].map(String::from)[..])
        );
        let printed = found.printed.unwrap();
        assert_eq!(printed, format!("…{}2{}…", "é".repeat(30), "z".repeat(59)));
        assert!(printed[found.printed_at..].starts_with('2'));
    }

    #[test]
    fn a_text_that_ends_early_is_said_to() {
        let summary = |answer: &str, output: &str| {
            Difference::find(answer.as_bytes(), output.as_bytes(), None).unwrap().summary()
        };
        assert_eq!(summary("1", " \n"), "it printed nothing");
        assert_eq!(summary("1\n2", "1\n"), "the output ends before line 2");
        assert_eq!(summary("1", "1\n2"), "line 2 is one too many");
    }
}
