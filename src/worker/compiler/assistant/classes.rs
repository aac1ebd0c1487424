//! The top-level classes that a source can name, with an import or without.

use std::collections::{BTreeSet, HashMap, HashSet};

use jni::Env;

use super::Assistant;
use super::library::{Importable, Shelf};
use crate::program::{Completion, Imports, NameKind, Nearness, Snapshot};
use crate::worker::compiler::sources::{Sources, Unit, is_identifier, stem};
use crate::worker::compiler::users::tree;

pub struct Classes {
    /// The package that they are seen from.
    package: String,
    /// The program's own first, then the class path's, then the JDK's.
    shelves: Vec<Shelf>,
}

/// What a place asks of a class.
#[derive(Default)]
pub struct Wanted {
    /// The full names of the types that would fit.
    pub types: Vec<String>,
    /// It comes after `new`.
    pub to_create: bool,
    /// Their subclasses fit too.
    pub or_subclass: bool,
}

impl Assistant {
    /// The classes that the focus of `snapshot` can reach.
    pub(super) fn classes(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
    ) -> anyhow::Result<Classes> {
        let (mut sources, unit) = self.compiler.sources(snapshot, &snapshot.focus);
        let package = unit.outline.package.clone();
        let mut shelves = vec![in_sources(&mut sources, snapshot, &package).into()];
        let mut class_path = sources.stamped_class_path();
        self.compiler.disk = Some(sources.disk);
        // The last is the source root, whose classes are those of its sources.
        class_path.pop();
        for (entry, stamp) in class_path.into_iter().filter(|(_, stamp)| stamp.is_some()) {
            shelves.push(self.library.entry(env, entry, stamp)?);
        }
        shelves.push(self.library.jdk(env)?);
        Ok(Classes { package, shelves })
    }
}

impl Classes {
    /// Those that an import can bring in, the likeliest first.
    pub fn importable(&self) -> impl Iterator<Item = &Importable> {
        self.all().filter(|class| !["", "java.lang", &self.package].contains(&&class.package[..]))
    }

    /// Each by its simple name, as seen from `unit`, but for those that a name in `taken` hides.
    pub fn by_name(&self, unit: &Unit, taken: &HashSet<&str>, wanted: &Wanted) -> Vec<Completion> {
        let java = unit.java();
        let Imports { packages, mut modules } = Imports::of(&java);
        modules.extend(unit.outline.compact.then(|| "java.base".to_owned()));
        // Of several classes with one name, Java takes the one with the strongest claim.
        let claim = |class: &Importable| match &class.package {
            own if *own == self.package => 3,
            other if other == "java.lang" || packages.contains(other) => 2,
            _ => u8::from(modules.contains(&class.module)),
        };
        let claims: Vec<_> = self.all().map(|class| (class, claim(class))).collect();
        let mut strongest = HashMap::<&str, (u8, usize)>::new();
        for &(class, claim) in claims.iter().filter(|(_, claim)| *claim > 0) {
            let best = strongest.entry(&class.name).or_default();
            *best = if claim == best.0 { (claim, best.1 + 1) } else { (claim, 1).max(*best) };
        }
        let fitting = self.fitting(wanted);
        let offer = |(class, claim): (&Importable, u8)| {
            let rival = strongest.get(&class.name[..]).copied().unwrap_or_default();
            let is_visible = claim == 3 || claim > 0 && rival == (claim, 1);
            let nearness = match claim {
                _ if taken.contains(&class.name[..]) => return None,
                3 => Nearness::Program,
                _ if rival.0 == 3 || class.package.is_empty() => return None,
                1 if class.is_rare() => Nearness::Library,
                _ if claim > 0 && claim == rival.0 => Nearness::Visible,
                _ if rival.0 > 0 || class.is_rare() => Nearness::Remote,
                _ => Nearness::Library,
            };
            Some(Completion {
                import: (!is_visible).then(|| class.qualified()),
                nearness,
                ..completion(class, &fitting, wanted)
            })
        };
        claims.into_iter().filter_map(offer).collect()
    }

    /// The classes of `package`, and the next part of the name of each package below it.
    pub fn in_package(&self, package: &str, wanted: &Wanted) -> Vec<Completion> {
        let prefix = if package.is_empty() { String::new() } else { format!("{package}.") };
        let below = self.all().filter_map(|class| class.package.strip_prefix(&prefix));
        let parts: BTreeSet<_> = below.filter_map(|rest| rest.split('.').next()).collect();
        let packages = parts.into_iter().filter(|part| !part.is_empty());
        let packages = packages.map(|part| Completion::plain(part, NameKind::Package));
        let fitting = self.fitting(wanted);
        let classes = self.all().filter(|class| !package.is_empty() && class.package == package);
        packages.chain(classes.map(|class| completion(class, &fitting, wanted))).collect()
    }

    fn all(&self) -> impl Iterator<Item = &Importable> {
        self.shelves.iter().flat_map(|shelf| shelf.iter())
    }

    /// The full names of the classes that would fit.
    fn fitting(&self, wanted: &Wanted) -> HashSet<String> {
        let mut fitting: HashSet<_> = wanted.types.iter().cloned().collect();
        let mut known = 0;
        while wanted.or_subclass && std::mem::replace(&mut known, fitting.len()) < fitting.len() {
            for class in self.all() {
                if class.parents.iter().any(|parent| fitting.contains(parent)) {
                    fitting.insert(class.qualified());
                }
            }
        }
        fitting
    }
}

fn completion(class: &Importable, fitting: &HashSet<String>, wanted: &Wanted) -> Completion {
    let is_usable = !(wanted.to_create && class.is_abstract);
    Completion {
        detail: class.package.clone(),
        fits: is_usable && !fitting.is_empty() && fitting.contains(&class.qualified()),
        ..Completion::plain(&class.name, class.kind)
    }
}

/// The classes in the other sources of `package`, and in the packages under the source root.
fn in_sources(sources: &mut Sources, snapshot: &Snapshot, package: &str) -> Vec<Importable> {
    let (own, mut found) = (sources.layout.folders(package), BTreeSet::new());
    for folder in &own {
        for file in sources.files_in(folder).into_iter().filter(|file| *file != snapshot.focus) {
            let outline = &sources.neighbour(&file).outline;
            if outline.package == package && !outline.compact {
                found.extend(outline.types.iter().map(|name| (package.to_owned(), name.clone())));
            }
        }
    }
    for root in sources.layout.roots().cloned().collect::<Vec<_>>() {
        for folder in tree(&root).into_iter().filter(|folder| !own.contains(folder)) {
            // A folder of unrelated programs may be large, so its first source speaks for all.
            let files = sources.files_in(&folder);
            let Some(first) = files.first().map(|first| sources.neighbour(first)) else { continue };
            let other = &first.outline.package;
            if !other.is_empty() && sources.layout.folders(other).contains(&folder) {
                let names = files.iter().map(|file| stem(file)).filter(|name| is_identifier(name));
                found.extend(names.map(|name| (other.clone(), name.to_owned())));
            }
        }
    }
    found.iter().map(|(package, name)| Importable::named(package, name)).collect()
}
