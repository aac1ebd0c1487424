//! Editing tests read as before, keys, after. `|` is the cursor and `^` the selection's other end.

mod editing;
mod insertion;
mod properties;
mod typing;

use super::spot::{Selection, Spot};
use super::{Buffer, Edit, Motion};
use crate::config::Indentation;

fn buffer(marked: &str) -> Buffer {
    let mut buffer = Buffer::new(&marked.replace(['|', '^'], ""), Indentation::default());
    let spot = |mark| {
        let before = marked.split_once(mark)?.0;
        Some(Spot::default().after(&before.replace(['|', '^'], "")))
    };
    let cursor = spot('|').unwrap();
    buffer.selection = Selection { anchor: spot('^').unwrap_or(cursor), cursor };
    buffer
}

fn marked(buffer: &Buffer) -> String {
    let (lines, selected) = (&buffer.lines, buffer.selection.range());
    let marks = match buffer.selection {
        selection if selection.is_empty() => ["|", ""],
        selection if selection.cursor == selected.start => ["|", "^"],
        _ => ["^", "|"],
    };
    let before = lines.slice(Spot::default()..selected.start);
    let after = lines.slice(selected.end..lines.end());
    [&before, marks[0], &lines.slice(selected), marks[1], &after].concat()
}

const EDITS: [(&str, Edit); 16] = [
    ("ret", Edit::Newline),
    ("tab", Edit::Tab),
    ("indent", Edit::Indent),
    ("outdent", Edit::Outdent),
    ("bs", Edit::Backspace),
    ("del", Edit::Delete),
    ("word-bs", Edit::DeleteWordLeft),
    ("word-del", Edit::DeleteWordRight),
    ("kill", Edit::DeleteLine),
    ("dup", Edit::DuplicateLine),
    ("raise", Edit::MoveLineUp),
    ("lower", Edit::MoveLineDown),
    ("comment", Edit::ToggleComment),
    ("reindent", Edit::Reindent),
    ("undo", Edit::Undo),
    ("redo", Edit::Redo),
];

const MOTIONS: [(&str, Motion); 13] = [
    ("left", Motion::Left),
    ("right", Motion::Right),
    ("up", Motion::Up),
    ("down", Motion::Down),
    ("word-left", Motion::WordLeft),
    ("word-right", Motion::WordRight),
    ("home", Motion::Home),
    ("end", Motion::End),
    ("page-up", Motion::PageUp(2)),
    ("page-down", Motion::PageDown(2)),
    ("top", Motion::Top),
    ("bottom", Motion::Bottom),
    ("match", Motion::MatchingBracket),
];

fn type_text(buffer: &mut Buffer, text: &str) {
    text.chars().for_each(|c| buffer.edit(Edit::Type(c)));
}

/// Types `keys`, in which `<name>` is an edit or a motion and `<s-name>` a motion that selects.
fn press(buffer: &mut Buffer, keys: &str) {
    for (index, piece) in keys.split('<').enumerate() {
        let (name, text) = if index == 0 { ("", piece) } else { piece.split_once('>').unwrap() };
        if let Some((_, edit)) = EDITS.iter().find(|edit| edit.0 == name) {
            buffer.edit(*edit);
        } else if index > 0 {
            let motion = MOTIONS.iter().find(|motion| motion.0 == name.trim_start_matches("s-"));
            buffer.go(motion.unwrap().1, name.starts_with("s-"));
        }
        type_text(buffer, text);
    }
}

#[track_caller]
fn check(before: &str, keys: &str, after: &str) {
    check_with(before, |buffer| press(buffer, keys), after);
}

#[track_caller]
fn check_with<T>(before: &str, act: impl FnOnce(&mut Buffer) -> T, after: &str) -> T {
    let mut buffer = buffer(before);
    let result = act(&mut buffer);
    assert_eq!(marked(&buffer), after);
    result
}
