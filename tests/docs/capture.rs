//! The README's picture is the real screen. `scripts/capture` takes it again.

use std::time::{Duration, Instant};
use std::{env, fs};

use crate::page::{Page, repository};
use crate::svg;
use crate::terminal::Terminal;

const PICTURE: &str = "docs/ide.svg";
const COLUMNS: u16 = 128;
const ROWS: u16 = 19;

#[test]
fn the_picture_is_the_screen() {
    let sandbox = Page::read("README.md").sandbox();
    let mut jlive = sandbox.jlive();
    jlive.env("COLORTERM", "truecolor").arg("Squares.java:10:31");
    let mut ide = Terminal::start(&jlive, COLUMNS, ROWS);
    ide.wait_for("the sum is 1").wait_for("! held");
    let is_renewing = env::var_os("JLIVE_CAPTURE").is_some();
    if is_renewing {
        // The time on the status line should be that of an edit, not of the JVMs' start.
        ide.read_until(Instant::now() + Duration::from_secs(5));
    }
    ide.send("0").wait_for("the sum is 385").wait_for("» sum = 1, 5").wait_for("! held");

    let file = repository().join(PICTURE);
    if is_renewing {
        fs::write(&file, svg::draw(ide.screen())).unwrap();
    }
    let picture = fs::read_to_string(file).unwrap();
    ide.wait_until(&format!("the screen of {PICTURE}; scripts/capture renews that"), |ide| {
        without_status(&svg::draw(ide.screen())).eq(without_status(&picture))
    });
}

/// The status line holds the JDK's version and a time.
fn without_status(picture: &str) -> impl Iterator<Item = &str> {
    let status = format!(r#"<g id="row{}">"#, ROWS - 2);
    picture.lines().filter(move |line| !line.starts_with(&status))
}
