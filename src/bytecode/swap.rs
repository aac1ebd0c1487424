//! Decides whether new classes can take the place of a running program's.

use super::insertions::Insertions;
use super::meaning::{Body, Meaning};
use super::rewrite::Rewriter;
use super::view::ClassView;
use super::{DecodeError, is_lambda, is_numbered, label, simple};

/// The two versions of one class.
pub struct Versions<'a> {
    /// The binary name.
    pub name: &'a str,
    pub old: &'a [u8],
    pub new: &'a [u8],
    /// If it is not, only its constants have had an effect: javac copies them into their users.
    pub loaded: bool,
}

/// A method whose body differs.
#[derive(Debug)]
pub struct Changed {
    pub class: String,
    pub method: String,
    descriptor: String,
    /// Its old code has no way out but an exception.
    pub endless: bool,
    /// Its old code and its new.
    code: String,
}

/// Why only a restart will do, in a few words.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Obstacle(pub String);

impl From<DecodeError> for Obstacle {
    fn from(_: DecodeError) -> Self {
        Self::damage()
    }
}

impl Obstacle {
    fn damage() -> Self {
        Self("a class file is damaged".to_owned())
    }
}

impl Changed {
    /// As in `Worker.doit`.
    pub fn label(&self) -> String {
        label(&self.class, &self.method)
    }

    fn mentions(&self, name: &str) -> bool {
        self.code.contains(&format!(" {} ", name.replace('.', "/").as_bytes().escape_ascii()))
    }
}

/// The methods that differ, if they are all that does and each is sure to keep its meaning.
pub fn plan_swap(classes: &[Versions]) -> Result<Vec<Changed>, Obstacle> {
    let mut changed = Vec::new();
    for class in classes.iter().filter(|class| class.old != class.new) {
        changed.extend(compare(class)?);
    }
    // Lambdas and anonymous classes are only numbered. Where the code that makes one has changed
    // too, objects that exist may have been made for what now has another number.
    let is_loaded = |name: &str| classes.iter().any(|class| class.loaded && class.name == name);
    for one in changed.iter().filter(|one| is_loaded(&one.class)) {
        let makes_it = |maker: &&Changed| match maker.class == one.class {
            true => is_lambda(&one.method) && maker.mentions(&one.method),
            false => is_numbered(&one.class) && maker.mentions(&one.class),
        };
        if let Some(maker) = changed.iter().find(makes_it) {
            let what = if maker.class == one.class { "a lambda" } else { "a class" };
            return Err(Obstacle(format!("{} changed along with {what} in it", maker.label())));
        }
    }
    Ok(changed)
}

/// `class` with a call of `hook`, a static method that takes `number`, at the start of each of its
/// `changed` methods.
pub fn mark_calls(
    class: &[u8],
    changed: &[Changed],
    hook: [&str; 2],
    number: i32,
) -> Result<Vec<u8>, Obstacle> {
    let view = ClassView::new(class)?;
    let name = view.name.replace('/', ".");
    let mut rewriter = Rewriter::new(&view);
    for method in &view.methods {
        let is_it = |one: &Changed| {
            one.class == name && one.method == method.name && one.descriptor == method.descriptor
        };
        let Some(code) = method.code.as_ref().filter(|_| changed.iter().any(is_it)) else {
            continue;
        };
        let mut mark = || {
            let entry = [rewriter.push(number)?, rewriter.call(hook[0], hook[1], "(I)V")?].concat();
            rewriter.insert(code, &Insertions { entry, stack: 1, ..Insertions::default() })
        };
        mark().ok_or_else(|| Obstacle(format!("{} is too large", label(&name, method.name))))?;
    }
    Ok(rewriter.finish())
}

fn compare(class: &Versions) -> Result<Vec<Changed>, Obstacle> {
    let (old, new) = (ClassView::new(class.old)?, ClassView::new(class.new)?);
    let (old, new) = Meaning::of(&old).zip(Meaning::of(&new)).ok_or_else(Obstacle::damage)?;
    let differs = |(name, value): &(&&str, &String)| {
        new.constants.get(*name).is_some_and(|now| now != *value)
    };
    if let Some((constant, _)) = old.constants.iter().find(differs) {
        return Err(Obstacle(format!("the constant {} changed", label(class.name, constant))));
    }
    if let Some(obstacle) = reshaped(class.name, &old, &new).filter(|_| class.loaded) {
        return Err(Obstacle(obstacle));
    }
    let mut changed = Vec::new();
    for (key @ &(method, descriptor), Body { code, .. }) in &new.methods {
        let before = old.methods.get(key);
        if before.is_some_and(|before| before.code == *code) {
            continue;
        }
        match method {
            "<init>" if class.loaded => {
                return Err(Obstacle(format!(
                    "a constructor or field initialiser of {} changed",
                    simple(class.name)
                )));
            }
            "<clinit>" if class.loaded => {
                return Err(Obstacle(format!(
                    "a static initialiser of {} changed",
                    simple(class.name)
                )));
            }
            _ => changed.push(Changed {
                class: class.name.to_owned(),
                method: method.to_owned(),
                descriptor: descriptor.to_owned(),
                endless: before.is_some_and(|before| !before.can_return),
                code: format!("{}{code}", before.map_or("", |before| &before.code)),
            }),
        }
    }
    Ok(changed)
}

/// What differs between two versions of a class, other than code.
fn reshaped(class: &str, old: &Meaning, new: &Meaning) -> Option<String> {
    for (from, to, how) in [(new, old, "added"), (old, new, "removed")] {
        if let Some((field, _)) =
            from.fields.iter().find(|field| to.fields.iter().all(|other| other.0 != field.0))
        {
            return Some(format!("the field {} was {how}", label(class, field)));
        }
        match from
            .methods
            .keys()
            .find(|method| !to.methods.contains_key(method))
            .map(|method| method.0)
        {
            Some("<init>") => return Some(format!("a constructor of {} was {how}", simple(class))),
            Some("<clinit>") => {
                return Some(format!("a static initialiser of {} was {how}", simple(class)));
            }
            Some(method) if is_lambda(method) => {
                return Some(format!("a lambda in {} was added, removed or moved", simple(class)));
            }
            Some(method) => return Some(format!("the method {} was {how}", label(class, method))),
            None => {}
        }
    }
    let methods = || old.methods.values().zip(new.methods.values());
    // What has read the old ones would not read them again.
    if old.annotations != new.annotations
        || methods().any(|(old, new)| old.annotations != new.annotations)
    {
        return Some(format!("an annotation in {} changed", simple(class)));
    }
    let same = methods().all(|(old, new)| old.flags == new.flags)
        && old.head == new.head
        && old.fields == new.fields
        && old.constants == new.constants;
    (!same).then(|| format!("a declaration in {} changed", simple(class)))
}
