//! Booting the JVM, and the few shapes of JNI call that the workers make.
//!
//! JNI ignores `private` and modules, so no package has to be opened to the user's code.

use std::ffi::c_void;

use anyhow::Context;
use jni::errors::{Error, Result, ThrowRuntimeExAndDefault};
use jni::objects::{JClass, JClassLoader, JObject, JObjectArray, JString};
use jni::signature::{RuntimeFieldSignature, RuntimeMethodSignature};
use jni::strings::JNIString;
use jni::sys::JNIEnv;
use jni::{Env, EnvUnowned, InitArgsBuilder, JValue, JValueOwned, JavaVM, NativeMethod};

use crate::protocol::Boot;

/// Creates the process's one JVM. The calling thread becomes its `main`.
pub fn boot(boot: &Boot) -> anyhow::Result<JavaVM> {
    let options = boot.options.iter().fold(InitArgsBuilder::new(), |all, one| all.option(one));
    JavaVM::with_libjvm(options.build()?, || Ok(&boot.library)).context("the JVM did not start")
}

/// Defines the classes of `java-support` whose names `wanted` accepts.
pub fn define_support(env: &mut Env, boot: &Boot, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let loader = JClassLoader::get_system_class_loader(env)?;
    for (_, bytes) in boot.support.0.iter().filter(|(name, _)| wanted(name)) {
        env.define_class(None::<JNIString>, &loader, bytes)?;
    }
    Ok(())
}

/// Binds native methods of `class`: each a name, a signature and a function.
///
/// # Safety
/// Each function must have the JNI form of its signature.
pub unsafe fn bind(env: &mut Env, class: &str, methods: &[(&str, &str, *const ())]) -> Result<()> {
    let class = env.class(class)?;
    for &(name, signature, function) in methods {
        let (name, signature) = (JNIString::new(name), JNIString::new(signature));
        // SAFETY: the caller vouches for the function.
        unsafe {
            let method = NativeMethod::from_raw_parts(&name, &signature, function as *mut c_void);
            env.register_native_methods(&class, &[method])?;
        }
    }
    Ok(())
}

/// Runs the body of a native method. An error becomes a Java exception, unless one is pending.
pub fn native<'l, T: Default>(
    mut env: EnvUnowned<'l>,
    body: impl FnOnce(&mut Env<'l>) -> Result<T>,
) -> T {
    env.with_env(body).resolve::<ThrowRuntimeExAndDefault>()
}

/// As [`native`], for a method that keeps its raw arguments to pass them on.
///
/// # Safety
/// `raw` must be what the JVM passed to the native method that the present thread is in.
pub unsafe fn with_env<T: Default>(
    raw: *mut JNIEnv,
    body: impl FnOnce(&mut Env) -> Result<T>,
) -> T {
    // SAFETY: the caller vouches for it.
    native(unsafe { EnvUnowned::from_raw(raw) }, body)
}

/// JNI by name. Classes are spelt as in `java/lang/String`.
pub trait Calls<'l> {
    fn class(&mut self, name: &str) -> Result<JClass<'l>>;
    fn create(&mut self, class: &str, signature: &str, args: &[JValue]) -> Result<JObject<'l>>;
    fn call(&mut self, on: &JObject, name: &str, signature: &str, args: &[JValue]) -> Value<'l>;
    fn call_static(
        &mut self,
        class: &str,
        name: &str,
        signature: &str,
        args: &[JValue],
    ) -> Value<'l>;
    fn field(&mut self, of: &JObject, name: &str, signature: &str) -> Value<'l>;
    fn set(&mut self, of: &JObject, name: &str, signature: &str, value: JValue) -> Result<()>;
    fn static_field(&mut self, class: &str, name: &str, signature: &str) -> Value<'l>;
    fn static_field_of(&mut self, class: &JClass, name: &str, signature: &str) -> Value<'l>;
    fn set_static(&mut self, class: &str, name: &str, signature: &str, value: JValue)
    -> Result<()>;
    fn strings<S: AsRef<str>>(&mut self, items: impl IntoIterator<Item = S>)
    -> Result<JObject<'l>>;
    /// The contents of a `String`; null is empty.
    fn text(&mut self, string: &JObject) -> Result<String>;
    /// What a method that takes nothing and returns a `String` returns.
    fn text_from(&mut self, on: &JObject, method: &str) -> Result<String>;
    fn elements(&mut self, array: JObject<'l>) -> Result<Vec<JObject<'l>>>;
}

type Value<'l> = Result<JValueOwned<'l>>;

fn method(name: &str, signature: &str) -> Result<(JNIString, RuntimeMethodSignature)> {
    Ok((JNIString::new(name), RuntimeMethodSignature::from_str(signature)?))
}

fn field(name: &str, signature: &str) -> Result<(JNIString, RuntimeFieldSignature)> {
    Ok((JNIString::new(name), RuntimeFieldSignature::from_str(signature)?))
}

impl<'l> Calls<'l> for Env<'l> {
    fn class(&mut self, name: &str) -> Result<JClass<'l>> {
        self.find_class(JNIString::new(name))
    }

    fn create(&mut self, class: &str, signature: &str, args: &[JValue]) -> Result<JObject<'l>> {
        let (class, (_, signature)) = (self.class(class)?, method("<init>", signature)?);
        self.new_object(class, signature.method_signature(), args)
    }

    fn call(&mut self, on: &JObject, name: &str, signature: &str, args: &[JValue]) -> Value<'l> {
        let (name, signature) = method(name, signature)?;
        self.call_method(on, name, signature.method_signature(), args)
    }

    fn call_static(
        &mut self,
        class: &str,
        name: &str,
        signature: &str,
        args: &[JValue],
    ) -> Value<'l> {
        let (class, (name, signature)) = (self.class(class)?, method(name, signature)?);
        self.call_static_method(class, name, signature.method_signature(), args)
    }

    fn field(&mut self, of: &JObject, name: &str, signature: &str) -> Value<'l> {
        let (name, signature) = field(name, signature)?;
        self.get_field(of, name, signature.field_signature())
    }

    fn set(&mut self, of: &JObject, name: &str, signature: &str, value: JValue) -> Result<()> {
        let (name, signature) = field(name, signature)?;
        self.set_field(of, name, signature.field_signature(), value)
    }

    fn static_field(&mut self, class: &str, name: &str, signature: &str) -> Value<'l> {
        let class = self.class(class)?;
        self.static_field_of(&class, name, signature)
    }

    fn static_field_of(&mut self, class: &JClass, name: &str, signature: &str) -> Value<'l> {
        let (name, signature) = field(name, signature)?;
        self.get_static_field(class, name, signature.field_signature())
    }

    fn set_static(
        &mut self,
        class: &str,
        name: &str,
        signature: &str,
        value: JValue,
    ) -> Result<()> {
        let (class, (name, signature)) = (self.class(class)?, field(name, signature)?);
        self.set_static_field(class, name, signature.field_signature(), value)
    }

    fn strings<S: AsRef<str>>(
        &mut self,
        items: impl IntoIterator<Item = S>,
    ) -> Result<JObject<'l>> {
        let items: Vec<_> = items.into_iter().collect();
        let array = JObjectArray::<JString>::new(self, items.len(), JString::null())?;
        for (index, item) in items.into_iter().enumerate() {
            let item = self.new_string(item)?;
            array.set_element(self, index, &item)?;
            self.delete_local_ref(item);
        }
        Ok(array.into())
    }

    fn text(&mut self, string: &JObject) -> Result<String> {
        if string.is_null() {
            return Ok(String::new());
        }
        self.as_cast::<JString>(string)?.try_to_string(self)
    }

    fn text_from(&mut self, on: &JObject, method: &str) -> Result<String> {
        let string = self.call(on, method, "()Ljava/lang/String;", &[])?.l()?;
        self.text(&string)
    }

    fn elements(&mut self, array: JObject<'l>) -> Result<Vec<JObject<'l>>> {
        if array.is_null() {
            return Err(Error::NullPtr("array"));
        }
        let array = self.cast_local::<JObjectArray>(array)?;
        (0..array.len(self)?).map(|index| array.get_element(self, index)).collect()
    }
}
