//! A `jlive watch --json` that is under way.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::Value;

use crate::support::{Sandbox, processes};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// Far longer than jlive lets a finished save settle. It keeps one save apart from the next.
const LULL: Duration = Duration::from_millis(300);

/// Dropping it ends jlive.
pub struct Watched {
    pub child: Child,
    events: Receiver<Value>,
    /// All that the runs have printed, and how much of it has been waited for.
    printed: (String, usize),
    /// The `reloaded` events that no test has asked about yet, each as `how: reason`.
    reloads: Vec<String>,
    log: Vec<Value>,
}

impl Watched {
    pub fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        Self::of(sandbox.jlive().args(["watch", "--json"]).args(arguments))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, events) = mpsc::channel();
        let mut parsed = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap());
        thread::spawn(move || parsed.try_for_each(|event| sender.send(event)));
        Self { child, events, printed: (String::new(), 0), reloads: Vec::new(), log: Vec::new() }
    }

    /// Waits for the next event of this name.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        let end = Instant::now() + PATIENCE;
        loop {
            let event = self.expect(end, name);
            if event["event"] == name {
                return event;
            }
        }
    }

    /// Waits for a further line that ends in `text`, and returns it.
    #[track_caller]
    pub fn line(&mut self, text: &str) -> String {
        let end = Instant::now() + PATIENCE;
        loop {
            let (all, seen) = &mut self.printed;
            let Some((line, _)) = all[*seen..].split_once('\n') else {
                self.expect(end, text);
                continue;
            };
            *seen += line.len() + 1;
            if line.ends_with(text) {
                return line.to_owned();
            }
        }
    }

    /// The turn on which a looping program next prints `text`.
    #[track_caller]
    pub fn turn(&mut self, text: &str) -> u32 {
        self.line(text).split(' ').next().unwrap().parse().unwrap()
    }

    /// Waits for a reload, which must be the only one since the last.
    #[track_caller]
    pub fn reload(&mut self) -> String {
        if self.reloads.is_empty() {
            self.event("reloaded");
        }
        assert_eq!(self.reloads.len(), 1, "{:#?}", self.reloads);
        self.reloads.remove(0)
    }

    /// Waits for a run that prints the line `text` and nothing else, to its end.
    #[track_caller]
    pub fn runs(&mut self, text: &str) -> &mut Self {
        let finished = self.event("finished");
        let (all, seen) = &mut self.printed;
        assert_eq!(
            (&all[*seen..], &finished["outcome"]),
            (&*format!("{text}\n"), &"exited".into())
        );
        *seen = all.len();
        self
    }

    /// As [`Self::runs`], after exactly one reload, which is returned.
    #[track_caller]
    pub fn reruns(&mut self, text: &str) -> String {
        let reload = self.runs(text).reload();
        self.stays_quiet();
        reload
    }

    /// Nothing but the program's own output comes.
    #[track_caller]
    pub fn stays_quiet(&mut self) {
        let end = Instant::now() + LULL;
        while let Some(event) = self.next(end) {
            assert!(event["event"] == "output" || event["event"] == "called", "unexpected {event}");
        }
        assert_eq!(self.reloads, [""; 0]);
    }

    #[track_caller]
    fn expect(&mut self, end: Instant, what: &str) -> Value {
        let Some(event) = self.next(end) else {
            let others =
                self.log.iter().filter(|event| event["event"] != "output").map(Value::to_string);
            let (others, last) = (Vec::from_iter(others), self.printed.0.lines().next_back());
            panic!("gave up waiting for {what:?} after {others:?}; the last line was {last:?}");
        };
        event
    }

    fn next(&mut self, end: Instant) -> Option<Value> {
        let event = self.events.recv_timeout(end.checked_duration_since(Instant::now())?).ok()?;
        let field = |name: &str| event[name].as_str().unwrap();
        match field("event") {
            "output" => self.printed.0.push_str(field("text")),
            "reloaded" => self.reloads.push(format!("{}: {}", field("how"), field("reason"))),
            _ => {}
        }
        self.log.push(event.clone());
        Some(event)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            processes::signal(self.child.id(), Signal::TERM);
            let _ = self.child.wait();
        }
    }
}

/// The time that a slow editor or tool leaves between two steps of one save.
pub fn dawdle() {
    thread::sleep(Duration::from_millis(150));
}
