//! Explains a failure with the run's own values, which are read from the frame that it happened in.
//! That needs no probes, so it works after recording has stopped too.

use std::cell::Cell;
use std::collections::VecDeque;
use std::time::Instant;

use jni::errors::Result;
use jni::objects::JObject;
use jni::refs::Global;
use jni::{Env, JValueOwned};
use parking_lot::Mutex;

use super::super::classes;
use super::tally::Value;
use super::{RECORDER, show};
use crate::bytecode::{Home, Type, Used, loops_around, used_on_line};
use crate::program::Place;
use crate::worker::inspect::{self, Frame};
use crate::worker::java::Calls;

/// The variables of the last few exceptions, as they were when each was made.
struct Captures {
    recent: VecDeque<(Global<JObject<'static>>, Vec<String>)>,
    /// Until then no more are made, so that a program that throws all the time stays quick.
    owed_until: Option<Instant>,
    made: usize,
}

static CAPTURES: Mutex<Captures> =
    Mutex::new(Captures { recent: VecDeque::new(), owed_until: None, made: 0 });

const RECENT: usize = 4;
/// This many are always made. Later ones may take one part in `SHARE` of the time.
const FREE: usize = 200;
const SHARE: u32 = 20;
const VALUE_LENGTH: i32 = 60;

thread_local! {
    /// Showing a value may make exceptions of its own.
    static CAPTURING: Cell<bool> = const { Cell::new(false) };
}

pub fn forget() {
    *CAPTURES.lock() = Captures { recent: VecDeque::new(), owed_until: None, made: 0 };
}

/// Notes the variables of the user's line that is making `exception`.
pub fn thrown(env: &mut Env, exception: &JObject) {
    let started = Instant::now();
    let in_debt = CAPTURES.lock().owed_until.is_some_and(|until| until > started);
    if in_debt || CAPTURING.replace(true) {
        return;
    }
    let captured = env.with_local_frame(32, |env| -> Result<_> {
        // Loading any class makes several of these.
        let routine = env.class("java/lang/ReflectiveOperationException")?;
        if env.is_instance_of(exception, routine)? || RECORDER.lock().is_none() {
            return Ok(None);
        }
        let stack = inspect::frames(env, &JObject::null());
        // The exception's own constructors are not where it happened.
        let own = env.get_object_class(exception)?;
        let own = env.text_from(&own, "getName")?;
        let mut frames = stack
            .iter()
            .enumerate()
            .filter(|(_, frame)| frame.class != own || frame.method != "<init>");
        let Some((depth, frame, place)) =
            frames.find_map(|(depth, frame)| Some((depth, frame, classes::place(frame)?)))
        else {
            return Ok(None);
        };
        Ok(Some((
            env.new_global_ref(exception)?,
            variables(env, &JObject::null(), depth, frame, place.line),
        )))
    });
    env.exception_clear();
    CAPTURING.set(false);
    let mut captures = CAPTURES.lock();
    captures.recent.truncate(RECENT);
    for capture in captured.into_iter().flatten() {
        captures.recent.push_front(capture);
        captures.made += 1;
    }
    captures.owed_until = (captures.made >= FREE).then(|| started + started.elapsed() * SHARE);
}

/// What is known of an exception, whose trace has these frames of the user's, innermost first.
pub fn of_exception(env: &Env, exception: &JObject, trace: &[Frame]) -> Vec<String> {
    let captures = CAPTURES.lock();
    let own = captures
        .recent
        .iter()
        .find(|(made, _)| env.is_same_object(made, exception).unwrap_or(false));
    // The JVM makes a `StackOverflowError` without running any code.
    own.map_or_else(|| repeating_calls(trace), |(_, variables)| variables.clone())
}

/// Each call that is in the trace many times, once, with the first arguments that it had.
fn repeating_calls(trace: &[Frame]) -> Vec<String> {
    const MANY: usize = 20;
    let Some(values) = RECORDER
        .lock()
        .as_ref()
        .map(|recorder| recorder.tally.values(&recorder.probed.sites, true))
    else {
        return Vec::new();
    };
    let mut methods: Vec<&Frame> = Vec::new();
    for frame in trace.iter().rev() {
        let is_same =
            |other: &&Frame| (&other.class, &other.method) == (&frame.class, &frame.method);
        if !methods.iter().any(is_same) && trace.iter().filter(is_same).count() >= MANY {
            methods.push(frame);
        }
    }
    let call = |frame: &Frame| {
        let place = classes::place(frame)?;
        let above = values
            .lines
            .iter()
            .filter(|line| line.place.file == place.file && line.place.line <= place.line);
        let is_own =
            |series: &&crate::program::Series| series.parameter_of.as_ref() == Some(&frame.method);
        let header = above.rev().find(|line| line.series.iter().any(|series| is_own(&series)));
        let arguments = header.iter().flat_map(|line| &line.series).filter(is_own);
        let arguments: Vec<_> = arguments
            .map(|series| format!("{} = {} …", series.name, series.first.join(", ")))
            .collect();
        Some(format!("{}({}) repeats", frame.method, arguments.join("; ")))
    };
    methods.into_iter().filter_map(call).collect()
}

/// The loop that `thread` is stuck in, and the variables of its condition. The thread stays stopped.
pub fn of_timeout(env: &mut Env, thread: &JObject) -> Option<(Place, Vec<String>)> {
    inspect::suspend(env, thread);
    let stack = inspect::frames(env, thread);
    let mut loops = Vec::new();
    for (depth, frame) in stack.iter().enumerate().rev() {
        let (Some(place), Some(class)) = (classes::place(frame), classes::get(&frame.class)) else {
            continue;
        };
        let around = loops_around(&class.bytes, &frame.method, place.line);
        loops.extend(
            around
                .into_iter()
                .map(|one| (Place { line: one.line, ..place.clone() }, one.condition, depth)),
        );
    }
    // Of nested loops, the stuck one has made the most turns each time that it was entered. One that
    // has none on record started after recording stopped, which says nothing against it.
    let recorder = RECORDER.lock();
    let turns = |place| {
        recorder.as_ref().map_or(0, |recorder| recorder.tally.hits(&recorder.probed.sites, place))
    };
    let mut entries = 1;
    let stuck = loops.iter().max_by_key(|(place, ..)| {
        turns(place) / std::mem::replace(&mut entries, turns(place).max(1))
    });
    let (place, condition, depth) = stuck?.clone();
    drop(recorder);
    Some((place, variables(env, thread, depth, &stack[depth], condition)))
}

/// The variables that `line` uses, in the frame at `depth`.
fn variables(
    env: &mut Env,
    thread: &JObject,
    depth: usize,
    frame: &Frame,
    line: u32,
) -> Vec<String> {
    let Some(class) = classes::get(&frame.class) else { return Vec::new() };
    let describe = |used: Used| {
        let described = describe(env, thread, depth, &used);
        env.exception_clear();
        described
    };
    used_on_line(&class.bytes, &frame.method, line).into_iter().filter_map(describe).collect()
}

fn describe(
    env: &mut Env,
    thread: &JObject,
    depth: usize,
    Used { name, descriptor, home }: &Used,
) -> Option<String> {
    let of = Type::of(descriptor);
    let value = match home {
        Home::Local(slot) => inspect::local(env, thread, depth, *slot, descriptor)?,
        Home::OfThis(field) => {
            let this = inspect::local(env, thread, depth, 0, "L")?.l().ok()?;
            env.field(&this, field, descriptor).ok()?
        }
        Home::Static(field) => {
            let class = inspect::class_at(env, thread, depth)?;
            env.static_field_of(&class, field, descriptor).ok()?
        }
    };
    let bits = match value {
        JValueOwned::Object(array) if descriptor.starts_with('[') && !array.is_null() => {
            let length = env.call_static(
                "java/lang/reflect/Array",
                "getLength",
                "(Ljava/lang/Object;)I",
                &[(&array).into()],
            );
            return Some(format!("{name}.length = {}", length.ok()?.i().ok()?));
        }
        JValueOwned::Object(object) => {
            return Some(format!("{name} = {}", show(env, &object, VALUE_LENGTH).ok()?));
        }
        JValueOwned::Bool(value) => value.into(),
        JValueOwned::Byte(value) => value.into(),
        JValueOwned::Char(value) => value.into(),
        JValueOwned::Short(value) => value.into(),
        JValueOwned::Int(value) => value.into(),
        JValueOwned::Long(value) => value,
        JValueOwned::Float(value) => f64::from(value).to_bits() as i64,
        JValueOwned::Double(value) => value.to_bits() as i64,
        JValueOwned::Void => return None,
    };
    Some(format!("{name} = {}", Value::Bits(bits).text(of)))
}
