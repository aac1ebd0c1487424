//! Finds a theme by its name, among the user's `.tmTheme` files and the built-in ones.

mod contrast;
mod depth;
mod palette;
#[cfg(test)]
mod tests;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use ratatui::style::Style;
use syntect::highlighting::{self as tm, ThemeSet};

pub use depth::{ColorDepth, SIXTEEN};
pub use palette::Palette;

use crate::config::Config;
use crate::editor::Syntax;
use crate::sys::folders;
use crate::text::printable;
use palette::Painter;

/// The first is the default.
const BUILT_IN: [(&str, &str); 5] = [
    (Theme::DEFAULT, include_str!("../../../themes/dark.tmTheme")),
    ("light", include_str!("../../../themes/light.tmTheme")),
    ("high-contrast", include_str!("../../../themes/high-contrast.tmTheme")),
    ("color-blind", include_str!("../../../themes/color-blind.tmTheme")),
    ("terminal", include_str!("../../../themes/terminal.tmTheme")),
];

/// A theme's styles for a terminal of one depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Theme {
    pub name: String,
    pub ui: Palette,
    syntax: [Style; Syntax::SCOPES.len()],
}

impl Theme {
    pub const DEFAULT: &str = "dark";

    /// The built-in themes, then the user's.
    pub fn names() -> Vec<String> {
        names(user_folder().as_deref())
    }

    pub fn load(name: &str, depth: ColorDepth) -> Result<Self, String> {
        Self::load_from(user_folder().as_deref(), name, depth).map_err(|error| printable(&error))
    }

    /// One that is `named` on the command line must load. The config's may give way to another.
    pub fn choose(
        named: Option<&str>,
        config: &Config,
        depth: ColorDepth,
        mistakes: &mut Vec<String>,
    ) -> anyhow::Result<Self> {
        if let Some(name) = named {
            return Self::load(name, depth).map_err(anyhow::Error::msg);
        }
        let load = |name| Self::load(name, depth).map_err(|why| mistakes.push(why)).ok();
        Ok(config.theme.as_deref().and_then(load).unwrap_or_else(|| Self::fallback(depth)))
    }

    fn fallback(depth: ColorDepth) -> Self {
        Self::new(Self::DEFAULT, &built_in(Self::DEFAULT).unwrap_or_default(), depth)
    }

    /// A colour and a font, to be patched over a base.
    pub fn syntax(&self, syntax: Syntax) -> Style {
        self.syntax[syntax as usize]
    }

    fn load_from(folder: Option<&Path>, name: &str, depth: ColorDepth) -> Result<Self, String> {
        if let Some(theme) = built_in(name) {
            return Ok(Self::new(name, &theme, depth));
        }
        let Some((_, file)) = user_themes(folder).into_iter().find(|theme| theme.0 == name) else {
            return Err(format!("there is no theme {name:?}; try {}", names(folder).join(", ")));
        };
        let theme = ThemeSet::get_theme(&file);
        let theme = theme.map_err(|error| format!("{} is not a theme: {error}", file.display()))?;
        Ok(Self::new(name, &theme, depth))
    }

    fn new(name: &str, theme: &tm::Theme, depth: ColorDepth) -> Self {
        let painter = Painter::new(theme, depth);
        let syntax = Syntax::SCOPES.map(|scope| painter.syntax(scope));
        Self { name: name.into(), ui: painter.palette(), syntax }
    }
}

fn built_in(name: &str) -> Option<tm::Theme> {
    let (_, text) = BUILT_IN.iter().find(|theme| theme.0 == name)?;
    ThemeSet::load_from_reader(&mut Cursor::new(text)).ok()
}

fn user_folder() -> Option<PathBuf> {
    folders::config().map(|config| config.join("themes"))
}

fn user_themes(folder: Option<&Path>) -> Vec<(String, PathBuf)> {
    let files = folder.and_then(|folder| ThemeSet::discover_theme_paths(folder).ok());
    let named = |file: PathBuf| Some((file.file_stem()?.to_str()?.to_owned(), file));
    files.into_iter().flatten().filter_map(named).collect()
}

fn names(folder: Option<&Path>) -> Vec<String> {
    let built_in = BUILT_IN.map(|theme| theme.0.to_owned());
    let own = user_themes(folder).into_iter().map(|theme| theme.0);
    built_in.iter().cloned().chain(own.filter(|name| !built_in.contains(name))).collect()
}
