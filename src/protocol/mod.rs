//! Messages between the engine and its workers, and their framing.
//!
//! A worker gets one [`Boot`] and then the messages of its role. It works on one request at a time
//! and answers in order, so the engine knows which request each reply belongs to.

mod frame;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use frame::{receive, send};

use crate::program::{
    Build, Class, CompileOptions, Diagnostic, Entry, Help, Made, Outcome, Place, Probes, Question,
    Recording, Seen, Snapshot, Stream, Swap, Values,
};
use crate::sys::Bounds;
use crate::sys::watching::Stamp;

/// The hidden first argument that makes the binary a worker. The second is its socket.
pub const WORKER_ARGUMENT: &str = "--internal-worker";

/// The packages of javac that `java-support` uses and that its module does not export.
pub const JAVAC_INTERNALS: [&str; 6] = [
    "com.sun.tools.javac.api",
    "com.sun.tools.javac.code",
    "com.sun.tools.javac.comp",
    "com.sun.tools.javac.parser",
    "com.sun.tools.javac.tree",
    "com.sun.tools.javac.util",
];

/// Typing has paused after this long. Work that a key would have to wait behind is left until then.
pub const TYPING_PAUSE: Duration = Duration::from_secs(1);
/// How long work that only prepares for typing waits for the first output to be on the screen.
pub const AFTER_OPENING: Duration = Duration::from_millis(120);

/// The most output that one message carries.
pub const OUTPUT_CHUNK: usize = 16 << 10;

/// All that is fixed when a JVM boots. A spare whose `Boot` no longer matches is thrown away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Boot {
    pub role: Role,
    /// Under a policy's workspace, all that it may reach. It must not start unless they hold.
    pub bounds: Option<Bounds>,
    /// The shared library that holds the JVM.
    pub library: PathBuf,
    /// The JDK's version, such as 17.
    pub feature: u32,
    pub folder: PathBuf,
    /// Another folder may have taken its name since.
    #[serde(skip)]
    pub folder_identity: Option<Stamp>,
    pub options: Vec<String>,
    /// The bytes of stack that `main`, or javac, runs on.
    pub stack_size: usize,
    pub support: Arc<Support>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Compiler {
        options: CompileOptions,
        warm_up: bool,
        assistance: Assistance,
    },
    Live,
    /// Goes through the motions of the others, and ends.
    Trainer,
    /// With `own_terminal`, its standard streams are a pty that nothing else uses. One that is
    /// `supervised` can have its code swapped, and says which files it changes.
    Full {
        own_terminal: bool,
        supervised: bool,
    },
}

/// What the compiler's worker needs to answer questions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assistance {
    pub warm_up: bool,
    /// Where the engine keeps a [`FromJavac::ClassIndex`].
    pub class_index: Option<PathBuf>,
    /// The JDK's `src.zip`, which need not exist.
    pub jdk_sources: PathBuf,
}

/// `java-support`, as the user's JDK compiled it: each class's binary name and bytes.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Support(pub Vec<(String, serde_bytes::ByteBuf)>);

/// The compiler's worker has a thread for each kind, and each thread answers in order.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToJavac {
    Compile(ToCompiler),
    Ask(Question),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromJavac {
    Compiled(Compilation),
    Helped(Help),
    /// The JDK's classes, for the next worker to read rather than find again.
    ClassIndex(#[serde(with = "serde_bytes")] Vec<u8>),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToCompiler {
    Compile {
        snapshot: Snapshot,
        /// The classes that a run of it has asked for by reflection.
        also: Vec<String>,
        may_splice: bool,
    },
    /// Compile the class of this name, which a run of the snapshot asks for by reflection.
    Find(Snapshot, String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compilation {
    /// The file that the program starts in.
    pub program: PathBuf,
    pub diagnostics: Vec<Diagnostic>,
    pub entry: Entry,
    pub sources: Vec<PathBuf>,
    pub seen: Arc<Seen>,
    /// It has no classes if there are errors.
    pub build: Arc<Build>,
    /// Equal for builds that differ at most in line numbers, and have the same libraries.
    pub behaviour: [u8; 32],
    /// It differs only in a build that takes on the behaviour of the splice that it has confirmed.
    pub own_behaviour: [u8; 32],
    pub reused: bool,
    pub made: Made,
}

impl Compilation {
    /// A compilation that gave no classes.
    pub fn broken(
        program: PathBuf,
        diagnostics: Vec<Diagnostic>,
        class_path: Vec<PathBuf>,
    ) -> Self {
        Self {
            sources: vec![program.clone()],
            seen: Arc::default(),
            program,
            diagnostics,
            entry: Entry::Broken,
            build: Arc::new(Build { class_path, ..Build::default() }),
            behaviour: [0; 32],
            own_behaviour: [0; 32],
            reused: false,
            made: Made::Whole,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToRunner {
    Run(Run),
    /// Asks for [`FromRunner::Swapped`].
    Swap(Arc<Build>),
    /// Rehearse while idle, until that has taken this long.
    Rehearse(Duration),
    Input(#[serde(with = "serde_bytes")] Vec<u8>),
    EndOfInput,
    /// The answer to [`FromRunner::WantsClass`].
    Classes(Vec<Class>),
    /// Make the run's reads throw, so that one that waits for input ends by itself.
    Cancel,
    /// The run has used up this time limit. Asks for [`FromRunner::Located`].
    Overdue(Duration),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub build: Arc<Build>,
    pub arguments: Vec<String>,
    pub dice: u64,
    pub probes: Probes,
    /// Input is a pipe or a file, so it is not echoed and there is no console.
    pub piped: bool,
}

/// A runner holds the user's code, so none of this is trusted.
#[derive(Debug, Serialize, Deserialize)]
pub enum FromRunner {
    /// It has booted, or is clean again after a run. One that cannot be cleaned exits instead.
    Ready,
    /// A live runner has taken its run. One that dies before this never started it.
    Begun,
    Output(Stream, #[serde(with = "serde_bytes")] Vec<u8>),
    /// A read needs input. These are the user's frames that led to it, innermost first.
    WantsInput(Vec<Place>),
    /// Whether what is read from now on is a password.
    Secret(bool),
    WantsClass(String),
    /// A file of this relative name was not found.
    Missing(String),
    /// `None` once the program computes again.
    Resting(Option<Rest>),
    /// The line that the program is busy on, and whether `main` has returned.
    Located {
        place: Option<Place>,
        main_ended: bool,
        /// If the place is a loop's, the variables of its condition.
        condition: Option<Vec<String>>,
    },
    /// It is about to change the file of this name.
    Wrote(String),
    Values(Values),
    Steps(Recording),
    Swapped(Swap),
    /// Code from the last swap has run.
    Called,
    Ended(Outcome),
}

/// Why no thread of a program computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rest {
    /// At least one sleeps.
    Sleep,
    Input,
}
