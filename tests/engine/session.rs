//! An engine in a sandbox, and ways to wait for what it does.

use std::time::Duration;

use crossbeam_channel::Receiver;
use jlive::engine::{
    Answers, Compiled, Engine, Event, FullRun, Input, Invocation, LiveRun, Request, Settings,
    Streams, Then,
};
use jlive::program::{Ending, Outcome, Probes, Recording, Snapshot, Source, Stream, Values};

use crate::support::{JLIVE, Jdk, Sandbox, jdks, program};

pub struct Session {
    pub engine: Engine,
    events: Receiver<Event>,
    pub sandbox: Sandbox,
    pub jdk: Jdk,
    pub dice: u64,
    pub probes: Probes,
    /// The present run's output, with each echoed line in `«»`.
    pub output: String,
    pub answers: Answers,
    pub values: Values,
    pub recording: Recording,
    pub last_replayed: Option<usize>,
}

const PATIENCE: Duration = Duration::from_secs(120);

/// Runs `test` on each JDK of the machine.
pub fn on_each_jdk(test: impl Fn(&mut Session)) {
    on_each_jdk_with(|_| {}, test);
}

pub fn on_each_jdk_with(adjust: impl Fn(&mut Settings), test: impl Fn(&mut Session)) {
    for jdk in jdks() {
        println!("on JDK {}", jdk.version);
        test(&mut Session::new(jdk, &adjust));
    }
}

impl Session {
    pub fn new(jdk: Jdk, adjust: impl Fn(&mut Settings)) -> Self {
        let mut settings = Settings {
            jdk: Some(jdk.home.clone()),
            executable: Some(JLIVE.into()),
            ..Settings::default()
        };
        // On a busy machine a sound program can pass the usual limit.
        settings.live_limits.time = Some(Duration::from_secs(40));
        adjust(&mut settings);
        let (engine, events) = Engine::start(settings);
        Self {
            engine,
            events,
            sandbox: Sandbox::new(&jdk),
            jdk,
            dice: 1,
            probes: Probes::Values,
            output: String::new(),
            answers: Answers::default(),
            last_replayed: None,
            values: Values::default(),
            recording: Recording::default(),
        }
    }

    /// A snapshot of unsaved buffers, with the focus on the first.
    pub fn snapshot(&self, buffers: &[(&str, &str)]) -> Snapshot {
        let source = |&(name, text): &(&str, &str)| Source {
            path: self.sandbox.path(name),
            text: text.into(),
        };
        let buffers: Vec<_> = buffers.iter().map(source).collect();
        let first = Snapshot::of(buffers[0].clone());
        Snapshot { buffers, find_user: true, ..first }
    }

    fn invocation(&self) -> Invocation {
        Invocation { arguments: Vec::new(), folder: Some(self.sandbox.folder()) }
    }

    pub fn submit(&mut self, snapshot: Snapshot, then: Then) -> Compiled {
        self.engine.submit(Request { revision: 0, snapshot, then });
        self.until(
            |event| if let Event::Compiled(compiled) = event { Some(compiled) } else { None },
        )
    }

    pub fn check(&mut self, buffers: &[(&str, &str)]) -> Compiled {
        self.submit(self.snapshot(buffers), Then::Nothing)
    }

    /// As a keypress does.
    pub fn edit(&mut self, buffers: &[(&str, &str)]) -> Compiled {
        let live = LiveRun {
            invocation: self.invocation(),
            dice: self.dice,
            remember_input: true,
            probes: self.probes,
        };
        self.submit(self.snapshot(buffers), Then::Live(live))
    }

    pub fn start_files(&mut self, buffers: &[(&str, &str)]) {
        let compiled = self.edit(buffers);
        self.started(&compiled);
    }

    /// Starts a live run of a `main` with `body`.
    pub fn start(&mut self, body: &str) {
        self.start_files(&[("Main.java", &program(body))]);
    }

    pub fn full_run(&self, replay: bool) -> Then {
        let invocation = self.invocation();
        Then::Full(FullRun { invocation, streams: Streams::Pty, replay, remember: false })
    }

    pub fn submit_full(&mut self, body: &str, replay: bool) -> Compiled {
        self.submit(self.snapshot(&[("Main.java", &program(body))]), self.full_run(replay))
    }

    pub fn start_full(&mut self, body: &str, replay: bool) {
        let compiled = self.submit_full(body, replay);
        self.started(&compiled);
    }

    fn started(&mut self, compiled: &Compiled) {
        assert!(matches!(compiled.entry, jlive::program::Entry::Main { .. }), "{compiled:#?}");
        self.until(|event| match event {
            Event::Moved { .. } => panic!("the program was not started again"),
            event => matches!(event, Event::Started { .. }).then_some(()),
        });
    }

    pub fn run(&mut self, body: &str) -> Outcome {
        self.start(body);
        self.finished()
    }

    /// The output of a live run that must end well.
    pub fn output_of(&mut self, body: &str) -> String {
        self.start(body);
        self.ends_well()
    }

    pub fn ends_well(&mut self) -> String {
        let outcome = self.finished();
        assert_eq!(outcome.ending, Ending::Exited(0), "{outcome:?} after {}", self.output);
        self.output.clone()
    }

    pub fn finished(&mut self) -> Outcome {
        self.until(|event| match event {
            Event::Waiting { .. } => panic!("the program waits for input"),
            Event::Finished { outcome, .. } => Some(outcome),
            _ => None,
        })
    }

    /// Waits until the program waits for input. Returns whether that is a password.
    pub fn waits(&mut self) -> bool {
        self.until(|event| match event {
            Event::Finished { outcome, .. } => panic!("the program ended: {outcome:?}"),
            Event::Waiting { secret, .. } => Some(secret),
            _ => None,
        })
    }

    pub fn answer(&mut self, line: &str) {
        self.waits();
        self.engine.input(Input::Line(line.into()));
    }

    pub fn prints(&mut self, text: &str) {
        while !self.output.contains(text) {
            if let Event::Finished { outcome, .. } = self.next() {
                panic!("the program ended without printing {text:?}: {outcome:?} {}", self.output);
            }
        }
    }

    pub fn until<T>(&mut self, wanted: impl Fn(Event) -> Option<T>) -> T {
        loop {
            if let Some(found) = wanted(self.next()) {
                return found;
            }
        }
    }

    /// Waits for the engine to say what it cannot do.
    pub fn failure(&mut self) -> String {
        loop {
            if let Event::Failed(cause) = self.events.recv_timeout(PATIENCE).unwrap() {
                return cause;
            }
        }
    }

    fn next(&mut self) -> Event {
        let event = self.events.recv_timeout(PATIENCE).unwrap();
        match &event {
            Event::Failed(cause) => panic!("{cause}"),
            Event::Started { .. } => {
                (self.output, self.values, self.recording) = Default::default()
            }
            Event::Values { values, .. } => self.values = values.clone(),
            Event::Steps { more, .. } => self.recording.extend(more.clone()),
            Event::Output { .. } if self.output.len() > 1 << 20 => {}
            Event::Output { stream: Stream::Stdin, bytes, .. } => {
                self.output += &format!("«{}»", String::from_utf8_lossy(bytes).trim_end());
            }
            Event::Output { bytes, .. } => self.output += &String::from_utf8_lossy(bytes),
            Event::Answers { answers, .. } => self.answers = answers.clone(),
            Event::Finished { last_replayed, .. } => self.last_replayed = *last_replayed,
            _ => {}
        }
        event
    }

    /// The process that makes the next live run, as the run itself sees it.
    pub fn runner(&mut self) -> u32 {
        self.dice += 1;
        self.output_of("System.out.print(ProcessHandle.current().pid());").parse().unwrap()
    }
}
