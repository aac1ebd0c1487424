//! What the pages name exists, and what exists is named.

use std::collections::BTreeSet;

use crate::page::{Page, pages, repository};

/// These describe the options of the benchmark and of the tests.
const FOR_DEVELOPERS: [&str; 2] = ["performance.md", "testing.md"];

#[test]
fn links_and_paths_lead_somewhere() {
    for page in pages() {
        let name = page.path.display();
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            assert!(repository().join(&file).exists(), "{name} links to {link}");
            let has_anchor = anchor.is_empty() || Page::read(file).anchors.contains(&anchor.into());
            assert!(has_anchor, "{name} links to {link}");
        }
        let words = page.spans.iter().filter_map(|span| span.split(' ').next());
        let is_ours = |word: &&str| word.starts_with("scripts/") || word.ends_with(".rs");
        for path in words.filter(is_ours).filter(|word| word.contains('/')) {
            assert!(repository().join(path).exists(), "{name} names {path}");
        }
    }
}

#[test]
fn the_readme_names_every_page_and_command() {
    let readme = Page::read("README.md");
    for page in &pages()[1..] {
        let path = page.path.to_str().unwrap();
        assert!(readme.links.contains(&path.into()), "the README has no link to {path}");
    }
    for command in jlive::cli::definitions().get_subcommands() {
        let command = format!("jlive {}", command.get_name());
        assert!(readme.text.contains(&command), "the README lacks `{command}`");
    }
}

#[test]
fn the_manual_has_the_binarys_options_and_no_others() {
    let root = jlive::cli::definitions();
    let arguments = root.get_subcommands().chain([&root]).flat_map(clap::Command::get_arguments);
    let mut defined: BTreeSet<_> = arguments.filter_map(clap::Arg::get_long).collect();
    defined.extend(["help", "version"]);

    let mut pages = pages();
    pages.retain(|page| !FOR_DEVELOPERS.iter().any(|name| page.path.ends_with(name)));
    let spans = pages.iter().flat_map(|page| &page.spans);
    let ours = spans.filter(|span| span.starts_with('-') || span.starts_with("jlive "));
    let words = ours.flat_map(|span| span.split(' '));
    let described: BTreeSet<_> = words.filter_map(|word| word.strip_prefix("--")).collect();
    assert_eq!(described, defined);
}
