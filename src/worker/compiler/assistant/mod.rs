//! Answers questions about a place in a program, with a javac context of its own.

mod classes;
mod completion;
mod cursor;
mod fixes;
mod javadoc;
mod keywords;
mod library;
mod lookup;
mod mending;
mod query;
mod rename;
mod thread;

use jni::Env;

use self::library::Library;
pub use self::thread::AssistThread;
use self::thread::Replies;
use super::compile::{Compiler, REHEARSAL};
use super::javac::root_cause;
use crate::program::{Ask, CompileOptions, Help, Question, Snapshot, Source};
use crate::protocol::{Assistance, Boot};
use crate::text::LineIndex;
use crate::worker::java;

struct Assistant {
    /// Not the one that the live loop waits for.
    compiler: Compiler,
    library: Library,
    /// The version of the language in force.
    language: u32,
    /// The JDK's `src.zip`, which need not exist.
    jdk_sources: String,
}

impl Assistant {
    fn new(
        env: &mut Env,
        boot: &Boot,
        options: &CompileOptions,
        assistance: &Assistance,
        replies: Replies,
    ) -> anyhow::Result<Self> {
        env.with_local_frame(4, |env| {
            java::define_support(env, boot, |name| name.starts_with("jlive.assist."))
        })?;
        let mut compiler = Compiler::new(boot, options);
        compiler.javac.read_parameter_names();
        Ok(Self {
            compiler,
            library: Library::new(assistance.class_index.clone(), replies),
            language: options.release.unwrap_or(boot.feature),
            jdk_sources: assistance.jdk_sources.to_string_lossy().into_owned(),
        })
    }

    /// Whatever goes wrong is the answer, and leaves the next question a fresh start.
    fn help(&mut self, env: &mut Env, question: &Question) -> Help {
        self.compiler.take_seen();
        let answered = env.with_local_frame(32, |env| {
            let answer = self.answer(env, question);
            let Some(thrown) = env.exception_occurred() else { return answer };
            env.exception_clear();
            anyhow::bail!(root_cause(env, thrown.into())?)
        });
        answered.unwrap_or_else(|error| Help::Refused(format!("No answer: {error:#}")))
    }

    fn answer(&mut self, env: &mut Env, question: &Question) -> anyhow::Result<Help> {
        let Question { snapshot, at, ask } = question;
        match ask {
            Ask::Completions => self.completions(env, snapshot, *at),
            Ask::Signatures => self.signatures(env, snapshot, *at),
            Ask::Description => self.description(env, snapshot, *at),
            Ask::Definition => self.definition(env, snapshot, *at),
            Ask::Rename(name) => self.rename(env, snapshot, *at, name),
            Ask::Fixes => self.fixes(env, snapshot, *at),
            Ask::AllFixes => self.all_fixes(env, snapshot),
        }
    }

    /// A typical question, only to exercise the code that answers it.
    fn rehearsal(round: usize) -> Question {
        let (after, ask) = match round % 3 {
            0 => (";\n        ", Ask::Completions),
            1 => (").", Ask::Completions),
            _ => ("println(", Ask::Signatures),
        };
        let places: Vec<_> = REHEARSAL.rmatch_indices(after).collect();
        let byte = places.iter().cycle().nth(round / 3).map_or(0, |(at, _)| at + after.len());
        let path = "/dev/null/nowhere/Rehearsal.java".into();
        let snapshot = Snapshot::of(Source { path, text: REHEARSAL.into() });
        Question { snapshot, at: LineIndex::new(REHEARSAL).position(byte), ask }
    }
}
