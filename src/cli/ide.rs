//! `jlive [FILE]...`: the IDE.

use super::arguments::Ide;
use crate::config::Config;
use crate::tui::{self, Options};

pub fn ide(arguments: Ide, config: Config, config_mistakes: Vec<String>) -> anyhow::Result<u8> {
    let Ide { files, theme, judging, running } = arguments;
    tui::run(Options {
        targets: files,
        enrolment: None,
        settings: running.settings(&config)?,
        config,
        config_mistakes,
        theme,
        folder: running.cwd,
        main: running.main,
        input: running.input,
        tolerance: judging.tolerance,
        checker: judging.checker,
    })?;
    Ok(0)
}
