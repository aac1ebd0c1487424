//! Moving, selecting, erasing, whole lines, undo, searching and reloading.

use super::{buffer, check, check_with, marked, press};
use crate::editor::{Buffer, Find, Matches, Search};
use crate::text::Position;

fn at(line: u32, column: u32) -> Position {
    Position { line, column }
}

#[test]
fn moving() {
    check("|e\u{301}👩‍💻x", "<right><right>", "e\u{301}👩‍💻|x");
    check("a\n|b", "<left>", "a|\nb");
    check("abcd|e\n\n你好吗", "<down><down>", "abcde\n\n你好|吗");
    check("\t|a\nbcdefg", "<down>", "\ta\nbcde|fg");
    check("a|b", "<up>", "|ab");
    check("a|\nb\nc\nd", "<page-down>", "a\nb\nc|\nd");
    check("|  my_x$1 += b", "<word-right><word-right>", "  my_x$1 +=| b");
    check("a.length |", "<word-left>", "a.|length ");
    check("\t a|", "<home>", "\t |a");
    check("\t |a", "<home>", "|\t a");
}

#[test]
fn selecting() {
    check("a|b\nc", "<s-down>", "a^b\nc|");
    check("a^bc|d", "<left>", "a|bcd");
    check("a|bc^d", "x", "ax|d");
    check_with("|f(größe)", |b| b.select_word(at(1, 5)), "f(^größe|)");
    check_with("|a bc", |b| b.select_word(at(1, 99)), "a ^bc|");
    check_with("|a\nb\nc", |b| b.select_line(2), "a\n^b\n|c");
    check_with("|a\nb", |b| b.go_to(at(99, 99), false), "a\nb|");
    check_with("a\nb|", |b| b.go_to(at(0, 0), true), "|a\nb^");
}

#[test]
fn brackets_match_outside_literals_and_comments() {
    check(
        "|{ \"}\" '}' // }\n/* }\n} */ \"\"\"\n}\"\"\" }",
        "<match><s-end>x",
        "{ \"}\" '}' // }\n/* }\n} */ \"\"\"\n}\"\"\" x|",
    );
    assert_eq!(buffer("é(a[0])|").matching_brackets(), Some([at(1, 7), at(1, 2)]));
    assert_eq!(buffer("{ f(\n|}").matching_brackets(), Some([at(2, 1), at(1, 1)]));
    assert_eq!(buffer("\"|(\")").matching_brackets(), None);
    assert_eq!(buffer(&format!("{}|", "(".repeat(30_000))).matching_brackets(), None);
}

#[test]
fn the_matching_bracket_follows_the_cursor_and_the_text() {
    let mut buffer = buffer("|(ab)");
    for (keys, pair) in [
        ("", Some([at(1, 1), at(1, 4)])),
        ("<right>", Some([at(1, 1), at(1, 4)])),
        ("<del>", Some([at(1, 1), at(1, 3)])),
        ("<end>", Some([at(1, 3), at(1, 1)])),
    ] {
        press(&mut buffer, keys);
        assert_eq!(buffer.matching_brackets(), pair, "{keys}");
    }
}

#[test]
fn erasing() {
    check("a👩‍💻|", "<bs>", "a|");
    check("a|\nb", "<del>", "a|b");
    check("|", "<bs><del><word-bs><kill>", "|");
    check("a {\n  b\n     |c", "<bs><bs>", "a {\n  b\n  |c");
    check("int total |= 1", "<word-bs>", "int |= 1");
    check("int| total = 1", "<word-del>", "int| = 1");
}

#[test]
fn whole_lines() {
    check("a\nb|b\ncc", "<kill>", "a\nc|c");
    check("a\nb|", "<kill>", "a|");
    check("a|b", "<dup>", "ab\na|b");
    check("^a\nb\n|c", "<dup>", "a\nb\n^a\nb\n|c");
    check("a\nb|", "<raise><raise>", "b|\na");
    check("^a\nb\n|c", "<lower><lower>", "c\n^a\nb|");
    check("^  a\n\n    b|", "<comment>", "^  // a\n\n  //   b|");
    check("^  // a\n\n  //b|", "<comment>", "^  a\n\n  b|");
    check("^// a\nb|", "<comment><comment>", "^// a\nb|");
    check("^a\n\n\tb\n|c", "<tab>", "^\ta\n\n\t\tb\n|c");
    check("^a\n  b\n    c|", "<outdent>", "^a\nb\n  c|");
}

#[test]
fn the_clipboard() {
    check_with("a^b|", |b| b.paste("{\r\n  (\r\"\0"), "a{\n  (\n\"|");
    check_with("{|}", |b| (press(b, "\n"), b.paste("\ta\n\tb")), "{\n\ta\n\tb|\n}");
    check_with("a|", |b| (b.paste("b c\nd"), press(b, "<undo>")), "a|");
    assert_eq!(check_with("a^b|c", Buffer::cut, "a|c"), "b");
    assert_eq!(check_with("a|\nb", Buffer::cut, "b|"), "a\n");
}

#[test]
fn undo_goes_by_words_and_operations() {
    check("|", "int total<undo>", "int |");
    check("|", "int total<undo><undo><redo>", "int |");
    check("|", "ab<left>c<undo>", "a|b");
    check("one two|", "<bs><bs><bs><bs><bs><undo>", "one|");
    check("^a\nb|", "<comment><undo>", "^a\nb|");
    check("a^b|", "xy<undo>", "a^b|");
    check("|", "a<undo>b<redo>", "b|");
    check("|", &("a ".repeat(500) + &"<undo>".repeat(499)), "a |");
}

#[test]
fn undoing_to_the_saved_text_leaves_it_unmodified() {
    let mut buffer = buffer("|");
    press(&mut buffer, "ab");
    buffer.mark_saved(buffer.text());
    for (keys, modified) in [("c", true), ("<undo>", false), ("<undo>", true), ("<redo>", false)] {
        let revision = buffer.revision();
        press(&mut buffer, keys);
        assert_eq!((buffer.is_modified(), buffer.revision() > revision), (modified, true));
    }
}

#[test]
fn positions_follow_their_text() {
    let mut buffer = buffer("|é x\ny");
    press(&mut buffer, "a");
    let then = buffer.revision();
    press(&mut buffer, "\n你");
    assert_eq!(
        [at(1, 1), at(1, 4), at(2, 1)].map(|p| buffer.follow(p, then)),
        [at(1, 1), at(2, 4), at(3, 1)]
    );
    press(&mut buffer, "<s-end><del>");
    assert_eq!(buffer.follow(at(1, 4), then), at(2, 2));
}

#[test]
fn finding_and_replacing() {
    let ab = Search::new("äb");
    check_with("äb ^äb| ÄB", |b| b.find(&ab, Find::Here), "äb ^äb| ÄB");
    check_with("äb ^äb| ÄB", |b| b.find(&ab, Find::Next), "äb äb ^ÄB|");
    check_with("äb |", |b| b.find(&ab, Find::Next), "^äb| ");
    check_with("^äb|\näb äb", |b| b.find(&ab, Find::Previous), "äb\näb ^äb|");
    assert!(!check_with("|äb", |b| b.find(&Search::new("Äb"), Find::Next), "|äb"));
    assert_eq!(buffer("İäb\n^äb| äb").count_matches(&ab), Matches { total: 3, current: Some(2) });
    check_with("^äb| äb", |b| b.replace_match(&ab, "äbäb"), "äbäb ^äb|");
    assert_eq!(check_with("äb,äb\näb;|", |b| b.replace_all(&ab, "$1"), "$1,$1\n$1;|"), 3);
    check_with("äb\n|äb", |b| (b.replace_all(&ab, ""), press(b, "<undo>")), "äb\n|äb");
}

#[test]
fn reloading_keeps_the_cursor_and_is_one_step() {
    check_with("a\nb|b\nc", |b| b.set_text("a\nxyz\nc"), "a\nx|yz\nc");
    check_with("a\nb\n|", |b| b.set_text("a"), "|a");
    let mut buffer = buffer("a\nb|b\nc");
    buffer.reload("new\na\nbb\nd\n".into());
    assert_eq!((&*marked(&buffer), buffer.is_modified()), ("new\na\nb|b\nd\n", false));
    press(&mut buffer, "<undo>");
    assert_eq!((&*marked(&buffer), buffer.is_modified()), ("a\nb|b\nc", true));
}
