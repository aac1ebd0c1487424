//! A plain editor, against which the real one is checked. It knows nothing of blanks, which the real
//! one adds and removes to indent.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

#[derive(Default)]
pub struct Model {
    text: Vec<char>,
    cursor: usize,
    anchor: usize,
    /// The cell that moving up and down aims at.
    goal: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Motion {
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    Top,
    Bottom,
}

pub fn cells(text: &[char]) -> usize {
    text.iter().map(|c| c.width().unwrap()).sum()
}

impl Model {
    pub fn text(&self) -> String {
        self.text.iter().collect()
    }

    /// The line and the column, as in `3:1`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.row() + 1, self.cursor - self.lines()[self.row()].start + 1)
    }

    pub fn selected(&self) -> String {
        self.slice(self.selection()).iter().collect()
    }

    pub fn slice(&self, range: Range<usize>) -> &[char] {
        &self.text[range]
    }

    pub fn lines(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let span = |line: &[char]| {
            start += line.len() + 1;
            start - line.len() - 1..start - 1
        };
        self.text.split(|c| *c == '\n').map(span).collect()
    }

    pub fn write(&mut self, text: &str) {
        let range = self.selection();
        self.go_to(range.start + text.chars().count(), false);
        self.text.splice(range, text.chars());
    }

    /// Erases the selection, or with none what `motion` passes over.
    pub fn erase(&mut self, motion: Motion) {
        if self.cursor == self.anchor {
            self.go(motion, true);
        }
        self.write("");
    }

    pub fn go_to(&mut self, at: usize, selects: bool) {
        (self.anchor, self.cursor, self.goal) = (if selects { self.anchor } else { at }, at, None);
    }

    pub fn go(&mut self, motion: Motion, selects: bool) {
        let (lines, row, selection) = (self.lines(), self.row(), self.selection());
        let goal = self.goal.unwrap_or(cells(&self.text[lines[row].start..self.cursor]));
        let at_goal = |line: &Range<usize>| {
            let fits = |end: &usize| cells(&self.text[line.start..*end]) <= goal;
            (line.start..=line.end).rfind(fits).unwrap()
        };
        let at = match motion {
            Motion::Left if !selects && !selection.is_empty() => selection.start,
            Motion::Right if !selects && !selection.is_empty() => selection.end,
            Motion::Left => self.cursor.saturating_sub(1),
            Motion::Right => self.text.len().min(self.cursor + 1),
            Motion::Up => lines[..row].last().map_or(0, at_goal),
            Motion::Down => lines.get(row + 1).map_or(self.text.len(), at_goal),
            Motion::Home => lines[row].start,
            Motion::End => lines[row].end,
            Motion::Top => 0,
            Motion::Bottom => self.text.len(),
        };
        self.go_to(at, selects);
        self.goal = matches!(motion, Motion::Up | Motion::Down).then_some(goal);
    }

    fn selection(&self) -> Range<usize> {
        self.cursor.min(self.anchor)..self.cursor.max(self.anchor)
    }

    fn row(&self) -> usize {
        self.text[..self.cursor].iter().filter(|c| **c == '\n').count()
    }
}
