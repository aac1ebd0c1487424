//! Finds the way through a recording: frames, calls, variables. Steps are known by their index.

use std::collections::HashMap;
use std::iter::successors;

use crate::program::{Recording, Step, TextId, Variable};

#[derive(Default)]
pub struct Trace {
    recording: Recording,
    /// For each step, the one before and the one after it in its frame.
    links: Vec<(Option<usize>, Option<usize>)>,
    /// The newest step of each call.
    newest: HashMap<u32, usize>,
}

/// A variable as it is at some moment.
#[derive(Debug, PartialEq, Eq)]
pub struct Binding {
    pub name: TextId,
    pub value: TextId,
    /// The frame's last line gave it this value.
    pub is_changed: bool,
    /// What it was before that, unless it is new.
    pub was: Option<TextId>,
    /// The other variables that refer to its object: a name, and its frame's place in the stack.
    pub aliases: Vec<(TextId, usize)>,
}

impl Trace {
    pub fn extend(&mut self, more: Recording) {
        for step in &more.steps {
            let index = self.links.len();
            let previous = self.newest.insert(step.call, index);
            previous.inspect(|previous| self.links[*previous].1 = Some(index));
            self.links.push((previous, None));
        }
        self.recording.extend(more);
    }

    pub fn steps(&self) -> &[Step] {
        &self.recording.steps
    }

    pub fn text(&self, id: TextId) -> &str {
        self.recording.text(id)
    }

    /// The step that each frame is at, the innermost first.
    pub fn stack(&self, at: usize) -> impl Iterator<Item = usize> {
        successors(Some(at), |step| self.caller(*step))
    }

    /// Every step of the call that `at` is in.
    pub fn frame_steps(&self, at: usize) -> Vec<usize> {
        let first = successors(Some(at), |step| self.links[*step].0).last();
        successors(first, |step| self.links[*step].1).collect()
    }

    /// The next step that is not inside a call made by this one.
    pub fn over(&self, at: usize) -> Option<usize> {
        self.links[at].1.or_else(|| self.out(at))
    }

    pub fn back_over(&self, at: usize) -> Option<usize> {
        self.links[at].0.or(self.caller(at)).or(at.checked_sub(1))
    }

    /// The first step after this call has ended, in a frame that led to it if there is one.
    pub fn out(&self, at: usize) -> Option<usize> {
        let steps = self.steps();
        let end = *self.newest.get(&steps[at].call)?;
        let resumed = self.stack(at).skip(1).find_map(|caller| self.links[caller].1);
        let in_thread = || (end + 1..steps.len()).find(|i| steps[*i].thread == steps[at].thread);
        resumed.filter(|step| *step > at).or_else(in_thread)
    }

    /// The nearest step on a line after `at`, or before it, going round at either end.
    pub fn visit(&self, at: usize, file: &str, line: u32, forward: bool) -> Option<usize> {
        let steps = self.steps();
        let is_there = |i: &usize| steps[*i].line == line && self.text(steps[*i].file) == file;
        match forward {
            true => (at + 1..steps.len()).chain(0..=at).find(is_there),
            false => (at..steps.len()).chain(0..at).rfind(is_there),
        }
    }

    /// The step whose line printed the output's byte at `offset`.
    pub fn printer_of(&self, offset: u64) -> Option<usize> {
        let after = self.steps().partition_point(|step| step.printed <= offset);
        let step = after.checked_sub(1)?;
        // After the return in `println(f())`, it is the caller that prints.
        let has_returned = self.links[step].1.is_none() && after < self.links.len();
        Some(self.caller(step).filter(|_| has_returned).unwrap_or(step))
    }

    /// The variables of the frame at `depth` in `stack`.
    pub fn bindings(&self, stack: &[usize], depth: usize) -> Vec<Binding> {
        let steps = self.steps();
        let (now, frame) = (stack[0], stack[depth]);
        let before = self.links[frame].0.filter(|_| depth == 0).map(|step| &steps[step].variables);
        let bind = |variable: &Variable| {
            let Variable { name, object, .. } = *variable;
            let is_same = |other: &&Variable| object != 0 && other.object == object;
            // A caller's step is from before the call, which may have changed the object.
            let newest =
                || steps[frame..=now].iter().rev().flat_map(|s| &s.variables).find(is_same);
            let value = (object != 0).then(newest).flatten().unwrap_or(variable).value;
            let old = before.and_then(|before| before.iter().find(|old| old.name == name));
            let aliases = stack.iter().enumerate().flat_map(|(other_depth, step)| {
                let same = steps[*step].variables.iter().filter(is_same);
                same.map(move |other| (other.name, other_depth))
            });
            Binding {
                name,
                value,
                is_changed: before.is_some()
                    && old.is_none_or(|old| old.value != value || old.object != object),
                was: old.map(|old| old.value).filter(|was| *was != value),
                aliases: aliases.filter(|alias| *alias != (name, depth)).collect(),
            }
        };
        steps[frame].variables.iter().map(bind).collect()
    }

    fn caller(&self, at: usize) -> Option<usize> {
        self.steps()[at].caller.map(|caller| caller as usize).filter(|caller| *caller < at)
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// One step a line: `CALL CALLER LINE OFFSET PRINTED`, then `name=value` or `name=value@OBJECT`.
    pub fn trace(script: &str) -> Trace {
        let mut texts = vec!["A".to_owned()];
        let mut id = |text: &str| {
            let known = texts.iter().position(|other| other == text).unwrap_or(texts.len());
            texts.extend((known == texts.len()).then(|| text.to_owned()));
            TextId(known as u32)
        };
        let mut steps = Vec::new();
        for line in script.lines() {
            let words: Vec<_> = line.split_whitespace().collect();
            let number = |index: usize| words[index].parse::<u32>().ok();
            let variables = words[5..].iter().map(|word| {
                let parts: Vec<_> = word.split(['=', '@']).collect();
                let object = parts.get(2).map_or(0, |object| object.parse().unwrap());
                Variable { name: id(parts[0]), value: id(parts[1]), object }
            });
            steps.push(Step {
                file: TextId(0),
                line: number(2).unwrap(),
                method: TextId(0),
                thread: TextId(0),
                call: number(0).unwrap(),
                caller: number(1),
                printed: number(4).unwrap().into(),
                variables: variables.collect(),
                offset: number(3).unwrap(),
            });
        }
        let mut trace = Trace::default();
        let later = steps.split_off(steps.len() / 2);
        trace.extend(Recording { steps, texts });
        trace.extend(Recording { steps: later, texts: Vec::new() });
        trace
    }

    /// Line 2 is `println(f(a) + f(a))`, and `f` changes the array.
    const CALLS: &str = "1 - 1 0 0
        1 - 2 4 0 a=[0]@1 b=[0]@1 n=1
        2 1 7 0 0 p=[0]@1
        2 1 8 5 0 p=[9]@1 return=3
        3 1 7 0 0 p=[9]@1
        3 1 8 5 0 p=[9]@1 return=3
        1 - 3 9 2 a=[9]@1 b=[9]@1 n=1 m=2";

    #[test]
    fn over_and_out_skip_the_calls_of_a_line() {
        let trace = trace(CALLS);
        assert_eq!([1, 2, 3, 6].map(|at| trace.over(at)), [Some(6), Some(3), Some(6), None]);
        assert_eq!([6, 4, 0].map(|at| trace.back_over(at)), [Some(1), Some(1), None]);
        assert_eq!([2, 1].map(|at| trace.out(at)), [Some(6), None]);
        assert_eq!(trace.stack(5).collect::<Vec<_>>(), [5, 1]);
    }

    #[test]
    fn a_line_is_found_either_way_and_round_the_ends() {
        let trace = trace(CALLS);
        assert_eq!([0, 2, 4].map(|at| trace.visit(at, "A", 7, true)), [2, 4, 2].map(Some));
        assert_eq!([6, 4, 2].map(|at| trace.visit(at, "A", 7, false)), [4, 2, 4].map(Some));
        assert_eq!(trace.visit(0, "B", 7, true), None);
    }

    #[test]
    fn output_after_a_return_is_the_callers() {
        let trace = trace(CALLS);
        assert_eq!([1, 2].map(|offset| trace.printer_of(offset)), [Some(1), Some(6)]);
    }

    #[test]
    fn changes_and_shared_objects_are_found() {
        let trace = trace(CALLS);
        let describe = |stack: &[usize], depth| {
            let one = |binding: &Binding| {
                let aliases =
                    binding.aliases.iter().map(|(n, d)| format!(" {}^{d}", trace.text(*n)));
                let mark = if binding.is_changed { "*" } else { "" };
                let [name, value] = [binding.name, binding.value].map(|id| trace.text(id));
                format!("{mark}{name}={value}{}", aliases.collect::<String>())
            };
            trace.bindings(stack, depth).iter().map(one).collect::<Vec<_>>().join(", ")
        };
        assert_eq!(describe(&[3, 1], 0), "*p=[9] a^1 b^1, *return=3");
        assert_eq!(describe(&[3, 1], 1), "a=[9] p^0 b^1, b=[9] p^0 a^1, n=1");
        assert_eq!(describe(&[6], 0), "*a=[9] b^0, *b=[9] a^0, n=1, *m=2");
    }

    #[test]
    fn a_caller_that_is_not_an_earlier_step_is_ignored() {
        let trace = trace("1 0 1 0 0\n2 99 1 0 0");
        assert_eq!((trace.stack(0).count(), trace.stack(1).count()), (1, 1));
    }
}
