//! A policy file: what programs may use, for how long, and where. Any mistake spoils all of it.

mod classes;
mod workspace;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use toml::de::{DeTable, DeValue};

pub use self::classes::ClassLists;
pub use self::workspace::{Outside, Workspace};
use super::values::{folder, line_at, memory, seconds, why_not_toml};
use crate::program::Limits;
use crate::text::line_around;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    pub classes: ClassLists,
    /// The most that any kind of run gets, whatever else asks for more.
    pub limits: Limits,
    pub workspace: Option<Workspace>,
}

/// A line, and what is wrong with it.
type Mistake = (usize, String);

impl Policy {
    /// Reads the policy in `file`, and makes its workspace if that is not there yet.
    pub fn load(file: &Path) -> anyhow::Result<Self> {
        let name = file.display();
        let text =
            fs::read_to_string(file).with_context(|| format!("cannot read the policy {name}"))?;
        let (mut policy, workspace) =
            parse(&text).map_err(|(line, what)| anyhow!("{name}:{line}: {what}"))?;
        if let Some((line, folder)) = workspace {
            let workspace = Workspace::establish(&folder, file);
            policy.workspace = Some(workspace.with_context(|| format!("{name}:{line}"))?);
        }
        Ok(policy)
    }
}

/// All but the workspace, and then that with its line.
fn parse(text: &str) -> Result<(Policy, Option<(usize, PathBuf)>), Mistake> {
    let at = |byte: usize, what: String| (line_at(text, byte), what);
    let table = DeTable::parse(text).map_err(|error| {
        let start = text.floor_char_boundary(error.span().unwrap_or_default().start);
        at(start, why_not_toml(&text[line_around(text, start)], &error))
    })?;
    let mut entries: Vec<_> = table.get_ref().iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);

    let (mut policy, mut workspace) = (Policy::default(), None);
    for (key, value) in entries {
        let (start, key, value) = (key.span().start, key.get_ref(), value.get_ref());
        let wrong = |what: String| at(start, format!("{key}: {what}"));
        let names = || -> Result<Vec<String>, Mistake> {
            let list = value.as_array().ok_or_else(|| wrong("expected a list in [ ]".into()))?;
            let name = |item: &toml::Spanned<DeValue>| {
                classes::name(item.get_ref().as_str())
                    .map_err(|what| at(item.span().start, format!("{key}: {what}")))
            };
            list.iter().map(name).collect()
        };
        match &**key {
            "allow" => policy.classes.allow = Some(names()?),
            "deny" => policy.classes.deny = names()?,
            "timeout" => policy.limits.time = Some(seconds(value).map_err(wrong)?),
            "max-memory" => policy.limits.memory = Some(memory(value).map_err(wrong)?),
            "workspace" => workspace = Some((line_at(text, start), folder(value).map_err(wrong)?)),
            _ => Err(wrong("expected allow, deny, timeout, max-memory or workspace".into()))?,
        }
    }
    Ok((policy, workspace))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn every_key_is_read() {
        let text = "allow = ['java.lang']\ndeny = ['java.lang.Thread$State']\ntimeout = 1.5\n\
                    max-memory = '64M'\nworkspace = '/srv/java'\n";
        let policy = Policy {
            classes: ClassLists {
                allow: Some(vec!["java.lang".into()]),
                deny: vec!["java.lang.Thread.State".into()],
            },
            limits: Limits { time: Some(Duration::from_millis(1500)), memory: Some(64 << 20) },
            workspace: None,
        };
        assert_eq!(parse(text), Ok((policy, Some((5, "/srv/java".into())))));
    }

    #[test]
    fn any_mistake_is_an_error_that_names_its_line() {
        for bad in [
            "alow = []",
            "max_memory = '1G'",
            "[live]",
            "allow = []",
            "deny = 'java.net'",
            "deny = [1]",
            "deny = ['java.net.*']",
            "deny = ['java/net']",
            "deny = ['java.net.']",
            "deny = ['java.net, java.io']",
            "deny = ['']",
            "timeout = 0",
            "timeout = -1",
            "timeout = inf",
            "timeout = '10'",
            "timeout = ten",
            "max-memory = 256",
            "max-memory = '256'",
            "max-memory = '256MB'",
            "workspace = 'java'",
            "workspace = ''",
        ] {
            let line = parse(&format!("allow = []\n{bad}\n")).map_err(|mistake| mistake.0);
            assert_eq!(line, Err(2), "{bad}");
        }
        assert_eq!(parse("deny = [\n'a.B',\n'a B',\n]").unwrap_err().0, 3);
        assert!(parse("timeout\u{a0}= 1").unwrap_err().1.contains("no-break space"));
    }
}
