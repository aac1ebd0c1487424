//! The live runners: the one that takes runs for as long as it stays clean, and one spare.

use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::clock::Clock;
use super::launch::Launcher;
use super::live_runner::{CLEANING, GRACE, HELD_UP, LOCATING, Runner, State};
use super::losses::Losses;
use super::worker::killed_by;
use crate::program::{Ending, Outcome, Place, Probes};
use crate::protocol::{Boot, FromRunner, Rest, Run, ToRunner};

#[derive(Default)]
pub struct LiveLane {
    boot: Option<Boot>,
    active: Option<Runner>,
    spare: Option<Runner>,
    /// The run that waits for the active runner to be ready, and since when.
    queued: Option<(Run, Instant)>,
    /// The runners that have died since one last began a run, or the present run was asked for.
    losses: Losses,
}

/// What a lane has for the present run.
pub enum News {
    Message(FromRunner),
    Ended(Outcome),
    /// No JVM could be started for it, for this reason.
    Failed(String),
}

const BOOTING: Duration = Duration::from_secs(30);
/// The time that recording every step may add to a run.
const STEPPING: Duration = Duration::from_secs(5);
/// The processor time that warms a runner fully.
const WARM_UP: Duration = Duration::from_millis(400);

impl LiveLane {
    pub fn replies(&self) -> Option<&Receiver<FromRunner>> {
        self.active.as_ref().map(|runner| &runner.worker.replies)
    }

    /// Boots a runner for runs that need `boot`, unless there is one.
    pub fn prepare(&mut self, launcher: &Launcher, boot: Boot) {
        if self.boot.as_ref() != Some(&boot) {
            *self = Self { boot: Some(boot), ..Self::default() };
            self.active = self.spawn(launcher).ok();
        }
    }

    pub fn is_prepared(&self) -> bool {
        self.boot.is_some()
    }

    /// Whether a run would start at once, with no JVM to boot or to replace.
    pub fn is_idle(&self) -> bool {
        matches!(self.active, Some(Runner { state: State::Ready, .. }))
    }

    /// Whether the present run only sleeps or waits for input.
    pub fn is_resting(&self) -> bool {
        matches!(
            &self.active,
            Some(Runner { state: State::Running { clock, .. }, .. }) if clock.deadline().is_none()
        )
    }

    /// Starts `run` as soon as a runner is ready. The last run must be over or cancelled.
    pub fn start(&mut self, launcher: &Launcher, boot: Boot, run: Run) -> Option<News> {
        self.prepare(launcher, boot);
        (self.queued, self.losses) = (Some((run, Instant::now())), Losses::default());
        self.advance(launcher)
    }

    pub fn send(&self, message: ToRunner) {
        if let Some(runner) = &self.active {
            runner.worker.send(message);
        }
    }

    /// Abandons the present run. Nothing more is heard of it.
    pub fn cancel(&mut self, waits_for_input: bool) {
        self.queued = None;
        let Some(runner) = &mut self.active else { return };
        match runner.state {
            State::Running { since, .. }
                if waits_for_input || since.elapsed() < GRACE || runner.is_kept_waiting() =>
            {
                runner.worker.send(ToRunner::Cancel);
                runner.state = State::Cleaning { until: Instant::now() + GRACE, cancelled: true };
            }
            State::Running { .. } | State::Overdue { .. } => self.active = None,
            _ => {}
        }
    }

    /// Gives the present run back time that it spent waiting for its output to be taken.
    pub fn extend(&mut self, by: Duration) {
        if let Some(Runner { state: State::Running { clock, policy, .. }, .. }) = &mut self.active {
            std::iter::once(clock).chain(policy).for_each(|clock| clock.extend(by));
        }
    }

    /// Takes a message from the active runner, or `None` for its end.
    pub fn take(&mut self, launcher: &Launcher, message: Option<FromRunner>) -> Option<News> {
        let Some(message) = message else { return self.lose_active(launcher) };
        let runner = self.active.as_mut()?;
        match (&mut runner.state, message) {
            (State::Booting | State::Cleaning { .. }, FromRunner::Ready) => {
                let is_reused = matches!(runner.state, State::Cleaning { .. });
                if !is_reused {
                    runner.worker.demote_compilers();
                    if self.queued.is_none() {
                        runner.rehearse_once();
                    }
                } else if launcher.settings.interactive
                    && !std::mem::replace(&mut runner.is_warmed, true)
                {
                    runner.worker.send(ToRunner::Rehearse(WARM_UP));
                }
                runner.state = State::Ready;
                self.advance(launcher)
            }
            (State::Booting | State::Cleaning { .. } | State::Ready, _) => None,
            (_, FromRunner::Ended(outcome)) => {
                runner.state =
                    State::Cleaning { until: Instant::now() + CLEANING, cancelled: false };
                Some(News::Ended(outcome))
            }
            (State::Running { not_begun, .. }, FromRunner::Begun) => {
                (*not_begun, self.losses) = (None, Losses::default());
                None
            }
            (State::Running { clock, policy, .. }, FromRunner::Resting(rest)) => {
                clock.set_running(rest.is_none());
                policy.iter_mut().for_each(|clock| clock.set_running(rest != Some(Rest::Input)));
                None
            }
            (
                &mut State::Overdue { limit, .. },
                FromRunner::Located { place, main_ended, condition },
            ) => Some(self.time_out(limit, place, main_ended, condition)),
            (_, message) => Some(News::Message(message)),
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        match &self.active.as_ref()?.state {
            State::Booting => self.queued.as_ref().map(|(_, since)| *since + BOOTING),
            State::Ready => None,
            State::Running { clock, policy, .. } => {
                std::iter::once(clock).chain(policy).filter_map(Clock::deadline).min()
            }
            State::Cleaning { cancelled: false, .. } if self.queued.is_none() => None,
            State::Overdue { until, .. } | State::Cleaning { until, .. } => Some(*until),
        }
    }

    pub fn expire(&mut self, launcher: &Launcher) -> Option<News> {
        let runner = self.active.as_mut()?;
        match runner.state {
            State::Running { ref clock, .. } => {
                let is_own = clock.deadline().is_some_and(|own| own <= Instant::now());
                if is_own && let Some(owed) = runner.time_owed(launcher.live_time()) {
                    if let State::Running { clock, .. } = &mut runner.state {
                        clock.extend(owed);
                    }
                    return None;
                }
                let limit = launcher.settings.most().time.filter(|_| !is_own);
                let limit = limit.unwrap_or(launcher.live_time());
                runner.worker.send(ToRunner::Overdue(limit.saturating_add(clock.added())));
                runner.mark_time();
                let until = Instant::now() + LOCATING;
                runner.state = State::Overdue { until, slack: HELD_UP, limit };
                None
            }
            State::Overdue { slack, limit, .. } if slack >= LOCATING && runner.is_held_up() => {
                let until = Instant::now() + LOCATING;
                runner.state = State::Overdue { until, slack: slack - LOCATING, limit };
                None
            }
            State::Overdue { limit, .. } => Some(self.time_out(limit, None, false, None)),
            State::Booting => {
                self.active = None;
                self.replace(launcher, format!("it was not ready after {} s", BOOTING.as_secs()))
            }
            State::Cleaning { cancelled, .. } if runner.is_kept_waiting() => {
                runner.state = State::Cleaning { until: Instant::now() + GRACE / 4, cancelled };
                None
            }
            State::Ready | State::Cleaning { .. } => {
                self.active = None;
                self.advance(launcher)
            }
        }
    }

    fn time_out(
        &mut self,
        limit: Duration,
        place: Option<Place>,
        main_ended: bool,
        condition: Option<Vec<String>>,
    ) -> News {
        self.active = None;
        let limit = limit.as_secs_f64();
        let message = match main_ended {
            _ if condition.is_some() => {
                format!("this loop was still running after {limit} s, the limit of a live run")
            }
            true => format!("main has ended, but other threads were still alive after {limit} s"),
            false => format!("still running after {limit} s, the limit of a live run"),
        };
        News::Ended(Outcome {
            place,
            evidence: condition.unwrap_or_default(),
            ..Outcome::new(Ending::Timeout, message)
        })
    }

    fn lose_active(&mut self, launcher: &Launcher) -> Option<News> {
        let Runner { worker, state, .. } = self.active.take()?;
        match state {
            State::Running { not_begun: Some(run), since, .. } => self.queued = Some((run, since)),
            State::Running { .. } | State::Overdue { .. } => {
                let (ending, log) = worker.remains();
                let signal =
                    if let Ending::Crashed(signal) = ending { signal } else { libc::SIGABRT };
                let message = if log.is_empty() {
                    killed_by(signal)
                } else {
                    format!("{}: {log}", killed_by(signal))
                };
                return Some(News::Ended(Outcome::new(Ending::Crashed(signal), message)));
            }
            State::Booting => {}
            State::Ready | State::Cleaning { .. } => return self.advance(launcher),
        }
        self.replace(launcher, worker.cause_of_death())
    }

    /// Tries another runner in place of one that never began the run, if that is worth it.
    fn replace(&mut self, launcher: &Launcher, cause: String) -> Option<News> {
        self.queued.iter_mut().for_each(|(_, since)| *since = Instant::now());
        match self.losses.bear(&cause) {
            true => self.advance(launcher),
            false => self.queued.take().map(|_| News::Failed(cause)),
        }
    }

    /// Gets the queued run going, if there is one.
    fn advance(&mut self, launcher: &Launcher) -> Option<News> {
        self.queued.as_ref()?;
        let runner = self
            .active
            .take()
            .or_else(|| self.spare.take().filter(|spare| spare.worker.is_alive()));
        let runner = match runner.map_or_else(|| self.spawn(launcher), Ok) {
            Ok(runner) => self.active.insert(runner),
            Err(error) => return self.queued.take().map(|_| News::Failed(error.to_string())),
        };
        if let State::Ready = runner.state {
            let (run, _) = self.queued.take()?;
            runner.worker.send(ToRunner::Run(run.clone()));
            runner.mark_time();
            let limit = launcher.live_time().saturating_add(if run.probes == Probes::Steps {
                STEPPING
            } else {
                Duration::ZERO
            });
            runner.state = State::Running {
                clock: Clock::start(launcher.settings.most().cap_time(limit)),
                policy: launcher.settings.most().time.map(Clock::start),
                since: Instant::now(),
                not_begun: Some(run),
            };
        }
        None
    }

    /// Boots a spare if there is none. This takes a moment, so it is left until nothing waits.
    pub fn replenish(&mut self, launcher: &Launcher) {
        if self.spare.is_none() && self.boot.is_some() && self.losses.is_none() {
            self.spare = self.spawn(launcher).ok();
            self.spare
                .iter()
                .filter(|_| launcher.settings.interactive)
                .for_each(Runner::rehearse_once);
        }
    }

    fn spawn(&self, launcher: &Launcher) -> std::io::Result<Runner> {
        let boot = self.boot.as_ref().ok_or(std::io::ErrorKind::NotFound)?;
        launcher.spawn_guarded(boot).map(Runner::booting)
    }
}
