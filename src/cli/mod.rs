//! Arguments, and one small file for each command.

mod arguments;
mod caller;
mod check;
mod doctor;
mod ide;
mod learn;
mod options;
mod reference;
mod report;
mod run;
mod source;
mod test;
mod watch;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::bail;
use crossbeam_channel::Receiver;

use self::arguments::{Arguments, Command};
pub use self::reference::definitions;
use crate::config::{Config, Outside};
use crate::engine::{Compiled, Event};
use crate::program::Ending;
use crate::protocol::WORKER_ARGUMENT;
use crate::text::printable_lines;
use crate::worker;

/// The status when jlive could not start the program.
const NOT_STARTED: u8 = 2;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let words: Vec<_> = env::args_os().collect();
    if let [_, first, socket] = &words[..]
        && first == WORKER_ARGUMENT
        && let Some(socket) = socket.to_str().and_then(|number| number.parse().ok())
    {
        worker::main(socket);
    }
    dispatch(Arguments::from_words(&words)).map_or_else(
        |error| {
            // A reader that has gone, as `head` does, wants no more words.
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
            {
                return ExitCode::from(Ending::Stopped(libc::SIGPIPE).exit_status());
            }
            say(&crate::sys::limits::describe(&error));
            let is_refusal = error.is::<Outside>();
            ExitCode::from(if is_refusal { Ending::Refused.exit_status() } else { NOT_STARTED })
        },
        ExitCode::from,
    )
}

fn dispatch(arguments: Arguments) -> anyhow::Result<u8> {
    let (config, mistakes) = Config::load();
    let Some(command) = arguments.command else {
        return ide::ide(arguments.ide, config, mistakes);
    };
    mistakes.iter().for_each(|mistake| say(mistake));
    match command {
        Command::Run(arguments) => run::run(&arguments, &config),
        Command::Check(arguments) => check::check(&arguments, &config),
        Command::Test(arguments) => test::test(&arguments, &config),
        Command::Watch(arguments) => watch::watch(&arguments, &config, mistakes),
        Command::Learn(arguments) => learn::learn(arguments, config, mistakes),
        Command::Doctor(arguments) => doctor::doctor(&arguments, &config),
        Command::Completions { shell } => reference::completions(shell),
        Command::Manual { folder } => reference::manual(&folder),
    }
}

/// Waits for the result of the one request that is under way.
fn compiled(events: &Receiver<Event>) -> anyhow::Result<Compiled> {
    loop {
        match events.recv()? {
            Event::Compiled(compiled) => return Ok(compiled),
            Event::Failed(cause) => bail!(cause),
            Event::Progress(progress) if io::stderr().is_terminal() => say(&progress),
            _ => {}
        }
    }
}

/// Writes jlive's own words, which may quote the user's, to standard error.
fn say(words: &str) {
    let _ = writeln!(io::stderr(), "jlive: {}", printable_lines(words));
}
