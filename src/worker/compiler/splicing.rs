//! Compiles an edit inside one method by compiling that body alone, and splicing it in.
//!
//! Each step may give up, and then the whole program is compiled.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::diagnostics::Reported;
use super::javac::Attempt;
use crate::bytecode;
use crate::program::{BodyEdit, Class, Diagnostic, Entry, Kept, Made, Skeleton, Snapshot};
use crate::protocol::Compilation;

/// One request, and what came of it.
pub struct Compiled {
    pub snapshot: Snapshot,
    pub also: Vec<String>,
    pub compilation: Compilation,
    /// Of the focus.
    skeleton: OnceCell<Skeleton>,
}

/// The results without errors that an edit can be spliced into.
#[derive(Default)]
pub struct Bases {
    /// It stays while one method is edited, so that the constants of past edits do not pile up.
    first: Option<Rc<Compiled>>,
    newest: Option<Rc<Compiled>>,
}

impl Compiled {
    pub fn new(snapshot: &Snapshot, also: &[String], compilation: Compilation) -> Rc<Self> {
        let (snapshot, also) = (snapshot.clone(), also.to_vec());
        Rc::new(Self { snapshot, also, compilation, skeleton: OnceCell::new() })
    }

    /// Whether `whole` is what this spliced result stood for.
    pub fn is_confirmed_by(&self, whole: &Compilation) -> bool {
        let (own, classes) = (&self.compilation, &whole.build.classes);
        let agree =
            |(a, b): (&Class, &Class)| a.name == b.name && bytecode::agree(&a.bytes, &b.bytes);
        let said =
            |it: &Diagnostic| (it.file.clone(), it.at, it.message.clone(), it.explanation.clone());
        own.diagnostics.iter().map(said).eq(whole.diagnostics.iter().map(said))
            && (own.entry == Entry::Broken || own.sources == whole.sources)
            && own.build.classes.len() == classes.len()
            && own.build.classes.iter().zip(classes).all(agree)
    }

    /// The classes, with the edited method as it is in `partial`.
    pub fn classes_after(&self, edit: &BodyEdit, partial: &[Class]) -> Option<Vec<Class>> {
        let mut classes = self.compilation.build.classes.clone();
        let mut spliced = 0;
        for class in classes.iter_mut().filter(|class| class.source == self.snapshot.focus) {
            if edit.old_lines != edit.lines {
                bytecode::renumber(&mut class.bytes, |line| edit.moved(line)).ok()?;
            }
            let Some(new) = partial.iter().find(|new| new.name == class.name) else { continue };
            if bytecode::has_method(&new.bytes, &edit.method, &edit.lines) {
                class.bytes = bytecode::splice(
                    &class.bytes,
                    &new.bytes,
                    &edit.method,
                    &edit.lines,
                    &edit.kept,
                )?;
                spliced += 1;
            }
        }
        (spliced == 1).then_some(classes)
    }

    /// The warnings, none of which may be on the edited lines.
    pub fn warnings_after(&self, edit: &BodyEdit) -> Option<Vec<Diagnostic>> {
        let mut warnings = self.compilation.diagnostics.clone();
        for warning in warnings.iter_mut().filter(|it| it.file == self.snapshot.focus) {
            if edit.old_lines.contains(&warning.at.line) {
                return None;
            }
            let Diagnostic { at, start, end, cause, .. } = warning;
            for position in [at, start, end].into_iter().chain(cause) {
                position.line = edit.moved(position.line);
            }
        }
        Some(warnings)
    }

    fn edit_to(&self, snapshot: &Snapshot, also: &[String]) -> Option<BodyEdit> {
        let Snapshot { focus, buffers, main, find_user, .. } = &self.snapshot;
        let is_alike = (focus, main, find_user, &self.also[..], buffers.len())
            == (&snapshot.focus, &snapshot.main, &snapshot.find_user, also, snapshot.buffers.len());
        let mut changed = buffers.iter().zip(&snapshot.buffers).filter(|(old, new)| old != new);
        let (old, new) =
            changed.next().filter(|(old, new)| old.path == *focus && new.path == *focus)?;
        if !is_alike || changed.next().is_some() || !is_plain(focus, &old.text) {
            return None;
        }
        let keepable = |method: &str, lines: &_, statements: Vec<Kept>| {
            let classes = self.compilation.build.classes.iter();
            let own = classes.filter(|class| !statements.is_empty() && class.source == *focus);
            own.flat_map(|class| bytecode::keepable(&class.bytes, method, lines, &statements))
                .collect()
        };
        let skeleton = self.skeleton.get_or_init(|| Skeleton::of(Arc::clone(&old.text)));
        let edit = skeleton.edit(&new.text, keepable)?;
        // A file that is nearly all one method has nothing else to gain.
        let saves_work = !edit.kept.is_empty()
            || self.compilation.sources.len() > 1
            || edit.java.len() * 5 < new.text.len() * 4;
        (saves_work && self.compilation.seen.is_unchanged()).then_some(edit)
    }
}

impl Bases {
    pub fn note(&mut self, compiled: &Rc<Compiled>) {
        match compiled.compilation {
            Compilation { entry: Entry::Broken, .. } => {}
            Compilation { made: Made::Spliced, .. } => self.newest = Some(compiled.clone()),
            _ => *self = Self { first: Some(compiled.clone()), newest: None },
        }
    }

    /// The result that `snapshot` is an edit of, inside one method.
    pub fn edited_to(
        &mut self,
        snapshot: &Snapshot,
        also: &[String],
    ) -> Option<(Rc<Compiled>, BodyEdit)> {
        let edit = |base: &Option<Rc<Compiled>>| {
            Some((base.clone()?, base.as_ref()?.edit_to(snapshot, also)?))
        };
        edit(&self.first)
            .or_else(|| edit(&self.newest).inspect(|_| self.first = self.newest.take()))
    }
}

/// Keeps what javac said of the edited body, with its places in the real text. `None` if a whole
/// compile may say something else: javac's way out of a syntax error can lead past the body.
pub fn about_body(attempt: &mut Attempt, edit: &BodyEdit, file: &Path) -> Option<()> {
    let real = |offset: Option<usize>| edit.real_offset(offset?);
    let is_inside = |it: &Reported| it.file == file && real(it.at).is_some();
    attempt.reported.retain(|it| it.is_error || is_inside(it));
    for reported in &mut attempt.reported {
        if !reported.is_error || reported.is_syntax || !is_inside(reported) {
            return None;
        }
        let Reported { at, start, end, .. } = reported;
        (*at, *start, *end) = (real(*at), real(*start), real(*end));
    }
    attempt.crash.is_none().then_some(())
}

/// Whether javac is given the text as it is.
fn is_plain(path: &Path, text: &str) -> bool {
    path.extension().is_none_or(|extension| extension != "jsh") && !text.starts_with("#!")
}
