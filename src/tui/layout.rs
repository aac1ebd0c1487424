//! Where each pane goes. Only the terminal's size and the user change that, never the contents.

use ratatui::layout::{Position, Rect, Size};

/// From this width on, the output is beside the editor and not below it.
const WIDE: u16 = 120;
/// The lesson's columns, at least and at most. Where they would crowd the code, it goes on top.
const LESSON_COLUMNS: (u16, u16) = (32, 52);
const LESSON_BESIDE: u16 = 72;
const STEP_PERCENT: i32 = 5;
const PROBLEMS_PERCENT: i32 = 28;
/// A title, a problem, and two rows of its explanation.
const PROBLEMS_ROWS: u16 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Editor,
    Output,
    /// While stepping, the variables take its place.
    Problems,
}

/// The line between two panes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Divider {
    Editor,
    Problems,
}

/// The user's choices.
pub struct Layout {
    pub is_zoomed: bool,
    pub has_cases: bool,
    pub has_lesson: bool,
    has_timeline: bool,
    /// The editor's part of the screen, and the problems' part of the rest.
    editor_percent: i32,
    problems_percent: i32,
}

/// Each pane's first row is its title. A pane that is not shown is empty.
#[derive(Clone, Copy, Default)]
pub struct Areas {
    pub screen: Rect,
    pub lesson: Rect,
    pub editor: Rect,
    pub output: Rect,
    /// One row, just above the problems.
    pub cases: Rect,
    pub problems: Rect,
    /// The column between panes that are side by side.
    pub column: Rect,
    pub timeline: Rect,
    pub status: Rect,
    pub hints: Rect,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            is_zoomed: false,
            has_cases: false,
            has_lesson: false,
            has_timeline: false,
            editor_percent: 55,
            problems_percent: PROBLEMS_PERCENT,
        }
    }
}

impl Layout {
    pub fn for_stepping() -> Self {
        Self { has_timeline: true, editor_percent: 52, problems_percent: 60, ..Self::default() }
    }

    pub fn for_course() -> Self {
        Self { has_lesson: true, problems_percent: 52, ..Self::default() }
    }

    pub fn areas(&self, screen: Rect, focus: Pane) -> Areas {
        let (body, status, hints) = split_bars(screen);
        let (body, timeline) =
            split_rows(body, body.height.saturating_sub(self.has_timeline.into()));
        let mut areas = Areas { screen, timeline, status, hints, ..Areas::default() };
        if self.is_zoomed || body.height < 8 {
            *match focus {
                Pane::Editor => &mut areas.editor,
                Pane::Output => &mut areas.output,
                Pane::Problems => &mut areas.problems,
            } = body;
            return areas;
        }
        let part = |whole: u16, percent: i32| ((i32::from(whole) * percent + 50) / 100) as u16;
        let body = self.place_lesson(body, &mut areas);
        let rest;
        if body.width >= WIDE {
            let (editor, right) = split_columns(body, part(body.width, self.editor_percent));
            areas.editor = editor;
            (areas.column, rest) = split_columns(right, 1);
        } else {
            let rows = part(body.height, self.editor_percent).clamp(2, body.height - 4);
            (areas.editor, rest) = split_rows(body, rows);
        }
        let is_shrunk = self.problems_percent < PROBLEMS_PERCENT;
        let least = if is_shrunk { 0 } else { PROBLEMS_ROWS.min(rest.height / 5 * 2) };
        let rows = part(rest.height, self.problems_percent).max(least).clamp(2, rest.height - 2);
        (areas.output, areas.problems) = split_rows(rest, rest.height - rows);
        let rows = areas.output.height - u16::from(self.has_cases && areas.output.height > 2);
        (areas.output, areas.cases) = split_rows(areas.output, rows);
        areas
    }

    /// Returns what is left of `body`.
    fn place_lesson(&self, body: Rect, areas: &mut Areas) -> Rect {
        let rest;
        (areas.lesson, rest) = match self.has_lesson {
            false => (Rect::ZERO, body),
            true if body.width < LESSON_BESIDE => {
                split_rows(body, (body.height / 3).min(body.height - 8))
            }
            true => split_columns(body, (body.width / 3).clamp(LESSON_COLUMNS.0, LESSON_COLUMNS.1)),
        };
        rest
    }

    /// The size of the output pane, even while another is zoomed.
    pub fn output_size(&self, screen: Rect) -> Size {
        self.areas(screen, Pane::Output).output.as_size()
    }

    /// Makes `pane` larger by so many steps, or smaller.
    pub fn grow(&mut self, pane: Pane, steps: i32) {
        let change = steps * STEP_PERCENT;
        match pane {
            Pane::Editor => self.set(Divider::Editor, self.editor_percent + change),
            Pane::Output => self.set(Divider::Editor, self.editor_percent - change),
            Pane::Problems => self.set(Divider::Problems, self.problems_percent + 2 * change),
        }
    }

    pub fn drag(&mut self, divider: Divider, to: Position, areas: &Areas) {
        let percent =
            |part: u16, whole: u16| (i32::from(part) * 200 / i32::from(whole.max(1)) + 1) / 2;
        let bottom = areas.problems.bottom();
        let Rect { x: left, y: top, .. } = areas.editor;
        let percent = match divider {
            Divider::Editor if areas.column.is_empty() => {
                percent(to.y.saturating_sub(top), bottom.saturating_sub(top))
            }
            Divider::Editor => percent(to.x.saturating_sub(left), areas.screen.width - left),
            Divider::Problems => {
                percent(bottom.saturating_sub(to.y), bottom.saturating_sub(areas.output.y))
            }
        };
        self.set(divider, percent);
    }

    fn set(&mut self, divider: Divider, percent: i32) {
        *match divider {
            Divider::Editor => &mut self.editor_percent,
            Divider::Problems => &mut self.problems_percent,
        } = percent.clamp(10, 90);
    }
}

/// The first `rows` rows of `area`, and the rest.
pub fn split_rows(area: Rect, rows: u16) -> (Rect, Rect) {
    let height = rows.min(area.height);
    (Rect { height, ..area }, Rect { y: area.y + height, height: area.height - height, ..area })
}

/// The first `columns` columns of `area`, and the rest.
pub fn split_columns(area: Rect, columns: u16) -> (Rect, Rect) {
    let width = columns.min(area.width);
    (Rect { width, ..area }, Rect { x: area.x + width, width: area.width - width, ..area })
}

/// The room for panes, the status line, and the line of keys. A low screen does without those.
pub fn split_bars(screen: Rect) -> (Rect, Rect, Rect) {
    let (body, bars) = split_rows(screen, screen.height - (screen.height / 3).min(2));
    let (status, hints) = split_rows(bars, 1);
    (body, status, hints)
}

/// A pane's title, and its body. The title gives way when there is only one row.
pub fn split_title(pane: Rect) -> (Rect, Rect) {
    split_rows(pane, u16::from(pane.height > 1))
}
