//! The public classes of the JDK and of the class path, each read once.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use jni::objects::{JByteArray, JObject};
use jni::{Env, JValue};
use serde::{Deserialize, Serialize};

use super::thread::Replies;
use crate::bytecode::Heading;
use crate::program::{NameKind, join_name, split_name};
use crate::protocol::FromJavac;
use crate::worker::compiler::disk::Stamp;
use crate::worker::java::Calls;

pub struct Library {
    /// Where the JDK's classes are kept between starts. A guarded worker can only read it.
    file: Option<PathBuf>,
    replies: Replies,
    jdk: Option<Shelf>,
    class_path: HashMap<PathBuf, (Stamp, Shelf)>,
}

/// The classes from one place.
pub type Shelf = Rc<[Importable]>;

/// A top-level class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Importable {
    pub package: String,
    pub name: String,
    /// Empty unless it is the JDK's.
    pub module: String,
    pub kind: NameKind,
    pub is_abstract: bool,
    /// The classes that it extends and implements, where those are known.
    pub parents: Vec<String>,
}

/// The JDK's packages that programs use most, in that order.
const COMMON: [&str; 15] = [
    "java.lang",
    "java.util",
    "java.io",
    "java.util.function",
    "java.util.stream",
    "java.math",
    "java.time",
    "java.time.format",
    "java.text",
    "java.nio.file",
    "java.util.regex",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "javax.swing",
    "java.awt",
];

/// Changes when [`Importable`] or the order of the stored classes does.
const FORMAT: &str = "jlive class index 1";
const CLASS_FILES: &str = "jlive/assist/ClassFiles";

impl Importable {
    /// A class of which only the name is known.
    pub fn named(package: &str, name: &str) -> Self {
        Self {
            package: package.to_owned(),
            name: name.to_owned(),
            module: String::new(),
            kind: NameKind::Class,
            is_abstract: false,
            parents: Vec::new(),
        }
    }

    pub fn qualified(&self) -> String {
        join_name(&self.package, &self.name)
    }

    /// Whether it is in a part of the JDK that few programs use.
    pub fn is_rare(&self) -> bool {
        !self.module.is_empty() && !COMMON.contains(&self.package.as_str())
    }
}

impl Library {
    pub fn new(file: Option<PathBuf>, replies: Replies) -> Self {
        Self { file, replies, jdk: None, class_path: HashMap::new() }
    }

    /// The classes of its exported packages, those of the most used first.
    pub fn jdk(&mut self, env: &mut Env) -> anyhow::Result<Shelf> {
        let shelf = match self.jdk.clone().or_else(|| self.stored()) {
            Some(shelf) => shelf,
            None => {
                let shelf = read_jdk(env)?;
                let body = postcard::to_vec(&shelf)?;
                let file = [&blake3::derive_key(FORMAT, &body)[..], &body].concat();
                self.replies.send(&FromJavac::ClassIndex(file))?;
                shelf
            }
        };
        Ok(self.jdk.insert(shelf).clone())
    }

    /// The classes of a jar or a folder.
    pub fn entry(&mut self, env: &mut Env, path: PathBuf, stamp: Stamp) -> anyhow::Result<Shelf> {
        match self.class_path.get(&path) {
            Some((known, shelf)) if *known == stamp => Ok(shelf.clone()),
            _ => {
                let shelf = Shelf::from(read(env, "ofEntry", &path.to_string_lossy(), "")?);
                self.class_path.insert(path, (stamp, shelf.clone()));
                Ok(shelf)
            }
        }
    }

    /// What an earlier start found, unless it is missing or damaged.
    fn stored(&self) -> Option<Shelf> {
        let file = fs::read(self.file.as_ref()?).ok()?;
        let (hash, body) = file.split_at_checked(blake3::OUT_LEN)?;
        (blake3::derive_key(FORMAT, body) == hash).then(|| postcard::from_bytes(body).ok())?
    }
}

fn read_jdk(env: &mut Env) -> anyhow::Result<Shelf> {
    let modules = env.call_static(CLASS_FILES, "modules", "()Ljava/lang/String;", &[])?.l()?;
    let mut classes = Vec::new();
    for module in env.text(&modules)?.split(' ') {
        classes.extend(read(env, "ofModule", module, module)?);
    }
    classes.sort_by_cached_key(|class| {
        let common = COMMON.iter().position(|package| *package == class.package);
        (common.unwrap_or(COMMON.len()), !class.package.starts_with("java"), class.qualified())
    });
    Ok(classes.into())
}

/// The public classes among those that this method of `ClassFiles` finds in `place`.
fn read(env: &mut Env, method: &str, place: &str, module: &str) -> anyhow::Result<Vec<Importable>> {
    env.with_local_frame(8, |env| {
        let place = env.new_string(place)?;
        let signature = format!("(Ljava/lang/String;)L{CLASS_FILES};");
        let files =
            env.call_static(CLASS_FILES, method, &signature, &[JValue::from(&place)])?.l()?;
        let mut classes = Vec::new();
        while let Some(bytes) = env.with_local_frame(4, |env| next_file(env, &files))? {
            // A damaged class is javac's to report, if the program uses it.
            let Some(heading) = Heading::of(&bytes).ok().filter(|it| it.is_public) else {
                continue;
            };
            let (package, name) = split_name(&heading.name);
            classes.push(Importable {
                module: module.to_owned(),
                kind: heading.kind,
                is_abstract: heading.is_abstract,
                parents: heading.parents,
                ..Importable::named(package, name)
            });
        }
        Ok(classes)
    })
}

fn next_file(env: &mut Env, files: &JObject) -> jni::errors::Result<Option<Vec<u8>>> {
    let bytes = env.call(files, "next", "()[B", &[])?.l()?;
    if bytes.is_null() {
        return Ok(None);
    }
    let bytes = env.cast_local::<JByteArray>(bytes)?;
    env.convert_byte_array(&bytes).map(Some)
}
