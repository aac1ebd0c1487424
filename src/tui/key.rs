//! A key with its modifiers, and its name in the help and in `config.toml`.

use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

const MODIFIERS: [(&str, KeyModifiers); 3] =
    [("Ctrl", KeyModifiers::CONTROL), ("Alt", KeyModifiers::ALT), ("Shift", KeyModifiers::SHIFT)];

const NAMES: [(&str, KeyCode); 15] = [
    ("Enter", KeyCode::Enter),
    ("Tab", KeyCode::Tab),
    ("Esc", KeyCode::Esc),
    ("Space", KeyCode::Char(' ')),
    ("Backspace", KeyCode::Backspace),
    ("Delete", KeyCode::Delete),
    ("Insert", KeyCode::Insert),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("PageUp", KeyCode::PageUp),
    ("PageDown", KeyCode::PageDown),
    ("Up", KeyCode::Up),
    ("Down", KeyCode::Down),
    ("Left", KeyCode::Left),
    ("Right", KeyCode::Right),
];

impl Key {
    /// Letters held with Ctrl or Alt have no case, so that Caps Lock changes no shortcut.
    pub fn new(code: KeyCode, modifiers: KeyModifiers) -> Self {
        let code = match code {
            KeyCode::Char(c) if !modifiers.is_empty() => KeyCode::Char(c.to_ascii_uppercase()),
            _ => code,
        };
        Self { code, modifiers }
    }

    /// The character that the key types, if it types one.
    pub fn typed(self) -> Option<char> {
        self.code.as_char().filter(|_| self.modifiers.is_empty())
    }

    /// The same key without Shift, if that is held.
    pub fn unshifted(self) -> Option<Self> {
        let held = self.modifiers.contains(KeyModifiers::SHIFT);
        held.then(|| Self::new(self.code, self.modifiers - KeyModifiers::SHIFT))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, _) in MODIFIERS.iter().filter(|(_, flag)| self.modifiers.contains(*flag)) {
            write!(f, "{name}+")?;
        }
        match NAMES.iter().find(|(_, code)| *code == self.code) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "{}", self.code),
        }
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        fn named<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
            table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|entry| entry.1)
        }
        let (mut modifiers, mut rest) = (KeyModifiers::NONE, text);
        while let Some((word, after)) = rest.split_once(['+', '-'])
            && let Some(flag) = named(&MODIFIERS, word)
        {
            (modifiers, rest) = (modifiers | flag, after);
        }
        let function =
            || rest.strip_prefix(['F', 'f'])?.parse().ok().filter(|n| (1..=12).contains(n));
        let code = named(&NAMES, rest)
            .or_else(|| function().map(KeyCode::F))
            .or_else(|| rest.parse().ok().map(KeyCode::Char))
            .ok_or_else(|| {
                format!("\"{text}\" is not a key; write it like \"Ctrl+T\" or \"F5\"")
            })?;
        Ok(Self::new(code, modifiers))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_loosely_and_written_one_way() {
        let name = |text: &str| text.parse::<Key>().map(|key| key.to_string()).ok();
        assert_eq!(name("ctrl-s").as_deref(), Some("Ctrl+S"));
        assert_eq!(name("shift+CTRL+pageup").as_deref(), Some("Ctrl+Shift+PageUp"));
        assert_eq!(name("Alt+-").as_deref(), Some("Alt+-"));
        assert_eq!(name("f12").as_deref(), Some("F12"));
        assert_eq!([name("F13"), name("Ctrl+"), name("Hyper+A")], [None, None, None]);
    }
}
