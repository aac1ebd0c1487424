//! A program's remembered input, and which line answers which read.
//!
//! A typed line remembers its question: the lines of the user's code that asked for it. Those
//! follow the edits, so a question that is reworded keeps its answer and a new one has none.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, TextDiff, capture_diff_slices_deadline};

use super::Answers;
use crate::program::{Place, Source};
use crate::text::tokens::{Kind, code_tokens};

#[derive(Clone, Default)]
pub struct Script {
    entries: Vec<Entry>,
    /// The texts that the questions' lines refer to.
    texts: Vec<Source>,
}

#[derive(Clone)]
struct Entry {
    /// `None` is the end of input, which is always the last entry.
    line: Option<Arc<str>>,
    question: Question,
    used: bool,
}

#[derive(Clone, PartialEq)]
enum Question {
    /// It came from a file, and goes to whichever read is next.
    Any,
    At(Read),
    /// The code that asked was deleted, or moved beyond recognition.
    Gone,
}

/// One read of the program's.
#[derive(Clone, PartialEq)]
pub struct Read {
    /// The user's frames.
    pub stack: Vec<Place>,
    /// The last line printed since the read before, which tells apart the questions of one loop.
    /// A full run's output comes another way than its reads, so its prompts are not known.
    pub prompt: Option<String>,
}

/// A remembered line, or the end of input, and its index.
pub struct Replayed {
    pub index: usize,
    pub line: Option<Arc<str>>,
}

/// How long a diff of two texts may take before a rougher one is accepted.
const DIFFING: Duration = Duration::from_millis(20);
/// The most lines of a changed block that are compared with one that was asked from.
const COMPARED: usize = 20;

impl Script {
    pub fn answers(&self) -> Answers {
        Answers {
            lines: self.entries.iter().filter_map(|entry| entry.line.clone()).collect(),
            ended: self.entries.last().is_some_and(|entry| entry.line.is_none()),
        }
    }

    /// Takes the user's edit of the lines. One that is kept or changed keeps its question.
    pub fn replace(&mut self, answers: Answers) {
        let lines: Vec<_> =
            answers.lines.into_iter().map(Some).chain(answers.ended.then_some(None)).collect();
        let old: Vec<_> = self.entries.iter().map(|entry| entry.line.clone()).collect();
        let mut entries: Vec<_> = lines
            .iter()
            .map(|line| Entry { line: line.clone(), question: Question::Any, used: false })
            .collect();
        let same_count = old.len() == lines.len();
        let blocks =
            if same_count { vec![(0..old.len(), 0..old.len())] } else { blocks(&old, &lines) };
        for (before, after) in blocks.into_iter().flat_map(|(before, after)| before.zip(after)) {
            entries[after].question = self.entries[before].question.clone();
        }
        self.entries = entries;
    }

    /// Starts over, for a run of `texts`.
    pub fn rewind(&mut self, texts: &[Source]) {
        self.entries.iter_mut().for_each(|entry| entry.used = false);
        let asked = self.entries.iter().any(|entry| matches!(entry.question, Question::At(_)));
        for old in std::mem::replace(&mut self.texts, texts.to_vec()).iter().filter(|_| asked) {
            if let Some(new) = texts.iter().find(|new| new.path == old.path && new.text != old.text)
            {
                self.follow(&old.path, &old.text, &new.text);
            }
        }
    }

    /// The answer to `read`, if there is one left.
    pub fn take(&mut self, read: &Read) -> Option<Replayed> {
        let unused = || self.entries.iter().enumerate().filter(|(_, entry)| !entry.used);
        let mut own = unused().filter(|(_, entry)| match &entry.question {
            Question::Any => true,
            // Code that is moved into a method, or out of one, gains or loses frames.
            Question::At(asked) => {
                is_within(&asked.stack, &read.stack) || is_within(&read.stack, &asked.stack)
            }
            Question::Gone => false,
        });
        let has_prompt = |entry: &Entry| entry.prompt() == read.prompt.as_deref();
        let (index, _) = match own.next() {
            None => unused().find(|(_, entry)| entry.question == Question::Gone)?,
            Some(next) => {
                match next.1.prompt().zip(read.prompt.as_deref()).filter(|(old, new)| old != new) {
                    // Its question is still to come, and this one has never been asked.
                    Some((old, _))
                        if self.is_in_source(old) && !self.entries.iter().any(has_prompt) =>
                    {
                        return None;
                    }
                    // Its question was deleted if this one is a later answer's, and else reworded.
                    Some((old, new)) if !self.is_in_source(old) && self.is_in_source(new) => {
                        own.find(|(_, entry)| has_prompt(entry)).unwrap_or(next)
                    }
                    _ => next,
                }
            }
        };
        let entry = &mut self.entries[index];
        entry.used = true;
        if entry.question != Question::Any {
            let prompt = read.prompt.as_deref().or(entry.prompt()).map(String::from);
            entry.question = Question::At(Read { stack: read.stack.clone(), prompt });
        }
        Some(Replayed { index, line: entry.line.clone() })
    }

    /// Takes the lines from `index` on that go to whichever read is next.
    pub fn take_stream(&mut self, index: usize) -> Vec<Arc<str>> {
        let entries = self.entries.iter_mut().skip(index);
        let stream = entries.take_while(|entry| {
            !entry.used && entry.question == Question::Any && entry.line.is_some()
        });
        let take = |entry: &mut Entry| {
            entry.used = true;
            entry.line.clone()
        };
        stream.filter_map(take).collect()
    }

    /// Remembers what the user has typed for `read`, or ahead of any read.
    pub fn record(&mut self, line: Option<Arc<str>>, read: Option<Read>) {
        let lines = self.entries.iter().take_while(|entry| entry.line.is_some()).count();
        let after_used =
            self.entries[..lines].iter().rposition(|entry| entry.used).map_or(0, |last| last + 1);
        if line.is_none() {
            self.entries.truncate(lines);
        }
        let index = if line.is_some() && read.is_some() { after_used } else { lines };
        self.entries.insert(
            index,
            Entry { line, question: read.map_or(Question::Any, Question::At), used: true },
        );
    }

    /// Whether `prompt` is a whole string in the program, but for the spaces around it.
    fn is_in_source(&self, prompt: &str) -> bool {
        let tokens = self.texts.iter().flat_map(|source| code_tokens(&source.text));
        let mut strings = tokens.filter(|token| token.kind == Kind::Quoted);
        !prompt.is_empty() && strings.any(|string| string.text.trim_matches('"').trim() == prompt)
    }

    fn follow(&mut self, file: &Path, old: &str, new: &str) {
        let (old, new): (Vec<_>, Vec<_>) =
            (old.lines().map(str::trim).collect(), new.lines().map(str::trim).collect());
        let blocks = blocks(&old, &new);
        let moved = |line: u32| {
            let index = (line as usize).checked_sub(1)?;
            let (before, after) = blocks.iter().find(|(before, _)| before.contains(&index))?;
            let likeness = |other: &usize| TextDiff::from_words(old[index], new[*other]).ratio();
            let found = match before.len() == after.len() {
                true => after.start + index - before.start,
                false => after
                    .clone()
                    .take(COMPARED)
                    .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
                    .filter(|best| likeness(best) > 0.5)?,
            };
            Some(found as u32 + 1)
        };
        for entry in &mut self.entries {
            let Question::At(Read { stack, .. }) = &mut entry.question else { continue };
            let mut in_file = stack.iter_mut().filter(|place| place.file == file);
            if in_file
                .try_for_each(|place| moved(place.line).map(|line| place.line = line))
                .is_none()
            {
                entry.question = Question::Gone;
            }
        }
    }
}

impl Entry {
    fn prompt(&self) -> Option<&str> {
        if let Question::At(read) = &self.question { read.prompt.as_deref() } else { None }
    }
}

type Block = (std::ops::Range<usize>, std::ops::Range<usize>);

/// The ranges of `old` that were kept or changed, each with its range in `new`.
fn blocks<T: std::hash::Hash + Ord>(old: &[T], new: &[T]) -> Vec<Block> {
    let operations =
        capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DIFFING));
    let kept = operations
        .iter()
        .filter(|operation| matches!(operation.tag(), DiffTag::Equal | DiffTag::Replace));
    kept.map(|operation| (operation.old_range(), operation.new_range())).collect()
}

/// Whether `whole` has the places of `part`, in their order.
fn is_within(part: &[Place], whole: &[Place]) -> bool {
    let mut whole = whole.iter();
    part.iter().all(|place| whole.any(|other| other == place))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> [Source; 1] {
        [Source { path: "/A.java".into(), text: text.into() }]
    }

    fn stack(lines: &[u32]) -> Read {
        Read {
            stack: lines.iter().map(|&line| Place { file: "/A.java".into(), line }).collect(),
            prompt: None,
        }
    }

    /// A script in which line 1 was answered "Ada" and line 2 "36", about to be run on `edited`.
    fn answered(edited: &str) -> Script {
        let mut script = Script::default();
        script.rewind(&source("String name = ask(\"Name?\");\nint age = parse(ask(\"Age?\"));\n"));
        script.record(Some("Ada".into()), Some(stack(&[1])));
        script.record(Some("36".into()), Some(stack(&[2])));
        script.rewind(&source(edited));
        script
    }

    fn take(script: &mut Script, lines: &[u32]) -> Option<String> {
        Some(script.take(&stack(lines))?.line?.to_string())
    }

    #[test]
    fn an_inserted_question_waits_and_a_reworded_one_does_not() {
        let mut script = answered(
            "String name = ask(\"Name?\");\nString town = ask(\"Town?\");\nint age = parse(ask(\"Your age?\"));\n",
        );
        assert_eq!(take(&mut script, &[1]).as_deref(), Some("Ada"));
        assert_eq!(take(&mut script, &[2]), None);
        script.record(Some("Oslo".into()), Some(stack(&[2])));
        assert_eq!(take(&mut script, &[3]).as_deref(), Some("36"));
        assert_eq!(script.answers().lines, ["Ada", "Oslo", "36"].map(Arc::from));
    }

    #[test]
    fn a_deleted_question_does_not_shift_the_next() {
        let mut script = answered("int age = parse(ask(\"Age?\"));\n");
        assert_eq!(take(&mut script, &[1]).as_deref(), Some("36"));
    }

    #[test]
    fn code_that_moves_into_a_method_keeps_its_answers() {
        let mut script = answered(
            "void form() {\n  String name = ask(\"Name?\");\n  int age = parse(ask(\"Age?\"));\n}\nform();",
        );
        assert_eq!(take(&mut script, &[2, 5]).as_deref(), Some("Ada"));
        assert_eq!(take(&mut script, &[3, 5]).as_deref(), Some("36"));
    }

    #[test]
    fn an_edited_answer_keeps_its_question() {
        let mut script = answered(
            "String name = ask(\"Name?\");\nask(\"New?\");\nint age = parse(ask(\"Age?\"));\n",
        );
        script.replace(Answers { lines: vec!["Ada".into(), "37".into()], ended: false });
        assert_eq!(take(&mut script, &[2]), None);
        assert_eq!(take(&mut script, &[3]).as_deref(), Some("37"));
    }

    #[test]
    fn lines_from_a_file_go_in_order_to_any_read() {
        let mut script = Script::default();
        script.replace(Answers { lines: vec!["1".into(), "2".into()], ended: true });
        assert_eq!(take(&mut script, &[7]).as_deref(), Some("1"));
        script.rewind(&source(""));
        assert_eq!(take(&mut script, &[3]).as_deref(), Some("1"));
        assert_eq!(take(&mut script, &[7]).as_deref(), Some("2"));
        assert!(script.take(&stack(&[7])).unwrap().line.is_none());
    }
}
