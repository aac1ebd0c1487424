//! Splits Java text into tokens. It takes any text, however broken, and never fails.

/// One token and the byte offset at which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    /// A string, a text block or a character, perhaps unclosed.
    Quoted,
    Comment,
    /// Any other single character: `->` is two tokens.
    Symbol,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is a literal or a block comment that lacks its end.
    pub fn is_unclosed(&self) -> bool {
        let quote = match self.kind {
            Kind::Comment => {
                return self.text.strip_prefix("/*").is_some_and(|rest| !rest.ends_with("*/"));
            }
            Kind::Quoted if self.text.starts_with("\"\"\"") => &self.text[..3],
            Kind::Quoted => &self.text[..1],
            _ => return false,
        };
        let escapes = |inside: &str| inside.len() - inside.trim_end_matches('\\').len();
        self.text[quote.len()..].strip_suffix(quote).is_none_or(|inside| escapes(inside) % 2 == 1)
    }
}

/// Every token of `text`, comments included.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let rest = text[next..].trim_ascii_start().trim_start();
        let start = text.len() - rest.len();
        let (kind, length) = first_token(rest)?;
        next = start + length;
        Some(Token { kind, text: &rest[..length], start })
    })
}

/// The tokens that the compiler sees.
pub fn code_tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| token.kind != Kind::Comment)
}

/// Whether `c` can be part of a Java name.
#[inline]
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

#[inline]
fn first_token(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    Some(match first {
        '/' if text.starts_with("//") => (Kind::Comment, text.find('\n').unwrap_or(text.len())),
        '/' if text.starts_with("/*") => {
            (Kind::Comment, text[2..].find("*/").map_or(text.len(), |end| end + 4))
        }
        '"' if text.starts_with("\"\"\"") => (Kind::Quoted, quoted(text, b"\"\"\"")),
        '"' | '\'' => (Kind::Quoted, quoted(text, &[first as u8])),
        '0'..='9' => (Kind::Number, until(text, |c| !is_word_char(c) && c != '.')),
        _ if is_word_char(first) => (Kind::Word, word(text)),
        _ => (Kind::Symbol, first.len_utf8()),
    })
}

/// The length of the name that `text` starts with. Few go on past their ASCII.
fn word(text: &str) -> usize {
    let ascii = text.bytes().take_while(|it| it.is_ascii_alphanumeric() || *it == b'_').count();
    ascii + until(&text[ascii..], |c| !is_word_char(c))
}

fn until(text: &str, stop: impl Fn(char) -> bool) -> usize {
    text.find(stop).unwrap_or(text.len())
}

/// The length of a literal that opens with `quote`. Only a text block outlasts its line.
fn quoted(text: &str, quote: &[u8]) -> usize {
    let bytes = text.as_bytes();
    let mut at = quote.len();
    while at < bytes.len() {
        match bytes[at] {
            b'\n' if quote.len() == 1 => return at,
            b'\\' if bytes.get(at + 1) != Some(&b'\n') => at += 2,
            _ if bytes[at..].starts_with(quote) => return at + quote.len(),
            _ => at += 1,
        }
    }
    bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        tokens(text).map(|token| token.text).collect()
    }

    #[test]
    fn literals_and_comments_hide_what_is_in_them() {
        assert_eq!(
            texts("a$1 = \"}\\\"\" + '{' /* ; */ + 1.5f; // x\n\"\"\"\n\"\n\"\"\""),
            [
                "a$1",
                "=",
                "\"}\\\"\"",
                "+",
                "'{'",
                "/* ; */",
                "+",
                "1.5f",
                ";",
                "// x",
                "\"\"\"\n\"\n\"\"\""
            ]
        );
    }

    #[test]
    fn an_escaped_or_shared_mark_closes_nothing() {
        let is_unclosed = |text| tokens(text).next().unwrap().is_unclosed();
        assert!(
            [r#"""#, r#""a\""#, r#"""""#, r#""""a""#, "'a", "/*/"].into_iter().all(is_unclosed)
        );
        assert!(![r#""""#, r#""a\\""#, "'a'", "/**/", "//", "a"].into_iter().any(is_unclosed));
    }

    #[test]
    fn an_unclosed_string_ends_with_its_line() {
        assert_eq!(texts("\"é\\é\\\nnext /*/"), ["\"é\\é\\", "next", "/*/"]);
    }
}
