//! What goes into the engine, and what comes out.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::config::{Outside, Policy, Workspace};
use crate::program::{
    CompileOptions, Diagnostic, Entry, Help, JvmOptions, Limits, LineMap, Made, MainMethod,
    Outcome, Probes, Recording, Seen, Snapshot, Stream, Swap, Values,
};

/// What stays fixed for the life of an engine.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The JDK that the user chose; otherwise one is looked for.
    pub jdk: Option<PathBuf>,
    pub compile: CompileOptions,
    pub jvm: JvmOptions,
    pub live_limits: Limits,
    pub full_limits: Limits,
    /// It holds for every compile and run, and caps the limits above.
    pub policy: Option<Policy>,
    /// More requests will follow, so keep spare runners booted and warm javac up while idle.
    pub interactive: bool,
    /// Questions will be asked, so get ready for them while idle.
    pub expects_questions: bool,
    /// A compile that fails is told only once its diagnostics have their fixes. Such an engine
    /// takes no questions.
    pub with_fixes: bool,
    /// The jlive binary to start workers from, if it is not the present process's.
    pub executable: Option<PathBuf>,
}

impl Settings {
    /// The limits that nothing may raise.
    pub fn most(&self) -> Limits {
        self.policy.as_ref().map_or_default(|policy| policy.limits)
    }

    pub fn workspace(&self) -> Option<&Workspace> {
        self.policy.as_ref()?.workspace.as_ref()
    }

    /// Refuses a path that is outside the workspace, if there is one.
    pub fn admit(&self, path: &Path) -> Result<(), Outside> {
        self.workspace().map_or(Ok(()), |workspace| workspace.admit(path))
    }
}

/// Compile `snapshot`, then do what `then` says if it compiled.
#[derive(Clone, Debug)]
pub struct Request {
    /// The caller's number for this text. It comes back in the events that belong to it.
    pub revision: u64,
    pub snapshot: Snapshot,
    pub then: Then,
}

#[derive(Clone, Debug)]
pub enum Then {
    /// Only compile. Whatever is running goes on.
    Nothing,
    /// Supersede the live run, unless it has the same behaviour and the same `LiveRun`.
    Live(LiveRun),
    /// Supersede both the live and the full run. A later request never overwrites this one. A full
    /// run is given a moment for its shutdown hooks, and the processes that it started end with it.
    Full(FullRun),
    /// Change the full run's code while it runs, if that can be done: see [`Event::Swap`].
    Swap,
    /// Put it through the trials. It overwrites no other kind of request, and whatever is running
    /// goes on. All that comes of it is an [`Event::Trial`].
    Trials(Invocation),
}

/// How a program is started.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    pub arguments: Vec<String>,
    /// The working folder, if it is not the caller's.
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LiveRun {
    pub invocation: Invocation,
    /// Seeds the program's unseeded random numbers.
    pub dice: u64,
    /// Whether answers are replayed and echoed. If not, every read is an [`Event::Waiting`].
    pub remember_input: bool,
    pub probes: Probes,
}

#[derive(Clone, Debug)]
pub struct FullRun {
    pub invocation: Invocation,
    pub streams: Streams,
    /// Give the program the live runs' answers before asking the user.
    pub replay: bool,
    /// Add what the user types to those answers.
    pub remember: bool,
}

/// Where a full run's standard streams go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Streams {
    /// To a terminal of its own, whose output arrives as [`Stream::Stdout`], with `\r\n` line
    /// ends and the terminal's own echo of each [`Input`].
    Pty,
    /// To this process's; standard input comes from the file if there is one.
    Inherit { input: Option<PathBuf> },
    /// As `Inherit`, but output arrives as events.
    Capture { input: Option<PathBuf> },
}

/// Standard input for the present run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// A line, without its line end.
    Line(String),
    /// Bytes from a pipe or a file, which are neither remembered nor echoed.
    Bytes(Vec<u8>),
    End,
}

/// The input that a program's live runs replay.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answers {
    pub lines: Vec<Arc<str>>,
    /// The end of input follows the lines.
    pub ended: bool,
}

/// Grows with each run, of either kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    Live,
    Full,
}

/// There is one run at a time: its events lie between its `Started` and its `Finished`, and every
/// `Started` gets a `Finished` before the next, with [`crate::program::Ending::Stopped`] if it was
/// superseded. Only `Moved`, `Values` and `Swap` can follow `Finished`.
#[derive(Clone, Debug)]
pub enum Event {
    /// Something slow is under way, such as the first start with a JDK.
    Progress(String),
    /// The JDK is found and prepared.
    Ready {
        java_version: String,
    },
    /// A request, or the whole engine, could not be served. The text says why and what to do.
    Failed(String),
    /// A request that was overwritten while it waited gets none.
    Compiled(Compiled),
    /// The answer to [`super::Engine::ask`]. It has nothing to do with any run.
    Helped {
        id: u64,
        help: Help,
    },
    /// It has nothing to do with the present run.
    Trial(super::TrialEvent),
    Started {
        run: RunId,
        revision: u64,
        kind: RunKind,
    },
    /// At most 16 KB. A character or an escape code may be split between two.
    Output {
        run: RunId,
        stream: Stream,
        bytes: Vec<u8>,
    },
    /// The program is blocked on standard input until it gets an [`Input`]. With `secret`, it is
    /// reading a password, which must not be shown.
    Waiting {
        run: RunId,
        secret: bool,
    },
    /// The program tried to read `name`, which is not in its working folder `folder`.
    MissingFile {
        run: RunId,
        name: String,
        folder: PathBuf,
    },
    /// `revision` behaves as the last live run's text did, so that run stands for it too. `lines`
    /// replaces any earlier map: it starts from the numbers that the run itself reports.
    Moved {
        run: RunId,
        revision: u64,
        lines: LineMap,
    },
    /// All that a live run has recorded so far, with the line numbers of the newest text that it
    /// stands for. It comes before `Finished`, unless the run is stopped or its JVM dies; when the
    /// run waits, sleeps or stops recording; and again after each `Moved`.
    Values {
        run: RunId,
        values: Values,
    },
    /// More of a run with [`Probes::Steps`], with the run's own line numbers. All steps so far
    /// have come by the time of each `Values`.
    Steps {
        run: RunId,
        more: Recording,
    },
    /// The answer to a [`Then::Swap`] whose sources compiled.
    Swap {
        revision: u64,
        result: Swap,
    },
    /// Code from the last swap has run for the first time.
    Called {
        run: RunId,
    },
    /// An interactive engine's full run is about to write, create, rename or delete this file.
    Wrote {
        run: RunId,
        file: PathBuf,
    },
    /// The remembered input of the program that starts in `program` has changed.
    Answers {
        program: PathBuf,
        answers: Answers,
    },
    Finished {
        run: RunId,
        outcome: Outcome,
        elapsed: Duration,
        /// The index in [`Answers::lines`] of the last line read, if that line was replayed.
        last_replayed: Option<usize>,
    },
}

impl Event {
    /// The failure of a process or a thread to start.
    pub(super) fn not_started(cause: String) -> Self {
        Self::Failed(crate::sys::limits::blame(cause))
    }
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub revision: u64,
    /// The file that the program starts in: the focus, or the program that uses it.
    pub program: PathBuf,
    pub diagnostics: Vec<Diagnostic>,
    pub entry: Entry,
    pub main: Option<MainMethod>,
    /// Every source that was compiled.
    pub sources: Vec<PathBuf>,
    pub seen: Arc<Seen>,
    /// The program's jars and class folders. The last is its source root.
    pub class_path: Vec<PathBuf>,
    /// Equal for programs whose classes differ at most in line numbers.
    pub behaviour: [u8; 32],
    /// Nothing had changed since the last compile, so javac was not asked.
    pub reused: bool,
    pub made: Made,
    pub elapsed: Duration,
}

/// A seed for [`LiveRun::dice`] that differs each time.
pub fn new_dice() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(())
}
