//! The bytes that take the terminal from one frame to the next.
//!
//! ratatui's backend resends both colours whenever either changes and writes the 16 basic colours
//! in their 256-colour form. This sends only what changed, in codes that every terminal has.

use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

use crate::tui::theme::SIXTEEN;

/// The SGR code that switches each attribute on.
pub const ATTRIBUTES: [(u16, Modifier); 7] = [
    (1, Modifier::BOLD),
    (2, Modifier::DIM),
    (3, Modifier::ITALIC),
    (4, Modifier::UNDERLINED),
    (7, Modifier::REVERSED),
    (8, Modifier::HIDDEN),
    (9, Modifier::CROSSED_OUT),
];

/// Remembers the terminal's pen and cursor between frames.
#[derive(Default)]
pub struct Encoder {
    pen: Option<(Color, Color, Modifier)>,
    /// Where the next character would go, if that is certain.
    at: Option<Position>,
    cursor_shown: Option<bool>,
}

impl Encoder {
    /// Empty if the two frames and their cursors are alike.
    pub fn encode(&mut self, shown: &Buffer, next: &Buffer, cursor: Option<Position>) -> String {
        let mut out = String::new();
        for (x, y, cell) in shown.diff_iter(next) {
            self.move_to(Position { x, y }, &mut out);
            self.set_pen(cell, &mut out);
            let symbol = cell.symbol();
            out.push_str(symbol);
            // Terminals disagree about the width of emoji, CJK and clusters: stay in step anyway.
            let narrow = symbol.len() == 1 || matches!(symbol.parse(), Ok('─'..='▟'));
            self.at = narrow.then_some(Position { x: x + 1, y });
        }
        if let Some(cursor) = cursor {
            self.move_to(cursor, &mut out);
        }
        if self.cursor_shown.replace(cursor.is_some()) != Some(cursor.is_some()) {
            out.push_str(if cursor.is_some() { "\x1b[?25h" } else { "\x1b[?25l" });
        }
        out
    }

    fn move_to(&mut self, to: Position, out: &mut String) {
        let _ = match self.at.replace(to) {
            Some(at) if at == to => Ok(()),
            Some(at) if at.y == to.y && at.x < to.x => write!(out, "\x1b[{}C", to.x - at.x),
            _ => write!(out, "\x1b[{};{}H", to.y + 1, to.x + 1),
        };
    }

    fn set_pen(&mut self, cell: &Cell, out: &mut String) {
        let wanted = (cell.fg, cell.bg, cell.modifier);
        let before = self.pen.replace(wanted);
        if before == Some(wanted) {
            return;
        }
        out.push_str("\x1b[");
        let (fg, bg, modifier) =
            before.filter(|pen| cell.modifier.contains(pen.2)).unwrap_or_else(|| {
                out.push_str("0;");
                Default::default()
            });
        let added = cell.modifier - modifier;
        for (code, _) in ATTRIBUTES.iter().filter(|(_, flag)| added.contains(*flag)) {
            let _ = write!(out, "{code};");
        }
        for (base, from, to) in [(30, fg, cell.fg), (40, bg, cell.bg)] {
            let _ = match (to, SIXTEEN.iter().position(|basic| *basic == to)) {
                _ if from == to => Ok(()),
                (_, Some(n)) => write!(out, "{};", base + n % 8 + n / 8 * 60),
                (Color::Indexed(n), _) => write!(out, "{};5;{n};", base + 8),
                (Color::Rgb(r, g, b), _) => write!(out, "{};2;{r};{g};{b};", base + 8),
                _ => write!(out, "{};", base + 9),
            };
        }
        if out.ends_with(';') {
            out.pop();
        }
        out.push('m');
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ratatui::style::Stylize;
    use ratatui::text::Line;

    #[test]
    fn only_changes_are_sent() {
        let before = Buffer::with_lines(["a-b-c-"]);
        let spans =
            ["x".red().bold(), "-".into(), "y".light_blue().bold(), "z".into(), "c-".into()];
        let after = Buffer::with_lines([Line::from_iter(spans)]);
        let mut encoder = Encoder::default();
        let cursor = Some(Position::new(4, 0));
        assert_eq!(
            encoder.encode(&before, &after, cursor),
            "\x1b[1;1H\x1b[0;1;31mx\x1b[1C\x1b[94my\x1b[0mz\x1b[?25h"
        );
        assert_eq!(encoder.encode(&after, &after, cursor), "");
    }
}
