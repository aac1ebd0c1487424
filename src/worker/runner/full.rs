//! A full runner: one run in a fresh JVM, which then ends as `java`'s does.

use std::os::unix::net::UnixStream;

use super::{classes, descriptors, launch, link, observe};
use crate::program::Ending;
use crate::protocol::{Boot, FromRunner, ToRunner};
use crate::sys;
use crate::worker::{intercept, java, listen};

pub fn serve(boot: &Boot, own_terminal: bool, socket: UnixStream) -> anyhow::Result<()> {
    let (sender, runs) = crossbeam_channel::bounded(1);
    listen(&socket, move |message| match message {
        ToRunner::Run(run) => drop(sender.send(run)),
        ToRunner::Classes(found) => classes::add(found),
        _ => {}
    })?;
    link::open(socket);
    let vm = java::boot(boot)?;
    let outcome = vm.attach_current_thread(|env| -> anyhow::Result<_> {
        let mut hooks = observe::missing_files();
        hooks.extend(own_terminal.then(observe::terminal_reads).into_iter().flatten());
        intercept::install(&vm, env, hooks, Default::default())?;
        descriptors::look_up(env)?;
        java::define_support(env, boot, |name| name.ends_with(".Loader"))?;
        classes::bind(env)?;
        link::send(&FromRunner::Ready);
        let run = runs.recv()?;
        let loader = launch::load(env, &run)?;
        Ok(launch::run_main(env, &loader, &run)?.outcome)
    })?;
    let status = outcome.ending.exit_status();
    if outcome.ending != Ending::Exited(0) {
        link::send(&FromRunner::Ended(outcome));
    }
    // `main` ends here, which lets threads that join it go on. Then the JVM waits for the other
    // threads and runs the shutdown hooks.
    vm.detach_current_thread()?;
    // SAFETY: this thread holds no reference into the JVM any more.
    unsafe { vm.destroy() }?;
    sys::worker::exit_now(status.into())
}
