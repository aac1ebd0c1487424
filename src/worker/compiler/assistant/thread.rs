//! The thread that answers questions, beside the one that compiles.

use std::io;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use jni::JavaVM;
use parking_lot::Mutex;

use super::Assistant;
use crate::program::Question;
use crate::protocol::{self, Boot, FromJavac, Role};
use crate::sys;
use crate::worker::{exit_with, guard};

#[derive(Clone)]
pub struct AssistThread {
    pub replies: Replies,
    questions: Sender<Question>,
    vm: Sender<JavaVM>,
}

/// The socket to the engine, which both threads write to.
#[derive(Clone)]
pub struct Replies(Arc<Mutex<UnixStream>>);

/// Between the compiler's and a live run's.
const NICENESS: i32 = 3;
/// Warming up waits until the compiler has done its own.
const WARM_UP_DELAY: Duration = Duration::from_millis(1800);
const WARM_UP_ROUNDS: usize = 24;
/// On a busy machine it is cut short after this long.
const WARM_UP: Duration = Duration::from_millis(1500);

impl AssistThread {
    /// A guarded thread cannot change its priority, so this one is started before the worker is
    /// guarded, and then guards itself in the same way.
    pub fn spawn(boot: &Boot, socket: &UnixStream) -> io::Result<Self> {
        let (questions, asked) = crossbeam_channel::unbounded();
        let (vm, booted) = crossbeam_channel::bounded(1);
        let replies = Replies(Arc::new(Mutex::new(socket.try_clone()?)));
        let (own_boot, own_replies) = (boot.clone(), replies.clone());
        thread::Builder::new().stack_size(boot.stack_size).spawn(move || {
            sys::scheduling::give_way(NICENESS);
            let guarded = guard(&own_boot);
            if let Ok(vm) = booted.recv() {
                exit_with(guarded.and_then(|()| serve(&vm, &own_boot, &asked, &own_replies)));
            }
        })?;
        Ok(Self { replies, questions, vm })
    }

    /// Lets it use `vm`, in which javac's support is now installed.
    pub fn begin(&self, vm: JavaVM) {
        let _ = self.vm.send(vm);
    }

    pub fn ask(&self, question: Question) {
        let _ = self.questions.send(question);
    }
}

impl Replies {
    pub fn send(&self, reply: &FromJavac) -> io::Result<()> {
        protocol::send(&*self.0.lock(), reply)
    }
}

fn serve(
    vm: &JavaVM,
    boot: &Boot,
    questions: &Receiver<Question>,
    replies: &Replies,
) -> anyhow::Result<()> {
    let Role::Compiler { options, assistance, .. } = &boot.role else { return Ok(()) };
    let mut rehearsals = 0..if assistance.warm_up { WARM_UP_ROUNDS } else { 0 };
    // The JVM hears nothing of this thread until there is work for it.
    let mut next = match assistance.warm_up {
        true => questions.recv_timeout(WARM_UP_DELAY).ok(),
        false => Some(questions.recv()?),
    };
    vm.attach_current_thread(|env| {
        let mut assistant = Assistant::new(env, boot, options, assistance, replies.clone())?;
        let started = Instant::now();
        loop {
            let question = match next.take().or_else(|| questions.try_recv().ok()) {
                Some(question) => question,
                None => match rehearsals.next().filter(|_| started.elapsed() < WARM_UP) {
                    Some(round) => {
                        assistant.help(env, &Assistant::rehearsal(round));
                        continue;
                    }
                    None => questions.recv()?,
                },
            };
            let help = assistant.help(env, &question);
            replies.send(&FromJavac::Helped(help))?;
            assistant.compiler.tidy(env)?;
        }
    })
}
