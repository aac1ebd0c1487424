//! The compiler worker: snapshots in, diagnostics and classes out.

mod assistant;
mod compile;
mod diagnostics;
mod disk;
mod entry;
mod javac;
mod layout;
mod outline;
mod sources;
mod splicing;
mod users;

use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use jni::Env;

pub use self::assistant::AssistThread;
use self::compile::Compiler;
use super::java::{self, Calls};
use crate::program::{CompileOptions, Snapshot, Source};
use crate::protocol::{Boot, FromJavac, TYPING_PAUSE, ToCompiler, ToJavac};
use crate::sys;

/// How long javac is exercised in all, after which more gains little.
const WARM_UP: Duration = Duration::from_millis(1500);
/// The user's own program is warmed up on only if a key would wait no longer than this behind it.
const QUICK: Duration = Duration::from_millis(40);

pub fn serve(
    boot: &Boot,
    options: &CompileOptions,
    warm_up: bool,
    socket: UnixStream,
    assist: AssistThread,
) -> anyhow::Result<()> {
    let (sender, requests) = crossbeam_channel::unbounded();
    let asked = assist.clone();
    super::listen(&socket, move |message| match message {
        ToJavac::Compile(request) => drop(sender.send(request)),
        ToJavac::Ask(question) => asked.ask(question),
    })?;
    java::boot(boot)?.attach_current_thread(|env| {
        javac::install(env, boot)?;
        assist.begin(env.get_java_vm()?);
        let mut compiler = Compiler::new(boot, options);
        let mut warming =
            Warming { left: if warm_up { WARM_UP } else { Duration::ZERO }, ..Warming::default() };
        loop {
            let request = warming.until_request(env, &mut compiler, &requests)?;
            let (compilation, snapshot) = match request {
                ToCompiler::Compile { snapshot, also, may_splice } => {
                    (compiler.compile(env, &snapshot, &also, may_splice)?, snapshot)
                }
                ToCompiler::Find(snapshot, class) => {
                    (compiler.find(env, &snapshot, &class)?, snapshot)
                }
            };
            let has_classes = !compilation.build.classes.is_empty();
            assist.replies.send(&FromJavac::Compiled(compilation))?;
            compiler.tidy(env)?;
            warming.served += 1;
            if has_classes {
                warming.sample = Some(snapshot);
            }
        }
    })
}

/// Loads what compiling and running a typical program does, and then ends the JVM in good order.
pub fn train(boot: &Boot, socket: UnixStream) -> anyhow::Result<()> {
    const FAULTY: &str = "class Faulty { int f() { g(); } }";
    // The engine takes its closing for the end of the process.
    std::mem::forget(socket);
    let vm = java::boot(boot)?;
    vm.attach_current_thread(|env| -> anyhow::Result<()> {
        javac::install(env, boot)?;
        let mut compiler = Compiler::new(boot, &CompileOptions::default());
        let faulty = Source { path: "/dev/null/nowhere/Faulty.java".into(), text: FAULTY.into() };
        compiler.rehearse(env, None)?;
        compiler.rehearse(env, Some(&Snapshot::of(faulty)))?;
        Ok(env.call_static("jlive/support/Rehearsal", "run", "()V", &[])?.v()?)
    })?;
    vm.detach_current_thread()?;
    // SAFETY: this thread holds no reference into the JVM any more.
    unsafe { vm.destroy() }?;
    sys::worker::exit_now(0)
}

/// Early compiles cost several times what later ones do, so idle time is spent compiling.
#[derive(Default)]
struct Warming {
    left: Duration,
    rounds: u32,
    served: u32,
    /// The user's last program that compiled.
    sample: Option<Snapshot>,
    sample_is_slow: bool,
}

impl Warming {
    fn until_request(
        &mut self,
        env: &mut Env,
        compiler: &mut Compiler,
        requests: &Receiver<ToCompiler>,
    ) -> anyhow::Result<ToCompiler> {
        // The first request opens a file, and the user reads before typing.
        let mut pause = if self.served > 1 { TYPING_PAUSE } else { Duration::ZERO };
        while !self.left.is_zero() {
            if let Ok(request) = requests.recv_timeout(std::mem::take(&mut pause)) {
                return Ok(request);
            }
            self.rounds += 1;
            let own = self.sample.as_ref().filter(|_| self.rounds % 2 == 1 && !self.sample_is_slow);
            let started = Instant::now();
            compiler.rehearse(env, own)?;
            // The first rounds are slow whatever the program.
            self.sample_is_slow |= own.is_some() && self.rounds > 10 && started.elapsed() > QUICK;
            self.left = self.left.saturating_sub(started.elapsed());
        }
        requests.recv_timeout(TYPING_PAUSE).or_else(|_| {
            sys::worker::release_free_memory();
            Ok(requests.recv()?)
        })
    }
}
