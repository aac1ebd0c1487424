//! Every crate that goes into the binary has a licence under which jlive can be passed on.

use std::process::Command;

use spdx::{Expression, ParseMode};

/// MPL-2.0 binds only the files that carry it, which jlive uses unchanged.
const ACCEPTED: &[&str] = &[
    "MIT",
    "Apache-2.0",
    "BSD-3-Clause",
    "ISC",
    "Zlib",
    "BSL-1.0",
    "CC0-1.0",
    "Unicode-3.0",
    "MPL-2.0",
];
const TARGETS: [&str; 2] = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin"];

fn is_accepted(licence: &str) -> bool {
    Expression::parse_mode(licence, ParseMode::LAX).is_ok_and(|expression| {
        expression.evaluate(|term| term.license.id().is_some_and(|id| ACCEPTED.contains(&id.name)))
    })
}

#[test]
fn every_dependency_has_an_accepted_licence() {
    let mut tree = Command::new(env!("CARGO"));
    tree.current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["tree", "--locked", "--edges=no-dev", "--prefix=none", "--format={p}|{l}|"])
        .args(TARGETS.map(|target| format!("--target={target}")));
    let output = tree.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let listing = String::from_utf8(output.stdout).unwrap();
    assert!(listing.contains("ratatui v"), "{listing}");
    let is_refused = |line: &&str| line.split('|').nth(1).is_some_and(|it| !is_accepted(it));
    assert_eq!(Vec::from_iter(listing.lines().filter(is_refused)), [""; 0]);
}

#[test]
fn a_licence_that_is_missing_or_not_on_the_list_is_refused() {
    assert!(["MIT/Apache-2.0", "GPL-3.0-only OR MIT"].into_iter().all(is_accepted));
    assert!(!["", "GPL-3.0-only", "MIT AND GPL-3.0-only", "mine"].into_iter().any(is_accepted));
}
