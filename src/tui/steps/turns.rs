//! One execution of a loop, as a table with a row for each turn.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::trace::Trace;
use crate::program::{Step, TextId};

pub struct Turns {
    /// The variables that the loop changes or declares.
    pub columns: Vec<TextId>,
    /// The loop's first line.
    pub line: u32,
    /// Every step of the loop's frame.
    frame: Vec<usize>,
    /// Each turn's part of `frame`. Never empty.
    turns: Vec<Range<usize>>,
    /// The loop's part of `frame`, with the test that ended it.
    span: Range<usize>,
}

impl Turns {
    /// The loop that step `at` is in, or the one so many `levels` around that.
    pub fn around(trace: &Trace, at: usize, levels: usize) -> Option<Self> {
        let frame = trace.frame_steps(at);
        let offsets: Vec<_> = frame.iter().map(|step| trace.steps()[*step].offset).collect();
        let here = frame.binary_search(&at).ok()?;
        let code =
            loops(&offsets).rev().filter(|code| code.contains(&offsets[here])).nth(levels)?;

        let is_outside = |offset: &u32| !code.contains(offset);
        let start = offsets[..here].iter().rposition(is_outside).map_or(0, |before| before + 1);
        let end = offsets[here..].iter().position(is_outside).map_or(frame.len(), |n| here + n);
        let heads = (start..end).filter(|i| *i == start || offsets[*i] == *code.start());
        let bounds: Vec<_> = heads.chain([end]).collect();
        let mut turns: Vec<_> = bounds.array_windows().map(|&[start, end]| start..end).collect();
        // The test that ends the loop is no turn. Where a turn is one step, it is the idle one.
        let step = |place: usize| &trace.steps()[frame[place]];
        let is_idle = |before: &Step, after: &Step| {
            before.printed == after.printed
                && after.variables.iter().all(|variable| before.variables.contains(variable))
        };
        if end < frame.len()
            && turns.len() > 1
            && (turns[0].len() > 1 || is_idle(step(end - 1), step(end)))
        {
            turns.pop_if(|last| last.len() == 1);
        }
        let steps = frame[start..end].iter().map(|step| &trace.steps()[*step]);
        let line = steps.clone().map(|step| step.line).min()?;
        Some(Self { columns: changing(steps), line, frame, turns, span: start..end })
    }

    /// The step of this frame that is in a loop and nearest to `at`, looking ahead first.
    pub fn nearest(trace: &Trace, at: usize) -> Option<usize> {
        let frame = trace.frame_steps(at);
        let offsets: Vec<_> = frame.iter().map(|step| trace.steps()[*step].offset).collect();
        let loops: Vec<_> = loops(&offsets).collect();
        let here = frame.binary_search(&at).ok()?;
        let mut outwards = (here..frame.len()).chain((0..here).rev());
        outwards.find(|i| loops.iter().any(|code| code.contains(&offsets[*i]))).map(|i| frame[i])
    }

    pub fn count(&self) -> usize {
        self.turns.len()
    }

    pub fn first_step(&self, turn: usize) -> Option<usize> {
        Some(self.frame[self.turns.get(turn)?.start])
    }

    /// The turn that step `at` falls in, be it in a call that the turn made.
    pub fn turn_at(&self, at: usize) -> Option<usize> {
        let place = self.frame.partition_point(|step| *step <= at).checked_sub(1)?;
        let turn = self.turns.partition_point(|turn| turn.start <= place).checked_sub(1)?;
        self.span.contains(&place).then_some(turn)
    }

    /// Each column's value at the end of a turn, but before a `for` moves its counter on.
    pub fn row(&self, trace: &Trace, turn: usize) -> Vec<Option<TextId>> {
        let Range { start, end } = self.turns[turn];
        let step = |place: usize| &trace.steps()[self.frame[place]];
        let ends_in_header = end - start > 1 && step(end - 1).line <= self.line;
        let end = if ends_in_header { end } else { self.frame.len().min(end + 1) };
        let latest = |name: &TextId| {
            let mut variables = (start..end).rev().flat_map(|place| &step(place).variables);
            variables.find(|variable| variable.name == *name).map(|variable| variable.value)
        };
        self.columns.iter().map(latest).collect()
    }

    /// The bytes of the output that a turn printed.
    pub fn printed(&self, trace: &Trace, turn: usize) -> Range<u64> {
        let Range { start, end } = self.turns[turn];
        let at = |place: usize| trace.steps()[self.frame[place.min(self.frame.len() - 1)]].printed;
        at(start)..at(end)
    }
}

/// The code of each loop that went round in a frame, outer ones before those inside them.
fn loops(offsets: &[u32]) -> impl DoubleEndedIterator<Item = RangeInclusive<u32>> + use<> {
    let mut ends = BTreeMap::new();
    for (index, pair) in offsets.windows(2).enumerate().filter(|(_, pair)| pair[1] <= pair[0]) {
        let head = pair[1];
        let turn = offsets[..=index].iter().rev().take_while(|offset| **offset > head);
        let end = ends.entry(head).or_insert(head);
        *end = turn.copied().fold(*end, u32::max);
    }
    ends.into_iter().map(|(head, end)| head..=end)
}

/// The names that take more than one value in `steps`, or are not there at the first.
fn changing<'a>(mut steps: impl Iterator<Item = &'a Step>) -> Vec<TextId> {
    let first = steps.next().map_or(&[][..], |step| &step.variables);
    let mut names = Vec::new();
    for variable in steps.flat_map(|step| &step.variables) {
        let is_as_at_first =
            || first.iter().any(|v| (v.name, v.value) == (variable.name, variable.value));
        if !names.contains(&variable.name) && !is_as_at_first() {
            names.push(variable.name);
        }
    }
    // The counter is declared last, and reads best first.
    names
        .sort_by_key(|name| first.iter().rev().position(|v| v.name == *name).unwrap_or(usize::MAX));
    names
}

#[cfg(test)]
mod tests {
    use super::super::trace::tests::trace;
    use super::*;

    fn table(trace: &Trace, at: usize, levels: usize) -> String {
        let turns = Turns::around(trace, at, levels).unwrap();
        let words = |ids: Vec<Option<TextId>>| {
            ids.iter().map(|id| id.map_or("-", |id| trace.text(id))).collect::<Vec<_>>().join(" ")
        };
        let rows = (0..turns.count()).map(|turn| words(turns.row(trace, turn)));
        let head = words(turns.columns.iter().copied().map(Some).collect());
        [head].into_iter().chain(rows).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn a_for_loop_shows_each_counter_with_what_it_led_to() {
        let trace = trace(
            "1 - 1 0 0 k=7 sum=0
             1 - 1 4 0 k=7 sum=0 i=1
             1 - 2 8 0 k=7 sum=0 i=1
             1 - 1 12 2 k=7 sum=1 i=1
             1 - 1 4 2 k=7 sum=1 i=2
             1 - 2 8 2 k=7 sum=1 i=2
             1 - 1 12 5 k=7 sum=3 i=2
             1 - 1 4 5 k=7 sum=3 i=3
             1 - 4 18 5 k=7 sum=3",
        );
        assert_eq!(table(&trace, 2, 0), "i sum|1 1|2 3");
        let turns = Turns::around(&trace, 2, 0).unwrap();
        assert_eq!(
            [0, 3, 4, 7, 8].map(|at| turns.turn_at(at)),
            [None, Some(0), Some(1), Some(1), None]
        );
        assert_eq!(turns.printed(&trace, 1), 2..5);
        assert_eq!([0, 8].map(|at| Turns::nearest(&trace, at)), [Some(1), Some(7)]);
    }

    #[test]
    fn a_loop_on_one_line_has_no_turn_for_its_last_test() {
        let trace = trace("1 - 1 0 0 n=0\n1 - 1 0 0 n=1\n1 - 1 0 0 n=2\n1 - 2 9 0 n=2");
        assert_eq!(table(&trace, 0, 0), "n|1|2");
    }

    #[test]
    fn nested_while_loops_each_have_a_table() {
        let trace = trace(
            "1 - 1 0 0 a=0 b=0
             1 - 2 4 0 a=0 b=0
             1 - 3 8 0 a=1 b=0
             1 - 4 12 0 a=1 b=0
             1 - 3 8 0 a=1 b=1
             1 - 4 12 0 a=1 b=1
             1 - 3 8 0 a=1 b=2
             1 - 1 0 0 a=1 b=2
             1 - 7 20 0 a=1 b=2",
        );
        assert_eq!((table(&trace, 3, 0), table(&trace, 3, 1)), ("b|1|2".into(), "b a|2 1".into()));
        assert!(Turns::around(&trace, 3, 2).is_none() && Turns::around(&trace, 8, 0).is_none());
    }
}
