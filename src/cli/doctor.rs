//! `jlive doctor`: what jlive finds on this machine, each point tried for real.

use std::env;
use std::io::{self, IsTerminal, Write};

use anyhow::bail;

use super::arguments::Doctor;
use super::{NOT_STARTED, compiled};
use crate::config::Config;
use crate::engine::{Engine, Event, LiveRun, Request, Settings, Then, cache_folder};
use crate::jdk::Jdk;
use crate::program::{Ending, Snapshot, Source};
use crate::text::printable;
use crate::{sys, tui};

/// A live run of this must be held. Were it not, it would fail to delete what cannot exist.
const TRIAL: &str = "class Trial { public static void main(String[] a) { new java.io.File(\"/dev/null/trial\").delete(); } }";

pub fn doctor(arguments: &Doctor, config: &Config) -> anyhow::Result<u8> {
    if arguments.keys {
        return tui::show_keys().map(|()| 0);
    }
    let mut healthy = true;
    match Jdk::find(arguments.jdk.as_deref().or(config.jdk.as_deref())) {
        Ok(jdk) => {
            row("JDK", &format!("Java {} in {}", jdk.version, jdk.home.display()))?;
            let trial = try_a_live_run(&jdk);
            healthy &= trial.is_ok();
            row("Cache", &cache(&jdk))?;
            let guard = match trial {
                Ok(()) => "on: a trial run was held before its side effect".to_owned(),
                Err(error) => format!("the trial run failed: {error:#}"),
            };
            row("Guard, in the JVM", &guard)?;
        }
        Err(error) => {
            healthy = false;
            row("JDK", &error.to_string())?;
        }
    }
    let kernel = match sys::can_confine() {
        Ok(()) => "on: Landlock and seccomp".to_owned(),
        Err(error) => format!(
            "missing: {error:#}. Native code is not held, so a file that is just opened does \
             not run until you edit it or press Ctrl+R"
        ),
    };
    row("Guard, in the kernel", &kernel)?;
    row("Config", &config_file())?;
    row("Terminal", &terminal())?;
    Ok(if healthy { 0 } else { NOT_STARTED })
}

fn row(name: &str, finding: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{name:<22}{}", printable(finding))
}

fn try_a_live_run(jdk: &Jdk) -> anyhow::Result<()> {
    let (engine, events) =
        Engine::start(Settings { jdk: Some(jdk.home.clone()), ..Settings::default() });
    let snapshot =
        Snapshot::of(Source { path: "/dev/null/nowhere/Trial.java".into(), text: TRIAL.into() });
    engine.submit(Request { revision: 0, snapshot, then: Then::Live(LiveRun::default()) });
    if let Some(diagnostic) = compiled(&events)?.diagnostics.first() {
        bail!("{}", diagnostic.message);
    }
    loop {
        match events.recv()? {
            Event::Finished { outcome, .. } if outcome.ending == Ending::Held => return Ok(()),
            Event::Finished { outcome, .. } => {
                bail!("it was not held: {} {}", outcome.ending.name(), outcome.message)
            }
            Event::Failed(cause) => bail!(cause),
            _ => {}
        }
    }
}

fn cache(jdk: &Jdk) -> String {
    match cache_folder(jdk) {
        Some(folder) if folder.read_dir().is_ok_and(|mut files| files.next().is_some()) => {
            folder.display().to_string()
        }
        Some(folder) => format!("{} cannot be written, so each start is slow", folder.display()),
        None => "there is no home folder, so each start is slow".to_owned(),
    }
}

fn config_file() -> String {
    match sys::folders::config().map(|folder| folder.join("config.toml")) {
        Some(file) if file.exists() => file.display().to_string(),
        Some(file) => format!("none; it would be {}", file.display()),
        None => "none, as there is no home folder".to_owned(),
    }
}

fn terminal() -> String {
    let Some((columns, rows)) =
        crossterm::terminal::size().ok().filter(|_| io::stdout().is_terminal())
    else {
        return "none: the IDE needs one, `run` and `check` do not".to_owned();
    };
    let set = |name: &str| env::var(name).ok().map(|value| format!(", {name}={value}"));
    let variables: String = ["TERM", "COLORTERM", "NO_COLOR"].into_iter().filter_map(set).collect();
    format!("{columns}x{rows}{variables}; `jlive doctor --keys` shows what its keys send")
}
