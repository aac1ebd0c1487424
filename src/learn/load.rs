//! Reads a course from a teacher's folder, or the one in the binary. `docs/courses.md` has the format.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use encoding_rs::UTF_8;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::harness::first_value;
use super::{Check, Course, Exercise};
use crate::sys::files;
use crate::text::{DecodeError, decode_source};

const FORMAT: u32 = 1;
static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/course");

/// Where a course's files are.
struct Files<'a> {
    /// `None` for the built-in course.
    folder: Option<&'a Path>,
}

/// Read first and by itself, as a later format may have keys that this one does not know.
#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "format")]
    _format: u32,
    id: String,
    title: String,
    topic: Vec<Topic>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Topic {
    title: String,
    exercises: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    title: String,
    #[serde(default)]
    hints: Vec<String>,
    #[serde(default)]
    uses: Vec<String>,
    #[serde(default)]
    check: Vec<Check>,
}

impl Course {
    pub fn built_in() -> anyhow::Result<Self> {
        Files { folder: None }.course()
    }

    pub fn load(folder: &Path) -> anyhow::Result<Self> {
        Files { folder: Some(folder) }.course()
    }
}

impl Files<'_> {
    fn course(&self) -> anyhow::Result<Course> {
        let file = Path::new("course.toml");
        let Versioned { format } = self.parse(file)?;
        let place = self.path(file).display().to_string();
        ensure!(format == FORMAT, "{place} has format {format}; this jlive reads format {FORMAT}");
        let Contents { id, title, topic, .. } = self.parse(file)?;
        check_name(&id).context(place.clone())?;
        let mut exercises: Vec<Exercise> = Vec::new();
        for Topic { title, exercises: names } in topic {
            for name in names {
                check_name(&name).context(place.clone())?;
                let is_new = exercises.iter().all(|other| other.name != name);
                ensure!(is_new, "{place} lists the exercise \"{name}\" twice");
                exercises.push(self.exercise(name, &title)?);
            }
        }
        ensure!(!exercises.is_empty(), "{place} lists no exercise");
        Ok(Course { id, title, exercises })
    }

    fn exercise(&self, name: String, topic: &str) -> anyhow::Result<Exercise> {
        let folder = PathBuf::from(&name);
        let file = folder.join("exercise.toml");
        let Description { title, hints, uses, check: checks } = self.parse(&file)?;
        let starter = self.read(&folder.join("starter.java"))?;
        check_checks(&checks, &starter).with_context(|| self.path(&file).display().to_string())?;
        let lesson = self.read(&folder.join("lesson.md"))?;
        let solution = self.read(&folder.join("solution.java"))?;
        let topic = topic.to_owned();
        Ok(Exercise { name, topic, title, lesson, hints, starter, solution, uses, checks })
    }

    fn parse<T: DeserializeOwned>(&self, file: &Path) -> anyhow::Result<T> {
        toml::from_str(&self.read(file)?).with_context(|| self.path(file).display().to_string())
    }

    fn read(&self, file: &Path) -> anyhow::Result<String> {
        let path = self.path(file);
        let text = match self.folder {
            None => BUILT_IN.get_file(file).and_then(|file| file.contents_utf8()).map(Into::into),
            Some(_) => read(&path).with_context(|| format!("cannot read {}", path.display()))?,
        };
        text.with_context(|| format!("the course needs the file {}", path.display()))
    }

    fn path(&self, file: &Path) -> PathBuf {
        self.folder.unwrap_or(Path::new("course")).join(file)
    }
}

/// `None` if there is no such file.
fn read(path: &Path) -> anyhow::Result<Option<String>> {
    match files::open(path).map_err(Into::into).and_then(|file| decode_source(file, UTF_8)) {
        Err(DecodeError::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
        // `--encoding`, which the usual advice names, is for the student's files.
        Err(DecodeError::Malformed { line, .. }) => {
            bail!("line {line} is not UTF-8; save the file in that encoding")
        }
        text => Ok(Some(text?)),
    }
}

/// These names become names of the student's files and folders.
fn check_name(name: &str) -> anyhow::Result<()> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    ensure!(
        (1..=64).contains(&name.len()) && name.chars().all(is_plain),
        "{name:?} cannot be a name: use up to 64 letters, digits, - and _"
    );
    Ok(())
}

fn check_checks(checks: &[Check], starter: &str) -> anyhow::Result<()> {
    let Some(first) = checks.first() else { bail!("it needs at least one [[check]]") };
    for (number, check) in (1..).zip(checks) {
        if let Some(mistake) = check.mistake() {
            bail!("check {number}: {mistake}");
        }
        let is_alike = check.given.keys().eq(first.given.keys());
        ensure!(is_alike, "check {number}: `given` must name the same variables in every check");
    }
    match first.given.keys().find(|name| first_value(starter, name).is_none()) {
        Some(name) => {
            bail!("`given` names {name}, which the starter does not declare with a value")
        }
        None => Ok(()),
    }
}
