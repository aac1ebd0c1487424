//! Reads the text of `config.toml` one setting at a time, so that a mistake spoils only itself.

use toml::de::{DeTable, DeValue};

use super::values::{folder, line_at, memory, quoted, seconds, whole, why_not_toml};
use super::{Config, Indent, KeyBinding};

const SECTIONS: [&str; 3] = ["editor", "live", "keys"];

/// The settings in `text`, and its mistakes by line.
pub fn parse(text: &str) -> (Config, Vec<(usize, String)>) {
    let (text, mut mistakes) = without_broken_lines(text);
    let (table, _) = DeTable::parse_recoverable(&text);

    let mut settings = Vec::new();
    for (name, value) in table.get_ref() {
        match value.get_ref().as_table().filter(|_| SECTIONS.contains(&&**name.get_ref())) {
            Some(section) => settings.extend(section.iter().map(|e| (&**name.get_ref(), e))),
            None => settings.push(("", (name, value))),
        }
    }
    settings.sort_by_key(|(_, (name, _))| name.span().start);

    let mut config = Config::default();
    for (section, (name, value)) in settings {
        let (line, name) = (line_at(&text, name.span().start), name.get_ref());
        if let Err(what) = set(&mut config, section, name, value.get_ref(), line) {
            mistakes.push((line, format!("{name}: {what}")));
        }
    }
    mistakes.sort();
    (config, mistakes)
}

/// Empties each line that is not TOML. The parser's own recovery drops sound lines after it.
fn without_broken_lines(text: &str) -> (String, Vec<(usize, String)>) {
    const MOST_MISTAKES: usize = 20;
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let mut mistakes = Vec::new();
    while mistakes.len() < MOST_MISTAKES {
        let text = lines.concat();
        let Err(error) = DeTable::parse(&text) else { break };
        // An unclosed list is noticed only some lines after the one to blame.
        let noticed = line_at(&text, error.span().map_or(text.len(), |span| span.start));
        let is_sound = |&count: &usize| DeTable::parse(&lines[..count].concat()).is_ok();
        let sound = (0..noticed.min(lines.len())).rfind(is_sound).unwrap_or(0);
        mistakes.push((sound + 1, why_not_toml(lines[sound], &error)));
        lines[sound] = "\n";
    }
    (lines.concat(), mistakes)
}

fn set(
    config: &mut Config,
    section: &str,
    name: &str,
    value: &DeValue,
    line: usize,
) -> Result<(), String> {
    match (section, name) {
        ("", "theme") => config.theme = Some(quoted(value)?.into()),
        ("", "jdk") => config.jdk = Some(folder(value)?),
        ("", _) => Err("expected theme, jdk, [editor], [live] or [keys]")?,
        ("editor", "indent") if value.as_str() == Some("tabs") => {
            config.indentation.indent = Some(Indent::Tabs);
        }
        ("editor", "indent") => {
            let spaces = width(value).ok_or("expected \"tabs\", or 1 to 16 for spaces")?;
            config.indentation.indent = Some(Indent::Spaces(spaces));
        }
        ("editor", "tab-width") => {
            config.indentation.tab_width = width(value).ok_or("expected a number from 1 to 16")?;
        }
        ("editor", "auto-close") => {
            config.indentation.auto_close = value.as_bool().ok_or("expected true or false")?;
        }
        ("editor", "auto-suggest") => {
            config.helps_on_request = !value.as_bool().ok_or("expected true or false")?;
        }
        ("editor", _) => Err("[editor] takes indent, tab-width, auto-close and auto-suggest")?,
        ("live", "timeout") => config.limits.time = Some(seconds(value)?),
        ("live", "max-memory") => config.limits.memory = Some(memory(value)?),
        ("live", _) => Err("[live] takes timeout and max-memory")?,
        _ => {
            let keys = keys(value).ok_or("expected a key such as \"ctrl+s\", or a list of keys")?;
            config.keys.push(KeyBinding { action: name.into(), keys, line });
        }
    }
    Ok(())
}

fn width(value: &DeValue) -> Option<usize> {
    whole(value).filter(|width| (1..=16).contains(width))
}

fn keys(value: &DeValue) -> Option<Vec<String>> {
    match value.as_array() {
        Some(keys) => keys.iter().map(|key| Some(key.get_ref().as_str()?.into())).collect(),
        None => Some(vec![value.as_str()?.into()]),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::config::Indentation;
    use crate::program::Limits;

    #[test]
    fn every_setting_is_read() {
        let (config, mistakes) = parse(
            "theme = 'light'\njdk = '/opt/jdk'\n[editor]\nindent = 2\ntab-width = 8\n\
             auto-close = false\nauto-suggest = false\n[live]\ntimeout = 0.5\nmax-memory = '1G'\n\
             [keys]\nsave = ['f2', 'ctrl+s']\nquit = 'f10'\n",
        );
        let binding = |action: &str, keys: &[&str], line| KeyBinding {
            action: action.into(),
            keys: keys.iter().map(|key| key.to_string()).collect(),
            line,
        };
        let indent = Some(Indent::Spaces(2));
        let expected = Config {
            theme: Some("light".into()),
            keys: vec![binding("save", &["f2", "ctrl+s"], 12), binding("quit", &["f10"], 13)],
            indentation: Indentation { indent, tab_width: 8, auto_close: false },
            helps_on_request: true,
            limits: Limits { time: Some(Duration::from_millis(500)), memory: Some(1 << 30) },
            jdk: Some("/opt/jdk".into()),
        };
        assert_eq!((config, mistakes), (expected, vec![]));
    }

    #[test]
    fn a_mistake_names_its_line_and_spoils_nothing_else() {
        let on_top = ["jdk = 'jdk'", "jdk = /opt", "jdk = '/opt", "jdk", "= 1", "colour = 1", "?!"];
        let in_sections = [
            "editor.tab-width = 0",
            "editor.indent = 'both'",
            "keys.save = [1]",
            "theme = 'twice'",
            "[other]",
            "[editor",
            "keys.save = ['f2',",
        ];
        for bad in on_top.into_iter().chain(in_sections) {
            let (config, mistakes) = parse(&format!("theme = 'x'\n{bad}\n[live]\ntimeout = 9\n"));
            let limits = Limits { time: Some(Duration::from_secs(9)), memory: None };
            assert_eq!(config, Config { theme: Some("x".into()), limits, ..Config::default() });
            assert_eq!(mistakes.iter().map(|m| m.0).collect::<Vec<_>>(), [2], "{bad}");
        }
    }

    #[test]
    fn a_no_break_space_is_named() {
        assert!(parse("theme =\u{a0}'light'").1[0].1.contains("no-break space"));
    }

    #[test]
    fn a_heap_in_which_no_jvm_starts_is_a_mistake() {
        let mistake = (2, "max-memory: Java needs at least \"8M\"".to_owned());
        assert_eq!(parse("[live]\nmax-memory = '512'"), (Config::default(), vec![mistake]));
    }
}
