//! Works out how a file is indented and how far each line should be.

use super::Buffer;
use super::spot::Spot;
use super::structure::{Context, Inside, Last, StatementKind};
use crate::config::Indent;
use crate::text::cells;
use crate::text::tokens::tokens;

/// How many lines are read to tell a file's style.
const SAMPLE: usize = 1000;

/// The spaces and tabs that `line` starts with.
pub fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Whether `code` starts with a label of a `switch`.
pub fn starts_case(code: &str) -> bool {
    tokens(code).next().is_some_and(|first| matches!(first.text, "case" | "default"))
}

/// Where a line belongs.
enum Depth {
    /// It starts a statement, or closes a bracket, at this width.
    Exactly(usize),
    /// It goes on with what this row started, and may be lined up by hand.
    Continues(usize),
}

/// The style of most indented lines; for spaces, the commonest step from one line to the next.
fn detect<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Indent> {
    let (mut tabs, mut spaces, mut previous) = (0, 0, 0);
    let mut steps = [0; 9];
    for line in lines.take(SAMPLE) {
        let margin = margin(line);
        if matches!(line.as_bytes().get(margin.len()), None | Some(b'*')) {
            continue;
        }
        if margin.contains('\t') {
            tabs += 1;
            continue;
        }
        spaces += usize::from(!margin.is_empty());
        if let Some(count) = steps.get_mut(margin.len().saturating_sub(previous)) {
            *count += 1;
        }
        previous = margin.len();
    }
    if tabs > 0 && tabs >= spaces {
        return Some(Indent::Tabs);
    }
    (2..steps.len())
        .rev()
        .filter(|&step| steps[step] > 0)
        .max_by_key(|&step| steps[step])
        .map(Indent::Spaces)
}

impl Buffer {
    /// The file's own style, else the configured one, else four spaces.
    pub fn indent(&self) -> Indent {
        self.known_indent().unwrap_or(Indent::Spaces(4))
    }

    pub(super) fn known_indent(&self) -> Option<Indent> {
        self.derived.indent.get_or_init(|| detect(self.lines.iter())).or(self.settings.indent)
    }

    /// The cells in one level.
    pub(super) fn level(&self, style: Indent) -> usize {
        match style {
            Indent::Tabs => self.tab_width(),
            Indent::Spaces(count) => count,
        }
    }

    /// The width of the last whole level before `width`.
    pub(super) fn level_before(&self, width: usize) -> usize {
        let level = self.level(self.indent());
        width.saturating_sub(1) / level * level
    }

    pub(super) fn margin_width(&self, row: usize) -> usize {
        cells::width(margin(self.lines.get(row)), self.tab_width())
    }

    pub(super) fn margin_text(&self, width: usize, style: Indent) -> String {
        let tabs = if style == Indent::Tabs { width / self.tab_width() } else { 0 };
        "\t".repeat(tabs) + &" ".repeat(width - tabs * self.tab_width())
    }

    pub(super) fn set_margin(&mut self, row: usize, text: &str) {
        let end = Spot { row, byte: margin(self.lines.get(row)).len() };
        self.splice_margin(end.at(0)..end, text);
    }

    pub(super) fn indent_rows(&mut self) {
        self.shift_rows(usize::saturating_add);
    }

    pub(super) fn outdent_rows(&mut self) {
        self.shift_rows(usize::saturating_sub);
    }

    fn shift_rows(&mut self, shift: fn(usize, usize) -> usize) {
        let style = self.indent();
        for row in self.filled_rows() {
            let width = shift(self.margin_width(row), self.level(style));
            self.set_margin(row, &self.margin_text(width, style));
        }
    }

    /// The margin for a line that would start at `at` and hold `code`.
    pub(super) fn margin_for(&self, at: Spot, code: &str) -> String {
        let (context, style) = (self.structure.context(&self.lines, at), self.indent());
        let (block, level) = (&context.block, self.level(style));
        let width = match (context.inside, self.depth(&context, code, level)) {
            (Inside::TextBlock, _) => self.margin_width(at.row),
            (Inside::BlockComment(row), _) => self.margin_width(row),
            // A snippet's expression needs no semicolon.
            (_, Depth::Continues(row))
                if block.bracket.is_none() && !matches!(context.last, Last::Symbol(_)) =>
            {
                self.margin_width(row)
            }
            (_, Depth::Continues(row)) => {
                self.margin_width(at.row).max(self.margin_width(row) + level)
            }
            (_, Depth::Exactly(width)) => {
                // A block that is indented in its own way stays so.
                let is_own = !code.starts_with('}') && !starts_else(code);
                let follows = block.statement.is_none() && !block.in_case && is_own;
                let sibling = block.sibling.filter(|_| follows).map(|row| self.margin_width(row));
                let outer = block.bracket.as_ref().map(|open| self.margin_width(open.anchor));
                sibling.filter(|&own| outer.is_some_and(|outer| own > outer)).unwrap_or(width)
            }
        };
        self.margin_text(width, style)
    }

    fn depth(&self, context: &Context, code: &str, level: usize) -> Depth {
        let (block, first) = (&context.block, code.chars().next());
        if let Some(bracket) = first.and_then(|closer| context.closed_by(closer)) {
            return Depth::Exactly(self.margin_width(bracket.anchor));
        }
        if let Some(&row) = block.open_ifs.last().filter(|_| starts_else(code)) {
            return Depth::Exactly(self.margin_width(row));
        }
        let inner = match &block.bracket {
            Some(bracket) if bracket.closer != '}' => return Depth::Continues(bracket.anchor),
            Some(bracket) => self.margin_width(bracket.anchor) + level,
            None => 0,
        };
        match (block.statement.filter(|s| s.kind != StatementKind::Annotations), context.last) {
            (None, _) if block.in_case && !starts_case(code) => Depth::Exactly(inner + level),
            (None, _) => Depth::Exactly(inner),
            (Some(statement), _) if first == Some('{') => {
                Depth::Exactly(self.margin_width(context.brace_anchor(statement.row)))
            }
            (Some(_), Last::NeedsBody(header)) => Depth::Exactly(self.margin_width(header) + level),
            (Some(statement), _) => Depth::Continues(statement.row),
        }
    }

    /// Text blocks are left alone, since their margins are part of the program.
    pub(super) fn reindent(&mut self) {
        let style = self.indent();
        let level = self.level(style);
        let old: Vec<_> = (0..self.lines.count()).map(|row| self.margin_width(row)).collect();
        for row in 0..old.len() {
            let context = self.structure.context(&self.lines, Spot::start_of(row));
            let code = self.lines.get(row).trim_start();
            let as_before =
                |first| (self.margin_width(first) + old[row]).saturating_sub(old[first]);
            let width = match (context.inside, self.depth(&context, code, level)) {
                (Inside::TextBlock, _) => continue,
                _ if code.is_empty() => 0,
                // A box of stars keeps its shape.
                (Inside::BlockComment(first), _)
                    if code.starts_with('*') && !self.lines.get(first).contains("/***") =>
                {
                    self.margin_width(first) + 1
                }
                (Inside::BlockComment(first), _) => as_before(first),
                (_, Depth::Exactly(width)) => width,
                (_, Depth::Continues(first)) => {
                    as_before(first).max(self.margin_width(first) + level)
                }
            };
            self.set_margin(row, &self.margin_text(width, style));
        }
    }
}

fn starts_else(code: &str) -> bool {
    tokens(code).next().is_some_and(|token| token.text == "else")
}
