//! The user's `config.toml`. It is read from the config folder alone, so that no file in a
//! project can pick the JDK or change a limit.

use std::path::PathBuf;
use std::{fs, io};

use toml::de::DeTable;

use super::Indentation;
use super::parse::parse;
use crate::program::Limits;
use crate::sys::{files, folders};
use crate::text::printable;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    pub theme: Option<String>,
    /// In the file's order. The actions and keys are not checked here.
    pub keys: Vec<KeyBinding>,
    pub indentation: Indentation,
    /// Completions and parameter hints do not open by themselves.
    pub helps_on_request: bool,
    /// For live runs.
    pub limits: Limits,
    pub jdk: Option<PathBuf>,
}

/// One entry under `[keys]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyBinding {
    pub action: String,
    pub keys: Vec<String>,
    pub line: usize,
}

impl Config {
    /// The settings, and a message for each mistake. A mistake costs only its own setting.
    pub fn load() -> (Self, Vec<String>) {
        match read() {
            Ok(text) => {
                let (config, mistakes) = parse(&text);
                (config, mistakes.iter().map(|(line, what)| Self::mistake(*line, what)).collect())
            }
            Err(error) => (Self::default(), vec![Self::mistake(1, &error.to_string())]),
        }
    }

    pub fn path() -> Option<PathBuf> {
        folders::config().map(|folder| folder.join("config.toml"))
    }

    /// A message about a line of the file.
    pub fn mistake(line: usize, what: &str) -> String {
        printable(&format!("{}:{line}: {what}", Self::path().unwrap_or_default().display()))
    }

    /// Sets `theme` in the file and leaves the rest of it as the user wrote it.
    pub fn save_theme(name: &str) -> io::Result<()> {
        let path = Self::path().ok_or_else(files::no_home)?;
        let text = with_theme(read()?, name);
        path.parent().map_or(Ok(()), folders::create_private)?;
        files::save(&path, text.as_bytes())
    }
}

fn read() -> io::Result<String> {
    match Config::path().map(fs::read_to_string) {
        Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read.unwrap_or_else(|| Ok(String::new())),
    }
}

fn with_theme(mut text: String, name: &str) -> String {
    let value = serde_json::Value::from(name).to_string();
    let old = DeTable::parse_recoverable(&text).0.get_ref().get("theme").map(|old| old.span());
    match old {
        Some(span) => text.replace_range(span, &value),
        None => {
            let start = text.len() - text.trim_start_matches('\u{feff}').len();
            text.insert_str(start, &format!("theme = {value}\n"));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::with_theme;

    #[test]
    fn choosing_a_theme_keeps_the_rest_of_the_file() {
        let set = |text: &str| with_theme(text.into(), "light");
        assert_eq!(set("# mine\ntheme = 'dark' # x\n"), "# mine\ntheme = \"light\" # x\n");
        assert_eq!(set("[keys]\ntheme = 'f2'\n"), "theme = \"light\"\n[keys]\ntheme = 'f2'\n");
    }
}
