//! A class at work: logins through a real `sshd`, each typing in the course's first exercise.
//!
//! `JLIVE_SEATS` sets their number. The clients share the machine, so their cost is in the times.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, anyhow, ensure};

use crate::host::{FIRST_EXERCISE, Host};
use crate::ide::Ide;
use crate::program::{self, Program};
use crate::samples::Samples;
use crate::support::processes::proportional_megabytes;
use crate::support::{Jdk, shared_cache};
use crate::table::Table;

const SEATS: usize = 30;
const KEYS: usize = 60;
/// The time between keys is spread evenly around this, so that seats collide as people do.
const PACE: Duration = Duration::from_millis(500);
/// Students read the lesson before they type.
const READING: Duration = Duration::from_secs(5);

pub fn table() -> Table {
    let title = "Key to new output over SSH, each seat typing two keys a second for 30 s";
    let columns = &["seats", "median", "p95", "worst", "p95 in the loops", "PSS a seat"];
    Table::new("class", title, columns)
        .row("typing", |jdk| measure(jdk, 0))
        .row("endless loops", |jdk| measure(jdk, 3))
}

/// The `looping` seats type too, so each of their keys ends a JVM and boots another.
fn measure(jdk: &Jdk, looping: usize) -> Result<Vec<String>> {
    let count = env::var("JLIVE_SEATS").map_or(Ok(SEATS), |count| count.parse());
    let count = count.ok().filter(|&count| count > 1).context("JLIVE_SEATS must be 2 or more")?;
    let looping = looping.min(count - 1);
    let host = Host::start(jdk);
    let program = |seat| if seat < looping { program::spinning() } else { program::six_lines() };
    let seats = (0..count).map(|seat| sit_down(&host, jdk, seat, program(seat)));
    let mut seats = seats.collect::<Result<Vec<_>>>()?;

    let start = Instant::now() + READING;
    let times = thread::scope(|scope| {
        let typists: Vec<_> = (1..)
            .zip(&mut seats)
            .map(|(seed, ide)| scope.spawn(move || type_on(ide, seed, start)))
            .collect();
        typists.into_iter().map(|typist| typist.join()).collect::<Result<Vec<_>, _>>()
    });
    let times = times.map_err(|_| anyhow!("a seat stopped answering"))?;
    // With sshd's own processes.
    let memory = proportional_megabytes(host.pid()) / count as f64;

    let (loops, others) = times.split_at(looping);
    let [loops, others] = [loops, others].map(|seats| Samples::from_iter(seats.concat()));
    let mut cells = vec![if looping == 0 {
        format!("{count}")
    } else {
        format!("{} + {looping}", count - looping)
    }];
    cells.extend([50, 95, 100].map(|percent| others.milliseconds(percent)));
    cells.push(if looping == 0 { String::new() } else { loops.milliseconds(95) });
    cells.push(format!("{memory:.0} MB"));
    Ok(cells)
}

/// Logs a new student in to `program`, with the cursor in its literal.
fn sit_down(host: &Host, jdk: &Jdk, seat: usize, program: Program) -> Result<Ide> {
    let student = host.enrol_without_cache(&format!("student{seat}"));
    copy_cache(jdk, &student.home.join(".cache"))?;
    // The exercise's checks give `name` other values, and run after each key.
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

fn type_on(ide: &mut Ide, seed: u32, start: Instant) -> Vec<Duration> {
    let mut dice = blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof();
    let mut part_of_pace = || {
        let mut byte = [0];
        dice.fill(&mut byte);
        PACE * byte[0].into() / 255
    };
    ide.idle_until(start + part_of_pace());
    (0..KEYS).map(|_| ide.type_letter(Program::result, PACE / 2 + part_of_pace()).time).collect()
}
