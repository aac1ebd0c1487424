//! What kind of news a piece of text is.

use ratatui::style::{Modifier, Style};

use super::theme::Palette;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Quiet,
    Accent,
    Success,
    Warning,
    Error,
}

/// Words of jlive's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub tone: Tone,
    pub text: String,
}

impl Tone {
    pub fn note(self, text: impl Into<String>) -> Note {
        Note { tone: self, text: text.into() }
    }

    pub fn style(self, palette: &Palette) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Quiet => palette.dim,
            Self::Accent => palette.accent,
            Self::Success => palette.success,
            Self::Warning => palette.warning,
            Self::Error => palette.error,
        }
    }

    /// The style of jlive's words beside the user's or the program's.
    pub fn aside(self, palette: &Palette) -> Style {
        self.style(palette).remove_modifier(Modifier::BOLD).add_modifier(Modifier::ITALIC)
    }

    /// Says the same as the colour, for those who do not see it.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Plain | Self::Quiet => "·",
            Self::Accent => "▸",
            Self::Success => "✓",
            Self::Warning => "!",
            Self::Error => "✗",
        }
    }
}

impl Note {
    /// One note for each of its lines.
    pub fn lines(&self) -> impl Iterator<Item = Note> {
        self.text.lines().map(|line| self.tone.note(line))
    }
}

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as u64), if number == 1 { "" } else { "s" })
}

/// "100,000".
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
