//! Stepping through a recorded run: the moment on show, and how it is looked at.

mod trace;
mod turns;

pub use trace::{Binding, Trace};
pub use turns::Turns;

use super::layout::Layout;
use super::tone::grouped;
use crate::engine::RunId;
use crate::program::{Recording, Step};

pub struct Stepper {
    pub trace: Trace,
    /// The first request that asked for steps, and the run that came of it.
    pub revision: u64,
    pub run: Option<RunId>,
    /// Recording stopped before the run did.
    pub is_cut: bool,
    /// The line of the output to go to once the run is recorded.
    pub goal: Option<usize>,
    /// The panes as they were before, and will be after.
    pub usual_layout: Layout,
    /// The step of each frame, the present one first. Empty until a step has come.
    pub stack: Vec<usize>,
    /// The frame whose line and variables are shown.
    pub depth: usize,
    pub bindings: Vec<Binding>,
    /// The first variable on view, unless that is left to the one that changed.
    pub scroll: Option<usize>,
    /// The loop that is shown instead of the variables, and how far out from the innermost it is.
    pub table: Option<(Turns, usize)>,
}

impl Stepper {
    pub fn new(revision: u64, usual_layout: Layout) -> Self {
        Self {
            trace: Trace::default(),
            revision,
            run: None,
            is_cut: false,
            goal: None,
            usual_layout,
            stack: Vec::new(),
            depth: 0,
            bindings: Vec::new(),
            scroll: None,
            table: None,
        }
    }

    pub fn at(&self) -> Option<usize> {
        self.stack.first().copied()
    }

    pub fn count(&self) -> usize {
        self.trace.steps().len()
    }

    /// The step that the frame at `depth` is at.
    pub fn frame(&self, depth: usize) -> Option<&Step> {
        self.trace.steps().get(*self.stack.get(depth)?)
    }

    /// Takes more steps, and says whether they are the first.
    pub fn extend(&mut self, more: Recording) -> bool {
        self.trace.extend(more);
        self.at().is_none() && self.count() > 0
    }

    /// Goes to a step, or to the last if there are not so many.
    pub fn go(&mut self, step: usize) {
        let Some(last) = self.count().checked_sub(1) else { return };
        let at = step.min(last);
        self.stack = self.trace.stack(at).collect();
        self.look_at(0);
        if self.table.as_ref().is_some_and(|(turns, _)| turns.turn_at(at).is_none())
            && let Some(turns) = Turns::around(&self.trace, at, 0)
        {
            self.table = Some((turns, 0));
        }
    }

    pub fn look_at(&mut self, depth: usize) {
        let Some(outermost) = self.stack.len().checked_sub(1) else { return };
        (self.depth, self.scroll) = (depth.min(outermost), None);
        self.bindings = self.trace.bindings(&self.stack, self.depth);
    }

    /// The first variable on view in a pane of so many rows.
    pub fn first_variable(&self, rows: usize) -> usize {
        let changed = self.bindings.iter().rposition(|binding| binding.is_changed);
        let wanted = self.scroll.unwrap_or(changed.map_or(0, |row| (row + 1).saturating_sub(rows)));
        wanted.min(self.bindings.len().saturating_sub(rows))
    }

    /// Shows the nearest loop, then the one around it, and at last the variables again. Returns
    /// false if there is no loop to show.
    pub fn next_table(&mut self) -> bool {
        let trace = &self.trace;
        if let Some((turns, levels)) = self.table.take() {
            let outer = turns.first_step(0).and_then(|at| Turns::around(trace, at, levels + 1));
            self.table = outer.map(|turns| (turns, levels + 1));
            return true;
        }
        let frames = || self.stack.iter().skip(self.depth).copied();
        let nearby = || Turns::around(trace, frames().find_map(|at| Turns::nearest(trace, at))?, 0);
        let turns = frames().find_map(|at| Turns::around(trace, at, 0)).or_else(nearby);
        self.table = turns.map(|turns| (turns, 0));
        self.table.is_some()
    }

    /// The other names of a variable's object, as in "same object as b, data in main".
    pub fn aliases(&self, binding: &Binding) -> Option<String> {
        const NAMED: usize = 3;
        let name = |(name, depth): &(_, usize)| match self.frame(*depth) {
            Some(step) if *depth != self.depth => {
                format!("{} in {}", self.trace.text(*name), self.method(step))
            }
            _ => self.trace.text(*name).to_owned(),
        };
        let mut names: Vec<_> = binding.aliases.iter().take(NAMED).map(name).collect();
        names.dedup();
        let more = binding.aliases.len().saturating_sub(NAMED);
        names.extend((more > 0).then(|| format!("{} more", grouped(more as u64))));
        (!names.is_empty()).then(|| format!("same object as {}", names.join(", ")))
    }

    /// A step's method without its class.
    pub fn method(&self, step: &Step) -> &str {
        self.trace.text(step.method).rsplit('.').next().unwrap_or_default()
    }
}
