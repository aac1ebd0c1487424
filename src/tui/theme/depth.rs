//! How many colours a terminal has, and the nearest of them to any colour.

use anstyle::{Ansi256Color, RgbColor};
use anstyle_lossy::palette::Palette;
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

/// What xterm shows for them. Its yellow and green are as pale as any terminal's.
#[rustfmt::skip]
const XTERM: Palette = Palette([
    RgbColor(0, 0, 0), RgbColor(205, 0, 0), RgbColor(0, 205, 0), RgbColor(205, 205, 0),
    RgbColor(0, 0, 238), RgbColor(205, 0, 205), RgbColor(0, 205, 205), RgbColor(229, 229, 229),
    RgbColor(127, 127, 127), RgbColor(255, 0, 0), RgbColor(0, 255, 0), RgbColor(255, 255, 0),
    RgbColor(92, 92, 255), RgbColor(255, 0, 255), RgbColor(0, 255, 255), RgbColor(255, 255, 255),
]);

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
            (Self::Ansi256, Color::Rgb(..), Some(rgb)) if is_grey(rgb) => {
                Color::Indexed(anstyle_lossy::rgb_to_xterm(rgb).0)
            }
            // Given the choice, the library takes a grey for most dark colours.
            (Self::Ansi256, Color::Rgb(r, g, b), _) => {
                let level = |c: u8| if c < 48 { 0 } else { ((c - 35) / 40).max(1) };
                Color::Indexed(16 + 36 * level(r) + 6 * level(g) + level(b))
            }
            (Self::Ansi16, Color::Rgb(..) | Color::Indexed(_), Some(rgb)) => {
                let nearest = Ansi256Color::from_ansi(anstyle_lossy::rgb_to_ansi(rgb, XTERM));
                SIXTEEN[usize::from(nearest.0)]
            }
            _ => color,
        }
    }
}

pub fn is_grey(RgbColor(r, g, b): RgbColor) -> bool {
    r.max(g).max(b) - r.min(g).min(b) < 48
}

/// What a colour looks like, taking xterm's palette for the terminal's own sixteen.
/// There is no telling for the terminal's default.
pub fn rgb(color: Color) -> Option<RgbColor> {
    let index = match color {
        Color::Rgb(r, g, b) => return Some(RgbColor(r, g, b)),
        Color::Indexed(index) => index,
        named => SIXTEEN.iter().position(|&color| color == named)? as u8,
    };
    Some(anstyle_lossy::xterm_to_rgb(Ansi256Color(index), XTERM))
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
        assert_eq!(Ansi256.fit(Color::Rgb(0x1f, 0x6e, 0x2c)), Color::Indexed(22));
        assert_eq!(Ansi16.fit(Color::Indexed(231)), Color::White);
    }
}
