//! `jlive doctor --keys`: shows what the terminal sends, and what jlive makes of it.

use super::action::Action;
use super::commands::title;
use super::keymap::Keymap;
use super::terminal::{Gesture, Terminal, TerminalEvent, listen};
use super::tone::count;
use crate::config::Config;
use crate::editor::Edit;
use crate::sys::terminal::Notice;

pub fn show_keys() -> anyhow::Result<()> {
    let keymap = Keymap::new(&Config::load().0.keys, &mut Vec::new());
    let mut terminal = Terminal::open()?;
    let events = listen()?;
    terminal.print("Press keys to see what arrives. A key that shows nothing is taken by the\n")?;
    terminal.print("terminal, tmux or the desktop. Press q to stop.\n\n")?;
    for event in events {
        let (gesture, bytes) = match event {
            TerminalEvent::Gesture(gesture, bytes) => (gesture, bytes),
            TerminalEvent::Notice(Notice::End(_)) => break,
            TerminalEvent::Notice(_) => continue,
        };
        let (name, meaning) = match &gesture {
            Gesture::Key(key) => (key.to_string(), meaning(keymap.action(*key, false))),
            Gesture::Paste(text) => ("a paste".into(), count(text.chars().count(), "character")),
            Gesture::Mouse(_) => ("the mouse".into(), String::new()),
            Gesture::Unknown => ("unknown".into(), "ignored".into()),
        };
        let bytes = bytes[..bytes.len().min(40)].escape_ascii().to_string();
        terminal.print(&format!("{bytes:<16} {name:<18} {meaning}\n"))?;
        if ["q", "Ctrl+Q"].contains(&name.as_str()) {
            break;
        }
    }
    Ok(())
}

fn meaning(action: Option<Action>) -> String {
    match action {
        Some(Action::Edit(Edit::Type(_))) => "Type it".into(),
        Some(Action::Select(motion)) => {
            format!("{}, selecting", meaning(Some(Action::Move(motion))))
        }
        _ => action.and_then(title).unwrap_or("no action").into(),
    }
}
