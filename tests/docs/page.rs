//! A page of the manual, read for what can be checked in it.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::{Sandbox, sandbox};

#[derive(Default)]
pub struct Page {
    /// Relative to the repository.
    pub path: PathBuf,
    pub text: String,
    pub blocks: Vec<Block>,
    /// What stands between backticks.
    pub spans: Vec<String>,
    /// The targets of its links and images.
    pub links: Vec<String>,
    /// Its headings, as links name them.
    pub anchors: Vec<String>,
}

/// Fenced code.
pub struct Block {
    pub language: String,
    /// What follows the language after the opening fence, which readers do not see.
    pub note: String,
    pub text: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn pages() -> Vec<Page> {
    let names = fs::read_dir(repository().join("docs")).unwrap().map(|it| it.unwrap().file_name());
    let docs = names.filter(|name| Path::new(name).extension().is_some_and(|end| end == "md"));
    let docs = docs.map(|name| Page::read(Path::new("docs").join(name)));
    ["README.md", "CHANGELOG.md"].map(Page::read).into_iter().chain(docs).collect()
}

impl Page {
    pub fn read(path: impl AsRef<Path>) -> Self {
        let text = fs::read_to_string(repository().join(&path)).unwrap();
        let mut page = Self { path: path.as_ref().into(), text: text.clone(), ..Self::default() };
        let (mut inside, mut fence) = (String::new(), String::new());
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. }) => inside.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    (inside, fence) = (String::new(), info.into_string());
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Text(text) => inside.push_str(&text),
                Event::Code(code) => {
                    inside.push_str(&code);
                    page.spans.push(code.into_string());
                }
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&inside)),
                Event::End(TagEnd::CodeBlock) => {
                    let (language, note) = fence.split_once(' ').unwrap_or((&fence, ""));
                    let (language, note) = (language.into(), note.into());
                    page.blocks.push(Block { language, note, text: inside.clone() });
                }
                _ => {}
            }
        }
        page
    }

    /// A sandbox with the files that the page takes for granted, from `tests/docs/files/PAGE`.
    pub fn sandbox(&self) -> Sandbox {
        let sandbox = sandbox();
        let files = repository().join("tests/docs/files").join(self.path.file_stem().unwrap());
        for file in walkdir::WalkDir::new(&files).into_iter().flatten() {
            if let Ok(bytes) = fs::read(file.path()) {
                sandbox.write(file.path().strip_prefix(&files).unwrap(), bytes);
            }
        }
        sandbox
    }
}

fn anchor(heading: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || matches!(c, '-' | '_');
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}
