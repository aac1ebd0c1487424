//! Derives the styles of the whole interface from any `.tmTheme`.

use ratatui::style::{Color, Modifier, Style};
use syntect::highlighting::{self as tm, FontStyle};
use syntect::parsing::Scope;

use super::ColorDepth;
use super::contrast::{CLEAR, LEGIBLE, contrast, mix, nearest_hue, nudge, opposite};
use crate::editor::Syntax;

/// `text`, `bar` and `popup` are bases. The others are patched over any of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    pub text: Style,
    /// The status line.
    pub bar: Style,
    pub popup: Style,
    pub dim: Style,
    /// The focused border, titles, keys and links.
    pub accent: Style,
    pub border: Style,
    pub gutter: Style,
    pub error: Style,
    pub warning: Style,
    pub success: Style,
    pub current_line: Style,
    /// Selected text, and the chosen row of a list.
    pub selection: Style,
    /// A match of a search.
    pub found: Style,
    pub bracket: Style,
}

/// Turns one theme's colours into styles for one terminal.
pub struct Painter<'a> {
    settings: &'a tm::ThemeSettings,
    scopes: tm::Highlighter<'a>,
    depth: ColorDepth,
    /// The theme's own colours for these.
    paper: Color,
    ink: Color,
    /// Absent where there are too few colours for shades, or the background is unknown.
    shades: Option<Shades>,
}

/// Every background that text is drawn on, fitted to the depth.
#[derive(Clone, Copy)]
struct Shades {
    paper: Color,
    current_line: Color,
    panel: Color,
    selection: Color,
    found: Color,
}

/// A theme's colour over `paper`. As in bat's themes, an alpha of 0 makes the red channel the
/// number of a terminal colour, and an alpha of 1 means the terminal's default.
fn color(tm::Color { r, g, b, a }: tm::Color, paper: Color) -> Color {
    match a {
        0 => Color::Indexed(r),
        1 => Color::Reset,
        _ if a == 255 || paper == Color::Reset => Color::Rgb(r, g, b),
        _ => mix(paper, Color::Rgb(r, g, b), f32::from(a) / 255.0),
    }
}

impl<'a> Painter<'a> {
    pub fn new(theme: &'a tm::Theme, depth: ColorDepth) -> Self {
        let settings = &theme.settings;
        let paper = color(settings.background.unwrap_or(tm::Color::WHITE), Color::Reset);
        let plain_ink = if paper == Color::Reset { paper } else { opposite(paper) };
        let ink = settings.foreground.map_or(plain_ink, |ink| color(ink, paper));
        let scopes = tm::Highlighter::new(theme);
        let mut painter = Self { settings, scopes, depth, paper, ink, shades: None };
        if matches!((depth, paper), (ColorDepth::True | ColorDepth::Ansi256, Color::Rgb(..))) {
            painter.shades = Some(painter.shades());
        }
        painter
    }

    fn shades(&self) -> Shades {
        let (paper, far) = (self.depth.fit(self.paper), opposite(self.paper));
        // A shade must differ from the paper, and yet leave room for text to stand out on it.
        let shade = |given: Option<tm::Color>, tint, share| {
            let given = given.map(|c| color(c, self.paper)).filter(|c| matches!(c, Color::Rgb(..)));
            let wanted = given.unwrap_or(mix(self.paper, tint, share));
            let apart = nudge(wanted, far, self.depth, |shade| contrast(shade, paper) > 1.05);
            nudge(apart, opposite(far), self.depth, |shade| contrast(shade, far) >= 6.5)
        };
        Shades {
            paper,
            current_line: shade(self.settings.line_highlight, far, 0.05),
            panel: shade(None, far, 0.07),
            selection: shade(self.settings.selection, far, 0.2),
            found: shade(self.settings.find_highlight, Color::Rgb(255, 200, 0), 0.35),
        }
    }

    fn background(&self) -> Color {
        match (self.depth, self.paper) {
            (ColorDepth::Ansi16, Color::Rgb(..)) => self.depth.fit(opposite(opposite(self.paper))),
            _ => self.depth.fit(self.paper),
        }
    }

    /// Text as near to `color` as it can be with a contrast of at least `least`.
    fn pen(&self, color: Color, least: f32) -> Style {
        Style::new().fg(match (self.shades, self.depth, color) {
            (Some(shades), _, Color::Rgb(..)) => {
                nudge(color, opposite(self.paper), self.depth, |color| {
                    let on = |shades: &[Color], least| {
                        shades.iter().all(|&shade| contrast(color, shade) >= least)
                    };
                    on(&[shades.paper, shades.current_line, shades.panel], least)
                        && on(&[shades.selection, shades.found], LEGIBLE)
                })
            }
            (_, ColorDepth::Ansi16, Color::Rgb(..)) => nearest_hue(color, self.background()),
            _ => self.depth.fit(color),
        })
    }

    fn scope(&self, name: &str) -> (Option<Color>, FontStyle) {
        let stack: Vec<_> = ["source.java", name].into_iter().flat_map(Scope::new).collect();
        let style = self.scopes.style_mod_for_stack(&stack);
        (style.foreground.map(|c| color(c, self.paper)), style.font_style.unwrap_or_default())
    }

    pub fn syntax(&self, (syntax, scope): (Syntax, &str)) -> Style {
        let (color, font) = self.scope(scope);
        let mut style = self.pen(color.unwrap_or(self.ink), LEGIBLE);
        for (flag, modifier) in [
            (FontStyle::BOLD, Modifier::BOLD),
            (FontStyle::ITALIC, Modifier::ITALIC),
            (FontStyle::UNDERLINE, Modifier::UNDERLINED),
        ] {
            style.add_modifier.set(modifier, font.contains(flag));
        }
        match (self.depth, syntax) {
            (ColorDepth::None, Syntax::Keyword | Syntax::Modifier) => style.bold(),
            _ => style,
        }
    }

    pub fn palette(&self) -> Palette {
        let setting = |given: Option<tm::Color>| given.map(|given| color(given, self.paper));
        let message = |scope, usual| self.pen(self.scope(scope).0.unwrap_or(usual), CLEAR);
        let accent = setting(self.settings.accent).or(self.scope("keyword").0);
        let text = self.pen(self.ink, CLEAR).bg(self.background());
        let faint = Style::new().dim();
        let unshaded = Palette {
            text,
            bar: if self.depth == ColorDepth::None { text.reversed() } else { text },
            popup: text,
            dim: faint,
            accent: self.pen(accent.unwrap_or(self.ink), CLEAR).bold(),
            border: faint,
            gutter: faint,
            error: message("message.error", Color::Rgb(230, 70, 70)).bold(),
            warning: message("message.warning", Color::Rgb(220, 160, 30)),
            success: message("message.success", Color::Rgb(70, 170, 90)),
            current_line: Style::new(),
            selection: text.reversed(),
            found: Style::new().bold().underlined(),
            bracket: Style::new().bold().underlined(),
        };
        let Some(shades) = self.shades else { return unshaded };
        let faded = |share| mix(self.ink, self.paper, share);
        Palette {
            bar: text.bg(shades.panel),
            popup: text.bg(shades.panel),
            dim: self.pen(faded(0.4), CLEAR),
            border: Style::new().fg(self.depth.fit(faded(0.6))),
            gutter: self
                .pen(setting(self.settings.gutter_foreground).unwrap_or(faded(0.5)), LEGIBLE),
            current_line: Style::new().bg(shades.current_line),
            selection: Style::new().bg(shades.selection),
            found: unshaded.found.bg(shades.found),
            bracket: unshaded.accent.bg(shades.selection),
            ..unshaded
        }
    }
}
