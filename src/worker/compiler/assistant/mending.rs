//! Finishes half-typed code just enough for javac to understand the place of the cursor.

use crate::program::{Bracket, Holds, brackets};
use crate::text::tokens::{Kind, code_tokens};
use crate::text::{indentation, line_end};

/// The most missing braces that are looked for.
const MISSING_BRACES: usize = 4;

/// Closes each block that lacks its brace where the indentation says that it ends. The brace takes
/// the place of a space, so every offset stays as it is.
pub fn close_blocks(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..MISSING_BRACES {
        let Some(space) = missing_brace(&text) else { break };
        text.replace_range(space..=space, "}");
    }
    let open = brackets(&text).iter().filter(|it| it.holds.is_brace() && !it.is_closed).count();
    text + &"\n}".repeat(open)
}

/// Closes the round and square brackets that are open at `cursor` and never closed, and ends the
/// statement with the cursor's line if the next line starts another.
pub fn finish_line(text: &str, cursor: usize) -> String {
    let mut around = brackets(text);
    around.retain(|bracket| bracket.surrounds(cursor));
    let own: Vec<_> = around.iter().rev().take_while(|it| !it.holds.is_brace()).collect();
    // Those outside a lambda's block are closed after it, which javac does by itself.
    let unclosed: Vec<_> = own.iter().filter(|bracket| !bracket.is_closed).collect();
    let line_end = line_end(text, cursor);
    let limit = unclosed.first().map_or(line_end, |bracket| bracket.end.min(line_end));
    let (mut tokens, mut last) = (code_tokens(text).peekable(), None);
    while let Some(token) = tokens.next_if(|token| token.start < limit) {
        last = Some(token);
    }
    let Some(last) = last.filter(|last| last.text != "{") else { return text.to_owned() };
    let closer = |bracket: &&&Bracket| if bracket.holds == Holds::Round { ')' } else { ']' };
    let mut ending: String = unclosed.iter().map(closer).collect();
    let could_end = !ending.is_empty() || last.kind != Kind::Symbol || last.text == ")";
    let is_inside = own.iter().any(|bracket| bracket.is_closed && bracket.end >= limit);
    if could_end && !is_inside && tokens.peek().is_none_or(|next| next.kind == Kind::Word) {
        ending.push(';');
    }
    let at = last.end().max(cursor);
    [&text[..at], &ending, &text[at..]].concat()
}

/// The space that the first missing `}` should replace.
fn missing_brace(text: &str) -> Option<usize> {
    let indent = |byte| indentation(text, byte).len();
    let mut braces = brackets(text);
    braces.retain(|bracket| bracket.holds.is_brace());
    braces.iter().find(|brace| !brace.is_closed)?;
    // A block that lacks its brace takes that of the block around it, which is further left.
    braces.retain(|it| !it.is_closed || indent(it.end) < indent(it.header));
    let robber = braces.iter().rev().min_by_key(|brace| brace.end)?;
    let depth = indent(robber.header);
    let mut after = robber.open;
    code_tokens(text).skip_while(|token| token.start <= robber.open).find_map(|token| {
        let gap = &text[std::mem::replace(&mut after, token.end())..token.start];
        let ends_block = gap.contains('\n') && indent(token.start) <= depth;
        (ends_block && gap.ends_with([' ', '\t', '\n'])).then(|| token.start - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finished(marked: &str) -> String {
        finish_line(&marked.replace('|', ""), marked.find('|').unwrap())
    }

    #[test]
    fn a_line_is_finished_only_where_it_is_unfinished() {
        assert_eq!(finished("{ f(a[b| // c\n g(); }"), "{ f(a[b]); // c\n g(); }");
        assert_eq!(finished("{ f(g(b|); }"), "{ f(g(b)); }");
        assert_eq!(finished("{ f(a, |\n}"), "{ f(a, )\n}");
        for whole in ["{ f(a|,\n b); }", "{ a|\n .b(); }", "{ int x = a| +\n b; }"] {
            assert_eq!(finished(whole), whole.replace('|', ""));
        }
    }

    #[test]
    fn a_missing_brace_goes_where_the_indentation_says() {
        let text = "class A {\n  void f() {\n    if (x) {\n      y();\n  }\n  int z;\n}";
        assert_eq!(close_blocks(text), text.replace("\n  }", "\n }}"));
        assert_eq!(close_blocks("void f() {\n  x"), "void f() {\n  x\n}");
    }
}
