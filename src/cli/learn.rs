//! `jlive learn`: a course in the IDE, a report of progress, or a check of the course itself.

use std::io::{self, Write};

use anyhow::Context;
use serde::Serialize;

use super::arguments::Learn;
use super::report::print_json;
use crate::cases::Tester;
use crate::config::Config;
use crate::engine::Settings;
use crate::learn::{Course, Exercise, ProgressFile, verify};
use crate::text::cells::width;
use crate::text::{printable, printable_lines};
use crate::tui::{self, Enrolment, Options};

/// A line of `--json`.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event<'a> {
    Verified { name: &'a str, faults: &'a [String] },
    Exercise { name: &'a str, title: &'a str, topic: &'a str, state: &'a str, hints: usize },
    Progress { course: &'a str, done: usize, total: usize },
}

pub fn learn(arguments: Learn, config: Config, mistakes: Vec<String>) -> anyhow::Result<u8> {
    let Learn { course, report, check, json, theme, running } = arguments;
    let settings = running.settings(&config)?;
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
    // The IDE knows a file by its real folder.
    let folder = home.join(&course.id);
    let folder = folder.canonicalize().unwrap_or(folder);
    tui::run(Options {
        enrolment: Some(Enrolment { folder, course, file }),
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
            print_json(&Event::Verified { name, faults: &faults })?;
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
            let Exercise { name, title, topic, .. } = exercise;
            print_json(&Event::Exercise { name, title, topic, state, hints })?;
        }
        let (name, topic) = (exercise.name.clone(), printable(&exercise.topic));
        let hints = format!("{hints} of {}", exercise.hints.len());
        rows.push([format!("{number}"), name, topic, state.into(), hints]);
    }
    if json {
        return Ok(print_json(&Event::Progress { course: &course.id, done, total })?);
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
