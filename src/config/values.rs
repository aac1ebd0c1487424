//! Reads the kinds of value that the config and a policy share. An error says what was expected.

use std::path::PathBuf;
use std::time::Duration;

use directories::BaseDirs;
use toml::de::DeValue;

use super::parse_size;

/// A JVM does not start in less.
const LEAST_MEMORY: u64 = 8 << 20;

pub fn line_at(text: &str, byte: usize) -> usize {
    crate::text::line_breaks(&text.as_bytes()[..byte.min(text.len())]) + 1
}

/// What is wrong with `line`, which the parser has refused with `error`.
pub fn why_not_toml(line: &str, error: &toml::de::Error) -> String {
    // The parser takes one for the start of a value, and asks for quotes.
    match line.contains('\u{a0}') {
        true => "it has a no-break space, as copied text may; type a plain space there".into(),
        false => error.message().into(),
    }
}

pub fn quoted<'a>(value: &'a DeValue) -> Result<&'a str, String> {
    Ok(value.as_str().ok_or("expected text in quotes")?)
}

pub fn whole(value: &DeValue) -> Option<usize> {
    value.as_integer().and_then(|n| usize::from_str_radix(n.as_str(), n.radix()).ok())
}

/// A relative path is refused: it would let the project that jlive is started in supply the JDK.
pub fn folder(value: &DeValue) -> Result<PathBuf, String> {
    let text = quoted(value)?;
    let path = match (text.strip_prefix("~/"), BaseDirs::new()) {
        (Some(rest), Some(folders)) => folders.home_dir().join(rest),
        _ => text.into(),
    };
    Ok(path.is_absolute().then_some(path).ok_or("expected a path that starts with / or ~/")?)
}

pub fn seconds(value: &DeValue) -> Result<Duration, String> {
    let seconds = match value.as_float() {
        Some(float) => float.as_str().parse().ok(),
        None => whole(value).map(|seconds| seconds as f64),
    };
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Ok(time.filter(|time| !time.is_zero()).ok_or("expected seconds, more than 0")?)
}

pub fn memory(value: &DeValue) -> Result<u64, String> {
    match parse_size(quoted(value)?)? {
        ..LEAST_MEMORY => Err("Java needs at least \"8M\"".into()),
        bytes => Ok(bytes),
    }
}
