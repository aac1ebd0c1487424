//! Each page's examples, taken in order in one folder, as a reader would try them.
//!
//! | fence | what is done with the block |
//! | --- | --- |
//! | `console` | each `$ COMMAND` is run, and has to print the lines below it |
//! | `LANGUAGE file=PATH` | it is written there, for the commands that follow |
//! | `LANGUAGE from=PATH` | each of its lines has to be in that file of the repository |
//! | `json watch` | `jlive watch --json` has to print it after a save |
//! | `sh` | its `jlive` commands have to be valid, and its scripts to exist |
//! | `text` | nothing: it is a diagram or a listing |

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use crate::page::{Block, Page, pages, repository};
use crate::support::{JLIVE, Sandbox};
use crate::terminal::{Terminal, key};

/// The home folder as the manual shows it.
const HOME: &str = "/home/you";

#[test]
fn examples_do_what_they_show() {
    let mut faults = Vec::new();
    for page in pages() {
        let sandbox = page.sandbox();
        let found = page.blocks.iter().flat_map(|block| try_out(block, &sandbox));
        faults.extend(found.map(|fault| format!("{}: {fault}", page.path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// What is wrong with the block.
fn try_out(Block { language, note, text }: &Block, sandbox: &Sandbox) -> Vec<String> {
    match (language.as_str(), note.split_once('=').unwrap_or((note, ""))) {
        ("console", _) => {
            let session = format!("\n{text}");
            session.split("\n$ ").skip(1).filter_map(|step| run(step, sandbox)).collect()
        }
        (_, ("file", path)) => {
            let in_home = path.strip_prefix("~/").map(|path| sandbox.home().join(path));
            sandbox.write(in_home.unwrap_or(path.into()), text);
            Vec::new()
        }
        (_, ("from", path)) => {
            let whole = fs::read_to_string(repository().join(path)).unwrap();
            let lacking = text.lines().filter(|line| !whole.contains(line));
            lacking.map(|line| format!("{path} lacks {line}")).collect()
        }
        ("json", ("watch", _)) => Vec::from_iter(watch(text, sandbox)),
        ("sh", _) => text.lines().filter_map(validate).collect(),
        ("text", _) => Vec::new(),
        _ => vec![format!("nothing tests this example:\n{text}")],
    }
}

/// `step` is a command, and below it what it prints on both streams.
fn run(step: &str, sandbox: &Sandbox) -> Option<String> {
    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
    let path = format!("{}:/usr/bin:/bin", Path::new(JLIVE).parent().unwrap().display());
    let mut shell = sandbox.command("sh");
    let ran = shell.env("PATH", path).args(["-c", &format!("exec 2>&1; {command}")]).output();
    let printed = String::from_utf8(ran.unwrap().stdout).unwrap();
    let printed = printed.replace(sandbox.home().to_str().unwrap(), HOME);
    (timeless(&printed) != timeless(shown)).then(|| format!("`{command}` prints:\n{printed}"))
}

/// Without the figures of `  24 ms` and of `"time_ms":1.2`.
fn timeless(text: &str) -> String {
    let is_figure = |c: char| c.is_ascii_digit() || c == '.' || c == ' ';
    let lines = text.trim_end().lines().map(|line| {
        match (line.strip_suffix(" ms"), line.split_once("\"time_ms\":")) {
            (Some(start), _) => format!("{} ms\n", start.trim_end_matches(is_figure)),
            (_, Some((start, end))) => format!("{start}{}\n", end.trim_start_matches(is_figure)),
            _ => format!("{line}\n"),
        }
    });
    lines.collect()
}

fn validate(line: &str) -> Option<String> {
    match line.split(' ').next()? {
        "jlive" => {
            let words = shell_words::split(line).unwrap();
            let words = words.iter().take_while(|word| !word.ends_with('>'));
            let error = jlive::cli::definitions().try_get_matches_from(words).err()?;
            error.use_stderr().then(|| format!("`{line}`: {error}"))
        }
        script if script.starts_with("scripts/") && !repository().join(script).exists() => {
            Some(format!("there is no {script}"))
        }
        _ => None,
    }
}

/// Saves a change to `Worker.doit` while `Sleeper`, which has called it, is running.
fn watch(shown: &str, sandbox: &Sandbox) -> Option<String> {
    let mut command = sandbox.jlive();
    command.args(["watch", "--json", "Sleeper.java"]).stdin(Stdio::null()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut events = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let is_output = |event: &String| event.starts_with(r#"{"event":"output""#);
    events.find(is_output).unwrap();
    let worker = fs::read_to_string(sandbox.path("Worker.java")).unwrap();
    sandbox.write("Worker.java", worker.replace("old", "new"));
    let printed: Vec<_> = events.filter(|e| !is_output(e)).take(shown.lines().count()).collect();
    child.kill().and_then(|()| child.wait()).unwrap();
    let printed = printed.join("\n");
    (printed != shown.trim_end()).then(|| format!("a save under `watch` prints:\n{printed}"))
}

#[test]
fn the_manuals_config_binds_its_keys() {
    let page = Page::read("docs/config.md");
    let sandbox = page.sandbox();
    try_out(&page.blocks[0], &sandbox);
    let mut keys = Terminal::start(sandbox.jlive().args(["doctor", "--keys"]), 80, 24);
    keys.wait_for("Press q").send(key::F5).wait_for("Run for real");
    keys.send("\x1b[15;2~").wait_for("Start over").send(key::ctrl('n')).wait_for("no action");
}
