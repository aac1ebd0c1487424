//! From a key's byte to the list of completions on the screen, and what typing code with lists costs.

use anyhow::Result;

use crate::edit::{EDITS, PACE};
use crate::ide::{Ide, Key};
use crate::program;
use crate::samples::Samples;
use crate::support::Jdk;
use crate::table::Table;
use crate::terminal::{Terminal, key};

/// Ordinary statements, in which nearly every word opens a list.
const CODE: &str = "StringBuilder words = new StringBuilder();\rfor (String arg : args) \
                    words.append(arg.trim());\rint size = Math.max(words.length(), text.length());\r\
                    System.out.println(\"size \" + size);\r";

pub fn table() -> Table {
    let title = "Key to the list of completions, in a 300-line file after two idle seconds";
    Table::new("complete", title, &["median", "p95", "median bytes a key"])
        .row("after a dot", |jdk| list(jdk, "text", ".", "charAt("))
        .row("Ctrl+Space on a name", |jdk| list(jdk, "Linke", key::CTRL_SPACE, "LinkedList"))
        .row("key to echo, typing code", typing)
}

/// With the cursor on a new line in `main`.
fn open(jdk: &Jdk) -> Ide {
    let mut ide = Ide::running(jdk, &program::long(300));
    ide.press([key::END, key::ENTER].concat(), |_| true, PACE);
    ide
}

/// Pastes `start`, which opens no list, so that the question is asked by `keys` alone.
fn list(jdk: &Jdk, start: &str, keys: &str, row: &str) -> Result<Vec<String>> {
    let mut ide = open(jdk);
    let has_list = |terminal: &Terminal| terminal.shows("╯");
    let round = |number| {
        // The number makes each round's text a new one.
        let line = format!("int n = {number}; {start}");
        ide.press(format!("\x1b[200~{line}\x1b[201~"), |t| t.shows(&line) && !has_list(t), PACE);
        let key = ide.press(keys, |terminal| has_list(terminal) && terminal.shows(row), PACE);
        ide.press(key::ctrl('z').repeat(1 + usize::from(keys == ".")), |t| !t.shows(&line), PACE);
        key
    };
    Ok(cells((0..EDITS).map(round).collect()))
}

fn typing(jdk: &Jdk) -> Result<Vec<String>> {
    let mut ide = open(jdk);
    let press = |letter: char| {
        let before = ide.place();
        ide.press(letter.to_string(), |terminal| Ide::place_on(terminal) != before, PACE)
    };
    Ok(cells(CODE.chars().map(press).collect()))
}

fn cells(keys: Vec<Key>) -> Vec<String> {
    let times: Samples = keys.iter().map(|key| key.time).collect();
    let bytes: Samples<_> = keys.iter().map(|key| key.bytes).collect();
    vec![times.milliseconds(50), times.milliseconds(95), bytes.percentile(50).to_string()]
}
