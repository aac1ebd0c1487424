//! A build's classes with their probes, most of which the next build can take over.

use std::sync::Arc;

use crate::bytecode::{DecodeError, Site, instrument};
use crate::program::{Build, Class, Landmarks};

#[derive(Default)]
pub struct Probed {
    pub sites: Vec<Site>,
    build: Arc<Build>,
    stepping: bool,
    /// In the order of their sites: each class's name, its bytes, and where its sites end.
    classes: Vec<(String, Arc<[u8]>, usize)>,
}

impl Probed {
    /// Sites are numbered across classes, so a class can be kept only if all before it are. The
    /// changed ones therefore go last, where the next edit will find them.
    pub fn update(&mut self, build: &Arc<Build>, stepping: bool) -> Result<(), DecodeError> {
        let old = std::mem::replace(&mut self.build, build.clone());
        let is_alike = std::mem::replace(&mut self.stepping, stepping) == stepping;
        let is_unchanged = |name: &str| {
            is_alike && input(build, name).is_some_and(|new| Some(new) == input(&old, name))
        };
        self.classes
            .truncate(self.classes.iter().take_while(|(name, ..)| is_unchanged(name)).count());
        self.sites.truncate(self.classes.last().map_or(0, |(.., end)| *end));
        let is_kept = |class: &&Class| self.classes.iter().any(|(name, ..)| *name == class.name);
        let mut rest: Vec<_> = build.classes.iter().filter(|class| !is_kept(class)).collect();
        rest.sort_by_cached_key(|class| !is_unchanged(&class.name));
        let none = Landmarks::default();
        for class in rest {
            let landmarks = build.landmarks.get(&class.source).unwrap_or(&none);
            let bytes = instrument(class, landmarks, stepping, &mut self.sites)?;
            self.classes.push((class.name.clone(), bytes.into(), self.sites.len()));
        }
        Ok(())
    }

    pub fn classes(&self) -> Vec<(String, Arc<[u8]>)> {
        self.classes.iter().map(|(name, bytes, _)| (name.clone(), bytes.clone())).collect()
    }
}

/// All that a class's probes depend on.
fn input<'a>(build: &'a Build, name: &str) -> Option<(&'a Class, Option<&'a Landmarks>)> {
    let class = build.classes.iter().find(|class| class.name == name)?;
    Some((class, build.landmarks.get(&class.source)))
}
