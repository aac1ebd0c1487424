//! Runs a typical program ahead of the user's, as linking lambdas and string concatenation in a
//! cold JVM is most of what a small program's run costs.

use std::sync::Arc;

use jni::objects::JClass;
use jni::{Env, jni_sig, jni_str};

use super::{classes, record};
use crate::program::{Build, Class, Probes};
use crate::protocol::{Boot, Role};

const REHEARSAL: &str = "jlive.support.Rehearsal";

/// Each round is in a new loader, so that it links anew as the user's program will.
pub fn rehearse(env: &mut Env, boot: &Boot) -> anyhow::Result<()> {
    let own = boot.support.0.iter().filter(|(name, _)| name.starts_with(REHEARSAL));
    let own = own.map(|(name, bytes)| Class {
        name: name.clone(),
        source: Default::default(),
        bytes: bytes.to_vec(),
    });
    let build = Arc::new(Build { classes: own.collect(), ..Build::default() });
    if boot.role == Role::Live {
        classes::set_probed(record::begin(env, &build, Probes::Values)?);
    }
    classes::replace(build.classes.clone());
    env.with_local_frame(16, |env| {
        let loader = classes::new_loader(env, &[])?;
        let class = classes::load(env, &loader, REHEARSAL)?;
        let class = env.cast_local::<JClass>(class)?;
        Ok(env.call_static_method(class, jni_str!("run"), jni_sig!("()V"), &[])?.v()?)
    })
}
