//! Feeds events to the state and frames to the terminal.
//!
//! Keys come first, and no frame waits for a timer except those of a program that keeps printing.
//! An edit is drawn before it goes to the engine, as the threads which that wakes would take this
//! one's processor until the scheduler's next tick.

use std::io;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Select, TryRecvError};

use super::app::{App, Effect};
use super::cases::News;
use super::disk::DiskEvent;
use super::doorbell::Doorbell;
use super::exit::Exit;
use super::pacing::{PACE, Redraw};
use super::terminal::{Keyboard, Terminal, TerminalEvent};
use super::view;
use crate::engine::Event;
use crate::sys::terminal::Notice;

/// How long keys that are waiting may put off a frame.
const KEYS_SLICE: Duration = Duration::from_millis(10);
/// How long a program's output may put off a frame.
const OUTPUT_SLICE: Duration = Duration::from_micros(500);

pub struct EventLoop {
    pub terminal: Terminal,
    pub keyboard: Keyboard,
    pub doorbell: Doorbell,
    pub app: App,
    pub signals: Receiver<TerminalEvent>,
    pub from_engine: Receiver<Event>,
    pub from_disk: Receiver<DiskEvent>,
    pub from_desk: Receiver<News>,
    /// What a thread said as it panicked.
    pub panics: Receiver<String>,
}

impl EventLoop {
    pub fn run(&mut self) -> io::Result<Exit> {
        self.app.fit(self.terminal.area());
        let (mut redraw, mut next_paced) = (Redraw::Now, Instant::now());
        loop {
            if let Ok(message) = self.panics.try_recv() {
                return Ok(Exit::Panic(message));
            }
            let exit = self.take_terminal_events(&mut redraw);
            self.take_disk_events(&mut redraw);
            let now = Instant::now();
            if self.app.deadline().is_some_and(|deadline| deadline <= now) {
                self.app.tick(now);
                redraw = Redraw::Now;
            }
            let exit = exit.and_then(|exit| Ok(exit.or(self.apply_effects()?)));
            if redraw == Redraw::Paced && next_paced <= now {
                (redraw, next_paced) = (Redraw::Now, now + PACE);
            }
            let drawn = match exit {
                Ok(None) if redraw == Redraw::Now => self.draw(),
                _ => Ok(redraw),
            };
            // Before any return, so that the last keys reach the draft.
            self.app.flush();
            if let Some(exit) = exit? {
                return Ok(exit);
            }
            redraw = drawn?;
            match redraw {
                Redraw::No => self.wait(self.app.deadline()),
                Redraw::Paced => {
                    self.wait(self.app.deadline().into_iter().chain([next_paced]).min())
                }
                Redraw::Now => {}
            }
            self.take_engine_events(&mut redraw, &mut next_paced);
        }
    }

    fn take_terminal_events(&mut self, redraw: &mut Redraw) -> io::Result<Option<Exit>> {
        let start = Instant::now();
        while let Some(event) = self.keyboard.take().or_else(|| self.signals.try_recv().ok()) {
            *redraw = Redraw::Now;
            match event {
                TerminalEvent::Gesture(gesture, _) => self.app.on_gesture(gesture, Instant::now()),
                TerminalEvent::Notice(Notice::Resized) => self.terminal.measure(),
                TerminalEvent::Notice(Notice::Suspend) => self.terminal.suspend()?,
                TerminalEvent::Notice(Notice::End(signal)) => {
                    return Ok(Some(Exit::Signal(signal)));
                }
            }
            if start.elapsed() > KEYS_SLICE || !self.app.effects.is_empty() {
                break;
            }
        }
        Ok(None)
    }

    fn take_disk_events(&mut self, redraw: &mut Redraw) {
        for event in self.from_disk.try_iter() {
            self.app.on_disk_event(event, Instant::now());
            *redraw = Redraw::Now;
        }
        for news in self.from_desk.try_iter() {
            *redraw = self.app.on_case_news(news).max(*redraw);
        }
    }

    /// Takes at least one that is there, so that keys that never let up cannot starve the output.
    fn take_engine_events(&mut self, redraw: &mut Redraw, next_paced: &mut Instant) {
        let start = Instant::now();
        loop {
            let event = match self.from_engine.try_recv() {
                Ok(event) => event,
                Err(TryRecvError::Empty) => return,
                // An engine that gives up has said why.
                Err(TryRecvError::Disconnected) => {
                    self.app.runs.is_engine_gone = true;
                    return self.from_engine = crossbeam_channel::never();
                }
            };
            if matches!(event, Event::Started { .. } | Event::Waiting { .. }) {
                *next_paced = start;
            }
            *redraw = self.app.on_engine_event(event, start).max(*redraw);
            if start.elapsed() > OUTPUT_SLICE || self.keyboard.has_event() {
                return;
            }
        }
    }

    fn apply_effects(&mut self) -> io::Result<Option<Exit>> {
        for effect in std::mem::take(&mut self.app.effects) {
            match effect {
                Effect::Copy(text) => self.terminal.copy(&text)?,
                Effect::ShowPlainText(text) => self.terminal.print(&text)?,
                Effect::Quit => return Ok(Some(Exit::Quit)),
            }
        }
        Ok(None)
    }

    /// Says how soon the next frame is needed.
    fn draw(&mut self) -> io::Result<Redraw> {
        let Self { app, terminal, .. } = self;
        let mut is_coloured = true;
        if !app.shows_plain_text {
            terminal.draw(|buffer| {
                is_coloured = app.fit(buffer.area);
                let cursor;
                (cursor, app.targets) = view::draw(app, buffer);
                cursor
            })?;
        }
        Ok(if is_coloured { Redraw::No } else { Redraw::Now })
    }

    fn wait(&mut self, until: Option<Instant>) {
        let (signals, engine) = (self.signals.clone(), self.from_engine.clone());
        let (disk, panics) = (self.from_disk.clone(), self.panics.clone());
        let desk = self.from_desk.clone();
        if signals.len() + engine.len() + disk.len() + desk.len() + panics.len() > 0 {
            return;
        }
        let bell = self.doorbell.ring_after(move || {
            let mut select = Select::new();
            select.recv(&signals);
            select.recv(&engine);
            select.recv(&disk);
            select.recv(&desk);
            select.recv(&panics);
            select.ready();
        });
        self.keyboard.wait(until, Some(bell));
    }
}
