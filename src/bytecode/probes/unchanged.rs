//! Tells which methods of an edited class would get the very probes that they have.

use std::ops::Range;

use super::instrument::Subject;
use crate::bytecode::tags::*;
use crate::bytecode::view::{Method, span_in};
use crate::program::{Class, Landmarks};

/// Where the parts of one version of a class are in its file.
pub struct Shape {
    constants: Vec<Range<usize>>,
    methods: Vec<Option<Range<usize>>>,
    declaration: Option<u32>,
}

/// The longest chain of constants that a probe follows: a member, its class, and that one's name.
const DEPTH: usize = 2;

impl Shape {
    pub fn of(&Subject { view, declaration, .. }: &Subject) -> Self {
        Self {
            constants: view.raw_constants().iter().map(|raw| span_in(view.bytes, raw)).collect(),
            methods: view.methods.iter().map(|method| view.span_of(method)).collect(),
            declaration,
        }
    }

    /// For each method of `subject`, whose shape is `new`, whether it is as it was in this version.
    pub fn unchanged(&self, old: (&Class, &Landmarks), new: &Self, subject: &Subject) -> Vec<bool> {
        let ((was, old_marks), Subject { class, view, landmarks, .. }) = (old, subject);
        let constants = self.same_constants(&was.bytes, new, &class.bytes);
        let is_same = |index: u16| constants.get(usize::from(index)) == Some(&true);
        let reassigned = landmarks.other_assignments(old_marks);
        let is_unchanged = |(index, method): (usize, &Method)| {
            let bytes = class.bytes.get(new.methods[index].clone()?)?;
            let Some(code) = &method.code else { return Some(true) };
            let mut locals = code.entries("LocalVariableTable");
            let lines = || code.entries("LineNumberTable");
            let first = lines().filter(|&[offset, _]| offset == 0).last().map_or(0, |[_, it]| it);
            let header = |marks: &Landmarks| marks.header(method.name, first.into());
            Some(
                was.bytes.get(self.methods.get(index)?.clone()?)? == bytes
                    && indices(bytes.get(2..6)?).all(is_same)
                    && code.attributes.iter().all(|table| is_same(table.name_index))
                    && code.instructions.iter().filter_map(|one| one.constant()).all(is_same)
                    && locals
                        .all(|[_, _, name, descriptor, _]| is_same(name) && is_same(descriptor))
                    && lines().all(|[_, line]| !reassigned.contains(&line.into()))
                    && header(old_marks) == header(landmarks),
            )
        };
        let is_alike = (&was.source, self.declaration) == (&class.source, new.declaration);
        view.methods
            .iter()
            .enumerate()
            .map(|it| is_alike && is_unchanged(it) == Some(true))
            .collect()
    }

    /// By index, whether a constant means what it did.
    fn same_constants(&self, old_file: &[u8], new: &Self, file: &[u8]) -> Vec<bool> {
        let pairs = self.constants.iter().zip(&new.constants);
        let mut same: Vec<_> =
            pairs.map(|(old, new)| old_file[old.clone()] == file[new.clone()]).collect();
        for _ in 0..DEPTH {
            for (at, span) in new.constants.iter().enumerate().take(same.len()) {
                let parts = match &file[span.clone()] {
                    [CLASS | STRING | METHOD_TYPE | FIELD_REF..=NAME_AND_TYPE, parts @ ..]
                    | [DYNAMIC | INVOKE_DYNAMIC, _, _, parts @ ..] => parts,
                    _ => continue,
                };
                same[at] &= indices(parts).all(|part| same.get(usize::from(part)) == Some(&true));
            }
        }
        same
    }
}

fn indices(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair))
}
