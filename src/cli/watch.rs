//! `jlive watch`: reload on every change, on a screen or as a stream.

use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};
use std::thread;

use anyhow::{Context, ensure};
use crossbeam_channel::{Receiver, select_biased};

use super::arguments::Watch;
use super::report::{self, Reload, Report};
use super::{caller, say, source};
use crate::config::Config;
use crate::engine::{Settings, Streams};
use crate::program::{Ending, Outcome, Severity};
use crate::sys::watching::wait_for_reader_to_go;
use crate::tui;
use crate::watch::{Kind, News, Plan, Session};

pub fn watch(arguments: &Watch, config: &Config, mistakes: Vec<String>) -> anyhow::Result<u8> {
    let is_on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    let has_screen = is_on_terminal && !arguments.plain && !arguments.json;
    let plan = plan(arguments, config, has_screen)?;
    let given = vec![((plan.read)()?.path, plan.name.clone())];
    if has_screen {
        return tui::watch(plan, arguments.theme.as_deref(), config, mistakes);
    }
    let signals = caller::signals()?;
    let mut session = Session::start(plan)?;
    let signal = stream(&session, &signals, report::new(arguments.json, given).as_mut())?;
    session.close()?;
    Ok(Ending::Stopped(signal).exit_status())
}

fn plan(arguments: &Watch, config: &Config, has_screen: bool) -> anyhow::Result<Plan> {
    let Watch { running, words, also, .. } = arguments;
    let (name, words) = words.split_first().context("name a file to watch")?;
    let (name, encoding) = (PathBuf::from(name), running.compiling.encoding);
    ensure!(name != Path::new("-"), "standard input cannot be watched; name a file");
    let settings = running.settings(config)?;
    source::admit(&name, &settings)?;
    source::read(&name, encoding)?;
    running.input.as_deref().map(caller::open_input).transpose()?;
    for path in also.iter().filter(|path| !path.exists()) {
        say(&format!("{} does not exist yet, and is watched for", path.display()));
    }

    // By whole paths, as the working folder itself may be replaced.
    let (file, input) = (path::absolute(&name)?, running.input.as_ref().map(path::absolute));
    let streams = match input.transpose()? {
        None if has_screen => Streams::Pty,
        input if has_screen || arguments.json => Streams::Capture { input },
        input => Streams::Inherit { input },
    };
    let kind = match arguments {
        Watch { live: true, .. } => Kind::Live,
        Watch { restart: true, .. } => Kind::Restart,
        _ => Kind::Swap,
    };
    Ok(Plan {
        name,
        file: file.clone(),
        read: Box::new(move || source::read(&file, encoding)),
        main: running.main.clone(),
        invocation: running.invocation(words),
        settings: Settings { with_fixes: arguments.json, ..settings },
        kind,
        streams,
        also: also.iter().map(path::absolute).collect::<Result<_, _>>()?,
        poll: arguments.poll,
    })
}

/// Reports until the session is over, and returns the signal that ended it.
fn stream(
    session: &Session,
    signals: &Receiver<i32>,
    report: &mut dyn Report,
) -> anyhow::Result<i32> {
    let (ask, portions) = caller::reader(io::stdin())?;
    // The program writes to the pipe itself, so nothing else would tell that `head` has gone.
    let (tell, reader_gone) = crossbeam_channel::bounded(1);
    let for_thread = tell.clone();
    thread::Builder::new().spawn(move || wait_for_reader_to_go().map(|()| for_thread.send(())))?;
    let (mut ended_by, mut missing, mut recorded) = (None, Vec::new(), Default::default());
    loop {
        select_biased! {
            recv(signals) -> signal => session.quit(*ended_by.insert(signal?)),
            recv(reader_gone) -> _ => return Ok(libc::SIGPIPE),
            recv(portions) -> portion => session.input(portion?.context("cannot read the input")?),
            recv(session.news) -> news => match news {
                Ok(News::Waiting { .. }) => ask.send(())?,
                Ok(News::Missing(words)) => missing.push(words),
                Ok(News::Values(values)) => recorded = values,
                Ok(News::Finished { outcome, is_superseded, .. }) => {
                    let is_idle = !is_superseded && ended_by.is_none();
                    let has_failed = is_idle && outcome.ending != Ending::Exited(0);
                    missing.drain(..).filter(|_| has_failed).for_each(|words| say(&words));
                    report.values(&std::mem::take(&mut recorded))?;
                    finish(report, &outcome, is_idle)?;
                }
                Ok(news) => pass_on(report, news)?,
                Err(_) => return Ok(ended_by.unwrap_or(libc::SIGTERM)),
            },
        }
    }
}

fn pass_on(report: &mut dyn Report, news: News) -> io::Result<()> {
    match news {
        News::Remark(words) | News::Failed(words) => say(&words),
        News::Compiled { compiled, is_running } => {
            compiled.diagnostics.iter().try_for_each(|found| report.diagnostic(found))?;
            let errors = compiled.diagnostics.iter().filter(|d| d.severity == Severity::Error);
            let errors = errors.count();
            report.reload(Reload::Compiled { errors, is_running })?;
            if errors > 0 && !is_running {
                finish(report, &Outcome::of_broken(&compiled.diagnostics), true)?;
            }
        }
        News::Started(Some(reason)) => report.reload(Reload::Restarted { reason: &reason })?,
        News::Swapped { reason, called } => {
            report.reload(Reload::Swapped { reason: &reason, called })?
        }
        News::Called => report.reload(Reload::Called)?,
        News::Unchanged => report.reload(Reload::Unchanged)?,
        News::Output(stream, bytes) => report.output(stream, &bytes)?,
        _ => {}
    }
    Ok(())
}

fn finish(report: &mut dyn Report, outcome: &Outcome, is_idle: bool) -> io::Result<()> {
    report.finished(outcome)?;
    if is_idle { report.reload(Reload::Idle(outcome.ending)) } else { Ok(()) }
}
