//! Holds the source to the order of parts in `docs/architecture.md`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The row of each folder in the table of parts.
fn rows() -> BTreeMap<&'static str, usize> {
    let table = include_str!("../docs/architecture.md").lines();
    let cells =
        table.filter(|line| line.starts_with("| `src/")).flat_map(|it| it.split('|').nth(1));
    let folders = |(row, cell): (usize, &'static str)| {
        cell.split('`').filter_map(move |it| Some((it.strip_circumfix("src/", '/')?, row)))
    };
    cells.enumerate().flat_map(folders).collect()
}

/// The first name of each path in `rust` that starts at the crate's root, which is `depth`
/// modules up.
fn parts_used(rust: &str, depth: usize) -> Vec<&str> {
    let code = rust.lines().filter(|line| !line.trim_start().starts_with("//"));
    let (roots, mut used) = (["crate::".to_owned(), "super::".repeat(depth)], Vec::new());
    // A `super` in a file's own tests starts one module further down.
    let mut in_tests = false;
    for line in code {
        in_tests |= line == "mod tests {";
        let roots = &roots[..if in_tests { 1 } else { 2 }];
        let paths = roots.iter().flat_map(|root| line.split(root.as_str()).skip(1));
        let members = paths.flat_map(|path| match path.strip_prefix('{') {
            Some(group) => group.split(", ").collect(),
            None => vec![path],
        });
        used.extend(members.flat_map(|path| path.split(|c: char| !c.is_alphanumeric()).next()));
    }
    used
}

#[test]
fn a_path_is_seen_however_it_reaches_the_root() {
    let rust = "use crate::tui::App;\n// crate::cli\nuse super::{a, b};\nsuper::super::jdk::f();\n\
                use crate::{sys, text};\nmod tests {\nuse super::super::own;";
    assert_eq!(parts_used(rust, 2), ["tui", "jdk", "sys", "text"]);
}

#[test]
fn imports_point_only_down_the_list_of_parts() {
    let (rows, source) = (rows(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let mut wrong = Vec::new();
    for entry in WalkDir::new(&source).min_depth(2).into_iter().map(Result::unwrap) {
        let file = entry.path().strip_prefix(&source).unwrap();
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let part = file.iter().next().and_then(|folder| folder.to_str()).unwrap();
        let row = rows.get(part).unwrap_or_else(|| panic!("the list of parts lacks src/{part}/"));
        let rust = fs::read_to_string(entry.path()).unwrap();
        for used in parts_used(&rust, entry.depth() - usize::from(file.ends_with("mod.rs"))) {
            if used != part && rows.get(used).is_none_or(|other| other <= row) {
                wrong.push(format!("{} uses crate::{used}", file.display()));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
