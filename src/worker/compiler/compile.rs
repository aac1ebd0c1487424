//! One compile from end to end: which files, how much of them, and how many attempts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Context;
use jni::Env;

use super::conclusion::{behaviour, mixed};
use super::diagnostics::COMPACT_SOURCES;
use super::disk::Disk;
use super::javac::{Attempt, Javac};
use super::layout::Layout;
use super::sources::{Sources, Unit};
use super::splicing::{self, Bases, Compiled};
use super::users::users;
use crate::bytecode::MainRules;
use crate::program::{BodyEdit, Build, CompileOptions, Entry, Hints, Made, Seen, Snapshot, Source};
use crate::protocol::{Boot, Compilation};
use crate::text::LineIndex;

pub struct Compiler {
    pub javac: Javac,
    options: CompileOptions,
    /// The version of the language in force.
    pub language: u32,
    pub rules: MainRules,
    /// It is lent to each compile's [`Sources`].
    pub disk: Option<Disk>,
    last: Option<Rc<Compiled>>,
    bases: Bases,
    /// The behaviour of the last whole compile that confirmed a splice, and that of the splice,
    /// whose run it stands for.
    confirmed: Option<[[u8; 32]; 2]>,
}

/// How many programs are compiled to see whether one really uses a helper.
const USERS_TRIED: usize = 4;
/// The first Java in which `--enable-preview` allows an instance `main`.
const PREVIEW_OF_INSTANCE_MAIN: u32 = 21;
pub const REHEARSAL: &str = include_str!("../../../java-support/jlive/support/Rehearsal.java");

impl Compiler {
    pub fn new(boot: &Boot, options: &CompileOptions) -> Self {
        let since = if options.enable_preview { PREVIEW_OF_INSTANCE_MAIN } else { COMPACT_SOURCES };
        Self {
            javac: Javac::new(boot, options),
            options: options.clone(),
            language: options.release.unwrap_or(boot.feature),
            rules: if boot.feature >= since { MainRules::Flexible } else { MainRules::Classic },
            disk: None,
            last: None,
            bases: Bases::default(),
            confirmed: None,
        }
    }

    /// Compiles the program, and the sources of the classes in `also`.
    pub fn compile(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        also: &[String],
        may_splice: bool,
    ) -> anyhow::Result<Compilation> {
        let same = self.last.clone().filter(|last| {
            (&last.snapshot, &last.also[..]) == (snapshot, also)
                && last.compilation.seen.is_unchanged()
        });
        if let Some(last) =
            same.as_ref().filter(|last| may_splice || last.compilation.made != Made::Spliced)
        {
            return Ok(Compilation { reused: true, ..last.compilation.clone() });
        }
        self.take_seen();
        let edited = may_splice.then(|| self.bases.edited_to(snapshot, also)).flatten();
        let spliced = match &edited {
            Some((base, edit)) => self.compile_body(env, snapshot, base, edit)?,
            None => None,
        };
        let mut compilation = spliced.map_or_else(|| self.compile_anew(env, snapshot, also), Ok)?;
        let mut seen = self.take_seen();
        if let Some((base, _)) = edited.filter(|_| compilation.made == Made::Spliced) {
            seen.extend(&base.compilation.seen);
        }
        compilation.behaviour = mixed(&compilation.behaviour, seen.class_files())?;
        (compilation.own_behaviour, compilation.seen) = (compilation.behaviour, seen.into());
        if let Some(spliced) = same.filter(|spliced| spliced.is_confirmed_by(&compilation)) {
            compilation.made = Made::Confirmed;
            if compilation.entry != Entry::Broken {
                self.confirmed = Some([compilation.behaviour, spliced.compilation.behaviour]);
            }
        }
        if let Some([_, running]) =
            self.confirmed.filter(|[whole, _]| *whole == compilation.behaviour)
        {
            compilation.behaviour = running;
        }
        let compiled = self.last.insert(Compiled::new(snapshot, also, compilation));
        self.bases.note(compiled);
        Ok(compiled.compilation.clone())
    }

    /// Compiles the one body that differs from `base`. `None` if it takes a whole compile.
    fn compile_body(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        base: &Compiled,
        edit: &BodyEdit,
    ) -> anyhow::Result<Option<Compilation>> {
        let (focus, old) = (&snapshot.focus, &base.compilation);
        let mut stubbed = snapshot.clone();
        let buffer = stubbed.buffers.iter_mut().find(|buffer| buffer.path == *focus);
        let text = &mut buffer.context("the focus is not open")?.text;
        let text = std::mem::replace(text, edit.java.as_str().into());
        let (mut sources, mut partial) = self.sources(&stubbed, &old.program);
        if old.program != *focus {
            partial = sources.open(focus, "").context("the focus is not open")?;
        }
        let real = Rc::new(Unit { text, snippet: None, outline: partial.outline.clone() });
        sources.read = [(focus.clone(), partial)].into();
        sources.use_built(&old.build, focus);
        let (mut sources, mut attempt) =
            self.javac.attempt(env, sources, std::slice::from_ref(focus), false)?;
        for name in unresolved_names(&attempt, &sources) {
            sources.look_further(&name);
        }
        let stayed_inside = !sources.take_corrected()
            && sources.read.len() == 1
            && sources.unreadable.is_empty()
            && splicing::about_body(&mut attempt, edit, focus).is_some();
        sources.read.insert(focus.clone(), real.clone());
        let compilation = if !stayed_inside {
            None
        } else if attempt.reported.is_empty() {
            let parts = base.warnings_after(edit).zip(base.classes_after(edit, &attempt.classes));
            parts.and_then(|(diagnostics, classes)| {
                let Build { class_path, main, mut landmarks, .. } = Build::clone(&old.build);
                landmarks.insert(focus.clone(), real.landmarks());
                let build = Arc::new(Build { classes, class_path, main, landmarks });
                Some(Compilation {
                    diagnostics,
                    behaviour: behaviour(&build, &mut sources).ok()?,
                    build,
                    ..old.clone()
                })
            })
        } else {
            // Which warnings javac still gives after an error depends on how far it gets.
            let broken = old
                .diagnostics
                .is_empty()
                .then(|| self.conclude(snapshot, &old.program, &mut sources, attempt));
            broken
                .and_then(Result::ok)
                .map(|broken| Compilation { sources: old.sources.clone(), ..broken })
        };
        self.disk = Some(sources.disk);
        Ok(compilation.map(|compilation| Compilation { made: Made::Spliced, ..compilation }))
    }

    /// Compiles the program along with the source of `class`. It has no classes if there is none.
    pub fn find(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        class: &str,
    ) -> anyhow::Result<Compilation> {
        let (mut sources, _) = self.sources(snapshot, &snapshot.focus);
        let (found, class_path) = (sources.declaring(class), sources.class_path.clone());
        self.disk = Some(sources.disk);
        match found {
            Some(source) => {
                self.compile_program(env, snapshot, &snapshot.focus, BTreeSet::from([source]))
            }
            None => Ok(Compilation::broken(snapshot.focus.clone(), Vec::new(), class_path)),
        }
    }

    /// Compiles `sample`, or a typical program, only to exercise javac.
    pub fn rehearse(&mut self, env: &mut Env, sample: Option<&Snapshot>) -> anyhow::Result<()> {
        let typical =
            Source { path: "/dev/null/nowhere/Rehearsal.java".into(), text: REHEARSAL.into() };
        self.compile_anew(env, sample.unwrap_or(&Snapshot::of(typical)), &[])?;
        self.tidy(env)
    }

    pub fn tidy(&mut self, env: &mut Env) -> anyhow::Result<()> {
        Ok(env.with_local_frame(4, |env| self.javac.tidy(env))?)
    }

    fn first_hints(&self) -> Hints {
        Hints { print_value: self.options.print_value, ..Hints::default() }
    }

    pub fn take_seen(&mut self) -> Seen {
        self.disk.as_mut().map_or_default(Disk::take_seen)
    }

    /// Compiles the focus, or the program that uses it.
    fn compile_anew(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        also: &[String],
    ) -> anyhow::Result<Compilation> {
        let focus = &snapshot.focus;
        let (mut sources, unit) = self.sources(snapshot, focus);
        let is_helper = snapshot.find_user && !unit.outline.has_main;
        let mut users =
            if is_helper { users(&mut sources, focus, &unit.outline) } else { Vec::new() };
        let chosen = snapshot.main.as_ref().filter(|class| !unit.outline.declares(class));
        let mut also: BTreeSet<_> =
            chosen.into_iter().chain(also).filter_map(|class| sources.declaring(class)).collect();
        self.disk = Some(sources.disk);
        let last_program = self.last.as_ref().map(|last| &last.compilation.program);
        users.sort_by_key(|user| Some(&user.path) != last_program);
        for user in users.into_iter().take(USERS_TRIED) {
            let also = also.iter().chain(user.by_reflection.then_some(focus)).cloned().collect();
            let compilation = self.compile_program(env, snapshot, &user.path, also)?;
            if compilation.sources.contains(focus) {
                return Ok(compilation);
            }
        }
        // A helper that is being renamed is still the business of the program that used it.
        let last = self
            .last
            .as_ref()
            .map(|last| &last.compilation)
            .filter(|last| is_helper && last.sources.contains(focus));
        let program = last.map(|last| last.program.clone()).filter(|program| {
            program.exists() || snapshot.buffers.iter().any(|open| open.path == *program)
        });
        also.insert(focus.clone());
        self.compile_program(env, snapshot, program.as_ref().unwrap_or(focus), also)
    }

    /// The sources around `program`, and its own unit.
    pub fn sources(&mut self, snapshot: &Snapshot, program: &Path) -> (Sources, Rc<Unit>) {
        let mut disk = self.disk.take().unwrap_or_else(|| Disk::new(self.options.encoding));
        let text = match snapshot.buffers.iter().find(|buffer| buffer.path == program) {
            Some(buffer) => buffer.text.clone(),
            None => disk.read(program).unwrap_or_default().into(),
        };
        let unit = Rc::new(Unit::new(program, text, &self.first_hints()));
        let layout = Layout::of(program, &unit.outline.package, &self.options);
        (Sources::new(disk, layout, &snapshot.buffers, &self.options), unit)
    }

    fn compile_program(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        program: &Path,
        mut also: BTreeSet<PathBuf>,
    ) -> anyhow::Result<Compilation> {
        let (mut sources, mut unit) = self.sources(snapshot, program);
        also.remove(program);
        let roots: Vec<_> = std::iter::once(program.to_owned()).chain(also).collect();
        let mut hints = self.first_hints();
        // Each further attempt follows a correction, and there are only so many to make.
        let attempt = loop {
            sources.read = [(program.to_owned(), unit.clone())].into();
            sources.unreadable.clear();
            let infer = unit.snippet.as_ref().is_some_and(|s| !s.untyped_vars().is_empty());
            let attempt;
            (sources, attempt) = self.javac.attempt(env, sources, &roots, infer)?;
            for name in unresolved_names(&attempt, &sources) {
                sources.look_further(&name);
            }
            let rewrap = improve_hints(&mut hints, &unit, program, &attempt);
            if rewrap {
                unit = Rc::new(Unit::new(program, unit.text.clone(), &hints));
            }
            if !sources.take_corrected() && !rewrap {
                break attempt;
            }
        };
        let compilation = self.conclude(snapshot, program, &mut sources, attempt);
        self.disk = Some(sources.disk);
        compilation
    }
}

/// The text of each name that javac could not resolve.
pub fn unresolved_names(attempt: &Attempt, sources: &Sources) -> Vec<String> {
    let mut names = Vec::new();
    for (path, unit) in &sources.read {
        let mut unresolved = attempt
            .reported
            .iter()
            .filter(|r| r.is_unresolved_name() && r.file == *path)
            .peekable();
        if unresolved.peek().is_some() {
            let java = unit.java();
            let index = LineIndex::new(&java);
            names.extend(
                unresolved
                    .map(|r| r.bytes(&index))
                    .map(|[_, start, end]| java[start..end].to_owned()),
            );
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// Learns from javac what wrapping a snippet had to guess. Returns whether there was anything.
fn improve_hints(hints: &mut Hints, unit: &Unit, program: &Path, attempt: &Attempt) -> bool {
    let Some(snippet) = &unit.snippet else { return false };
    let before = hints.clone();
    let index = LineIndex::new(snippet.java());
    let mut errors = attempt.reported.iter().filter(|r| r.is_error && r.file == program);
    hints.last_is_void |= errors.any(|error| snippet.blames_void(error.bytes(&index)[0]));
    for name in snippet.untyped_vars() {
        if let Some(inferred) = attempt.inferred.get(name) {
            hints.var_types.entry(name.clone()).or_insert_with(|| inferred.clone());
        }
    }
    *hints != before
}
