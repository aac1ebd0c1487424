//! A full runner: one run in a fresh JVM, which then ends as `java`'s does.

use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::thread;

use crossbeam_channel::Receiver;
use jni::sys::{JNIEnv, jobject};
use jni::{Env, JavaVM};

use super::{classes, descriptors, guard, launch, libraries, link, observe, rehearsal, swap};
use crate::program::{Build, Ending};
use crate::protocol::{Boot, FromRunner, ToRunner};
use crate::sys;
use crate::worker::intercept::{self, Hook, Original};
use crate::worker::{java, listen};

static HALT: Original = Original::new();

pub fn serve(
    boot: &Boot,
    own_terminal: bool,
    supervised: bool,
    socket: UnixStream,
) -> anyhow::Result<()> {
    let ((run_sender, runs), (build_sender, builds)) =
        (crossbeam_channel::bounded(1), crossbeam_channel::unbounded());
    listen(&socket, move |message| match message {
        ToRunner::Run(run) => drop(run_sender.send(run)),
        ToRunner::Swap(build) => drop(build_sender.send(build)),
        ToRunner::Classes(found) => classes::add(found),
        _ => {}
    })?;
    link::open(socket);
    let vm = java::boot(boot)?;
    let outcome = vm.attach_current_thread(|env| -> anyhow::Result<_> {
        prepare(&vm, env, boot, own_terminal, supervised)?;
        link::send(&FromRunner::Ready);
        if supervised && runs.is_empty() {
            rehearsal::rehearse(env, boot)?;
        }
        let run = runs.recv()?;
        let loader = launch::load(env, &run)?;
        if supervised {
            let path = libraries::open(env, &run.build.class_path)?;
            libraries::replace(env, &loader, &path)?;
            classes::keep_defined();
            swap::begin(env, &loader)?;
            serve_swaps(vm.clone(), builds)?;
        }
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

fn prepare(
    vm: &JavaVM,
    env: &mut Env,
    boot: &Boot,
    own_terminal: bool,
    supervised: bool,
) -> anyhow::Result<()> {
    let mut hooks = observe::missing_files();
    if own_terminal {
        hooks.extend(observe::terminal_reads());
    }
    if supervised {
        sys::worker::adopt_orphans();
        hooks.extend(guard::reporting_hooks());
        // SAFETY: `halt` has the JNI form of its method.
        hooks.extend([libraries::hook(), unsafe {
            Hook::new(&["java.lang.Shutdown"], "halt", halt as _, &HALT)
        }]);
    }
    intercept::install(vm, env, hooks, Default::default())?;
    descriptors::look_up(env)?;
    java::define_support(env, boot, |name| {
        name.ends_with(".Loader") || name.ends_with(".Swapped")
    })?;
    classes::bind(env)?;
    Ok(swap::bind(env)?)
}

fn serve_swaps(vm: JavaVM, builds: Receiver<Arc<Build>>) -> std::io::Result<()> {
    thread::Builder::new()
        .spawn(move || builds.iter().for_each(|build| swap::swap(&vm, &build)))
        .map(drop)
}

/// The JVM's own way out waits 300 ms for any thread that is blocked on a socket or on input, which
/// a restart would have to wait too. The shutdown hooks have run by now.
unsafe extern "system" fn halt(_: *mut JNIEnv, _: jobject, status: i32) {
    sys::worker::exit_now(status)
}
