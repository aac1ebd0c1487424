//! Measures contrast, and changes a colour as little as it takes to make it readable.

use anstyle::RgbColor;
use ratatui::style::Color;

use super::ColorDepth;
use super::depth::{SIXTEEN, is_grey, rgb};

/// WCAG's least ratios for ordinary text and for large text.
pub const CLEAR: f32 = 4.5;
pub const LEGIBLE: f32 = 3.0;

const BLACK: Color = Color::Rgb(0, 0, 0);
const WHITE: Color = Color::Rgb(255, 255, 255);

/// WCAG's contrast ratio, from 1 to 21. The terminal's default colours are taken on trust.
pub fn contrast(a: Color, b: Color) -> f32 {
    let (Some(a), Some(b)) = (rgb(a).map(luminance), rgb(b).map(luminance)) else { return 21.0 };
    (a.max(b) + 0.05) / (a.min(b) + 0.05)
}

fn luminance(RgbColor(r, g, b): RgbColor) -> f32 {
    let linear = |channel: u8| match f32::from(channel) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    };
    0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b)
}

/// White or black, whichever stands out more on `background`.
pub fn opposite(background: Color) -> Color {
    if contrast(background, WHITE) >= contrast(background, BLACK) { WHITE } else { BLACK }
}

/// `from`, moved `share` of the way to `to`.
pub fn mix(from: Color, to: Color, share: f32) -> Color {
    let (Some(a), Some(b)) = (rgb(from), rgb(to)) else { return from };
    let channel = |a, b| (f32::from(a) * (1.0 - share) + f32::from(b) * share).round() as u8;
    Color::Rgb(channel(a.0, b.0), channel(a.1, b.1), channel(a.2, b.2))
}

/// The first colour on the way from `from` to `to` that is `good` at this depth; else `to`.
pub fn nudge(from: Color, to: Color, depth: ColorDepth, good: impl Fn(Color) -> bool) -> Color {
    let mut steps = (0..20u8).map(|step| depth.fit(mix(from, to, f32::from(step) / 20.0)));
    steps.find(|&color| good(color)).unwrap_or(depth.fit(to))
}

/// The one of the terminal's sixteen that is nearest in hue, among those legible on `background`.
/// The nearest in the usual sense would turn every soft colour grey.
pub fn nearest_hue(color: Color, background: Color) -> Color {
    let hue = |color| {
        let rgb = rgb(color).unwrap_or(RgbColor(0, 0, 0));
        let channels = [rgb.0, rgb.1, rgb.2].map(i32::from);
        let (low, high) = channels.iter().fold((255, 0), |(lo, hi), &c| (c.min(lo), c.max(hi)));
        let is_grey = is_grey(rgb);
        (is_grey, channels.map(|c| if is_grey { c } else { (c - low) * 255 / (high - low) }))
    };
    let (is_grey, wanted) = hue(color);
    let distance = |&other: &Color| {
        let (other_is_grey, channels) = hue(other);
        let squares = wanted.iter().zip(channels).map(|(a, b)| (a - b).pow(2));
        (other_is_grey != is_grey, squares.sum::<i32>(), -(contrast(other, background) as i32))
    };
    let legible = SIXTEEN.into_iter().filter(|&other| contrast(other, background) >= LEGIBLE);
    legible.min_by_key(distance).unwrap_or(Color::Reset)
}
