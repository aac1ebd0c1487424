//! A build's classes with their probes, most of which the next build can take over.
//!
//! Sites are numbered across classes and methods, so one can be kept only if all before it are. The
//! changed ones therefore go last, where the next edit will find them.

use std::sync::Arc;

use super::Site;
use super::instrument::{Subject, declaration_line, instrument};
use super::unchanged::Shape;
use crate::bytecode::DecodeError;
use crate::bytecode::rewrite::{Added, Rewriter};
use crate::bytecode::view::ClassView;
use crate::program::{Build, Class, Landmarks};

#[derive(Default)]
pub struct Probed {
    pub sites: Vec<Site>,
    build: Arc<Build>,
    stepping: bool,
    /// In the order of their sites: each class's name, its bytes, and where its sites end.
    classes: Vec<(String, Arc<[u8]>, usize)>,
    /// Those of the last class.
    methods: Option<Methods>,
}

struct Methods {
    shape: Shape,
    /// The constants that their probes use.
    constants: Vec<u8>,
    /// In the order of their sites.
    done: Vec<Done>,
}

/// One method, and how far the work had got with it.
struct Done {
    index: usize,
    code: Option<Vec<u8>>,
    sites: usize,
    added: Added,
}

/// The most constants that edits can add to a class before all its methods are probed again.
const ROOM: usize = 200;

type Input<'a> = (&'a Class, &'a Landmarks);

impl Probed {
    /// With `stepping`, the probes record every variable at every line.
    pub fn update(&mut self, build: &Arc<Build>, stepping: bool) -> Result<(), DecodeError> {
        let old = std::mem::replace(&mut self.build, build.clone());
        let is_alike = std::mem::replace(&mut self.stepping, stepping) == stepping;
        let before = |name: &str| input(&old, name).filter(|_| is_alike);
        let is_unchanged =
            |name: &str| before(name).is_some_and(|it| Some(it) == input(build, name));
        let kept = self.classes.iter().take_while(|(name, ..)| is_unchanged(name)).count();
        let changed = self.classes.split_off(kept);
        let mut resumed = match &changed[..] {
            [(last, ..)] => before(last).zip(self.methods.take()),
            _ => None,
        };
        self.methods.take_if(|_| !changed.is_empty());
        let is_kept = |class: &&Class| self.classes.iter().any(|(name, ..)| *name == class.name);
        let mut rest: Vec<_> = build.classes.iter().filter(|class| !is_kept(class)).collect();
        rest.sort_by_cached_key(|class| {
            (!is_unchanged(&class.name), before(&class.name).is_none())
        });
        for class in rest {
            let earlier = resumed.take().filter(|((old, _), _)| old.name == class.name);
            self.add((class, landmarks(build, class)), earlier)?;
        }
        self.sites.truncate(self.classes_end());
        Ok(())
    }

    pub fn classes(&self) -> Vec<(String, Arc<[u8]>)> {
        self.classes.iter().map(|(name, bytes, _)| (name.clone(), bytes.clone())).collect()
    }

    fn classes_end(&self) -> usize {
        self.classes.last().map_or(0, |(.., end)| *end)
    }

    /// Probes one more class. `earlier` is the version of it whose sites follow the present ones.
    fn add(&mut self, input: Input, earlier: Option<(Input, Methods)>) -> Result<(), DecodeError> {
        let (class, landmarks) = input;
        let view = &ClassView::new(&class.bytes)?;
        let (stepping, declaration) = (self.stepping, declaration_line(view));
        let subject = Subject { class, view, landmarks, stepping, declaration };
        let shape = Shape::of(&subject);
        let mut unchanged = vec![false; view.methods.len()];
        let resumed = earlier.and_then(|(old, Methods { shape: was, constants, mut done })| {
            unchanged = was.unchanged(old, &shape, &subject);
            done.truncate(
                done.iter().take_while(|it| unchanged.get(it.index) == Some(&true)).count(),
            );
            Some((Rewriter::resuming(view, &constants, done.last()?.added)?, done))
        });
        let room = ROOM.min(4 * view.methods.len()) as u16;
        let (mut rewriter, mut done) =
            resumed.unwrap_or_else(|| (Rewriter::with_room(view, room), Vec::new()));
        self.sites.truncate(done.last().map_or(self.classes_end(), |last| last.sites));

        let mut is_due = vec![true; view.methods.len()];
        done.iter().for_each(|kept| is_due[kept.index] = false);
        let mut rest: Vec<_> = (0..view.methods.len()).filter(|&index| is_due[index]).collect();
        rest.sort_by_key(|&index| !unchanged[index]);
        for index in rest {
            let code = instrument(&subject, index, &mut rewriter, &mut self.sites);
            done.push(Done { index, code, sites: self.sites.len(), added: rewriter.added() });
        }
        for Done { index, code, .. } in &done {
            if let Some((old, new)) = view.methods[*index].code.as_ref().zip(code.clone()) {
                rewriter.replace(old.span.clone(), new);
            }
        }
        self.methods =
            Some(Methods { shape, constants: rewriter.added_constants().to_vec(), done });
        self.classes.push((class.name.clone(), rewriter.finish().into(), self.sites.len()));
        Ok(())
    }
}

/// All that a class's probes depend on.
fn input<'a>(build: &'a Build, name: &str) -> Option<Input<'a>> {
    let class = build.classes.iter().find(|class| class.name == name)?;
    Some((class, landmarks(build, class)))
}

fn landmarks<'a>(build: &'a Build, class: &Class) -> &'a Landmarks {
    static NONE: Landmarks = Landmarks::NONE;
    build.landmarks.get(&class.source).unwrap_or(&NONE)
}
