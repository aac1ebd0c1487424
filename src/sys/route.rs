//! The way that the system takes along a path, link by link.

use std::path::{self, Component, Path, PathBuf};
use std::{fs, io};

pub struct Route {
    /// Each place that it passes. No link is left in these but as their last part.
    pub steps: Vec<PathBuf>,
    /// Where it leads, which need not exist.
    pub end: io::Result<PathBuf>,
}

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

impl Route {
    pub fn to(path: &Path) -> Self {
        let mut steps = Vec::new();
        let end = follow(path, &mut steps);
        Self { steps, end }
    }
}

fn follow(path: &Path, steps: &mut Vec<PathBuf>) -> io::Result<PathBuf> {
    let (mut here, mut ahead, mut links) = (PathBuf::new(), path::absolute(path)?, 0);
    loop {
        let mut parts = ahead.components();
        let Some(part) = parts.next() else { return Ok(here.components().collect()) };
        let mut rest = parts.as_path().to_owned();
        match part {
            // There is no way back out of a folder that is yet to be made.
            Component::ParentDir => here = here.join(part).canonicalize()?,
            _ => here.push(part),
        }
        steps.push(here.clone());
        if let Ok(target) = fs::read_link(&here) {
            links += 1;
            if links > MOST_LINKS {
                return Err(rustix::io::Errno::LOOP.into());
            }
            here.pop();
            rest = target.join(rest);
        }
        ahead = rest;
    }
}
