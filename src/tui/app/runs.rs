//! What the IDE knows of its requests and of the run on show.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use crate::engine::{Engine, Input, RunId, RunKind, new_dice};
use crate::program::{Entry, Limits, LineMap, Snapshot, Source, Swap, Values};
use crate::tui::disk::DocumentId;
use crate::tui::finish::Finish;
use crate::tui::tone::{Note, Tone};

pub struct Runs {
    pub(super) engine: Engine,
    /// The limits of the policy.
    pub(super) most: Limits,
    /// Something has changed since the last request.
    pub(super) is_wanted: bool,
    pub(super) sent: VecDeque<Sent>,
    /// The first revision that holds the program as it is on screen.
    pub(super) current_from: u64,
    /// The last revision that has got its run, or is known to get none.
    pub(super) answered: u64,
    /// The source that is compiled: the last one that the user looked at.
    pub(super) subject: Option<DocumentId>,
    /// No run has been shown since the user turned to it.
    pub(super) is_new_subject: bool,
    pub(super) run: Option<Run>,
    pub(super) full: Full,
    /// The texts that the last full run was given.
    pub(super) in_full: Option<Snapshot>,
    /// What the last compile found, and how long it took.
    pub(super) entry: Option<Entry>,
    pub sources: Vec<PathBuf>,
    pub(super) compile_time: Duration,
    /// The status line's word on the last run that waited or ended.
    pub(super) verdict: Note,
    pub java_version: Option<String>,
    pub(super) is_paused: bool,
    /// The engine has given up, as it does without a JDK.
    pub is_engine_gone: bool,
    pub(super) kernel_guards: bool,
    pub(super) dice: u64,
}

/// A request, with the revision that each buffer had in it.
#[derive(Clone)]
pub(super) struct Sent {
    pub revision: u64,
    pub subject: DocumentId,
    pub buffers: Vec<(DocumentId, u64)>,
    /// The buffers' texts, until a later request has compiled.
    pub texts: Vec<Source>,
    pub aim: Aim,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Compile,
    Run,
    /// It holds saved texts, which may not be the ones on screen.
    Swap {
        is_on_screen: bool,
    },
}

pub(super) struct Run {
    pub id: RunId,
    pub kind: RunKind,
    pub program: PathBuf,
    /// The newest request that it stands for.
    pub request: Option<Sent>,
    pub moved: LineMap,
    pub is_waiting: bool,
    /// The user has asked it to stop.
    pub is_stopping: bool,
    pub is_over: bool,
    pub missing_files: Vec<(String, PathBuf)>,
    pub swap: Option<Swap>,
    /// Those that are yet to be shown, and whether any have come.
    pub values: Option<Values>,
    pub has_values: bool,
    /// `None` while it goes on, and if it was superseded.
    pub finish: Option<Finish>,
}

/// A full run owns the output pane from the key that asks for it until the edit after its end.
#[derive(PartialEq, Eq)]
pub(super) enum Full {
    No,
    Asked { revision: u64, typed: Vec<Input> },
    Running,
    Ended,
}

impl Full {
    pub fn is_under_way(&self) -> bool {
        matches!(self, Self::Asked { .. } | Self::Running)
    }
}

impl Runs {
    pub(super) fn new(engine: Engine, most: Limits) -> Self {
        Self {
            engine,
            most,
            is_wanted: false,
            sent: VecDeque::new(),
            current_from: 0,
            answered: 0,
            subject: None,
            is_new_subject: true,
            run: None,
            full: Full::No,
            in_full: None,
            entry: None,
            sources: Vec::new(),
            compile_time: Duration::ZERO,
            verdict: Tone::Quiet.note("starting Java…"),
            java_version: None,
            is_paused: false,
            is_engine_gone: false,
            kernel_guards: Engine::kernel_guards(),
            dice: new_dice(),
        }
    }

    pub(super) fn last_revision(&self) -> u64 {
        self.sent.back().map_or(0, |sent| sent.revision)
    }

    pub(super) fn request(&self, revision: u64) -> Option<&Sent> {
        self.sent.iter().rfind(|sent| sent.revision == revision)
    }

    pub(super) fn shown_request(&self) -> Option<&Sent> {
        self.run.as_ref()?.request.as_ref()
    }

    pub(super) fn active(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| !run.is_over)
    }

    pub fn is_under_way(&self) -> bool {
        self.active().is_some()
    }

    pub(super) fn takes_input(&self) -> bool {
        matches!(self.full, Full::Asked { .. }) || self.is_under_way()
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.active().is_some_and(|run| run.is_waiting)
    }

    pub(super) fn stop_waiting(&mut self) {
        if let Some(run) = &mut self.run {
            run.is_waiting = false;
        }
    }

    /// The remembered line that the run on show threw after reading.
    pub(super) fn failed_on(&self) -> Option<usize> {
        self.run.as_ref()?.finish.as_ref()?.failed_on()
    }
}
