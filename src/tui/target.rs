//! The parts of a frame that answer to the mouse.

use ratatui::layout::{Position, Rect};

use super::action::Action;
use super::layout::{Divider, Pane};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Action(Action),
    Pane(Pane),
    Divider(Divider),
    Tab(usize),
    Source,
    Gutter,
    /// The values at a line's end.
    Values,
    Output,
    Timeline,
    /// A call in the stack, by its depth, and a row of a loop's table.
    Frame(usize),
    Turn(usize),
    Problem(usize),
    Case(usize),
    /// The find bar's query, or with `true` its replacement.
    FindField(bool),
    /// The completions or fixes beside the cursor, and one of them.
    Menu,
    MenuRow(usize),
    Popup,
    PopupText,
    Choice(usize),
}

/// In the order of drawing, so that later ones lie on top.
#[derive(Default)]
pub struct Targets(Vec<(Rect, Target)>);

impl Targets {
    pub fn add(&mut self, area: Rect, target: Target) {
        self.0.push((area, target));
    }

    pub fn at(&self, cell: Position) -> Option<Target> {
        self.0.iter().rev().find(|(area, _)| area.contains(cell)).map(|(_, target)| *target)
    }

    pub fn area(&self, target: Target) -> Rect {
        self.0
            .iter()
            .rev()
            .find(|(_, other)| *other == target)
            .map_or(Rect::ZERO, |(area, _)| *area)
    }
}
