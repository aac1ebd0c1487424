//! `jlive learn`: a course in the IDE, a report of progress, or a check of the course itself.

use std::io::{self, Write};

use anyhow::Context;
use serde_json::json;

use super::arguments::Learn;
use crate::cases::Tester;
use crate::config::Config;
use crate::engine::Settings;
use crate::learn::{Course, HARNESS_FILE, ProgressFile, verify};
use crate::text::cells::width;
use crate::text::{printable, printable_lines};
use crate::tui::{self, Enrolment, Options};

pub fn learn(arguments: Learn, config: Config, mistakes: Vec<String>) -> anyhow::Result<u8> {
    let Learn { course, report, check, json, theme, running } = arguments;
    let mut settings = running.settings(&config)?;
    settings.unlisted.push(HARNESS_FILE.into());
    if let Some((workspace, folder)) = settings.workspace().zip(course.as_deref()) {
        workspace.keep_out("the course", folder)?;
    }
    let course = course.as_deref().map_or_else(Course::built_in, Course::load)?;
    if check {
        return check_course(&course, settings, json);
    }
    let file = ProgressFile::of(&course)?;
    if report {
        return print_report(&course, &file, json).map(|()| 0);
    }
    let home = match settings.workspace() {
        Some(workspace) => workspace.path().to_owned(),
        None => file.make_folder().context("cannot make a folder for your code")?,
    };
    tui::run(Options {
        enrolment: Some(Enrolment { folder: home.join(&course.id), course, file }),
        settings,
        config,
        config_mistakes: mistakes,
        theme,
        folder: running.cwd,
        main: running.main,
        input: running.input,
        ..Options::default()
    })?;
    Ok(0)
}

fn check_course(course: &Course, settings: Settings, json: bool) -> anyhow::Result<u8> {
    let (mut tester, mut out) = (Tester::start(settings), io::stdout());
    let mut sound = 0;
    for exercise in &course.exercises {
        let (name, faults) = (&exercise.name, verify(exercise, &mut tester)?);
        sound += usize::from(faults.is_empty());
        if json {
            writeln!(out, "{}", json!({ "event": "verified", "name": name, "faults": faults }))?;
        } else if faults.is_empty() {
            writeln!(out, "ok    {name}")?;
        } else {
            writeln!(out, "FAIL  {name}: {}", printable_lines(&faults.join("; ")))?;
        }
        if exercise.expects_one_text() {
            super::say(&format!("every check of {name} expects one text, so printing it passes"));
        }
    }
    if !json {
        let total = course.exercises.len();
        writeln!(out, "{sound} of {total} have a starter that fails and a solution that passes")?;
    }
    Ok(u8::from(sound < course.exercises.len()))
}

fn print_report(course: &Course, file: &ProgressFile, json: bool) -> anyhow::Result<()> {
    let (progress, mut out) = (file.load()?, io::stdout());
    let (done, total) = (progress.count_done(course), course.exercises.len());
    let mut rows = vec![["#", "exercise", "topic", "state", "hints"].map(String::from)];
    for (number, exercise) in (1..).zip(&course.exercises) {
        let record = progress.of(exercise);
        let (state, hints) = (record.state.name(), record.hints.min(exercise.hints.len()));
        if json {
            let row = json!({
                "event": "exercise", "name": exercise.name, "title": exercise.title,
                "topic": exercise.topic, "state": state, "hints": hints,
            });
            writeln!(out, "{row}")?;
        }
        let (name, topic) = (exercise.name.clone(), printable(&exercise.topic));
        let hints = format!("{hints} of {}", exercise.hints.len());
        rows.push([format!("{number}"), name, topic, state.into(), hints]);
    }
    if json {
        let sum = json!({ "event": "progress", "course": course.id, "done": done, "total": total });
        return Ok(writeln!(out, "{sum}")?);
    }
    let widths: [_; 5] =
        std::array::from_fn(|at| rows.iter().map(|row| width(&row[at], 1)).max().unwrap_or(0));
    for row in &rows {
        let padded = row
            .iter()
            .zip(widths)
            .map(|(cell, room)| format!("{cell}{}", " ".repeat(room - width(cell, 1) + 2)));
        writeln!(out, "{}", padded.collect::<String>().trim_end())?;
    }
    Ok(writeln!(out, "{}: {done} of {total} done", printable(&course.title))?)
}
