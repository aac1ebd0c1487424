//! How each kind of worker is launched: its JVM's options, its stack and its environment.

use std::env;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Settings;
use super::bounds::Reach;
use super::support::{self, Prepared};
use super::worker::{Reaper, Worker};
use crate::config::Workspace;
use crate::jdk::Jdk;
use crate::protocol::{Assistance, Boot, Role, WORKER_ARGUMENT};
use crate::sys;
use crate::sys::watching::Stamp;

/// The variables that add options to every JVM. They would override the guard's, or add an agent.
pub const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"];

/// An empty class path would mean the working folder, whose stale classes would then come first.
pub const NO_CLASS_PATH: &str = "-Djava.class.path=/nonexistent";

const LIVE_TIME: Duration = Duration::from_secs(5);
const LIVE_MEMORY: u64 = 512 << 20;
/// The stack of `java`'s main thread, on the systems where it is the largest.
const JAVA_STACK: u64 = if cfg!(target_arch = "x86_64") { 1 << 20 } else { 2 << 20 };
/// The most that the JVM takes for `-Xss`.
const LARGEST_STACK: u64 = 1 << 30;
/// Room for the worker's own frames below `main`.
const OWN_FRAMES: u64 = 256 << 10;
/// The first Java that logs about archives under a second name.
const AOT_LOGGING: u32 = 25;
const JAVAC_STACK: usize = 16 << 20;
const JAVAC_HEAP: u64 = 2 << 30;

const EVERY_JVM: [&str; 11] = [
    // Archived classes that are mapped where they were made need no patching, so they stay shared.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",
    // An archive that does not suit the other options is passed over in silence.
    "-Xlog:cds*=off",
    "-XX:-UsePerfData",
    NO_CLASS_PATH,
    "-Dfile.encoding=UTF-8",
    "-Dstdin.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    // The same two, as JDK 17 spells them.
    "-Dsun.stdout.encoding=UTF-8",
    "-Dsun.stderr.encoding=UTF-8",
];

const GUARDED_JVM: [&str; 6] = [
    "-XX:+UseSerialGC",
    "-XX:+DisableAttachMechanism",
    // A crash has nowhere to write its log.
    "-XX:+SuppressFatalErrorMessage",
    // A warm JVM would otherwise drop the messages and traces of common exceptions.
    "-XX:-OmitStackTraceInFastThrow",
    "-Djava.awt.headless=true",
    "-Xlog:disable",
];

pub struct Launcher {
    pub settings: Settings,
    jdk: Jdk,
    prepared: Prepared,
    executable: PathBuf,
    /// The caller's working folder.
    folder: PathBuf,
    reach: Option<Reach>,
    reaper: Reaper,
}

impl Launcher {
    pub fn new(
        mut settings: Settings,
        jdk: Jdk,
        prepared: Prepared,
        reach: Option<Reach>,
    ) -> anyhow::Result<Self> {
        let most = settings.most();
        settings.full_limits = most.cap(settings.full_limits);
        settings.jvm.stack_size = settings.jvm.stack_size.map(|size| most.cap_memory(size));
        let mut folder = env::current_dir().context("the working folder is gone")?;
        if let Some(workspace) = settings.workspace() {
            folder = workspace.or_inside(folder);
        }
        Ok(Self {
            executable: settings.executable.clone().map_or_else(sys::worker::own_executable, Ok)?,
            folder,
            reach,
            reaper: Reaper::start()?,
            settings,
            jdk,
            prepared,
        })
    }

    pub fn live_time(&self) -> Duration {
        self.settings.most().cap_time(self.settings.live_limits.time.unwrap_or(LIVE_TIME))
    }

    pub fn live_memory(&self) -> u64 {
        self.settings.most().cap_memory(self.settings.live_limits.memory.unwrap_or(LIVE_MEMORY))
    }

    /// The working folder of a run that asks for `folder`.
    pub fn folder(&self, folder: Option<&Path>) -> anyhow::Result<PathBuf> {
        let folder = folder.map_or_else(|| self.folder.clone(), |folder| self.folder.join(folder));
        ensure!(folder.is_dir(), "the working folder {} does not exist", folder.display());
        self.settings.admit(&folder)?;
        Ok(folder)
    }

    /// Stops using the class-data archive, and has the next start make a new one. Damage that
    /// leaves its length and time as they were shows only as a crash.
    pub fn discard_archive(&mut self) {
        let _ = self.prepared.archive.take().map(std::fs::remove_file);
    }

    pub fn cache_folder(&self) -> Option<PathBuf> {
        support::cache_folder(&self.jdk)
    }

    /// The file that keeps the list of the JDK's classes.
    pub fn class_index(&self) -> Option<PathBuf> {
        Some(self.cache_folder()?.join("class-index"))
    }

    /// All that decides what the compiler makes of a program, apart from the program's own files.
    pub fn compiler_identity(&self) -> impl Serialize {
        let binaries = [&self.executable, &self.jdk.library()].map(|binary| Stamp::at(binary));
        (
            binaries,
            &self.jdk,
            &self.settings.compile,
            self.settings.workspace().map(Workspace::path),
        )
    }

    pub fn compiler(&self) -> Boot {
        let role = Role::Compiler {
            options: self.settings.compile.clone(),
            warm_up: self.settings.interactive,
            assistance: Assistance {
                warm_up: self.settings.expects_questions && !sys::scheduling::is_crowded(),
                class_index: self.class_index(),
                jdk_sources: self.jdk.home.join("lib/src.zip"),
            },
        };
        let tuning = match self.settings.interactive {
            // Much of javac runs once for each compile, and would stay interpreted for 200 edits.
            true => ["-Xms24m", "-XX:CompileThresholdScaling=0.2"],
            // One compile then needs no collection.
            false => ["-Xms96m", "-Xmn64m"],
        };
        // This JVM loads only the JDK's classes and jlive's own.
        let trusting = "-XX:-BytecodeVerificationRemote".to_owned();
        let options = [javac_options(), strings(&tuning), vec![trusting]].concat();
        self.boot(role, "/".into(), options, JAVAC_STACK)
    }

    /// It runs none of the user's code and reads none of their files, so it needs no bounds.
    pub fn trainer(&self, archive: &Path) -> Boot {
        let write = format!("-XX:ArchiveClassesAtExit={}", archive.display());
        let options = [javac_options(), vec![write]].concat();
        Boot { bounds: None, ..self.boot(Role::Trainer, "/".into(), options, JAVAC_STACK) }
    }

    pub fn live(&self, folder: PathBuf) -> Boot {
        let inherited = env::var(OPTION_VARIABLES[0]).unwrap_or_default();
        let properties = inherited.split_whitespace().filter(|option| option.starts_with("-D"));
        let mut options: Vec<_> =
            properties.map(String::from).chain(self.program_options()).collect();
        options.extend(strings(&GUARDED_JVM));
        // With the serial collector, a counted loop could otherwise not be interrupted to find its line.
        options.extend(strings(&["-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"]));
        // The agent is this very binary. Probes must not keep a method from being compiled.
        options.extend(strings(&["-agentlib:jlive", "-XX:-DontCompileHugeMethods"]));
        let memory = self.live_memory();
        options.extend([format!("-Xmx{memory}"), format!("-Xms{}", memory.min(16 << 20))]);
        // A frame with probes can be ten times the size of a fully compiled one without.
        let largest = self.settings.most().cap_memory(LARGEST_STACK);
        let stack = self.stack().saturating_mul(16).min(largest).max(self.stack());
        options.push(format!("-Xss{stack}"));
        self.boot(Role::Live, folder, options, (stack + OWN_FRAMES) as usize)
    }

    pub fn full(&self, folder: PathBuf, own_terminal: bool) -> Boot {
        let mut options = self.program_options();
        options.extend(self.settings.full_limits.memory.map(|memory| format!("-Xmx{memory}")));
        match self.settings.workspace() {
            Some(workspace) => {
                options.extend(strings(&GUARDED_JVM));
                options.push(format!("-Djava.io.tmpdir={}", workspace.path().display()));
            }
            None => {
                let log = env::temp_dir().join("hs_err_pid%p.log");
                options.push(format!("-XX:ErrorFile={}", log.display()));
            }
        }
        self.boot(
            Role::Full { own_terminal, supervised: self.settings.interactive },
            folder,
            options,
            (self.stack() + OWN_FRAMES) as usize,
        )
    }

    /// Starts a guarded worker, whose standard streams lead nowhere but to its log.
    pub fn spawn_guarded<To, From>(&self, boot: &Boot) -> io::Result<Worker<To, From>>
    where
        To: Serialize + Send + 'static,
        From: DeserializeOwned + Send + 'static,
    {
        let (log, writer) = io::pipe()?;
        let mut worker = self.spawn(boot, |command| {
            command.stdin(std::process::Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
            Ok(())
        })?;
        worker.keep_log(log)?;
        Ok(worker)
    }

    pub fn spawn<To, From>(
        &self,
        boot: &Boot,
        connect: impl FnOnce(&mut Command) -> io::Result<()>,
    ) -> io::Result<Worker<To, From>>
    where
        To: Serialize + Send + 'static,
        From: DeserializeOwned + Send + 'static,
    {
        self.jdk.check_in_place().map_err(io::Error::other)?;
        let mut command = Command::new(&self.executable);
        if self.settings.policy.is_some() || !matches!(boot.role, Role::Full { .. }) {
            for variable in OPTION_VARIABLES {
                command.env_remove(variable);
            }
        }
        connect(command.arg(WORKER_ARGUMENT))?;
        Worker::spawn(command, boot.clone(), &self.reaper)
    }

    fn stack(&self) -> u64 {
        self.settings.jvm.stack_size.unwrap_or(JAVA_STACK)
    }

    fn program_options(&self) -> Vec<String> {
        let jvm = &self.settings.jvm;
        let mut options: Vec<_> =
            jvm.properties.iter().map(|property| format!("-D{property}")).collect();
        options.extend(jvm.assertions.then(|| "-ea".to_owned()));
        options.extend(jvm.stack_size.map(|size| format!("-Xss{size}")));
        options.extend(self.settings.compile.enable_preview.then(|| "--enable-preview".to_owned()));
        options
    }

    fn boot(&self, role: Role, folder: PathBuf, options: Vec<String>, stack_size: usize) -> Boot {
        let archive = self.prepared.archive.as_ref().filter(|_| role != Role::Trainer);
        let mut common = strings(&[&EVERY_JVM, fitting_options()].concat());
        common
            .extend(archive.map(|archive| format!("-XX:SharedArchiveFile={}", archive.display())));
        common.extend((self.jdk.feature >= AOT_LOGGING).then(|| "-Xlog:aot*=off".to_owned()));
        Boot {
            bounds: self.reach.as_ref().map(|reach| reach.bounds(&role, self.cache_folder())),
            role,
            library: self.jdk.library(),
            feature: self.jdk.feature,
            folder_identity: Stamp::at(&folder).map(Stamp::identity),
            folder,
            options: [common, options].concat(),
            stack_size,
            support: self.prepared.classes.clone(),
        }
    }
}

/// C1 alone is warm far sooner, and keeps the JVM small.
fn javac_options() -> Vec<String> {
    let heap = sys::limits::address_space().map_or(JAVAC_HEAP, |all| JAVAC_HEAP.min(all / 4));
    let own = ["-XX:TieredStopAtLevel=1", &format!("-Xmx{}k", heap >> 10)];
    strings(&[&GUARDED_JVM[..], &own].concat())
}

/// A JVM reserves over a gigabyte for classes and code, even where address space is limited.
pub fn fitting_options() -> &'static [&'static str] {
    match sys::limits::address_space() {
        Some(_) => &["-XX:CompressedClassSpaceSize=128m", "-XX:ReservedCodeCacheSize=64m"],
        None => &[],
    }
}

fn strings(options: &[&str]) -> Vec<String> {
    options.iter().map(|&option| option.to_owned()).collect()
}
