//! The bridge to `jlive.support.Compiler`: one call into javac.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jni::Env;
use jni::errors::{Error, Result};
use jni::objects::JObject;
use jni::refs::Global;

use super::callbacks::{self, PRESENT};
use super::diagnostics::Reported;
use super::disk::Stamp;
use super::image::Image;
use super::sources::Sources;
use crate::program::{Class, CompileOptions};
use crate::protocol::{Boot, JAVAC_INTERNALS};
use crate::worker::java::{self, Calls};

pub struct Javac {
    options: Vec<String>,
    /// The Java object, and the class path that it was last given.
    instance: Option<(Global<JObject<'static>>, ClassPath)>,
    /// How many more compiles this instance gets.
    uses_left: u32,
    uses: u32,
}

type ClassPath = Vec<(PathBuf, Stamp)>;

/// What came of one call of javac.
#[derive(Default)]
pub struct Attempt {
    pub reported: Vec<Reported>,
    pub classes: Vec<Class>,
    /// The type of each `var`, if that was asked for.
    pub inferred: BTreeMap<String, String>,
    /// What a query returned.
    pub answer: String,
    /// What javac threw, if it did not finish.
    pub crash: Option<String>,
}

/// A context keeps every name that it has ever seen, so it is not kept for ever.
const USES: u32 = 5000;
/// The warnings that nearly always mark a mistake.
const LINT: &str = "-Xlint:-options,divzero,empty,fallthrough";

/// What javac is called for.
#[derive(Clone, Copy)]
enum Task<'a> {
    Compile { infer: bool },
    Inspect(&'a JObject<'a>),
}

/// Readies the JVM for every [`Javac`], on any thread.
pub fn install(env: &mut Env, boot: &Boot) -> Result<()> {
    export_internals(env)?;
    java::define_support(env, boot, |name| name.starts_with("jlive.support."))?;
    Image::load(&boot.library);
    callbacks::bind(env)
}

impl Javac {
    pub fn new(boot: &Boot, options: &CompileOptions) -> Self {
        // Without `-XDdev`, javac keeps quiet about a crash that follows an error.
        let mut arguments =
            ["-g", "-proc:none", "-Xprefer:source", LINT, "-XDdev"].map(String::from).to_vec();
        match options.release.filter(|&release| release != boot.feature) {
            Some(release) => arguments.extend(["--release".into(), release.to_string()]),
            None if options.enable_preview => {
                arguments.extend(["--source".into(), boot.feature.to_string()])
            }
            None => {}
        }
        arguments.extend(options.enable_preview.then(|| "--enable-preview".into()));
        // Without modules, the user's classes cannot be told from the JDK's to forget them.
        let uses = if options.release.is_some_and(|release| release < 9) { 1 } else { USES };
        Self { options: arguments, instance: None, uses_left: uses, uses }
    }

    /// Has javac keep the names of the parameters in the class files that it reads.
    pub fn read_parameter_names(&mut self) {
        self.options.push("-parameters".into());
    }

    /// Compiles `roots` and what they refer to.
    pub fn attempt(
        &mut self,
        env: &mut Env,
        sources: Sources,
        roots: &[PathBuf],
        infer: bool,
    ) -> anyhow::Result<(Sources, Attempt)> {
        self.perform(env, sources, roots, Task::Compile { infer })
    }

    /// Hands a task for `roots` to `query`, a Java function that gives [`Attempt::answer`].
    pub fn inspect(
        &mut self,
        env: &mut Env,
        sources: Sources,
        roots: &[PathBuf],
        query: &JObject,
    ) -> anyhow::Result<(Sources, Attempt)> {
        self.perform(env, sources, roots, Task::Inspect(query))
    }

    fn perform(
        &mut self,
        env: &mut Env,
        mut sources: Sources,
        roots: &[PathBuf],
        task: Task,
    ) -> anyhow::Result<(Sources, Attempt)> {
        let class_path = sources.stamped_class_path();
        PRESENT.set(Some((sources, Attempt::default())));
        let called = env.with_local_frame(16, |env| self.call(env, class_path, roots, task));
        let (sources, mut attempt) = PRESENT.take().ok_or(Error::NullPtr("the compile"))?;
        attempt.crash = match env.exception_occurred() {
            Some(thrown) => {
                env.exception_clear();
                Some(root_cause(env, thrown.into())?)
            }
            None if matches!(task, Task::Inspect(_)) => {
                attempt.answer = called?;
                None
            }
            None => thrown_in(&called?),
        };
        if attempt.crash.is_some() {
            self.instance = None;
        }
        Ok((sources, attempt))
    }

    /// Does the cleaning that would otherwise come before the next compile.
    pub fn tidy(&mut self, env: &mut Env) -> Result<()> {
        self.instance
            .iter()
            .try_for_each(|(compiler, _)| env.call(compiler, "tidy", "()V", &[])?.v())
    }

    fn call(
        &mut self,
        env: &mut Env,
        wanted: ClassPath,
        roots: &[PathBuf],
        task: Task,
    ) -> Result<String> {
        let (compiler, class_path) = match self.instance.take().filter(|_| self.uses_left > 0) {
            Some(instance) => self.instance.insert(instance),
            None => {
                let options = env.strings(&self.options)?;
                let compiler =
                    env.create(COMPILER, "([Ljava/lang/String;)V", &[(&options).into()])?;
                self.uses_left = self.uses;
                self.instance.insert((env.new_global_ref(compiler)?, Vec::new()))
            }
        };
        self.uses_left -= 1;
        if *class_path != wanted {
            let entries = env.strings(wanted.iter().map(|entry| entry.0.to_string_lossy()))?;
            env.call(compiler, "setClassPath", "([Ljava/lang/String;)V", &[(&entries).into()])?;
            *class_path = wanted;
        }
        let roots = env.strings(roots.iter().map(|root| root.to_string_lossy()))?;
        let (method, takes, argument) = match task {
            Task::Compile { infer } => ("compile", "Z", infer.into()),
            Task::Inspect(query) => ("inspect", "Ljava/util/function/Function;", query.into()),
        };
        let signature = format!("([Ljava/lang/String;{takes})Ljava/lang/String;");
        let said = env.call(compiler, method, &signature, &[(&roots).into(), argument])?.l()?;
        env.text(&said)
    }
}

pub const COMPILER: &str = "jlive/support/Compiler";

/// As `--add-exports` would, which as an option would switch off part of class-data sharing.
fn export_internals(env: &mut Env) -> Result<()> {
    let javac = env.class("com/sun/tools/javac/api/JavacTool")?;
    let module = env.call(&javac, "getModule", "()Ljava/lang/Module;", &[])?.l()?;
    for package in JAVAC_INTERNALS {
        let name = env.new_string(package)?;
        env.call(
            &module,
            "implAddExportsToAllUnnamed",
            "(Ljava/lang/String;)V",
            &[(&name).into()],
        )?;
    }
    Ok(())
}

/// The exception in a stack trace that javac has printed: the line before its first frame.
fn thrown_in(printed: &str) -> Option<String> {
    printed.split_once("\n\tat ")?.0.lines().last().map(String::from)
}

pub fn root_cause<'l>(env: &mut Env<'l>, mut thrown: JObject<'l>) -> Result<String> {
    loop {
        let cause = env.call(&thrown, "getCause", "()Ljava/lang/Throwable;", &[])?.l()?;
        if cause.is_null() {
            return env.text_from(&thrown, "toString");
        }
        thrown = cause;
    }
}
