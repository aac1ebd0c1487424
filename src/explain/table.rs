//! Reads `explanations.toml`, and finds the first of its rules that fits some facts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// What is known of an error, by name.
pub type Facts = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    arguments: BTreeMap<String, String>,
    error: Vec<Rule>,
    exception: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    say: String,
    #[serde(flatten)]
    patterns: BTreeMap<String, String>,
}

const SOURCE: &str = include_str!("explanations.toml");
/// The most characters of one fact that an explanation quotes.
const LONGEST_FACT: usize = 60;

/// A test makes sure that it parses.
pub static TABLE: LazyLock<Table> = LazyLock::new(|| toml::from_str(SOURCE).unwrap_or_default());

impl Table {
    pub fn explain_error(&self, facts: &Facts) -> Option<String> {
        self.error.iter().find_map(|rule| rule.apply(facts))
    }

    pub fn explain_exception(&self, facts: &Facts) -> Option<String> {
        self.exception.iter().find_map(|rule| rule.apply(facts))
    }

    /// The arguments of a message with this `code`, by their names. `numbered` has them by index.
    pub fn named_arguments(&self, code: &str, numbered: &Facts) -> Facts {
        let (mut facts, mut messages) = (Facts::new(), vec![(String::new(), code)]);
        while let Some((prefix, code)) = messages.pop() {
            let code = short_code(code);
            let names =
                self.arguments.iter().find(|(pattern, _)| captures(pattern, code).is_some());
            for (index, name) in names.iter().flat_map(|(_, names)| names.split(' ').enumerate()) {
                let key = format!("{prefix}{index}");
                if let Some(argument) = numbered.get(&key) {
                    facts.insert(name.to_owned(), short_code(argument).to_owned());
                    messages.push((key + ".", argument));
                }
            }
        }
        facts
    }
}

/// A key of javac's without the start that they all share.
pub fn short_code(code: &str) -> &str {
    code.trim_prefix("compiler.")
}

/// A class's name without its package and the classes around it.
pub fn simple_name(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}

impl Rule {
    fn apply(&self, facts: &Facts) -> Option<String> {
        let mut captured = Vec::new();
        for (name, pattern) in &self.patterns {
            captured.extend(captures(pattern, facts.get(name)?)?);
        }
        let fact = |name: &str| {
            let own = captured.iter().find(|(own, _)| *own == name).map(|(_, text)| *text);
            own.or(facts.get(name).map(String::as_str)).filter(|text| !text.is_empty())
        };
        let mut said = String::new();
        for (words, slot) in pieces(&self.say) {
            said += words;
            said += &match slot {
                None => continue,
                Some("last") => fact("length")?.parse::<u64>().ok()?.checked_sub(1)?.to_string(),
                Some(name) => match name.strip_prefix("simple_") {
                    Some(class) => shortened(simple_name(fact(class)?)),
                    None => shortened(fact(name)?),
                },
            };
        }
        Some(said)
    }
}

/// One line of limited length.
fn shortened(fact: &str) -> String {
    let mut line =
        fact.split('\n').next().unwrap_or(fact).chars().take(LONGEST_FACT).collect::<String>();
    line.extend((line.len() < fact.len()).then_some('…'));
    line
}

/// Splits a template into words, each with the name of the `$slot` after them. The last has none.
fn pieces(template: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut rest = Some(template);
    std::iter::from_fn(move || {
        let Some((words, after)) = rest?.split_once('$') else { return Some((rest.take()?, None)) };
        let end = after.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(after.len());
        rest = Some(&after[end..]);
        Some((words, Some(&after[..end])))
    })
}

/// What the slots stand for in the first alternative of `pattern` that matches all of `text`.
fn captures<'a>(pattern: &'a str, text: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    pattern.split(" | ").find_map(|alternative| {
        let (mut rest, mut open, mut captured) = (text, None, Vec::new());
        for (words, slot) in pieces(alternative) {
            let at = match (open, slot) {
                (None, _) => rest.starts_with(words).then_some(0)?,
                (Some(_), Some(_)) => rest.find(words)?,
                (Some(_), None) => rest.strip_suffix(words)?.len(),
            };
            captured.extend(open.map(|name| (name, &rest[..at])));
            (rest, open) = (&rest[at + words.len()..], slot);
        }
        rest.is_empty().then_some(captured)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_parses_and_every_rule_has_a_condition_and_whole_sentences() {
        let table: Table = toml::from_str(SOURCE).unwrap();
        for Rule { say, patterns } in table.error.iter().chain(&table.exception) {
            assert!(!patterns.is_empty() && say.ends_with(['.', '?']), "{say}");
            assert!(!say.contains('\n') && say.matches('`').count() % 2 == 0, "{say}");
        }
    }

    #[test]
    fn a_pattern_matches_the_whole_text() {
        let pattern = "Index $index of $length. | none$_";
        assert_eq!(captures(pattern, "Index 5 of 3."), Some(vec![("index", "5"), ("length", "3")]));
        assert_eq!(captures(pattern, "none at all"), Some(vec![("_", " at all")]));
        assert_eq!(captures(pattern, "Index 5 of 3"), None);
        assert_eq!(captures("err.expected", "err.expected2"), None);
    }
}
