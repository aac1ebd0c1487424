//! Clicks, drags and the wheel.

use std::time::{Duration, Instant};

use ratatui::layout::Position as Cell;

use super::App;
use crate::editor::Motion;
use crate::tui::action::{Action, Stride};
use crate::tui::layout::Pane;
use crate::tui::target::Target;
use crate::tui::terminal::{Mouse, MouseKind};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Pointer {
    /// What the button went down on, while it is held.
    held: Option<Target>,
    /// The last press, and how many in a row it was.
    last_press: Option<(Cell, Instant, u32)>,
}

impl App {
    pub(super) fn on_mouse(&mut self, Mouse { kind, at, shift }: Mouse, now: Instant) {
        let target = self.targets.at(at);
        match kind {
            MouseKind::Wheel(rows) => self.turn_wheel(at, rows),
            MouseKind::Press => {
                let is_repeat =
                    |press: &(Cell, Instant, u32)| press.0 == at && now - press.1 < DOUBLE_CLICK;
                let clicks =
                    self.pointer.last_press.filter(is_repeat).map_or(1, |press| press.2 % 3 + 1);
                self.pointer = Pointer { held: target, last_press: Some((at, now, clicks)) };
                self.notice = None;
                target.inspect(|target| self.press(*target, at, shift, clicks));
            }
            MouseKind::Drag => self.drag(at),
            MouseKind::Release => {
                let is_click = self.output.selected_text().is_none() && self.popups.is_empty();
                if self.pointer.held.take() == Some(Target::Output) && is_click {
                    match self.output.selection().filter(|_| self.stepper.is_some()) {
                        Some(marked) => self.go_to_printer(marked.start.entry),
                        None => drop(self.follow_link()),
                    }
                    self.output.clear_selection();
                }
            }
        }
    }

    fn press(&mut self, target: Target, at: Cell, shift: bool, clicks: u32) {
        match target {
            Target::Action(action) => self.dispatch(action),
            Target::Choice(index) => self.choose(index),
            Target::MenuRow(index) => self.choose_from_menu(index),
            Target::Popup | Target::Menu => {}
            Target::PopupText => self.point_in_text(target, at, shift, clicks),
            _ if !self.popups.is_empty() => {
                self.pointer.held = None;
                self.dispatch(Action::Back);
            }
            Target::Pane(pane) => self.focus_on(pane),
            Target::Divider(_) => {}
            Target::Tab(index) => self.activate(index),
            Target::Values if clicks == 2 => self.open_values(),
            Target::Case(index) => self.choose_case(Some(index)),
            Target::Timeline => self.point_in_timeline(at),
            Target::Frame(depth) => self.look_at_frame(depth),
            Target::Turn(turn) => self.go_to_turn(turn),
            Target::Gutter if self.stepper.is_some() => {
                self.focus_on(Pane::Editor);
                self.point_in_text(Target::Source, at, false, 1);
                self.stride(Stride::NextVisit);
            }
            Target::Source | Target::Gutter | Target::Values => {
                self.focus_on(Pane::Editor);
                let clicks = if target == Target::Gutter { 3 } else { clicks };
                self.point_in_text(Target::Source, at, shift, clicks);
            }
            Target::FindField(is_replacement) => {
                self.find.is_replacing = is_replacement;
                self.point_in_text(target, at, shift, clicks);
            }
            Target::Output => {
                // A step's output would turn into the whole run's under the pointer.
                if self.stepper.is_none() {
                    self.focus_on(Pane::Output);
                }
                self.point_in_output(at, shift);
            }
            Target::Problem(index) => {
                self.problems.select(index);
                self.go_to_problem();
            }
        }
    }

    fn drag(&mut self, to: Cell) {
        match self.pointer.held {
            Some(Target::Divider(divider)) => self.layout.drag(divider, to, &self.areas),
            Some(Target::Output) => self.point_in_output(to, true),
            Some(Target::Timeline) => self.point_in_timeline(to),
            Some(Target::Gutter | Target::Values) => {
                self.point_in_text(Target::Source, to, true, 1)
            }
            Some(text @ (Target::Source | Target::PopupText | Target::FindField(_))) => {
                self.point_in_text(text, to, true, 1);
            }
            _ => {}
        }
    }

    fn point_in_text(&mut self, target: Target, cell: Cell, extend: bool, clicks: u32) {
        let area = self.targets.area(target);
        let Some(text) = self.focused_text() else { return };
        let at = text.position_at(area, cell);
        match clicks {
            1 => text.buffer.go_to(at, extend),
            2 => text.buffer.select_word(at),
            _ => text.buffer.select_line(at.line),
        }
        if area.contains(cell) {
            text.hold_still();
        }
    }

    fn point_in_timeline(&mut self, cell: Cell) {
        let area = self.targets.area(Target::Timeline);
        let last = self.stepper.as_ref().map_or(0, |stepper| stepper.count().saturating_sub(1));
        let cells = usize::from(area.width.max(2) - 1);
        self.go_to_step((usize::from(cell.x.saturating_sub(area.x)) * last + cells / 2) / cells);
    }

    fn point_in_output(&mut self, cell: Cell, extend: bool) {
        let area = self.targets.area(Target::Output);
        if cell.y < area.top() || cell.y >= area.bottom() {
            self.output.scroll(if cell.y < area.top() { -1 } else { 1 });
        }
        let (row, column) = (cell.y.saturating_sub(area.y), cell.x.saturating_sub(area.x));
        self.output.select(self.output.spot_at(row.into(), column.into()), extend);
    }

    fn turn_wheel(&mut self, at: Cell, rows: isize) {
        if let Some(popup) = self.popups.last_mut() {
            popup.scroll(rows);
        } else if let Some(Target::Menu | Target::MenuRow(_)) = self.targets.at(at) {
            self.turn_menu(rows);
        } else if self.areas.output.contains(at) {
            self.output.scroll(rows);
        } else if self.areas.lesson.contains(at) {
            self.learning.iter_mut().for_each(|learning| learning.lesson.scroll(rows));
        } else if self.areas.timeline.contains(at) {
            self.stride(if rows < 0 { Stride::Back } else { Stride::Forward });
        } else if let Some(Target::Frame(_)) = self.targets.at(at) {
            self.steps_action(Action::Move(if rows < 0 { Motion::Up } else { Motion::Down }));
        } else if self.areas.problems.contains(at) && self.stepper.is_some() {
            self.scroll_steps(rows);
        } else if self.areas.problems.contains(at) {
            self.problems.select(self.problems.selected().saturating_add_signed(rows.signum()));
        } else {
            self.document_mut().text.scroll(rows);
        }
    }
}
