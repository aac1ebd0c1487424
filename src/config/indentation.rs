//! How the editor indents.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Indentation {
    /// For a file that has no indentation of its own to follow.
    pub indent: Option<Indent>,
    pub tab_width: usize,
    /// Whether brackets and quotes close themselves.
    pub auto_close: bool,
}

impl Default for Indentation {
    fn default() -> Self {
        Self { indent: None, tab_width: 4, auto_close: true }
    }
}

/// One level of indentation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indent {
    Tabs,
    Spaces(usize),
}

impl fmt::Display for Indent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tabs => write!(f, "tabs"),
            Self::Spaces(1) => write!(f, "1 space"),
            Self::Spaces(count) => write!(f, "{count} spaces"),
        }
    }
}
