//! What the screen shows, and what it makes of the session's news.

use std::path::{Path, PathBuf};
use std::time::Instant;

use ratatui::layout::{Rect, Size};

use crate::editor::Matches;
use crate::engine::{Compiled, RunKind};
use crate::program::{Diagnostic, Ending, Outcome, Stream};
use crate::tui::exit::Exit;
use crate::tui::finish::Finish;
use crate::tui::keymap::Keymap;
use crate::tui::layout::{Areas, Pane, split_bars, split_rows};
use crate::tui::output::{OutputPane, text_size};
use crate::tui::pacing::Redraw;
use crate::tui::popup::Popup;
use crate::tui::problems::{Problem, Problems, Site};
use crate::tui::text_area::TextArea;
use crate::tui::tone::{Note, Tone, count};
use crate::watch::{Kind, News, Plan, Session};

pub struct Screen {
    pub session: Session,
    pub name: PathBuf,
    pub kind: Kind,
    /// The input is a file's, and not the keyboard's.
    pub has_input_file: bool,
    pub keymap: Keymap,
    pub areas: Areas,
    pub output: OutputPane,
    pub problems: Problems,
    pub focus: Pane,
    pub mode: Mode,
    pub help: Option<Popup>,
    pub query: TextArea,
    pub matches: Matches,
    pub run: Run,
    /// What came of the last change.
    pub reload: Option<Note>,
    /// Takes the status line until the next key or reload.
    pub notice: Option<Note>,
    pub is_paused: bool,
    pub has_changes_waiting: bool,
    pub replays: bool,
    pub exit: Option<Exit>,
    missing: Vec<Note>,
    folder: PathBuf,
}

/// Where typed letters go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Commands,
    Input,
    Search,
}

#[derive(PartialEq, Eq)]
pub enum Run {
    NotYet,
    Running,
    Waiting,
    Over(Note),
}

/// The rows that the problems pane has with nothing in it, for the selected problem, and for its
/// explanation.
const PROBLEM_ROWS: u16 = 2;

impl Screen {
    pub fn start(plan: Plan, keymap: Keymap, mistakes: Vec<String>) -> std::io::Result<Self> {
        let mut problems = Problems::default();
        problems.standing = mistakes.into_iter().map(|text| plain(Tone::Warning, text)).collect();
        Ok(Self {
            name: plan.name.clone(),
            kind: plan.kind,
            has_input_file: plan.input().is_some(),
            session: Session::start(plan)?,
            keymap,
            areas: Areas::default(),
            output: OutputPane::default(),
            problems,
            focus: Pane::Output,
            mode: Mode::Commands,
            help: None,
            query: TextArea::field(""),
            matches: Matches::default(),
            run: Run::NotYet,
            reload: None,
            notice: None,
            is_paused: false,
            has_changes_waiting: false,
            replays: false,
            exit: None,
            missing: Vec::new(),
            folder: std::env::current_dir().unwrap_or_default(),
        })
    }

    pub fn is_running(&self) -> bool {
        matches!(self.run, Run::Running | Run::Waiting)
    }

    /// Sizes everything for `screen`. The problems get the room that they need, up to half.
    pub fn fit(&mut self, screen: Rect) {
        let (body, status, hints) = split_bars(screen);
        let listed = self.problems.list().take(body.height.into()).count() as u16;
        let is_explained = self.problems.list().any(|problem| problem.explanation.is_some());
        let in_full = PROBLEM_ROWS * (1 + u16::from(is_explained));
        let wanted = PROBLEM_ROWS + if listed == 0 { 0 } else { listed + in_full };
        let (output, problems) = split_rows(body, body.height - wanted.min(body.height / 2));
        let size = text_size(output.as_size());
        // A compile error must not disturb the program, so its terminal follows only the screen.
        if screen != self.areas.screen {
            self.session.resize(body.height.saturating_sub(PROBLEM_ROWS + 1).max(1), size.width);
        }
        self.areas = Areas { screen, output, problems, status, hints, ..Areas::default() };
        self.output.fit(size);
        self.output.is_typing = self.mode == Mode::Input && self.is_running();
        self.query.fit(Size::new(status.width / 2, 1));
        self.help.iter_mut().for_each(|help| help.fit(screen));
    }

    pub fn on_news(&mut self, news: News) -> Redraw {
        match news {
            News::Remark(words) => self.notice = Some(Tone::Quiet.note(words)),
            News::Failed(why) => {
                self.problems.of_run = Some(plain(Tone::Error, why));
                self.not_reloaded("not reloaded".into());
            }
            News::Compiled { compiled, .. } => return self.on_compiled(compiled),
            News::Started(reason) => {
                let is_live = self.kind == Kind::Live;
                self.output
                    .start(if is_live { RunKind::Live } else { RunKind::Full }, Instant::now());
                self.output.confirm();
                self.output.clear_input();
                (self.run, self.problems.of_run) = (Run::Running, None);
                self.reloaded(
                    reason.map(|reason| Tone::Plain.note(format!("restarted: {reason}"))),
                );
            }
            News::Swapped { reason, called } => {
                let tone = if called { Tone::Success } else { Tone::Warning };
                self.reloaded(Some(tone.note(format!("swapped: {reason}"))));
            }
            News::Called => {
                self.reload = Some(Tone::Success.note("swapped, and the new code has been called"));
            }
            News::Unchanged => self.reloaded(Some(Tone::Quiet.note("the code is the same"))),
            News::Values(_) => return Redraw::No,
            News::HeldBack => self.has_changes_waiting = true,
            News::Output(stream, bytes) => {
                if stream == Stream::Stdin && self.run == Run::Waiting {
                    self.run = Run::Running;
                }
                return if self.output.print(stream, &bytes) { Redraw::Paced } else { Redraw::No };
            }
            News::Waiting { secret } => {
                (self.run, self.output.is_secret) = (Run::Waiting, secret);
                self.output.settle();
            }
            News::Missing(words) => {
                self.missing.push(Tone::Warning.note(words));
                return Redraw::No;
            }
            News::Finished { is_superseded: true, .. } => {
                self.missing.clear();
                self.output.finish();
                return Redraw::No;
            }
            News::Finished { outcome, elapsed, .. } => {
                self.on_finished(Finish { outcome, elapsed, last_replayed: None });
            }
        }
        Redraw::Now
    }

    fn on_compiled(&mut self, compiled: Compiled) -> Redraw {
        let problems = Problem::folding(compiled.diagnostics, |found| self.problem(found));
        let is_changed = self.problems.compiled(problems, true);
        let had_failed = self.problems.of_run.take().is_some();
        match self.problems.errors() {
            // The reload's own news is a moment away, and brings the next frame.
            0 if !is_changed && !had_failed => return Redraw::No,
            0 => self.focus = Pane::Output,
            errors => self.not_reloaded(count(errors, "error")),
        }
        Redraw::Now
    }

    fn not_reloaded(&mut self, what: String) {
        let goes_on = if self.is_running() { "; the program goes on as it was" } else { "" };
        self.reloaded(Some(Tone::Error.note(what + goes_on)));
        self.problems.select(0);
        if !self.is_running() {
            self.output.outdate(Instant::now());
        }
    }

    fn reloaded(&mut self, how: Option<Note>) {
        (self.reload, self.notice, self.has_changes_waiting) = (how, None, false);
    }

    fn on_finished(&mut self, finish: Finish) {
        let (verdict, held) =
            (finish.verdict(), finish.outcome.held_words("without --live it runs"));
        let Outcome { ending, place, message, evidence, explanation, .. } = finish.outcome;
        let cause = match ending {
            Ending::Exited(_) | Ending::Stopped(_) | Ending::CompileError => None,
            Ending::Held => Some(held),
            _ => message.lines().next().map(String::from),
        };
        let evidence = (!evidence.is_empty()).then(|| format!(" ({})", evidence.join(", ")));
        let cause = cause.map(|cause| cause + &evidence.unwrap_or_default());
        let place = place.map(|place| format!("{}:{}: ", self.name_of(&place.file), place.line));
        let located = |cause: String| Problem {
            explanation,
            ..plain(verdict.tone, place.unwrap_or_default() + &cause)
        };
        self.problems.of_run = cause.map(located).or(self.problems.of_run.take());
        self.output.set_notes(&std::mem::take(&mut self.missing));
        self.output.settle();
        self.output.finish();
        self.run = Run::Over(verdict);
        if self.mode == Mode::Input {
            self.mode = Mode::Commands;
        }
    }

    /// In the compiler's form, which terminals and editors can follow. As no editor is on the
    /// screen, it has the source line too.
    fn problem(&self, diagnostic: Diagnostic) -> Problem {
        let (severity, code) =
            (diagnostic.severity.name(), diagnostic.source_line.trim().to_owned());
        let problem = Problem::from(diagnostic);
        let place = problem.site.iter().map(|Site { file, at, .. }| {
            format!("{}:{}:{}: ", self.name_of(file), at.line, at.column)
        });
        let headline = format!("{}{severity}: {}", place.collect::<String>(), problem.headline);
        // The line that is at hand is not the cause's.
        let code = if problem.is_at_cause { String::new() } else { code };
        let details =
            Vec::from_iter([&*problem.details, &code].into_iter().filter(|part| !part.is_empty()));
        Problem { site: None, headline, details: details.join(" · "), ..problem }
    }

    fn name_of(&self, file: &Path) -> String {
        file.strip_prefix(&self.folder).unwrap_or(file).display().to_string()
    }
}

fn plain(tone: Tone, headline: String) -> Problem {
    Problem::new(tone, None, headline)
}
