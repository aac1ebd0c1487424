//! The compiler worker: snapshots in, diagnostics and classes out.

mod assistant;
mod callbacks;
mod compile;
mod conclusion;
mod diagnostics;
mod disk;
mod entry;
mod heap;
mod image;
mod javac;
mod layout;
mod manifest;
mod sources;
mod splicing;
mod users;
mod warming;

use std::os::unix::net::UnixStream;

pub use self::assistant::AssistThread;
use self::compile::Compiler;
use self::heap::Heap;
use self::image::Image;
use self::warming::Warming;
use super::java::{self, Calls};
use crate::program::{CompileOptions, Snapshot, Source};
use crate::protocol::{Boot, FromJavac, ToCompiler, ToJavac};
use crate::sys;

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
    let library = boot.library.clone();
    // While the JVM boots. Without the thread, it is done a little later.
    let _ = std::thread::Builder::new().spawn(move || Image::load(&library));
    java::boot(boot)?.attach_current_thread(|env| {
        javac::install(env, boot)?;
        assist.begin(env.get_java_vm()?);
        let mut compiler = Compiler::new(boot, options);
        let (mut warming, mut heap) = (Warming::new(warm_up), Heap::new());
        loop {
            let request = warming.until_request(env, &mut compiler, &requests)?;
            let (compilation, snapshot) = match request {
                ToCompiler::Compile { snapshot, also, may_splice } => {
                    let compile = || compiler.compile(env, &snapshot, &also, may_splice);
                    (warming.budget.observe(compile).0?, snapshot)
                }
                ToCompiler::Find(snapshot, class) => {
                    (compiler.find(env, &snapshot, &class)?, snapshot)
                }
            };
            let has_classes = !compilation.build.classes.is_empty();
            assist.replies.send(&FromJavac::Compiled(compilation))?;
            warming.note(has_classes.then_some(snapshot));
            if warm_up {
                env.with_local_frame(8, |env| heap.trim(env))?;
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
