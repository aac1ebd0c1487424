//! All that can stand where the word at the cursor is.
//!
//! javac is shown the source with a marker for that word, and tells what is in scope there. The
//! keywords and the top-level classes are added here.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use jni::Env;

use super::classes::{Classes, Wanted};
use super::cursor::Cursor;
use super::mending::{close_blocks, finish_line};
use super::query::{Answer, MARKER, Query, narrowed};
use super::{Assistant, keywords};
use crate::program::{
    Completion, Completions, Help, Hints, NameKind, Nearness, Site, Snapshot, Snippet, import_edit,
};
use crate::text::keywords::is_type;
use crate::text::tokens::Kind;
use crate::text::{LineIndex, Position, TextEdit};
use crate::worker::compiler::diagnostics::COMPACT_SOURCES;
use crate::worker::compiler::sources::Unit;

impl Assistant {
    pub(super) fn completions(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        at: Position,
    ) -> anyhow::Result<Help> {
        let Some(cursor) = Cursor::new(snapshot, at).filter(|cursor| !cursor.is_in_literal) else {
            return Ok(Help::Nothing);
        };
        let site = cursor.site();
        let items = match keywords::in_header(&cursor) {
            Some(items) => items,
            None if site == Site::TopLevel && self.language < COMPACT_SOURCES => {
                let mut words = keywords::at(&cursor, site, false);
                words.retain(|it| !is_type(&it.name));
                words
            }
            None if cursor.is_in_import() => {
                let mut items = self.classes(env, snapshot)?.in_package("", &Wanted::default());
                if cursor.back(0) == "import" {
                    items.extend(keywords::completions(&["static"]));
                }
                items
            }
            None => self.in_code(env, snapshot, &cursor, site)?,
        };
        let start = LineIndex::new(cursor.text).position(cursor.word.start);
        Ok(match items.is_empty() {
            true => Help::Nothing,
            false => Help::Completions(Completions { start, site, items }),
        })
    }

    fn in_code(
        &mut self,
        env: &mut Env,
        snapshot: &Snapshot,
        cursor: &Cursor,
        site: Site,
    ) -> anyhow::Result<Vec<Completion>> {
        let unit = self.unit(env, snapshot, marked(cursor, site).into())?;
        let Some(marker) = unit.java().find(MARKER) else { return Ok(Vec::new()) };
        let unit = narrowed(&unit, marker);
        let manner = match site {
            _ if cursor.follows_double_colon() => "reference",
            Site::Statement => "statement",
            _ => "",
        };
        let mut query = Query {
            kind: "complete",
            focus: unit.clone(),
            places: &[],
            words: &[manner],
            also: &[],
        };
        let answer = self.query(env, snapshot, &query)?;
        let Some(role) = answer.field("role") else { return Ok(Vec::new()) };
        let mut items = names(&answer, cursor);
        let wanted = Wanted {
            types: answer.records("expected").map(|[name]| name.to_owned()).collect(),
            to_create: role == "creation",
            or_subclass: role != "value",
        };
        if let Some(qualifier) = answer.field("unknown") {
            let classes = self.classes(env, snapshot)?;
            items = classes.in_package(qualifier, &wanted);
            let missing = missing_imports(&answer, &classes);
            if items.is_empty() && !missing.is_empty() {
                // The class that the dot follows may only lack its import.
                query.focus = importing(&unit, &missing);
                items = names(&self.query(env, snapshot, &query)?, cursor);
                let own = missing.iter().find(|class| class.ends_with(&format!(".{qualifier}")));
                items.iter_mut().for_each(|item| item.import = own.cloned());
            }
        } else if site != Site::Qualified && role != "label" {
            let is_class = |item: &&Completion| {
                matches!(item.kind, NameKind::Class | NameKind::Interface | NameKind::Enum)
            };
            let taken: HashSet<_> = items.iter().filter(is_class).map(|it| &it.name[..]).collect();
            let classes = self.classes(env, snapshot)?.by_name(&unit, &taken, &wanted);
            let mut words = keywords::at(cursor, site, role == "value");
            let is_condition = wanted.types.iter().any(|name| name == "boolean");
            for word in &mut words {
                word.fits = is_condition && matches!(&word.name[..], "true" | "false");
            }
            items.extend(words.into_iter().chain(classes));
        }
        Ok(items)
    }
}

/// The text with the marker for the word, and as much added as javac needs to parse it.
fn marked(cursor: &Cursor, site: Site) -> String {
    let mut text = cursor.text[..cursor.word.start].to_owned();
    if cursor.follows_double_colon() {
        // javac looks at what comes before a dot in any case, but not at what comes before `::`.
        let colon = cursor.before[cursor.before.len() - 1].start;
        text.replace_range(colon - 1..=colon, " .");
    }
    text += MARKER;
    let at = text.len();
    let name_follows = cursor.next.is_some_and(|next| next.kind == Kind::Word);
    let in_code = cursor.around().next().is_some_and(|bracket| bracket.holds.is_code());
    text += match site {
        Site::Member | Site::TopLevel if cursor.next.is_none_or(|next| next.text == "}") => {
            " $name;"
        }
        // It would otherwise be taken for the type of a new variable.
        Site::Qualified if name_follows && in_code && cursor.back(2) != "new" => ";",
        _ => "",
    };
    text += &cursor.text[cursor.word.end..];
    close_blocks(&if cursor.back(0) == "@" { text } else { finish_line(&text, at) })
}

/// What javac found, without the names that wrapping a snippet makes up.
fn names(answer: &Answer, cursor: &Cursor) -> Vec<Completion> {
    let (mut items, mut seen) = (Vec::new(), HashSet::new());
    for [kind, name, parameters, detail, nearness, fits] in answer.records("name") {
        let name = if cursor.is_snippet { name.split('$').next().unwrap_or(name) } else { name };
        let is_ours = cursor.is_snippet && (name == Snippet::CLASS || name == "main");
        let is_call = kind == "method" && answer.field("role") != Some("reference");
        let parameters = is_call.then_some(parameters);
        if is_ours || ["", "$name"].contains(&name) || !seen.insert((kind, name, parameters)) {
            continue;
        }
        let kind = match kind {
            "variable" => NameKind::Variable,
            "field" => NameKind::Field,
            "constant" => NameKind::Constant,
            "method" => NameKind::Method,
            "interface" => NameKind::Interface,
            "enum" => NameKind::Enum,
            "keyword" => NameKind::Keyword,
            _ => NameKind::Class,
        };
        items.push(Completion {
            parameters: parameters.map(String::from),
            detail: detail.to_owned(),
            nearness: match nearness {
                "local" => Nearness::Local,
                "own" => Nearness::Own,
                "inherited" => Nearness::Inherited,
                "program" => Nearness::Program,
                _ => Nearness::Remote,
            },
            fits: fits == "true",
            ..Completion::plain(name, kind)
        });
    }
    items
}

/// The likeliest class for each name that javac did not know.
fn missing_imports(answer: &Answer, classes: &Classes) -> Vec<String> {
    let firsts: HashSet<_> =
        answer.unresolved.iter().filter_map(|it| it.split('.').next()).collect();
    let likeliest = |name| classes.importable().find(|class| class.name == name);
    firsts.into_iter().filter_map(likeliest).map(|class| class.qualified()).collect()
}

fn importing(unit: &Unit, classes: &[String]) -> Rc<Unit> {
    let text = classes.iter().fold(unit.text.to_string(), |text, class| {
        TextEdit::apply(&text, &[import_edit(&text, class)])
    });
    Rc::new(Unit::new(Path::new(""), text.into(), &Hints::default()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::program::Source;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn any_place_in_any_text_can_be_marked(
            text in r#"([(){}\[\];:.,=@'"/*\\é1 ]|\n *|class |new |for|x){0,30}"#,
            line in 1..4u32,
            column in 1..20u32,
        ) {
            let snapshot = Snapshot::of(Source { path: "/A.java".into(), text: text.into() });
            let cursor = Cursor::new(&snapshot, Position { line, column }).unwrap();
            let marked = marked(&cursor, cursor.site());
            prop_assert_eq!(marked.find(MARKER), Some(cursor.word.start));
        }
    }
}
