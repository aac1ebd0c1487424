//! Holds a compiled program to a policy's class lists, and says what else the policy forbids.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Arc;

use super::Settings;
use crate::bytecode::{self, Usage, UsageKind};
use crate::program::{Diagnostic, Ending, Outcome, Snapshot};
use crate::protocol::Compilation;
use crate::sys::files;
use crate::text::tokens::{Kind, code_tokens};
use crate::text::{LineIndex, Position, decode_source};

/// Explains a side effect, held in the working folder `folder`, that a full run would be denied.
pub fn explain_hold(settings: &Settings, folder: &Path, outcome: &mut Outcome) {
    let Some(workspace) = settings.workspace().filter(|_| outcome.ending == Ending::Held) else {
        return;
    };
    let is_outside = |file: &String| workspace.admit(&folder.join(file)).is_err();
    if outcome.held_files.is_empty() || outcome.held_files.iter().any(is_outside) {
        let workspace = workspace.path().display();
        outcome.explanation =
            Some(format!("Here a program may change nothing but the files in `{workspace}`."));
    }
}

/// `compilation`, or a broken one with an error on each line that uses a class that it may not.
pub fn enforce(settings: &Settings, snapshot: &Snapshot, compilation: Compilation) -> Compilation {
    let lists = settings.policy.as_ref().map(|policy| &policy.classes);
    let Some(lists) = lists.filter(|lists| !lists.permit_all()) else { return compilation };
    let classes = &compilation.build.classes;
    let own: HashSet<_> = classes.iter().map(|class| class.name.replace('.', "/")).collect();
    let is_refused = |class: &str| !own.contains(class) && !lists.permit(class);

    let (mut by_source, mut breaches) = (BTreeMap::<&Path, Vec<Usage>>::new(), Vec::new());
    for class in classes.iter().filter(|class| Some(&class.source) != snapshot.generated.as_ref()) {
        match bytecode::usages(&class.bytes, is_refused) {
            Ok(usages) if usages.is_empty() => {}
            Ok(usages) => by_source.entry(&class.source).or_default().extend(usages),
            Err(error) => {
                let message = format!("cannot check {} against the policy: {error}", class.name);
                breaches.push(Diagnostic::of_file(&class.source, Diagnostic::REFUSED, &message));
            }
        }
    }
    for (file, usages) in by_source {
        let text = snapshot.text_of(file).cloned().or_else(|| read(settings, file));
        breaches.extend(Words::of(&text.unwrap_or_default()).breaches(file, &usages));
    }
    if breaches.is_empty() {
        return compilation;
    }
    breaches.extend(compilation.diagnostics);
    let class_path = compilation.build.class_path.clone();
    let Compilation { entry, diagnostics, build, behaviour, .. } =
        Compilation::broken(compilation.program.clone(), breaches, class_path);
    Compilation { entry, diagnostics, build, behaviour, ..compilation }
}

fn read(settings: &Settings, file: &Path) -> Option<Arc<str>> {
    settings.admit(file).ok()?;
    decode_source(files::open(file).ok()?, settings.compile.encoding).ok().map(Into::into)
}

/// Where each word is in a source's code.
struct Words<'a> {
    text: &'a str,
    lower_case: String,
    index: LineIndex<'a>,
    /// Each word with its line and its byte. Imports are left out, and `;` stands for whatever ends
    /// a statement or its head.
    places: BTreeSet<(&'a str, u32, usize)>,
}

impl<'a> Words<'a> {
    fn of(text: &'a str) -> Self {
        let (mut places, mut import_line) = (BTreeSet::new(), 0);
        let (mut line, mut counted) = (1, 0);
        for token in code_tokens(text) {
            line += text[counted..token.start].matches('\n').count() as u32;
            counted = token.start;
            // A snippet's import ends with its line.
            import_line = match token.text {
                "import" => line,
                ";" => 0,
                _ => import_line,
            };
            if token.kind == Kind::Word && line != import_line {
                places.insert((token.text, line, token.start));
            } else if matches!(token.text, ";" | "{" | "}") {
                places.insert((";", line, token.start));
            }
        }
        Self { text, lower_case: text.to_lowercase(), index: LineIndex::new(text), places }
    }

    /// One for each class on each line, in the order of the text.
    fn breaches(&self, file: &Path, usages: &[Usage<'a>]) -> Vec<Diagnostic> {
        let mut found = BTreeMap::new();
        for usage in usages {
            if let Some(bytes) = self.locate(usage) {
                let [start, end] = [bytes.start, bytes.end].map(|byte| self.index.position(byte));
                found.entry((start.line, usage.of.class)).or_insert((start, end));
            }
        }
        let breach = |((line, class), (start, end)): ((u32, &str), _)| {
            let message = format!("the policy does not allow {}", class.replace(['/', '$'], "."));
            let source_line = self.index.line(line).unwrap_or_default().to_owned();
            let whole = Diagnostic::of_file(file, Diagnostic::REFUSED, &message);
            Diagnostic { at: start, start, end, source_line, ..whole }
        };
        let mut breaches: Vec<_> = found.into_iter().map(breach).collect();
        breaches.sort_by_key(|breach| breach.at);
        breaches
    }

    /// The bytes to blame for `usage`. `None` if it is none of the user's.
    fn locate(&self, &Usage { of, line, kind }: &Usage<'a>) -> Option<Range<usize>> {
        let class = of.class.rsplit(['/', '$']).next().unwrap_or_default();
        // Only calls get a line of their own, so any other use may be further on in its statement.
        let end = self.places.range((";", line, 0)..(";", u32::MAX, 0)).next();
        let named = |word| self.find(word, line..=end.map_or(line, |(_, last, _)| *last));
        // Every enum and every box has a `valueOf`.
        let is_anothers = |word: &Range<usize>| {
            let before = self.text[..word.start].trim_end_matches(['.', ':']);
            of.member == Some("valueOf") && before.len() < word.start && !before.ends_with(class)
        };
        let member = of.member.and_then(|member| named(member).find(|word| !is_anothers(word)));
        let word = match kind {
            UsageKind::Doubtful if !self.lower_case.contains(&class.to_lowercase()) => return None,
            UsageKind::Doubtful if of.member.is_some() => Some(member?),
            UsageKind::Doubtful => Some(named(class).next()?),
            UsageKind::Written => {
                self.find(class, line..=line).next().or(member).or_else(|| named(class).next())
            }
            UsageKind::Inherited => {
                let before = self.find(class, 0..=line).next_back();
                before.or_else(|| self.find(class, line..=u32::MAX).next())
            }
        };
        Some(word.unwrap_or_else(|| {
            let text = self.index.line(line).unwrap_or_default();
            let start = self.index.byte(Position { line, column: 1 });
            start + text.len() - text.trim_start().len()..start + text.len()
        }))
    }

    fn find(
        &self,
        word: &'a str,
        lines: RangeInclusive<u32>,
    ) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let places = self.places.range((word, *lines.start(), 0)..(word, *lines.end(), usize::MAX));
        places.map(|&(word, _, start)| start..start + word.len())
    }
}
