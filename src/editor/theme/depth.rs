//! How many colours a terminal has, and the nearest of them to any colour.

use anstyle::{Ansi256Color, RgbColor};
use anstyle_lossy::palette::VGA;
use ratatui::style::Color;

/// The terminal's own colours, by number.
pub const SIXTEEN: [Color; 16] = {
    use Color::*;
    [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        Gray,
        DarkGray,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        White,
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorDepth {
    True,
    Ansi256,
    Ansi16,
    None,
}

impl ColorDepth {
    pub fn from_env() -> Self {
        let read = |name| std::env::var(name).unwrap_or_default();
        Self::of(&read("NO_COLOR"), &read("COLORTERM"), &read("TERM"))
    }

    fn of(no_color: &str, colorterm: &str, term: &str) -> Self {
        let has = |words: &[&str]| words.iter().any(|word| term.contains(word));
        match colorterm {
            _ if !no_color.is_empty() || term == "dumb" => Self::None,
            "truecolor" | "24bit" => Self::True,
            // SSH passes on TERM but not COLORTERM.
            _ if has(&["direct", "kitty", "alacritty", "ghostty", "wezterm", "foot"]) => Self::True,
            _ if has(&["256"]) => Self::Ansi256,
            _ => Self::Ansi16,
        }
    }

    /// The nearest colour that a terminal of this depth can show.
    pub fn fit(self, color: Color) -> Color {
        match (self, color, rgb(color)) {
            (Self::None, ..) => Color::Reset,
            (_, Color::Indexed(index @ 0..16), _) => SIXTEEN[usize::from(index)],
            (Self::Ansi256, Color::Rgb(..), Some(rgb)) => {
                Color::Indexed(anstyle_lossy::rgb_to_xterm(rgb).0)
            }
            (Self::Ansi16, Color::Rgb(..) | Color::Indexed(_), Some(rgb)) => {
                let nearest = Ansi256Color::from_ansi(anstyle_lossy::rgb_to_ansi(rgb, VGA));
                SIXTEEN[usize::from(nearest.0)]
            }
            _ => color,
        }
    }
}

/// What a colour looks like, taking a common palette for the terminal's own sixteen.
/// There is no telling for the terminal's default.
pub fn rgb(color: Color) -> Option<RgbColor> {
    let index = match color {
        Color::Rgb(r, g, b) => return Some(RgbColor(r, g, b)),
        Color::Indexed(index) => index,
        named => SIXTEEN.iter().position(|&color| color == named)? as u8,
    };
    Some(anstyle_lossy::xterm_to_rgb(Ansi256Color(index), VGA))
}

#[cfg(test)]
mod tests {
    use super::ColorDepth::{self, Ansi16, Ansi256, None, True};
    use ratatui::style::Color;

    #[test]
    fn the_environment_gives_the_depth() {
        assert_eq!(ColorDepth::of("1", "truecolor", "xterm-256color"), None);
        assert_eq!(ColorDepth::of("", "truecolor", "xterm"), True);
        assert_eq!(ColorDepth::of("", "", "tmux-256color"), Ansi256);
        assert_eq!(ColorDepth::of("", "", "xterm"), Ansi16);
    }

    #[test]
    fn colors_are_fitted() {
        let red = Color::Rgb(175, 0, 0);
        let fitted = [True, Ansi256, Ansi16, None].map(|depth| depth.fit(red));
        assert_eq!(fitted, [red, Color::Indexed(124), Color::Red, Color::Reset]);
        assert_eq!(Ansi16.fit(Color::Indexed(231)), Color::White);
    }
}
