//! The full runner: a fresh JVM for each run, booted ahead of time, and its streams.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::Streams;
use super::launch::Launcher;
use super::live_lane::News;
use super::worker::{Worker, killed_by};
use crate::program::{Ending, Outcome, Stream};
use crate::protocol::{Boot, FromRunner, OUTPUT_CHUNK, Run, ToRunner};
use crate::sys::pty::Pty;
use crate::sys::watching::Stamp;

pub struct FullLane {
    spare: Option<(Needs, Runner)>,
    running: Option<Running>,
    /// The rows and columns of a run's terminal.
    size: (u16, u16),
}

pub type Output = (Stream, Vec<u8>);

/// All that a spare has to match. The stamp is that of its input file, which it has opened already.
type Needs = (Boot, Streams, Option<Stamp>);

struct Runner {
    /// `None` once it has gone.
    worker: Option<Worker<ToRunner, FromRunner>>,
    /// `None` once the streams have closed.
    output: Option<Receiver<Output>>,
    /// Its terminal, and the keys for it.
    terminal: Option<(Pty, Sender<Vec<u8>>)>,
}

struct Running {
    runner: Runner,
    booted: bool,
    /// Why it ends, if that is not simply its exit status.
    cause: Option<Outcome>,
    /// How it ended. What it printed may still be on its way.
    outcome: Option<Outcome>,
    deadline: Option<Instant>,
    /// When it began to wait for the keyboard, and the processor time that it had used by then.
    waiting: Option<(Instant, Duration)>,
    drained: usize,
}

/// How long the shutdown hooks of a run get when the user waits for the next one.
const STOPPING: Duration = Duration::from_millis(500);
/// A child of the program may keep its streams open. They count as closed when they have been
/// silent this long, or have carried more than the program can have left in them.
const SILENCE: Duration = Duration::from_millis(100);
const LEFT_IN_STREAMS: usize = 1 << 20;
/// A waiting run that has less time than this left has used it up.
const LAST_MOMENT: Duration = Duration::from_millis(20);

impl Default for FullLane {
    fn default() -> Self {
        Self { spare: None, running: None, size: (24, 80) }
    }
}

impl FullLane {
    pub fn replies(&self) -> Option<&Receiver<FromRunner>> {
        Some(&self.running.as_ref()?.runner.worker.as_ref()?.replies)
    }

    pub fn output(&self) -> Option<&Receiver<Output>> {
        self.running.as_ref()?.runner.output.as_ref()
    }

    /// Boots the runner that a run with `boot` and `streams` will take, unless there is one.
    pub fn prepare(
        &mut self,
        launcher: &Launcher,
        boot: Boot,
        streams: &Streams,
    ) -> io::Result<()> {
        let changed = input_file(streams).and_then(Stamp::at);
        let needs = (boot, streams.clone(), changed);
        if !self.spare.as_ref().is_some_and(|(has, runner)| *has == needs && runner.is_alive()) {
            let runner = Runner::spawn(launcher, &needs.0, streams)?;
            self.spare = Some((needs, runner));
        }
        Ok(())
    }

    pub fn start(
        &mut self,
        launcher: &Launcher,
        boot: Boot,
        streams: &Streams,
        run: Run,
    ) -> Option<News> {
        if let Err(error) = self.prepare(launcher, boot, streams) {
            return Some(News::Failed(error.to_string()));
        }
        let deadline =
            launcher.settings.full_limits.time.and_then(|limit| Instant::now().checked_add(limit));
        let runner = self.spare.take()?.1;
        self.running = Some(Running {
            runner,
            booted: false,
            cause: None,
            outcome: None,
            deadline,
            waiting: None,
            drained: 0,
        });
        self.resize(self.size);
        self.send(ToRunner::Run(run));
        None
    }

    /// Input goes through the run's terminal, and anything else to its worker.
    pub fn send(&self, message: ToRunner) {
        let Some(Running { runner, .. }) = &self.running else { return };
        let keys = match message {
            ToRunner::Input(bytes) => Pty::keys_for(&bytes),
            ToRunner::EndOfInput => Pty::end_of_input(),
            other => return runner.worker.as_ref().map_or((), |worker| worker.send(other)),
        };
        let _ = runner.terminal.as_ref().map(|(_, keyboard)| keyboard.send(keys));
    }

    pub fn resize(&mut self, (rows, columns): (u16, u16)) {
        self.size = (rows, columns);
        // A terminal whose program has gone needs no size.
        let _ = self.terminal().map(|terminal| terminal.resize(rows, columns));
    }

    pub fn hides_input(&self) -> bool {
        self.terminal().is_some_and(Pty::hides_input)
    }

    /// Signals the run. One that was signalled before is killed.
    pub fn stop(&mut self, launcher: &Launcher, signal: i32) {
        let Some(running) = &mut self.running else { return };
        let Some(worker) = &mut running.runner.worker else { return };
        let stopped = Outcome::new(Ending::Stopped(signal), "");
        let again = running.cause.replace(stopped.clone()) == Some(stopped);
        worker.signal(if again { libc::SIGKILL } else { signal });
        if launcher.settings.interactive || running.runner.terminal.is_some() {
            running.deadline = Some(Instant::now() + STOPPING);
        }
    }

    /// Ends the run at once, with this outcome.
    pub fn kill(&mut self, outcome: Outcome) {
        let Some(Running { runner, cause, .. }) = &mut self.running else { return };
        *cause = Some(outcome);
        runner.worker.iter_mut().for_each(|worker| worker.signal(libc::SIGKILL));
    }

    /// Says whether the run waits for the user. Meanwhile only the time that it computes counts.
    pub fn set_waiting(&mut self, waits: bool) {
        let Some(running) = self.running.as_mut().filter(|running| running.cause.is_none()) else {
            return;
        };
        let Some(worker) = &running.runner.worker else { return };
        let (now, used) = (Instant::now(), worker.time_used().unwrap_or_default());
        if let Some((since, before)) =
            std::mem::replace(&mut running.waiting, waits.then_some((now, used)))
        {
            let idle = (now - since).saturating_sub(used.saturating_sub(before));
            running.deadline = running.deadline.and_then(|deadline| deadline.checked_add(idle));
        }
    }

    /// Takes a message from the runner, or `None` for its end.
    pub fn take(&mut self, message: Option<FromRunner>) -> Option<News> {
        let running = self.running.as_mut()?;
        match message {
            Some(FromRunner::Ready) => running.booted = true,
            Some(FromRunner::Ended(outcome)) => drop(running.cause.get_or_insert(outcome)),
            Some(message) => return Some(News::Message(message)),
            None => running.conclude(),
        }
        self.ended()
    }

    /// Takes some output, or `None` for the end of it.
    pub fn take_output(&mut self, output: Option<Output>) -> Option<News> {
        let running = self.running.as_mut()?;
        let Some((stream, bytes)) = output else {
            running.runner.output = None;
            return self.ended();
        };
        if running.outcome.is_some() {
            running.drained += bytes.len();
            running.deadline = Some(Instant::now() + SILENCE);
        }
        Some(News::Message(FromRunner::Output(stream, bytes)))
    }

    pub fn deadline(&self) -> Option<Instant> {
        let running = self.running.as_ref()?;
        match (&running.outcome, &running.runner.output) {
            _ if running.drained > LEFT_IN_STREAMS => Some(Instant::now()),
            (Some(_), Some(output)) if !output.is_empty() => None,
            _ => running.deadline,
        }
    }

    pub fn expire(&mut self, launcher: &Launcher) -> Option<News> {
        if self.running.as_ref()?.waiting.is_some() {
            self.set_waiting(true);
            if self.deadline().is_some_and(|deadline| deadline > Instant::now() + LAST_MOMENT) {
                return None;
            }
        }
        let running = self.running.as_mut()?;
        running.deadline = None;
        let Some(worker) = &mut running.runner.worker else { return self.take_output(None) };
        if !matches!(running.cause, Some(Outcome { ending: Ending::Stopped(_), .. })) {
            let limit = launcher.settings.full_limits.time.unwrap_or_default().as_secs_f64();
            running.cause = Some(Outcome::new(
                Ending::Timeout,
                format!("still running after {limit} s, the time limit"),
            ));
        }
        worker.signal(libc::SIGKILL);
        None
    }

    fn terminal(&self) -> Option<&Pty> {
        Some(&self.running.as_ref()?.runner.terminal.as_ref()?.0)
    }

    fn ended(&mut self) -> Option<News> {
        let over =
            |running: &mut Running| running.outcome.is_some() && running.runner.output.is_none();
        let Running { outcome, booted, .. } = self.running.take_if(over)?;
        match outcome? {
            Outcome { ending: Ending::Exited(_), .. } if !booted => {
                Some(News::Failed("see its own message".to_owned()))
            }
            outcome => Some(News::Ended(outcome)),
        }
    }
}

impl Running {
    /// Settles the outcome, now that the worker has gone.
    fn conclude(&mut self) {
        let Some(worker) = self.runner.worker.take() else { return };
        let (ending, _) = worker.remains();
        self.deadline = Some(Instant::now() + SILENCE);
        self.outcome = Some(match (self.cause.take(), ending) {
            (Some(cause), _) if cause.ending.exit_status() == ending.exit_status() => cause,
            (Some(cause), Ending::Crashed(_))
                if matches!(
                    cause.ending,
                    Ending::Stopped(_) | Ending::Timeout | Ending::Refused
                ) =>
            {
                cause
            }
            (_, Ending::Crashed(signal)) => Outcome::new(ending, killed_by(signal)),
            _ => Outcome::new(ending, ""),
        });
    }
}

impl Runner {
    fn spawn(launcher: &Launcher, boot: &Boot, streams: &Streams) -> io::Result<Self> {
        let (sender, output) = crossbeam_channel::bounded(4);
        let mut terminal = None;
        let worker = launcher.spawn(boot, |command| {
            if let Some(input) = input_file(streams) {
                command.stdin(File::open(input)?);
            }
            match streams {
                Streams::Inherit { .. } => {}
                Streams::Capture { .. } => {
                    let ((out, out_end), (err, err_end)) = (io::pipe()?, io::pipe()?);
                    command.stdout(out_end).stderr(err_end);
                    pump(out, Stream::Stdout, sender.clone())?;
                    pump(err, Stream::Stderr, sender)?;
                }
                Streams::Pty => {
                    let (pty, end) = Pty::open()?;
                    command
                        .stdin(end.try_clone()?)
                        .stdout(end.try_clone()?)
                        .stderr(end)
                        .env("TERM", "xterm-256color");
                    pump(pty.stream()?, Stream::Stdout, sender)?;
                    let keyboard = keyboard(pty.stream()?)?;
                    terminal = Some((pty, keyboard));
                }
            }
            Ok(())
        })?;
        Ok(Self { worker: Some(worker), output: Some(output), terminal })
    }

    fn is_alive(&self) -> bool {
        self.worker.as_ref().is_some_and(Worker::is_alive)
    }
}

fn input_file(streams: &Streams) -> Option<&Path> {
    match streams {
        Streams::Inherit { input } | Streams::Capture { input } => input.as_deref(),
        Streams::Pty => None,
    }
}

fn pump(
    mut from: impl Read + Send + 'static,
    stream: Stream,
    to: Sender<Output>,
) -> io::Result<()> {
    let mut buffer = vec![0; OUTPUT_CHUNK];
    let pumping = thread::Builder::new().spawn(move || {
        // A pty reports its end as an error.
        while let Ok(count @ 1..) = from.read(&mut buffer)
            && to.send((stream, buffer[..count].to_vec())).is_ok()
        {}
    });
    pumping.map(drop)
}

/// Writing blocks while the program does not read, so it gets a thread of its own.
fn keyboard(mut terminal: File) -> io::Result<Sender<Vec<u8>>> {
    let (sender, keys) = crossbeam_channel::unbounded::<Vec<u8>>();
    thread::Builder::new()
        .spawn(move || keys.iter().try_for_each(|keys| terminal.write_all(&keys)))?;
    Ok(sender)
}
