//! Which key does what: the defaults, under the user's own choices.

use super::action::{Action, Scope};
use super::commands::{commands, title};
use super::key::Key;
use crate::config::{Config, KeyBinding};
use crate::editor::Edit;

pub struct Keymap {
    /// An action's first key is the one that hints name.
    bindings: Vec<(Key, Action)>,
}

impl Keymap {
    /// A binding with a mistake in it is left out, and described in `mistakes`.
    pub fn new(custom: &[KeyBinding], mistakes: &mut Vec<String>) -> Self {
        let defaults = commands().flat_map(|command| {
            command
                .keys
                .split_whitespace()
                .filter_map(|key| Some((key.parse().ok()?, command.action)))
        });
        let mut keymap = Self { bindings: defaults.collect() };
        for binding in custom {
            if let Err(what) = keymap.bind(binding) {
                mistakes.push(Config::mistake(binding.line, &what));
            }
        }
        keymap
    }

    fn bind(&mut self, KeyBinding { action: name, keys, .. }: &KeyBinding) -> Result<(), String> {
        let command = commands().find(|command| command.name == name);
        let action = command
            .ok_or(format!("no action is called \"{name}\"; docs/ide.md lists them"))?
            .action;
        let keys = keys.iter().map(|key| key.parse()).collect::<Result<Vec<Key>, _>>()?;
        if let Some(key) = keys.iter().find(|key| key.typed().is_some()) {
            return Err(format!("\"{key}\" types a character; add Ctrl or Alt"));
        }
        self.bindings.retain(|(key, other)| {
            let taken = keys.contains(key) && other.scope() == action.scope();
            *other != action && !taken
        });
        self.bindings.extend(keys.into_iter().map(|key| (key, action)));
        Ok(())
    }

    /// Takes from other actions the keys that a course has a use for. Moves share theirs.
    pub fn enter_course(&mut self) {
        let of_course = self.bindings.iter().filter(|(_, action)| action.scope() == Scope::Course);
        let taken: Vec<Key> = of_course.map(|(key, _)| *key).collect();
        self.bindings.retain(|(key, action)| {
            action.scope() != Scope::Everywhere || action.motion().is_some() || !taken.contains(key)
        });
    }

    pub fn action(&self, key: Key, in_output: bool) -> Option<Action> {
        let shifted = || match self.action(key.unshifted()?, in_output)? {
            Action::Move(motion) => Some(Action::Select(motion)),
            _ => None,
        };
        let typed = key.typed().map(|c| Action::Edit(Edit::Type(c)));
        let of_output = self.bound(key, Scope::Output).filter(|_| in_output);
        typed.or(of_output).or_else(|| self.bound(key, Scope::Everywhere)).or_else(shifted)
    }

    pub fn bound(&self, key: Key, scope: Scope) -> Option<Action> {
        let mut actions = self.bindings.iter().filter(|(other, _)| *other == key).map(|b| b.1);
        actions.find(|action| action.scope() == scope)
    }

    fn keys(&self, action: Action) -> impl Iterator<Item = String> {
        self.bindings.iter().filter(move |(_, other)| *other == action).map(|b| b.0.to_string())
    }

    pub fn first_key(&self, action: Action) -> Option<String> {
        self.keys(action).next()
    }

    pub fn all_keys(&self, action: Action) -> String {
        self.keys(action).collect::<Vec<_>>().join(", ")
    }

    /// How a sentence names the way to `action`: its key, or its title in the palette.
    pub fn mention(&self, action: Action) -> String {
        let in_palette = || format!("\"{}\" in the palette", title(action).unwrap_or_default());
        self.first_key(action).unwrap_or_else(in_palette)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::Motion;

    #[test]
    fn every_default_key_reaches_its_action() {
        let keymap = Keymap::new(&[], &mut Vec::new());
        for command in commands() {
            for key in command.keys.split_whitespace() {
                let found = keymap.bound(key.parse().unwrap(), command.action.scope());
                assert_eq!(found, Some(command.action), "{key}");
            }
        }
        let shifted = keymap.action("Ctrl+Shift+Left".parse().unwrap(), false);
        assert_eq!(shifted, Some(Action::Select(Motion::WordLeft)));
    }

    #[test]
    fn a_users_key_replaces_the_default_and_a_mistake_changes_nothing() {
        let binding = |action: &str, key: &str, line| KeyBinding {
            action: action.into(),
            keys: vec![key.into()],
            line,
        };
        let custom = [binding("save", "f2", 1), binding("quit", "q", 2), binding("fly", "f3", 3)];
        let mut mistakes = Vec::new();
        let keymap = Keymap::new(&custom, &mut mistakes);
        let action = |key: &str| keymap.action(key.parse().unwrap(), false);
        assert_eq!((action("F2"), action("Ctrl+S")), (Some(Action::Save), None));
        assert_eq!(action("Ctrl+Q"), Some(Action::Quit));
        assert_eq!(keymap.first_key(Action::Zoom), None);
        assert!(mistakes[0].contains(":2: \"q\" types") && mistakes[1].contains(":3: no action"));
    }
}
