//! The screen of `jlive watch`: the IDE's output and problems panes, without the editor.

mod keys;
mod screen;
mod view;

use std::io;
use std::time::Instant;

use anyhow::{Context, bail};
use crossbeam_channel::{Receiver, at, never, select_biased};

use self::screen::Screen;
use super::exit::{Exit, catch_panics, exit_of};
use super::keymap::Keymap;
use super::pacing::{PACE, Redraw};
use super::terminal::{Terminal, TerminalEvent, listen};
use super::theme::{ColorDepth, Theme};
use crate::config::Config;
use crate::sys::terminal::Notice;
use crate::watch::Plan;

/// Shows the watched program until the user quits, and returns the status to exit with.
pub fn watch(
    plan: Plan,
    theme: Option<&str>,
    config: &Config,
    mut mistakes: Vec<String>,
) -> anyhow::Result<u8> {
    let depth = ColorDepth::from_env();
    let theme = Theme::choose(theme, config, depth, &mut mistakes)?;
    let keymap = Keymap::new(&config.keys, &mut mistakes);
    let mut terminal = Terminal::open()?;
    terminal.has_no_shell = plan.settings.workspace().is_some();
    let gestures = listen()?;
    let mut screen = Screen::start(plan, keymap, mistakes)?;
    let paint = |terminal: &mut Terminal, screen: &mut Screen| {
        terminal.draw(|buffer| {
            screen.fit(buffer.area);
            view::draw(screen, &theme, depth, buffer)
        })
    };
    let panics = catch_panics();
    let exit = exit_of(&panics, || show(&mut terminal, &mut screen, &gestures, &panics, paint));
    drop(terminal);
    drop(std::panic::take_hook());
    let closed = screen.session.close();
    match exit.context("the terminal stopped working")? {
        Exit::Panic(message) => bail!("a bug in jlive stopped it: {message}"),
        Exit::Quit => closed.map(|()| 0),
        Exit::Signal(signal) => closed.map(|()| (128 + signal) as u8),
    }
}

/// Keys come first, and no frame waits for a timer except those of a program that keeps printing.
fn show(
    terminal: &mut Terminal,
    screen: &mut Screen,
    gestures: &Receiver<TerminalEvent>,
    panics: &Receiver<String>,
    paint: impl Fn(&mut Terminal, &mut Screen) -> io::Result<()>,
) -> io::Result<Exit> {
    let news = screen.session.news.clone();
    let (mut redraw, mut next_paced) = (Redraw::Now, Instant::now());
    loop {
        let now = Instant::now();
        if redraw == Redraw::Paced && next_paced <= now {
            (redraw, next_paced) = (Redraw::Now, now + PACE);
        }
        if redraw == Redraw::Now && gestures.is_empty() {
            paint(terminal, screen)?;
            redraw = Redraw::No;
        }
        let paced = (redraw == Redraw::Paced).then_some(next_paced);
        let deadline = paced.into_iter().chain(screen.output.deadline()).min();
        let wanted = select_biased! {
            recv(panics) -> message => return Ok(Exit::Panic(message.unwrap_or_default())),
            recv(gestures) -> event => {
                match event {
                    Ok(TerminalEvent::Gesture(gesture, _)) => screen.on_gesture(gesture),
                    Ok(TerminalEvent::Notice(Notice::Resized)) => terminal.measure(),
                    Ok(TerminalEvent::Notice(Notice::Suspend)) => terminal.suspend()?,
                    Ok(TerminalEvent::Notice(Notice::End(signal))) => return Ok(Exit::Signal(signal)),
                    Err(_) => return Ok(Exit::Quit),
                }
                Redraw::Now
            }
            recv(deadline.map_or_else(never, at)) -> _ => {
                screen.output.tick(Instant::now());
                Redraw::Paced
            }
            recv(news) -> news => {
                let Ok(news) = news else { return Ok(Exit::Quit) };
                let wanted = screen.on_news(news);
                if wanted == Redraw::Now {
                    // The first output after a reload is what the user waits for.
                    next_paced = now;
                }
                wanted
            }
        };
        if let Some(exit) = screen.exit.take() {
            return Ok(exit);
        }
        redraw = redraw.max(wanted);
    }
}
