//! Quick fixes, tried out on the assistant's own compiler.

use std::cell::OnceCell;
use std::path::Path;
use std::time::{Duration, Instant};

use jni::Env;

use super::Assistant;
use crate::explain::{self, TrialCompiler};
use crate::program::{Diagnostic, Fix, Help, Snapshot};
use crate::text::Position;

/// No further trial is started after this long, as it would come too late to be of use.
const PATIENCE: Duration = Duration::from_secs(4);

struct Trial<'a, 'local> {
    assistant: &'a mut Assistant,
    env: &'a mut Env<'local>,
    snapshot: &'a Snapshot,
    file: &'a Path,
    /// When the question's first trial began.
    began: &'a OnceCell<Instant>,
}

impl Assistant {
    /// The fixes for the diagnostic that is at `at`, or has its cause there, or is on that line.
    pub(super) fn fixes(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        at: Position,
    ) -> anyhow::Result<Help> {
        let all = self.compiler.compile(env, snapshot, &[], false)?.diagnostics;
        let of_focus = || all.iter().filter(|found| found.file == snapshot.focus);
        let places =
            of_focus().flat_map(|found| [Some(found.at), found.cause].map(|place| (place, found)));
        let on_line =
            places.filter_map(|(place, found)| Some((place.filter(|p| p.line == at.line)?, found)));
        let nearest = on_line.min_by_key(|(place, _)| place.column.abs_diff(at.column));
        let leader = nearest.map(|(_, found)| {
            of_focus().find(|leader| Some(leader.at) == found.follows).unwrap_or(found)
        });
        let fixes =
            leader.map(|leader| self.fixes_for(env, snapshot, leader, &all, &OnceCell::new()));
        Ok(Help::Fixes(fixes.transpose()?.unwrap_or_default()))
    }

    pub(super) fn all_fixes(&mut self, env: &mut Env, snapshot: &Snapshot) -> anyhow::Result<Help> {
        let began = OnceCell::new();
        let all = self.compiler.compile(env, snapshot, &[], false)?.diagnostics;
        let mut fixed = all.clone();
        for leader in fixed.iter_mut().filter(|found| found.follows.is_none()) {
            leader.fixes = self.fixes_for(env, snapshot, leader, &all, &began)?;
        }
        Ok(Help::AllFixes(fixed))
    }

    fn fixes_for(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        error: &Diagnostic,
        all: &[Diagnostic],
        began: &OnceCell<Instant>,
    ) -> anyhow::Result<Vec<Fix>> {
        explain::fixes(
            error,
            all,
            &mut Trial { assistant: self, env, snapshot, file: &error.file, began },
        )
    }
}

impl TrialCompiler for Trial<'_, '_> {
    fn compile(&mut self, text: &str) -> anyhow::Result<Vec<Diagnostic>> {
        let mut snapshot = self.snapshot.clone();
        snapshot.put(self.file, text.into());
        let compiler = &mut self.assistant.compiler;
        Ok(self
            .env
            .with_local_frame(32, |env| compiler.compile(env, &snapshot, &[], false))?
            .diagnostics)
    }

    fn classes(&mut self) -> anyhow::Result<Vec<String>> {
        let classes = self.assistant.classes(self.env, self.snapshot)?;
        Ok(classes.importable().map(|class| class.qualified()).collect())
    }

    fn is_late(&self) -> bool {
        self.began.get_or_init(Instant::now).elapsed() > PATIENCE
    }
}
