//! What the compiler does between requests. Early compiles cost several times what later ones do,
//! so idle time is spent compiling.

use std::mem::take;
use std::time::Duration;

use crossbeam_channel::Receiver;
use jni::Env;

use super::compile::Compiler;
use super::image::Image;
use crate::program::Snapshot;
use crate::protocol::{AFTER_OPENING, TYPING_PAUSE, ToCompiler};
use crate::worker::rest_until;
use crate::worker::warm_up::WarmUp;

#[derive(Default)]
pub struct Warming {
    pub budget: WarmUp,
    rounds: u32,
    /// The user's last program that compiled.
    sample: Option<Snapshot>,
    sample_is_slow: bool,
    /// The file's first text, and whether a request has had another.
    opened: Option<Snapshot>,
    is_edited: bool,
}

/// The processor time that javac is exercised for in all, after which more gains little.
const WARM_UP: Duration = Duration::from_millis(1200);
/// The user's own program is warmed up on only if a key would wait no longer than this behind it.
const QUICK: Duration = Duration::from_millis(40);
/// Cleaning up after a compile waits this long, so as not to compete with its run.
const SHORT_RUN: Duration = Duration::from_millis(12);

impl Warming {
    pub fn new(is_wanted: bool) -> Self {
        let budget = WarmUp::of(if is_wanted { WARM_UP } else { Duration::ZERO });
        Self { budget, ..Self::default() }
    }

    /// Takes the program of the last request, if it compiled.
    pub fn note(&mut self, compiled: Option<Snapshot>) {
        self.sample = compiled.or(self.sample.take());
    }

    pub fn until_request(
        &mut self,
        env: &mut Env,
        compiler: &mut Compiler,
        requests: &Receiver<ToCompiler>,
    ) -> anyhow::Result<ToCompiler> {
        let request = self.idle(env, compiler, requests)?;
        if let ToCompiler::Compile { snapshot, .. } = &request {
            let opened = self.opened.get_or_insert_with(|| snapshot.clone());
            self.is_edited |= opened.focus == snapshot.focus && opened != snapshot;
        }
        Ok(request)
    }

    fn idle(
        &mut self,
        env: &mut Env,
        compiler: &mut Compiler,
        requests: &Receiver<ToCompiler>,
    ) -> anyhow::Result<ToCompiler> {
        if let Ok(request) = requests.recv_timeout(SHORT_RUN) {
            return Ok(request);
        }
        compiler.tidy(env)?;
        // Until the first edit, the user reads.
        let mut pause = if self.is_edited { TYPING_PAUSE } else { AFTER_OPENING };
        while !self.budget.is_over() {
            if let Ok(request) = requests.recv_timeout(self.budget.pause(take(&mut pause))) {
                return Ok(request);
            }
            self.rounds += 1;
            let own = self.sample.as_ref().filter(|_| self.rounds % 2 == 1 && !self.sample_is_slow);
            let used = self.budget.round(|| compiler.rehearse(env, own))?;
            // The first rounds are slow whatever the program.
            self.sample_is_slow |= own.is_some() && self.rounds > 10 && used > QUICK;
        }
        Image::get().inspect(|image| image.release());
        Ok(rest_until(requests)?)
    }
}
