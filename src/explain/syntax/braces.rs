//! Finds where a brace is missing, or one too many: the change that best fits the indentation.

use std::cmp::Reverse;

use super::nesting::{Block, Change, Holds, Nesting};
use super::{Slip, insertion_title};
use crate::explain::code::{BRACKETS, Code, among};
use crate::explain::repair::Repair;
use crate::text::keywords::CONDITIONALS;
use crate::text::tokens::{Kind, tokens};

/// Each change is scored by walking the whole text, so only this many before the first error, and
/// after it, are. javac notices within a method's length.
const BEFORE: usize = 200;
const AFTER: usize = 40;
/// The most braces that one repair changes.
const MOST_CHANGES: usize = 4;
const MOST_REPAIRS: usize = 8;
/// What counts against a change that would not remove the first error, and against a removal.
const LATE: u32 = 3;
const REMOVAL: u32 = 1;

/// `first_error` is the byte of javac's first caret.
pub fn slip(code: &Code, first_error: usize) -> Option<Slip> {
    let surplus = Some(code.surplus(BRACKETS[2])).filter(|&surplus| surplus != 0)?;
    let nesting = Nesting::of(code);
    let caret = code.token_from(first_error + 1);
    let all = if surplus > 0 { closings(code) } else { openings(code) };
    let split = all.partition_point(|change| change.token() <= caret);
    let near = &all[split.saturating_sub(BEFORE)..all.len().min(split + AFTER)];
    let ranked = |settled: &[Change]| {
        let mut ranked: Vec<_> =
            near.iter().map(|&change| (with(settled, change), change)).collect();
        ranked
            .retain(|(_, change)| matches!(change, Change::Close(_)) || !settled.contains(change));
        ranked.sort_by_cached_key(|(changes, change)| {
            let against = LATE * u32::from(change.token() > caret && settled.is_empty())
                + REMOVAL * u32::from(matches!(change, Change::Remove(_)));
            (nesting.walk(changes).0 + against, Reverse(change.token()))
        });
        ranked.into_iter().map(|(changes, _)| changes)
    };
    let mut choices: Vec<_> = ranked(&[]).take(MOST_REPAIRS).collect();
    let mut best = choices.first()?.clone();
    for _ in 1..surplus.unsigned_abs().min(MOST_CHANGES) {
        best = ranked(&best).next()?;
    }
    if best.len() > 1 {
        choices.insert(0, best.clone());
    }
    let (kind, block) = match best[0] {
        Change::Open(block) => ("open-brace", Some(block)),
        Change::Close(_) => ("close-brace", nesting.walk(&best).1.first().copied()),
        Change::Remove(_) => ("extra-brace", None),
    };
    let mut facts = vec![("symbol", if surplus > 0 { "{" } else { "}" }.to_owned())];
    if let Some(block) = block {
        facts.push(("opened", code.line_of(code.start(block.header)).to_string()));
        facts.extend(name_of(code, block).map(|name| ("block", name.to_owned())));
    }
    // At the end of the file, javac's caret is on the last token.
    let felt_from = code.start(best[0].token().saturating_sub(1));
    let repairs = choices.iter().map(|changes| repair(code, &nesting, changes)).collect();
    Some(Slip { kind, facts, felt_from, repairs })
}

fn with(settled: &[Change], change: Change) -> Vec<Change> {
    let mut changes = [settled, &[change]].concat();
    changes.sort_by_key(Change::token);
    changes
}

/// The ways to mend a text that has too many `{`, in order.
fn closings(code: &Code) -> Vec<Change> {
    let (mut changes, mut in_array) = (Vec::new(), false);
    for gap in 1..=code.tokens.len() {
        let (before, next) = (code.back(gap, 1), code.word(gap));
        in_array = in_array && before != ";" || before == "{" && among("= ]", code.back(gap, 2));
        let ends_statement = among("; { }", before)
            && (code.breaks_line(gap) || among("} ) catch else finally while", next));
        let ends_elements = among("; )", next) || next == "," && code.word(gap + 1) == "{";
        // The constants of an enum need no semicolon.
        let ends_constants =
            code.breaks_line(gap) && code.is_name(gap - 1) && code.back(gap, 2) == ",";
        if ends_statement || ends_constants || in_array && (ends_elements || next == "}") {
            changes.push(Change::Close(gap));
        }
        changes.extend((next == "{" && among("{ ; }", before)).then_some(Change::Remove(gap)));
    }
    changes
}

/// The ways to mend a text that has too many `}`, in order.
fn openings(code: &Code) -> Vec<Change> {
    let (mut changes, mut among_elements) = (Vec::new(), false);
    for gap in (1..code.tokens.len()).rev() {
        let (before, next) = (code.back(gap, 1), code.word(gap));
        among_elements = among_elements && next != ";" || next == "}" && !among("; { }", before);
        let in_array = before == "{" || before == "," && code.back(gap, 2) == "}";
        let starts_array =
            before == "=" || before == "]" && code.back(gap, 2) == "[" && !among("[ =", next);
        changes.extend((next == "}").then_some(Change::Remove(gap)));
        if among_elements && (in_array || starts_array) {
            changes.push(Change::Open(Block::at(code, gap, in_array)));
        } else if next != "{" && ends_header(code, gap) {
            changes.push(Change::Open(Block::at(code, gap, false)));
        }
    }
    changes.reverse();
    changes
}

/// Whether a block may open in this gap.
fn ends_header(code: &Code, gap: usize) -> bool {
    let (before, next) = (code.back(gap, 1), code.word(gap));
    let starts_body = next == "}" || code.tokens[gap].kind == Kind::Word && next != "throws";
    if before == ")" {
        let name = code.partner(gap - 1).map_or("", |opener| code.back(opener, 1));
        return CONDITIONALS.contains(&name) && next != ";" || starts_body || next == "@";
    }
    let is_declaration = || {
        let first = code.statement_start(gap);
        (first..gap).any(|token| code.declares_class(token) || code.word(token) == "throws")
            && !(first + 1..gap)
                .any(|token| code.breaks_line(token) && among("private public", code.word(token)))
    };
    among("do finally try", before) && next != "("
        || before == "else" && (next != "if" || code.breaks_line(gap))
        || before == ">" && code.back(gap, 2) == "-"
        || code.breaks_line(gap)
            && (among("static :", before)
                || (code.is_name(gap - 1) || before == ">") && is_declaration())
}

/// The word that a person would call this block by.
fn name_of<'a>(code: &Code<'a>, block: Block) -> Option<&'a str> {
    let is_after_brackets = code.word(block.header) == "(";
    let name = match code.class_declared_before(block.opener) {
        _ if block.holds == Holds::Elements => return None,
        Some(class) => class,
        None => block.header.checked_sub(usize::from(is_after_brackets))?,
    };
    let is_named = is_after_brackets || block.holds == Holds::Members;
    Some(code.word(name)).filter(|word| is_named || among("do else finally try", word))
}

fn repair(code: &Code, nesting: &Nesting, changes: &[Change]) -> Repair {
    let mut closed = nesting.walk(changes).1.into_iter();
    let mut repairs = changes.iter().map(|change| match *change {
        Change::Open(block) => open(code, block),
        Change::Close(gap) => close(code, gap, closed.next()),
        Change::Remove(brace) => remove(code, brace),
    });
    let mut first = repairs.next().unwrap_or_else(|| Repair::insert("", 0, ""));
    first.edits.extend(repairs.flat_map(|repair| repair.edits));
    if changes.len() > 1 {
        first.title = format!("Balance the braces in {} places", changes.len());
    }
    first
}

fn open(code: &Code, block: Block) -> Repair {
    let (at, text) = match block.holds {
        Holds::Elements if !code.breaks_line(block.opener) || code.back(block.opener, 1) == "," => {
            (code.start(block.opener), "{")
        }
        _ => (code.gap_start(block.opener), " {"),
    };
    // A space that is left at the end of the line serves as the one before the brace.
    let has_space = code.text[at..].starts_with(" \n");
    let (at, text) = if has_space { (at + 1, "{") } else { (at, text) };
    Repair::insert(insertion_title(code, "{", at), at, text)
}

fn close(code: &Code, gap: usize, block: Option<Block>) -> Repair {
    let (end, next) = (code.gap_start(gap), code.start(gap));
    let is_on_one_line = |block: Block| !(block.opener + 1..gap).any(|gap| code.breaks_line(gap));
    let inline = |at, text| Repair::insert(insertion_title(code, "}", at), at, text);
    let block = match block {
        _ if among("catch else finally", code.word(gap)) => return inline(next, "} "),
        Some(block) if block.holds == Holds::Elements && !code.breaks_line(gap) => {
            return inline(end, "}");
        }
        Some(block)
            if code.word(gap) == ";"
                || code.word(gap) == ")"
                || code.word(block.header) == "do" =>
        {
            return inline(next, "}");
        }
        Some(block)
            if code.breaks_line(gap) && (block.opener + 1 == gap || !is_on_one_line(block)) =>
        {
            block
        }
        _ => return inline(end, " }"),
    };
    let indentation = code.indentation(code.start(block.header));
    // Comments that are indented as the block's statements are stay inside it.
    let comments =
        tokens(&code.text[end..next]).map(|comment| end + comment.start..end + comment.end());
    let inside =
        comments.take_while(|comment| code.indentation(comment.start).len() > indentation.len());
    let line_end = code.line_around(inside.last().map_or(end, |comment| comment.end)).end;
    let title = format!("Insert `}}` below line {}", code.line_of(line_end));
    match line_end < next {
        true => Repair::insert(title, line_end + 1, format!("{indentation}}}\n")),
        false => Repair::insert(title, next, format!("\n{indentation}}}")),
    }
}

fn remove(code: &Code, brace: usize) -> Repair {
    let (range, symbol) = (code.range(brace), code.word(brace));
    let line = code.line_around(range.start);
    let title = format!("Remove the extra `{symbol}` on line {}", code.line_of(range.start));
    let is_alone = code.text[line.clone()].trim() == symbol;
    Repair::replace(
        title,
        if is_alone { line.start..code.text.len().min(line.end + 1) } else { range },
        "",
    )
}
