//! The text that a new file starts with, and the home of the scratch program.

use std::io;
use std::path::{Path, PathBuf};

use crate::program::Source;
use crate::sys::{files, folders};
use crate::text::Position;
use crate::text::keywords::can_name_a_class;
use crate::text::tokens::is_word_char;

/// A program that prints a greeting, for the new file `path`, and the end of the greeting's line.
pub fn starter(path: &Path) -> (String, Position) {
    const GREETING: &str = "System.out.println(\"Hello, world!\");";
    let end = |line, margin| Position { line, column: (margin + GREETING.len() + 1) as u32 };
    if Source::is_snippet(path) {
        return (format!("{GREETING}\n"), end(1, 0));
    }
    let class = match path.file_stem().and_then(|stem| stem.to_str()).filter(|s| names_class(s)) {
        Some(name) => format!("public class {name}"),
        None => "class Main".into(),
    };
    let main = "public static void main(String[] args)";
    (format!("{class} {{\n    {main} {{\n        {GREETING}\n    }}\n}}\n"), end(3, 8))
}

/// The file of the program that jlive opens when it is given none. Its folder is made.
pub fn scratch_path() -> io::Result<PathBuf> {
    let folder = folders::state().ok_or_else(files::no_home)?.join("scratch");
    folders::create_private(&folder)?;
    Ok(folder.join("Main.java"))
}

fn names_class(name: &str) -> bool {
    // A class with either name would hide the one that the starter uses.
    let is_taken = matches!(name, "String" | "System") || !can_name_a_class(name);
    name.chars().all(is_word_char) && !name.starts_with(char::is_numeric) && !is_taken
}
