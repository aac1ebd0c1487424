//! The native methods through which javac gets its sources and classes, and hands over its results.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jni::errors::{Error, Result};
use jni::objects::{JByteArray, JClass, JObject, JString};
use jni::{Env, EnvUnowned};

use super::diagnostics::Reported;
use super::image::Image;
use super::javac::{Attempt, COMPILER};
use super::sources::{Sources, is_identifier, stem};
use crate::program::{Class, split_name};
use crate::worker::java::{self, Calls, native};

thread_local! {
    /// The compile that is under way.
    pub static PRESENT: RefCell<Option<(Sources, Attempt)>> = const { RefCell::new(None) };
}

#[rustfmt::skip]
pub fn bind(env: &mut Env) -> Result<()> {
    const STRING_TO_STRING: &str = "(Ljava/lang/String;)Ljava/lang/String;";
    // SAFETY: each function below has the JNI form of the signature beside it.
    unsafe {
        java::bind(env, COMPILER, &[
            ("diagnostic", "(ZZLjava/lang/String;JJJLjava/lang/String;Ljava/lang/String;[Ljava/lang/String;)V", diagnostic as _),
            ("inferred", "(Ljava/lang/String;Ljava/lang/String;)V", inferred as _),
        ])?;
        java::bind(env, "jlive/support/MemoryFiles", &[
            ("sources", "(Ljava/lang/String;)[Ljava/lang/String;", sources as _),
            ("built", "(Ljava/lang/String;)[Ljava/lang/String;", built as _),
            ("builtBytes", "(Ljava/lang/String;)[B", built_bytes as _),
            ("hasSource", "(Ljava/lang/String;)Z", has_source as _),
            ("compiled", "(Ljava/lang/String;Ljava/lang/String;[B)V", compiled as _),
        ])?;
        java::bind(env, "jlive/support/SystemModule", &[
            ("names", "()[Ljava/lang/String;", system_modules as _),
            ("classes", "(Ljava/lang/String;Ljava/lang/String;)[Ljava/lang/String;", system_classes as _),
            ("bytes", "(Ljava/lang/String;Ljava/lang/String;)[B", system_bytes as _),
        ])?;
        java::bind(env, "jlive/support/SourceFile", &[
            ("text", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;", text as _),
            ("fileName", STRING_TO_STRING, file_name as _),
            ("publicClass", STRING_TO_STRING, public_class as _),
        ])
    }
}

fn present<T>(work: impl FnOnce(&mut Sources, &mut Attempt) -> T) -> Result<T> {
    PRESENT.with_borrow_mut(|present| {
        let (sources, attempt) = present.as_mut().ok_or(Error::NullPtr("the compile"))?;
        Ok(work(sources, attempt))
    })
}

extern "system" fn diagnostic<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    is_error: bool,
    is_syntax: bool,
    path: JString,
    at: i64,
    start: i64,
    end: i64,
    code: JString,
    message: JString,
    keys_and_values: JObject<'l>,
) {
    native(env, |env| {
        let (file, code, message) =
            (env.text(&path)?.into(), env.text(&code)?, env.text(&message)?);
        let [at, start, end] = [at, start, end].map(|offset| usize::try_from(offset).ok());
        let mut facts = BTreeMap::new();
        for [key, value] in env.elements(keys_and_values)?.as_chunks().0 {
            facts.insert(env.text(key)?, env.text(value)?);
        }
        let reported = Reported { is_error, is_syntax, file, at, start, end, code, message, facts };
        present(|_, attempt| attempt.reported.push(reported))
    });
}

extern "system" fn inferred(env: EnvUnowned, _: JClass, name: JString, type_name: JString) {
    native(env, |env| {
        let (name, type_name) = (env.text(&name)?, env.text(&type_name)?);
        present(|_, attempt| drop(attempt.inferred.insert(name, type_name)))
    });
}

extern "system" fn sources<'l>(env: EnvUnowned<'l>, _: JClass, package: JString) -> JObject<'l> {
    native(env, |env| {
        let package = env.text(&package)?;
        let offered = present(|sources, _| {
            let mut offered = sources.offer(&package);
            sources.built().for_each(|class| drop(offered.remove(&class.name)));
            offered
        })?;
        env.strings(offered.iter().flat_map(|(name, path)| [name.into(), path.to_string_lossy()]))
    })
}

extern "system" fn built<'l>(env: EnvUnowned<'l>, _: JClass, package: JString) -> JObject<'l> {
    native(env, |env| {
        let package = env.text(&package)?;
        env.strings(present(|sources, _| {
            let names = sources.built().map(|class| class.name.clone());
            names.filter(|name| split_name(name).0 == package).collect::<Vec<_>>()
        })?)
    })
}

extern "system" fn built_bytes<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    name: JString,
) -> JByteArray<'l> {
    native(env, |env| {
        let name = env.text(&name)?;
        let class =
            present(|sources, _| sources.built().find(|class| class.name == name).cloned())?;
        env.byte_array_from_slice(&class.ok_or(Error::NullPtr("the class"))?.bytes)
    })
}

extern "system" fn has_source(env: EnvUnowned, _: JClass, name: JString) -> bool {
    native(env, |env| {
        let name = env.text(&name)?;
        present(|sources, _| sources.hides_class_file(&name))
    })
}

extern "system" fn compiled(
    env: EnvUnowned,
    _: JClass,
    name: JString,
    path: JString,
    bytes: JByteArray,
) {
    native(env, |env| {
        let (name, source) = (env.text(&name)?, env.text(&path)?.into());
        let bytes = env.convert_byte_array(&bytes)?;
        present(|_, attempt| attempt.classes.push(Class { name, source, bytes }))
    });
}

extern "system" fn text<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    path: JString,
    class: JString,
) -> JString<'l> {
    native(env, |env| {
        let (path, class) = (env.text(&path)?, env.text(&class)?);
        let unit = present(|sources, _| sources.open(Path::new(&path), &class))?;
        env.new_string(unit.as_ref().map_or_default(|unit| unit.java()))
    })
}

extern "system" fn file_name<'l>(env: EnvUnowned<'l>, _: JClass, path: JString) -> JString<'l> {
    native(env, |env| {
        let path = PathBuf::from(env.text(&path)?);
        let compact =
            present(|sources, _| sources.read.get(&path).is_some_and(|unit| unit.outline.compact))?;
        // A compact source's class is named after its file, so that needs a name that a class can have.
        let nameless = !is_identifier(stem(&path)) || path.extension().is_some_and(|e| e != "java");
        match path.file_name() {
            Some(name) if !(compact && nameless) => env.new_string(name.to_string_lossy()),
            _ => env.new_string("Main.java"),
        }
    })
}

extern "system" fn public_class<'l>(env: EnvUnowned<'l>, _: JClass, path: JString) -> JString<'l> {
    native(env, |env| {
        let path = PathBuf::from(env.text(&path)?);
        let unit = present(|sources, _| sources.read.get(&path).cloned())?;
        env.new_string(
            unit.as_ref().map_or(stem(&path), |unit| unit.outline.public_class(stem(&path))),
        )
    })
}

extern "system" fn system_modules<'l>(env: EnvUnowned<'l>, _: JClass) -> JObject<'l> {
    native(env, |env| env.strings(Image::get().into_iter().flat_map(Image::modules)))
}

extern "system" fn system_classes<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    module: JString,
    package: JString,
) -> JObject<'l> {
    native(env, |env| {
        let (module, package) = (env.text(&module)?, env.text(&package)?);
        env.strings(Image::get().into_iter().flat_map(|image| image.classes(&module, &package)))
    })
}

extern "system" fn system_bytes<'l>(
    env: EnvUnowned<'l>,
    _: JClass,
    module: JString,
    name: JString,
) -> JByteArray<'l> {
    native(env, |env| {
        let (module, name) = (env.text(&module)?, env.text(&name)?);
        let bytes = Image::get().and_then(|image| image.class(&module, &name));
        env.byte_array_from_slice(&bytes.ok_or(Error::NullPtr("the class"))?)
    })
}
