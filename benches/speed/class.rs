//! A class at work: logins through a real `sshd`, each typing in the course's first exercise.
//!
//! `JLIVE_SEATS` sets their number. The clients share the machine, so their cost is in the times.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, anyhow, ensure};

use crate::host::{FIRST_EXERCISE, Host, Student};
use crate::ide::Ide;
use crate::program::{self, Program};
use crate::samples::Samples;
use crate::support::processes::proportional_megabytes;
use crate::support::{Jdk, shared_cache};
use crate::table::Table;
use crate::terminal::Terminal;

const SEATS: usize = 30;
/// The mean time between keys, pauses included.
const PACE: Duration = Duration::from_millis(500);
/// Each seat types this many keys in all, in equal bursts.
const KEYS: u32 = 60;
/// Students read the lesson before they type.
const READING: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
struct Rhythm {
    /// The keys between two pauses.
    burst: u32,
    /// The time between them is spread evenly around this, so that seats collide as people do.
    pace: Duration,
}

const STEADY: Rhythm = Rhythm { burst: KEYS, pace: PACE };
/// On a crowded machine, only pauses let the checks run.
const BURSTS: Rhythm = Rhythm { burst: 6, pace: Duration::from_millis(250) };

/// From a key to the new output, and from the last key of a burst to the checks' verdict.
#[derive(Default)]
struct Times {
    output: Vec<Duration>,
    checks: Vec<Duration>,
}

pub fn typing() -> Table {
    let title = "Key to new output over SSH, each seat typing two keys a second for 30 s";
    let columns =
        &["seats", "median", "p95", "worst", "checks, p95", "p95 in the loops", "PSS a seat"];
    Table::new("class", title, columns)
        .row("typing", |jdk| measure(jdk, 0, STEADY))
        .row("endless loops", |jdk| measure(jdk, 3, STEADY))
        .row("bursts", |jdk| measure(jdk, 0, BURSTS))
}

pub fn logging_in() -> Table {
    let title = "From logins that all start at once to the starter's first verdict";
    Table::new("class", title, &["seats", "median", "worst", "false timeouts"]).row("logins", rush)
}

fn seat_count() -> Result<usize> {
    let count = env::var("JLIVE_SEATS").map_or(Ok(SEATS), |count| count.parse());
    count.ok().filter(|&count| count > 1).context("JLIVE_SEATS must be 2 or more")
}

fn rush(jdk: &Jdk) -> Result<Vec<String>> {
    let host = Host::start(jdk);
    let students = (0..seat_count()?).map(|seat| enrol(&host, jdk, seat));
    let students = students.collect::<Result<Vec<_>>>()?;
    let start = Instant::now();
    let mut seats: Vec<_> = students.iter().map(Student::log_in).collect();
    let times = each_at_once(&mut seats, |_, seat| {
        seat.wait_for("Checks ✗ ✗ ✗");
        start.elapsed()
    })?;
    let times = Samples::from_iter(times);
    let is_false = |seat: &&Terminal| seat.shows("timed out") || seat.shows("did not end");
    Ok(vec![
        seats.len().to_string(),
        times.milliseconds(50),
        times.milliseconds(100),
        seats.iter().filter(is_false).count().to_string(),
    ])
}

fn each_at_once<S: Send, T: Send>(
    seats: &mut [S],
    act: impl Fn(usize, &mut S) -> T + Copy + Send,
) -> Result<Vec<T>> {
    let results = thread::scope(|scope| {
        let seats = seats.iter_mut().enumerate();
        let threads: Vec<_> = seats.map(|(n, seat)| scope.spawn(move || act(n, seat))).collect();
        threads.into_iter().map(|thread| thread.join()).collect::<Result<Vec<_>, _>>()
    });
    results.map_err(|_| anyhow!("a seat stopped answering"))
}

/// The `looping` seats type too, so each of their keys ends a JVM and boots another.
fn measure(jdk: &Jdk, looping: usize, rhythm: Rhythm) -> Result<Vec<String>> {
    let count = seat_count()?;
    let looping = looping.min(count - 1);
    let host = Host::start(jdk);
    let program = |seat| if seat < looping { program::spinning() } else { program::six_lines() };
    let seats = (0..count).map(|seat| sit_down(&host, jdk, seat, program(seat)));
    let mut seats = seats.collect::<Result<Vec<_>>>()?;

    let start = Instant::now() + READING;
    let times = each_at_once(&mut seats, |seat, ide| {
        type_on(ide, seat as u32 + 1, start, rhythm, seat >= looping)
    })?;
    // With sshd's own processes.
    let memory = proportional_megabytes(host.pid()) / count as f64;

    let (loops, others) = times.split_at(looping);
    let checks: Samples = others.iter().flat_map(|seat| seat.checks.clone()).collect();
    let [loops, others]: [Samples; 2] =
        [loops, others].map(|seats| seats.iter().flat_map(|seat| seat.output.clone()).collect());
    let mut cells = vec![if looping == 0 {
        format!("{count}")
    } else {
        format!("{} + {looping}", count - looping)
    }];
    cells.extend([50, 95, 100].map(|percent| others.milliseconds(percent)));
    cells.push(checks.milliseconds(95));
    cells.push(if looping == 0 { String::new() } else { loops.milliseconds(95) });
    cells.push(format!("{memory:.0} MB"));
    Ok(cells)
}

/// Logs a new student in to `program`, with the cursor in its literal.
fn sit_down(host: &Host, jdk: &Jdk, seat: usize, program: Program) -> Result<Ide> {
    let student = enrol(host, jdk, seat)?;
    // The exercise's checks give `name` other values, and fail at the line of the result.
    let task = "String name = \"Ada\";\n        System.out.println(\"Hello\\n\" + name);";
    let program = program.with("String text", &format!("{task}\n        String text"));
    let code = student.home.join(FIRST_EXERCISE);
    fs::create_dir_all(code.parent().unwrap_or(&code))?;
    fs::write(code, program.text())?;

    let mut terminal = student.log_in();
    terminal.wait_for(&Program::result("")).wait_for("Checks");
    let (column, row) = terminal.find(&Program::literal("")).context("no literal is in view")?;
    terminal.drag((column + 2, row), (column + 2, row));
    Ok(Ide::on(terminal))
}

fn enrol(host: &Host, jdk: &Jdk, seat: usize) -> Result<Student> {
    let student = host.enrol_without_cache(&format!("student{seat}"));
    copy_cache(jdk, &student.home.join(".cache"))?;
    Ok(student)
}

/// Each account has its own class-data archive, so seats must not share the pages of one.
fn copy_cache(jdk: &Jdk, to: &Path) -> Result<()> {
    let prepared = jlive::engine::cache_folder(&jlive::jdk::Jdk::find(Some(&jdk.home))?);
    let name = prepared.as_deref().and_then(Path::file_name).context("there is no cache")?;
    let entry = PathBuf::from("jlive/support").join(name);
    let (from, to) = (shared_cache().join(&entry), to.join(&entry));
    ensure!(from.is_dir(), "{} was not prepared", from.display());
    fs::create_dir_all(&to)?;
    for file in fs::read_dir(from)?.flatten().filter(|file| file.path().is_file()) {
        let copy = to.join(file.file_name());
        fs::copy(file.path(), &copy)?;
        // An archive with another time counts as damaged.
        fs::File::open(copy)?.set_modified(file.metadata()?.modified()?)?;
    }
    Ok(())
}

fn type_on(ide: &mut Ide, seed: u32, start: Instant, rhythm: Rhythm, ends: bool) -> Times {
    let mut dice = blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof();
    let mut part_of = |time: Duration| {
        let mut byte = [0];
        dice.fill(&mut byte);
        time * byte[0].into() / 255
    };
    let Rhythm { burst, pace } = rhythm;
    let start = start + part_of(PACE + (PACE - pace) * burst);
    let mut times = Times::default();
    for first in (0..KEYS).step_by(burst as usize) {
        ide.idle_until(start + PACE * first);
        let mut last_key = start;
        for _ in 0..burst {
            last_key = Instant::now();
            times.output.push(ide.type_letter(Program::result, pace / 2 + part_of(pace)).time);
        }
        if ends {
            ide.wait_for(|typed| format!("printed  {}", Program::result(typed)));
            times.checks.push(last_key.elapsed());
        }
    }
    times
}
