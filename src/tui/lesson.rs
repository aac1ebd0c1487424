//! The lesson pane's text: Markdown, broken into rows for a narrow pane, and scrolled.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use ratatui::layout::Size;

use super::wrap::{Break, wrap};
use crate::editor::{Buffer, Highlighter, Syntax};

#[derive(Default)]
pub struct Lesson {
    lines: Vec<Line>,
    /// Each a line's index and some of its bytes, as wrapped for `size`.
    rows: Vec<(usize, Range<usize>)>,
    size: Size,
    top: usize,
    /// A line to scroll to, once the rows are known.
    sought: Option<usize>,
}

/// A paragraph, or a line of a block of code.
#[derive(Default)]
pub struct Line {
    pub text: String,
    /// The bytes that are not plain. Later ones lie on top.
    pub marks: Vec<(Range<usize>, Mark)>,
    /// The cells that its later rows are set in by, to clear a list's bullet.
    pub hang: usize,
    pub is_code: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Heading,
    Emphasis,
    Strong,
    Code,
    Syntax(Syntax),
}

impl Lesson {
    /// Adds a section. With `show`, the pane scrolls to it.
    pub fn append(&mut self, markdown: &str, show: bool) {
        if !self.lines.is_empty() {
            self.lines.push(Line::default());
        }
        self.sought = show.then_some(self.lines.len().saturating_sub(1));
        let mut reader = Reader::default();
        Parser::new(markdown).for_each(|event| reader.take(event));
        self.lines.extend(reader.finish());
        self.rows.clear();
    }

    pub fn fit(&mut self, size: Size) {
        if size.width == 0 {
            return;
        }
        if size.width != self.size.width || self.rows.is_empty() {
            let rows = self.lines.iter().enumerate().flat_map(|(index, line)| {
                line.wrap(size.width.into()).into_iter().map(move |bytes| (index, bytes))
            });
            self.rows = rows.collect();
        }
        self.size = size;
        if let Some(sought) = self.sought.take() {
            self.top = self.rows.partition_point(|(line, _)| *line < sought);
        }
        self.scroll(0);
    }

    pub fn scroll(&mut self, rows: isize) {
        let last_top = self.rows.len().saturating_sub(self.size.height.into());
        self.top = self.top.saturating_add_signed(rows).min(last_top);
    }

    /// Scrolls by so many pages, which overlap a little.
    pub fn turn(&mut self, pages: isize) {
        self.scroll(pages * (self.size.height.saturating_sub(2).max(1) as isize));
    }

    /// The rows on view.
    pub fn rows(&self) -> impl Iterator<Item = (&Line, Range<usize>)> {
        let rows = self.rows.iter().skip(self.top).take(self.size.height.into());
        rows.map(|(line, bytes)| (&self.lines[*line], bytes.clone()))
    }

    /// Whether there are rows above, and below, those on view.
    pub fn has_more(&self) -> (bool, bool) {
        (self.top > 0, self.top + usize::from(self.size.height) < self.rows.len())
    }
}

impl Line {
    /// Prose keeps a cell's margin, and its inline code is broken only if it is longer than a row.
    fn wrap(&self, width: usize) -> Vec<Range<usize>> {
        let width = width.saturating_sub(self.hang + usize::from(!self.is_code));
        let mut glued = self.text.clone();
        for (bytes, _) in self.marks.iter().filter(|it| it.1 == Mark::Code && it.0.len() < width) {
            glued.replace_range(bytes.clone(), &self.text[bytes.clone()].replace(' ', "_"));
        }
        wrap(&glued, width, Break::Words)
    }
}

/// Turns Markdown's events into lines.
#[derive(Default)]
struct Reader {
    lines: Vec<Line>,
    line: Line,
    /// The marks that are open, and where each began.
    open: Vec<(usize, Mark)>,
    /// For each list that is open, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    /// The block of code that is being read is Java.
    is_java: bool,
}

impl Reader {
    fn take(&mut self, event: Event) {
        let end = self.line.text.len();
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.line.text += &text
            }
            Event::Code(code) => {
                self.line.text += &code;
                self.line.marks.push((end..self.line.text.len(), Mark::Code));
            }
            Event::SoftBreak => self.line.text.push(' '),
            Event::HardBreak | Event::End(TagEnd::Item) => self.end_line(),
            Event::Start(Tag::Heading { .. }) => self.open.push((end, Mark::Heading)),
            Event::Start(Tag::Emphasis) => self.open.push((end, Mark::Emphasis)),
            Event::Start(Tag::Strong) => self.open.push((end, Mark::Strong)),
            Event::End(tag @ (TagEnd::Heading(_) | TagEnd::Emphasis | TagEnd::Strong)) => {
                self.line.marks.extend(self.open.pop().map(|(start, mark)| (start..end, mark)));
                if matches!(tag, TagEnd::Heading(_)) {
                    self.end_line();
                }
            }
            Event::Start(Tag::List(first)) => {
                self.end_line();
                self.lists.push(first);
            }
            Event::Start(Tag::Item) => self.start_item(),
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.end_block();
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                self.end_line();
                self.is_java = kind == CodeBlockKind::Fenced("java".into());
            }
            Event::End(TagEnd::CodeBlock) => self.end_code(),
            Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) => self.end_block(),
            _ => {}
        }
    }

    fn start_item(&mut self) {
        let indent = "  ".repeat(self.lists.len().saturating_sub(1));
        self.line.text = match self.lists.last_mut() {
            Some(Some(number)) => format!("{indent}{}. ", std::mem::replace(number, *number + 1)),
            _ => format!("{indent}• "),
        };
        self.line.hang = self.line.text.chars().count();
    }

    fn end_code(&mut self) {
        let code = std::mem::take(&mut self.line).text.replace('\t', "  ");
        let buffer = Buffer::new(code.trim_end(), Default::default());
        let (mut highlighter, all) = (Highlighter::default(), 1..buffer.line_count() + 1);
        while self.is_java && !highlighter.update(&buffer, all.clone()) {}
        self.lines.extend(all.map(|number| {
            let spans = highlighter.spans(number).iter();
            let marks = spans.map(|span| (span.bytes.clone(), Mark::Syntax(span.syntax))).collect();
            Line { text: buffer.line(number).to_owned(), marks, hang: 0, is_code: true }
        }));
        self.end_block();
    }

    fn end_line(&mut self) {
        if !self.line.text.is_empty() {
            self.lines.push(std::mem::take(&mut self.line));
        }
    }

    /// Blocks are a blank row apart, except within a list.
    fn end_block(&mut self) {
        self.end_line();
        if self.lists.is_empty() {
            self.lines.push(Line::default());
        }
    }

    fn finish(mut self) -> Vec<Line> {
        self.lines.pop_if(|line| line.text.is_empty());
        self.lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::Course;

    /// The pane's text at 80x24.
    const SMALL: Size = Size::new(30, 21);

    fn lesson(markdown: &str, size: Size) -> Lesson {
        let mut lesson = Lesson::default();
        lesson.append(markdown, false);
        lesson.fit(size);
        lesson
    }

    #[test]
    fn markdown_becomes_rows() {
        let markdown = "# Hi\none\n*two* `a< b`\n\n1. x\n   - yy z\n2. w\n\n```java\nint n;\n```\n";
        let lesson = lesson(markdown, Size::new(11, 20));
        let rows: Vec<_> = lesson.rows().map(|(line, bytes)| line.text[bytes].trim_end()).collect();
        assert_eq!(rows.join("|"), "Hi|one two|a< b||1. x|  • yy|z|2. w||int n;");
        assert_eq!(lesson.lines[1].marks, [(4..7, Mark::Emphasis), (8..12, Mark::Code)]);
        assert_eq!(lesson.lines[7].marks, [(0..3, Mark::Syntax(Syntax::Primitive))]);
    }

    #[test]
    fn our_lessons_fit_a_small_terminal_with_their_code_unbroken() {
        let too_large = Course::built_in().unwrap().exercises.into_iter().filter_map(|exercise| {
            let lesson = lesson(&exercise.lesson, SMALL);
            let breaks_code = lesson.rows().any(|(line, bytes)| line.is_code && bytes.start > 0);
            let cuts_title = format!(" 41/41 {} ", exercise.title).len() > SMALL.width.into();
            (breaks_code || cuts_title || lesson.has_more().1)
                .then_some((exercise.name, lesson.rows.len()))
        });
        assert_eq!(too_large.collect::<Vec<_>>(), []);
    }
}
