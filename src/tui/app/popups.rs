//! Opens popups, and acts on their replies.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::App;
use crate::editor::{Edit, Motion};
use crate::tui::action::{Action, Scope};
use crate::tui::commands::{GROUPS, commands};
use crate::tui::disk::{Destination, Job};
use crate::tui::layout::Pane;
use crate::tui::place;
use crate::tui::popup::{Dialog, Item, Picker, Popup, Purpose, Reply, typed_path};
use crate::tui::theme::Theme;
use crate::tui::tone::Tone;

impl App {
    pub(super) fn popup_action(&mut self, action: Action) {
        if action == Action::Quit {
            while !self.popups.is_empty() {
                self.popup_action(Action::Back);
            }
            return self.perform(action);
        }
        let action =
            if matches!(action, Action::Palette | Action::Help) { Action::Back } else { action };
        let reply = self.popups.last_mut().and_then(|popup| popup.perform(action));
        self.close_popup(reply);
    }

    pub(super) fn choose(&mut self, index: usize) {
        self.close_popup(self.popups.last().and_then(|popup| popup.choose(index)));
    }

    pub(super) fn fit_popup(&mut self) {
        let Some(popup) = self.popups.last_mut() else { return };
        popup.fit(self.areas.screen);
        if let Popup::Picker(picker) = popup
            && let Some(Item { reply: Reply::KeepTheme(theme), .. }) = picker.selected()
            && theme.name != self.theme.name
        {
            self.theme = Theme::clone(theme);
        }
    }

    fn close_popup(&mut self, reply: Option<Reply>) {
        let Some(reply) = reply else { return };
        self.popups.pop();
        // Text that comes back from the disk is not the user's edit.
        let reverts =
            matches!(reply, Reply::DropDraft(..) | Reply::TakeTheirs(..) | Reply::DiscardAnd(_));
        match reply {
            Reply::Nothing => {}
            Reply::Perform(action) => {
                if matches!(action, Action::Edit(_)) {
                    self.focus_on(Pane::Editor);
                }
                self.dispatch(action);
            }
            Reply::Text(purpose, text) => self.take_text(purpose, &text),
            Reply::Open(path) => self.await_disk(Job::Open(path, None)),
            Reply::ShowTheme(theme) => self.theme = *theme,
            Reply::KeepTheme(theme) => {
                self.disk.send(Job::SaveTheme(theme.name.clone()));
                self.theme = *theme;
            }
            Reply::Main(class) => self.change_settings(|settings| settings.main = class),
            Reply::Case(index) => self.choose_case(index),
            Reply::Exercise(index) => self.open_exercise(index),
            Reply::Reset => self.reset_exercise(),
            Reply::BringBack(code) => drop(self.replace_code(&code)),
            Reply::SaveAnd(leave) => self.save_and(leave),
            Reply::DiscardAnd(leave) => self.discard_and(leave),
            Reply::Restore(id, text) => self.restore_draft(id, &text),
            Reply::DropDraft(id, text) => self.drop_draft(id, &text),
            Reply::LeaveDraft(id) => self.leave_draft(id),
            Reply::TakeTheirs(id, theirs) => self.take_theirs(id, theirs),
            Reply::KeepMine(id, theirs) => self.keep_mine(id, theirs),
            Reply::Overwrite(id, theirs) => self.save(id, Destination::Over(theirs)),
        }
        if reverts {
            self.notice_edits(false, Instant::now());
        }
    }

    fn take_text(&mut self, purpose: Purpose, text: &str) {
        let path = typed_path(&self.start_folder, text.trim());
        let is_blank = text.trim().is_empty();
        match purpose {
            Purpose::Line | Purpose::NewFile | Purpose::SaveAs | Purpose::Rename if is_blank => {}
            Purpose::Line => match place::position(text) {
                Some(at) => self.go_to(self.document().path().to_owned(), at),
                None => self.refuse(purpose, text, "That is not a line number"),
            },
            Purpose::NewFile => {
                // A new class belongs beside the one that will use it.
                let document = self.document();
                let beside = document.path().parent().filter(|_| !document.is_scratch);
                let path = typed_path(beside.unwrap_or(&self.listed_folder), text.trim());
                let path =
                    if path.extension().is_none() { path.with_extension("java") } else { path };
                self.await_disk(Job::Open(path, None));
            }
            Purpose::SaveAs => match self.index_of_file(&path) {
                Some(index) if index == self.active => self.save_active(),
                Some(_) => self.refuse(purpose, text, "That file is open; close it first"),
                None => self.save(self.document().id, Destination::New(path)),
            },
            Purpose::Arguments => match shell_words::split(text) {
                Ok(arguments) => self.change_settings(|settings| settings.arguments = arguments),
                Err(_) => self.refuse(purpose, text, "A quote is not closed"),
            },
            Purpose::Folder => {
                self.change_settings(|settings| {
                    settings.working_folder = (!is_blank).then_some(path)
                });
            }
            Purpose::Rename => self.rename_to(text.trim()),
            Purpose::CaseAnswer => self.make_case(text),
            Purpose::Tolerance => self.set_tolerance(text),
            Purpose::Answers => self.rewrite_answers(text),
        }
    }

    /// Asks again, with the text as it was typed.
    pub(super) fn refuse(&mut self, purpose: Purpose, text: &str, why: &str) {
        self.say(Tone::Error, why);
        self.popups.push(Popup::prompt(purpose, text));
    }

    pub(super) fn complain(&mut self, title: &str, why: String) {
        self.popups.push(Popup::Dialog(Dialog::new(title, [Tone::Plain.note(why)])));
    }

    /// `path` as the user would type it.
    pub fn short_path(&self, path: &Path) -> String {
        path.strip_prefix(&self.start_folder).unwrap_or(path).display().to_string()
    }

    pub(super) fn open_palette(&mut self) {
        // Nobody looks up an arrow key.
        let is_obvious = |action| match action {
            Action::Move(motion) => {
                !matches!(motion, Motion::Top | Motion::Bottom | Motion::MatchingBracket)
            }
            Action::Edit(edit) => {
                matches!(edit, Edit::Newline | Edit::Tab | Edit::Backspace | Edit::Delete)
            }
            Action::Stride(_) | Action::LoopTable => self.stepper.is_none(),
            Action::Study(_) => self.learning.is_none(),
            _ => matches!(action, Action::Palette | Action::Back),
        };
        let mut items: Vec<_> = commands().collect();
        items.sort_by_key(|it| (is_obvious(it.action), it.action.scope() != Scope::Course));
        let items = items.into_iter().map(|command| Item {
            label: command.title.into(),
            detail: self.keymap.all_keys(command.action),
            reply: Reply::Perform(command.action),
        });
        self.popups.push(Popup::Picker(Picker::new("Commands", Some(items.collect())).into()));
    }

    pub(super) fn open_help(&mut self) {
        let [run, palette] =
            [Action::Run, Action::Palette].map(|action| self.keymap.mention(action));
        let mut text = vec![Tone::Plain.note(format!(
            "Your program runs on every key. A live run stops before it would write\n\
             a file, open a connection or start a process; {run} runs it for real.\n\
             Input that you type into a live run is replayed after every edit.\n\
             {palette} finds any command by name."
        ))];
        for (heading, commands) in GROUPS {
            text.push(Tone::Accent.note(format!("\n{heading}")));
            text.extend(commands.iter().map(|command| {
                Tone::Plain.note(format!(
                    "  {:<43} {}",
                    command.title,
                    self.keymap.all_keys(command.action)
                ))
            }));
        }
        self.popups.push(Popup::Dialog(Dialog::new("Help", text)));
    }

    pub fn pick_file(&mut self, folder: PathBuf) {
        self.disk.send(Job::ListFiles(folder.clone()));
        let mut picker = Picker::new("Open a file", None);
        picker.folder = Some(folder.clone());
        self.listed_folder = folder;
        self.popups.push(Popup::Picker(picker.into()));
    }

    pub(super) fn list_files(&mut self, folder: &Path, files: &[PathBuf]) {
        let item = |file: &PathBuf| {
            let path = folder.join(file);
            let is_open = self.index_of_file(&path).is_some();
            let detail = if is_open { "open" } else { "" }.into();
            Item { label: file.display().to_string(), detail, reply: Reply::Open(path) }
        };
        let items = files.iter().map(item).collect();
        let picker = self.popups.iter_mut().rev().find_map(|popup| match popup {
            Popup::Picker(picker) if picker.folder.as_deref() == Some(folder) => Some(picker),
            _ => None,
        });
        if let Some(picker) = picker {
            picker.load(items);
        }
    }

    pub(super) fn pick_theme(&mut self, themes: Vec<Result<Theme, String>>) {
        let mut items = Vec::new();
        for theme in themes {
            match theme {
                Ok(theme) => items.push(Item {
                    label: theme.name.clone(),
                    detail: if theme.name == self.theme.name { "in use" } else { "" }.into(),
                    reply: Reply::KeepTheme(Box::new(theme)),
                }),
                Err(why) => self.say(Tone::Warning, why),
            }
        }
        let in_use = items.iter().position(|item| item.label == self.theme.name).unwrap_or(0);
        let mut picker = Picker::new("Theme", Some(items));
        picker.move_by(in_use as isize);
        picker.dismissal = Reply::ShowTheme(Box::new(self.theme.clone()));
        self.popups.push(Popup::Picker(picker.into()));
    }
}
