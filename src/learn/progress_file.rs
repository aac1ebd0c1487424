//! Keeps a student's progress in the state folder, which no confined program can write to.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::progress::Record;
use super::{Change, Course, Progress};
use crate::sys::{files, folders};

/// The progress of this user in one course, on the disk.
#[derive(Clone, Debug)]
pub struct ProgressFile {
    path: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    progress: T,
}

const VERSION: u32 = 1;

impl ProgressFile {
    pub fn of(course: &Course) -> io::Result<Self> {
        let state = folders::state().ok_or_else(files::no_home)?;
        Ok(Self { path: state.join("learn").join(format!("{}.json", course.id)) })
    }

    /// Where courses keep the student's code when no policy names a workspace. It is made.
    pub fn make_folder(&self) -> io::Result<PathBuf> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        folders::create_private(folder)?;
        folder.canonicalize()
    }

    /// Changes nothing, so damage is an error.
    pub fn load(&self) -> anyhow::Result<Progress> {
        let load = || -> anyhow::Result<_> {
            let bytes = match fs::read(&self.path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Ok(Progress::default());
                }
                read => read?,
            };
            let stored: Stored<serde_json::Value> = serde_json::from_slice(&bytes)?;
            ensure!(stored.version == VERSION, "another version of jlive saved it");
            Ok(serde_json::from_value(stored.progress)?)
        };
        load().with_context(|| format!("cannot read the progress in {}", self.path.display()))
    }

    /// As [`Self::load`], but a damaged file is mended, and then there are words on that too.
    pub fn open(&self) -> anyhow::Result<(Progress, Option<String>)> {
        let _turn = files::take_turn(&self.path);
        self.load_or_mend()
    }

    /// Adds to what is on the disk, where another login may have added too. Returns words on any
    /// damage that was mended first.
    pub fn record(&self, exercise: &str, change: Change) -> anyhow::Result<Option<String>> {
        self.make_folder()?;
        let _turn = files::take_turn(&self.path);
        let (mut progress, mended) = self.load_or_mend()?;
        progress.apply(exercise, change);
        self.save(&progress)?;
        Ok(mended)
    }

    /// A file that is out of reach, or another version's, is not damaged, and is left as it is.
    fn load_or_mend(&self) -> anyhow::Result<(Progress, Option<String>)> {
        match self.load() {
            Err(error) if error.is::<serde_json::Error>() => self.mend().with_context(|| {
                format!("cannot mend the damaged progress in {}", self.path.display())
            }),
            loaded => Ok((loaded?, None)),
        }
    }

    fn mend(&self) -> anyhow::Result<(Progress, Option<String>)> {
        let bytes = fs::read(&self.path)?;
        // Named by its contents, a copy never replaces that of earlier damage.
        let name = format!("damaged-{}", &blake3::hash(&bytes).to_hex()[..8]);
        let copy = self.path.with_added_extension(name);
        files::save_private(&copy, &bytes)?;
        let progress = whole_records(&String::from_utf8_lossy(&bytes));
        self.save(&progress)?;
        let words = format!(
            "Your progress file was damaged; what could be read of it still counts, and all of it \
             is kept in {}",
            copy.display()
        );
        Ok((progress, Some(words)))
    }

    fn save(&self, progress: &Progress) -> io::Result<()> {
        let bytes = serde_json::to_vec_pretty(&Stored { version: VERSION, progress })?;
        files::save_private(&self.path, &bytes).map(drop)
    }
}

/// Each `"name": {…}` in `damaged` that is an exercise's record, whatever lies around it.
fn whole_records(damaged: &str) -> Progress {
    let record_at = |brace: usize| {
        let key = damaged[..brace].trim_end().strip_suffix(':')?.trim_end().strip_suffix('"')?;
        let mut rest = serde_json::Deserializer::from_str(&damaged[brace..]);
        // The objects around the records read as empty ones.
        let record = Record::deserialize(&mut rest).ok().filter(|it| *it != Record::default())?;
        Some((key.rsplit('"').next()?.to_owned(), record))
    };
    damaged.match_indices('{').filter_map(|(brace, _)| record_at(brace)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::State;

    const DONE: Change = Change::Reached(State::Done);

    #[test]
    fn two_logins_add_up_and_a_later_version_is_left_alone() {
        let state = tempfile::tempdir().unwrap();
        let one = ProgressFile { path: state.path().join("learn/java.json") };
        let other = one.clone();
        one.record("hello", DONE).unwrap();
        other.record("hello", Change::Reached(State::Started)).unwrap();
        other.record("gone", Change::Opened).unwrap();
        let (progress, course) = (one.load().unwrap(), Course::built_in().unwrap());
        assert_eq!((progress.count_done(&course), progress.resume(&course)), (1, 1));

        let later = r#"{"version":2,"progress":[]}"#;
        fs::write(&one.path, later).unwrap();
        let error = one.record("hello", Change::Reset).unwrap_err();
        assert!(format!("{error:#}").contains("another version"));
        assert_eq!(fs::read_to_string(&one.path).unwrap(), later);
    }

    #[test]
    fn damage_costs_only_the_records_that_it_touches_and_is_kept() {
        let state = tempfile::tempdir().unwrap();
        let file = ProgressFile { path: state.path().join("java.json") };
        let progress_of = |names: &str| {
            let mut progress = Progress::default();
            for name in names.split_whitespace() {
                progress.apply(name, DONE);
                progress.apply(name, Change::SetAside(r#"f("z": {"hints": 1}) {}"#.into()));
            }
            progress
        };
        file.save(&progress_of("a b c")).unwrap();
        let sound = fs::read_to_string(&file.path).unwrap();
        let damages = [
            (sound[..sound.rfind("done").unwrap()].to_owned(), "a b"),
            (sound.replacen("done", "dune", 1), "b c"),
            (sound.replacen("version", "\0\0\0", 1), "a b c"),
            (String::new(), ""),
        ];
        let mut copies = Vec::new();
        for (damaged, whole) in &damages {
            fs::write(&file.path, damaged).unwrap();
            let words = file.record("next", DONE).unwrap().unwrap();
            copies.push(words.split_once("kept in ").unwrap().1.to_owned());
            let mut expected = progress_of(whole);
            expected.apply("next", DONE);
            assert_eq!(file.open().unwrap(), (expected, None));
        }
        for (copy, (damaged, _)) in copies.iter().zip(damages) {
            assert_eq!(fs::read_to_string(copy).unwrap(), damaged);
        }
    }
}
