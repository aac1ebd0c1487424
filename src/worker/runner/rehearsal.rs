//! Runs a typical program ahead of the user's, as linking lambdas and string concatenation in a
//! cold JVM is most of what a small program's run costs.

use jni::errors::Result;
use jni::objects::JClass;
use jni::{Env, jni_sig, jni_str};

use super::classes;
use crate::program::Class;
use crate::protocol::Boot;

const REHEARSAL: &str = "jlive.support.Rehearsal";

/// Each round is in a new loader, so that it links anew as the user's program will.
pub fn rehearse(env: &mut Env, boot: &Boot) -> Result<()> {
    let own = boot.support.0.iter().filter(|(name, _)| name.starts_with(REHEARSAL));
    let own = own.map(|(name, bytes)| Class {
        name: name.clone(),
        source: Default::default(),
        bytes: bytes.to_vec(),
    });
    classes::replace(own.collect());
    env.with_local_frame(16, |env| {
        let loader = classes::new_loader(env, &[])?;
        let class = classes::load(env, &loader, REHEARSAL)?;
        let class = env.cast_local::<JClass>(class)?;
        env.call_static_method(class, jni_str!("run"), jni_sig!("()V"), &[])?.v()
    })
}
