//! Every theme is readable at every depth.

use proptest::prelude::*;
use ratatui::style::{Color, Modifier};

use super::contrast::{CLEAR, LEGIBLE, contrast};
use super::depth::SIXTEEN;
use super::*;
use crate::editor::seeded;
use ColorDepth::{Ansi16, Ansi256, True};

fn load(name: &str, depth: ColorDepth) -> Theme {
    Theme::load_from(None, name, depth).unwrap()
}

fn pens(theme: &Theme) -> Vec<Style> {
    let ui = &theme.ui;
    let pens = [ui.text, ui.dim, ui.accent, ui.gutter, ui.error, ui.warning, ui.success];
    pens.into_iter().chain(theme.syntax).map(|pen| Style { bg: None, ..pen }).collect()
}

/// The lowest contrast of any pen on any of `grounds`.
fn worst(theme: &Theme, grounds: &[Style]) -> f32 {
    let on = |ground| pens(theme).into_iter().map(move |p| theme.ui.text.patch(p).patch(ground));
    let styles = grounds.iter().flat_map(|&ground| on(Style { fg: None, ..ground }));
    styles.map(|style| contrast(style.fg.unwrap(), style.bg.unwrap())).fold(21.0, f32::min)
}

fn worst_anywhere(theme: &Theme) -> f32 {
    let ui = &theme.ui;
    worst(theme, &[ui.text, ui.bar, ui.popup, ui.current_line, ui.selection, ui.found])
}

#[test]
fn contrast_is_wcags() {
    assert!((contrast(Color::Rgb(0x76, 0x76, 0x76), Color::White) - 4.54).abs() < 0.01);
}

#[test]
fn built_in_themes_are_readable() {
    for (name, least) in
        [("dark", CLEAR), ("light", CLEAR), ("color-blind", CLEAR), ("high-contrast", 7.0)]
    {
        for (depth, least) in [(True, least), (Ansi256, least), (Ansi16, LEGIBLE)] {
            let theme = load(name, depth);
            assert!(worst(&theme, &[theme.ui.text]) >= least, "{name} {depth:?}");
            assert!(worst_anywhere(&theme) >= LEGIBLE, "{name} {depth:?}");
            assert_ne!(theme.ui.text.patch(theme.ui.selection), theme.ui.text);
            let [keyword, string] = [Syntax::Keyword, Syntax::String].map(|s| theme.syntax(s).fg);
            assert!(
                keyword != string && theme.ui.error.fg != theme.ui.success.fg,
                "{name} {depth:?}"
            );
        }
    }
}

#[test]
fn a_theme_uses_only_the_colors_that_the_terminal_has() {
    let colors = |name, depth| {
        let theme = load(name, depth);
        let ui = &theme.ui;
        let rest = [ui.text, ui.bar, ui.popup, ui.border, ui.current_line, ui.selection, ui.found];
        pens(&theme).into_iter().chain(rest).flat_map(|style| [style.fg, style.bg]).flatten()
    };
    let is_basic = |color| color == Color::Reset || SIXTEEN.contains(&color);
    assert!(colors("terminal", True).all(is_basic));
    for (name, _) in BUILT_IN {
        assert!(colors(name, Ansi256).all(|color| !matches!(color, Color::Rgb(..))));
        assert!(colors(name, Ansi16).all(is_basic));
        assert!(colors(name, ColorDepth::None).all(|color| color == Color::Reset));
        let selection = load(name, ColorDepth::None).ui.selection;
        assert!(selection.add_modifier.contains(Modifier::REVERSED));
    }
}

#[test]
fn each_kind_of_syntax_has_its_own_style() {
    assert!(Syntax::SCOPES.iter().enumerate().all(|(index, scope)| scope.0 as usize == index));
    let comment = Style::new().fg(Color::Rgb(0x92, 0x9b, 0xb0)).italic();
    assert_eq!(Theme::fallback(True).syntax(Syntax::Comment), comment);
}

#[test]
fn users_add_themes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.tmTheme"), BUILT_IN[1].1).unwrap();
    std::fs::write(folder.path().join("torn.tmTheme"), &BUILT_IN[1].1[..200]).unwrap();
    let from_folder = |name| Theme::load_from(Some(folder.path()), name, True);
    assert_eq!(from_folder("mine").unwrap().ui, load("light", True).ui);
    assert!(from_folder("torn").unwrap_err().contains("torn.tmTheme is not a theme"));
    assert!(from_folder("other").unwrap_err().ends_with("terminal, mine, torn"));
}

proptest! {
    #![proptest_config(seeded(60))]
    #[test]
    fn any_theme_is_made_legible(colors: [Option<(u8, u8, u8)>; 5]) {
        let [background, foreground, selection, line_highlight, accent] =
            colors.map(|color| color.map(|(r, g, b)| tm::Color { r, g, b, a: 255 }));
        let settings = tm::ThemeSettings {
            background, foreground, selection, line_highlight, accent, ..Default::default()
        };
        let theme = tm::Theme { settings, ..Default::default() };
        for depth in [True, Ansi256, Ansi16] {
            prop_assert!(worst_anywhere(&Theme::new("", &theme, depth)) >= LEGIBLE, "{:?}", depth);
        }
    }
}
