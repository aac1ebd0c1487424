//! Opening, saving and recovering real files.

use std::fs;
use std::path::Path;

use encoding_rs::{Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use proptest::prelude::*;
use proptest::sample::select;
use tempfile::TempDir;

use super::*;
use crate::editor::{Buffer, seeded};
use crate::text::Position;

fn file(bytes: &[u8], encoding: &'static Encoding) -> (TempDir, DiskFile) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("A.java");
    fs::write(&path, bytes).unwrap();
    (folder, DiskFile::open(&path, encoding).unwrap())
}

fn on_disk(file: &DiskFile) -> Vec<u8> {
    fs::read(file.path()).unwrap()
}

#[track_caller]
fn check(before: &[u8], encoding: &'static Encoding, text: &str, after: &[u8]) {
    let (_folder, file) = file(before, encoding);
    assert_eq!(&*file.save(text).unwrap().text(), text);
    assert_eq!(on_disk(&file), after);
}

#[test]
fn an_edited_file_keeps_its_format() {
    check(b"\xEF\xBB\xBFa\r\n", GBK, "é\nb\n", b"\xEF\xBB\xBF\xC3\xA9\r\nb\r\n");
    check(b"\xFE\xFF\0a", UTF_8, "b\n", b"\xFE\xFF\0b\0\n");
    check(b"a\r", GBK, "你\n", b"\xC4\xE3\r");
    check(b"a\r\nb\nc\r\nd", UTF_8, "new\na\nB\nc\nd", b"new\r\na\r\nB\nc\r\nd");
    check(b"a\rb\nc\n", UTF_8, "a\n\nc\n", b"a\r\rc\n");
    check(b"\xED\x40", SHIFT_JIS, "纊", b"\xED\x40");
    assert_eq!(file(b"\xFF\xFE\r\0\n\0", UTF_8).1.format(), "UTF-16LE BOM CRLF");
}

proptest! {
    #![proptest_config(seeded(60))]
    #[test]
    fn open_then_save_keeps_every_byte(
        raw in "[ab\té\r\n]{0,30}",
        (encoding, bom) in select(vec![
            (UTF_8, ""), (UTF_8, "\u{feff}"), (UTF_16LE, "\u{feff}"), (UTF_16BE, ""),
            (GBK, ""), (WINDOWS_1252, ""),
        ]),
    ) {
        let raw = format!("{bom}{raw}");
        let bytes: Vec<u8> = match encoding.name() {
            "UTF-16LE" => raw.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => raw.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => encoding.encode(&raw).0.into(),
        };
        let (_folder, file) = file(&bytes, encoding);
        let text = Buffer::new(&file.text(), Default::default()).text();
        let file = file.save(&text).unwrap();
        prop_assert_eq!(&on_disk(&file), &bytes);
        file.save(&format!("{text}x")).unwrap().save(&text).unwrap();
        prop_assert_eq!(on_disk(&file), bytes);
    }
}

#[test]
fn a_character_that_the_encoding_lacks_is_named() {
    for (encoding, text, message) in [
        (
            WINDOWS_1252,
            "é\n😀",
            r"line 2 has '😀', which windows-1252 lacks; write it as \ud83d\ude00",
        ),
        (SHIFT_JIS, "¥", r"line 1 has '¥', which Shift_JIS lacks; write it as \u00a5"),
    ] {
        let (_folder, file) = file(b"old", encoding);
        let error = file.save(text).unwrap_err().to_string();
        assert!(error.ends_with(message), "{error}");
        assert_eq!(on_disk(&file), b"old");
    }
}

#[test]
fn a_read_only_file_is_left_whole() {
    let (_folder, file) = file(b"old", UTF_8);
    let mut permissions = fs::metadata(file.path()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(file.path(), permissions).unwrap();
    assert!(DiskFile::open(file.path(), UTF_8).unwrap().is_read_only());
    assert!(file.save("new").unwrap_err().to_string().contains("read-only"));
    assert_eq!(on_disk(&file), b"old");
}

#[test]
fn only_ordinary_files_open() {
    let error = |path: &Path| DiskFile::open(path, UTF_8).unwrap_err().to_string();
    assert_eq!(error(Path::new("/")), "cannot read /: it is a folder");
    assert_eq!(error(Path::new("/dev/null")), "cannot read /dev/null: it is not an ordinary file");
}

#[test]
fn a_change_on_the_disk_is_never_overwritten_unseen() {
    let (folder, ours) = file(b"old", UTF_8);
    fs::write(ours.path(), "old").unwrap();
    assert!(ours.changed().unwrap().is_none());
    ours.clone().save("theirs").unwrap();
    assert_eq!(&*ours.changed().unwrap().unwrap().text(), "theirs");
    let Err(FileError::Changed(theirs)) = ours.save("ours") else { panic!("overwritten") };
    assert_eq!(on_disk(&ours), b"theirs");
    let ours = theirs.save("ours").unwrap();
    assert!(ours.changed().unwrap().is_none());

    let copy = ours.save_as(&folder.path().join("new/B.java"), "copy").unwrap();
    assert!(matches!(ours.save_as(copy.path(), "ours"), Err(FileError::Changed(_))));
    fs::remove_file(ours.path()).unwrap();
    assert!(!ours.changed().unwrap().unwrap().exists());
    assert_eq!(on_disk(&ours.save("ours").unwrap()), b"ours");
}

#[test]
fn of_two_saves_at_once_only_one_wins() {
    let (_folder, file) = file(b"old", UTF_8);
    let file = &file;
    let saved = std::thread::scope(|scope| {
        let threads = ["a", "b"].map(|text| scope.spawn(move || file.save(text).is_ok()));
        threads.map(|thread| thread.join().unwrap())
    });
    assert_ne!(saved[0], saved[1]);
}

/// Ends a jlive. A process that another test is starting may hold its locks a moment longer.
fn abandon(drafts: Drafts, witness: &Drafts) {
    drop(drafts);
    while witness.abandoned().is_empty() {
        std::thread::yield_now();
    }
}

#[test]
fn a_draft_is_offered_once_its_jlive_is_gone_and_to_one_jlive_only() {
    let (folder, file) = file(b"old", UTF_8);
    let open = || Drafts::open_in(folder.path().join("drafts")).unwrap();
    let (mut first, mut second, mut third) = (open(), open(), open());
    first.write(&file, "fir").unwrap();
    first.write(&file, "first").unwrap();
    second.write(&file, "second").unwrap();
    second.remove(file.path()).unwrap();
    assert!(second.recover(&file).is_none() && second.abandoned().is_empty());

    abandon(first, &third);
    assert_eq!(second.abandoned(), [file.path()]);
    let draft = second.recover(&file).unwrap();
    assert_eq!((&*draft.text, draft.file_changed), ("first", false));
    assert!(third.recover(&file).is_none());

    abandon(second, &third);
    assert!(third.recover(&file.save("newer").unwrap()).unwrap().file_changed);
    third.remove(file.path()).unwrap();
    assert_eq!(fs::read_dir(folder.path().join("drafts")).unwrap().count(), 0);
}

#[test]
fn a_starter_is_named_after_its_file_where_java_allows() {
    let first_line = |name| starter(Path::new(name)).0.lines().next().unwrap().to_owned();
    assert_eq!(first_line("a/Größe.java"), "public class Größe {");
    for name in ["my-app.java", "1.java", "for.java", "String.java"] {
        assert_eq!(first_line(name), "class Main {");
    }
    for name in ["A.java", "a.jsh"] {
        let (text, Position { line, column }) = starter(Path::new(name));
        let line = text.lines().nth(line as usize - 1).unwrap();
        assert!(line.contains("Hello") && line.len() + 1 == column as usize);
    }
}
