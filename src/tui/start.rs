//! Opens the IDE, and closes it so that the terminal is restored and the drafts are written.

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, bail};
use encoding_rs::Encoding;

use super::app::{App, Enrolment, Learning, Overrides, Parts};
use super::cases::Desk;
use super::disk::{Disk, DiskEvent, Store};
use super::doorbell::Doorbell;
use super::event_loop::EventLoop;
use super::exit::{Exit, catch_panics, exit_of};
use super::keymap::Keymap;
use super::place::file_and_position;
use super::terminal::{Keyboard, Terminal, signals};
use super::theme::{ColorDepth, Theme};
use crate::config::Config;
use crate::engine::{self, Answers, Engine};

#[derive(Default)]
pub struct Options {
    /// Each is `FILE[:LINE[:COL]]`, or a folder to pick a file from.
    pub targets: Vec<OsString>,
    /// A course to open instead.
    pub enrolment: Option<Enrolment>,
    pub settings: engine::Settings,
    pub config: Config,
    pub config_mistakes: Vec<String>,
    pub theme: Option<String>,
    /// The working folder, main class and input of the first file's program.
    pub folder: Option<PathBuf>,
    pub main: Option<String>,
    pub input: Option<PathBuf>,
    /// How its cases are judged.
    pub tolerance: Option<f64>,
    pub checker: Option<PathBuf>,
}

/// Runs the IDE until the user quits. If a signal ends it, the process ends by that signal.
pub fn run(options: Options) -> anyhow::Result<()> {
    let mut event_loop = open(options)?;
    let panics = event_loop.panics.clone();
    let exit = exit_of(&panics, || event_loop.run());
    if let Ok(Exit::Panic(_)) = exit {
        // What was typed just before may be reachable even so.
        let _ = panic::catch_unwind(AssertUnwindSafe(|| event_loop.app.flush()));
    }
    drop(event_loop);
    drop(panic::take_hook());
    let kept = "Unsaved text is kept, and will be offered at the next start";
    match exit {
        Ok(Exit::Quit) => Ok(()),
        Ok(Exit::Signal(signal)) => Ok(crate::sys::terminal::end_by(signal)?),
        Ok(Exit::Panic(message)) => bail!("a bug in jlive stopped it: {message}\n{kept}"),
        Err(error) => bail!("the terminal stopped working: {error}\n{kept}"),
    }
}

fn open(options: Options) -> anyhow::Result<EventLoop> {
    let Options {
        targets,
        enrolment,
        settings,
        config,
        config_mistakes: mut mistakes,
        theme,
        folder,
        main,
        input,
        tolerance,
        checker,
    } = options;
    let (encoding, depth) = (settings.compile.encoding, ColorDepth::from_env());
    let here = std::env::current_dir().context("cannot read the current folder")?;
    let workspace = settings.workspace().cloned();
    let start_folder = workspace.as_ref().map_or(here.clone(), |it| it.or_inside(here.clone()));
    let overrides = Overrides {
        folder: folder.map(|folder| here.join(folder)),
        main,
        tolerance,
        input: input.map(|path| read_input(&path, encoding)).transpose()?,
    };
    let mut terminal = Terminal::open()?;
    terminal.has_no_shell = workspace.is_some();
    let (_, signals) = signals()?;
    let (engine, from_engine) = Engine::start(engine::Settings {
        interactive: true,
        expects_questions: true,
        ..settings.clone()
    });
    let theme = Theme::choose(theme.as_deref(), &config, depth, &mut mistakes)?;

    let learning = enrolment.map(|enrolment| Learning::new(enrolment, &mut mistakes));
    let own_folder = workspace.as_ref().map(|workspace| workspace.path().to_owned());
    let exercises = learning.as_ref().map_or_default(Learning::paths);
    let (mut store, from_disk) = Store::new(encoding, workspace, exercises);
    let opened = match &learning {
        Some(learning) => {
            let folder = own_folder.as_ref().unwrap_or(&learning.folder);
            open_exercise(&mut store, &learning.path(), folder)?
        }
        None => open_targets(&mut store, &targets, &here)?,
    };
    let mut app = App::new(Parts {
        engine,
        most: settings.most(),
        disk: Disk::start(store)?,
        keymap: Keymap::new(&config.keys, &mut mistakes),
        theme,
        depth,
        indentation: config.indentation,
        helps_on_request: config.helps_on_request,
        mistakes,
        start_folder,
    });
    learning.into_iter().for_each(|learning| app.enrol(learning));
    for event in opened {
        app.on_disk_event(event, Instant::now());
    }
    app.activate(0);
    app.apply(overrides);
    let checked = checker.map(|checker| (app.document().path().to_owned(), checker));
    // A course's checks take the place of sample cases.
    let desk = app.learning.is_none().then(|| Desk::start(settings, checked)).transpose()?;
    let (desk, from_desk) = desk.unzip();
    let from_desk = from_desk.unwrap_or_else(crossbeam_channel::never);
    app.cases.desk = desk;
    let (keyboard, doorbell, panics) = (Keyboard::default(), Doorbell::new()?, catch_panics());
    Ok(EventLoop {
        terminal,
        keyboard,
        doorbell,
        app,
        signals,
        from_engine,
        from_disk,
        from_desk,
        panics,
    })
}

/// The first event is always that of an opened file.
fn open_targets(
    store: &mut Store,
    targets: &[OsString],
    here: &Path,
) -> anyhow::Result<Vec<DiskEvent>> {
    let targets = targets.iter().map(|target| file_and_position(target));
    let (folders, files): (Vec<_>, Vec<_>) = targets.partition(|(path, _)| path.is_dir());
    folders.iter().chain(&files).try_for_each(|(path, _)| store.admit(path))?;
    let mut events = Vec::new();
    for (path, at) in &files {
        events.push(store.open(path, *at)?);
    }
    if files.is_empty() {
        events.push(store.open_scratch()?);
    }
    let abandoned = store.abandoned();
    if files.is_empty() && folders.is_empty() {
        events.extend(abandoned.iter().map(|path| reopen(store, path)));
    } else if !abandoned.is_empty() {
        let names =
            abandoned.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
        let names = names.collect::<Vec<_>>().join(", ");
        events.push(DiskEvent::Warning(format!(
            "Unsaved text of {names} is kept; jlive with no file offers it"
        )));
    }
    let folder = folders.first().map(|(folder, _)| here.join(folder).components().collect());
    events.extend(folder.map(DiskEvent::Folder));
    Ok(events)
}

/// Also opens the student's other files in `folder` that have unsaved text.
fn open_exercise(store: &mut Store, path: &Path, folder: &Path) -> anyhow::Result<Vec<DiskEvent>> {
    let mut events = match store.open(path, None) {
        Ok(opened) => vec![opened],
        // That must not lock a student out of all the other exercises.
        Err(why) => vec![store.open_scratch()?, DiskEvent::Failed(why.to_string())],
    };
    let others = store.abandoned().into_iter().filter(|other| other.starts_with(folder));
    events.extend(others.map(|other| reopen(store, &other)));
    Ok(events)
}

fn reopen(store: &mut Store, path: &Path) -> DiskEvent {
    store.open(path, None).unwrap_or_else(|why| DiskEvent::Warning(why.to_string()))
}

fn read_input(path: &Path, encoding: &'static Encoding) -> anyhow::Result<Answers> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Answers { lines: encoding.decode(&bytes).0.lines().map(Into::into).collect(), ended: true })
}
