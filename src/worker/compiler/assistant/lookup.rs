//! What the call around the cursor takes, and what the name at the cursor is.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Context;
use jni::Env;

use super::cursor::Cursor;
use super::mending::{close_blocks, finish_line};
use super::query::{Answer, Query, byte_of, java_byte, narrowed, text_byte};
use super::{Assistant, javadoc};
use crate::program::{Definition, Description, Help, Signature, Signatures, Snapshot, Snippet};
use crate::text::{LineIndex, Position};
use crate::worker::compiler::sources::Unit;

impl Assistant {
    pub(super) fn signatures(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        at: Position,
    ) -> anyhow::Result<Help> {
        let Some(cursor) = Cursor::new(snapshot, at) else { return Ok(Help::Nothing) };
        let opens: Vec<_> = cursor.calls().collect();
        if opens.is_empty() {
            return Ok(Help::Nothing);
        }
        let text = close_blocks(&finish_line(cursor.text, cursor.byte));
        let unit = self.unit(env, snapshot, text.into())?;
        let bytes = std::iter::once(&cursor.byte).chain(&opens);
        let Some(places) = bytes.map(|&byte| java_byte(&unit, byte)).collect::<Option<Vec<_>>>()
        else {
            return Ok(Help::Nothing);
        };
        let focus = narrowed(&unit, places[0]);
        let query = Query { kind: "signatures", focus, places: &places, words: &[], also: &[] };
        let answer = self.query(env, snapshot, &query)?;
        let Some([call, best, argument]) = answer.records("call").next() else {
            return Ok(Help::Nothing);
        };
        let overloads = answer.records("overload").map(|[name, parameters, result]| Signature {
            name: name.to_owned(),
            parameters: parameters.lines().map(String::from).collect(),
            result: result.to_owned(),
        });
        let open = opens.get(call.parse::<usize>()?).context("javac named no call")?;
        Ok(Help::Signatures(Signatures {
            open: LineIndex::new(cursor.text).position(*open),
            overloads: overloads.collect(),
            best: best.parse()?,
            argument: argument.parse()?,
        }))
    }

    pub(super) fn description(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        at: Position,
    ) -> anyhow::Result<Help> {
        let Some((answer, focus)) = self.look_up(env, snapshot, at, "describe")? else {
            return Ok(Help::Nothing);
        };
        let Some([declaration, owner]) = answer.records("declaration").next() else {
            return Ok(Help::Nothing);
        };
        // Its own comment comes first, then those of the methods that it overrides.
        let mut comments = Vec::new();
        for [file, offset, before] in answer.records("comment") {
            comments.push(match file {
                "" => javadoc::above(before),
                _ => {
                    let (_, unit, byte) = place(&answer, snapshot, &focus, [file, offset])?;
                    javadoc::above(&unit.text[..byte])
                }
            });
        }
        let owner = owner.trim_start_matches(Snippet::CLASS).trim_start_matches('.');
        Ok(Help::Description(Description {
            declaration: declaration.to_owned(),
            owner: owner.to_owned(),
            documentation: javadoc::plain(&comments),
        }))
    }

    pub(super) fn definition(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        at: Position,
    ) -> anyhow::Result<Help> {
        let Some((answer, focus)) = self.look_up(env, snapshot, at, "define")? else {
            return Ok(Help::Nothing);
        };
        if let Some([name, home]) = answer.records("library").next() {
            return Ok(Help::Refused(format!("{name} is declared in {home}, not in this program")));
        }
        let Some(declared) = answer.records("declared").next() else { return Ok(Help::Nothing) };
        let (file, unit, byte) = place(&answer, snapshot, &focus, declared)?;
        Ok(Help::Definition(Definition { file, at: LineIndex::new(&unit.text).position(byte) }))
    }

    /// Asks about the name at the cursor, if there is one. The unit is the whole focus.
    fn look_up(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        at: Position,
        kind: &str,
    ) -> anyhow::Result<Option<(Answer, Rc<Unit>)>> {
        let Some(cursor) = Cursor::new(snapshot, at).filter(|it| !it.word.is_empty()) else {
            return Ok(None);
        };
        let mut unit = self.unit(env, snapshot, close_blocks(cursor.text).into())?;
        let Some(byte) = java_byte(&unit, cursor.word.start) else { return Ok(None) };
        let (focus, jdk_sources) = (narrowed(&unit, byte), self.jdk_sources.clone());
        let query = Query { kind, focus, places: &[byte], words: &[&jdk_sources], also: &[] };
        let answer = self.query(env, snapshot, &query)?;
        // A brace may have replaced a line end, and the user's lines are the ones to report.
        Rc::get_mut(&mut unit).context("the source is in use")?.text = cursor.text.into();
        Ok(Some((answer, unit)))
    }
}

/// The file, unit and byte of the user's own text for a place that javac gave.
fn place(
    answer: &Answer,
    snapshot: &Snapshot,
    focus: &Rc<Unit>,
    [file, offset]: [&str; 2],
) -> anyhow::Result<(PathBuf, Rc<Unit>, usize)> {
    let file = PathBuf::from(file);
    let given = answer.units.get(&file).context("javac named a file that it did not read")?;
    let unit = if file == snapshot.focus { focus } else { given };
    let byte = text_byte(unit, byte_of(&LineIndex::new(&given.java()), offset)?);
    Ok((file, unit.clone(), byte.min(unit.text.len())))
}
