//! One check of an exercise: what it does with the student's code, and what has to come of it.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::cases::Case;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    name: Option<String>,
    /// Standard input.
    #[serde(default)]
    pub input: String,
    /// Java expressions that take the place of variables' first values.
    #[serde(default)]
    pub(super) given: BTreeMap<String, String>,
    /// Java statements, and an expression after them. With neither, `main` is called.
    pub(super) run: Option<String>,
    pub(super) value: Option<String>,
    output: Option<String>,
    /// The class of an exception.
    pub(super) throws: Option<String>,
}

impl Check {
    /// The author's name for it, or else what it does.
    pub fn name(&self) -> String {
        if let Some(name) = &self.name {
            return name.clone();
        }
        let code = self.run.iter().chain(&self.value).map(|code| code.replace("Main.", ""));
        let given = self.given.iter().map(|(name, value)| format!("{name} = {value}"));
        let input = Some(self.input.trim()).filter(|input| !input.is_empty());
        let input = input.map(|input| format!("input {}", input.replace('\n', " ↵ ")));
        let parts = [Vec::from_iter(code).join(" ")].into_iter().chain(given).chain(input);
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        if parts.is_empty() { "the output".into() } else { parts.join(", ").replace('\n', " ") }
    }

    /// Whether it looks at what the code returns or throws, rather than at what that prints.
    pub fn is_of_result(&self) -> bool {
        self.value.is_some() || self.throws.is_some()
    }

    /// What the harness has to print.
    pub(super) fn expected(&self) -> String {
        let thrown = self.throws.as_ref().map(|class| format!("a thrown {class}"));
        thrown.or(self.output.clone()).unwrap_or_default()
    }

    pub(super) fn mistake(&self) -> Option<&'static str> {
        match (&self.output, &self.throws) {
            (None, None) => Some("it needs an `output`, or `throws`"),
            (Some(_), Some(_)) => Some("it cannot have both `output` and `throws`"),
            _ => None,
        }
    }

    pub(super) fn case(&self, number: usize) -> Case {
        let is_ended = self.input.is_empty() || self.input.ends_with('\n');
        let input = format!("{}{}", self.input, if is_ended { "" } else { "\n" });
        Case {
            name: self.name(),
            input: input.into_bytes().into(),
            answer: self.expected().into_bytes().into(),
            arguments: vec![number.to_string()],
        }
    }
}
