//! What jlive remembers about each program, under the state folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::sys::{files, folders};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProgramSettings {
    pub arguments: Vec<String>,
    pub working_folder: Option<PathBuf>,
    /// The class whose `main` the user chose.
    pub main: Option<String>,
    /// Lines of standard input. They may hold a password, so they are here only if the user asked.
    pub input: Option<Vec<String>>,
    /// Whether the input ends after those lines, as it does at Ctrl+D.
    pub input_ended: bool,
    /// How far the decimals in a case's output may be from those of its answer.
    pub tolerance: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    settings: ProgramSettings,
}

impl ProgramSettings {
    /// The settings of the program in the file `program`, or the defaults if it has none.
    pub fn load(program: &Path) -> io::Result<Self> {
        folders::state().map_or_else(|| Ok(Self::default()), |state| Self::load_in(&state, program))
    }

    pub fn save(&self, program: &Path) -> io::Result<()> {
        self.save_in(&folders::state().ok_or_else(files::no_home)?, program)
    }

    fn load_in(state: &Path, program: &Path) -> io::Result<Self> {
        let stored: Stored = match fs::read(file(state, program)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => serde_json::from_slice(&read?)?,
        };
        if stored.version != VERSION {
            return Err(io::Error::other("they were saved by another version of jlive"));
        }
        Ok(stored.settings)
    }

    fn save_in(&self, state: &Path, program: &Path) -> io::Result<()> {
        let bytes = serde_json::to_vec(&Stored { version: VERSION, settings: self.clone() })?;
        files::save_private(&file(state, program), &bytes).map(drop)
    }
}

fn file(state: &Path, program: &Path) -> PathBuf {
    state.join("programs").join(files::key(program)).with_extension("json")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_program_has_its_own_settings() {
        let state = tempfile::tempdir().unwrap();
        let (state, a) = (state.path(), Path::new("/a/Main.java"));
        let settings = ProgramSettings { arguments: vec!["x y".into()], ..Default::default() };
        settings.save_in(state, a).unwrap();
        assert_eq!(ProgramSettings::load_in(state, a).unwrap(), settings);
        let other = ProgramSettings::load_in(state, Path::new("/b/Main.java"));
        assert_eq!(other.unwrap(), ProgramSettings::default());

        fs::write(file(state, a), r#"{"version":2,"settings":{}}"#).unwrap();
        assert!(ProgramSettings::load_in(state, a).is_err());
    }
}
