//! Puts one question to the Java side, `jlive.assist.Query`, and reads its answer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, bail};
use jni::Env;

use super::Assistant;
use crate::program::{Hints, Snapshot, blanked, bodies};
use crate::text::LineIndex;
use crate::worker::compiler::compile::unresolved_names;
use crate::worker::compiler::diagnostics::Reported;
use crate::worker::compiler::sources::Unit;
use crate::worker::java::Calls;

pub struct Query<'a> {
    /// One of the cases in `Query.apply`.
    pub kind: &'a str,
    /// What stands for the focus.
    pub focus: Rc<Unit>,
    /// Byte offsets in its Java.
    pub places: &'a [usize],
    pub words: &'a [&'a str],
    /// The sources to read even if the focus does not use them.
    pub also: &'a [PathBuf],
}

pub struct Answer {
    text: String,
    /// What javac was given for each source that it read.
    pub units: BTreeMap<PathBuf, Rc<Unit>>,
    pub errors: Vec<Reported>,
    /// The names that javac found nothing for.
    pub unresolved: Vec<String>,
}

/// What `Analysis.say` puts after a record, and between its fields.
const RECORD_END: char = '\u{1e}';
const FIELD_END: char = '\u{1f}';

impl Answer {
    /// The fields of each record that starts with `tag`, if it has that many.
    pub fn records<const N: usize>(&self, tag: &str) -> impl Iterator<Item = [&str; N]> {
        self.text.split(RECORD_END).filter_map(move |record| {
            let fields = record.strip_prefix(tag)?.strip_prefix(FIELD_END)?.split(FIELD_END);
            fields.collect::<Vec<_>>().try_into().ok()
        })
    }

    /// The one field of the first record that starts with `tag`.
    pub fn field(&self, tag: &str) -> Option<&str> {
        self.records(tag).next().map(|[field]| field)
    }
}

/// Where a byte of the text of `unit` is in its Java.
pub fn java_byte(unit: &Unit, byte: usize) -> Option<usize> {
    unit.snippet.as_ref().map_or(Some(byte), |snippet| snippet.generated_byte(byte))
}

/// Where a byte of the Java of `unit` is in its text.
pub fn text_byte(unit: &Unit, byte: usize) -> usize {
    unit.snippet.as_ref().map_or(byte, |snippet| snippet.original_byte(byte))
}

/// `unit` as plain Java, with only the body that holds `byte` left for javac to work on.
pub fn narrowed(unit: &Unit, byte: usize) -> Rc<Unit> {
    let java = unit.java();
    let others = bodies(&java).into_iter().filter(|body| !(body.start..=body.end).contains(&byte));
    Rc::new(Unit::new(Path::new(""), blanked(&java, others).into(), &Hints::default()))
}

impl Assistant {
    /// `text` in place of the focus. A snippet's `var`s get their types, as in a compile.
    pub(super) fn unit(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        text: Arc<str>,
    ) -> anyhow::Result<Rc<Unit>> {
        let unit = Rc::new(Unit::new(&snapshot.focus, text.clone(), &Hints::default()));
        let Some(untyped) = unit.snippet.as_ref().map(|snippet| snippet.untyped_vars()) else {
            return Ok(unit);
        };
        if untyped.is_empty() {
            return Ok(unit);
        }
        let words: Vec<_> = untyped.iter().map(String::as_str).collect();
        let focus = unit.clone();
        let query = Query { kind: "variables", focus, places: &[], words: &words, also: &[] };
        let answer = self.query(env, snapshot, &query)?;
        let types = answer.records("variable").map(|[name, type_]| (name.into(), type_.into()));
        let hints = Hints { var_types: types.collect(), ..Hints::default() };
        Ok(Rc::new(Unit::new(&snapshot.focus, text, &hints)))
    }

    pub(super) fn query(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        query: &Query,
    ) -> anyhow::Result<Answer> {
        let focus = &snapshot.focus;
        let others = query.also.iter().filter(|other| *other != focus);
        let roots: Vec<_> = std::iter::once(focus).chain(others).cloned().collect();
        let (mut sources, _) = self.compiler.sources(snapshot, focus);
        let java = query.focus.java();
        let offsets = query.places.iter().map(|&byte| java[..byte].encode_utf16().count());
        let words = query.words.iter().map(|word| (*word).to_owned());
        let words: Vec<_> = offsets.map(|offset| offset.to_string()).chain(words).collect();
        let (kind, words) = (env.new_string(query.kind)?, env.strings(words)?);
        let signature = "(Ljava/lang/String;[Ljava/lang/String;)V";
        let asked =
            env.create("jlive/assist/Query", signature, &[(&kind).into(), (&words).into()])?;
        // As in a compile, each further attempt follows a correction of the files on offer.
        let (attempt, unresolved) = loop {
            sources.read = [(focus.clone(), query.focus.clone())].into();
            let attempt;
            (sources, attempt) = self.compiler.javac.inspect(env, sources, &roots, &asked)?;
            let unresolved = unresolved_names(&attempt, &sources);
            for name in unresolved.iter().filter(|name| !name.starts_with(MARKER)) {
                sources.look_further(name);
            }
            if !sources.take_corrected() {
                break (attempt, unresolved);
            }
        };
        self.compiler.disk = Some(sources.disk);
        if let Some(crash) = attempt.crash {
            bail!("javac failed on this source: {crash}");
        }
        let errors = attempt.reported.into_iter().filter(|reported| reported.is_error).collect();
        Ok(Answer { text: attempt.answer, units: sources.read, errors, unresolved })
    }
}

/// The name that stands for the word being completed. `Completer` knows it too.
pub const MARKER: &str = "$here$";

/// The byte offset in `java` of an offset that javac gave.
pub fn byte_of(java: &LineIndex, offset: &str) -> anyhow::Result<usize> {
    Ok(java.byte_of_utf16(offset.parse().context("javac gave no place")?))
}
