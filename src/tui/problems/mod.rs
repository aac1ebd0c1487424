//! The list of problems, and the rule that keeps a half-typed line's errors out of it.

mod problem;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::tone::Tone;
use crate::text::Position;
pub use problem::{Problem, Site};

/// How long typing must pause before the errors of its line are shown.
const PAUSE: Duration = Duration::from_millis(800);

#[derive(Default)]
pub struct Problems {
    /// What the compiler said, as far as it is shown.
    shown: Vec<Problem>,
    /// What it says now, while that is kept back.
    held: Option<Vec<Problem>>,
    /// The compiler has yet to answer for the text on screen.
    is_behind: bool,
    /// How the last run went wrong.
    pub of_run: Option<Problem>,
    /// What went silently wrong in it.
    pub run_warnings: Vec<Problem>,
    /// Mistakes in the settings, which no compile takes away.
    pub standing: Vec<Problem>,
    typing: Option<Typing>,
    selected: usize,
    /// The first problem on the cursor's line, when that was last looked for.
    at_cursor: Option<usize>,
}

struct Typing {
    file: PathBuf,
    line: u32,
    until: Instant,
}

impl Problems {
    pub fn list(&self) -> impl Iterator<Item = &Problem> {
        // A run says nothing about text that does not compile.
        let of_run = self.of_run.iter().chain(&self.run_warnings);
        let compiles = self.errors() == 0;
        of_run.filter(move |_| compiles).chain(&self.shown).chain(&self.standing)
    }

    /// How many compile errors are shown.
    pub fn errors(&self) -> usize {
        self.shown.iter().filter(|problem| problem.tone == Tone::Error).count()
    }

    /// The line of `file` that has errors which are kept back.
    pub fn quiet_line(&self, file: &Path) -> Option<u32> {
        let typing = self.typing.as_ref().filter(|_| self.held.is_some())?;
        (typing.file == file).then_some(typing.line)
    }

    /// Takes the compiler's word, and says whether that changed anything on view.
    pub fn compiled(&mut self, problems: Vec<Problem>, is_current: bool) -> bool {
        self.is_behind = !is_current;
        let is_new = |problem| !self.shown.iter().any(|shown| shown.is_like(problem));
        // A syntax error hides all others from javac, so the rest of the list is left as it is.
        let keeps_back = (self.typing.is_some() || self.is_behind) && problems.iter().any(is_new);
        let was_holding = self.held.take().is_some();
        if !keeps_back {
            return self.show(problems) || was_holding;
        }
        let before = self.shown.len();
        if let Some(Typing { file, line, .. }) = &self.typing {
            let still_there =
                |shown: &Problem| problems.iter().any(|problem| problem.is_like(shown));
            self.shown.retain(|shown| shown.line_in(file) != Some(*line) || still_there(shown));
        }
        self.held = Some(problems);
        !was_holding || self.shown.len() != before
    }

    /// The selection stays with its problem, or else goes back to the first. Says whether the list
    /// is another.
    fn show(&mut self, problems: Vec<Problem>) -> bool {
        if problems == self.shown {
            return false;
        }
        let selected = self.list().nth(self.selected()).cloned();
        self.shown = problems;
        let same = selected.and_then(|old| self.list().position(|new| new.is_like(&old)));
        (self.selected, self.at_cursor) =
            (same.unwrap_or(0), self.at_cursor.filter(|_| same.is_some()));
        true
    }

    /// The text of `file` has changed, and `follow` says where its places went.
    pub fn edited(&mut self, file: &Path, follow: impl Fn(Position) -> Position) {
        self.is_behind = true;
        let held = self.held.iter_mut().flatten();
        let of_run = self.of_run.iter_mut().chain(&mut self.run_warnings);
        for problem in self.shown.iter_mut().chain(held).chain(of_run) {
            problem.relocate(file, &follow);
        }
    }

    /// The user has just typed on this line.
    pub fn typed(&mut self, file: &Path, line: u32, now: Instant) {
        self.typing = Some(Typing { file: file.to_owned(), line, until: now + PAUSE });
    }

    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    /// Typing is over: shows what was kept back, unless newer word is on its way.
    pub fn reveal(&mut self) {
        self.typing = None;
        if !self.is_behind
            && let Some(held) = self.held.take()
        {
            self.show(held);
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.typing.as_ref().map(|typing| typing.until)
    }

    pub fn tick(&mut self, now: Instant) {
        if self.deadline().is_some_and(|until| until <= now) {
            self.reveal();
        }
    }

    pub fn selected(&self) -> usize {
        self.selected.min(self.list().count().saturating_sub(1))
    }

    pub fn select(&mut self, index: usize) {
        self.selected = index;
    }

    /// The compiler has answered for the text on screen.
    pub fn is_current(&self) -> bool {
        !self.is_behind
    }

    /// Selects a problem as the cursor comes to its line, so that its explanation shows.
    pub fn follow_cursor(&mut self, file: &Path, line: u32) {
        let is_here = |problem: &Problem| problem.line_in(file) == Some(line);
        let first_here = self.list().position(is_here);
        let is_new = std::mem::replace(&mut self.at_cursor, first_here) != first_here;
        if is_new && !self.list().nth(self.selected()).is_some_and(is_here) {
            self.selected = first_here.unwrap_or(self.selected);
        }
    }

    /// Selects the compiler's problem that is nearest on the cursor's line; with none there, keeps
    /// the selected one or takes the first.
    pub fn select_fixable(&mut self, file: &Path, cursor: Position) -> Option<Site> {
        let selected = self.selected();
        let sites = self.list().enumerate().filter_map(|(index, problem)| {
            let site = problem.site.as_ref().filter(|site| site.span.is_some())?;
            let is_here = problem.line_in(file) == Some(cursor.line);
            let distance = if is_here { site.at.column.abs_diff(cursor.column) } else { u32::MAX };
            Some((distance, index != selected, index, site))
        });
        let (_, _, index, site) =
            sites.min_by_key(|&(distance, is_other, ..)| (distance, is_other))?;
        let site = site.clone();
        self.selected = index;
        Some(site)
    }

    /// Selects the problem after, or before, `cursor` in `file`, going round at either end.
    pub fn select_beside(&mut self, file: &Path, cursor: Position, forward: bool) {
        let here = (file, cursor);
        let sites = self.list().enumerate().filter_map(|(index, problem)| {
            problem.site.as_ref().map(|site| ((site.file.as_path(), site.at), index))
        });
        let chosen = match forward {
            true => sites.min_by_key(|(site, _)| (*site <= here, *site)),
            false => sites.max_by_key(|(site, _)| (*site < here, *site)),
        };
        self.selected = chosen.map_or(0, |(_, index)| index);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(line: u32, headline: &str) -> Problem {
        let site = Site { file: "A.java".into(), at: Position { line, column: 1 }, span: None };
        Problem::new(Tone::Error, Some(site), headline.into())
    }

    fn headlines(problems: &Problems) -> Vec<&str> {
        problems.list().map(|problem| problem.headline.as_str()).collect()
    }

    fn type_on(problems: &mut Problems, line: u32, now: Instant) {
        problems.edited(Path::new("A.java"), |at| at);
        problems.typed(Path::new("A.java"), line, now);
    }

    #[test]
    fn what_a_half_typed_line_causes_anywhere_waits_for_a_pause() {
        let (mut problems, now) = (Problems::default(), Instant::now());
        problems.compiled(vec![error(9, "old")], true);
        type_on(&mut problems, 3, now);
        problems.compiled(vec![error(20, "end of file")], true);
        problems.tick(now + Duration::from_millis(700));
        assert_eq!(headlines(&problems), ["old"]);
        assert_eq!(problems.quiet_line(Path::new("A.java")), Some(3));
        problems.tick(now + PAUSE);
        assert_eq!(headlines(&problems), ["end of file"]);
        assert_eq!(problems.quiet_line(Path::new("A.java")), None);
    }

    #[test]
    fn the_selection_stays_with_its_problem_or_goes_back_to_the_first() {
        let mut problems = Problems::default();
        problems.compiled(vec![error(1, "a"), error(2, "b")], true);
        problems.select(1);
        problems.compiled(vec![error(1, "a"), error(1, "new"), error(2, "b")], true);
        assert_eq!(problems.selected(), 2);
        problems.compiled(vec![error(4, "x"), error(5, "y"), error(6, "z")], true);
        assert_eq!(problems.selected(), 0);
    }

    #[test]
    fn a_fix_shows_at_once() {
        let mut problems = Problems::default();
        problems.compiled(vec![error(3, "mine"), error(9, "other")], true);
        type_on(&mut problems, 3, Instant::now());
        problems.compiled(vec![error(9, "other")], true);
        assert_eq!(headlines(&problems), ["other"]);
    }

    #[test]
    fn leaving_a_line_never_shows_the_errors_of_an_earlier_key() {
        let mut problems = Problems::default();
        type_on(&mut problems, 3, Instant::now());
        problems.compiled(vec![error(3, "';' expected")], true);
        type_on(&mut problems, 3, Instant::now());
        problems.reveal();
        assert!(headlines(&problems).is_empty());
        problems.compiled(vec![error(3, "real")], true);
        assert_eq!(headlines(&problems), ["real"]);
    }
}
