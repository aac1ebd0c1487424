//! The comment above a declaration, as plain text.

use crate::text::tokens::{Kind, tokens};

const INHERIT: &str = "{@inheritDoc}";

/// The comments at the end of `before`, which a declaration follows, without their margins.
pub fn above(before: &str) -> String {
    let all: Vec<_> = tokens(before).collect();
    let (mut lines, mut below) = (Vec::new(), before.len());
    for (index, comment) in all.iter().enumerate().rev() {
        let is_javadoc = comment.text.starts_with("/**");
        let is_apart = before[comment.end()..below].matches('\n').count() > 1;
        let line_before =
            index.checked_sub(1).map(|index| &before[all[index].end()..comment.start]);
        let ends_other_line = line_before.is_some_and(|gap| !gap.contains('\n'));
        if comment.kind != Kind::Comment || !is_javadoc && (is_apart || ends_other_line) {
            break;
        }
        if let Some(inner) = comment.text.strip_prefix("/*") {
            let lines = inner.trim_end_matches("*/").lines();
            let lines: Vec<_> =
                lines.map(|line| line.trim_start().trim_start_matches('*')).collect();
            return if is_javadoc { lines.join("\n") } else { escaped(&lines.join("\n")) };
        }
        lines.insert(0, comment.text.trim_start_matches('/'));
        below = comment.start;
    }
    escaped(&lines.join("\n"))
}

/// The first of `comments` that says anything. Each inherits from the next.
pub fn plain(comments: &[String]) -> String {
    let merged = comments.iter().rev().fold(String::new(), |inherited, own| {
        if own.trim().is_empty() || own.trim() == INHERIT {
            return inherited;
        }
        let (description, tags) = split(own);
        description.replace(INHERIT, split(&inherited).0) + &tags.replace(INHERIT, "")
    });
    let (description, mut tags) = split(&merged);
    let (mut paragraphs, mut lines) = (rendered(description), Vec::new());
    while !tags.is_empty() {
        let (tag, rest) = split(tags.trim_start().get(1..).unwrap_or_default());
        lines.extend(block_tag(tag));
        tags = rest;
    }
    paragraphs.extend((!lines.is_empty()).then(|| lines.join("\n")));
    paragraphs.join("\n\n").replace("\n\n- ", "\n- ")
}

/// An ordinary comment has no markup.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// What comes before the first line that starts with a block tag, and the rest.
fn split(comment: &str) -> (&str, &str) {
    let (mut start, mut depth) = (0, 0);
    for line in comment.split_inclusive('\n') {
        if depth <= 0 && line.trim_start().starts_with('@') {
            break;
        }
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        start += line.len();
    }
    comment.split_at(start)
}

/// The line for a block tag, given without its `@`, if a reader needs it.
fn block_tag(tag: &str) -> Option<String> {
    let (name, rest) = first_word(tag);
    let (subject, about) = first_word(rest);
    let words = |text| rendered(text).join(" ");
    let line = match name {
        "param" => format!("{}: {}", subject.trim_matches(['<', '>']), words(about)),
        "return" => format!("Returns {}", words(rest)),
        "throws" | "exception" => format!("Throws {subject} {}", words(about)),
        "deprecated" => format!("Deprecated. {}", words(rest)),
        _ => return None,
    };
    Some(line.trim_end().to_owned())
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

/// The paragraphs of text with HTML and inline tags. Sample code keeps its lines.
fn rendered(markup: &str) -> Vec<String> {
    let mut page = Page::default();
    page.read(markup);
    page.end_paragraph();
    page.paragraphs
}

#[derive(Default)]
struct Page {
    paragraphs: Vec<String>,
    open: String,
    is_code: bool,
}

impl Page {
    fn read(&mut self, mut rest: &str) {
        while let Some(next) = rest.chars().next() {
            let special = match next {
                '{' => self.inline_tag(rest),
                '<' => self.element(rest),
                '&' => self.entity(rest),
                _ => None,
            };
            rest = special.unwrap_or_else(|| {
                self.open.push(next);
                &rest[next.len_utf8()..]
            });
        }
    }

    fn inline_tag<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (text, mut depth) = (text.strip_prefix("{@")?, 1);
        let end = text.find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        })?;
        match first_word(&text[..end]) {
            ("link" | "linkplain", link) => {
                let link = link.trim();
                let has_parameters = first_word(link).0.contains('(');
                let (target, label) = match link.find(')').filter(|_| has_parameters) {
                    Some(close) => link.split_at(close + 1),
                    None => first_word(link),
                };
                match label.trim() {
                    "" => self.open += target.replace('#', ".").trim_start_matches('.'),
                    label => self.read(label),
                }
            }
            ("return", what) => self.read(&format!("Returns {what}.")),
            ("snippet", snippet) => {
                self.switch_to_code(true);
                self.open += snippet.split_once('\n').map_or("", |(_, code)| code);
                self.switch_to_code(false);
            }
            (_, literal) => self.open += literal,
        }
        Some(&text[end + 1..])
    }

    fn element<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (tag, rest) = text[1..].split_once('>')?;
        let name = tag.trim_prefix('/').split(char::is_whitespace).next()?;
        match &name.trim_end_matches('/').to_lowercase()[..] {
            "pre" => self.switch_to_code(!tag.starts_with('/')),
            "li" if !tag.starts_with('/') => {
                self.end_paragraph();
                self.open += "- ";
            }
            "p" | "br" | "li" | "ul" | "ol" | "dl" | "dt" | "dd" | "tr" | "table" | "div"
            | "hr" | "blockquote" | "h1" | "h2" | "h3" | "h4" | "caption" => self.end_paragraph(),
            "td" | "th" => self.open.push(' '),
            "sup" if !tag.starts_with('/') => self.open.push('^'),
            "a" | "b" | "i" | "u" | "em" | "strong" | "code" | "tt" | "var" | "cite" | "span"
            | "sub" | "sup" | "small" | "thead" | "tbody" | "img" | "!--" => {}
            // As in `List<String>`.
            _ => return None,
        }
        Some(rest)
    }

    fn entity<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (name, rest) = text[1..].split_once(';')?;
        self.open.push(match name {
            "lt" => '<',
            "gt" => '>',
            "amp" => '&',
            "quot" => '"',
            "nbsp" => ' ',
            "le" => '≤',
            "ge" => '≥',
            "times" => '×',
            "pi" => 'π',
            "hellip" => '…',
            "mdash" | "ndash" | "minus" => '-',
            _ => char::from_u32(name.strip_prefix('#')?.parse().ok()?)?,
        });
        Some(rest)
    }

    fn switch_to_code(&mut self, is_code: bool) {
        self.end_paragraph();
        self.is_code = is_code;
    }

    fn end_paragraph(&mut self) {
        let text = std::mem::take(&mut self.open);
        let (parts, gap): (Vec<_>, _) = match self.is_code {
            true => (text.lines().map(str::trim_end).filter(|it| !it.is_empty()).collect(), "\n"),
            false => (text.split_whitespace().collect(), " "),
        };
        self.paragraphs.extend((!parts.is_empty()).then(|| parts.join(gap)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(before: &[&str]) -> String {
        plain(&before.iter().map(|text| above(text)).collect::<Vec<_>>())
    }

    #[test]
    fn markup_becomes_plain_paragraphs() {
        let comment = "/** Adds <b>two</b>\n * {@code a<b>{}} &amp; {@link M#f(int, int)}.\n\
                       * <p>See {@link X the List<T>}:<pre>{@code\n * @A\n *   f();\n * }</pre>\n\
                       * @param a the\n *  first\n * @since 1\n * @return a sum\n */\n";
        assert_eq!(
            read(&[comment]),
            "Adds two a<b>{} & M.f(int, int).\n\nSee the List<T>:\n\n @A\n   f();\n\na: the first\nReturns a sum"
        );
    }

    #[test]
    fn only_the_comment_straight_above_counts() {
        assert_eq!(read(&["// far\n\n// if a <b> c\n// é\n  "]), "if a <b> c é");
        assert_eq!(read(&["int x; // of x\n"]), "");
        assert_eq!(read(&["", "/** {@inheritDoc} Too. */", "/** One.\n@return 1 */"]), "One. Too.");
    }
}
