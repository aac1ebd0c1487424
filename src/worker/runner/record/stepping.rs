//! Turns the probes of a run that is being stepped through into steps.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use jni::Env;
use jni::objects::JObject;

use super::super::link;
use crate::bytecode::{Kind, MethodName, Site};
use crate::program::{Recording, Step, TextId, Variable};
use crate::protocol::FromRunner;
use crate::worker::inspect;

#[derive(Default)]
pub struct Stepper {
    /// What the engine has not been sent yet.
    unsent: Recording,
    ids: HashMap<String, TextId>,
    steps: u32,
    calls: u32,
}

/// What one thread is in the middle of.
#[derive(Default)]
struct Track {
    name: Option<String>,
    frames: Vec<Frame>,
    /// Those of its next step.
    variables: Vec<Variable>,
}

struct Frame {
    method: Arc<MethodName>,
    call: u32,
    last_step: Option<u32>,
}

/// How many steps are sent at once.
const BATCH: usize = 1000;

thread_local! {
    static TRACK: RefCell<Track> = RefCell::default();
}

/// Gives the present thread's steps its name, unless they have it.
pub fn name_thread(name: impl FnOnce() -> String) {
    TRACK.with_borrow_mut(|track| {
        track.name.get_or_insert_with(name);
    });
}

/// How many calls of the site's method the present thread is in.
pub fn calls_of(env: &Env, site: &Site) -> usize {
    let stack = inspect::whole_stack(env, &JObject::null());
    stack
        .iter()
        .filter(|frame| frame.class == site.method.class && frame.method == site.method.name)
        .count()
}

impl Stepper {
    pub fn variable(&mut self, name: &str, value: &str, object: u32) {
        let variable = Variable { name: self.id(name), value: self.id(value), object };
        TRACK.with_borrow_mut(|track| track.variables.push(variable));
    }

    /// Drops the frames that an exception has ended, given that `calls` of the site's method remain.
    pub fn caught(&mut self, site: &Site, calls: usize) {
        let is_it = |frame: &Frame| {
            frame.method.class == site.method.class && frame.method.name == site.method.name
        };
        TRACK.with_borrow_mut(|track| {
            let of_method = track.frames.iter().enumerate().filter(|(_, frame)| is_it(frame));
            if let Some((last, _)) = of_method.take(calls).last() {
                track.frames.truncate(last + 1);
            }
        });
    }

    pub fn pass(&mut self, site: &Site) {
        TRACK.with_borrow_mut(|track| match site.kind {
            Kind::Entry => self.enter(track, site),
            Kind::Line => self.step(track, site),
            Kind::Exit { shown } => {
                if shown {
                    self.step(track, site);
                }
                track.frames.pop();
            }
            _ => {}
        });
    }

    pub fn flush(&mut self) {
        if !self.unsent.steps.is_empty() {
            link::send(&FromRunner::Steps(std::mem::take(&mut self.unsent)));
        }
    }

    fn enter(&mut self, track: &mut Track, site: &Site) {
        self.calls += 1;
        track.frames.push(Frame { method: site.method.clone(), call: self.calls, last_step: None });
    }

    fn step(&mut self, track: &mut Track, site: &Site) {
        // The JDK may have caught an exception, or moved a virtual thread to this one.
        match track.frames.iter().rposition(|frame| Arc::ptr_eq(&frame.method, &site.method)) {
            Some(own) => track.frames.truncate(own + 1),
            None => self.enter(track, site),
        }
        let Some((frame, callers)) = track.frames.split_last_mut() else { return };
        let step = Step {
            file: self.id(&site.method.file.to_string_lossy()),
            line: site.line,
            method: self.id(&site.method.label),
            thread: self.id(track.name.as_deref().unwrap_or_default()),
            call: frame.call,
            caller: callers.last().and_then(|caller| caller.last_step),
            printed: link::printed(),
            variables: std::mem::take(&mut track.variables),
            offset: site.offset,
        };
        frame.last_step = Some(self.steps);
        self.steps += 1;
        self.unsent.steps.push(step);
        if self.unsent.steps.len() >= BATCH {
            self.flush();
        }
    }

    fn id(&mut self, text: &str) -> TextId {
        self.ids.get(text).copied().unwrap_or_else(|| {
            let id = TextId(self.ids.len() as u32);
            self.ids.insert(text.to_owned(), id);
            self.unsent.texts.push(text.to_owned());
            id
        })
    }
}
